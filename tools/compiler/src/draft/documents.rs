//! Finds where the rows are in a file that is not a sheet, such as JSON or YAML.

use super::probe::{Candidate, Reason, try_read};
use super::{infer, keys, toml};
use crate::node::{Member, Node, Raw};
use crate::source::{Loader, Row};
use crate::value_path::ITSELF;

/// A file with more lists than this is one table whose rows are the lists.
const MAX_TABLES_IN_FILE: usize = 50;

/// What a file's top-level object holds.
enum Shape<'a> {
    /// The object is one record.
    Record,
    /// Each member is a row.
    RowsByName,
    /// The members with these names hold the rows of a table each.
    Tables(Vec<&'a str>),
}

/// A candidate for each table in `file`.
pub(super) fn candidates(
    loader: &Loader<'_>,
    file: &str,
) -> Result<Vec<Result<Candidate, Reason>>, Reason> {
    let whole_file = read(loader, file, None)?;
    let top = match &whole_file.rows[..] {
        [only] if only.is_whole_file => &only.node,
        _ => return Ok(vec![Ok(whole_file)]),
    };
    let Raw::Object(members) = &top.raw else {
        return Ok(Vec::new());
    };

    let mut guess = "the rows are here".to_owned();
    let paths = match shape_of(members) {
        Shape::Record => return Ok(vec![Ok(whole_file)]),
        Shape::RowsByName => vec![ITSELF],
        Shape::Tables(paths) => {
            let names = members.iter().map(|member| &*member.name);
            let unread: Vec<&str> = names.filter(|name| !paths.contains(name)).collect();
            if !unread.is_empty() {
                guess += &format!("; not read: {}", unread.join(", "));
            }
            paths
        }
    };

    let mut candidates = Vec::new();
    for &path in &paths {
        let mut outcome = read(loader, file, Some(path));
        if let Ok(candidate) = &mut outcome {
            candidate.guess = Some(guess.clone());
            if paths.len() > 1 {
                candidate.part = Some(path.to_owned());
            }
        }
        candidates.push(outcome);
    }
    Ok(candidates)
}

/// Reads `file` with `rows_path` as the source's setting `rows`.
fn read(loader: &Loader<'_>, file: &str, rows_path: Option<&str>) -> Result<Candidate, Reason> {
    let rows: Vec<Row> = try_read(loader, file, |mut source, _, report| {
        source.rows = rows_path.map(Into::into);
        loader.load(&[source], &[], report).rows
    })?;
    let mut source = vec![("path", toml::string(file))];
    if let Some(path) = rows_path {
        source.push(("rows", toml::string(path)));
    }
    Ok(Candidate::new(source, rows))
}

fn shape_of(members: &[Member]) -> Shape<'_> {
    if members.len() > infer::MAX_MEMBERS {
        return Shape::RowsByName;
    }
    // With an id or a name of its own, an object is a record, and its lists are its fields.
    if members.iter().any(identifies_record) {
        return Shape::Record;
    }
    let tables: Vec<&str> = members
        .iter()
        .filter(|member| holds_rows(&member.value))
        .map(|member| &*member.name)
        .collect();
    let are_all_objects = members.iter().all(|member| is_object(&member.value));
    if (are_all_objects && tables.len() < members.len()) || tables.len() > MAX_TABLES_IN_FILE {
        Shape::RowsByName
    } else if tables.is_empty() {
        Shape::Record
    } else {
        Shape::Tables(tables)
    }
}

fn identifies_record(member: &Member) -> bool {
    let is_scalar = member.value.text().is_some();
    is_scalar && (keys::is_key_name(&member.name) || member.name.eq_ignore_ascii_case("name"))
}

fn holds_rows(node: &Node) -> bool {
    match &node.raw {
        Raw::Array(elements) => !elements.is_empty() && elements.iter().all(is_object),
        Raw::Object(members) => {
            members.len() > 1 && members.iter().all(|member| is_object(&member.value))
        }
        _ => false,
    }
}

fn is_object(node: &Node) -> bool {
    matches!(node.raw, Raw::Object(_))
}
