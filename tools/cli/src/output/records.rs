//! Records, whole or by selected paths, in each format.

use std::collections::HashSet;
use std::io::Write;

use lorepack::{Field, Path, Record, Selection, Table};
use lorepack_format::names::POSITION;
use serde::{Serialize, Serializer};

use super::{Cell, Format, Grid, stdout, write_csv, write_json_array, write_json_lines};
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
    pub format: Format,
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
        let names = self.columns(table);
        let paths: Vec<Path> = names
            .iter()
            .map(|name| table.path(name))
            .collect::<Result<_, _>>()?;
        let lines = records.map(|record| {
            let record = record?;
            Ok(Line {
                names: &names,
                values: paths
                    .iter()
                    .map(|path| record.select(path))
                    .collect::<Result<_, _>>()?,
            })
        });
        let cells = |line: Result<Line<'_>, Failure>| {
            line?
                .values
                .iter()
                .map(Cell::of)
                .collect::<Result<Vec<_>, _>>()
        };

        let mut out = stdout();
        match (self.format, shape) {
            (Format::Json, Shape::Many) => write_json_array(&mut out, lines)?,
            (Format::Json | Format::Jsonl, _) => write_json_lines(&mut out, lines)?,
            (Format::Csv, _) => {
                let header = names.iter().copied().map(Cell::text).collect();
                write_csv(&mut out, [Ok(header)].into_iter().chain(lines.map(cells)))?;
            }
            (Format::Table, Shape::Many) => {
                Grid::new(
                    names.iter().copied(),
                    lines.map(cells).collect::<Result<_, _>>()?,
                )
                .write_table(&mut out)?;
            }
            (Format::Table, Shape::One) => {
                let values = lines
                    .map(cells)
                    .next()
                    .transpose()?
                    .into_iter()
                    .flatten()
                    .map(Cell::into_text);
                let rows = names
                    .iter()
                    .zip(values)
                    .map(|(name, value)| vec![Cell::text(*name), value])
                    .collect();
                Grid::new(["field", "value"], rows).write_uncut_table(&mut out)?;
            }
        }
        Ok(out.flush()?)
    }

    /// The paths to print, each once. People are also shown a key that is not a field.
    fn columns<'a>(&'a self, table: Table<'a>) -> Vec<&'a str> {
        let key = table.key_fields().iter().map(Field::name);
        let position = key.filter(|name| *name == POSITION && self.format == Format::Table);
        let mut names: Vec<&str> = match self.select.as_slice() {
            [] => position
                .chain(table.fields().iter().map(Field::name))
                .collect(),
            paths => paths.iter().map(|path| path.trim()).collect(),
        };
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(*name));
        names
    }
}
