//! One file as a Zstandard frame that can copy from its older version.
//!
//! Checksums are left out and worked out again, since all those after an insertion change. bsdiff gives deltas of about
//! the same size, but is quadratic on the long runs of zeros in [`planes`].

use std::io::{self, Read, Write};

use lorepack_format::{MAX_FILE_LEN, append_checksums, body_len};

use crate::planes;

const LEVEL: i32 = 19;
/// The widest window that a 32-bit machine can decode.
const MAX_WINDOW_LOG: u32 = 30;
const MIN_WINDOW_LOG: u32 = 10;

pub(crate) fn encode(old: Vec<u8>, new: Vec<u8>) -> io::Result<Vec<u8>> {
    let (old, new) = (prepared(old), prepared(new));
    let mut encoder = zstd::Encoder::with_ref_prefix(Vec::new(), LEVEL, &old)?;
    encoder.window_log(window_log(old.len() + new.len()))?;
    encoder.long_distance_matching(true)?;
    encoder.set_pledged_src_size(Some(new.len() as u64))?;
    encoder.write_all(&new)?;
    encoder.finish()
}

/// Memory is taken as the frame yields bytes, so `len` can claim anything.
pub(crate) fn decode(old: Vec<u8>, delta: &[u8], len: u32) -> io::Result<Vec<u8>> {
    if u64::from(len) > MAX_FILE_LEN {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let (old, mut new) = (prepared(old), Vec::new());
    let mut decoder = zstd::Decoder::with_ref_prefix(delta, &old)?.single_frame();
    decoder.window_log_max(window_log(old.len().saturating_add(len as usize)))?;
    decoder.take(len.into()).read_to_end(&mut new)?;
    planes::join(&mut new);
    append_checksums(&mut new);
    Ok(new)
}

fn prepared(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(body_len(file.len()));
    planes::split(&mut file);
    file
}

fn window_log(len: usize) -> u32 {
    (usize::BITS - len.leading_zeros()).clamp(MIN_WINDOW_LOG, MAX_WINDOW_LOG)
}
