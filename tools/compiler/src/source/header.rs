//! Finds a sheet's header. The manifest names the columns, so nothing is guessed: the header is the row that has
//! them, and the delimiter is the one under which it does.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::SyntaxError;
use super::delimited::{Record, Records};
use crate::files::Text;
use crate::manifest::{Format, SourceSpec};
use crate::node::{Header, Node};
use crate::report::quoted;

/// How many rows are searched for the header.
const SEARCHED_ROWS: usize = 100;

/// A row that could be the header.
struct Candidate {
    delimiter: u8,
    /// Among the file's records.
    position: usize,
    cells: Vec<Node>,
    /// How many of the wanted columns it names.
    score: usize,
}

/// The header, and the records below it.
pub(super) fn find<'a>(
    source: &SourceSpec,
    text: &'a Text,
    format: Format,
    wanted: &[String],
) -> Result<(Header, Records<'a>), SyntaxError> {
    let usual = if format == Format::Tsv { b"\t,;|" } else { b",;\t|" };
    let delimiters = source.delimiter.as_ref().map_or(&usual[..], std::slice::from_ref);
    let candidates: Vec<Candidate> = delimiters.iter().flat_map(|it| candidates(source, text, *it, wanted)).collect();
    let expected = || format!("expected a header with the columns {}", wanted.join(", "));
    let Some(best) = candidates.iter().min_by_key(|candidate| Reverse(candidate.score)) else {
        let error = Records::new(text, delimiters[0]).find_map(Result::err);
        return Err(error.unwrap_or_else(|| SyntaxError(text.start, format!("found no rows, {}", expected()))));
    };
    if best.score == 0 && !wanted.is_empty() {
        return Err(SyntaxError(best.cells[0].place, format!("found {}, {}", best.quoted(), expected())));
    }
    // All above the header is skipped, so a rival there would mean rows lost without a word.
    let is_rival = |it: &&Candidate| it.delimiter == best.delimiter && it.position < best.position && it.rivals(best);
    if let Some(rival) = candidates.iter().find(is_rival) {
        let problem = format!("this row could be the header, and so could {} below it", best.quoted());
        return Err(SyntaxError(rival.cells[0].place, format!("{problem}; keep one, or give its line as `header`")));
    }

    let mut records = Records::new(text, best.delimiter);
    records.by_ref().take(best.position).for_each(drop);
    records.trims_cells = best.cells.len() > 1 && best.cells[1..].iter().all(|cell| cell.cell_text().starts_with(' '));
    let cells = records.next().transpose()?.map(|record| record.cells).unwrap_or_default();
    Ok((read(&cells, wanted)?, records))
}

fn candidates(source: &SourceSpec, text: &Text, delimiter: u8, wanted: &[String]) -> Vec<Candidate> {
    let names: HashSet<String> = wanted.iter().map(|name| loosely(name)).collect();
    let earliest = text.start.plus(source.header.map_or(0, |line| text.line_start(line)));
    let is_eligible = |(_, record): &(usize, Record<'_>)| record.cells[0].place >= earliest && !record.is_blank();
    let candidate = |(position, Record { cells, .. })| {
        let named: HashSet<String> = cells.iter().map(|cell: &Node| loosely(cell.cell_text())).collect();
        Candidate { delimiter, position, score: named.intersection(&names).count(), cells }
    };
    let records = Records::new(text, delimiter).map_while(Result::ok).enumerate().filter(is_eligible);
    records.take(if source.header.is_some() { 1 } else { SEARCHED_ROWS }).map(candidate).collect()
}

impl Candidate {
    fn quoted(&self) -> String {
        quoted(&self.cells.iter().map(Node::cell_text).collect::<Vec<_>>().join(", "))
    }

    /// A title fills one cell, and rarely names a column.
    fn rivals(&self, best: &Self) -> bool {
        2 * self.score >= best.score && self.cells.iter().filter(|cell| !cell.is_blank_cell()).count() > 1
    }
}

/// A column's name without what does not set it apart.
fn loosely(name: &str) -> String {
    name.trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")
}

fn read(cells: &[Node], wanted: &[String]) -> Result<Header, SyntaxError> {
    let names: Vec<Box<str>> = cells.iter().map(|cell| cell.cell_text().trim().into()).collect();
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::default();
    names.iter().enumerate().for_each(|(column, name)| by_name.entry(loosely(name)).or_default().push(column));

    let mut columns = HashMap::default();
    for name in wanted {
        let alike = by_name.get(&loosely(name)).map_or(&[][..], Vec::as_slice);
        let mut named: Vec<usize> = alike.iter().copied().filter(|&column| *names[column] == **name).collect();
        if named.is_empty() {
            // A looser match will do, unless that spelling is another field's.
            named.extend(alike.iter().filter(|&&column| !wanted.iter().any(|other| *names[column] == **other)));
        }
        match named[..] {
            // Spreadsheets pad a header with nameless columns.
            [_, second, ..] if !name.is_empty() => {
                return Err(SyntaxError(cells[second].place, format!("found a second column `{name}`, expected one")));
            }
            [column, ..] => drop(columns.insert(name.clone(), column)),
            [] => {}
        }
    }
    Ok(Header { names, columns })
}
