use std::cmp::Reverse;

use byteorder::{ByteOrder, LE};

use crate::span::load;
use crate::{Block, BlockReader, BlockWriter, Ints, Result, Tag};

const KEYS_IN_BUCKET: usize = 3;
/// There is a spare slot for this many keys, so that the last buckets soon find room.
const KEYS_TO_SPARE_SLOT: usize = 8;
const MOST_SEEDS: u64 = 1 << 16;
/// 2⁶⁴ over the golden ratio.
const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Leads from a one-field key that is sparse or a string to the only row that can have it: a perfect hash. Keys fall into
/// buckets, and each bucket has the seed that sends its keys to slots of their own.
pub struct KeyHash {
    seeds: Ints,
    /// A row for each slot.
    rows: Ints,
    row_count: u32,
}

impl KeyHash {
    /// The hash of a key that is not a string.
    #[inline]
    pub fn of_ordinal(ordinal: u64) -> u64 {
        // Once is not enough for keys a Fibonacci number apart.
        mix(mix(ordinal))
    }

    /// The hash of a string key.
    #[inline]
    pub fn of_string(string: &[u8]) -> u64 {
        let last = load(string, string.len().saturating_sub(8));
        let words = string.chunks_exact(8).map(LE::read_u64);
        mix(words.fold(mix(string.len() as u64), |hash, word| mix(hash ^ word)) ^ last)
    }

    /// Encodes the block from the hash of each row's key, unless there is none or they cannot be told apart.
    pub fn encode(hashes: &[u64]) -> Option<BlockWriter> {
        let bucket_count = hashes.len().div_ceil(KEYS_IN_BUCKET) as u32;
        let slot_count = (hashes.len() + hashes.len().div_ceil(KEYS_TO_SPARE_SLOT)) as u32;
        let mut keys: Vec<(u64, u32)> = hashes.iter().copied().zip(0..).collect();
        keys.sort_unstable();
        let mut buckets: Vec<_> = keys
            .chunk_by(|a, b| scale(a.0, bucket_count) == scale(b.0, bucket_count))
            .collect();
        buckets.sort_by_key(|bucket| Reverse(bucket.len()));

        let (mut seeds, mut rows) = (
            vec![0; bucket_count as usize],
            vec![None; slot_count as usize],
        );
        for bucket in buckets {
            let slots = |seed| {
                bucket
                    .iter()
                    .map(move |&(hash, row)| (slot(hash, seed, slot_count) as usize, row))
            };
            let try_seed = |&seed: &u64| {
                let placed = slots(seed)
                    .take_while(|&(slot, row)| *rows[slot].get_or_insert(row) == row)
                    .count();
                if placed < bucket.len() {
                    slots(seed)
                        .take(placed)
                        .for_each(|(slot, _)| rows[slot] = None);
                }
                placed == bucket.len()
            };
            seeds[scale(bucket[0].0, bucket_count) as usize] = (0..MOST_SEEDS).find(try_seed)?;
        }
        let mut block = BlockWriter::new(Self::TAG);
        Ints::encode(&mut block, seeds);
        Ints::encode(&mut block, rows.into_iter().map(Option::unwrap_or_default));
        (!hashes.is_empty()).then_some(block)
    }

    /// The row that has the key with this hash, if any row does. The caller must compare the two keys.
    #[inline(always)]
    pub fn candidate(&self, hash: u64) -> Result<u32> {
        let seed = self.seeds.get(scale(hash, self.seeds.count()))?;
        self.rows
            .id(slot(hash, seed, self.rows.count()), self.row_count)
    }
}

#[inline]
fn mix(number: u64) -> u64 {
    let product = u128::from(number) * u128::from(ODD);
    product as u64 ^ (product >> 64) as u64
}

/// From a hash to a number below `count`.
#[inline]
fn scale(hash: u64, count: u32) -> u32 {
    (((hash >> 32) * u64::from(count)) >> 32) as u32
}

#[inline]
fn slot(hash: u64, seed: u64, count: u32) -> u32 {
    scale((hash ^ seed.wrapping_mul(ODD)).wrapping_mul(ODD), count)
}

impl Block for KeyHash {
    const TAG: Tag = Tag(*b"HASH");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        Ok(Self {
            seeds: Ints::decode(block)?,
            rows: Ints::decode(block)?,
            row_count,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_follow_a_pattern_get_a_hash_and_equal_hashes_none() {
        for (count, stride) in [1, 2, 3, 10, 5000]
            .into_iter()
            .flat_map(|it| [9, 1000, 6765, 1 << 20, 1 << 44].map(|by| (it, by)))
        {
            let ordinals = Vec::from_iter((0..count).map(|key| KeyHash::of_ordinal(key * stride)));
            let strings = Vec::from_iter(
                (0..count).map(|key| KeyHash::of_string(format!("i{}", key * stride).as_bytes())),
            );
            assert!(
                KeyHash::encode(&ordinals).is_some() && KeyHash::encode(&strings).is_some(),
                "{count} by {stride}"
            );
        }
        assert!(KeyHash::encode(&[5, 5]).is_none() && KeyHash::encode(&[]).is_none());
    }
}
