//! Arrays of consecutive ranges.

use std::iter;
use std::ops::Range;

use crate::{BlockReader, BlockWriter, Ints, Result};

/// Cuts `0..total` into consecutive ranges. Range `i` runs from bound `i` to bound `i + 1`.
#[derive(Clone)]
pub struct Ranges {
    bounds: Ints,
    total: u32,
}

impl Ranges {
    pub(crate) fn encode(block: &mut BlockWriter, lengths: impl IntoIterator<Item = usize>) {
        let mut total = 0;
        let ends = lengths.into_iter().map(|len| {
            total += len as u64;
            total
        });
        Ints::encode(block, iter::once(0).chain(ends));
    }

    pub(crate) fn decode(block: &mut BlockReader<'_>, total: u32) -> Result<Self> {
        let bounds = Ints::decode(block)?;
        block
            .head
            .ensure(bounds.count() > 0, "a list of ranges has no start")?;
        Ok(Self { bounds, total })
    }

    /// The number of ranges.
    #[inline]
    pub fn count(&self) -> u32 {
        self.bounds.count() - 1
    }

    /// Range `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Result<Range<u32>> {
        let pair = self.bounds.slice(index..index.saturating_add(2))?;
        self.checked(pair.get(0), pair.get(1))
    }

    /// The range from the start of the first range in `indexes` to the end of the last.
    #[inline]
    pub fn cover(&self, indexes: Range<u32>) -> Result<Range<u32>> {
        let start = self.bounds.get(indexes.start)?;
        let end = self.bounds.get(indexes.end)?;
        self.checked(start, end)
    }

    /// A reader for a loop that visits each range at most once.
    pub fn walk(&self) -> RangeWalk<'_> {
        RangeWalk {
            ranges: self,
            unread: self.total,
        }
    }

    #[inline]
    fn checked(&self, start: u64, end: u64) -> Result<Range<u32>> {
        if start > end || end > self.total.into() {
            return Err(self.bounds.malformed("a range is out of bounds"));
        }
        Ok(start as u32..end as u32)
    }
}

/// Reads ranges, each at most once.
///
/// The ranges of a forged file could overlap and make a loop quadratic. So reading fails as soon as
/// their lengths add up to more than the total.
pub struct RangeWalk<'a> {
    ranges: &'a Ranges,
    /// The total, less the lengths of the ranges read so far.
    unread: u32,
}

impl RangeWalk<'_> {
    /// Range `index`.
    #[inline(always)]
    pub fn get(&mut self, index: u32) -> Result<Range<u32>> {
        let range = self.ranges.get(index)?;
        let Some(unread) = self.unread.checked_sub(range.end - range.start) else {
            return Err(self.ranges.bounds.malformed("ranges overlap"));
        };
        self.unread = unread;
        Ok(range)
    }
}
