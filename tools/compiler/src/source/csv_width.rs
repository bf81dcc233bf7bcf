//! Checks that each row of a CSV file fits its header. A delimiter too many or too few shifts every
//! later value into the wrong column, and often still gives values of the right types.

use foldhash::HashMap;

use super::SourceSpec;
use super::delimited::Record;
use crate::node::Node;
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;

pub(super) struct WidthCheck<'a> {
    source: &'a SourceSpec,
    delimiter: char,
    header_width: usize,
    /// The header's cells up to its last name. Spreadsheets pad it with nameless ones.
    named_width: usize,
    /// How many cells a row should have.
    row_width: usize,
    /// Whether a row before the last one is short, which shows that the writer leaves out trailing
    /// empty cells.
    has_earlier_short_row: bool,
}

impl<'a> WidthCheck<'a> {
    pub fn new(
        source: &'a SourceSpec,
        header: &[Node],
        delimiter: char,
        records: &[Record<'_>],
    ) -> Self {
        let header_width = header.len();
        let named_width = header
            .iter()
            .rposition(|name| !name.is_blank_cell())
            .map_or(0, |last| last + 1);
        let row_width = match majority_width(records, header_width) {
            // The rows end with a delimiter that the header lacks. One row alone could have a stray
            // one.
            Some(width) if width > header_width && records.len() > 1 => width,
            // The header is padded, and the rows are not.
            Some(width) if (named_width..header_width).contains(&width) => width,
            _ => header_width,
        };
        let has_earlier_short_row = records
            .iter()
            .rev()
            .skip(1)
            .any(|record| record.cells.len() < named_width);
        Self {
            source,
            delimiter,
            header_width,
            named_width,
            row_width,
            has_earlier_short_row,
        }
    }

    /// Reports the record unless it fits.
    pub fn passes(&self, record: &Record<'_>, report: &mut Report) -> bool {
        let errors_before = report.error_count();
        if let Some(extra) = self.extra_cell(record) {
            self.report_long_row(record, extra, report);
        } else if record.cells.len() < self.row_width && !self.lacks_only_padding(record) {
            self.report_short_row(record, report);
        }
        report.error_count() == errors_before
    }

    /// If the record is too long, the cell that shows it best.
    fn extra_cell<'r>(&self, record: &'r Record<'_>) -> Option<&'r Node> {
        let first_filled_from = |column: usize| {
            record
                .cells
                .iter()
                .skip(column)
                .find(|cell| !cell.is_blank_cell())
        };
        let Some(first_extra) = record.cells.get(self.row_width) else {
            return first_filled_from(self.header_width);
        };
        // A row that is padded as the header is can have a note beside the table.
        if record.cells.len() == self.header_width && first_extra.is_blank_cell() {
            return None;
        }
        Some(first_filled_from(self.named_width).unwrap_or(first_extra))
    }

    /// Whether a short record has a cell for each name, and is not a padded row with one delimiter
    /// missing.
    fn lacks_only_padding(&self, record: &Record<'_>) -> bool {
        let width = record.cells.len();
        let could_lack_a_delimiter =
            width + 1 == self.row_width && record.cells[width - 1].is_blank_cell();
        self.row_width <= self.header_width && width >= self.named_width && !could_lack_a_delimiter
    }

    fn report_long_row(&self, record: &Record<'_>, extra: &Node, report: &mut Report) {
        let found = if extra.is_blank_cell() {
            "an empty cell".to_owned()
        } else {
            extra.to_string()
        };
        let message = format!(
            "found {found} past the header's last column: this row has {} cells, expected {}; a \
             cell that holds {:?} needs quotes",
            record.cells.len(),
            self.row_width.min(self.header_width),
            self.delimiter
        );
        report.value_error(&self.source.path, extra.place, message);
    }

    fn report_short_row(&self, record: &Record<'_>, report: &mut Report) {
        let source = self.source;
        let last_cell = record.cells[record.cells.len() - 1].place;
        let found = format!(
            "this row has {} cell(s), expected {}",
            record.cells.len(),
            self.row_width
        );
        if self.row_width > self.header_width {
            let message = format!(
                "{found} as in most rows, which end with a {:?} that the header lacks; end every \
                 row with one, or quote the cells that hold one",
                self.delimiter
            );
            report.value_error(&source.path, last_cell, message);
        } else if record.ends_abruptly
            && record.cells.len() < self.named_width
            && !self.has_earlier_short_row
        {
            let message = format!(
                "the file ends in the middle of a row, so it may be cut short: {found}; if it is \
                 whole, end it with a line break, and add the missing {:?} or {}",
                self.delimiter,
                ProblemKind::ShortRow.how_to_allow(source.allowed.owner)
            );
            report.refuse(Problem::new(
                ProblemKind::CutShort,
                &source.path,
                last_cell,
                message,
            ));
        } else {
            let message = format!("{found}, so a {:?} may be missing", self.delimiter);
            let problem = Problem::new(ProblemKind::ShortRow, &source.path, last_cell, message);
            report.refuse_unless_allowed(
                problem,
                source.allowed,
                "its writer leaves out trailing empty cells",
            );
        }
    }
}

/// The number of cells that more than half of the records have. Those with a value past the header
/// do not count.
fn majority_width(records: &[Record<'_>], header_width: usize) -> Option<usize> {
    let mut counts = HashMap::<usize, usize>::default();
    for record in records {
        if record
            .cells
            .iter()
            .skip(header_width)
            .all(Node::is_blank_cell)
        {
            *counts.entry(record.cells.len()).or_default() += 1;
        }
    }
    counts
        .into_iter()
        .find(|(_, count)| 2 * count > records.len())
        .map(|(width, _)| width)
}
