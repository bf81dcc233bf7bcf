//! Rows and columns, as an aligned table or as CSV.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Cell;
use crate::failure::Failure;

const GAP: &str = "  ";
/// To fit a terminal, no column is cut to less than this.
const NARROWEST: usize = 8;
/// A longer cell pushes the rest of its own row along, rather than widening every row.
const WIDEST: usize = 200;

type Span<'a> = (Cow<'a, str>, Style);

pub struct Grid {
    header: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

impl Grid {
    pub fn new<'a>(header: impl IntoIterator<Item = &'a str>, rows: Vec<Vec<Cell>>) -> Self {
        Self {
            header: header.into_iter().map(Cell::text).collect(),
            rows,
        }
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<Cell>> {
        [&self.header].into_iter().chain(&self.rows)
    }

    pub fn write_csv(&self, out: &mut impl Write) -> Result<(), Failure> {
        write_csv(out, self.lines().cloned().map(Ok))
    }

    /// On a terminal, the widest columns are cut to fit it. Anywhere else, nothing is.
    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let room =
            terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        self.write_aligned(out, room, has_colour())
    }

    pub fn write_uncut_table(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_aligned(out, None, has_colour())
    }

    fn write_aligned(
        &self,
        out: &mut impl Write,
        room: Option<usize>,
        has_colour: bool,
    ) -> io::Result<()> {
        let columns = 0..self.header.len();
        let cells = |column: usize| self.rows.iter().map(move |row| &row[column]);
        let is_numeric: Vec<bool> = (columns.clone())
            .map(|it| {
                cells(it).any(|it| matches!(it, Cell::Number(_)))
                    && !cells(it).any(|it| matches!(it, Cell::Text(_)))
            })
            .collect();
        let natural_width = |column: usize| {
            self.lines()
                .map(|cells| width(&cells[column].spans(has_colour)))
                .max()
        };
        let mut widths: Vec<usize> = columns
            .map(|column| natural_width(column).unwrap_or(0))
            .collect();
        narrow(&mut widths, &is_numeric, room);

        for (line_number, cells) in self.lines().enumerate() {
            let mut line = String::new();
            for (column, cell) in cells.iter().enumerate() {
                let spans = cut(
                    cell.spans(has_colour),
                    room.map_or(usize::MAX, |_| widths[column]),
                );
                let padding = " ".repeat(widths[column].saturating_sub(width(&spans)));
                let styled = |(text, style): &Span<'_>| match if line_number == 0 {
                    style.bold()
                } else {
                    *style
                } {
                    style if has_colour => format!("{style}{text}{style:#}"),
                    _ => text.to_string(),
                };
                let text: String = spans.iter().map(styled).collect();
                line.extend(if is_numeric[column] {
                    [&padding, &text, GAP]
                } else {
                    [&text, &padding, GAP]
                });
            }
            writeln!(out, "{}", line.trim_end_matches(' '))?;
        }
        Ok(())
    }
}

/// Writes each line as it comes, so that a whole table is never in memory.
pub fn write_csv(
    out: &mut impl Write,
    lines: impl Iterator<Item = Result<Vec<Cell>, Failure>>,
) -> Result<(), Failure> {
    let (mut writer, is_for_terminal) = (csv::Writer::from_writer(out), io::stdout().is_terminal());
    for cells in lines {
        let fields: Vec<String> = cells?
            .iter()
            .map(|cell| cell.for_csv(is_for_terminal))
            .collect();
        // Unwrapped, so that a closed pipe is still known for one.
        writer
            .write_record(fields)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })?;
    }
    Ok(writer.flush()?)
}

fn has_colour() -> bool {
    // `Always` is a Windows console that would print the escapes as they are.
    matches!(
        AutoStream::auto(io::stdout()).current_choice(),
        ColorChoice::AlwaysAnsi
    )
}

/// Lowers the widest columns of text together, until the table fits in `room`. Numbers are never cut.
fn narrow(widths: &mut [usize], is_numeric: &[bool], room: Option<usize>) {
    let capped = |cap: usize| {
        widths
            .iter()
            .zip(is_numeric)
            .map(move |(&it, &whole)| if whole { it } else { it.min(cap) })
    };
    let fits = |cap: &usize, room| {
        capped(*cap).map(|width| width + GAP.len()).sum::<usize>() <= room + GAP.len()
    };
    let cap = room.map_or(WIDEST, |room| {
        (NARROWEST..=room)
            .rfind(|cap| fits(cap, room))
            .unwrap_or(NARROWEST)
    });
    widths.copy_from_slice(&capped(cap).collect::<Vec<_>>());
}

fn width(spans: &[Span<'_>]) -> usize {
    spans.iter().map(|(text, _)| text.width()).sum()
}

fn cut(spans: Vec<Span<'_>>, room: usize) -> Vec<Span<'_>> {
    if width(&spans) <= room {
        return spans;
    }
    let mut used = "…".width();
    let mut fits = |grapheme: &&str| {
        used += grapheme.width();
        used <= room
    };
    let kept = spans
        .iter()
        .map(|(text, style)| (text.graphemes(true).take_while(&mut fits).collect(), *style));
    kept.chain([("…".into(), Style::new())]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(room: Option<usize>, has_colour: bool) -> String {
        let rows = vec![
            vec![
                Cell::number(7),
                Cell::text("琥珀の剣と樹液の盾と森の兜"),
                Cell::Null,
            ],
            vec![
                Cell::number(1200),
                Cell::text("E\u{301}pe\u{301}e"),
                Cell::text("x"),
            ],
        ];
        let mut out = Vec::new();
        Grid::new(["id", "name", "tag"], rows)
            .write_aligned(&mut out, room, has_colour)
            .unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn columns_line_up_under_wide_and_combining_characters() {
        let lines = [
            "  id  name                        tag",
            "   7  琥珀の剣と樹液の盾と森の兜  null",
            "1200  E\u{301}pe\u{301}e                        x",
        ];
        assert_eq!(table(None, false).lines().collect::<Vec<_>>(), lines);
    }

    #[test]
    fn a_terminal_gets_colour_and_rows_that_fit() {
        assert_eq!(
            table(Some(26), false).lines().nth(1),
            Some("   7  琥珀の剣と樹…   null")
        );
        assert!(table(Some(80), true).starts_with("  \u{1b}[1mid\u{1b}[0m"));
    }
}
