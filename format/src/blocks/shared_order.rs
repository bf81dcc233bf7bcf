//! The `ORDR` block, which puts the names of several tables in one order.

use crate::{Block, BlockReader, BlockWriter, Ints, Result, Tag};

/// For each rank of one text column, its rank among all the columns that have this block.
pub struct SharedOrder {
    shared_ranks: Ints,
}

impl SharedOrder {
    /// Encodes the block from the shared rank of each of the column's ranks in turn.
    pub fn encode(shared_ranks: &[u32]) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        Ints::encode_sequence(&mut block, shared_ranks.iter().copied());
        block
    }

    /// The shared rank of the texts that have `rank` in their column.
    #[inline]
    pub fn get(&self, rank: u64) -> Result<u64> {
        match u32::try_from(rank) {
            Ok(rank) if rank < self.shared_ranks.count() => self.shared_ranks.get(rank),
            _ => Err(self.shared_ranks.malformed("a text has no shared rank")),
        }
    }

    /// Checks that the shared ranks keep the column's own order.
    pub fn check_ascending(&self) -> Result<()> {
        let ranks = &self.shared_ranks;
        for rank in 1..ranks.count() {
            if ranks.get(rank - 1)? >= ranks.get(rank)? {
                return Err(ranks.malformed("the shared ranks are not in order"));
            }
        }
        Ok(())
    }
}

impl Block for SharedOrder {
    const TAG: Tag = Tag(*b"ORDR");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        let shared_ranks = Ints::decode_sequence(block)?;
        block.head.ensure(
            shared_ranks.count() <= row_count,
            "there are more ranks than texts",
        )?;
        Ok(Self { shared_ranks })
    }
}
