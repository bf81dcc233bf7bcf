//! Heads: short runs of varints and strings that describe the arrays after them.

use crate::span::Span;
use crate::{Error, Result};

/// A 64-bit number takes at most this many groups of 7 bits.
const MAX_VARINT_LEN: usize = 10;

/// Appends `value` as LEB128: 7 bits a byte, lowest first, with the top bit set if more follow.
pub fn push_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Takes a varint off the front of `bytes`. Returns `None` if it is cut short or too long.
#[inline]
pub fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for (index, &byte) in bytes.iter().take(MAX_VARINT_LEN).enumerate() {
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            *bytes = &bytes[index + 1..];
            return Some(value);
        }
    }
    None
}

/// Builds the bytes of a head.
#[derive(Default)]
pub(crate) struct HeadWriter(pub Vec<u8>);

impl HeadWriter {
    pub fn number(&mut self, value: impl Into<u64>) {
        push_varint(&mut self.0, value.into());
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.number(bytes.as_ref().len() as u64);
        self.0.extend_from_slice(bytes.as_ref());
    }

    pub fn list<T>(&mut self, items: &[T], mut encode: impl FnMut(&mut Self, &T)) {
        self.number(items.len() as u64);
        for item in items {
            encode(self, item);
        }
    }
}

/// Reads a head from its start. What is left unread belongs to later versions of the format.
pub(crate) struct HeadReader<'a> {
    rest: &'a [u8],
    /// The span that holds the head, which errors point at.
    origin: &'a Span,
}

impl<'a> HeadReader<'a> {
    pub fn new(bytes: &'a [u8], origin: &'a Span) -> Self {
        Self {
            rest: bytes,
            origin,
        }
    }

    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let value = take_varint(&mut self.rest).and_then(|value| T::try_from(value).ok());
        value.ok_or_else(|| self.malformed("a number is cut short or out of range"))
    }

    /// Whether every byte has been read. A later version's addition is then absent.
    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Whether the head is in format 1, which has no segments and counts in whole bytes.
    pub fn is_format_1(&self) -> bool {
        self.origin.version() == 1
    }

    /// Reads a width or an offset in bits.
    pub fn bits(&mut self) -> Result<u64> {
        let number: u32 = self.number()?;
        let unit = if self.is_format_1() { 8 } else { 1 };
        Ok(unit * u64::from(number))
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.number::<u64>()? != 0)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let len = self.number()?;
        let Some((bytes, rest)) = self.rest.split_at_checked(len) else {
            return Err(self.malformed("a string is cut short"));
        };
        self.rest = rest;
        Ok(bytes)
    }

    pub fn string(&mut self) -> Result<String> {
        String::from_utf8(self.bytes()?.to_vec()).map_err(|_| self.malformed("a name is not UTF-8"))
    }

    /// A head stored within this one, as a string of bytes.
    pub fn nested(&mut self) -> Result<Self> {
        Ok(Self::new(self.bytes()?, self.origin))
    }

    /// Reads a count, and then that many items.
    pub fn list<T>(&mut self, mut decode: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count: u32 = self.number()?;
        // The count is not trusted, so nothing is reserved. Every item takes at least one byte, so
        // a false count runs out of input before it runs out of memory.
        let mut items = Vec::new();
        for _ in 0..count {
            items.push(decode(self)?);
        }
        Ok(items)
    }

    pub fn malformed(&self, what: &'static str) -> Error {
        self.origin.malformed(what)
    }

    /// Reports the file as damaged, with the message `otherwise`, unless `condition` holds.
    pub fn ensure(&self, condition: bool, otherwise: &'static str) -> Result<()> {
        if condition {
            Ok(())
        } else {
            Err(self.malformed(otherwise))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn varints_are_leb128() {
        for (value, bytes) in [
            (0, &[0][..]),
            (127, &[0x7f]),
            (128, &[0x80, 1]),
            (624_485, &[0xe5, 0x8e, 0x26]),
        ] {
            let mut out = Vec::new();
            push_varint(&mut out, value);
            assert_eq!(out, bytes);
            assert_eq!(take_varint(&mut &*out), Some(value));
        }
    }

    #[test]
    fn unfinished_and_endless_varints_are_refused() {
        assert_eq!(take_varint(&mut &[0x80][..]), None);
        assert_eq!(take_varint(&mut &[0xff; 20][..]), None);
    }
}
