use std::ops::Range;

use crate::{Blobs, Block, BlockReader, BlockWriter, Ints, Result, Tag, partition_point};

/// The accent-stripped copies of a field's documents: its rows' texts, or its distinct strings.
pub struct Folded {
    /// Each document's folded copy, empty for null.
    pub copies: Blobs,
    /// Every document once, in the byte order of the copies.
    pub order: Ints,
    /// The number of code points in each document as written, by which a search ranks it.
    pub lengths: Ints,
}

impl Folded {
    /// Encodes the block from the documents as written, and their copies.
    pub fn encode(written: &[&str], copies: &[String]) -> BlockWriter {
        let mut order: Vec<u32> = (0..copies.len() as u32).collect();
        order.sort_by_key(|&document| &copies[document as usize]);
        let mut block = BlockWriter::new(Self::TAG);
        Blobs::encode(&mut block, copies);
        Ints::encode(&mut block, order);
        Ints::encode(&mut block, written.iter().map(|document| document.chars().count() as u64));
        block
    }

    /// The part of `order` whose copies start with `prefix`.
    pub fn starting_with(&self, prefix: &[u8]) -> Result<Range<u32>> {
        self.run_from(prefix, |copy| copy.starts_with(prefix))
    }

    /// The part of `order` whose copies equal `wanted`.
    pub fn equal_to(&self, wanted: &[u8]) -> Result<Range<u32>> {
        self.run_from(wanted, |copy| copy == wanted)
    }

    fn run_from(&self, least: &[u8], continues: impl Fn(&[u8]) -> bool) -> Result<Range<u32>> {
        let count = self.order.count();
        let copy = |position| self.copies.get(self.order.id(position, count)?);
        let start = partition_point(0..count, |position| Ok(copy(position)? < least))?;
        Ok(start..partition_point(start..count, |position| Ok(continues(copy(position)?)))?)
    }
}

impl Block for Folded {
    const TAG: Tag = Tag(*b"FOLD");
    /// The number of documents.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, count: u32) -> Result<Self> {
        Ok(Self {
            copies: Blobs::decode_exactly(block, count)?,
            order: Ints::decode_exactly(block, count)?,
            lengths: Ints::decode_exactly(block, count)?,
        })
    }
}
