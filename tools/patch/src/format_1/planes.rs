//! Rewrites a file's arrays in place, so that a small edit changes few of its bytes.
//!
//! The rewrite is delta coding followed by a byte shuffle. Inserting a record adds one to every
//! later row number, so each element is replaced by its difference from the previous one. One large
//! value widens a whole column, so the differences are stored as byte planes: all their lowest
//! bytes, then all their second bytes, and so on. A wider column then only gains a plane.
//!
//! ```text
//! elements     0x01fe  0x0201  0x0200
//! differences  0x01fe  0x0003  0xffff
//! planes       fe 03 ff, 01 00 ff
//! ```
//!
//! The directory and the heads are never changed, so [`join`] finds the same arrays as [`split`],
//! and undoes it exactly. Both take linear time. This is part of the patch format.

use super::layout::find_arrays;

/// Rewrites the arrays in `body` as planes. A body whose arrays cannot be found is left as it is.
pub(crate) fn split(body: &mut [u8]) {
    for array in find_arrays(body).unwrap_or_default() {
        split_array(&mut body[array.bytes], array.width);
    }
}

/// The inverse of [`split`].
pub(crate) fn join(body: &mut [u8]) {
    for array in find_arrays(body).unwrap_or_default() {
        join_array(&mut body[array.bytes], array.width);
    }
}

fn split_array(bytes: &mut [u8], width: usize) {
    let count = bytes.len() / width;
    let elements = bytes.to_vec();
    let zero = vec![0; width];
    let mut previous = zero.as_slice();
    for (index, element) in elements.chunks(width).enumerate() {
        // An element can be a whole row, of any width, so it is subtracted a byte at a time. The
        // borrow is 0 or -1.
        let mut borrow = 0;
        for plane in 0..width {
            let difference = i16::from(element[plane]) - i16::from(previous[plane]) + borrow;
            bytes[plane * count + index] = difference as u8;
            borrow = difference >> 8;
        }
        previous = element;
    }
}

fn join_array(bytes: &mut [u8], width: usize) {
    let count = bytes.len() / width;
    let planes = bytes.to_vec();
    // The sum of the differences so far, which is the current element.
    let mut sum = vec![0_u8; width];
    for (index, element) in bytes.chunks_mut(width).enumerate() {
        let mut carry = 0;
        for plane in 0..width {
            let total = u16::from(sum[plane]) + u16::from(planes[plane * count + index]) + carry;
            sum[plane] = total as u8;
            carry = total >> 8;
        }
        element.copy_from_slice(&sum);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A body with one block, which has an 8-byte head and then `arrays`.
    fn body(tag: &[u8; 4], head: [u8; 8], arrays: &[u8]) -> Vec<u8> {
        let block_len = 12 + arrays.len() as u32;
        let mut body = vec![0; 20];
        body.extend(1_u32.to_le_bytes()); // number of blocks
        body.extend(tag);
        body.extend(0_u32.to_le_bytes()); // owner
        body.extend(40_u32.to_le_bytes()); // offset of the block
        body.extend(block_len.to_le_bytes());
        body.extend(8_u32.to_le_bytes()); // length of the head
        body.extend(head);
        body.extend(arrays);
        body
    }

    #[test]
    fn planes_match_the_frozen_patch_format() {
        // Three numbers of two bytes, 0x01fe, 0x0201 and 0x0200, and then two of one byte.
        let head = [3, 2, 0, 0, 2, 1, 0, 0];
        let written = [0xfe, 1, 1, 2, 0, 2, 7, 9];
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
