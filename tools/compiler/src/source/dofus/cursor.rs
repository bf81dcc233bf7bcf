//! Reads the big-endian numbers and the strings of which both formats are made.

use std::fmt::Display;

use crate::files::Place;
use crate::source::SyntaxError;

pub(super) type Outcome<T> = Result<T, SyntaxError>;

/// What is left of one part of a file.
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
        let lack = || {
            self.refusal(format!(
                "expected {len} byte(s), but the {} has {} left",
                self.part,
                self.len()
            ))
        };
        let (taken, rest) = self.rest.split_at_checked(len).ok_or_else(lack)?;
        (self.rest, self.place) = (rest, self.place.plus(len));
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
            [byte] if byte > 1 => {
                Err(at.refusal(format!("found {byte} for a boolean, expected 0 or 1")))
            }
            [byte] => Ok(byte == 1),
        }
    }

    pub fn string(&mut self) -> Outcome<&'a str> {
        let (at, len) = (*self, u16::from_be_bytes(self.array()?));
        str::from_utf8(self.take(len.into())?).map_err(|_| at.refusal("a string is not UTF-8"))
    }

    /// A number of things that follow. Each takes a byte at least, so there cannot be more than are left.
    pub fn count(&mut self, what: &str) -> Outcome<usize> {
        let (at, count) = (*self, self.int()?);
        let excess = || {
            at.refusal(format!(
                "found {count} for {what}, but the {} has {} bytes left",
                self.part,
                self.len()
            ))
        };
        usize::try_from(count)
            .ok()
            .filter(|&count| count <= self.len())
            .ok_or_else(excess)
    }

    /// A part that starts with its size.
    pub fn section(&mut self, part: &'static str) -> Outcome<Self> {
        let len = self.count(&format!("the size of the {part}"))?;
        self.part_of_len(len, part)
    }

    /// A part that starts with the offset of its end, where that offset is itself at `offset`.
    pub fn section_up_to(&mut self, offset: usize, part: &'static str) -> Outcome<Self> {
        let (at, end, start) = (*self, self.int()?, offset + size_of::<i32>());
        let len = usize::try_from(end)
            .ok()
            .and_then(|end| end.checked_sub(start))
            .filter(|&len| len <= self.len());
        let expected = format!(
            "{start} to {}; the file may be cut short",
            start + self.len()
        );
        let len = len.ok_or_else(|| {
            at.refusal(format!(
                "found {end} for the end of the {part}, expected {expected}"
            ))
        })?;
        self.part_of_len(len, part)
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
