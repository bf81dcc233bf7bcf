//! The differences between two packs, in each format.

use std::io::Write;

use lorepack_compare::{Change, Datum};
use serde::Serialize;

use super::json::to_json;
use super::{Cell, Format, lines, printable, stdout};
use crate::failure::Failure;

/// JSON leaves out `old` for an addition and `new` for a removal, since null is a value.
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
        let lines = changes.iter().map(Line::new).map(Ok);
        return lines::print(&HEADER, lines, format, Line::cells);
    }
    let mut out = stdout();
    for change in changes {
        writeln!(out, "{}", printable(&change.to_string()))?;
    }
    Ok(out.flush()?)
}

impl<'a> Line<'a> {
    fn new(change: &'a Change<'a>) -> Self {
        let path = change.path.as_str();
        Self {
            change: change.action(),
            subject: change.subject.name(),
            table: change.table,
            key: change.key.as_ref(),
            path: if path.is_empty() { None } else { Some(path) },
            languages: &change.languages,
            old: change.old.as_ref(),
            new: change.new.as_ref(),
            breaks_clients: change.breaks_clients,
        }
    }

    fn cells(self) -> Result<Vec<Cell>, Failure> {
        Ok(vec![
            Cell::text(self.change),
            Cell::text(self.subject),
            Cell::text_or_null(self.table),
            datum_cell(self.key)?,
            Cell::text_or_null(self.path),
            Cell::text(self.languages.join(" ")),
            datum_cell(self.old)?,
            datum_cell(self.new)?,
            Cell::text(self.breaks_clients.to_string()),
        ])
    }
}

fn datum_cell(datum: Option<&Datum<'_>>) -> Result<Cell, Failure> {
    Ok(match datum {
        None | Some(Datum::Null) => Cell::Null,
        Some(Datum::String(string)) => Cell::text(*string),
        Some(Datum::Name(name)) => Cell::text(&**name),
        Some(number @ (Datum::Int(_) | Datum::Float(_))) => Cell::number(number),
        Some(other) => Cell::text(to_json(other)?),
    })
}
