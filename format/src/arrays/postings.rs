use super::gaps;
use crate::head::{push_varint, take_varint};
use crate::span::Span;
use crate::{Blobs, BlockReader, BlockWriter, Result};

/// From one id in this many, a bitmap is as small as gaps, and quicker to merge.
const BITMAP_DENSITY: usize = 8;

/// An array of sets of ids.
#[derive(Clone)]
pub struct PostingLists {
    lists: Blobs,
    universe: u32,
}

impl PostingLists {
    /// Each list rises strictly and stays below `universe`.
    pub(crate) fn encode<'a>(
        block: &mut BlockWriter,
        lists: impl Iterator<Item = &'a [u32]>,
        universe: u32,
    ) {
        Blobs::encode(
            block,
            &lists
                .map(|ids| encode_list(ids, universe))
                .collect::<Vec<_>>(),
        );
    }

    pub(crate) fn decode(block: &mut BlockReader<'_>, count: u32, universe: u32) -> Result<Self> {
        let lists = Blobs::decode_exactly(block, count)?;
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
        self.parse(self.lists.walk().padded(index)?)
    }

    /// The lists at `indexes`, which must all differ.
    #[inline]
    pub fn select(
        &self,
        indexes: impl IntoIterator<Item = u32>,
    ) -> impl Iterator<Item = Result<PostingList<'_>>> {
        let mut lists = self.lists.walk();
        indexes
            .into_iter()
            .map(move |index| self.parse(lists.padded(index)?))
    }

    #[inline(always)]
    fn parse<'a>(&'a self, (len, padded): (usize, &'a [u8])) -> Result<PostingList<'a>> {
        let (origin, universe, mut bytes) = (&self.lists.heap, self.universe, &padded[..len]);
        let header = take_varint(&mut bytes).unwrap_or(u64::MAX);
        let (count, is_bitmap) = (header >> 1, header & 1 == 1);
        if count > universe.into() || (is_bitmap && bytes.len() != universe.div_ceil(8) as usize) {
            return Err(origin.malformed("a posting list has the wrong size"));
        }
        Ok(PostingList {
            padded: &padded[len - bytes.len()..],
            len: bytes.len() as u32,
            count: count as u32,
            is_bitmap,
            universe,
            origin,
        })
    }
}

fn encode_list(ids: &[u32], universe: u32) -> Vec<u8> {
    let is_bitmap = ids.len() * BITMAP_DENSITY >= universe as usize;
    let mut out = Vec::new();
    push_varint(&mut out, (ids.len() as u64) << 1 | u64::from(is_bitmap));
    if is_bitmap {
        let start = out.len();
        out.resize(start + universe.div_ceil(8) as usize, 0);
        ids.iter()
            .for_each(|&id| out[start + id as usize / 8] |= 1 << (id % 8));
        return out;
    }
    gaps::encode(ids, &mut out);
    out
}

/// A set of ids, stored as a bitmap or as bit-packed gaps.
#[derive(Clone, Copy)]
pub struct PostingList<'a> {
    /// Its `len` bytes and the rest of the file, so that whole words can be loaded.
    padded: &'a [u8],
    len: u32,
    count: u32,
    is_bitmap: bool,
    universe: u32,
    origin: &'a Span,
}

impl<'a> PostingList<'a> {
    /// The number of ids.
    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The bitmap, if it is one, lowest bit first. Spare bits in the last byte mean nothing.
    #[inline]
    pub fn bitmap(&self) -> Option<&'a [u8]> {
        self.is_bitmap.then(|| &self.padded[..self.len as usize])
    }

    /// Appends the ids, which rise and are below the universe.
    #[inline]
    pub fn append_to(&self, ids: &mut Vec<u32>) -> Result<()> {
        if let Some(bitmap) = self.bitmap() {
            ids.extend(
                (0..self.universe).filter(|id| bitmap[*id as usize / 8] >> (id % 8) & 1 == 1),
            );
            return Ok(());
        }
        let decoded = gaps::decode(
            (self.len as usize, self.padded),
            self.count as usize,
            self.universe,
            ids,
        );
        decoded.ok_or_else(|| {
            self.origin
                .malformed("a posting list is cut short or out of range")
        })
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
