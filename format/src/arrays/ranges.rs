//! Arrays of consecutive ranges.

use std::iter;
use std::ops::Range;

use crate::{BlockReader, BlockWriter, Ints, Result};

/// Cuts `0..total` into consecutive ranges. Range `i` runs from bound `i` to bound `i + 1`.
pub struct Ranges {
    bounds: Ints,
    total: u32,
}

impl Ranges {
    pub(crate) fn encode(block: &mut BlockWriter, lengths: impl IntoIterator<Item = usize>) {
        Ints::encode(block, bounds_of(lengths));
    }

    pub(crate) fn decode(block: &mut BlockReader<'_>, total: u32) -> Result<Self> {
        Self::new(Ints::decode(block)?, total)
    }

    /// Like `encode`, but the bounds may be stored in segments, which are slower to read.
    pub(crate) fn encode_sequence(
        block: &mut BlockWriter,
        lengths: impl IntoIterator<Item = usize>,
    ) {
        Ints::encode_sequence(block, bounds_of(lengths));
    }

    pub(crate) fn decode_sequence(block: &mut BlockReader<'_>, total: u32) -> Result<Self> {
        Self::new(Ints::decode_sequence(block)?, total)
    }

    fn new(bounds: Ints, total: u32) -> Result<Self> {
        if bounds.count() == 0 {
            return Err(bounds.malformed("a list of ranges has no start"));
        }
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
        let (start, end) = self.bounds.pair(index)?;
        self.checked(start, end)
    }

    /// The index of the range that holds `position`, which must be below the total.
    pub fn holding(&self, position: u32) -> Result<u32> {
        let next = self.bounds.lower_bound(u64::from(position) + 1)?;
        if next == 0 || next > self.count() {
            return Err(self.bounds.malformed("a position lies in no range"));
        }
        Ok(next - 1)
    }

    /// The range from the start of the first range in `indexes` to the end of the last.
    #[inline]
    pub fn cover(&self, indexes: Range<u32>) -> Result<Range<u32>> {
        if indexes.len() == 1 {
            return self.get(indexes.start);
        }
        let start = self.bounds.get(indexes.start)?;
        let end = self.bounds.get(indexes.end)?;
        self.checked(start, end)
    }

    /// Calls `visit` with each of the ranges at `indexes` that is not empty, and with its index.
    #[inline]
    pub fn for_each_filled(
        &self,
        indexes: Range<u32>,
        mut visit: impl FnMut(u32, Range<u32>) -> Result<()>,
    ) -> Result<()> {
        const BATCH_LEN: u32 = 256;

        let mut bounds = Vec::new();
        for first in indexes.clone().step_by(BATCH_LEN as usize) {
            let end = indexes.end.min(first.saturating_add(BATCH_LEN));
            bounds.clear();
            let universe = self.total.saturating_add(1);
            self.bounds
                .append_ids(first..end.saturating_add(1), universe, &mut bounds)?;
            for (index, pair) in (first..end).zip(bounds.windows(2)) {
                if pair[0] != pair[1] {
                    visit(index, self.checked(pair[0].into(), pair[1].into())?)?;
                }
            }
        }
        Ok(())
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

fn bounds_of(lengths: impl IntoIterator<Item = usize>) -> impl Iterator<Item = u64> {
    let mut total = 0;
    let ends = lengths.into_iter().map(move |len| {
        total += len as u64;
        total
    });
    iter::once(0).chain(ends)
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
