//! Arrays of byte strings.

use std::ops::Range;

use crate::span::Span;
use crate::{BlockReader, BlockWriter, RangeWalk, Ranges, Result, partition_point};

/// An array of byte strings. They lie end to end in a heap, and each has its range of that heap.
#[derive(Clone)]
pub struct Blobs {
    ranges: Ranges,
    pub(crate) heap: Span,
}

impl Blobs {
    pub(crate) fn encode(block: &mut BlockWriter, blobs: &[impl AsRef<[u8]>]) {
        let lengths = blobs.iter().map(|blob| blob.as_ref().len());
        let heap_len: usize = lengths.clone().sum();
        block.head.number(heap_len as u64);
        Ranges::encode(block, lengths);
        for blob in blobs {
            block.body.extend_from_slice(blob.as_ref());
        }
    }

    pub(crate) fn decode(block: &mut BlockReader<'_>) -> Result<Self> {
        let heap_len = block.head.number()?;
        let ranges = Ranges::decode(block, heap_len)?;
        let heap = block.take(heap_len.into())?;
        Ok(Self { ranges, heap })
    }

    /// Decodes an array that must have `count` strings.
    pub(crate) fn decode_exactly(block: &mut BlockReader<'_>, count: u32) -> Result<Self> {
        let blobs = Self::decode(block)?;
        block.head.ensure(
            blobs.count() == count,
            "an array of strings has the wrong length",
        )?;
        Ok(blobs)
    }

    /// Decodes an array of distinct strings. Only one of them can be empty, so the size of the heap
    /// bounds their number.
    pub(crate) fn decode_distinct(block: &mut BlockReader<'_>) -> Result<Self> {
        let blobs = Self::decode(block)?;
        block.head.ensure(
            blobs.count() as usize <= blobs.heap.len() + 1,
            "there are more strings than bytes",
        )?;
        Ok(blobs)
    }

    /// The number of strings.
    #[inline]
    pub fn count(&self) -> u32 {
        self.ranges.count()
    }

    /// String `index`, as bytes.
    #[inline]
    pub fn get(&self, index: u32) -> Result<&[u8]> {
        self.read(self.ranges.get(index)?)
    }

    /// String `index`.
    #[inline]
    pub fn text(&self, index: u32) -> Result<&str> {
        self.utf8(self.get(index)?)
    }

    /// Finds `wanted` among distinct sorted strings. Returns the range that holds only its index,
    /// or if it is missing, the empty range at the index where it would be inserted.
    pub fn equal_range(&self, wanted: &[u8]) -> Result<Range<u32>> {
        let start = partition_point(0..self.count(), |index| Ok(self.get(index)? < wanted))?;
        let found = start < self.count() && self.get(start)? == wanted;
        Ok(start..start + u32::from(found))
    }

    /// Checks that the lengths of the strings add up to no more than the heap. Overlapping strings
    /// could claim far more.
    pub(crate) fn check_disjoint(&self) -> Result<()> {
        let mut ranges = self.ranges.walk();
        for index in 0..self.count() {
            ranges.get(index)?;
        }
        Ok(())
    }

    /// A reader for a loop that visits each string at most once.
    pub fn walk(&self) -> BlobWalk<'_> {
        BlobWalk {
            blobs: self,
            ranges: self.ranges.walk(),
        }
    }

    #[inline(always)]
    fn read(&self, range: Range<u32>) -> Result<&[u8]> {
        self.heap.read(range.start as usize..range.end as usize)
    }

    #[inline]
    fn utf8<'a>(&self, bytes: &'a [u8]) -> Result<&'a str> {
        std::str::from_utf8(bytes).map_err(|_| self.heap.malformed("a string is not UTF-8"))
    }
}

/// Reads strings, each at most once. Like [`RangeWalk`], it fails if they overlap too much.
pub struct BlobWalk<'a> {
    blobs: &'a Blobs,
    ranges: RangeWalk<'a>,
}

impl<'a> BlobWalk<'a> {
    /// String `index`, as bytes.
    #[inline(always)]
    pub fn get(&mut self, index: u32) -> Result<&'a [u8]> {
        self.blobs.read(self.ranges.get(index)?)
    }

    /// The length of string `index`, and its bytes followed by padding: see [`Span::read_padded`].
    #[inline(always)]
    pub(crate) fn padded(&mut self, index: u32) -> Result<(usize, &'a [u8])> {
        let range = self.ranges.get(index)?;
        let byte_range = range.start as usize..range.end as usize;
        let padded = self.blobs.heap.read_padded(byte_range)?;
        Ok((range.len(), padded))
    }

    /// String `index`.
    #[inline]
    pub fn text(&mut self, index: u32) -> Result<&'a str> {
        self.blobs.utf8(self.get(index)?)
    }
}
