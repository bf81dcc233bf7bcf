//! The `TARG` block, which only a pack that was built for a target has.

use crate::{Block, BlockReader, BlockWriter, Result, Tag};

/// The name of the target that a pack was built for.
pub struct TargetName(pub String);

impl TargetName {
    /// Encodes the block.
    pub fn encode(name: &str) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        block.head.bytes(name);
        block
    }
}

impl Block for TargetName {
    const TAG: Tag = Tag(*b"TARG");
    type Context = ();

    fn decode(block: &mut BlockReader<'_>, (): ()) -> Result<Self> {
        Ok(Self(block.head.string()?))
    }
}
