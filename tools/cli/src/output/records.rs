//! Records, whole or by selected paths, in each format.

use std::collections::HashSet;
use std::io::Write;

use lorepack::{Argument, Formatted, Path, Record, Selection, Table};
use lorepack_format::names::POSITION;
use serde::{Serialize, Serializer};

use super::{Cell, Format, Grid, stdout, write_csv, write_json_array, write_json_lines};
use crate::failure::Failure;
use crate::text_argument::TextArgument;

#[derive(clap::Args)]
pub struct RecordOptions {
    /// The language of texts, or a locale to take the closest one to [default: the pack's]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// Print these paths instead of every field
    #[arg(long, value_name = "PATH,...", value_delimiter = ',')]
    select: Vec<String>,
    /// Format the texts with this argument; a plural entry's count is n
    #[arg(long = "arg", value_name = "NAME=VALUE")]
    arguments: Vec<TextArgument>,
    /// How to print
    #[arg(long, default_value = "table")]
    pub format: Format,
}

/// Whether a command gives one record or a list of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cardinality {
    One,
    Many,
}

/// One record's columns, which serialize as an object.
struct Line<'a> {
    names: &'a [&'a str],
    values: Vec<Selection<'a>>,
    /// Without any, texts are printed as they are written.
    arguments: Option<&'a [(&'a str, Argument<'a>)]>,
}

impl<'a> Line<'a> {
    fn read(
        record: Record<'a>,
        names: &'a [&'a str],
        paths: &[Path],
        arguments: &'a [(&'a str, Argument<'a>)],
    ) -> Result<Self, Failure> {
        let mut values = Vec::with_capacity(paths.len());
        for path in paths {
            values.push(record.select(path)?);
        }
        let arguments = Some(arguments).filter(|arguments| !arguments.is_empty());
        let line = Self {
            names,
            values,
            arguments,
        };
        // A missing argument must not leave half a record printed.
        if arguments.is_some() {
            line.cells()?;
        }
        Ok(line)
    }

    fn formatted(&self) -> impl Iterator<Item = Formatted<'_, Selection<'_>>> {
        let arguments = self.arguments;
        self.values
            .iter()
            .map(move |value| Formatted { value, arguments })
    }

    fn cells(&self) -> Result<Vec<Cell>, Failure> {
        self.formatted().map(Cell::from_formatted).collect()
    }

    /// A grid with a row for each field, which is easier to read than one wide row.
    fn vertical_grid(&self) -> Result<Grid, Failure> {
        let mut rows = Vec::new();
        for (name, cell) in self.names.iter().zip(self.cells()?) {
            rows.push(vec![Cell::text(*name), cell.into_text()]);
        }
        Ok(Grid::new(["field", "value"], rows))
    }
}

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(self.formatted()))
    }
}

impl RecordOptions {
    pub fn print<'p>(
        &self,
        table: Table<'p>,
        records: impl Iterator<Item = lorepack::Result<Record<'p>>>,
        cardinality: Cardinality,
    ) -> Result<(), Failure> {
        let names = self.column_names(table, cardinality);
        let mut paths = Vec::new();
        for name in &names {
            paths.push(table.path(name)?);
        }
        // Of two with one name, the later counts.
        let arguments: Vec<_> = self
            .arguments
            .iter()
            .rev()
            .map(TextArgument::as_pair)
            .collect();
        let lines = records.map(|record| Line::read(record?, &names, &paths, &arguments));

        let mut out = stdout();
        match (self.format, cardinality) {
            (Format::Json, Cardinality::Many) => write_json_array(&mut out, lines)?,
            (Format::Json | Format::Jsonl, _) => write_json_lines(&mut out, lines)?,
            (Format::Csv, _) => {
                let header = names.iter().copied().map(Cell::text).collect();
                let rows = lines.map(|line| line?.cells());
                write_csv(&mut out, std::iter::once(Ok(header)).chain(rows))?;
            }
            (Format::Table, Cardinality::Many) => {
                let mut rows = Vec::new();
                for line in lines {
                    rows.push(line?.cells()?);
                }
                Grid::new(names.iter().copied(), rows).write_table(&mut out)?;
            }
            (Format::Table, Cardinality::One) => {
                for line in lines {
                    line?.vertical_grid()?.write_uncut_table(&mut out)?;
                }
            }
        }
        Ok(out.flush()?)
    }

    /// The paths to print, each once.
    fn column_names<'a>(&'a self, table: Table<'a>, cardinality: Cardinality) -> Vec<&'a str> {
        let mut names = Vec::new();
        if self.select.is_empty() {
            // A table that is keyed by position has no field for its key, but people need to see
            // it.
            let is_keyed_by_position = table.key_fields().iter().any(|key| key.name() == POSITION);
            if is_keyed_by_position && self.format == Format::Table {
                names.push(POSITION);
            }
            // Aliases are there to be searched, and would crowd a listing. Programs get every field.
            let hides_aliases = self.format == Format::Table && cardinality == Cardinality::Many;
            for field in table.fields() {
                if hides_aliases && table.text_of_alias(field).is_some() {
                    continue;
                }
                names.push(field.name());
            }
        } else {
            names.extend(self.select.iter().map(|path| path.trim()));
        }
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(*name));
        names
    }
}
