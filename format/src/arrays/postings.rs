use byteorder::{ByteOrder, LE};

use crate::head::{push_varint, take_varint};
use crate::span::Span;
use crate::{Blobs, BlockReader, BlockWriter, Result};

/// Gaps that share one bit width.
const CHUNK: usize = 32;
/// A list that holds one id in this many is a bitmap: a little larger than gaps, and many times quicker to merge.
const BITMAP_DENSITY: usize = 12;

/// An array of sets of ids.
#[derive(Clone)]
pub struct PostingLists {
    lists: Blobs,
    universe: u32,
}

impl PostingLists {
    /// Each list rises strictly and stays below `universe`.
    pub(crate) fn encode<'a>(block: &mut BlockWriter, lists: impl Iterator<Item = &'a [u32]>, universe: u32) {
        Blobs::encode(block, &lists.map(|ids| encode_list(ids, universe)).collect::<Vec<_>>());
    }

    pub(crate) fn decode(block: &mut BlockReader<'_>, count: u32, universe: u32) -> Result<Self> {
        let lists = Blobs::decode_exactly(block, count)?;
        block.head.ensure(count as usize <= lists.heap.len(), "there are more posting lists than bytes")?;
        Ok(Self { lists, universe })
    }

    /// The number of lists.
    pub fn count(&self) -> u32 {
        self.lists.count()
    }

    /// List `index`.
    #[inline]
    pub fn get(&self, index: u32) -> Result<PostingList<'_>> {
        self.parse(self.lists.get(index)?)
    }

    /// The lists at `indexes`, which must all differ.
    pub fn select(&self, indexes: impl IntoIterator<Item = u32>) -> Result<Vec<PostingList<'_>>> {
        let mut lists = self.lists.walk();
        indexes.into_iter().map(|index| self.parse(lists.get(index)?)).collect()
    }

    #[inline]
    fn parse<'a>(&'a self, mut bytes: &'a [u8]) -> Result<PostingList<'a>> {
        let (origin, universe) = (&self.lists.heap, self.universe);
        let header = take_varint(&mut bytes).unwrap_or(u64::MAX);
        let (count, is_bitmap) = (header >> 1, header & 1 == 1);
        if count > universe.into() || (is_bitmap && bytes.len() != universe.div_ceil(8) as usize) {
            return Err(origin.malformed("a posting list has the wrong size"));
        }
        Ok(PostingList { bytes, count: count as u32, is_bitmap, universe, origin })
    }
}

fn encode_list(ids: &[u32], universe: u32) -> Vec<u8> {
    let is_bitmap = ids.len() * BITMAP_DENSITY >= universe as usize;
    let mut out = Vec::new();
    push_varint(&mut out, (ids.len() as u64) << 1 | u64::from(is_bitmap));
    if is_bitmap {
        let start = out.len();
        out.resize(start + universe.div_ceil(8) as usize, 0);
        ids.iter().for_each(|&id| out[start + id as usize / 8] |= 1 << (id % 8));
        return out;
    }
    let mut next = 0;
    let gaps: Vec<u32> = ids.iter().map(|&id| id - std::mem::replace(&mut next, id + 1)).collect();
    for chunk in gaps.chunks(CHUNK) {
        let width = u32::BITS - chunk.iter().fold(0, |all, gap| all | gap).leading_zeros();
        out.push(width as u8);
        let (mut pending, mut pending_bits) = (0_u64, 0);
        for &gap in chunk {
            pending |= u64::from(gap) << pending_bits;
            pending_bits += width;
            while pending_bits >= 8 {
                out.push(pending as u8);
                (pending, pending_bits) = (pending >> 8, pending_bits - 8);
            }
        }
        if pending_bits > 0 {
            out.push(pending as u8);
        }
    }
    out
}

/// A set of ids, stored as a bitmap or as bit-packed gaps.
#[derive(Clone, Copy)]
pub struct PostingList<'a> {
    bytes: &'a [u8],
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
        self.is_bitmap.then_some(self.bytes)
    }

    /// Gives `visit` the ids in rising order. All are below the universe.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(u32)) -> Result<()> {
        if self.is_bitmap {
            (0..self.universe).filter(|id| self.bytes[*id as usize / 8] >> (id % 8) & 1 == 1).for_each(visit);
            return Ok(());
        }
        let malformed = || self.origin.malformed("a posting list is cut short or out of range");
        // With room for a whole word at any `u8` offset, the inner loop needs no bounds check.
        let mut padded = [0; 256 + 8];
        let (mut rest, mut left, mut next) = (self.bytes, self.count as usize, 0_u64);
        while left > 0 {
            let len = left.min(CHUNK);
            let (&width, tail) = rest.split_first().filter(|(width, _)| **width <= 32).ok_or_else(malformed)?;
            let width = usize::from(width);
            let (packed, tail) = tail.split_at_checked((len * width).div_ceil(8)).ok_or_else(malformed)?;
            padded[..packed.len()].copy_from_slice(packed);
            for bit in (0..len).map(|index| index * width) {
                let word = LE::read_u64(&padded[usize::from((bit / 8) as u8)..]);
                let id = next + (word >> (bit % 8) & ((1 << width) - 1));
                if id >= self.universe.into() {
                    return Err(malformed());
                }
                visit(id as u32);
                next = id + 1;
            }
            (rest, left) = (tail, left - len);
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
