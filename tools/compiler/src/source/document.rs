//! Finds the rows in a document.

use lorepack_format::names::suggest;

use super::SyntaxError;
use crate::node::{Found, Member, Node, Raw};

/// A row, after its name if it is an object's member.
pub(super) type NamedRow = (Option<Box<Node>>, Node);

/// The rows at `path`. Without one, they are the top-level array, or the top-level object is the only row.
pub(super) fn rows(
    document: Result<Node, SyntaxError>,
    path: Option<&str>,
    errors: &mut Vec<SyntaxError>,
) -> Vec<NamedRow> {
    let found = document.and_then(|document| match path {
        None | Some(".") => Ok(document),
        Some(path) => descend(&document, path).cloned(),
    });
    let rows = match found {
        Ok(Node { raw: Raw::Array(elements), .. }) => elements.into_iter().map(|row| (None, row)).collect(),
        Ok(Node { raw: Raw::Object(members), .. }) if path.is_some() => members.into_iter().map(named).collect(),
        Ok(row) => vec![(None, row)],
        Err(error) => {
            errors.push(error);
            Vec::new()
        }
    };
    let is_blank = |(name, row): &NamedRow| match &row.raw {
        Raw::Null => name.is_none(),
        Raw::Object(members) => name.is_none() && members.is_empty(),
        _ => false,
    };
    let mut is_object = |(_, row): &NamedRow| {
        let is_object = matches!(row.raw, Raw::Object(_));
        if !is_object {
            errors.push(SyntaxError(row.place, format!("found {row}, expected a row: an object of fields")));
        }
        is_object
    };
    rows.into_iter().filter(|row| !is_blank(row) && is_object(row)).collect()
}

fn named(member: Member) -> NamedRow {
    (Some(Box::new(Node { place: member.name_place, raw: Raw::String(member.name) })), member.value)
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
