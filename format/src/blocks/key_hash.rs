//! The `HASH` block: a perfect hash from a table's keys to their rows.
//!
//! The algorithm is hash-and-displace, as in CHD and PTHash. A key's hash selects a bucket, which
//! about three keys share. Each bucket stores a seed, and the hash and the seed together select a
//! slot, which holds a row number. The writer tries the seeds 0, 1, 2 and so on for each bucket,
//! until one sends all the bucket's keys to free slots. It places the largest buckets first, since
//! they are the hardest to fit.
//!
//! ```text
//! bucket {a, b}  seed 0 gives slots 2 and 0, both free   slots: b _ a _
//! bucket {c}     seed 0 gives slot 2, which is taken
//!                seed 1 gives slot 3, which is free      slots: b _ a c
//! ```
//!
//! The invariant is that no two of the table's keys share a slot. A key that is not in the table
//! also lands on some slot, so the caller must compare the key of the row that it gets.
//!
//! A lookup reads one seed and one slot, and never probes. Building sorts the keys, and then takes
//! expected linear time. For `n` keys the block has `n / 3` seeds and `9n / 8` slots.

use std::cmp::Reverse;

use byteorder::{ByteOrder, LE};

use crate::span::load;
use crate::{Block, BlockReader, BlockWriter, Ints, Result, Tag};

/// The average size of a bucket. Larger buckets would need fewer seeds, but longer searches.
const KEYS_PER_BUCKET: usize = 3;
/// There is one spare slot for this many keys, so that the last buckets soon find room.
const KEYS_PER_SPARE_SLOT: usize = 8;
/// The writer gives up on the whole index after trying this many seeds for one bucket.
const MAX_SEEDS: u64 = 1 << 16;
/// 2⁶⁴ divided by the golden ratio, as in Fibonacci hashing.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Leads from a key to the only row that can have it, by a hash-and-displace perfect hash.
///
/// It serves one-field keys that are strings, or too sparse for a [`KeyIndex`](super::KeyIndex).
pub struct KeyHash {
    /// The seed of each bucket.
    seeds: Ints,
    /// The row in each slot. A spare slot holds row 0.
    rows: Ints,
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
        if hashes.is_empty() {
            return None;
        }
        let bucket_count = hashes.len().div_ceil(KEYS_PER_BUCKET) as u32;
        let slot_count = hashes.len() + hashes.len().div_ceil(KEYS_PER_SPARE_SLOT);

        // `reduce` keeps the order of hashes, so sorting brings each bucket's keys together.
        let mut keys = Vec::with_capacity(hashes.len());
        for (row, &hash) in (0..).zip(hashes) {
            keys.push(HashedKey { hash, row });
        }
        keys.sort_unstable();
        let bucket_of = |key: &HashedKey| reduce(key.hash, bucket_count) as usize;
        let mut buckets: Vec<&[HashedKey]> =
            keys.chunk_by(|a, b| bucket_of(a) == bucket_of(b)).collect();
        buckets.sort_by_key(|bucket| Reverse(bucket.len()));

        let mut seeds = vec![0; bucket_count as usize];
        let mut slots = vec![None; slot_count];
        for bucket in buckets {
            seeds[bucket_of(&bucket[0])] = place(bucket, &mut slots)?;
        }

        let mut block = BlockWriter::new(Self::TAG);
        Ints::encode(&mut block, seeds);
        Ints::encode(&mut block, slots.into_iter().map(|row| row.unwrap_or(0)));
        Some(block)
    }

    /// The only row that can have the key with this hash. The caller must compare the two keys.
    #[inline(always)]
    pub fn candidate(&self, hash: u64) -> Result<u32> {
        let bucket = reduce(hash, self.seeds.count());
        let seed = self.seeds.get(bucket)?;
        let slot = slot_of(hash, seed, self.rows.count());
        self.rows.id(slot, self.row_count)
    }
}

/// A key that the writer has to place. Keys sort by hash.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HashedKey {
    hash: u64,
    row: u32,
}

/// Puts the rows of `bucket` into free slots, and returns the first seed that allows it.
fn place(bucket: &[HashedKey], slots: &mut [Option<u32>]) -> Option<u64> {
    (0..MAX_SEEDS).find(|&seed| try_place(bucket, seed, slots))
}

/// Puts the rows of `bucket` into the slots that `seed` gives them. If any of those is taken, it
/// leaves `slots` as they were and returns false.
fn try_place(bucket: &[HashedKey], seed: u64, slots: &mut [Option<u32>]) -> bool {
    let slot_count = slots.len() as u32;
    for (index, key) in bucket.iter().enumerate() {
        let slot = slot_of(key.hash, seed, slot_count) as usize;
        if slots[slot].is_some() {
            for placed in &bucket[..index] {
                slots[slot_of(placed.hash, seed, slot_count) as usize] = None;
            }
            return false;
        }
        slots[slot] = Some(key.row);
    }
    true
}

/// A folded multiply: the two halves of a 128-bit product, xored together.
#[inline]
fn mix(number: u64) -> u64 {
    let product = u128::from(number) * u128::from(MULTIPLIER);
    (product as u64) ^ ((product >> 64) as u64)
}

/// Maps a hash to a number below `count`, by scaling its top 32 bits. That avoids a division.
#[inline]
fn reduce(hash: u64, count: u32) -> u32 {
    (((hash >> 32) * u64::from(count)) >> 32) as u32
}

/// The slot that `seed` displaces a hash to.
#[inline]
fn slot_of(hash: u64, seed: u64, slot_count: u32) -> u32 {
    // The hashes in a bucket have similar top bits. Multiplying carries their lower bits upward.
    let seeded = hash ^ seed.wrapping_mul(MULTIPLIER);
    reduce(seeded.wrapping_mul(MULTIPLIER), slot_count)
}

impl Block for KeyHash {
    const TAG: Tag = Tag(*b"HASH");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        let seeds = Ints::decode(block)?;
        let rows = Ints::decode(block)?;
        Ok(Self {
            seeds,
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
