//! Posting lists: the sets of ids that an inverted index leads to.
//!
//! A list starts with a varint, whose low two bits give its [`Form`]. A dense list is a bitmap with
//! one bit for each id of the universe, and a sparse one is stored as [`gaps`]. The rest of the
//! varint is then the number of ids. Most words are in one document, so a list of one id is only
//! the varint. An empty list takes no bytes.

use std::ops::Range;

use super::{SET_BITS_SURPLUS, append_set_bits, gaps};
use crate::head::{push_varint, take_varint};
use crate::span::{Span, load};
use crate::{BlockReader, BlockWriter, RangeWalk, Ranges, Result};

/// A list that has at least one id in this many is stored as a bitmap. At that density a bitmap is
/// about as small as gaps, and quicker to merge.
const BITMAP_DENSITY: usize = 8;

/// How a list is stored.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Gaps = 0,
    Bitmap = 1,
    Single = 2,
}

const FORM_BITS: u32 = 2;

/// An array of sets of ids.
pub struct PostingLists {
    ranges: Ranges,
    heap: Span,
    universe: u32,
}

impl PostingLists {
    /// Appends the encoding of one list to `out`. It must be strictly ascending, with all its ids
    /// below `universe`.
    pub fn encode_list(ids: &[u32], universe: u32, out: &mut Vec<u8>) {
        let mut push_header =
            |number: u64, form: Form| push_varint(out, (number << FORM_BITS) | form as u64);
        match ids {
            [] => return,
            [id] => return push_header((*id).into(), Form::Single),
            _ => {}
        }
        if ids.len() * BITMAP_DENSITY >= universe as usize {
            push_header(ids.len() as u64, Form::Bitmap);
            let start = out.len();
            out.resize(start + bitmap_len(universe), 0);
            for &id in ids {
                out[start + id as usize / 8] |= 1 << (id % 8);
            }
        } else {
            push_header(ids.len() as u64, Form::Gaps);
            gaps::encode(ids, out);
        }
    }

    /// Encodes the array from the ids of each list.
    pub(crate) fn encode<'a>(
        block: &mut BlockWriter,
        lists: impl Iterator<Item = &'a [u32]>,
        universe: u32,
    ) {
        let mut heap = Vec::new();
        let mut lengths = Vec::new();
        for ids in lists {
            let start = heap.len();
            Self::encode_list(ids, universe, &mut heap);
            lengths.push(heap.len() - start);
        }
        Self::encode_heap(block, &heap, lengths);
    }

    /// Encodes the array from lists that are already encoded, and lie end to end in `heap`.
    pub(crate) fn encode_heap(block: &mut BlockWriter, heap: &[u8], lengths: Vec<usize>) {
        block.head.number(heap.len() as u64);
        // Where most lists are empty, plain bounds would be larger than the lists.
        if heap.len() < lengths.len() {
            Ranges::encode_sequence(block, lengths);
        } else {
            block.head.number(false);
            Ranges::encode(block, lengths);
        }
        block.body.extend_from_slice(heap);
    }

    /// Decodes an array that must have `count` lists.
    pub(crate) fn decode(block: &mut BlockReader<'_>, count: u32, universe: u32) -> Result<Self> {
        let heap_len = block.head.number()?;
        let ranges = Ranges::decode_sequence(block, heap_len)?;
        block.head.ensure(
            ranges.count() == count,
            "an array of posting lists has the wrong length",
        )?;
        Ok(Self {
            ranges,
            heap: block.take(heap_len.into())?,
            universe,
        })
    }

    /// The number of lists.
    pub fn count(&self) -> u32 {
        self.ranges.count()
    }

    /// The total length of the lists in bytes.
    pub(crate) fn heap_len(&self) -> usize {
        self.heap.len()
    }

    /// The total length in bytes of the lists at `indexes`.
    #[inline]
    pub fn size_of(&self, indexes: Range<u32>) -> Result<usize> {
        Ok(self.ranges.cover(indexes)?.len())
    }

    /// List `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Result<PostingList<'_>> {
        self.parse(self.ranges.get(index)?)
    }

    /// Calls `visit` with each of the lists at `indexes` that is not empty, and with its index.
    #[inline]
    pub fn for_each<'a>(
        &'a self,
        indexes: Range<u32>,
        mut visit: impl FnMut(u32, PostingList<'a>) -> Result<()>,
    ) -> Result<()> {
        self.ranges
            .for_each_filled(indexes, |index, range| visit(index, self.parse(range)?))
    }

    /// A reader for a loop that visits each list at most once.
    #[inline]
    pub fn walk(&self) -> PostingWalk<'_> {
        PostingWalk {
            lists: self,
            ranges: self.ranges.walk(),
        }
    }

    /// Reads the header of the list at `range` of the heap.
    #[inline(always)]
    fn parse(&self, range: Range<u32>) -> Result<PostingList<'_>> {
        let origin = &self.heap;
        let universe = self.universe;
        let padded = origin.read_padded(range.start as usize..range.end as usize)?;
        let len = range.len();
        let mut payload = &padded[..len];
        let mut header = 0;
        if len > 0 {
            // A header that is cut short gives a form that the check below refuses.
            header = take_varint(&mut payload).unwrap_or(u64::MAX);
        }
        let number = header >> FORM_BITS;
        let (form, is_valid) = match header & ((1 << FORM_BITS) - 1) {
            0 => (Form::Gaps, true),
            1 => (Form::Bitmap, payload.len() == bitmap_len(universe)),
            2 => (Form::Single, number < universe.into()),
            _ => (Form::Gaps, false),
        };
        if !is_valid || number > universe.into() {
            return Err(origin.malformed("a posting list has the wrong size"));
        }
        let header_len = len - payload.len();
        Ok(PostingList {
            padded: &padded[header_len..],
            len: payload.len() as u32,
            number: number as u32,
            form,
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

/// Reads posting lists, each at most once. Like [`RangeWalk`], it fails if they overlap too much.
pub struct PostingWalk<'a> {
    lists: &'a PostingLists,
    ranges: RangeWalk<'a>,
}

impl<'a> PostingWalk<'a> {
    /// List `index`.
    #[inline(always)]
    pub fn get(&mut self, index: u32) -> Result<PostingList<'a>> {
        self.lists.parse(self.ranges.get(index)?)
    }
}

/// A set of ids, stored in one of the three forms.
#[derive(Clone, Copy)]
pub struct PostingList<'a> {
    /// The `len` bytes after the header, followed by padding so that whole words can be loaded.
    padded: &'a [u8],
    len: u32,
    /// The id of a single list, and otherwise the number of ids.
    number: u32,
    form: Form,
    universe: u32,
    /// The span that holds the list, which errors point at.
    origin: &'a Span,
}

impl<'a> PostingList<'a> {
    /// The number of ids.
    #[inline]
    pub fn count(&self) -> u32 {
        if self.form == Form::Single {
            1
        } else {
            self.number
        }
    }

    /// The list's bitmap, lowest bit first, if it is stored as one. The spare bits of the last byte
    /// can have any value.
    #[inline]
    pub fn bitmap(&self) -> Option<&'a [u8]> {
        if self.form != Form::Bitmap {
            return None;
        }
        Some(&self.padded[..self.len as usize])
    }

    /// How many ids [`append_to`](Self::append_to) needs room for. It can be more than it leaves.
    #[inline]
    pub fn room(&self) -> usize {
        match self.form {
            Form::Gaps => gaps::room(self.number as usize),
            Form::Bitmap => self.number as usize + SET_BITS_SURPLUS,
            Form::Single => 1,
        }
    }

    /// The first `count` ids, or more.
    #[inline]
    pub fn at_least_first(mut self, count: usize) -> Result<Vec<u32>> {
        if count < self.number as usize {
            match self.bitmap() {
                // Going from bit to bit is only quicker for a small part of a bitmap.
                Some(bitmap) if count < self.number as usize / 8 => {
                    return Ok(first_set_bits(bitmap, count, self.universe));
                }
                // The first blocks of a list are a list too.
                None if self.form == Form::Gaps => {
                    let whole_blocks = count.next_multiple_of(gaps::BLOCK_LEN);
                    self.number = whole_blocks.min(self.number as usize) as u32;
                }
                _ => {}
            }
        }
        let mut ids = Vec::with_capacity(self.room());
        self.append_to(&mut ids)?;
        Ok(ids)
    }

    /// Appends the ids in ascending order. They are all below the universe.
    #[inline]
    pub fn append_to(&self, ids: &mut Vec<u32>) -> Result<()> {
        if self.form == Form::Single {
            ids.push(self.number);
            return Ok(());
        }
        if let Some(bitmap) = self.bitmap() {
            self.append_from_bitmap(bitmap, ids);
            return Ok(());
        }
        let len = self.len as usize;
        let count = self.number as usize;
        if gaps::decode(self.padded, len, count, self.universe, ids).is_none() {
            return Err(self
                .origin
                .malformed("a posting list is cut short or out of range"));
        }
        Ok(())
    }

    #[inline(never)]
    fn append_from_bitmap(&self, bitmap: &[u8], ids: &mut Vec<u32>) {
        let first_new = ids.len();
        let word_at = |index| load(bitmap, 8 * index);
        append_set_bits(bitmap.len().div_ceil(8), word_at, ids);
        // A forged file could have the last byte's spare bits set.
        let valid_count = ids[first_new..].partition_point(|&id| id < self.universe);
        ids.truncate(first_new + valid_count);
    }
}

/// The positions of at least `count` of the first set bits below `universe`, if there are so many.
fn first_set_bits(bitmap: &[u8], count: usize, universe: u32) -> Vec<u32> {
    let mut ids = Vec::with_capacity(count + 64);
    for offset in (0..bitmap.len()).step_by(8) {
        let mut word = load(bitmap, offset);
        while word != 0 {
            ids.push(8 * offset as u32 + word.trailing_zeros());
            word &= word - 1;
        }
        if ids.len() >= count {
            break;
        }
    }
    ids.truncate(ids.partition_point(|&id| id < universe));
    ids
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encode_list(ids: &[u32], universe: u32) -> Vec<u8> {
        let mut bytes = Vec::new();
        PostingLists::encode_list(ids, universe, &mut bytes);
        bytes
    }

    #[test]
    fn sparse_lists_are_gaps_and_dense_ones_bitmaps() {
        // Gaps 5, 0 and 2 in three bits each: 010 000 101.
        assert_eq!(encode_list(&[5, 6, 9], 1000), [3 << 2, 3, 0b1000_0101, 0]);
        assert_eq!(encode_list(&[5, 6, 9], 10), [3 << 2 | 1, 0b0110_0000, 0b10]);
    }

    #[test]
    fn a_single_id_is_only_a_header() {
        assert_eq!(encode_list(&[5], 1000), [5 << 2 | 2]);
    }
}
