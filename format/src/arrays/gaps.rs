//! Ascending ids, stored as bit-packed gaps (delta coding with binary packing, as in SIMD-BP128).
//!
//! An id's gap is the number of ids skipped since the previous one. A group of gaps is stored as
//! one byte that gives the bit width of its largest gap, and then every gap in that many bits.
//! Encoding and decoding take linear time, and a list is always decoded from its start.
//!
//! ```text
//! ids     5, 6, 9
//! gaps    5, 0, 2
//! stored  the width 3, and then 101, 000 and 010, from the lowest bit up
//! ```
//!
//! There are two sizes of group. A block has 128 gaps, interleaved over four SIMD lanes: lane `j`
//! has the gaps `j`, `j + 4` and so on, packed into the 32-bit words `j`, `j + 4` and so on. The
//! gaps after the last whole block are packed plainly, in chunks of up to 32.

use bitpacking::{BitPacker, BitPacker4x};

use crate::span::load;

const LANES: usize = 4;
/// The number of gaps in a full chunk, and in one lane of a block.
const CHUNK_LEN: usize = 32;
const BLOCK_LEN: usize = LANES * CHUNK_LEN;
/// The size in bytes of the words that the lanes are interleaved by.
const WORD_LEN: usize = 4;
const MAX_WIDTH: u8 = 32;

/// The widest block that the SIMD decoder is given. Its sums wrap at 2³², but 128 gaps of 24 bits
/// add at most 2³¹, and a block starts at 2³¹ at most. So the ids cannot wrap, and it is enough to
/// check the last one.
const MAX_SIMD_WIDTH: u8 = 24;

/// `bitpacking` reads words in native byte order, so it is only right on little-endian machines.
/// On WebAssembly it has no SIMD code, and would only add 127 KB of unrolled loops.
const USE_SIMD: bool = cfg!(all(target_endian = "little", not(target_family = "wasm")));

/// Appends the encoding of `ids`, which must be strictly ascending.
pub(super) fn encode(ids: &[u32], out: &mut Vec<u8>) {
    let mut gaps = Vec::with_capacity(ids.len());
    let mut next_id = 0;
    for &id in ids {
        gaps.push(id - next_id);
        next_id = id + 1;
    }

    let blocks = gaps.chunks_exact(BLOCK_LEN);
    let remainder = blocks.remainder();
    for block in blocks {
        encode_block(block, out);
    }
    for chunk in remainder.chunks(CHUNK_LEN) {
        let width = bit_width(chunk);
        out.push(width as u8);
        pack(chunk.iter(), width, out);
    }
}

fn encode_block(gaps: &[u32], out: &mut Vec<u8>) {
    let width = bit_width(gaps);
    out.push(width as u8);

    // Pack one lane after another. A lane has 32 gaps, so it fills exactly `width` words.
    let words_per_lane = width as usize;
    let mut lanes = Vec::with_capacity(WORD_LEN * BLOCK_LEN);
    for lane in 0..LANES {
        pack(gaps[lane..].iter().step_by(LANES), width, &mut lanes);
    }
    // Interleave the lanes word by word.
    for word in 0..words_per_lane {
        for lane in 0..LANES {
            let start = WORD_LEN * (lane * words_per_lane + word);
            out.extend(&lanes[start..start + WORD_LEN]);
        }
    }
}

/// The number of bits that the largest of `gaps` needs.
fn bit_width(gaps: &[u32]) -> u32 {
    let all_bits = gaps.iter().fold(0, |bits, gap| bits | gap);
    u32::BITS - all_bits.leading_zeros()
}

/// Appends each gap in `width` bits, lowest bit first, and pads the result to a whole byte.
fn pack<'a>(gaps: impl Iterator<Item = &'a u32>, width: u32, out: &mut Vec<u8>) {
    let mut pending = 0_u64;
    let mut pending_bits = 0;
    for &gap in gaps {
        pending |= u64::from(gap) << pending_bits;
        pending_bits += width;
        if pending_bits >= 32 {
            out.extend((pending as u32).to_le_bytes());
            pending >>= 32;
            pending_bits -= 32;
        }
    }
    let pending_bytes = pending_bits.div_ceil(8) as usize;
    out.extend(&pending.to_le_bytes()[..pending_bytes]);
}

/// Steps through the blocks and chunks of an encoded list.
struct Groups<'a> {
    /// The list's `len` bytes, followed by padding.
    padded: &'a [u8],
    len: usize,
    offset: usize,
}

impl<'a> Groups<'a> {
    /// Takes the next group, which has `gap_count` gaps. Returns its bit width and its packed gaps,
    /// followed by padding, or `None` if the width is invalid or the group is cut short.
    #[inline]
    fn take(&mut self, gap_count: usize) -> Option<(u8, &'a [u8])> {
        let width = *self.padded.get(self.offset)?;
        if width > MAX_WIDTH {
            return None;
        }
        let start = self.offset + 1;
        self.offset = start + (gap_count * usize::from(width)).div_ceil(8);
        if self.offset > self.len {
            return None;
        }
        Some((width, &self.padded[start..]))
    }
}

/// Appends the `count` ids that are encoded in the first `len` bytes of `padded`. Later bytes may
/// be loaded, but are masked away.
///
/// Returns `None` if the list is cut short, or if an id is not below `universe`.
#[inline]
pub(super) fn decode(
    padded: &[u8],
    len: usize,
    count: usize,
    universe: u32,
    ids: &mut Vec<u32>,
) -> Option<()> {
    let mut groups = Groups {
        padded,
        len,
        offset: 0,
    };
    // One more than the last id decoded. It has 64 bits, so that forged gaps cannot wrap it.
    let mut next_id = 0_u64;

    if count >= BLOCK_LEN {
        let simd = BitPacker4x::new();
        let start = ids.len();
        ids.reserve(count);
        ids.resize(start + count / BLOCK_LEN * BLOCK_LEN, 0);
        for block in ids[start..].chunks_exact_mut(BLOCK_LEN) {
            let (width, packed) = groups.take(BLOCK_LEN)?;
            if USE_SIMD && width <= MAX_SIMD_WIDTH {
                let previous_id = (next_id as u32).checked_sub(1);
                simd.decompress_strictly_sorted(previous_id, packed, block, width);
                next_id = u64::from(block[BLOCK_LEN - 1]) + 1;
            } else {
                next_id = decode_block_portably(packed, width, next_id, block);
            }
            // `MAX_SIMD_WIDTH` relies on the limit of 2³¹.
            if next_id > universe.min(1 << 31).into() {
                return None;
            }
        }
    }

    let mut remaining = count % BLOCK_LEN;
    while remaining > 0 {
        let gap_count = remaining.min(CHUNK_LEN);
        let (width, packed) = groups.take(gap_count)?;
        let mask = (1 << width) - 1;
        ids.extend((0..gap_count).map(|index| {
            let bit = index * usize::from(width);
            let gap = (load(packed, bit / 8) >> (bit % 8)) & mask;
            next_id += gap + 1;
            (next_id - 1) as u32
        }));
        remaining -= gap_count;
    }

    // The ids ascend, so they are all in range if the last one is.
    if next_id > universe.into() {
        return None;
    }
    Some(())
}

/// Decodes one block without SIMD. Returns one more than its last id.
fn decode_block_portably(packed: &[u8], width: u8, mut next_id: u64, ids: &mut [u32]) -> u64 {
    let mask = (1 << width) - 1;
    for (index, id) in ids.iter_mut().enumerate() {
        let lane = index % LANES;
        let lane_word =
            |word: usize| load(packed, WORD_LEN * (LANES * word + lane)) & u64::from(u32::MAX);
        // A gap can straddle two words of its lane.
        let bit = index / LANES * usize::from(width);
        let two_words = lane_word(bit / 32) | (lane_word(bit / 32 + 1) << 32);
        let gap = (two_words >> (bit % 32)) & mask;
        next_id += gap + 1;
        *id = (next_id - 1) as u32;
    }
    next_id
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ids with scattered gaps. One gap in each block needs exactly `width` bits.
    fn sample_ids(count: u32, width: u32) -> Vec<u32> {
        let mut ids = Vec::new();
        let mut next_id = 0;
        for index in 0..count {
            let gap = match index % 128 {
                77 => (1 << width) / 2,
                _ => index.wrapping_mul(0x9e37_79b9) % (1 << width.min(20)),
            };
            ids.push(next_id + gap);
            next_id += gap + 1;
        }
        ids
    }

    fn encoded(ids: &[u32]) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode(ids, &mut bytes);
        bytes
    }

    fn is_refused(bytes: &[u8], len: usize, count: usize, universe: u32) -> bool {
        decode(bytes, len, count, universe, &mut Vec::new()).is_none()
    }

    #[test]
    fn simd_and_portable_decoders_round_trip_at_every_width() {
        for count in [0, 1, 33, 127, 128, 300] {
            for width in 0..=29 {
                let ids = sample_ids(count, width);
                let bytes = encoded(&ids);

                // Decoding appends, so start with an id that is already there.
                let mut decoded = vec![7];
                let outcome = decode(&bytes, bytes.len(), ids.len(), 1 << 31, &mut decoded);
                assert_eq!(outcome, Some(()));
                assert_eq!(decoded[1..], ids, "{count} of width {width}");

                if let Some(first_block) = ids.get(..BLOCK_LEN) {
                    let mut portable = [0; BLOCK_LEN];
                    decode_block_portably(&bytes[1..], bytes[0], 0, &mut portable);
                    assert_eq!(portable, first_block, "{count} of width {width}");
                }
            }
        }
    }

    #[test]
    fn ids_that_are_cut_short_out_of_range_or_wrap_around_are_refused() {
        for ids in [sample_ids(128, 9), sample_ids(140, 9)] {
            let bytes = encoded(&ids);
            let last = ids[ids.len() - 1];
            assert!(is_refused(&bytes, bytes.len() - 1, ids.len(), last + 1));
            assert!(is_refused(&bytes, bytes.len(), ids.len(), last));
        }
        let wrapping = [&[32][..], &[0xff; 512]].concat();
        assert!(is_refused(&wrapping, 513, 128, u32::MAX));
    }
}
