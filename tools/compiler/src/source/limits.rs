//! Refuses a source that is too large before it is parsed, which takes many times its size in memory.

use lorepack_writer::MAX_RECORDS;

use super::SyntaxError;
use crate::files::{Place, Text};

pub(super) const MAX_ROWS: usize = MAX_RECORDS;
/// As many as a spreadsheet has.
pub(super) const MAX_COLUMNS: usize = 1 << 14;
const MAX_VALUES: usize = 100_000_000;
/// Each row or value takes a byte, and another to set it apart, so a shorter text is within the limits.
pub(super) const SHORT_LEN: usize = 2 * MAX_ROWS;

/// For a file that has a line for each row at least, and perhaps `delimiters` between its cells.
pub(super) fn check_lines(text: &Text, delimiters: &[u8]) -> Result<(), SyntaxError> {
    let bytes = text.content.as_bytes();
    if bytes.len() < SHORT_LEN {
        return Ok(());
    }
    let is_line_end = |at: usize| matches!(bytes.get(at), None | Some(b'\r' | b'\n'));
    let mut later_lines = memchr::memchr2_iter(b'\r', b'\n', bytes)
        .map(|end| end + 1)
        .filter(|&at| !is_line_end(at));
    if let Some(start) = later_lines.nth(MAX_ROWS) {
        return Err(past(
            text.start.plus(start),
            MAX_ROWS,
            "lines after the first",
        ));
    }
    let extra_cell = delimiters
        .iter()
        .find_map(|&delimiter| memchr::memchr_iter(delimiter, bytes).nth(MAX_VALUES));
    extra_cell.map_or(Ok(()), |at| {
        Err(past(text.start.plus(at), MAX_VALUES, "cells"))
    })
}

/// Counts a document's values as a parser passes them.
#[derive(Default)]
pub(super) struct Census {
    /// For each list or object that is open, its values so far.
    open: Vec<usize>,
    total: usize,
}

impl Census {
    /// Enters a list or an object, and gives the number that are open.
    pub fn enter(&mut self) -> usize {
        self.open.push(0);
        self.open.len()
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }

    pub fn count(&mut self, place: Place) -> Result<(), SyntaxError> {
        self.total += 1;
        self.open
            .last_mut()
            .into_iter()
            .for_each(|siblings| *siblings += 1);
        match self.open.last() {
            Some(&siblings) if siblings > MAX_ROWS => {
                Err(past(place, MAX_ROWS, "values in one list or object"))
            }
            _ if self.total > MAX_VALUES => Err(past(place, MAX_VALUES, "values")),
            _ => Ok(()),
        }
    }
}

pub(super) fn past(place: Place, limit: usize, what: &str) -> SyntaxError {
    SyntaxError(place, format!("this is past the limit of {limit} {what}"))
}
