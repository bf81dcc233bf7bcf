//! Delta compression of one file: a Zstandard frame that can copy from the file's old version.
//!
//! Both versions are first rewritten as [`planes`]. Their checksums are left out and computed again
//! after decoding, since an insertion changes every later one. bsdiff gives deltas of about the
//! same size, but takes quadratic time on the long runs of zeros that planes have.

use std::io::{self, Read, Write};

use lorepack_format::{MAX_FILE_LEN, append_checksums, body_len};

use crate::planes;

const COMPRESSION_LEVEL: i32 = 19;
/// The base-2 logarithm of the largest window that a 32-bit machine can decode.
const MAX_WINDOW_LOG: u32 = 30;
/// The base-2 logarithm of the smallest window that Zstandard allows.
const MIN_WINDOW_LOG: u32 = 10;

/// The delta from the file `old` to the file `new`. `old` is empty for a file that is added.
pub(crate) fn encode(old: Vec<u8>, new: Vec<u8>) -> io::Result<Vec<u8>> {
    let old = into_planes(old);
    let new = into_planes(new);
    let mut encoder = zstd::Encoder::with_ref_prefix(Vec::new(), COMPRESSION_LEVEL, &old)?;
    encoder.window_log(window_log(old.len() + new.len()))?;
    encoder.long_distance_matching(true)?;
    encoder.set_pledged_src_size(Some(new.len() as u64))?;
    encoder.write_all(&new)?;
    encoder.finish()
}

/// Rebuilds the new file from `old` and `delta`.
///
/// `new_body_len` comes from the patch and is not trusted. The output only grows as the frame
/// yields bytes, so a false length reserves no memory for it.
pub(crate) fn decode(old: Vec<u8>, delta: &[u8], new_body_len: u32) -> io::Result<Vec<u8>> {
    if u64::from(new_body_len) > MAX_FILE_LEN {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let old = into_planes(old);
    let mut decoder = zstd::Decoder::with_ref_prefix(delta, &old)?.single_frame();
    decoder.window_log_max(window_log(old.len().saturating_add(new_body_len as usize)))?;

    let mut new = Vec::new();
    decoder.take(new_body_len.into()).read_to_end(&mut new)?;
    planes::join(&mut new);
    append_checksums(&mut new);
    Ok(new)
}

/// Drops a file's checksums, and rewrites its body as planes.
fn into_planes(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(body_len(file.len()));
    planes::split(&mut file);
    file
}

/// The base-2 logarithm of the smallest window that is larger than `len` bytes, within the limits.
fn window_log(len: usize) -> u32 {
    let bits = usize::BITS - len.leading_zeros();
    bits.clamp(MIN_WINDOW_LOG, MAX_WINDOW_LOG)
}
