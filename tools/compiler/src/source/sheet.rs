//! Turns a sheet's records into rows. The manifest names the columns, so nothing is guessed: the header is the row
//! that has them, and the delimiter is the one under which it does.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::SyntaxError;
use super::delimited::Records;
use crate::files::{Place, Text};
use crate::manifest::{Format, SourceSpec};
use crate::node::{Header, Node, Raw};
use crate::report::quoted;

/// How many rows are searched for the header.
const HEADER_SEARCH_ROWS: usize = 100;

pub(super) fn rows(
    source: &SourceSpec,
    text: &Text,
    format: Format,
    wanted: &[String],
    errors: &mut Vec<SyntaxError>,
) -> Vec<Node> {
    let mut rows = Vec::new();
    let read = find_header(source, text, format, wanted).and_then(|(delimiter, position)| {
        let mut records = Records::new(text, delimiter).skip(position);
        let header = Rc::new(read_header(&records.next().transpose()?.unwrap_or_default(), wanted)?);
        records.try_for_each(|cells| {
            match into_row(cells?, &header, source, delimiter) {
                Ok(row) => rows.extend(row),
                Err(error) => errors.push(error),
            }
            Ok(())
        })
    });
    errors.extend(read.err());
    rows
}

fn text_of(cell: &Node) -> &str {
    cell.text().unwrap_or_default()
}

fn is_blank(cell: &Node) -> bool {
    text_of(cell).trim().is_empty()
}

/// A column's name without what does not set it apart.
fn loosely(name: &str) -> String {
    name.trim().to_lowercase()
}

/// The delimiter, and the position of the header among the records.
fn find_header(
    source: &SourceSpec,
    text: &Text,
    format: Format,
    wanted: &[String],
) -> Result<(u8, usize), SyntaxError> {
    let usual = if format == Format::Tsv { *b"\t,;|" } else { *b",;\t|" };
    let names: HashSet<String> = wanted.iter().map(|name| loosely(name)).collect();
    let line_start = |line: usize| text.content.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let earliest: Place = text.start.plus(source.header.map_or(0, line_start));
    let searched = if source.header.is_some() { 1 } else { HEADER_SEARCH_ROWS };

    let mut best: Option<(usize, u8, usize, Vec<Node>)> = None;
    for delimiter in source.delimiter.as_ref().map_or(&usual[..], std::slice::from_ref) {
        let records = Records::new(text, *delimiter).map_while(Result::ok).enumerate();
        let candidates = records.filter(|(_, cells)| cells[0].place >= earliest && !cells.iter().all(is_blank));
        for (position, cells) in candidates.take(searched) {
            let named: HashSet<String> = cells.iter().map(|cell| loosely(text_of(cell))).collect();
            let score = named.intersection(&names).count();
            if best.as_ref().is_none_or(|(best_score, ..)| score > *best_score) {
                best = Some((score, *delimiter, position, cells));
            }
        }
    }
    let expected = || format!("expected a header with the columns {}", wanted.join(", "));
    match best {
        Some((0, _, _, cells)) if !wanted.is_empty() => {
            let found = quoted(&cells.iter().map(text_of).collect::<Vec<_>>().join(", "));
            Err(SyntaxError(cells[0].place, format!("found {found}, {}", expected())))
        }
        Some((_, delimiter, position, _)) => Ok((delimiter, position)),
        None => Err(Records::new(text, source.delimiter.unwrap_or(usual[0]))
            .find_map(Result::err)
            .unwrap_or_else(|| SyntaxError(earliest, format!("found no rows, {}", expected())))),
    }
}

fn read_header(cells: &[Node], wanted: &[String]) -> Result<Header, SyntaxError> {
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::default();
    for (column, cell) in cells.iter().enumerate() {
        by_name.entry(loosely(text_of(cell))).or_default().push(column);
    }
    let mut columns = HashMap::default();
    for name in wanted {
        let alike = by_name.get(&loosely(name)).map_or(&[][..], Vec::as_slice);
        let is_spelt = |column: usize, name: &str| text_of(&cells[column]).trim() == name;
        let mut named: Vec<usize> = alike.iter().copied().filter(|&column| is_spelt(column, name)).collect();
        if named.is_empty() {
            // Another case will do, unless that spelling is another field's.
            named.extend(alike.iter().filter(|&&column| !wanted.iter().any(|other| is_spelt(column, other))));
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
    Ok(Header { names: cells.iter().map(|cell| text_of(cell).into()).collect(), columns })
}

/// Gives `None` for a blank row or a comment.
fn into_row(
    mut cells: Vec<Node>,
    header: &Rc<Header>,
    source: &SourceSpec,
    delimiter: u8,
) -> Result<Option<Node>, SyntaxError> {
    let is_comment = source.comment.as_ref().is_some_and(|mark| text_of(&cells[0]).starts_with(mark));
    if is_comment || cells.iter().all(is_blank) {
        return Ok(None);
    }
    let width = header.names.len();
    if let Some(extra) = cells.iter().skip(width).find(|cell| !is_blank(cell)) {
        let advice = format!("a cell that holds {:?} needs quotes", char::from(delimiter));
        return Err(SyntaxError(extra.place, format!("found {extra} past the header's {width} columns; {advice}")));
    }
    cells.truncate(width);
    Ok(Some(Node { place: cells[0].place, raw: Raw::Row(Rc::clone(header), cells.into()) }))
}
