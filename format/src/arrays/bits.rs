//! Numbers that are packed end to end, each from its lowest bit up.

use bitpacking::{BitPacker, BitPacker1x};

use crate::span::load;

/// `bitpacking` reads words in native byte order, so it is only right on little-endian machines.
/// On WebAssembly it has no SIMD code, and would only add over 100 KB of unrolled loops.
pub(super) const USE_BITPACKING: bool =
    cfg!(all(target_endian = "little", not(target_family = "wasm")));

/// One load of eight bytes holds this many bits wherever in a byte they start. A wider number takes
/// 64 bits, and starts at a whole byte.
pub(crate) const MAX_UNALIGNED_WIDTH: u8 = 56;

/// The width in which numbers up to `max` are stored.
pub(crate) fn width_of(max: u64) -> u8 {
    let width = (u64::BITS - max.leading_zeros()) as u8;
    if width > MAX_UNALIGNED_WIDTH {
        64
    } else {
        width
    }
}

pub(crate) fn is_valid_width(width: u64) -> bool {
    width <= MAX_UNALIGNED_WIDTH.into() || width == 64
}

/// Keeps the low `width` bits of a word.
#[inline]
pub(crate) const fn mask_of(width: u8) -> u64 {
    if width == 0 {
        0
    } else {
        u64::MAX >> (64 - width)
    }
}

/// The bits of `bytes` from number `bit` on. The caller masks away those that it does not want.
#[inline(always)]
pub(crate) fn load_bits(bytes: &[u8], bit: u64) -> u64 {
    load(bytes, (bit / 8) as usize) >> (bit % 8)
}

/// Fills `numbers` with the low 32 bits of the first 64 numbers in `bytes`.
#[inline(always)]
pub(super) fn unpack_64(bytes: &[u8], width: u8, numbers: &mut [u32; 64]) {
    if width == 0 {
        numbers.fill(0);
    } else if USE_BITPACKING && width <= 32 && bytes.len() >= 8 * usize::from(width) {
        let (first_half, second_half) = numbers.split_at_mut(BitPacker1x::BLOCK_LEN);
        let packer = BitPacker1x::new();
        let half_size = packer.decompress(bytes, first_half, width);
        packer.decompress(&bytes[half_size..], second_half, width);
    } else {
        for (index, number) in (0..).zip(numbers) {
            *number = (load_bits(bytes, index * u64::from(width)) & mask_of(width)) as u32;
        }
    }
}

/// Appends numbers to a buffer of bytes.
pub(crate) struct BitWriter<'a> {
    out: &'a mut Vec<u8>,
    /// The bits that do not fill a word yet.
    pending: u128,
    pending_len: u8,
}

impl<'a> BitWriter<'a> {
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self {
            out,
            pending: 0,
            pending_len: 0,
        }
    }

    /// `number` must fit in `width` bits.
    #[inline]
    pub fn push(&mut self, number: u64, width: u8) {
        self.pending |= u128::from(number) << self.pending_len;
        self.pending_len += width;
        if self.pending_len >= 64 {
            self.out.extend((self.pending as u64).to_le_bytes());
            self.pending >>= 64;
            self.pending_len -= 64;
        }
    }

    /// Pads what was written to a whole byte.
    #[inline]
    pub fn finish(self) {
        // Writing eight bytes and dropping the excess avoids a copy of variable length.
        let len = self.out.len() + usize::from(self.pending_len.div_ceil(8));
        self.out.extend((self.pending as u64).to_le_bytes());
        self.out.truncate(len);
    }
}
