//! Finds the rows in a document.

use lorepack_format::spelling::suggest;

use super::{Row, SyntaxError};
use crate::node::{Found, ITSELF, Member, Node, Raw};
use crate::report::Report;

/// The rows at `path`. Without one, they are the top-level array, or the top-level object is the only row.
pub(super) fn rows(document: Node, path: Option<&str>, report: &mut Report) -> Result<Vec<Row>, SyntaxError> {
    let found = match path {
        None | Some(ITSELF) => document,
        Some(path) => descend(&document, path)?.clone(),
    };
    let mut rows: Vec<Row> = match found.raw {
        Raw::Array(elements) => elements.into_iter().map(Row::new).collect(),
        Raw::Object(members) if path.is_some() => members.into_iter().map(named).collect(),
        _ => vec![Row { is_whole_file: true, ..Row::new(found) }],
    };
    // Bare values by name, such as texts by id, are rows too. One among objects is more likely a stray.
    let is_object = |row: &Row| matches!(row.node.raw, Raw::Object(_));
    if rows.iter().any(|row| row.name.is_none() || is_object(row)) {
        for Row { node, .. } in rows.extract_if(.., |row| !is_object(row) && !is_placeholder(row)) {
            report.error(node.place, format!("found {node}, expected a row: an object of fields"));
        }
    }
    Ok(rows)
}

/// Whether the row is a `null` or a `{}` that only keeps the others at their positions in an array.
pub(super) fn is_placeholder(row: &Row) -> bool {
    match &row.node.raw {
        Raw::Null => row.name.is_none(),
        Raw::Object(members) => row.name.is_none() && members.is_empty(),
        _ => false,
    }
}

fn named(member: Member) -> Row {
    Row { name: Some(Box::new(Node::string(member.name_place, member.name))), ..Row::new(member.value) }
}

fn descend<'a>(document: &'a Node, path: &str) -> Result<&'a Node, SyntaxError> {
    match document.find(path) {
        Found::Value(rows) => Ok(rows),
        Found::Twice(_, second) => Err(SyntaxError(second, format!("found `{path}` twice, expected it once"))),
        Found::Absent | Found::Empty(_) => {
            let advice = suggest(path, document.paths().iter().map(String::as_str));
            Err(SyntaxError(document.place, format!("found no `{path}`, which `rows` names; {advice}")))
        }
    }
}
