//! A compilation's diagnostics as data, for programs.

use std::io::Write;

use lorepack_compiler::{Diagnostic, Location, Position};
use serde::Serialize;

use super::{Cell, Format, Grid, stdout, write_json_array, write_json_lines};
use crate::failure::Failure;

#[derive(Serialize)]
struct Problem<'a> {
    severity: String,
    kind: Option<&'static str>,
    message: &'a str,
    #[serde(flatten)]
    place: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    related: Option<Related<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    repeats: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
}

/// A location in JSON. A cell has a line and a column too, which are its row's number and its column's.
#[derive(Serialize)]
struct Place<'a> {
    file: String,
    #[serde(flatten)]
    position: Within<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Within<'a> {
    Text {
        line: u32,
        column: u32,
    },
    Cell {
        line: u32,
        column: u32,
        sheet: &'a str,
    },
    Byte {
        byte: u64,
    },
    Unknown {},
}

impl<'a> Place<'a> {
    fn new(
        Location {
            file,
            position,
            cell,
            ..
        }: &'a Location,
    ) -> Self {
        let position = match position {
            Position::Text { line, column } => Within::Text {
                line: *line,
                column: *column,
            },
            Position::Cell { sheet, row, column } => Within::Cell {
                line: *row,
                column: *column,
                sheet,
            },
            Position::Byte(byte) => Within::Byte { byte: *byte },
            _ => Within::Unknown {},
        };
        Self {
            file: file.display().to_string(),
            position,
            cell: cell.as_deref(),
        }
    }
}

impl<'a> Problem<'a> {
    fn new(diagnostic: &'a Diagnostic) -> Self {
        Self {
            severity: diagnostic.severity.to_string(),
            kind: diagnostic.kind,
            message: &diagnostic.message,
            place: diagnostic.location.as_ref().map(Place::new),
            related: diagnostic.related.as_ref().map(|it| Related {
                message: &it.message,
                place: Place::new(&it.location),
            }),
            repeats: diagnostic.repeats.iter().map(Self::new).collect(),
        }
    }
}

/// Prints them to standard output, or for `table` to standard error, in sentences.
pub fn print(diagnostics: &[Diagnostic], format: Format) -> Result<(), Failure> {
    let (mut out, problems) = (
        stdout(),
        diagnostics
            .iter()
            .map(|diagnostic| Ok(Problem::new(diagnostic))),
    );
    match format {
        Format::Table => super::messages::diagnostics(diagnostics),
        Format::Json => write_json_array(&mut out, problems)?,
        Format::Jsonl => write_json_lines(&mut out, problems)?,
        Format::Csv => {
            let row = |it: &Diagnostic| {
                let place = it
                    .location
                    .as_ref()
                    .map(Location::to_string)
                    .unwrap_or_default();
                [
                    &it.severity.to_string(),
                    it.kind.unwrap_or_default(),
                    &place,
                    &it.message,
                ]
                .map(Cell::text)
                .into()
            };
            let rows = diagnostics
                .iter()
                .flat_map(|first| [first].into_iter().chain(&first.repeats))
                .map(row);
            Grid::new(["severity", "kind", "place", "message"], rows.collect())
                .write_csv(&mut out)?;
        }
    }
    Ok(out.flush()?)
}
