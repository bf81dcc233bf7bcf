//! The `KMAP` block: a bitmap with rank, from dense keys to their rows.
//!
//! There is one bit for each ordinal from the first key to the last, which is set if a row has that
//! key. Rows are in key order, so a key's row is the number of set bits before its own. Each 32
//! bits are stored with the number of set bits before them, so a lookup is one read.
//!
//! ```text
//! keys  7     9        12
//! bits  1  0  1  0  0  1
//! key 12 has two set bits before its own, so it is in row 2
//! ```

use crate::arrays::AlignedInts;
use crate::{Block, BlockReader, BlockWriter, Result, Tag};

/// With more bits than this for each row, a perfect hash is smaller.
const MAX_BITS_PER_ROW: u64 = 16;
/// An entry has this many bits of the bitmap in its low half, and their rank in its high half.
const BITS_PER_ENTRY: u64 = 32;

/// Leads from the ordinal of a one-field key straight to its row.
pub struct KeyIndex {
    first_key: u64,
    entries: AlignedInts,
    row_count: u32,
}

impl KeyIndex {
    /// Encodes the block for strictly ascending `keys`. Returns `None` if there are no keys, or if
    /// they are too sparse.
    pub fn encode(keys: &[u64]) -> Option<BlockWriter> {
        let first_key = *keys.first()?;
        let last_index = keys.last()? - first_key;
        if last_index >= MAX_BITS_PER_ROW * keys.len() as u64 {
            return None;
        }

        let mut entries = vec![0_u64; (last_index / BITS_PER_ENTRY) as usize + 1];
        for key in keys {
            let index = key - first_key;
            entries[(index / BITS_PER_ENTRY) as usize] |= 1 << (index % BITS_PER_ENTRY);
        }
        let mut rank = 0;
        for entry in &mut entries {
            let key_count = u64::from(entry.count_ones());
            *entry |= rank << BITS_PER_ENTRY;
            rank += key_count;
        }

        let mut block = BlockWriter::new(Self::TAG);
        block.head.number(first_key);
        AlignedInts::encode(&mut block, entries);
        Some(block)
    }

    /// The row whose key has this ordinal.
    #[inline(always)]
    pub fn row(&self, key: u64) -> Result<Option<u32>> {
        // A key below the first one wraps around to an index that is too large.
        let index = key.wrapping_sub(self.first_key);
        if index / BITS_PER_ENTRY >= self.entries.count().into() {
            return Ok(None);
        }
        let entry = self.entries.get((index / BITS_PER_ENTRY) as u32)?;
        // The shift drops the bits of later keys, and leaves this key's bit at the top.
        let bits = (entry as u32) << (BITS_PER_ENTRY - 1 - index % BITS_PER_ENTRY);
        if bits.leading_zeros() > 0 {
            return Ok(None);
        }
        let row = (entry >> BITS_PER_ENTRY) + u64::from(bits.count_ones()) - 1;
        if row >= self.row_count.into() {
            return Err(self.entries.malformed("a key leads to no row"));
        }
        Ok(Some(row as u32))
    }
}

impl Block for KeyIndex {
    const TAG: Tag = Tag(*b"KMAP");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        Ok(Self {
            first_key: block.head.number()?,
            entries: AlignedInts::decode(block)?,
            row_count,
        })
    }
}
