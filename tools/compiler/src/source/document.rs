//! Finds the rows in a document.

use lorepack_format::spelling::suggest;

use super::{Row, SyntaxError};
use crate::node::{Found, Member, Node, Raw};
use crate::report::Report;

/// The rows at `path`. Without one, they are the top-level array, or the top-level object is the only row.
pub(super) fn rows(document: Result<Node, SyntaxError>, path: Option<&str>, report: &mut Report) -> Vec<Row> {
    let found = document.and_then(|document| match path {
        None | Some(".") => Ok(document),
        Some(path) => descend(&document, path).cloned(),
    });
    let mut rows = match found {
        Ok(Node { raw: Raw::Array(elements), .. }) => elements.into_iter().map(Row::new).collect(),
        Ok(Node { raw: Raw::Object(members), .. }) if path.is_some() => members.into_iter().map(named).collect(),
        Ok(row) => vec![Row::new(row)],
        Err(error) => {
            report.syntax_error(error);
            Vec::new()
        }
    };
    for Row { node, .. } in rows.extract_if(.., |row| !matches!(row.node.raw, Raw::Object(_)) && !is_placeholder(row)) {
        report.error(node.place, format!("found {node}, expected a row: an object of fields"));
    }
    rows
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
    Row {
        name: Some(Box::new(Node { place: member.name_place, raw: Raw::String(member.name) })),
        ..Row::new(member.value)
    }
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
