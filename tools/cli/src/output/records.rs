//! Records, whole or by selected paths, in each format.

use std::io::Write;

use lorepack::{Field, Path, Record, Selection, Table, Value};
use serde::{Serialize, Serializer};

use super::{Cell, Format, Grid, stdout, write_json};
use crate::failure::Failure;

#[derive(clap::Args)]
pub struct RecordOptions {
    /// The language of texts [default: the pack's]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// Print these paths instead of every field
    #[arg(long, value_name = "PATH,...", value_delimiter = ',')]
    select: Vec<String>,
    /// How to print
    #[arg(long, default_value = "table")]
    format: Format,
}

/// Whether a command gives one record or a list of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    One,
    Many,
}

/// One record's columns, which serialize as an object.
struct Line<'a> {
    names: &'a [&'a str],
    values: Vec<Selection<'a>>,
}

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(&self.values))
    }
}

impl RecordOptions {
    pub fn print<'p>(
        &self,
        table: Table<'p>,
        records: impl Iterator<Item = lorepack::Result<Record<'p>>>,
        shape: Shape,
    ) -> Result<(), Failure> {
        let paths: Vec<Path> = self.select.iter().map(|path| table.path(path.trim())).collect::<Result<_, _>>()?;
        let names: Vec<&str> = match paths.as_slice() {
            [] => table.fields().iter().map(Field::name).collect(),
            paths => paths.iter().map(Path::as_str).collect(),
        };
        let lines = records.map(|record| {
            let record = record?;
            let values: lorepack::Result<_> = match paths.as_slice() {
                [] => record.entries().map(|entry| entry.map(|(_, value)| Selection::One(value))).collect(),
                paths => paths.iter().map(|path| record.select(path)).collect(),
            };
            Ok(Line { names: &names, values: values? })
        });

        let mut out = stdout();
        match (self.format, shape) {
            (Format::Json, Shape::Many) => write_json_array(&mut out, lines)?,
            (Format::Json | Format::Jsonl, _) => {
                lines.into_iter().try_for_each(|line| Ok::<_, Failure>(writeln!(out, "{}", to_json(&line?)?)?))?;
            }
            (Format::Table, Shape::One) => {
                let cells = cells(lines)?.into_iter().flatten().map(|cell| match cell {
                    Cell::Number(number) => Cell::Text(number),
                    other => other,
                });
                let rows = names.iter().zip(cells).map(|(name, cell)| vec![Cell::text(*name), cell]).collect();
                Grid::new(["field", "value"], rows).write_uncut_table(&mut out)?;
            }
            (Format::Table, Shape::Many) => Grid::new(names.iter().copied(), cells(lines)?).write_table(&mut out)?,
            (Format::Csv, _) => Grid::new(names.iter().copied(), cells(lines)?).write_csv(&mut out)?,
        }
        Ok(out.flush()?)
    }
}

/// Whole or not at all, so that damage in a pack never leaves half a record in the output.
fn to_json(value: &impl Serialize) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    write_json(&mut bytes, value)?;
    Ok(String::from_utf8(bytes).expect("JSON is UTF-8"))
}

fn write_json_array<'a>(
    out: &mut impl Write,
    lines: impl Iterator<Item = Result<Line<'a>, Failure>>,
) -> Result<(), Failure> {
    let mut is_empty = true;
    for line in lines {
        write!(out, "{}\n  {}", if std::mem::take(&mut is_empty) { '[' } else { ',' }, to_json(&line?)?)?;
    }
    Ok(writeln!(out, "{}", if is_empty { "[]" } else { "\n]" })?)
}

fn cells<'a>(lines: impl Iterator<Item = Result<Line<'a>, Failure>>) -> Result<Vec<Vec<Cell>>, Failure> {
    lines.map(|line| line?.values.iter().map(cell).collect()).collect()
}

/// Scalars as they are, and lists and structs as JSON.
fn cell(selection: &Selection<'_>) -> Result<Cell, Failure> {
    let Selection::One(value) = selection else { return to_json(selection).map(Cell::Text) };
    Ok(match value {
        Value::Null | Value::Unknown => Cell::Null,
        Value::Int(_) | Value::F32(_) | Value::F64(_) => Cell::Number(to_json(value)?),
        Value::String(text) | Value::Text(lorepack::Text { text, .. }) => Cell::text(*text),
        Value::Enum(variant) => Cell::text(&variant.name),
        Value::Ref(target) => cell(&Selection::One(target.key().next().transpose()?.unwrap_or(Value::Null)))?,
        _ => Cell::Text(to_json(value)?),
    })
}
