//! Splits CSV and TSV into cells that know their places.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::SyntaxError;
use crate::files::{Place, Text};
use crate::node::{Node, Raw};

/// The records of a file. After an error there are no more, since the quotes no longer pair up.
pub(super) struct Records<'a> {
    text: &'a str,
    start: Place,
    delimiter: char,
    reader: Reader,
    offset: usize,
    unquoted: Vec<u8>,
    /// Whether line ends are CRLF or CR. Those within cells then are too, and only because of how the file was saved.
    has_carriage_returns: bool,
    is_finished: bool,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a Text, delimiter: u8) -> Self {
        let content = &*text.content;
        Self {
            text: content,
            start: text.start,
            delimiter: delimiter.into(),
            reader: ReaderBuilder::new().delimiter(delimiter).build(),
            offset: 0,
            unquoted: vec![0; 256],
            has_carriage_returns: content.find(['\r', '\n']).is_some_and(|end| content[end..].starts_with('\r')),
            is_finished: false,
        }
    }

    /// Reads a field into `unquoted`, and gives its length and whether it ends its record.
    fn read_field(&mut self) -> Option<(usize, bool)> {
        let mut len = 0;
        loop {
            let input = &self.text.as_bytes()[self.offset..];
            let (result, read, written) = self.reader.read_field(input, &mut self.unquoted[len..]);
            (self.offset, len) = (self.offset + read, len + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.unquoted.resize(2 * self.unquoted.len(), 0),
                ReadFieldResult::Field { record_end } => return Some((len, record_end)),
                ReadFieldResult::End => return None,
            }
        }
    }

    fn next_cell(&mut self) -> Option<Result<(Node, bool), SyntaxError>> {
        let before = self.offset;
        let (len, ends_record) = self.read_field()?;
        let consumed = &self.text[before..self.offset];
        // The reader takes blank lines with the field after them, and a terminator with the field before it.
        let written = consumed.trim_start_matches(['\r', '\n']);
        let place = self.start.plus(if written.is_empty() { before } else { self.offset - written.len() });
        let written = if ends_record { written.trim_end_matches(['\r', '\n']) } else { &written[..written.len() - 1] };

        let unquoted = String::from_utf8_lossy(&self.unquoted[..len]);
        let cell = match written.strip_prefix('"') {
            None => written,
            Some(rest) if is_closed(rest) => &unquoted,
            Some(rest) if is_closed(rest.trim_end_matches(' ')) => {
                &unquoted[..unquoted.len() - (rest.len() - rest.trim_end_matches(' ').len())]
            }
            // Typed by hand, as in `"Lucky" coin`: the quotes pair up and hide nothing, so they are part of the text.
            Some(rest) if rest.matches('"').count() % 2 == 1 && !rest.contains(['\r', '\n', self.delimiter]) => written,
            Some(_) => {
                let problem = "this quote is not closed at the end of its cell; within quotes, write a quote as \"\"";
                return Some(Err(SyntaxError(place, problem.to_owned())));
            }
        };
        let is_resaved = self.has_carriage_returns && cell.contains('\r');
        let cell = if is_resaved { cell.replace("\r\n", "\n").replace('\r', "\n").into() } else { cell.into() };
        Some(Ok((Node { place, raw: Raw::Cell(cell) }, ends_record)))
    }
}

/// Whether what follows an opening quote ends with the closing one, and has no other but in pairs.
fn is_closed(rest: &str) -> bool {
    rest.strip_suffix('"').is_some_and(|inner| inner.split("\"\"").all(|part| !part.contains('"')))
}

impl Iterator for Records<'_> {
    type Item = Result<Vec<Node>, SyntaxError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut cells = Vec::new();
        while !self.is_finished {
            match self.next_cell()? {
                Ok((cell, ends_record)) => {
                    cells.push(cell);
                    if ends_record {
                        return Some(Ok(cells));
                    }
                }
                Err(error) => {
                    self.is_finished = true;
                    return Some(Err(error));
                }
            }
        }
        None
    }
}
