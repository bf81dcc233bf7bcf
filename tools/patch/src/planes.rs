//! Rewrites a file's arrays in place, so that a small edit changes few of its bytes.
//!
//! An inserted record adds one to every later row number, and one large value widens a whole column. So each element
//! becomes its difference from the one before, and the first bytes of all those come first, then the second bytes.
//!
//! This is part of the patch format, and launchers of any age must agree on it: it reads the heads by itself, and a new
//! kind of block can only join it with a new version.

use std::ops::Range;

const DIRECTORY: usize = 24;
const ENTRY_LEN: usize = 16;

/// What a block's head describes, in turn.
#[derive(Clone, Copy)]
enum Part {
    Number,
    Rows,
    Ints,
    Blobs,
}

fn parts(tag: &[u8]) -> &'static [Part] {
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

/// Elements of `width` bytes, end to end.
struct Array {
    bytes: Range<usize>,
    width: usize,
}

pub(crate) fn split(body: &mut [u8]) {
    for Array { bytes, width } in arrays(body).unwrap_or_default() {
        let (elements, count, zero) = (
            body[bytes.clone()].to_vec(),
            bytes.len() / width,
            vec![0; width],
        );
        let earlier = [&zero[..]].into_iter().chain(elements.chunks(width));
        for (index, (element, before)) in elements.chunks(width).zip(earlier).enumerate() {
            let mut borrow = 0;
            for plane in 0..width {
                let difference = i16::from(element[plane]) - i16::from(before[plane]) + borrow;
                (body[bytes.start + plane * count + index], borrow) =
                    (difference as u8, difference >> 8);
            }
        }
    }
}

/// The inverse of [`split`], which leaves the directory and the heads as they are.
pub(crate) fn join(body: &mut [u8]) {
    for Array { bytes, width } in arrays(body).unwrap_or_default() {
        let (planes, count, mut sum) = (
            body[bytes.clone()].to_vec(),
            bytes.len() / width,
            vec![0_u8; width],
        );
        for (index, element) in body[bytes].chunks_mut(width).enumerate() {
            let mut carry = 0;
            for plane in 0..width {
                let total =
                    u16::from(sum[plane]) + u16::from(planes[plane * count + index]) + carry;
                (sum[plane], carry) = (total as u8, total >> 8);
            }
            element.copy_from_slice(&sum);
        }
    }
}

/// Those that are not empty. `None` unless the blocks lie apart and hold what their heads say.
fn arrays(body: &[u8]) -> Option<Vec<Array>> {
    let number_at = |at: usize| Some(u32::from_le_bytes(*body.get(at..)?.first_chunk()?) as usize);
    let mut free = number_at(DIRECTORY - 4)?
        .checked_mul(ENTRY_LEN)?
        .checked_add(DIRECTORY)?;
    let entry = |at: usize| Some((number_at(at + 8)?, number_at(at + 12)?, &body[at..at + 4]));
    let mut blocks: Vec<_> = (DIRECTORY..free)
        .step_by(ENTRY_LEN)
        .map(entry)
        .collect::<Option<_>>()?;
    blocks.sort_unstable();

    let mut arrays = Vec::new();
    for (start, len, tag) in blocks {
        let block = body
            .get(start..start.checked_add(len)?)
            .filter(|_| start >= free)?;
        let (mut head, mut rest) = block.get(4..)?.split_at_checked(number_at(start)?)?;
        free = start + len;
        for &part in parts(tag) {
            let (count, width, heap) = read_part(part, &mut head)?;
            let (at, array_len) = (free - rest.len(), count.checked_mul(width)?);
            rest = rest.get(array_len.checked_add(heap)?..)?;
            arrays.extend((array_len > 0).then_some(Array {
                bytes: at..at + array_len,
                width,
            }));
        }
    }
    Some(arrays)
}

/// The number of elements, their width, and the length of the heap that follows them.
fn read_part(part: Part, head: &mut &[u8]) -> Option<(usize, usize, usize)> {
    let mut next = || {
        let (number, rest) = postcard::take_from_bytes::<u64>(head).ok()?;
        *head = rest;
        Some(number)
    };
    let (heap, count, width) = match part {
        Part::Number => return next().map(|_| (0, 0, 0)),
        Part::Rows | Part::Ints => (0, next()?, next()?),
        Part::Blobs => (next()?, next()?, next()?),
    };
    if !matches!(part, Part::Rows) {
        let (_base, _step) = (next()?, next()?);
    }
    Some((
        count.try_into().ok()?,
        width.try_into().ok()?,
        heap.try_into().ok()?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A body with one block, which has an 8-byte head and then `arrays`.
    fn body(tag: &[u8; 4], head: [u8; 8], arrays: &[u8]) -> Vec<u8> {
        let entry = [0, 40, 12 + arrays.len() as u32, 8]
            .map(u32::to_le_bytes)
            .concat();
        [
            &[0; 20][..],
            &1_u32.to_le_bytes(),
            tag,
            &entry,
            &head,
            arrays,
        ]
        .concat()
    }

    #[test]
    fn the_rewriting_is_the_one_that_launchers_know() {
        // Three numbers of two bytes, 0x01fe, 0x0201 and 0x0200, and then two of one byte.
        let (head, written) = ([3, 2, 0, 0, 2, 1, 0, 0], [0xfe, 1, 1, 2, 0, 2, 7, 9]);
        let mut bytes = body(b"LIST", head, &written);
        split(&mut bytes);
        assert_eq!(
            bytes,
            body(b"LIST", head, &[0xfe, 3, 0xff, 1, 0, 0xff, 7, 2])
        );
        join(&mut bytes);
        assert_eq!(bytes, body(b"LIST", head, &written));

        let mut unknown = body(b"LISZ", head, &written);
        split(&mut unknown);
        assert_eq!(unknown, body(b"LISZ", head, &written));
    }
}
