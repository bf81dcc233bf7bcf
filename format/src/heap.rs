//! The bytes of an array of strings, which are checked to be UTF-8 one page at a time.
//!
//! Validating a short string costs more than all the rest of reading it, and validating a whole
//! page with vector code costs little more than that. So a page is validated once, at the first
//! read of a string in it. This is the crate's only `unsafe` code.
//!
//! **Contract:** a page's flag is set only after its part of the heap has passed its checksum and
//! is UTF-8 from its first character boundary to its last. Any piece between two of the part's
//! boundaries is then UTF-8 too. Like every `&str` that a pack lends, this relies on the file's
//! bytes not changing.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::Result;
use crate::span::{PAGE_LEN, Span};

pub(crate) struct Heap {
    span: Span,
    /// A flag for each page that the span touches. Relaxed ordering is enough: the bytes never
    /// change, so a race only repeats a check.
    is_utf8: Box<[AtomicBool]>,
}

impl Heap {
    pub fn new(span: Span) -> Self {
        let page_count = (span.start() % PAGE_LEN + span.len()).div_ceil(PAGE_LEN);
        let is_utf8 = (0..page_count).map(|_| AtomicBool::new(false)).collect();
        Self { span, is_utf8 }
    }

    #[inline(always)]
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// The bytes of `range` as a string.
    #[inline(always)]
    pub fn text(&self, range: Range<usize>) -> Result<&str> {
        match self.text_in_valid_page(range.clone()) {
            Some(text) => Ok(text),
            None => self.validate(range),
        }
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn text_in_valid_page(&self, range: Range<usize>) -> Option<&str> {
        // The byte after the string shows that it ends at a boundary, so that byte must be in the
        // validated part too.
        if range.end >= self.span.len() {
            return None;
        }
        let with_next_byte = self.span.unverified().get(range.start..range.end + 1)?;
        let page = self.page_of(range.start);
        if page != self.page_of(range.end) || !self.is_utf8.get(page)?.load(Relaxed) {
            return None;
        }
        let (next_byte, bytes) = with_next_byte.split_last()?;
        if !is_boundary(with_next_byte[0]) || !is_boundary(*next_byte) {
            return None;
        }
        // SAFETY: `bytes` lies between two boundaries of a part whose flag is set, so by the
        // module's contract it is UTF-8.
        Some(unsafe { std::str::from_utf8_unchecked(bytes) })
    }

    /// The slow path of a read: validates the string by itself, and its page for later reads.
    #[inline(never)]
    fn validate(&self, range: Range<usize>) -> Result<&str> {
        let bytes = self.span.read(range.clone())?;
        if !bytes.is_empty() {
            self.validate_page(self.page_of(range.start))?;
        }
        simdutf8::basic::from_utf8(bytes).map_err(|_| self.span.malformed("a string is not UTF-8"))
    }

    fn validate_page(&self, page: usize) -> Result<()> {
        if self.is_utf8[page].load(Relaxed) {
            return Ok(());
        }
        let skipped = self.span.start() % PAGE_LEN;
        let start = (page * PAGE_LEN).saturating_sub(skipped);
        let end = self.span.len().min((page + 1) * PAGE_LEN - skipped);
        let part = self.span.read(start..end)?;

        // A character can straddle two pages.
        let first = part.iter().position(|&byte| is_boundary(byte));
        let last = part.iter().rposition(|&byte| is_boundary(byte));
        if let (Some(first), Some(last)) = (first, last) {
            let is_utf8 = simdutf8::basic::from_utf8(&part[first..last]).is_ok();
            self.is_utf8[page].store(is_utf8, Relaxed);
        }
        Ok(())
    }

    /// The index in `is_utf8` of the page that holds the byte at `offset`.
    #[inline(always)]
    fn page_of(&self, offset: usize) -> usize {
        (self.span.start() % PAGE_LEN + offset) / PAGE_LEN
    }
}

/// Whether a character can start with this byte, which is so unless it is `0b10xxxxxx`.
#[inline(always)]
fn is_boundary(byte: u8) -> bool {
    byte as i8 >= -0x40
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_lent_exactly_if_it_is_utf8() {
        let text = "aé€🐉".repeat(PAGE_LEN / 4).into_bytes();
        for start in 0..4 {
            for damage in [None, Some(7), Some(PAGE_LEN - 3), Some(PAGE_LEN + 1)] {
                let mut body = text.clone();
                if let Some(offset) = damage {
                    body[offset] = 0xe2;
                }
                let len = body.len() - start - 5;
                let span = Span::of(body.clone()).part(start as u64, len as u64);
                let heap = Heap::new(span.unwrap());
                for first in (0..20)
                    .chain(PAGE_LEN - 20..PAGE_LEN + 20)
                    .chain(len - 20..len)
                {
                    for end in first..len.min(first + 14) + 1 {
                        let expected = std::str::from_utf8(&body[start + first..start + end]);
                        assert_eq!(heap.text(first..end).ok(), expected.ok(), "{first}..{end}");
                    }
                }
                assert!(heap.text(len - 1..len + 1).is_err());
            }
        }
    }
}
