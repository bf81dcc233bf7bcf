//! Applies the delta of a patch in format 1, which is between the bytes of two files.
//!
//! It is a Zstandard frame that can copy from the file's old version. Both versions are first
//! rewritten as [`planes`], and their checksums are left out.

mod layout;
mod planes;

use std::io;

use lorepack_format::{MAX_FILE_LEN, append_checksums, body_len};

use crate::frame;

/// Rebuilds the new file from `old` and `delta`.
///
/// `new_body_len` comes from the patch and is not trusted. The output only grows as the frame
/// yields bytes, so a false length reserves no memory for it.
pub(crate) fn decode(old: Vec<u8>, delta: &[u8], new_body_len: u32) -> io::Result<Vec<u8>> {
    if u64::from(new_body_len) > MAX_FILE_LEN {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let old = into_planes(old);
    let mut new = frame::decode_up_to(delta, &old, new_body_len as usize)?;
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
