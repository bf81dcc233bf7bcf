//! The `HASH` block: a perfect hash from a table's keys to their rows.

use byteorder::{ByteOrder, LE};

use crate::arrays::{AlignedInts, PerfectHash, Placement, mix};
use crate::span::load;
use crate::{Block, BlockReader, BlockWriter, Result, Tag};

/// Leads from a key to the only row that can have it.
///
/// It serves one-field keys that are strings, or too sparse for a [`KeyIndex`](super::KeyIndex).
pub struct KeyHash {
    hash: PerfectHash,
    /// The row in each slot. A spare slot holds row 0.
    rows: AlignedInts,
    row_count: u32,
}

impl KeyHash {
    /// The hash of a key that is not a string.
    #[inline]
    pub fn of_ordinal(ordinal: u64) -> u64 {
        // One round of mixing does not separate keys that are a Fibonacci number apart.
        mix(mix(ordinal))
    }

    /// The hash of a string key.
    #[inline]
    pub fn of_string(string: &[u8]) -> u64 {
        // The last eight bytes cover whatever is left after the whole words.
        let last_word = load(string, string.len().saturating_sub(8));
        let mut hash = mix(string.len() as u64);
        for word in string.chunks_exact(8) {
            hash = mix(hash ^ LE::read_u64(word));
        }
        mix(hash ^ last_word)
    }

    /// Encodes the block from the hash of each row's key.
    ///
    /// Returns `None` if there are no rows, or if no seed fits some bucket, as when two keys have
    /// the same hash. Readers then search the sorted rows.
    pub fn encode(hashes: &[u64]) -> Option<BlockWriter> {
        let placement = Placement::new(hashes)?;
        let mut block = BlockWriter::new(Self::TAG);
        placement.encode(&mut block);
        AlignedInts::encode(
            &mut block,
            placement.slots.iter().map(|row| row.unwrap_or(0)),
        );
        Some(block)
    }

    /// The only row that can have the key with this hash. The caller must compare the two keys.
    #[inline(always)]
    pub fn candidate(&self, hash: u64) -> Result<u32> {
        self.row_in(self.slot(hash)?)
    }

    /// The first half of [`candidate`](Self::candidate).
    #[inline(always)]
    pub fn slot(&self, hash: u64) -> Result<u32> {
        self.hash.slot(hash, self.rows.count())
    }

    /// The second half of [`candidate`](Self::candidate).
    #[inline(always)]
    pub fn row_in(&self, slot: u32) -> Result<u32> {
        let row = self.rows.get(slot)?;
        if row >= self.row_count.into() {
            return Err(self.rows.malformed("a key leads to no row"));
        }
        Ok(row as u32)
    }
}

impl Block for KeyHash {
    const TAG: Tag = Tag(*b"HASH");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        let hash = PerfectHash::decode(block)?;
        let rows = AlignedInts::decode(block)?;
        Ok(Self {
            hash,
            rows,
            row_count,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evenly_spaced_keys_get_a_perfect_hash() {
        for count in [1, 2, 3, 10, 5000] {
            // 6765 is a Fibonacci number.
            for stride in [9, 1000, 6765, 1 << 20, 1 << 44] {
                let mut ordinals = Vec::new();
                let mut strings = Vec::new();
                for index in 0..count {
                    let key: u64 = index * stride;
                    ordinals.push(KeyHash::of_ordinal(key));
                    strings.push(KeyHash::of_string(format!("i{key}").as_bytes()));
                }
                assert!(KeyHash::encode(&ordinals).is_some(), "{count} by {stride}");
                assert!(KeyHash::encode(&strings).is_some(), "{count} by {stride}");
            }
        }
    }

    #[test]
    fn equal_hashes_and_empty_tables_get_no_block() {
        assert!(KeyHash::encode(&[5, 5]).is_none());
        assert!(KeyHash::encode(&[]).is_none());
    }
}
