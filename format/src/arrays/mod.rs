//! The arrays from which blocks are built.

mod blobs;
mod gaps;
mod ints;
mod postings;
mod ranges;

use std::ops::Range;

pub use blobs::{BlobWalk, Blobs};
pub(crate) use ints::Coding;
pub use ints::{IntSlice, Ints};
pub use postings::{PostingList, PostingLists};
pub use ranges::{RangeWalk, Ranges};

/// Binary search where looking can fail: the first index in `range` that is not `before` the one sought.
#[inline]
pub fn partition_point<E>(
    range: Range<u32>,
    mut before: impl FnMut(u32) -> Result<bool, E>,
) -> Result<u32, E> {
    let Range { mut start, mut end } = range;
    while start < end {
        let middle = start + (end - start) / 2;
        if before(middle)? {
            start = middle + 1
        } else {
            end = middle
        }
    }
    Ok(start)
}

/// As [`partition_point`], and quicker when the answer is near the start of `range`.
#[inline]
pub(crate) fn gallop<E>(
    range: Range<u32>,
    mut before: impl FnMut(u32) -> Result<bool, E>,
) -> Result<u32, E> {
    let (Range { mut start, end }, mut stride) = (range, 0_u32);
    while stride < end.saturating_sub(start) && before(start + stride)? {
        (start, stride) = (
            start + stride + 1,
            stride.saturating_mul(4).saturating_add(1),
        );
    }
    partition_point(start..end.min(start.saturating_add(stride)), before)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn galloping_finds_every_point_and_stays_in_range() {
        for range in [0..0, 3..4, 5..90, u32::MAX - 40..u32::MAX] {
            for point in range.start..=range.end {
                let before = |index| {
                    if range.contains(&index) {
                        Ok(index < point)
                    } else {
                        Err(index)
                    }
                };
                assert_eq!(gallop(range.clone(), before), Ok(point));
            }
        }
    }
}
