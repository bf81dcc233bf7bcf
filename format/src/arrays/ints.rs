//! Arrays of numbers.
//!
//! Many arrays hold ids: numbers of rows, documents or words. An id must be below its universe,
//! which is the number of things that it can refer to. The methods that read ids check that.

use std::ops::Range;

use multiversion::multiversion;

use super::Coding;
use crate::span::{PAGE_LEN, Span};
use crate::{BlockReader, BlockWriter, Error, Result};

/// Once a binary search is down to this many numbers, it verifies all their pages at once.
const SEARCH_WINDOW: usize = PAGE_LEN / 4;

/// An array of unsigned numbers, each in as few whole bytes as the array's spread allows.
#[derive(Clone)]
pub struct Ints {
    codes: Span,
    coding: Coding,
    len: u32,
}

impl Ints {
    pub(crate) fn encode(
        block: &mut BlockWriter,
        values: impl IntoIterator<Item = impl Into<u64>>,
    ) {
        let values: Vec<u64> = values.into_iter().map(Into::into).collect();
        let coding = Coding::fit(&values);
        block.head.number(values.len() as u64);
        coding.encode(&mut block.head);
        for (index, value) in values.into_iter().enumerate() {
            coding.push(&mut block.body, index, value);
        }
    }

    /// Decodes an array of any length.
    ///
    /// An array of width 0 takes no bytes, so a forged one can claim any length. The caller must
    /// bound the length before it loops over the array.
    pub(crate) fn decode(block: &mut BlockReader<'_>) -> Result<Self> {
        let len: u32 = block.head.number()?;
        let coding = Coding::decode(&mut block.head)?;
        let codes = block.take(u64::from(len) * u64::from(coding.width))?;
        Ok(Self { codes, coding, len })
    }

    /// Decodes an array that must have `len` numbers.
    pub(crate) fn decode_exactly(block: &mut BlockReader<'_>, len: u32) -> Result<Self> {
        let ints = Self::decode(block)?;
        block
            .head
            .ensure(ints.len == len, "an array has the wrong length")?;
        Ok(ints)
    }

    /// The length of the array.
    #[inline]
    pub fn count(&self) -> u32 {
        self.len
    }

    /// Number `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Result<u64> {
        Ok(self.slice(index..index.wrapping_add(1))?.get(0))
    }

    /// Number `index`, which must be an id below `universe`.
    #[inline(always)]
    pub fn id(&self, index: u32, universe: u32) -> Result<u32> {
        self.as_id(self.get(index)?, universe)
    }

    /// Calls `visit` with each number in `range`. They must be ids below `universe`.
    #[inline]
    pub fn for_each_id(
        &self,
        range: Range<u32>,
        universe: u32,
        mut visit: impl FnMut(u32),
    ) -> Result<()> {
        for value in self.slice(range)?.iter() {
            visit(self.as_id(value, universe)?);
        }
        Ok(())
    }

    /// Reads the number at each of `indexes`, and collects `make(index, number)`.
    #[inline]
    pub fn gather<T>(&self, indexes: &[u32], make: impl Fn(u32, u64) -> T) -> Result<Vec<T>> {
        // With more indexes than pages, it is faster to verify all the pages once than to check
        // every read.
        let page_count = self.codes.len() / PAGE_LEN;
        if indexes.len() > page_count && self.check_ids(indexes, self.len).is_ok() {
            let all = self.slice(0..self.len)?;
            let items = indexes.iter().map(|&index| make(index, all.get(index)));
            return Ok(items.collect());
        }
        indexes
            .iter()
            .map(|&index| Ok(make(index, self.get(index)?)))
            .collect()
    }

    /// Appends the numbers in `range`, which must be ids below `universe`.
    #[inline]
    pub fn append_ids(&self, range: Range<u32>, universe: u32, ids: &mut Vec<u32>) -> Result<()> {
        let slice = self.slice(range)?;
        let first_new = ids.len();
        let Coding {
            width, base, step, ..
        } = self.coding;
        let codes = &slice.bytes[..slice.len as usize * usize::from(width)];
        // Lists of rows usually have no step and a small base. For those, a loop that knows the
        // width at compile time is several times faster. A small base also cannot overflow a `u32`.
        let is_simple = step == 0 && base <= u8::MAX.into();
        match width {
            2 if is_simple => widen::<2>(codes, base as u32, ids),
            3 if is_simple => widen::<3>(codes, base as u32, ids),
            _ => ids.extend(slice.iter().map(saturate)),
        }
        self.check_ids(&ids[first_new..], universe)
    }

    /// The numbers at `indexes`, which must be ids below `universe`.
    pub fn ids_at(&self, indexes: &[u32], universe: u32) -> Result<Vec<u32>> {
        let ids = self.gather(indexes, |_, value| saturate(value))?;
        self.check_ids(&ids, universe)?;
        Ok(ids)
    }

    #[inline]
    fn check_ids(&self, ids: &[u32], universe: u32) -> Result<()> {
        // The loop has no early exit, so that the compiler can vectorize it.
        let mut all_in_range = true;
        for &id in ids {
            all_in_range &= id < universe;
        }
        if !all_in_range {
            return Err(self.malformed("an id is out of range"));
        }
        Ok(())
    }

    /// The numbers in `range`. Bounds and checksums are checked once, here, and not on each read.
    #[inline(always)]
    pub fn slice(&self, range: Range<u32>) -> Result<IntSlice<'_>> {
        if range.start > range.end || range.end > self.len {
            return Err(self.malformed("an index is out of range"));
        }
        let width = usize::from(self.coding.width);
        let byte_range = range.start as usize * width..range.end as usize * width;
        Ok(IntSlice {
            bytes: self.codes.read_padded(byte_range)?,
            coding: self.coding,
            first: range.start,
            len: range.end - range.start,
        })
    }

    /// In a sorted array, the index of the first number that is at least `value`.
    #[inline]
    pub fn lower_bound(&self, value: u64) -> Result<u32> {
        if self.is_consecutive() {
            let index = value.saturating_sub(self.coding.base);
            return Ok(index.min(self.len.into()) as u32);
        }
        self.search(value)
    }

    /// Binary search for the first number that is at least `value`.
    fn search(&self, value: u64) -> Result<u32> {
        // The first steps are far apart, so each verifies only the page that it reads.
        let mut range = 0..self.len;
        while range.len() > SEARCH_WINDOW {
            let middle = range.start + range.len() as u32 / 2;
            if self.get(middle)? < value {
                range.start = middle + 1;
            } else {
                range.end = middle;
            }
        }

        // The last steps stay within a few pages. They are branchless: with no branch to
        // mispredict, the processor can overlap one search with the next. The first `below` numbers
        // of the window are less than `value`, and the answer is at most `remaining` further on.
        let window = self.slice(range.clone())?;
        let mut below = 0;
        let mut remaining = range.len() as u32;
        while remaining > 0 {
            let half = remaining.div_ceil(2);
            let is_less = window.get(below + half - 1) < value;
            // The mask is all ones if `is_less`, and else zero.
            let mask = u32::from(is_less).wrapping_neg();
            below += half & mask;
            remaining -= half;
        }
        Ok(range.start + below)
    }

    /// Whether each number is one more than the previous one. A subtraction then replaces a search.
    #[inline]
    fn is_consecutive(&self) -> bool {
        self.coding.width == 0 && self.coding.step == 1
    }

    /// In a sorted array, the index of `value`.
    #[inline]
    pub fn position(&self, value: u64) -> Result<Option<u32>> {
        if self.is_consecutive() {
            let index = value.wrapping_sub(self.coding.base);
            if index >= self.len.into() {
                return Ok(None);
            }
            return Ok(Some(index as u32));
        }
        let index = self.search(value)?;
        if index < self.len && self.get(index)? == value {
            return Ok(Some(index));
        }
        Ok(None)
    }

    #[inline]
    fn as_id(&self, value: u64, universe: u32) -> Result<u32> {
        if value < universe.into() {
            Ok(value as u32)
        } else {
            Err(self.malformed("an id is out of range"))
        }
    }

    /// An error for numbers in this array that make no sense.
    pub fn malformed(&self, what: &'static str) -> Error {
        self.codes.malformed(what)
    }
}

/// Narrows a number to 32 bits. One that is too large becomes `u32::MAX`, which is never a valid
/// id.
#[inline]
fn saturate(value: u64) -> u32 {
    value.min(u32::MAX.into()) as u32
}

/// Appends `base` plus each little-endian code of `WIDTH` bytes.
#[multiversion(targets("x86_64+avx2"))]
fn widen<const WIDTH: usize>(codes: &[u8], base: u32, ids: &mut Vec<u32>) {
    let start = ids.len();
    ids.resize(start + codes.len() / WIDTH, 0);
    for (id, bytes) in ids[start..].iter_mut().zip(codes.chunks_exact(WIDTH)) {
        let code = bytes
            .iter()
            .rfold(0, |code, &byte| (code << 8) | u32::from(byte));
        *id = base + code;
    }
}

/// A part of an [`Ints`] whose bounds and checksums are already checked.
#[derive(Clone, Copy)]
pub struct IntSlice<'a> {
    bytes: &'a [u8],
    coding: Coding,
    /// The index of the slice's first number in the whole array.
    first: u32,
    len: u32,
}

impl IntSlice<'_> {
    #[inline]
    pub(crate) fn get(&self, index: u32) -> u64 {
        let offset = index as usize * usize::from(self.coding.width);
        self.coding.read(self.bytes, offset, self.first + index)
    }

    /// Iterates over the numbers.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u64> {
        (0..self.len).map(move |index| self.get(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_agrees_with_reading_one_number_at_a_time() {
        let codes: Vec<u8> = (0..600_u32).map(|index| (index * 167) as u8).collect();
        let read_each = |width: u8, len: usize| -> Vec<u32> {
            let coding = Coding::new(width, 9, 0);
            (0..len)
                .map(|index| coding.read(&codes, index * usize::from(width), 0) as u32)
                .collect()
        };
        for len in 0..100 {
            let mut ids = Vec::new();
            widen::<2>(&codes[..2 * len], 9, &mut ids);
            assert_eq!(ids, read_each(2, len));

            ids.clear();
            widen::<3>(&codes[..3 * len], 9, &mut ids);
            assert_eq!(ids, read_each(3, len));
        }
    }
}
