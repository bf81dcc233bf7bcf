//! Rising ids as bit-packed gaps: whole blocks in four lanes, for vector code, and the rest in small chunks.

use bitpacking::{BitPacker, BitPacker4x};

use crate::span::load;

const LANES: usize = 4;
/// The gaps of a chunk, and of one lane of a block.
const CHUNK: usize = 32;
const BLOCK: usize = LANES * CHUNK;
/// A block of gaps this narrow cannot take ids past 2³², so they rise if the last one is in range.
const NARROW: u8 = 24;
/// It reads words in the machine's own byte order. For WebAssembly, `bitpacking` has only 127 KB of unrolled loops.
const HAS_VECTOR_CODE: bool = cfg!(all(target_endian = "little", not(target_family = "wasm")));

pub(super) fn encode(ids: &[u32], out: &mut Vec<u8>) {
    let mut next = 0;
    let gaps: Vec<u32> = ids
        .iter()
        .map(|&id| id - std::mem::replace(&mut next, id + 1))
        .collect();
    let width_of =
        |gaps: &[u32]| u32::BITS - gaps.iter().fold(0, |all, gap| all | gap).leading_zeros();
    let blocks = gaps.chunks_exact(BLOCK);
    for block in blocks.clone() {
        let (width, mut lanes) = (width_of(block), Vec::with_capacity(4 * BLOCK));
        (0..LANES).for_each(|lane| pack(block[lane..].iter().step_by(LANES), width, &mut lanes));
        out.push(width as u8);
        for word in 0..width as usize {
            (0..LANES)
                .for_each(|lane| out.extend(&lanes[4 * (lane * width as usize + word)..][..4]));
        }
    }
    for chunk in blocks.remainder().chunks(CHUNK) {
        out.push(width_of(chunk) as u8);
        pack(chunk.iter(), width_of(chunk), out);
    }
}

fn pack<'a>(gaps: impl Iterator<Item = &'a u32>, width: u32, out: &mut Vec<u8>) {
    let (mut pending, mut pending_bits) = (0_u64, 0);
    for &gap in gaps {
        pending |= u64::from(gap) << pending_bits;
        pending_bits += width;
        if pending_bits >= 32 {
            out.extend((pending as u32).to_le_bytes());
            (pending, pending_bits) = (pending >> 32, pending_bits - 32);
        }
    }
    out.extend(&pending.to_le_bytes()[..pending_bits.div_ceil(8) as usize]);
}

/// Appends the `count` ids in the first `len` of `bytes`, whose others are only loaded to be masked away.
/// `None` if they are cut short or not all below `universe`.
#[inline]
pub(super) fn decode(
    (len, bytes): (usize, &[u8]),
    count: usize,
    universe: u32,
    ids: &mut Vec<u32>,
) -> Option<()> {
    let (mut at, mut next) = (0, 0_u64);
    let mut take = |gaps: usize| {
        let (width, start) = (*bytes.get(at).filter(|&&width| width <= 32)?, at + 1);
        at = start + (gaps * usize::from(width)).div_ceil(8);
        (at <= len).then(|| (width, &bytes[start..]))
    };
    if count >= BLOCK {
        let (start, vectors) = (ids.len(), BitPacker4x::new());
        ids.reserve(count);
        ids.resize(start + count / BLOCK * BLOCK, 0);
        for block in ids[start..].chunks_exact_mut(BLOCK) {
            let (width, packed) = take(BLOCK)?;
            next = if width <= NARROW && HAS_VECTOR_CODE {
                vectors.decompress_strictly_sorted(
                    (next as u32).checked_sub(1),
                    packed,
                    block,
                    width,
                );
                u64::from(block[BLOCK - 1]) + 1
            } else {
                decode_block(packed, width, next, block)
            };
            (next <= universe.min(1 << 31).into()).then_some(())?;
        }
    }
    let mut left = count % BLOCK;
    while left > 0 {
        let gaps = left.min(CHUNK);
        let (width, packed) = take(gaps)?;
        ids.extend((0..gaps).map(|index| {
            let bit = index * usize::from(width);
            next += 1 + (load(packed, bit / 8) >> (bit % 8) & ((1 << width) - 1));
            (next - 1) as u32
        }));
        left -= gaps;
    }
    (next <= universe.into()).then_some(())
}

/// The portable twin of the vector code. It gives the number after the last id.
fn decode_block(packed: &[u8], width: u8, mut next: u64, ids: &mut [u32]) -> u64 {
    for (index, id) in ids.iter_mut().enumerate() {
        let bit = index / LANES * usize::from(width);
        let word = |number: usize| {
            load(packed, 4 * (LANES * number + index % LANES)) & u64::from(u32::MAX)
        };
        next +=
            1 + ((word(bit / 32) | word(bit / 32 + 1) << 32) >> (bit % 32) & ((1 << width) - 1));
        *id = (next - 1) as u32;
    }
    next
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ids whose gaps are scattered, and one of which in each block takes `width` bits.
    fn ids(count: u32, width: u32) -> Vec<u32> {
        let gap = |index: u32| match index % 128 {
            77 => (1 << width) / 2,
            _ => index.wrapping_mul(0x9e37_79b9) % (1 << width.min(20)),
        };
        (0..count)
            .scan(0, |next, index| {
                Some(std::mem::replace(next, *next + gap(index) + 1) + gap(index))
            })
            .collect()
    }

    fn encoded(ids: &[u32]) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode(ids, &mut bytes);
        bytes
    }

    #[test]
    fn the_vector_code_and_its_twin_give_back_the_ids_at_every_width() {
        for (count, width) in [0, 1, 33, 127, 128, 300]
            .into_iter()
            .flat_map(|count| (0..=29).map(move |it| (count, it)))
        {
            let (ids, mut decoded, mut twin) = (ids(count, width), vec![7], [0; BLOCK]);
            let bytes = encoded(&ids);
            assert_eq!(
                decode((bytes.len(), &bytes), ids.len(), 1 << 31, &mut decoded),
                Some(())
            );
            assert_eq!(decoded[1..], ids, "{count} of width {width}");
            if let Some(block) = ids.get(..BLOCK) {
                decode_block(&bytes[1..], bytes[0], 0, &mut twin);
                assert_eq!(twin, block, "{count} of width {width}");
            }
        }
    }

    #[test]
    fn ids_that_are_cut_short_out_of_range_or_wrap_around_are_refused() {
        for ids in [ids(128, 9), ids(140, 9)] {
            let (bytes, last) = (encoded(&ids), ids[ids.len() - 1]);
            assert_eq!(
                decode(
                    (bytes.len() - 1, &bytes),
                    ids.len(),
                    last + 1,
                    &mut Vec::new()
                ),
                None
            );
            assert_eq!(
                decode((bytes.len(), &bytes), ids.len(), last, &mut Vec::new()),
                None
            );
        }
        let wrapping = [&[32][..], &[0xff; 512]].concat();
        assert_eq!(
            decode((513, &wrapping), 128, u32::MAX, &mut Vec::new()),
            None
        );
    }
}
