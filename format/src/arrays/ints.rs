use std::ops::Range;

use crate::head::{HeadReader, HeadWriter};
use crate::span::{PAGE_LEN, Span, load};
use crate::{BlockReader, BlockWriter, Error, Result, partition_point};

/// How a column of numbers is stored: number `i` is `base + step * i + code`, with a code of `width` bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coding {
    pub width: u8,
    mask: u64,
    base: u64,
    step: u64,
}

impl Coding {
    /// Gives each element its own index.
    pub const POSITION: Self = Self::new(0, 0, 1);

    const fn new(width: u8, base: u64, step: u64) -> Self {
        Self { width, mask: if width == 0 { 0 } else { u64::MAX >> (64 - 8 * width) }, base, step }
    }

    /// The narrowest coding of `values`. Constants and even progressions take no bytes.
    pub fn fit(values: &[u64]) -> Self {
        let step = if let [first, second, ..] = values { second.wrapping_sub(*first) } else { 0 };
        if values.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == step) {
            return Self::new(0, values.first().copied().unwrap_or(0), step);
        }
        let (min, max) = values.iter().fold((u64::MAX, 0), |(min, max), &value| (min.min(value), max.max(value)));
        Self::new((u64::BITS - (max - min).leading_zeros()).div_ceil(8) as u8, min, 0)
    }

    /// Appends the code of one of the values that this coding was fitted to.
    pub fn push(&self, out: &mut Vec<u8>, value: u64) {
        out.extend_from_slice(&value.wrapping_sub(self.base).to_le_bytes()[..self.width.into()]);
    }

    /// Number `index`, whose code is at `offset` in `bytes`.
    #[inline]
    pub fn read(&self, bytes: &[u8], offset: usize, index: u32) -> u64 {
        (load(bytes, offset) & self.mask).wrapping_add(self.base).wrapping_add(self.step.wrapping_mul(index.into()))
    }

    pub fn encode(&self, head: &mut HeadWriter) {
        [self.width.into(), self.base, self.step].into_iter().for_each(|number: u64| head.number(number));
    }

    pub fn decode(head: &mut HeadReader<'_>) -> Result<Self> {
        let width = head.number()?;
        head.ensure(width <= 8, "a number is wider than eight bytes")?;
        Ok(Self::new(width, head.number()?, head.number()?))
    }
}

/// An array of unsigned numbers, each in as few whole bytes as the array's spread allows.
#[derive(Clone)]
pub struct Ints {
    codes: Span,
    coding: Coding,
    len: u32,
}

impl Ints {
    pub(crate) fn encode(block: &mut BlockWriter, values: impl IntoIterator<Item = impl Into<u64>>) {
        let values: Vec<u64> = values.into_iter().map(Into::into).collect();
        let coding = Coding::fit(&values);
        block.head.number(values.len() as u64);
        coding.encode(&mut block.head);
        values.into_iter().for_each(|value| coding.push(&mut block.body, value));
    }

    /// An array can claim any length at no cost in bytes, so whoever loops over one must first bound its length.
    pub(crate) fn decode(block: &mut BlockReader<'_>) -> Result<Self> {
        let len: u32 = block.head.number()?;
        let coding = Coding::decode(&mut block.head)?;
        Ok(Self { codes: block.take(u64::from(len) * u64::from(coding.width))?, coding, len })
    }

    pub(crate) fn decode_exactly(block: &mut BlockReader<'_>, len: u32) -> Result<Self> {
        let ints = Self::decode(block)?;
        block.head.ensure(ints.len == len, "an array has the wrong length")?;
        Ok(ints)
    }

    /// The number of numbers.
    #[inline]
    pub fn count(&self) -> u32 {
        self.len
    }

    /// Number `index`.
    #[inline]
    pub fn get(&self, index: u32) -> Result<u64> {
        Ok(self.slice(index..index.wrapping_add(1))?.get(0))
    }

    /// Number `index`, which must be an id below `universe`.
    #[inline]
    pub fn id(&self, index: u32, universe: u32) -> Result<u32> {
        self.as_id(self.get(index)?, universe)
    }

    /// Gives `visit` the numbers in `range`, which must be ids below `universe`.
    #[inline]
    pub fn for_each_id(&self, range: Range<u32>, universe: u32, mut visit: impl FnMut(u32)) -> Result<()> {
        self.slice(range)?.iter().try_for_each(|value| self.as_id(value, universe).map(&mut visit))
    }

    /// What `make` gives for each of `indexes` and its number.
    #[inline]
    pub fn gather<T>(&self, indexes: &[u32], make: impl Fn(u32, u64) -> T) -> Result<Vec<T>> {
        // With more indexes than pages, it is quicker to check all the pages once.
        if indexes.len() > self.codes.len() / PAGE_LEN && indexes.iter().all(|&index| index < self.len) {
            let all = self.slice(0..self.len)?;
            return Ok(indexes.iter().map(|&index| make(index, all.get(index))).collect());
        }
        indexes.iter().map(|&index| Ok(make(index, self.get(index)?))).collect()
    }

    /// The numbers in `range`, which must be ids below `universe`.
    pub fn ids(&self, range: Range<u32>, universe: u32) -> Result<Vec<u32>> {
        let mut highest = 0;
        let as_id = |value: u64| {
            highest = highest.max(value);
            value as u32
        };
        let ids: Vec<u32> = self.slice(range)?.iter().map(as_id).collect();
        if ids.is_empty() { Ok(ids) } else { self.as_id(highest, universe).map(|_| ids) }
    }

    /// The numbers in `range`, checked all at once.
    #[inline(always)]
    pub fn slice(&self, range: Range<u32>) -> Result<IntSlice<'_>> {
        if range.start > range.end || range.end > self.len {
            return Err(self.malformed("an index is out of range"));
        }
        let width = usize::from(self.coding.width);
        let bytes = self.codes.read_padded(range.start as usize * width..range.end as usize * width)?;
        Ok(IntSlice { bytes, coding: self.coding, first: range.start, len: range.end - range.start })
    }

    /// In a sorted array, the index of the first number that is at least `value`.
    pub fn lower_bound(&self, value: u64) -> Result<u32> {
        if self.coding.width == 0 && self.coding.step == 1 {
            return Ok(value.saturating_sub(self.coding.base).min(self.len.into()) as u32);
        }
        partition_point(0..self.len, |index| Ok(self.get(index)? < value))
    }

    /// In a sorted array, the index of `value`.
    pub fn position(&self, value: u64) -> Result<Option<u32>> {
        let index = self.lower_bound(value)?;
        Ok((index < self.len && self.get(index)? == value).then_some(index))
    }

    #[inline]
    fn as_id(&self, value: u64, universe: u32) -> Result<u32> {
        if value < universe.into() { Ok(value as u32) } else { Err(self.malformed("an id is out of range")) }
    }

    /// An error for numbers in this array that make no sense.
    pub fn malformed(&self, what: &'static str) -> Error {
        self.codes.malformed(what)
    }
}

/// A checked part of an [`Ints`].
#[derive(Clone, Copy)]
pub struct IntSlice<'a> {
    bytes: &'a [u8],
    coding: Coding,
    first: u32,
    len: u32,
}

impl IntSlice<'_> {
    #[inline]
    pub(crate) fn get(&self, index: u32) -> u64 {
        self.coding.read(self.bytes, index as usize * usize::from(self.coding.width), self.first + index)
    }

    /// Its numbers.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u64> {
        (0..self.len).map(move |index| self.get(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codings_are_as_narrow_as_they_can_be_and_lose_nothing() {
        let cases: [(&[u64], u8); 7] = [
            (&[], 0),
            (&[7, 7, 7], 0),
            (&[30, 20, 10], 0),
            (&[1000, 1255, 1001], 1),
            (&[1000, 1256, 1001], 2),
            (&[0, 1 << 32, 1], 5),
            (&[u64::MAX, 0, 5], 8),
        ];
        for (values, width) in cases {
            let coding = Coding::fit(values);
            assert_eq!(coding.width, width, "{values:?}");
            let mut bytes = Vec::new();
            values.iter().for_each(|&value| coding.push(&mut bytes, value));
            let read: Vec<u64> =
                (0..values.len()).map(|index| coding.read(&bytes, index * width as usize, index as u32)).collect();
            assert_eq!(read, values);
        }
    }
}
