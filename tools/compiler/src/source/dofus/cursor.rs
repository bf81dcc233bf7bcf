//! Reads the big-endian numbers and the strings of which both formats are made.

use std::fmt::Display;

use crate::files::Place;
use crate::source::SyntaxError;

pub(super) type Outcome<T> = Result<T, SyntaxError>;

/// What is left of one part of a file. A copy, usually called `at`, keeps a position for an error.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a [u8],
    pub place: Place,
    /// What messages call the format, and this part.
    format: &'static str,
    part: &'static str,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], start: Place, format: &'static str) -> Self {
        Self {
            rest: bytes,
            place: start,
            format,
            part: "file",
        }
    }

    pub fn len(&self) -> usize {
        self.rest.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// An error at the next byte.
    pub fn refusal(&self, problem: impl Display) -> SyntaxError {
        SyntaxError(
            self.place,
            format!("not a valid {} file: {problem}", self.format),
        )
    }

    pub fn expect_end(&self) -> Outcome<()> {
        match self.len() {
            0 => Ok(()),
            len => Err(self.refusal(format!(
                "found {len} more byte(s), expected the end of the {}",
                self.part
            ))),
        }
    }

    /// Passes `mark` if it comes next.
    pub fn skip(&mut self, mark: &[u8]) -> bool {
        self.rest.starts_with(mark) && self.take(mark.len()).is_ok()
    }

    pub fn take(&mut self, len: usize) -> Outcome<&'a [u8]> {
        let Some((taken, rest)) = self.rest.split_at_checked(len) else {
            return Err(self.refusal(format!(
                "expected {len} byte(s), but the {} has {} left",
                self.part,
                self.len()
            )));
        };
        self.rest = rest;
        self.place = self.place.plus(len);
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Outcome<[u8; N]> {
        Ok(self.take(N)?.try_into().expect("N bytes were taken"))
    }

    pub fn int(&mut self) -> Outcome<i32> {
        self.array().map(i32::from_be_bytes)
    }

    pub fn bool(&mut self) -> Outcome<bool> {
        let at = *self;
        match self.array()? {
            [0] => Ok(false),
            [1] => Ok(true),
            [byte] => Err(at.refusal(format!("found {byte} for a boolean, expected 0 or 1"))),
        }
    }

    pub fn string(&mut self) -> Outcome<&'a str> {
        let at = *self;
        let len = u16::from_be_bytes(self.array()?);
        let bytes = self.take(len.into())?;
        str::from_utf8(bytes).map_err(|_| at.refusal("a string is not UTF-8"))
    }

    /// A number of things that follow. Each takes a byte at least, so there cannot be more than are
    /// left.
    pub fn count(&mut self, what: &str) -> Outcome<usize> {
        let at = *self;
        let written = self.int()?;
        match usize::try_from(written) {
            Ok(count) if count <= self.len() => Ok(count),
            _ => Err(at.refusal(format!(
                "found {written} for {what}, but the {} has {} bytes left",
                self.part,
                self.len()
            ))),
        }
    }

    /// A part that starts with its size.
    pub fn section(&mut self, part: &'static str) -> Outcome<Self> {
        let len = self.count(&format!("the size of the {part}"))?;
        self.part_of_len(len, part)
    }

    /// A part that starts with the offset of its end, where that offset is itself at `offset`.
    pub fn section_up_to(&mut self, offset: usize, part: &'static str) -> Outcome<Self> {
        let at = *self;
        let written_end = self.int()?;
        let start = offset + size_of::<i32>();
        let max_end = start + self.len();
        match usize::try_from(written_end) {
            Ok(end) if (start..=max_end).contains(&end) => self.part_of_len(end - start, part),
            _ => Err(at.refusal(format!(
                "found {written_end} for the end of the {part}, expected {start} to {max_end}; \
                 the file may be cut short"
            ))),
        }
    }

    fn part_of_len(&mut self, len: usize, part: &'static str) -> Outcome<Self> {
        Ok(Self {
            place: self.place,
            rest: self.take(len)?,
            part,
            format: self.format,
        })
    }
}
