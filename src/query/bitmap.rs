//! Bitmaps of ids. Id `n` is bit `n % 64` of word `n / 64`, counting from the lowest bit.

use std::ops::Range;

use lorepack_format::{SET_BITS_SURPLUS, append_set_bits};
use multiversion::multiversion;

/// With at least one id in this many, decoding byte by byte is quicker than going from id to id.
const DENSE_RATIO: usize = 32;

pub(super) fn empty(universe: u32) -> Vec<u64> {
    vec![0; universe.div_ceil(64) as usize]
}

pub(super) fn full(universe: u32) -> Vec<u64> {
    let mut words = vec![u64::MAX; universe.div_ceil(64) as usize];
    clear_bits_past(&mut words, universe);
    words
}

pub(super) fn from_ids(universe: u32, ids: &[u32]) -> Vec<u64> {
    let mut words = empty(universe);
    insert_all(&mut words, ids);
    words
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
pub(super) fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline]
pub(super) fn contains(words: &[u64], id: u32) -> bool {
    match words.get(id as usize / 64) {
        Some(word) => (word >> (id % 64)) & 1 == 1,
        None => false,
    }
}

#[inline]
pub(super) fn insert_all(words: &mut [u64], ids: &[u32]) {
    for &id in ids {
        words[id as usize / 64] |= 1 << (id % 64);
    }
}

pub(super) fn insert_range(words: &mut [u64], ids: Range<u32>) {
    if ids.is_empty() {
        return;
    }
    let last_id = ids.end - 1;
    let from_first = u64::MAX << (ids.start % 64);
    let up_to_last = u64::MAX >> (63 - last_id % 64);
    match &mut words[ids.start as usize / 64..=last_id as usize / 64] {
        [only] => *only |= from_first & up_to_last,
        [first, middle @ .., last] => {
            *first |= from_first;
            middle.fill(u64::MAX);
            *last |= up_to_last;
        }
        [] => {}
    }
}

/// Passes over as many whole words as hold at most `id_count` ids. Returns the number of those
/// words, and of their ids.
#[multiversion(targets("x86_64+popcnt"))]
pub(super) fn skip(words: &[u64], id_count: usize) -> (usize, usize) {
    let mut skipped = 0;
    for (index, word) in words.iter().enumerate() {
        let with_word = skipped + word.count_ones() as usize;
        if with_word > id_count {
            return (index, skipped);
        }
        skipped = with_word;
    }
    (words.len(), skipped)
}

#[inline]
pub(super) fn remove(words: &mut [u64], id: u32) {
    words[id as usize / 64] &= !(1 << (id % 64));
}

/// Adds the ids of a bitmap that a pack stores as little-endian `bytes`.
pub(super) fn insert_stored(words: &mut [u64], bytes: &[u8], universe: u32) {
    let whole_words = bytes.chunks_exact(8);
    if let Some(last_word) = words.get_mut(whole_words.len()) {
        for (index, &byte) in whole_words.remainder().iter().enumerate() {
            *last_word |= u64::from(byte) << (8 * index);
        }
    }
    for (word, chunk) in words.iter_mut().zip(whole_words) {
        *word |= u64::from_le_bytes(chunk.try_into().expect("chunks are eight bytes long"));
    }
    // A damaged file could have bits set there.
    clear_bits_past(words, universe);
}

fn clear_bits_past(words: &mut [u64], universe: u32) {
    if let Some(last_word) = words.get_mut(universe as usize / 64) {
        *last_word &= (1 << (universe % 64)) - 1;
    }
}

/// Clears the lowest set bit, and returns its position, or 64 if the word is zero.
#[inline]
pub(super) fn take_lowest_bit(word: &mut u64) -> u32 {
    let bit = word.trailing_zeros();
    *word &= word.wrapping_sub(1);
    bit
}

/// The ids in ascending order.
pub(super) fn to_ids(words: &[u64]) -> Vec<u32> {
    let count = count(words);
    if count < words.len() * (64 / DENSE_RATIO) {
        return decode_sparse(words, count);
    }
    let mut ids = Vec::with_capacity(count + SET_BITS_SURPLUS);
    let word_at = |index| words.get(index).copied().unwrap_or(0);
    append_set_bits(words.len(), word_at, &mut ids);
    ids
}

/// Costs one comparison for each word, and one write of four ids for most words that are not zero.
/// Writing four whether there are so many or not avoids a branch that would be hard to predict.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn decode_sparse(words: &[u64], count: usize) -> Vec<u32> {
    const IDS_PER_WRITE: usize = 4;

    let mut ids = vec![0; count + IDS_PER_WRITE];
    let mut len = 0;
    for (chunk_start, chunk) in (0..).step_by(64).zip(words.chunks(64)) {
        // A mask of the words that are not zero skips the others without a branch for each.
        let mut nonzero_words = 0;
        for (index, &word) in chunk.iter().enumerate() {
            nonzero_words |= u64::from(word != 0) << index;
        }

        while nonzero_words != 0 {
            let index = take_lowest_bit(&mut nonzero_words);
            let mut word = chunk[index as usize];
            let base = (chunk_start + index) * 64;
            let mut write_at = len;
            len += word.count_ones() as usize;
            while word != 0 {
                ids[write_at..][..IDS_PER_WRITE].fill_with(|| base + take_lowest_bit(&mut word));
                write_at += IDS_PER_WRITE;
            }
        }
    }
    ids.truncate(count);
    ids
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dense_and_sparse_decoding_give_the_ids_at_any_density() {
        for universe in [0, 1, 64, 257, 9000] {
            for step in [1, 2, 7, 100, 5000] {
                let ids: Vec<u32> = (0..universe).step_by(step).collect();
                let words = from_ids(universe, &ids);
                assert_eq!(to_ids(&words), ids);
                assert_eq!(decode_sparse(&words, ids.len()), ids);
            }
        }
    }
}
