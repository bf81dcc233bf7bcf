use std::ops::Range;

use multiversion::multiversion;

use crate::head::{HeadReader, HeadWriter};
use crate::span::{PAGE_LEN, Span, load};
use crate::{BlockReader, BlockWriter, Error, Result};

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
        Self {
            width,
            mask: if width == 0 {
                0
            } else {
                u64::MAX >> (64 - 8 * width)
            },
            base,
            step,
        }
    }

    /// The narrowest coding of `values`. Constants and even progressions take no bytes.
    pub fn fit(values: &[u64]) -> Self {
        let step = if let [first, second, ..] = values {
            second.wrapping_sub(*first)
        } else {
            0
        };
        if values
            .windows(2)
            .all(|pair| pair[1].wrapping_sub(pair[0]) == step)
        {
            return Self::new(0, values.first().copied().unwrap_or(0), step);
        }
        // Numbers that rise at a steady rate, as keys and bounds do, stay near a line.
        let slope = (values[values.len() - 1].saturating_sub(values[0]) as f64
            / (values.len() - 1) as f64)
            .round();
        let (min, max) = values.iter().fold((u64::MAX, 0), |(min, max), &value| {
            (min.min(value), max.max(value))
        });
        let flat = Self::new(
            (u64::BITS - (max - min).leading_zeros()).div_ceil(8) as u8,
            min,
            0,
        );
        let sloping = (slope > 0.0 && flat.width > 1).then(|| Self::around(values, slope as u64));
        sloping
            .filter(|sloping| sloping.width < flat.width)
            .unwrap_or(flat)
    }

    fn around(values: &[u64], step: u64) -> Self {
        let offsets = (0..)
            .zip(values)
            .map(|(index, &value)| i128::from(value) - index * i128::from(step));
        let (min, max) = offsets.fold((i128::MAX, i128::MIN), |(min, max), offset| {
            (min.min(offset), max.max(offset))
        });
        let bits = i128::BITS - (max - min).leading_zeros();
        Self::new(bits.div_ceil(8).min(8) as u8, min as u64, step)
    }

    /// Appends the code of `value`, which was at `index` among the values that this coding was fitted to.
    #[inline]
    pub fn push(&self, out: &mut Vec<u8>, index: usize, value: u64) {
        let code = value
            .wrapping_sub(self.base)
            .wrapping_sub(self.step.wrapping_mul(index as u64));
        out.extend(code.to_le_bytes());
        out.truncate(out.len() - 8 + usize::from(self.width));
    }

    /// Number `index`, whose code is at `offset` in `bytes`.
    #[inline]
    pub fn read(&self, bytes: &[u8], offset: usize, index: u32) -> u64 {
        (load(bytes, offset) & self.mask)
            .wrapping_add(self.base)
            .wrapping_add(self.step.wrapping_mul(index.into()))
    }

    pub fn encode(&self, head: &mut HeadWriter) {
        [self.width.into(), self.base, self.step]
            .into_iter()
            .for_each(|number: u64| head.number(number));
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
    pub(crate) fn encode(
        block: &mut BlockWriter,
        values: impl IntoIterator<Item = impl Into<u64>>,
    ) {
        let values: Vec<u64> = values.into_iter().map(Into::into).collect();
        let coding = Coding::fit(&values);
        block.head.number(values.len() as u64);
        coding.encode(&mut block.head);
        values
            .into_iter()
            .enumerate()
            .for_each(|(index, value)| coding.push(&mut block.body, index, value));
    }

    /// An array can claim any length at no cost in bytes, so whoever loops over one must first bound its length.
    pub(crate) fn decode(block: &mut BlockReader<'_>) -> Result<Self> {
        let len: u32 = block.head.number()?;
        let coding = Coding::decode(&mut block.head)?;
        Ok(Self {
            codes: block.take(u64::from(len) * u64::from(coding.width))?,
            coding,
            len,
        })
    }

    pub(crate) fn decode_exactly(block: &mut BlockReader<'_>, len: u32) -> Result<Self> {
        let ints = Self::decode(block)?;
        block
            .head
            .ensure(ints.len == len, "an array has the wrong length")?;
        Ok(ints)
    }

    /// The number of numbers.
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

    /// Gives `visit` the numbers in `range`, which must be ids below `universe`.
    #[inline]
    pub fn for_each_id(
        &self,
        range: Range<u32>,
        universe: u32,
        mut visit: impl FnMut(u32),
    ) -> Result<()> {
        self.slice(range)?
            .iter()
            .try_for_each(|value| self.as_id(value, universe).map(&mut visit))
    }

    /// What `make` gives for each of `indexes` and its number.
    #[inline]
    pub fn gather<T>(&self, indexes: &[u32], make: impl Fn(u32, u64) -> T) -> Result<Vec<T>> {
        // With more indexes than pages, it is quicker to check all the pages once.
        if indexes.len() > self.codes.len() / PAGE_LEN && self.check_ids(indexes, self.len).is_ok()
        {
            let all = self.slice(0..self.len)?;
            return Ok(indexes
                .iter()
                .map(|&index| make(index, all.get(index)))
                .collect());
        }
        indexes
            .iter()
            .map(|&index| Ok(make(index, self.get(index)?)))
            .collect()
    }

    /// Appends the numbers in `range`, which must be ids below `universe`.
    #[inline]
    pub fn append_ids(&self, range: Range<u32>, universe: u32, ids: &mut Vec<u32>) -> Result<()> {
        let (slice, start) = (self.slice(range)?, ids.len());
        // Lists of rows have no step, and a loop that knows their width is several times quicker.
        let base = u8::try_from(self.coding.base)
            .ok()
            .filter(|_| self.coding.step == 0)
            .map(u32::from);
        let codes = &slice.bytes[..slice.len as usize * usize::from(self.coding.width)];
        match (base, self.coding.width) {
            (Some(base), 2) => widen::<2>(codes, base, ids),
            (Some(base), 3) => widen::<3>(codes, base, ids),
            _ => ids.extend(slice.iter().map(|value| value.min(u32::MAX.into()) as u32)),
        }
        self.check_ids(&ids[start..], universe)
    }

    /// The numbers at `indexes`, which must be ids below `universe`.
    pub fn ids_at(&self, indexes: &[u32], universe: u32) -> Result<Vec<u32>> {
        let ids = self.gather(indexes, |_, value| value.min(u32::MAX.into()) as u32)?;
        self.check_ids(&ids, universe).map(|()| ids)
    }

    #[inline]
    fn check_ids(&self, ids: &[u32], universe: u32) -> Result<()> {
        let are_in_range = ids.iter().fold(true, |all, &id| all & (id < universe));
        if are_in_range {
            Ok(())
        } else {
            Err(self.malformed("an id is out of range"))
        }
    }

    /// The numbers in `range`, checked all at once.
    #[inline(always)]
    pub fn slice(&self, range: Range<u32>) -> Result<IntSlice<'_>> {
        if range.start > range.end || range.end > self.len {
            return Err(self.malformed("an index is out of range"));
        }
        let width = usize::from(self.coding.width);
        let bytes = self
            .codes
            .read_padded(range.start as usize * width..range.end as usize * width)?;
        Ok(IntSlice {
            bytes,
            coding: self.coding,
            first: range.start,
            len: range.end - range.start,
        })
    }

    /// In a sorted array, the index of the first number that is at least `value`.
    #[inline]
    pub fn lower_bound(&self, value: u64) -> Result<u32> {
        if self.is_consecutive() {
            return Ok(value.saturating_sub(self.coding.base).min(self.len.into()) as u32);
        }
        self.search(value)
    }

    fn search(&self, value: u64) -> Result<u32> {
        // The last steps stay within a few pages, which are checked once.
        let mut range = 0..self.len;
        while range.len() > PAGE_LEN / 4 {
            let middle = range.start + range.len() as u32 / 2;
            range = if self.get(middle)? < value {
                middle + 1..range.end
            } else {
                range.start..middle
            };
        }
        let (rest, mut below, mut left) = (self.slice(range.clone())?, 0, range.len() as u32);
        // With no branch to guess, one search overlaps the next.
        while left > 0 {
            let half = left.div_ceil(2);
            below += half & u32::from(rest.get(below + half - 1) < value).wrapping_neg();
            left -= half;
        }
        Ok(range.start + below)
    }

    /// Whether each number is one more than the last, so that none has to be searched for.
    #[inline]
    fn is_consecutive(&self) -> bool {
        self.coding.width == 0 && self.coding.step == 1
    }

    /// In a sorted array, the index of `value`.
    #[inline]
    pub fn position(&self, value: u64) -> Result<Option<u32>> {
        if self.is_consecutive() {
            return Ok(u32::try_from(value.wrapping_sub(self.coding.base))
                .ok()
                .filter(|&index| index < self.len));
        }
        let index = self.search(value)?;
        Ok((index < self.len && self.get(index)? == value).then_some(index))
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

/// Appends `base` plus each code of `WIDTH` bytes.
#[multiversion(targets("x86_64+avx2"))]
fn widen<const WIDTH: usize>(codes: &[u8], base: u32, ids: &mut Vec<u32>) {
    let number = |code: &[u8]| {
        code.iter()
            .rfold(0, |number, &byte| number << 8 | u32::from(byte))
    };
    let start = ids.len();
    ids.resize(start + codes.len() / WIDTH, 0);
    for (id, code) in ids[start..].iter_mut().zip(codes.chunks_exact(WIDTH)) {
        *id = base + number(code);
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
        self.coding.read(
            self.bytes,
            index as usize * usize::from(self.coding.width),
            self.first + index,
        )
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
    fn widening_agrees_with_reading_one_number_at_a_time() {
        let codes: Vec<u8> = (0..600_u32).map(|index| (index * 167) as u8).collect();
        for len in 0..100 {
            let (mut narrow, mut wide) = (Vec::new(), Vec::new());
            widen::<2>(&codes[..2 * len], 9, &mut narrow);
            widen::<3>(&codes[..3 * len], 9, &mut wide);
            let read = |width: u8| {
                (0..len)
                    .map(|at| {
                        Coding::new(width, 9, 0).read(&codes, at * usize::from(width), 0) as u32
                    })
                    .collect()
            };
            assert_eq!([narrow, wide], [2, 3].map::<_, Vec<u32>>(read));
        }
    }

    #[test]
    fn codings_are_as_narrow_as_they_can_be_and_lose_nothing() {
        let cases: [(&[u64], u8); 9] = [
            (&[5, 1000, 2100, 3005], 1),
            (&[0, u64::MAX / 2 + 9, u64::MAX], 1),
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
            values
                .iter()
                .enumerate()
                .for_each(|(index, &value)| coding.push(&mut bytes, index, value));
            let read: Vec<u64> = (0..values.len())
                .map(|index| coding.read(&bytes, index * width as usize, index as u32))
                .collect();
            assert_eq!(read, values);
        }
    }
}
