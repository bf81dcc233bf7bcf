//! The `KEYS` block: a direct-address table from dense keys to their rows.
//!
//! There is one entry for each ordinal from the first key to the last, so a lookup is one read. An
//! entry is 0 if no row has that key. Otherwise it is 1 plus the number of unused keys before it,
//! from which the row follows. That number is smaller than the row where few keys are unused, and
//! takes no bytes at all where none is.
//!
//! ```text
//! keys     7     9        12
//! entries  1  0  2  0  0  4
//! key 12 has index 5 and 3 unused keys before it, so it is in row 2
//! ```

use crate::{Block, BlockReader, BlockWriter, Ints, Result, Tag};

/// A table whose keys would need more entries than this for each row gets no direct index.
const MAX_ENTRIES_PER_ROW: u64 = 8;

/// Leads from the ordinal of a one-field key straight to its row.
pub struct KeyIndex {
    first_key: u64,
    /// One entry for each ordinal from `first_key` on.
    entries: Ints,
    row_count: u32,
}

impl KeyIndex {
    /// Encodes the block for strictly ascending `keys`. Returns `None` if there are no keys, or if
    /// they are too sparse.
    pub fn encode(keys: &[u64]) -> Option<BlockWriter> {
        let first_key = *keys.first()?;
        let last_index = keys.last()? - first_key;
        let max_entries = (MAX_ENTRIES_PER_ROW * keys.len() as u64).min(u32::MAX.into());
        if last_index >= max_entries {
            return None;
        }
        let mut entries = vec![0_u32; last_index as usize + 1];
        for (row, key) in keys.iter().enumerate() {
            let index = (key - first_key) as usize;
            let unused_before = index - row;
            entries[index] = unused_before as u32 + 1;
        }
        let mut block = BlockWriter::new(Self::TAG);
        block.head.number(first_key);
        Ints::encode(&mut block, entries);
        Some(block)
    }

    /// The row whose key has this ordinal.
    #[inline(always)]
    pub fn row(&self, key: u64) -> Result<Option<u32>> {
        // A key below the first one wraps around to an index that is too large.
        let index = key.wrapping_sub(self.first_key);
        if index >= self.entries.count().into() {
            return Ok(None);
        }
        let entry = self.entries.get(index as u32)?;
        if entry == 0 {
            return Ok(None);
        }
        let row = (index + 1).wrapping_sub(entry);
        if row >= self.row_count.into() {
            return Err(self.entries.malformed("a key leads to no row"));
        }
        Ok(Some(row as u32))
    }
}

impl Block for KeyIndex {
    const TAG: Tag = Tag(*b"KEYS");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        Ok(Self {
            first_key: block.head.number()?,
            entries: Ints::decode(block)?,
            row_count,
        })
    }
}
