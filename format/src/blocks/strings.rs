//! The `STRS` block: a string field's sorted dictionary.

use crate::{Blobs, Block, BlockReader, BlockWriter, Result, Tag};

/// The distinct values of a string field, in byte order. A string's ordinal is its index here.
pub struct Strings(pub Blobs);

impl Strings {
    /// Encodes the block from distinct sorted strings.
    pub fn encode(strings: &[&str]) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        Blobs::encode(&mut block, strings);
        block
    }
}

impl Block for Strings {
    const TAG: Tag = Tag(*b"STRS");
    type Context = ();

    fn decode(block: &mut BlockReader<'_>, (): ()) -> Result<Self> {
        Blobs::decode_distinct(block).map(Self)
    }
}
