//! A perfect hash, which gives each of a fixed set of keys a slot of its own.
//!
//! The algorithm is hash-and-displace, as in CHD and PTHash. A key's hash selects a bucket, which
//! about three keys share. Each bucket stores a seed, and the hash and the seed together select a
//! slot. The writer tries the seeds 0, 1, 2 and so on for each bucket,
//! until one sends all the bucket's keys to free slots. It places the largest buckets first, since
//! they are the hardest to fit.
//!
//! ```text
//! bucket {a, b}  seed 0 gives slots 2 and 0, both free   slots: b _ a _
//! bucket {c}     seed 0 gives slot 2, which is taken
//!                seed 1 gives slot 3, which is free      slots: b _ a c
//! ```
//!
//! The invariant is that no two keys of the set share a slot. Any other key also lands on some
//! slot, so the caller must compare the key that it finds there.
//!
//! A lookup reads one seed, and never probes. Building sorts the keys, and then takes
//! expected linear time. For `n` keys there are `n / 3` seeds and `9n / 8` slots.

use std::cmp::Reverse;

use super::AlignedInts;
use crate::{BlockReader, BlockWriter, Result};

/// The average size of a bucket. Larger buckets would need fewer seeds, but longer searches.
const KEYS_PER_BUCKET: usize = 3;
/// There is one spare slot for this many keys, so that the last buckets soon find room.
const KEYS_PER_SPARE_SLOT: usize = 8;
/// The writer gives up on the whole index after trying this many seeds for one bucket.
const MAX_SEEDS: u64 = 1 << 16;
/// 2⁶⁴ divided by the golden ratio, as in Fibonacci hashing.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Leads from a key's hash to the only slot that can have the key.
pub(crate) struct PerfectHash {
    /// The seed of each bucket.
    seeds: AlignedInts,
}

impl PerfectHash {
    pub fn decode(block: &mut BlockReader<'_>) -> Result<Self> {
        let seeds = AlignedInts::decode(block)?;
        Ok(Self { seeds })
    }

    #[inline(always)]
    pub fn slot(&self, hash: u64, slot_count: u32) -> Result<u32> {
        let bucket = reduce(hash, self.seeds.count());
        let seed = self.seeds.get(bucket)?;
        Ok(slot_of(hash, seed, slot_count))
    }
}

/// A perfect hash as the writer found it.
pub(crate) struct Placement {
    seeds: Vec<u64>,
    /// For each slot, the index of the key that is in it.
    pub slots: Vec<Option<u32>>,
}

impl Placement {
    /// Returns `None` if there are no keys, or if no seed fits some bucket, as when two keys have
    /// the same hash.
    pub fn new(hashes: &[u64]) -> Option<Self> {
        if hashes.is_empty() {
            return None;
        }
        let bucket_count = hashes.len().div_ceil(KEYS_PER_BUCKET) as u32;
        let slot_count = hashes.len() + hashes.len().div_ceil(KEYS_PER_SPARE_SLOT);

        // `reduce` keeps the order of hashes, so sorting brings each bucket's keys together.
        let mut keys = Vec::with_capacity(hashes.len());
        for (index, &hash) in (0..).zip(hashes) {
            keys.push(HashedKey { hash, index });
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

        Some(Self { seeds, slots })
    }

    /// Encodes the seeds. What the slots hold is for the caller to encode.
    pub fn encode(&self, block: &mut BlockWriter) {
        AlignedInts::encode(block, self.seeds.iter().copied());
    }
}

/// A key that the writer has to place. Keys sort by hash.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HashedKey {
    hash: u64,
    index: u32,
}

/// Puts the keys of `bucket` into free slots, and returns the first seed that allows it.
fn place(bucket: &[HashedKey], slots: &mut [Option<u32>]) -> Option<u64> {
    (0..MAX_SEEDS).find(|&seed| try_place(bucket, seed, slots))
}

/// Puts the keys of `bucket` into the slots that `seed` gives them. If any of those is taken, it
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
        slots[slot] = Some(key.index);
    }
    true
}

/// A folded multiply: the two halves of a 128-bit product, xored together.
#[inline]
pub(crate) fn mix(number: u64) -> u64 {
    let product = u128::from(number) * u128::from(MULTIPLIER);
    (product as u64) ^ ((product >> 64) as u64)
}

/// Maps a hash to a number below `count`, by scaling its top 32 bits. That avoids a division.
#[inline]
pub(crate) fn reduce(hash: u64, count: u32) -> u32 {
    (((hash >> 32) * u64::from(count)) >> 32) as u32
}

/// The slot that `seed` displaces a hash to.
#[inline]
fn slot_of(hash: u64, seed: u64, slot_count: u32) -> u32 {
    // The hashes in a bucket have similar top bits. Multiplying carries their lower bits upward.
    let seeded = hash ^ seed.wrapping_mul(MULTIPLIER);
    reduce(seeded.wrapping_mul(MULTIPLIER), slot_count)
}
