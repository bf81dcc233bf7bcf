//! Bitmaps of ids. Id `n` is bit `n % 64` of word `n / 64`, counting from the lowest bit.

use multiversion::multiversion;

/// With at least one id in this many, decoding byte by byte is quicker than going from id to id.
const DENSE_RATIO: usize = 32;

/// A lookup table that lists the set bits of every byte.
struct ByteTable {
    /// The positions of the byte's set bits, padded with zeros.
    positions: [[u32; 8]; 256],
    /// How many bits are set.
    counts: [u8; 256],
}

static BYTE_TABLE: ByteTable = {
    let mut positions = [[0; 8]; 256];
    let mut counts = [0; 256];
    // A constant cannot use `for`.
    let mut byte = 0;
    while byte < 256 {
        let mut bit = 0;
        while bit < 8 {
            if (byte >> bit) & 1 == 1 {
                positions[byte][counts[byte] as usize] = bit;
                counts[byte] += 1;
            }
            bit += 1;
        }
        byte += 1;
    }
    ByteTable { positions, counts }
};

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

/// Bitmap decoding: lists the ids in ascending order.
///
/// The plain loop takes a branch for each bit, which is hard to predict. So both decoders write a
/// fixed number of ids at a time, whether there are so many or not, and advance by the true number.
///
/// Invariant: the output is right up to the write position. The next write overwrites the surplus
/// beyond it, and the last surplus falls in spare room that is cut off at the end.
///
/// ```text
/// byte 0 has bits 1 and 5:  write [1 5 0 0 0 0 0 0] at 0, and advance by 2
/// byte 1 has bit 2:         write [10 8 8 8 8 8 8 8] at 2, and advance by 1
/// cut to 3 ids:             [1 5 10]
/// ```
pub(super) fn to_ids(words: &[u64]) -> Vec<u32> {
    let count = count(words);
    if count * DENSE_RATIO >= words.len() * 64 {
        decode_dense(words, count)
    } else {
        decode_sparse(words, count)
    }
}

/// Costs one table lookup and one write of eight ids for each byte of the bitmap.
#[multiversion(targets("x86_64+avx2"))]
fn decode_dense(words: &[u64], count: usize) -> Vec<u32> {
    /// The most that one word writes: its 64 ids, and the surplus of its last byte.
    const ROOM_PER_WORD: usize = 64 + 8;

    let mut ids = vec![0; count + ROOM_PER_WORD];
    let mut len = 0;
    // The id of the current byte's first bit, in all eight lanes of a vector.
    let mut bases = [0_u32; 8];
    for word in words {
        let output = &mut ids[len..][..ROOM_PER_WORD];
        let mut written = 0;
        for byte in word.to_le_bytes().map(usize::from) {
            let positions = &BYTE_TABLE.positions[byte];
            let byte_ids: [u32; 8] = std::array::from_fn(|lane| bases[lane] + positions[lane]);
            // `written` is at most 56 here. The `% 64` only lets the compiler drop a bounds check.
            output[written % 64..][..8].copy_from_slice(&byte_ids);
            written += usize::from(BYTE_TABLE.counts[byte]);
            bases = bases.map(|base| base + 8);
        }
        len += written;
    }
    ids.truncate(count);
    ids
}

/// Costs one comparison for each word, and one write of four ids for most words that are not zero.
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
                assert_eq!(decode_dense(&words, ids.len()), ids);
                assert_eq!(decode_sparse(&words, ids.len()), ids);
            }
        }
    }
}
