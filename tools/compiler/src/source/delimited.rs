//! Splits CSV and TSV into cells that know their places.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::SyntaxError;
use super::limits::{MAX_COLUMNS, past};
use crate::files::{Place, Text};
use crate::node::{Node, Raw};

const LINE_ENDS: [char; 2] = ['\r', '\n'];
/// What spreadsheets save for a formula that failed.
const ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

pub(super) struct Record<'a> {
    /// One at least.
    pub cells: Vec<Node>,
    /// As it stands in the file, without its line end.
    pub written: &'a str,
    /// Whether the file ends in it, with no line end.
    pub ends_abruptly: bool,
}

impl Record<'_> {
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(Node::is_blank_cell)
    }
}

/// The records of a file. After an error there are no more, since the quotes no longer pair up.
pub(super) struct Records<'a> {
    pub delimiter: char,
    /// For files typed as `1, Sword, 12`, where spaces around a cell are layout.
    pub trims_cells: bool,
    /// A line that starts with this is passed over if it has a stray quote.
    pub comment: Option<&'a str>,
    text: &'a str,
    start: Place,
    reader: Reader,
    offset: usize,
    unquoted: Vec<u8>,
    /// Whether line ends are CRLF or CR. Those within cells then are too, and only because of how the file was saved.
    has_carriage_returns: bool,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a Text, delimiter: u8) -> Self {
        let content = &*text.content;
        Self {
            delimiter: delimiter.into(),
            trims_cells: false,
            comment: None,
            text: content,
            start: text.start,
            reader: ReaderBuilder::new().delimiter(delimiter).build(),
            offset: 0,
            unquoted: vec![0; 256],
            has_carriage_returns: content.find(LINE_ENDS).is_some_and(|end| content[end..].starts_with('\r')),
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn pass_over(&mut self, characters: &[char]) {
        self.offset = self.text.len() - self.rest().trim_start_matches(characters).len();
    }

    /// Reads a field into `unquoted`, and gives its length and whether it ends its record.
    fn read_field(&mut self) -> (usize, bool) {
        let mut len = 0;
        loop {
            let input = &self.text.as_bytes()[self.offset..];
            let (result, read, written) = self.reader.read_field(input, &mut self.unquoted[len..]);
            (self.offset, len) = (self.offset + read, len + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.unquoted.resize(2 * self.unquoted.len(), 0),
                ReadFieldResult::Field { record_end } => return (len, record_end),
                ReadFieldResult::End => return (len, true),
            }
        }
    }

    /// The next cell, and whether it ends its record.
    fn read_cell(&mut self) -> Result<(Node, bool), SyntaxError> {
        if self.trims_cells {
            self.pass_over(&[' ']);
        }
        let (start, (len, ends_record)) = (self.offset, self.read_field());
        let (place, consumed) = (self.start.plus(start), &self.text[start..self.offset]);
        let written = if ends_record { consumed.trim_end_matches(LINE_ENDS) } else { &consumed[..consumed.len() - 1] };
        let trimmed = written.trim_end_matches(' ');

        let unquoted = String::from_utf8_lossy(&self.unquoted[..len]);
        let cell = match trimmed.strip_prefix('"') {
            None if self.trims_cells => trimmed,
            None => written,
            Some(rest) if is_closed(rest) => &unquoted[..len - (written.len() - trimmed.len())],
            // Typed by hand, as in `"Lucky" coin`: the quotes pair up and hide nothing, so they are part of the text.
            Some(rest) if rest.matches('"').count() % 2 == 1 && !rest.contains(['\r', '\n', self.delimiter]) => written,
            Some(_) => {
                let problem = "this quote is not closed at the end of its cell; within quotes, write a quote as \"\"";
                return Err(SyntaxError(place, problem.to_owned()));
            }
        };
        let is_resaved = self.has_carriage_returns && cell.contains('\r');
        let cell = if is_resaved { cell.replace("\r\n", "\n").replace('\r', "\n").into() } else { cell.into() };
        let raw = if ERRORS.contains(&written) { Raw::Fault(Some(cell)) } else { Raw::Cell(cell) };
        Ok((Node { place, raw }, ends_record))
    }

    fn read_record(&mut self) -> Result<Record<'a>, SyntaxError> {
        let (start, mut cells) = (self.offset, Vec::new());
        loop {
            let (cell, ends_record) = self.read_cell()?;
            if cells.len() == MAX_COLUMNS {
                return Err(past(cell.place, MAX_COLUMNS, "cells in a row"));
            }
            cells.push(cell);
            if ends_record {
                let consumed = &self.text[start..self.offset];
                let written = consumed.trim_end_matches(LINE_ENDS);
                return Ok(Record { cells, written, ends_abruptly: written.len() == consumed.len() });
            }
        }
    }
}

/// Whether what follows an opening quote ends with the closing one, and has no other but in pairs.
fn is_closed(rest: &str) -> bool {
    rest.strip_suffix('"').is_some_and(|inner| inner.split("\"\"").all(|part| !part.contains('"')))
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, SyntaxError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            // The parser would pass over blank lines itself, and count them as part of the next cell.
            self.pass_over(if self.trims_cells { &['\r', '\n', ' '] } else { &LINE_ENDS });
            let rest = Some(self.rest()).filter(|rest| !rest.is_empty())?;
            match self.read_record() {
                Err(_) if self.comment.is_some_and(|mark| rest.starts_with(mark)) => {
                    self.offset = self.text.len() - rest.len() + rest.find(LINE_ENDS).unwrap_or(rest.len());
                    self.reader.reset();
                }
                Err(error) => {
                    self.offset = self.text.len();
                    return Some(Err(error));
                }
                record => return Some(record),
            }
        }
    }
}
