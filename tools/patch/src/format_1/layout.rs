//! Finds the arrays in a file's body, so that [`planes`](crate::planes) can rewrite them.
//!
//! This is part of the patch format, and launchers of any age must agree on it. So it reads the
//! directory and the heads by itself, without `lorepack-format`, and a new kind of block can only
//! be added here with a new version of the patch format.

use std::ops::Range;

const BLOCK_COUNT_OFFSET: usize = 20;
const DIRECTORY_OFFSET: usize = 24;
const ENTRY_LEN: usize = 16;
/// The size of the number that starts a block and gives the length of its head.
const HEAD_LEN_SIZE: usize = 4;

/// An array of fixed-width elements that is not empty.
pub(crate) struct Array {
    /// Where the array lies in the body.
    pub bytes: Range<usize>,
    /// The size of one element in bytes.
    pub width: usize,
}

/// One of the things that a block's head describes.
#[derive(Clone, Copy)]
enum Part {
    /// A number that has no bytes after the head.
    Number,
    /// Fixed-width rows, each of which counts as one element.
    Rows,
    /// An array of numbers, or the bounds of ranges.
    Ints,
    /// An array of bounds, followed by a heap that is left as it is.
    Blobs,
}

/// The parts of a block with this tag, in order. Other blocks are left as they are.
fn parts_of(tag: &[u8]) -> &'static [Part] {
    use Part::{Blobs, Ints, Number, Rows};
    match tag {
        b"ROWS" => &[Rows],
        b"LIST" | b"HASH" => &[Ints, Ints],
        b"VALS" => &[Ints, Ints, Ints],
        b"KEYS" => &[Number, Ints],
        b"STRS" => &[Blobs],
        b"TEXT" => &[Ints, Ints, Blobs],
        b"FOLD" => &[Blobs, Ints, Ints],
        b"GRAM" => &[Ints, Blobs],
        b"WORD" => &[Blobs, Blobs, Ints, Blobs],
        _ => &[],
    }
}

/// A directory entry. Entries sort by their place in the file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BlockEntry<'a> {
    start: usize,
    len: usize,
    tag: &'a [u8],
}

/// The arrays in `body`. Returns `None` if blocks overlap, or are shorter than their heads say.
pub(crate) fn find_arrays(body: &[u8]) -> Option<Vec<Array>> {
    let block_count = read_u32(body, BLOCK_COUNT_OFFSET)?;
    let directory_len = block_count.checked_mul(ENTRY_LEN)?;
    let directory_end = directory_len.checked_add(DIRECTORY_OFFSET)?;
    let directory = body.get(DIRECTORY_OFFSET..directory_end)?;

    let mut blocks = Vec::new();
    for entry in directory.chunks_exact(ENTRY_LEN) {
        blocks.push(BlockEntry {
            start: read_u32(entry, 8)?,
            len: read_u32(entry, 12)?,
            tag: &entry[..4],
        });
    }
    blocks.sort_unstable();

    let mut arrays = Vec::new();
    let mut previous_end = directory_end;
    for entry in blocks {
        // If blocks overlapped, rewriting an array could change a head, and could not be undone.
        if entry.start < previous_end {
            return None;
        }
        let end = entry.start.checked_add(entry.len)?;
        let block = body.get(entry.start..end)?;
        let head_len = read_u32(block, 0)?;
        let (mut head, mut unclaimed) = block[HEAD_LEN_SIZE..].split_at_checked(head_len)?;
        for &part in parts_of(entry.tag) {
            let size = read_part(part, &mut head)?;
            let array_start = end - unclaimed.len();
            let array_len = size.count.checked_mul(size.width)?;
            unclaimed = unclaimed.get(array_len.checked_add(size.heap_len)?..)?;
            if array_len > 0 {
                arrays.push(Array {
                    bytes: array_start..array_start + array_len,
                    width: size.width,
                });
            }
        }
        previous_end = end;
    }
    Some(arrays)
}

/// The room that a part takes after the head: `count` elements of `width` bytes, and then a heap.
#[derive(Default)]
struct PartSize {
    count: usize,
    width: usize,
    heap_len: usize,
}

/// Takes the description of one part off the front of `head`.
fn read_part(part: Part, head: &mut &[u8]) -> Option<PartSize> {
    match part {
        Part::Number => {
            take_varint(head)?;
            Some(PartSize::default())
        }
        Part::Rows => {
            let count = take_size(head)?;
            let width = take_size(head)?;
            Some(PartSize {
                count,
                width,
                heap_len: 0,
            })
        }
        Part::Ints => {
            let count = take_size(head)?;
            let width = take_size(head)?;
            let _base = take_varint(head)?;
            let _step = take_varint(head)?;
            Some(PartSize {
                count,
                width,
                heap_len: 0,
            })
        }
        Part::Blobs => {
            let heap_len = take_size(head)?;
            let bounds = read_part(Part::Ints, head)?;
            Some(PartSize { heap_len, ..bounds })
        }
    }
}

fn take_size(head: &mut &[u8]) -> Option<usize> {
    take_varint(head)?.try_into().ok()
}

fn take_varint(head: &mut &[u8]) -> Option<u64> {
    let (number, rest) = postcard::take_from_bytes::<u64>(head).ok()?;
    *head = rest;
    Some(number)
}

fn read_u32(bytes: &[u8], offset: usize) -> Option<usize> {
    let word = bytes.get(offset..)?.first_chunk()?;
    Some(u32::from_le_bytes(*word) as usize)
}
