//! Compresses bytes as one Zstandard frame, which can copy from a dictionary.

use std::io::{self, Read, Write};

use lorepack_format::MAX_FILE_LEN;

/// The base-2 logarithm of the largest window that a 32-bit machine can decode.
const MAX_WINDOW_LOG: u32 = 30;
/// The base-2 logarithm of the smallest window that Zstandard allows.
const MIN_WINDOW_LOG: u32 = 10;
/// Zstandard alone would let a small download ask for gigabytes. So the content of a frame is limited
/// to the length of its dictionary, plus this many bytes, plus [`MAX_RATIO`] times the frame's length.
const FREE_LEN: usize = 4 << 20;
const MAX_RATIO: usize = 256;

/// Compresses `bytes` at a Zstandard `level`. A frame that would be too short for them is padded.
pub(crate) fn compress(bytes: &[u8], dictionary: &[u8], level: i32) -> io::Result<Vec<u8>> {
    if bytes.len() as u64 > MAX_FILE_LEN {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut encoder = zstd::Encoder::with_ref_prefix(Vec::new(), level, dictionary)?;
    encoder.window_log(window_log(dictionary.len() + bytes.len()))?;
    encoder.long_distance_matching(true)?;
    encoder.set_pledged_src_size(Some(bytes.len() as u64))?;
    encoder.write_all(bytes)?;
    let mut frame = encoder.finish()?;
    frame.resize(frame.len().max(min_frame_len(bytes.len(), dictionary)), 0);
    Ok(frame)
}

/// The `len` bytes in `frame`. Neither is trusted.
pub(crate) fn decompress(frame: &[u8], dictionary: &[u8], len: usize) -> Option<Vec<u8>> {
    if len as u64 > MAX_FILE_LEN || frame.len() < min_frame_len(len, dictionary) {
        return None;
    }
    let mut decoder = zstd::Decoder::with_ref_prefix(frame, dictionary)
        .ok()?
        .single_frame();
    decoder
        .window_log_max(window_log(dictionary.len().saturating_add(len)))
        .ok()?;
    let mut bytes = Vec::new();
    decoder.take(len as u64).read_to_end(&mut bytes).ok()?;
    (bytes.len() == len).then_some(bytes)
}

fn min_frame_len(content_len: usize, dictionary: &[u8]) -> usize {
    content_len
        .saturating_sub(FREE_LEN + dictionary.len())
        .div_ceil(MAX_RATIO)
}

/// The base-2 logarithm of the smallest window that is larger than `len` bytes, within the limits.
pub(crate) fn window_log(len: usize) -> u32 {
    let bits = usize::BITS - len.leading_zeros();
    bits.clamp(MIN_WINDOW_LOG, MAX_WINDOW_LOG)
}
