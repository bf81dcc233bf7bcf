//! The arrays from which blocks are built.

mod blobs;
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
pub fn partition_point<E>(range: Range<u32>, mut before: impl FnMut(u32) -> Result<bool, E>) -> Result<u32, E> {
    let Range { mut start, mut end } = range;
    while start < end {
        let middle = start + (end - start) / 2;
        if before(middle)? { start = middle + 1 } else { end = middle }
    }
    Ok(start)
}
