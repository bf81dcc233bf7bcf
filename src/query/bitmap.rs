//! Bitmaps of ids, lowest bit first.

use multiversion::multiversion;

/// From one id in this many, it is quicker to go byte by byte, with no branch, than from id to id.
const DENSE: usize = 32;

/// For each byte, the places of its bits and their number.
static PLACES: ([[u32; 8]; 256], [u8; 256]) = {
    let (mut places, mut counts, mut index) = ([[0; 8]; 256], [0; 256], 0);
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte >> bit & 1 == 1 {
            places[byte][counts[byte] as usize] = bit as u32;
            counts[byte] += 1;
        }
        index += 1;
    }
    (places, counts)
};

pub(super) fn empty(universe: u32) -> Vec<u64> {
    vec![0; universe.div_ceil(64) as usize]
}

pub(super) fn of(universe: u32, ids: &[u32]) -> Vec<u64> {
    let mut words = empty(universe);
    ids.iter().for_each(|&id| insert(&mut words, id));
    words
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
pub(super) fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline]
pub(super) fn contains(words: &[u64], id: u32) -> bool {
    words
        .get(id as usize / 64)
        .is_some_and(|word| word >> (id % 64) & 1 == 1)
}

#[inline]
pub(super) fn insert(words: &mut [u64], id: u32) {
    words[id as usize / 64] |= 1 << (id % 64);
}

/// Adds the bitmap that `bytes` store.
pub(super) fn insert_stored(words: &mut [u64], bytes: &[u8], universe: u32) {
    let whole = bytes.chunks_exact(8);
    if let Some(last) = words.get_mut(whole.len()) {
        *last |= whole
            .remainder()
            .iter()
            .rfold(0, |word, &byte| word << 8 | u64::from(byte));
    }
    for (word, bytes) in words.iter_mut().zip(whole) {
        *word |= u64::from_le_bytes(bytes.try_into().expect("chunks are eight bytes long"));
    }
    clear_spare_bits(words, universe);
}

pub(super) fn clear_spare_bits(words: &mut [u64], universe: u32) {
    if let Some(last) = words.get_mut(universe as usize / 64) {
        *last &= (1 << (universe % 64)) - 1;
    }
}

#[inline]
pub(super) fn take_lowest_bit(word: &mut u64) -> u32 {
    let bit = word.trailing_zeros();
    *word &= word.wrapping_sub(1);
    bit
}

pub(super) fn to_ids(words: &[u64]) -> Vec<u32> {
    let count = count(words);
    if count * DENSE >= words.len() * 64 {
        dense_ids(words, count)
    } else {
        sparse_ids(words, count)
    }
}

/// Each byte writes eight ids, and the next writes over those that were too many.
#[multiversion(targets("x86_64+avx2"))]
fn dense_ids(words: &[u64], count: usize) -> Vec<u32> {
    let (mut ids, mut len, mut bases) = (vec![0; count + 64 + 8], 0, [0_u32; 8]);
    for word in words {
        let (room, mut written) = (&mut ids[len..][..64 + 8], 0);
        for byte in word.to_le_bytes().map(usize::from) {
            let eight: [u32; 8] = std::array::from_fn(|at| bases[at] + PLACES.0[byte][at]);
            room[written % 64..][..8].copy_from_slice(&eight);
            (written, bases) = (
                written + usize::from(PLACES.1[byte]),
                bases.map(|base| base + 8),
            );
        }
        len += written;
    }
    ids.truncate(count);
    ids
}

/// Finds the words that have a bit, 64 at a time, and takes several ids from each whether it has them or not, so that few
/// branches are hard to guess.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn sparse_ids(words: &[u64], count: usize) -> Vec<u32> {
    const AT_ONCE: usize = 4;
    let (mut ids, mut len) = (vec![0; count + AT_ONCE], 0);
    for (first, words) in (0..).step_by(64).zip(words.chunks(64)) {
        let mut used = words.iter().enumerate().fold(0, |used, (index, &word)| {
            used | u64::from(word != 0) << index
        });
        while used != 0 {
            let index = take_lowest_bit(&mut used);
            let (mut word, base, mut at) = (words[index as usize], (first + index) * 64, len);
            len += word.count_ones() as usize;
            while word != 0 {
                ids[at..][..AT_ONCE].fill_with(|| base + take_lowest_bit(&mut word));
                at += AT_ONCE;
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
    fn both_ways_give_the_ids_at_any_density() {
        for (universe, step) in [0, 1, 64, 257, 9000]
            .into_iter()
            .flat_map(|it| [1, 2, 7, 100, 5000].map(|by| (it, by)))
        {
            let (ids, mut words) = (Vec::from_iter((0..universe).step_by(step)), empty(universe));
            ids.iter().for_each(|&id| insert(&mut words, id));
            assert_eq!(
                [dense_ids(&words, ids.len()), sparse_ids(&words, ids.len())],
                [ids.clone(), ids]
            );
        }
    }
}
