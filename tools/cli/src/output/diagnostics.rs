//! A compilation's diagnostics as data, for programs.

use std::io::Write;

use lorepack_compiler::{Diagnostic, Location, Position};
use serde::Serialize;

use super::{Cell, Format, Grid, messages, stdout, write_json_array, write_json_lines};
use crate::failure::Failure;

#[derive(Serialize)]
struct JsonDiagnostic<'a> {
    severity: String,
    kind: Option<&'static str>,
    message: &'a str,
    #[serde(flatten)]
    place: Option<JsonLocation<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    related: Option<JsonRelated<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    repeats: Vec<JsonDiagnostic<'a>>,
}

#[derive(Serialize)]
struct JsonRelated<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: JsonLocation<'a>,
}

#[derive(Serialize)]
struct JsonLocation<'a> {
    file: String,
    #[serde(flatten)]
    position: JsonPosition<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum JsonPosition<'a> {
    Text {
        line: u32,
        column: u32,
    },
    /// A spreadsheet's row is given as the line, so that programs can treat both kinds alike.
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

impl<'a> JsonLocation<'a> {
    fn new(location: &'a Location) -> Self {
        let position = match &location.position {
            Position::Text { line, column } => JsonPosition::Text {
                line: *line,
                column: *column,
            },
            Position::Cell { sheet, row, column } => JsonPosition::Cell {
                line: *row,
                column: *column,
                sheet,
            },
            Position::Byte(byte) => JsonPosition::Byte { byte: *byte },
            _ => JsonPosition::Unknown {},
        };
        Self {
            file: location.file.display().to_string(),
            position,
            cell: location.cell.as_deref(),
        }
    }
}

impl<'a> JsonDiagnostic<'a> {
    fn new(diagnostic: &'a Diagnostic) -> Self {
        let related = diagnostic.related.as_ref().map(|related| JsonRelated {
            message: &related.message,
            place: JsonLocation::new(&related.location),
        });
        Self {
            severity: diagnostic.severity.to_string(),
            kind: diagnostic.kind,
            message: &diagnostic.message,
            place: diagnostic.location.as_ref().map(JsonLocation::new),
            related,
            repeats: diagnostic.repeats.iter().map(Self::new).collect(),
        }
    }
}

/// Prints the diagnostics to standard output. The `table` format instead prints them as sentences,
/// to standard error.
pub fn print(diagnostics: &[Diagnostic], format: Format) -> Result<(), Failure> {
    let mut out = stdout();
    let objects = diagnostics.iter().map(JsonDiagnostic::new).map(Ok);
    match format {
        Format::Table => messages::diagnostics(diagnostics),
        Format::Json => write_json_array(&mut out, objects)?,
        Format::Jsonl => write_json_lines(&mut out, objects)?,
        Format::Csv => csv_grid(diagnostics).write_csv(&mut out)?,
    }
    Ok(out.flush()?)
}

/// CSV cannot nest, so each repeat of a diagnostic has a row of its own.
fn csv_grid(diagnostics: &[Diagnostic]) -> Grid {
    let mut rows = Vec::new();
    for diagnostic in diagnostics {
        rows.push(csv_row(diagnostic));
        rows.extend(diagnostic.repeats.iter().map(csv_row));
    }
    Grid::new(["severity", "kind", "place", "message"], rows)
}

fn csv_row(diagnostic: &Diagnostic) -> Vec<Cell> {
    let place = diagnostic.location.as_ref().map(Location::to_string);
    vec![
        Cell::text(diagnostic.severity.to_string()),
        Cell::text(diagnostic.kind.unwrap_or_default()),
        Cell::text(place.unwrap_or_default()),
        Cell::text(&diagnostic.message),
    ]
}
