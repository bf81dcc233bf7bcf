//! Turns the records of CSV and TSV into rows, and catches those that would be misread.

use std::cmp::Reverse;
use std::rc::Rc;

use super::delimited::{Record, Records};
use super::header::{self, Candidate, Names};
use super::{Row, SyntaxError, limits};
use crate::files::Text;
use crate::manifest::{Format, SourceSpec};
use crate::node::{Header, Node, Raw};
use crate::report::{Doubt, Report};

pub(super) fn rows(
    source: &SourceSpec,
    text: &Text,
    format: Format,
    wanted: &[String],
    report: &mut Report,
) -> Result<Vec<Row>, SyntaxError> {
    limits::check_lines(text, delimiters(source, format))?;
    let (header, mut records) = find_header(source, text, format, wanted)?;
    records.comment = source.comment.as_deref();
    let sheet = Sheet { header: Rc::new(header), delimiter: records.delimiter, comment: records.comment };
    let read = |record: Result<Record<'_>, _>| sheet.row(record.map_err(|it| report.syntax_error(it)).ok()?, report);
    let mut skipped = 0;
    let is_skipped = |record: &Result<Record<'_>, _>| {
        skipped += usize::from(record.as_ref().is_ok_and(|record| !record.is_blank()));
        record.is_ok() && skipped <= source.skipped_rows
    };
    Ok(records.skip_while(is_skipped).filter_map(read).collect())
}

/// Split at the delimiter that gives most of them the same number of cells, and more than one.
pub(super) fn first_lines(source: &SourceSpec, text: &Text, format: Format) -> Vec<Vec<Node>> {
    let under = |delimiter: &u8| {
        let records = Records::new(text, *delimiter).map_while(Result::ok).filter(|record| !record.is_blank());
        records.take(header::searched_rows(source)).map(|record| record.cells).collect::<Vec<_>>()
    };
    let agreement = |lines: &Vec<Vec<Node>>| {
        let as_wide_as = |width: usize| (lines.iter().filter(|line| line.len() == width).count(), width);
        Reverse(lines.iter().map(Vec::len).filter(|width| *width > 1).map(as_wide_as).max())
    };
    delimiters(source, format).iter().map(under).min_by_key(agreement).unwrap_or_default()
}

/// The delimiters that a source could have, the likeliest first.
fn delimiters(source: &SourceSpec, format: Format) -> &[u8] {
    let usual = if format == Format::Tsv { b"\t,;|" } else { b",;\t|" };
    source.delimiter.as_ref().map_or(&usual[..], std::slice::from_ref)
}

/// The header, and the records below it. The delimiter is the one under which a row names the wanted columns.
fn find_header<'a>(
    source: &SourceSpec,
    text: &'a Text,
    format: Format,
    wanted: &[String],
) -> Result<(Header, Records<'a>), SyntaxError> {
    let names = Names::new(wanted);
    let earliest = text.start.plus(source.header.map_or(0, |line| text.line_start(line)));
    let is_eligible = |record: &Record<'_>| record.cells[0].place >= earliest && !record.is_blank();
    let under = |delimiter: &u8| {
        let records = Records::new(text, *delimiter).map_while(Result::ok).filter(is_eligible);
        let searched = records.take(header::searched_rows(source)).enumerate();
        (*delimiter, searched.map(|(position, record)| names.candidate(position, record.cells)).collect())
    };
    let best_score = |(_, candidates): &(u8, Vec<Candidate>)| Reverse(candidates.iter().map(|it| it.score).max());
    let (delimiter, candidates) =
        delimiters(source, format).iter().map(under).min_by_key(best_score).unwrap_or_default();
    if candidates.is_empty() {
        Records::new(text, delimiter).try_for_each(|record| record.map(drop))?;
    }
    let best = names.choose(&candidates, text.start)?;

    let is_above = |record: &Record<'_>| record.cells[0].place < best.cells[0].place;
    let above = Records::new(text, delimiter).map_while(Result::ok).take_while(is_above).count();
    let mut records = Records::new(text, delimiter);
    records.by_ref().take(above).for_each(drop);
    records.trims_cells = best.cells.len() > 1 && best.cells[1..].iter().all(|cell| cell.cell_text().starts_with(' '));
    let cells = records.next().transpose()?.map_or_else(|| best.cells.clone(), |record| record.cells);
    Ok((header::read(&cells, wanted)?, records))
}

struct Sheet<'a> {
    header: Rc<Header>,
    delimiter: char,
    comment: Option<&'a str>,
}

impl Sheet<'_> {
    /// Gives `None` for a record that is not a row.
    fn row(&self, record: Record<'_>, report: &mut Report) -> Option<Row> {
        let (names, place) = (&self.header.names, record.cells[0].place);
        let is_comment = self.comment.is_some_and(|mark| record.cells[0].cell_text().starts_with(mark));
        if self.has_swallowed_rows(&record) {
            let problem =
                "a quote makes one row of lines that each look like one; if they are, write the quote as \"\"\"\"";
            // Prose can have a comma on each of its lines, but hardly the right number of tabs or semicolons.
            if self.delimiter == ',' && !is_comment {
                report.warning(Doubt::StrayQuote, "", place, problem, None)
            } else {
                report.error(place, problem)
            }
        }
        if record.is_blank() || is_comment {
            return None;
        }
        if names.len() > 1 && record.cells.iter().map(|cell| cell.cell_text().trim()).eq(names.iter().map(|it| &**it)) {
            report.warning(Doubt::RepeatedHeader, "", place, header::REPEATED, None);
            return None;
        }
        if let Some(extra) = self.overflow(&record) {
            let advice = format!("a cell that holds {:?} needs quotes", self.delimiter);
            report.error(extra.place, format!("found {extra} past the header's last column; {advice}"));
            return None;
        }
        if record.ends_abruptly && record.cells.len() < self.named_width() {
            let problem = "the file ends in the middle of this row; was it cut short?";
            report.warning(Doubt::CutShort, "", place, problem, None);
        }
        let cells = record.cells.into_iter().take(names.len()).collect();
        let node = Node { place, raw: Raw::Row(Rc::clone(&self.header), cells) };
        Some(Row { has_semicolons: self.delimiter == ';', ..Row::new(node) })
    }

    fn named_width(&self) -> usize {
        self.header.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
    }

    /// What a stray delimiter pushed out of place. Notes in nameless columns do not make a row longer than the header.
    fn overflow<'r>(&self, record: &'r Record<'_>) -> Option<&'r Node> {
        let is_too_long = record.cells.len() > self.header.names.len();
        record.cells.iter().skip(self.named_width()).find(|cell| is_too_long && !cell.is_blank_cell())
    }

    /// Two stray quotes, as in `"Run!` and `9"`, are valid CSV for one cell that holds all the rows between them.
    fn has_swallowed_rows(&self, record: &Record<'_>) -> bool {
        let width = self.header.names.len();
        if width < 2 || !record.written.contains(['\r', '\n']) {
            return false;
        }
        let lines = record.written.split(['\r', '\n']).filter(|line| !line.is_empty());
        if let Some(mark) = self.comment.filter(|mark| record.written.starts_with(mark)) {
            return lines
                .filter(|line| !line.starts_with(mark))
                .any(|line| line.split(self.delimiter).count() == width);
        }
        // Rows start alike, with a number or an identifier, where a line of prose starts with words.
        let mut outlines = lines.map(|line| {
            let first_cell = line.split(self.delimiter).next().unwrap_or_default().trim();
            (line.split(self.delimiter).count(), first_cell.parse::<i64>().is_ok(), first_cell.contains(' '))
        });
        outlines.next().is_some_and(|first| first.0 == width && outlines.all(|outline| outline == first))
    }
}
