use crate::{Block, BlockReader, BlockWriter, Ints, Result, Tag};

/// A table with more unused keys than this to each row has no direct index.
const MAX_SPREAD: u64 = 8;

/// Leads from the ordinal of a one-field key straight to its row. Without it, the sorted rows are searched.
pub struct KeyIndex {
    first_key: u64,
    /// For each ordinal from `first_key` on, its row plus one, or zero.
    entries: Ints,
    row_count: u32,
}

impl KeyIndex {
    /// Encodes the block for strictly rising `keys`, if they are dense enough to deserve it.
    pub fn encode(keys: &[u64]) -> Option<BlockWriter> {
        let first_key = *keys.first()?;
        let spread = keys.last()? - first_key;
        if spread >= (MAX_SPREAD * keys.len() as u64).min(u32::MAX.into()) {
            return None;
        }
        let mut entries = vec![0_u32; spread as usize + 1];
        (1..).zip(keys).for_each(|(entry, key)| entries[(key - first_key) as usize] = entry);
        let mut block = BlockWriter::new(Self::TAG);
        block.head.number(first_key);
        Ints::encode(&mut block, entries);
        Some(block)
    }

    /// The row whose key has this ordinal.
    #[inline]
    pub fn row(&self, key: u64) -> Result<Option<u32>> {
        match key.checked_sub(self.first_key) {
            Some(index) if index < self.entries.count().into() => {
                Ok(self.entries.id(index as u32, self.row_count.saturating_add(1))?.checked_sub(1))
            }
            _ => Ok(None),
        }
    }
}

impl Block for KeyIndex {
    const TAG: Tag = Tag(*b"KEYS");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        Ok(Self { first_key: block.head.number()?, entries: Ints::decode(block)?, row_count })
    }
}
