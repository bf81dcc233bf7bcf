use crate::{Block, BlockReader, BlockWriter, Ints, Result, Tag};

/// A table with more unused keys than this to each row has no direct index.
const MAX_SPREAD: u64 = 8;

/// Leads from the ordinal of a one-field key straight to its row.
pub struct KeyIndex {
    first_key: u64,
    /// For each ordinal from `first_key` on, zero if no row has it, and else one more than the unused ones before it.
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
        for (row, index) in (0..).zip(keys.iter().map(|key| (key - first_key) as u32)) {
            entries[index as usize] = index - row + 1;
        }
        let mut block = BlockWriter::new(Self::TAG);
        block.head.number(first_key);
        Ints::encode(&mut block, entries);
        Some(block)
    }

    /// The row whose key has this ordinal.
    #[inline(always)]
    pub fn row(&self, key: u64) -> Result<Option<u32>> {
        let index = key.wrapping_sub(self.first_key);
        if index >= self.entries.count().into() {
            return Ok(None);
        }
        let entry = self.entries.get(index as u32)?;
        match (index + 1).wrapping_sub(entry) {
            _ if entry == 0 => Ok(None),
            row if row < self.row_count.into() => Ok(Some(row as u32)),
            _ => Err(self.entries.malformed("a key leads to no row")),
        }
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
