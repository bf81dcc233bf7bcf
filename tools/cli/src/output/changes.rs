//! The differences between two packs, in each format.

use std::io::Write;

use lorepack_compare::{Change, Datum};
use serde::Serialize;

use super::json::to_json;
use super::{Cell, Format, lines, printable, stdout};
use crate::failure::Failure;

/// A side that is missing was added or removed, which is not the same as null.
#[derive(Serialize)]
struct Line<'a> {
    change: &'a str,
    subject: &'a str,
    table: Option<&'a str>,
    key: Option<&'a Datum<'a>>,
    path: Option<&'a str>,
    languages: &'a [&'a str],
    #[serde(skip_serializing_if = "Option::is_none")]
    old: Option<&'a Datum<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<&'a Datum<'a>>,
    breaks_clients: bool,
}

const HEADER: [&str; 9] = [
    "change",
    "subject",
    "table",
    "key",
    "path",
    "languages",
    "old",
    "new",
    "breaks_clients",
];

pub fn print(changes: &[Change<'_>], format: Format) -> Result<(), Failure> {
    if format != Format::Table {
        return lines::print(
            &HEADER,
            changes.iter().map(|change| Ok(Line::new(change))),
            format,
            Line::cells,
        );
    }
    let mut out = stdout();
    changes
        .iter()
        .try_for_each(|change| writeln!(out, "{}", printable(&change.to_string())))?;
    Ok(out.flush()?)
}

impl<'a> Line<'a> {
    fn new(change: &'a Change<'a>) -> Self {
        Self {
            change: change.action(),
            subject: change.subject.name(),
            table: change.table,
            key: change.key.as_ref(),
            path: Some(change.path.as_str()).filter(|path| !path.is_empty()),
            languages: &change.languages,
            old: change.old.as_ref(),
            new: change.new.as_ref(),
            breaks_clients: change.breaks_clients,
        }
    }

    fn cells(self) -> Result<Vec<Cell>, Failure> {
        let text = |text: Option<&str>| text.map_or(Cell::Null, Cell::text);
        let value = |datum: Option<&Datum<'_>>| match datum {
            None | Some(Datum::Null) => Ok(Cell::Null),
            Some(Datum::String(string)) => Ok(Cell::text(*string)),
            Some(Datum::Name(name)) => Ok(Cell::text(&**name)),
            Some(number @ (Datum::Int(_) | Datum::Float(_))) => Ok(Cell::number(number)),
            Some(other) => to_json(&other).map(Cell::Text),
        };
        Ok(vec![
            Cell::text(self.change),
            Cell::text(self.subject),
            text(self.table),
            value(self.key)?,
            text(self.path),
            Cell::text(self.languages.join(" ")),
            value(self.old)?,
            value(self.new)?,
            Cell::text(self.breaks_clients.to_string()),
        ])
    }
}
