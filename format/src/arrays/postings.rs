//! Posting lists: the sets of ids that an inverted index leads to.
//!
//! A list starts with a varint that is twice its number of ids, plus 1 if it is a bitmap. A dense
//! list is a bitmap with one bit for each id of the universe, and a sparse one is stored as
//! [`gaps`].

use super::gaps;
use crate::head::{push_varint, take_varint};
use crate::span::Span;
use crate::{Blobs, BlockReader, BlockWriter, Result};

/// A list that has at least one id in this many is stored as a bitmap. At that density a bitmap is
/// as small as gaps, and faster to merge.
const BITMAP_DENSITY: usize = 8;

/// An array of sets of ids.
#[derive(Clone)]
pub struct PostingLists {
    lists: Blobs,
    universe: u32,
}

impl PostingLists {
    /// Each list must be strictly ascending, with all its ids below `universe`.
    pub(crate) fn encode<'a>(
        block: &mut BlockWriter,
        lists: impl Iterator<Item = &'a [u32]>,
        universe: u32,
    ) {
        let encoded: Vec<Vec<u8>> = lists.map(|ids| encode_list(ids, universe)).collect();
        Blobs::encode(block, &encoded);
    }

    pub(crate) fn decode(block: &mut BlockReader<'_>, count: u32, universe: u32) -> Result<Self> {
        let lists = Blobs::decode_exactly(block, count)?;
        // Every list has a header of at least one byte, so the heap bounds their number.
        block.head.ensure(
            count as usize <= lists.heap.len(),
            "there are more posting lists than bytes",
        )?;
        Ok(Self { lists, universe })
    }

    /// The number of lists.
    pub fn count(&self) -> u32 {
        self.lists.count()
    }

    /// List `index`.
    #[inline]
    pub fn get(&self, index: u32) -> Result<PostingList<'_>> {
        let (len, padded) = self.lists.walk().padded(index)?;
        self.parse(padded, len)
    }

    /// The lists at `indexes`, which must all differ.
    #[inline]
    pub fn select(
        &self,
        indexes: impl IntoIterator<Item = u32>,
    ) -> impl Iterator<Item = Result<PostingList<'_>>> {
        let mut lists = self.lists.walk();
        indexes.into_iter().map(move |index| {
            let (len, padded) = lists.padded(index)?;
            self.parse(padded, len)
        })
    }

    /// Reads the header of the list in the first `len` bytes of `padded`.
    #[inline(always)]
    fn parse<'a>(&'a self, padded: &'a [u8], len: usize) -> Result<PostingList<'a>> {
        let origin = &self.lists.heap;
        let universe = self.universe;
        let mut payload = &padded[..len];
        // A header that is cut short gives a count that the check below refuses.
        let header = take_varint(&mut payload).unwrap_or(u64::MAX);
        let count = header >> 1;
        let is_bitmap = header & 1 == 1;
        if count > universe.into() || (is_bitmap && payload.len() != bitmap_len(universe)) {
            return Err(origin.malformed("a posting list has the wrong size"));
        }
        let header_len = len - payload.len();
        Ok(PostingList {
            padded: &padded[header_len..],
            len: payload.len() as u32,
            count: count as u32,
            is_bitmap,
            universe,
            origin,
        })
    }
}

/// The size in bytes of a bitmap with one bit for each id below `universe`.
#[inline]
fn bitmap_len(universe: u32) -> usize {
    universe.div_ceil(8) as usize
}

fn encode_list(ids: &[u32], universe: u32) -> Vec<u8> {
    let is_bitmap = ids.len() * BITMAP_DENSITY >= universe as usize;
    let mut out = Vec::new();
    push_varint(&mut out, ((ids.len() as u64) << 1) | u64::from(is_bitmap));
    if is_bitmap {
        let start = out.len();
        out.resize(start + bitmap_len(universe), 0);
        for &id in ids {
            out[start + id as usize / 8] |= 1 << (id % 8);
        }
    } else {
        gaps::encode(ids, &mut out);
    }
    out
}

/// A set of ids, stored as a bitmap or as bit-packed gaps.
#[derive(Clone, Copy)]
pub struct PostingList<'a> {
    /// The `len` bytes after the header, followed by padding so that whole words can be loaded.
    padded: &'a [u8],
    len: u32,
    count: u32,
    is_bitmap: bool,
    universe: u32,
    /// The span that holds the list, which errors point at.
    origin: &'a Span,
}

impl<'a> PostingList<'a> {
    /// The number of ids.
    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The list's bitmap, lowest bit first, if it is stored as one. The spare bits of the last byte
    /// can have any value.
    #[inline]
    pub fn bitmap(&self) -> Option<&'a [u8]> {
        if !self.is_bitmap {
            return None;
        }
        Some(&self.padded[..self.len as usize])
    }

    /// Appends the ids in ascending order. They are all below the universe.
    #[inline]
    pub fn append_to(&self, ids: &mut Vec<u32>) -> Result<()> {
        if let Some(bitmap) = self.bitmap() {
            for id in 0..self.universe {
                if (bitmap[id as usize / 8] >> (id % 8)) & 1 == 1 {
                    ids.push(id);
                }
            }
            return Ok(());
        }
        let len = self.len as usize;
        let count = self.count as usize;
        if gaps::decode(self.padded, len, count, self.universe, ids).is_none() {
            return Err(self
                .origin
                .malformed("a posting list is cut short or out of range"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparse_lists_are_gaps_and_dense_ones_bitmaps() {
        // Gaps 5, 0 and 2 in three bits each: 010 000 101.
        assert_eq!(encode_list(&[5, 6, 9], 1000), [3 << 1, 3, 0b1000_0101, 0]);
        assert_eq!(encode_list(&[5, 6, 9], 10), [3 << 1 | 1, 0b0110_0000, 0b10]);
    }
}
