//! Finds and alters the bytes of a pack's file.

use lorepack_format::PAGE_LEN;

/// The length of a file without the checksums at its end.
pub fn body_len(file: &[u8]) -> usize {
    lorepack_format::body_len(file.len())
}

/// Makes the checksums of an altered file right again.
pub fn reseal(file: &mut [u8]) {
    let (body, checksums) = file.split_at_mut(body_len(file));
    for (page, checksum) in body.chunks(PAGE_LEN).zip(checksums.chunks_mut(4)) {
        checksum.copy_from_slice(&crc32c::crc32c(page).to_le_bytes());
    }
}

/// The offset of the first `needle` in `file`.
pub fn find(file: &[u8], needle: &[u8]) -> usize {
    file.windows(needle.len())
        .position(|window| window == needle)
        .unwrap()
}

pub fn read_u32(file: &[u8], offset: usize) -> usize {
    let bytes = file[offset..offset + 4].try_into().unwrap();
    u32::from_le_bytes(bytes) as usize
}

/// The offset of the first block whose entry in the directory starts with `entry_start`.
pub fn block_offset(file: &[u8], entry_start: &[u8]) -> usize {
    // In an entry, 8 bytes that identify the block come before its offset.
    read_u32(file, find(file, entry_start) + 8)
}
