//! What frames every view: the pack's tables and languages, and the problems of its last build.

use lorepack::{Pack, Result};
use serde_json::{Value as Json, json};

use crate::stage::{Problem, Scene};

/// One wrong type can be an error in every row.
const MOST_PROBLEMS: usize = 200;

pub(super) fn status(scene: &Scene) -> Json {
    let (pack, mut problems) = (
        scene.pack.as_ref().map(describe).transpose(),
        Vec::from_iter(&scene.problems),
    );
    let damage = pack.as_ref().err().map(Problem::from);
    problems.extend(&damage);
    problems.sort_by_key(|problem| problem.severity != "error");
    let shown = problems.iter().take(MOST_PROBLEMS);
    json!({
        "version": scene.version.to_string(),
        "pack": pack.unwrap_or_default(),
        "languages": Vec::from_iter(scene.languages.keys()),
        "isStale": scene.is_stale,
        "errorCount": total(problems.iter().filter(|problem| problem.severity == "error")),
        "warningCount": total(problems.iter().filter(|problem| problem.severity == "warning")),
        "problemCount": total(problems.iter()),
        "unlistedCount": total(problems.iter().skip(MOST_PROBLEMS)),
        "problems": Json::from_iter(shown.map(|it| json!({ "severity": it.severity, "place": it.place, "message": it.message }))),
    })
}

/// The number of these problems, repeats included.
fn total<'a>(problems: impl Iterator<Item = &'a &'a Problem>) -> usize {
    problems.map(|problem| problem.count).sum()
}

fn describe(pack: &Pack) -> Result<Json> {
    let tables = pack.tables().map(|table| {
        let table = table?;
        let fields = Vec::from_iter(table.fields().iter().map(|field| field.name()));
        Ok(json!({ "name": table.name(), "count": table.len(), "fields": fields, "search": table.search_paths() }))
    });
    Ok(json!({
        "name": pack.name(),
        "target": pack.target()?,
        "fingerprint": pack.fingerprint()?.to_string(),
        "defaultLanguage": pack.default_language(),
        "tables": tables.collect::<Result<Json>>()?,
    }))
}
