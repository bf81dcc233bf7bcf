use std::ops::Range;

use crate::arrays::gallop;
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
        Ints::encode(
            &mut block,
            written
                .iter()
                .map(|document| document.chars().count() as u64),
        );
        block
    }

    /// The part of `order` whose copies start with `prefix`.
    pub fn starting_with(&self, prefix: &[u8]) -> Result<Range<u32>> {
        self.leading(self.from(prefix)?, |copy| copy.starts_with(prefix))
    }

    /// The part of `order` whose copies equal `wanted`.
    pub fn equal_to(&self, wanted: &[u8]) -> Result<Range<u32>> {
        self.leading(self.from(wanted)?, |copy| copy == wanted)
    }

    /// The start of a `part` of `order`, as far as its copies pass a test that no later one passes.
    pub fn leading(&self, part: Range<u32>, test: impl Fn(&[u8]) -> bool) -> Result<Range<u32>> {
        Ok(part.start..gallop(part, |position| self.copy_at(position).map(&test))?)
    }

    fn from(&self, least: &[u8]) -> Result<Range<u32>> {
        let count = self.order.count();
        Ok(partition_point(0..count, |position| Ok(self.copy_at(position)? < least))?..count)
    }

    #[inline]
    fn copy_at(&self, position: u32) -> Result<&[u8]> {
        self.copies
            .get(self.order.id(position, self.order.count())?)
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
