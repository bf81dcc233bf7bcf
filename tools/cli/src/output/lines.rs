//! A list of results, in whichever format was asked for.

use std::io::Write;

use serde::Serialize;

use super::{Cell, Format, Grid, stdout, write_json_array, write_json_lines};
use crate::failure::Failure;

/// JSON serializes each line. A table or CSV has `header`, and then the `to_cells` of each line.
pub fn print<L: Serialize>(
    header: &[&str],
    lines: impl Iterator<Item = Result<L, Failure>>,
    format: Format,
    to_cells: impl Fn(L) -> Result<Vec<Cell>, Failure>,
) -> Result<(), Failure> {
    let mut out = stdout();
    match format {
        Format::Json => write_json_array(&mut out, lines)?,
        Format::Jsonl => write_json_lines(&mut out, lines)?,
        Format::Table | Format::Csv => {
            print_grid(header, lines.map(|line| to_cells(line?)), format)?
        }
    }
    Ok(out.flush()?)
}

/// Prints CSV if that is the `format`, and otherwise a table.
pub(super) fn print_grid(
    header: &[&str],
    rows: impl Iterator<Item = Result<Vec<Cell>, Failure>>,
    format: Format,
) -> Result<(), Failure> {
    let rows = rows.collect::<Result<_, _>>()?;
    let grid = Grid::new(header.iter().copied(), rows);
    let mut out = stdout();
    if format == Format::Csv {
        grid.write_csv(&mut out)?;
    } else {
        grid.write_table(&mut out)?;
    }
    Ok(out.flush()?)
}
