//! Turns a worksheet's cells into rows.

use std::collections::BTreeSet;
use std::rc::Rc;

use calamine::Dimensions;

use super::header::{self, Candidate, Names};
use super::workbook::{Cells, MAX_CELLS, Outcome};
use super::{Row, SyntaxError};
use crate::files::Place;
use crate::manifest::SourceSpec;
use crate::node::{Header, Node, Raw};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;

/// The filled cells of one row, from left to right, each with the place where it shows.
type Line = [(Place, Node)];

/// Gives each merged range's value to its other cells, in place of what they hide, and puts the cells in order.
/// Rows that have nothing of their own only make the row above taller, and stay empty.
pub(super) fn arrange(cells: &mut Cells, merged: &[Dimensions]) -> Outcome<()> {
    cells.filled.sort_by_key(|(place, _)| *place);
    let mut rows: Vec<u32> = cells.filled.iter().map(|(place, _)| place.row()).collect();
    rows.dedup();
    let (own_count, last_column) = (
        cells.filled.len(),
        cells.filled.iter().map(|(place, _)| place.column()).max(),
    );
    for Dimensions { start, end } in merged {
        if start.0 > end.0 || start.1 > end.1 {
            return Err("it has a merged range that ends before it starts".into());
        }
        let first = cells.filled[..own_count]
            .binary_search_by_key(start, |(place, _)| (place.row(), place.column()));
        let value = first.ok().map(|index| cells.filled[index].1.clone());
        let columns = start.1..=end.1.min(last_column.unwrap_or(0));
        let below = &rows[rows.partition_point(|row| *row < start.0)..];
        for &row in below
            .iter()
            .take_while(|row| **row <= end.0 && !columns.is_empty())
        {
            for column in columns.clone() {
                cells.add((row, column), |place| {
                    value.clone().unwrap_or_else(|| Node::cell(place, ""))
                })?;
            }
        }
    }
    if cells.filled.len() > own_count {
        cells.filled.rotate_left(own_count);
        cells.filled.sort_by_key(|(place, _)| *place);
        cells.filled.dedup_by_key(|(place, _)| *place);
    }
    Ok(())
}

pub(super) fn rows(
    source: &SourceSpec,
    cells: &Cells,
    wanted: &[String],
    report: &mut Report,
) -> Result<Vec<Row>, SyntaxError> {
    let lines: Vec<&Line> = lines(source, cells).collect();
    let names = Names::new(wanted);
    let searched = lines.iter().take(header::searched_rows(source)).enumerate();
    let candidates: Vec<Candidate> = searched
        .map(|(position, line)| names.candidate(position, titles(cells.start, line)))
        .collect();
    let best =
        names
            .choose(&candidates, cells.start, source)
            .map_err(
                |SyntaxError(place, problem)| match &cells.other_sheets[..] {
                    [] => SyntaxError(place, problem),
                    others => SyntaxError(
                        place,
                        format!("{problem}; or set `sheet` to one of {}", others.join(", ")),
                    ),
                },
            )?;
    let sheet = Sheet::new(
        header::read(&best.cells, wanted)?,
        lines[best.position],
        cells.start,
    );
    let below = &lines[best.position + 1..];
    if below.len() * sheet.kept.len() > MAX_CELLS {
        let extent = format!(
            "{} rows of the {} columns that are read",
            below.len(),
            sheet.kept.len()
        );
        return Err(SyntaxError(
            best.cells[0].place,
            format!("found {extent}, which is past the limit of {MAX_CELLS} cells"),
        ));
    }
    let is_comment = |line: &Line| {
        source
            .comment
            .as_ref()
            .is_some_and(|mark| sheet.starts_with(line, mark))
    };
    Ok(below
        .iter()
        .skip(source.skipped_rows)
        .filter(|line| !is_comment(line))
        .filter_map(|line| sheet.row(line, source, report))
        .collect())
}

pub(super) fn first_lines(source: &SourceSpec, cells: &Cells) -> Vec<Vec<Node>> {
    lines(source, cells)
        .take(header::searched_rows(source))
        .map(|line| titles(cells.start, line))
        .collect()
}

/// Whether one of the first lines has just these `names`, in any order.
pub(super) fn has_header(source: &SourceSpec, cells: &Cells, names: &[Box<str>]) -> bool {
    let expected: BTreeSet<&str> = names
        .iter()
        .map(|name| &**name)
        .filter(|name| !name.is_empty())
        .collect();
    let has_names = |line: &Line| {
        let filled = line.iter().filter(|(_, node)| !node.is_blank_cell());
        filled
            .map(|(_, node)| node.cell_text().trim())
            .collect::<BTreeSet<_>>()
            == expected
    };
    expected.len() > 1
        && lines(source, cells)
            .take(header::searched_rows(source))
            .any(has_names)
}

/// Those that are not blank, from the source's `header` on.
fn lines<'c>(source: &SourceSpec, cells: &'c Cells) -> impl Iterator<Item = &'c Line> {
    let first_row = source.header.map_or(0, |header| header - 1);
    let lines = cells.filled.chunk_by(|a, b| a.0.row() == b.0.row());
    lines.filter(move |line| {
        line[0].0.row() as usize >= first_row && line.iter().any(|(_, node)| !node.is_blank_cell())
    })
}

/// A line as a header, with a cell for every column. A name that is merged across columns names the first of them.
fn titles(start: Place, line: &Line) -> Vec<Node> {
    let (row, width) = (line[0].0.row(), line[line.len() - 1].0.column() + 1);
    let title = |column| {
        cell(line, column)
            .filter(|node| node.place.column() == column)
            .cloned()
    };
    (0..width)
        .map(|column| title(column).unwrap_or_else(|| Node::cell(start.cell(row, column), "")))
        .collect()
}

fn cell(line: &Line, column: u32) -> Option<&Node> {
    line.binary_search_by_key(&column, |(place, _)| place.column())
        .ok()
        .map(|index| &line[index].1)
}

struct Sheet<'a> {
    start: Place,
    header: Rc<Header>,
    header_line: &'a Line,
    /// The columns that are read, which are all that a row keeps.
    kept: Vec<u32>,
}

impl<'a> Sheet<'a> {
    fn new(mut header: Header, header_line: &'a Line, start: Place) -> Self {
        let mut kept: Vec<u32> = header
            .columns
            .values()
            .map(|&column| column as u32)
            .collect();
        kept.sort_unstable();
        kept.dedup();
        header
            .columns
            .values_mut()
            .for_each(|column| *column = kept.partition_point(|&it| (it as usize) < *column));
        Self {
            start,
            header: Rc::new(header),
            header_line,
            kept,
        }
    }

    /// A table need not start in column A, so its first cell is anywhere up to the header's first.
    fn starts_with(&self, line: &Line, mark: &str) -> bool {
        line[0].0.column() <= self.header_line[0].0.column()
            && line[0].1.cell_text().starts_with(mark)
    }

    fn is_read(&self, column: u32) -> bool {
        self.kept.binary_search(&column).is_ok()
    }

    /// The column that names this one, if any does.
    fn named_by(&self, column: u32) -> Option<u32> {
        cell(self.header_line, column)
            .filter(|name| !name.is_blank_cell())
            .map(|name| name.place.column())
    }

    /// Whether a line that has values of its `own` is a part of the header, a heading, or the header again. If it is,
    /// that is reported.
    fn is_layout(
        &self,
        line: &Line,
        own: &[&Node],
        source: &SourceSpec,
        report: &mut Report,
    ) -> bool {
        let read_cells = || self.kept.iter().map(|&column| cell(line, column));
        let header_row = self.header_line[0].0.row();
        if read_cells()
            .flatten()
            .any(|node| node.place.row() <= header_row)
        {
            if let Some(lost) = own.iter().find(|node| self.is_read(node.place.column())) {
                let message = format!(
                    "found {lost} in a row that the header is merged down into; unmerge the header, or set the \
                     source's `skip` if this row is no record"
                );
                report.error(lost.place, message);
            }
            return true;
        }
        if let [only] = own
            && self.kept.len() > 1
            && read_cells().all(|node| node.is_some_and(|node| node.place == only.place))
        {
            self.report_heading(line, only, source, report);
            return true;
        }
        header::is_repeated(&self.header.names, own.iter().copied(), source, report)
    }

    /// One cell across the whole table is a heading. One across only a part of it could also be a record's value.
    fn report_heading(
        &self,
        line: &Line,
        heading: &Node,
        source: &SourceSpec,
        report: &mut Report,
    ) {
        let is_covered =
            |column: u32| cell(line, column).is_some_and(|node| node.place == heading.place);
        let mut named_columns = self
            .header_line
            .iter()
            .filter(|(_, name)| !name.is_blank_cell());
        if named_columns.all(|(place, _)| is_covered(place.column())) {
            let message = "this row is one merged cell, and is skipped as a heading";
            report.warn(
                Problem::new(ProblemKind::Heading, "", heading.place, message),
                source.allowed,
            );
        } else {
            let message = "this row is one merged cell across a part of the table; unmerge it if it is a record";
            let problem = Problem::new(ProblemKind::Heading, "", heading.place, message);
            report.refuse_unless_allowed(problem, source.allowed, "it is a heading");
        }
    }

    /// Gives `None` for a line that is not a row.
    fn row(&self, line: &Line, source: &SourceSpec, report: &mut Report) -> Option<Row> {
        let own = line
            .iter()
            .filter(|(place, node)| *place == node.place && !node.is_blank_cell());
        let own: Vec<&Node> = own.map(|(_, node)| node).collect();
        // Notes beside the table make no row, and nor does a formula that was filled down too far, unless it is read.
        let counts = |node: &&&Node| {
            let column = node.place.column();
            self.is_read(column)
                || (self.named_by(column).is_some() && !matches!(node.raw, Raw::Fault(_)))
        };
        let place = own.iter().find(counts)?.place;
        if self.is_layout(line, &own, source, report) {
            return None;
        }
        for node in own {
            let first = self
                .named_by(node.place.column())
                .filter(|&first| first != node.place.column());
            if let Some(first) = first.filter(|&first| self.is_read(first)) {
                let name = &self.header.names[first as usize];
                let advice = "give each column its own name, or put the values in one cell";
                report.error(
                    node.place,
                    format!(
                        "found {node} in a second column under `{name}`, expected one; {advice}"
                    ),
                );
            }
        }
        let kept = |&column: &u32| {
            cell(line, column)
                .cloned()
                .unwrap_or_else(|| Node::cell(self.start.cell(place.row(), column), ""))
        };
        Some(Row::new(Node {
            place,
            raw: Raw::Row(
                Rc::clone(&self.header),
                self.kept.iter().map(kept).collect(),
            ),
        }))
    }
}
