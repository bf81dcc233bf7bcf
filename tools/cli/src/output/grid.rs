//! Rows and columns, as an aligned table or as CSV.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Cell;
use super::cell::Span;
use crate::failure::Failure;

const COLUMN_GAP: &str = "  ";
const ELLIPSIS: &str = "…";
/// To fit a terminal, no column is cut to less than this.
const MIN_COLUMN_WIDTH: usize = 8;
/// Outside a terminal, a wider cell pushes the rest of its own row along, rather than widening
/// every row.
const MAX_COLUMN_WIDTH: usize = 200;

pub struct Grid {
    header: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

/// How one column of a table is laid out.
struct Column {
    width: usize,
    /// A column of numbers is aligned to the right, and is never cut.
    is_numeric: bool,
}

impl Column {
    fn capped_width(&self, cap: usize) -> usize {
        if self.is_numeric {
            self.width
        } else {
            self.width.min(cap)
        }
    }
}

impl Grid {
    pub fn new<'a>(header: impl IntoIterator<Item = &'a str>, rows: Vec<Vec<Cell>>) -> Self {
        Self {
            header: header.into_iter().map(Cell::text).collect(),
            rows,
        }
    }

    /// The header, and then the rows.
    fn lines(&self) -> impl Iterator<Item = &Vec<Cell>> {
        std::iter::once(&self.header).chain(&self.rows)
    }

    pub fn write_csv(&self, out: &mut impl Write) -> Result<(), Failure> {
        write_csv(out, self.lines().cloned().map(Ok))
    }

    /// On a terminal, the widest columns are cut to fit it. Anywhere else, nothing is cut.
    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let size = terminal_size::terminal_size_of(io::stdout());
        let terminal_width = size.map(|(width, _)| usize::from(width.0));
        self.write_aligned(out, terminal_width, has_colour())
    }

    pub fn write_uncut_table(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_aligned(out, None, has_colour())
    }

    fn write_aligned(
        &self,
        out: &mut impl Write,
        terminal_width: Option<usize>,
        has_colour: bool,
    ) -> io::Result<()> {
        let columns = self.lay_out(terminal_width, has_colour);
        for (line_number, cells) in self.lines().enumerate() {
            let is_header = line_number == 0;
            let mut line = String::new();
            for (cell, column) in cells.iter().zip(&columns) {
                let mut spans = cell.spans(has_colour);
                if terminal_width.is_some() {
                    spans = truncate(spans, column.width);
                }
                let text = render(&spans, is_header, has_colour);
                let padding = " ".repeat(column.width.saturating_sub(display_width(&spans)));
                if column.is_numeric {
                    line.push_str(&padding);
                    line.push_str(&text);
                } else {
                    line.push_str(&text);
                    line.push_str(&padding);
                }
                line.push_str(COLUMN_GAP);
            }
            writeln!(out, "{}", line.trim_end_matches(' '))?;
        }
        Ok(())
    }

    fn lay_out(&self, terminal_width: Option<usize>, has_colour: bool) -> Vec<Column> {
        let mut columns = Vec::new();
        for index in 0..self.header.len() {
            columns.push(self.measure_column(index, has_colour));
        }
        let cap = match terminal_width {
            Some(terminal_width) => largest_cap_that_fits(&columns, terminal_width),
            None => MAX_COLUMN_WIDTH,
        };
        for column in &mut columns {
            column.width = column.capped_width(cap);
        }
        columns
    }

    /// The column as wide as its widest cell.
    fn measure_column(&self, index: usize, has_colour: bool) -> Column {
        let mut width = display_width(&self.header[index].spans(has_colour));
        let mut has_number = false;
        let mut has_text = false;
        for row in &self.rows {
            let cell = &row[index];
            width = width.max(display_width(&cell.spans(has_colour)));
            has_number |= matches!(cell, Cell::Number(_));
            has_text |= matches!(cell, Cell::Text(_));
        }
        Column {
            width,
            is_numeric: has_number && !has_text,
        }
    }
}

/// Writes each line as it comes, so that a whole table is never in memory.
pub fn write_csv(
    out: &mut impl Write,
    lines: impl Iterator<Item = Result<Vec<Cell>, Failure>>,
) -> Result<(), Failure> {
    let mut writer = csv::Writer::from_writer(out);
    let is_for_terminal = io::stdout().is_terminal();
    for cells in lines {
        let cells = cells?;
        let fields = cells.iter().map(|cell| cell.to_csv_field(is_for_terminal));
        writer.write_record(fields).map_err(to_io_error)?;
    }
    Ok(writer.flush()?)
}

/// Takes an I/O error out of its wrapper, so that a closed pipe can still be recognised.
fn to_io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn has_colour() -> bool {
    // `Always` is a Windows console that would print the escapes as they are.
    let choice = AutoStream::auto(io::stdout()).current_choice();
    choice == ColorChoice::AlwaysAnsi
}

/// The largest width to which all columns of text can be capped so that the table fits. One cap for
/// them all means that the widest columns are cut first.
fn largest_cap_that_fits(columns: &[Column], terminal_width: usize) -> usize {
    let gaps_width = COLUMN_GAP.len() * columns.len().saturating_sub(1);
    for cap in (MIN_COLUMN_WIDTH..=terminal_width).rev() {
        let cells_width: usize = columns.iter().map(|column| column.capped_width(cap)).sum();
        if cells_width + gaps_width <= terminal_width {
            return cap;
        }
    }
    MIN_COLUMN_WIDTH
}

/// How many of a terminal's columns the spans take up.
fn display_width(spans: &[Span<'_>]) -> usize {
    spans.iter().map(|span| span.text.width()).sum()
}

/// Cuts the spans to `max_width` if they are wider, and then ends them with an ellipsis.
fn truncate(spans: Vec<Span<'_>>, max_width: usize) -> Vec<Span<'_>> {
    if display_width(&spans) <= max_width {
        return spans;
    }
    let mut truncated = Vec::new();
    let mut width = ELLIPSIS.width();
    for span in &spans {
        let mut kept = String::new();
        for grapheme in span.text.graphemes(true) {
            width += grapheme.width();
            if width > max_width {
                break;
            }
            kept.push_str(grapheme);
        }
        truncated.push(Span::new(kept, span.style));
    }
    truncated.push(Span::new(ELLIPSIS, Style::new()));
    truncated
}

/// Joins the spans, with the escapes for their styles if there is colour.
fn render(spans: &[Span<'_>], is_bold: bool, has_colour: bool) -> String {
    let mut text = String::new();
    for span in spans {
        if has_colour {
            let style = if is_bold {
                span.style.bold()
            } else {
                span.style
            };
            text.push_str(&format!("{style}{}{style:#}", span.text));
        } else {
            text.push_str(&span.text);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(terminal_width: Option<usize>, has_colour: bool) -> String {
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
            .write_aligned(&mut out, terminal_width, has_colour)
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
