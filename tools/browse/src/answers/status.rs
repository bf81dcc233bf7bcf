//! What frames every view: the pack's tables and languages, and the problems of its last build.

use lorepack::{Pack, Result};
use serde_json::{Value as Json, json};

use crate::shared_state::{Problem, Snapshot};

/// How many problems are listed. One wrong type can cause an error in every row.
const MAX_PROBLEMS: usize = 200;

pub(super) fn status(snapshot: &Snapshot) -> Json {
    let mut pack = Json::Null;
    let mut damage = None;
    match snapshot.pack.as_ref().map(describe) {
        Some(Ok(description)) => pack = description,
        Some(Err(error)) => damage = Some(Problem::from(&error)),
        None => {}
    }

    let mut problems: Vec<&Problem> = snapshot.problems.iter().chain(&damage).collect();
    // Errors come first.
    problems.sort_by_key(|problem| problem.severity != "error");
    let mut listed = Vec::new();
    for problem in problems.iter().take(MAX_PROBLEMS) {
        listed.push(json!({
            "severity": problem.severity,
            "place": problem.place,
            "message": problem.message,
        }));
    }
    json!({
        "version": snapshot.version.to_string(),
        "pack": pack,
        "languages": Vec::from_iter(snapshot.languages.keys()),
        "isStale": snapshot.is_stale,
        "errorCount": total(problems.iter().filter(|problem| problem.severity == "error")),
        "warningCount": total(problems.iter().filter(|problem| problem.severity == "warning")),
        "problemCount": total(problems.iter()),
        "unlistedCount": total(problems.iter().skip(MAX_PROBLEMS)),
        "problems": listed,
    })
}

/// The number of these problems, repeats included.
fn total<'a>(problems: impl Iterator<Item = &'a &'a Problem>) -> usize {
    problems.map(|problem| problem.count).sum()
}

fn describe(pack: &Pack) -> Result<Json> {
    let mut tables = Vec::new();
    for table in pack.tables() {
        let table = table?;
        let fields = Vec::from_iter(table.fields().iter().map(|field| field.name()));
        tables.push(json!({
            "name": table.name(),
            "count": table.len(),
            "fields": fields,
            "search": table.search_paths(),
        }));
    }
    Ok(json!({
        "name": pack.name(),
        "target": pack.target()?,
        "fingerprint": pack.fingerprint()?.to_string(),
        "defaultLanguage": pack.default_language(),
        "tables": tables,
    }))
}
