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

/// Turns each block with this tag into one of an unknown kind. Only the tag's last letter changes,
/// so that the directory stays sorted.
pub fn with_unknown_blocks(file: &[u8], tag: &[u8; 4]) -> Vec<u8> {
    const BLOCK_COUNT_OFFSET: usize = 20;
    const DIRECTORY_OFFSET: usize = 24;
    const ENTRY_LEN: usize = 16;
    let mut file = file.to_vec();
    for block in 0..read_u32(&file, BLOCK_COUNT_OFFSET) {
        let entry = &mut file[DIRECTORY_OFFSET + ENTRY_LEN * block..];
        if entry.starts_with(tag) {
            entry[3] = b'Z';
        }
    }
    reseal(&mut file);
    file
}
