//! The `FOLD` block: the [folded](crate::fold) form of each document, which searches match against.

use std::ops::Range;

use crate::arrays::gallop;
use crate::{Blobs, Block, BlockReader, BlockWriter, Ints, Result, Tag, partition_point};

/// The folded copies of a field's documents. A document is a row's text, or one of a string field's
/// distinct strings.
pub struct Folded {
    /// Each document's folded copy, empty for null.
    pub copies: Blobs,
    /// Every document once, in the byte order of the folded copies. The documents that share a
    /// prefix are therefore one range of this array.
    pub order: Ints,
    /// The number of code points in each original document, by which a search ranks it.
    pub lengths: Ints,
}

impl Folded {
    /// Encodes the block from the original documents and their folded copies.
    pub fn encode(originals: &[&str], copies: &[String]) -> BlockWriter {
        // Equal copies stay in document order.
        let mut sorted = Vec::with_capacity(copies.len());
        for (document, copy) in copies.iter().enumerate() {
            sorted.push((
                crate::ordinal::from_prefix(copy.as_bytes()),
                copy,
                document as u32,
            ));
        }
        sorted.sort_unstable();
        let order: Vec<u32> = sorted.into_iter().map(|(.., document)| document).collect();
        let lengths = originals
            .iter()
            .map(|original| original.chars().count() as u64);

        let mut block = BlockWriter::new(Self::TAG);
        Blobs::encode(&mut block, copies);
        Ints::encode(&mut block, order);
        Ints::encode(&mut block, lengths);
        block
    }

    /// The range of `order` whose copies start with `prefix`.
    pub fn starting_with(&self, prefix: &[u8]) -> Result<Range<u32>> {
        self.leading(self.at_least(prefix)?, |copy| copy.starts_with(prefix))
    }

    /// The range of `order` whose copies equal `wanted`.
    pub fn equal_to(&self, wanted: &[u8]) -> Result<Range<u32>> {
        self.leading(self.at_least(wanted)?, |copy| copy == wanted)
    }

    /// The longest prefix of `range`, a range of `order`, whose copies pass `test`. Once a copy
    /// fails the test, all later ones in the range must fail it too.
    pub fn leading(&self, range: Range<u32>, test: impl Fn(&[u8]) -> bool) -> Result<Range<u32>> {
        let start = range.start;
        let end = gallop(range, |position| self.copy_at(position).map(&test))?;
        Ok(start..end)
    }

    /// The range of `order` whose copies do not sort before `lowest`.
    fn at_least(&self, lowest: &[u8]) -> Result<Range<u32>> {
        let count = self.order.count();
        let start = partition_point(0..count, |position| Ok(self.copy_at(position)? < lowest))?;
        Ok(start..count)
    }

    /// The folded copy of the document at `position` in `order`.
    #[inline]
    fn copy_at(&self, position: u32) -> Result<&[u8]> {
        let document = self.order.id(position, self.order.count())?;
        self.copies.get(document)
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
