//! The only way to a file's bytes: bounds are checked on every read, and each page's checksum at first touch.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use byteorder::{ByteOrder, LE};
use bytes::Bytes;

use crate::{Error, Fault, Result};

/// The number of bytes under one checksum.
pub const PAGE_LEN: usize = 4096;

/// The length of a file whose checksums start at `body_len`.
pub(crate) fn file_len(body_len: u64) -> u64 {
    body_len + 4 * body_len.div_ceil(PAGE_LEN as u64)
}

/// Where the checksums start in a file of `file_len` bytes.
pub fn body_len(file_len: usize) -> usize {
    file_len.saturating_sub(4 * file_len.div_ceil(PAGE_LEN + 4))
}

/// Makes a whole file of its body.
pub fn append_checksums(body: &mut Vec<u8>) {
    let checksums: Vec<u8> = body
        .chunks(PAGE_LEN)
        .flat_map(|page| crc32c::crc32c(page).to_le_bytes())
        .collect();
    body.extend(checksums);
}

struct Pages {
    name: String,
    bytes: Bytes,
    body_len: usize,
    /// One bit a page. Relaxed order is enough: the bytes never change, and a race only repeats a check.
    checked: Box<[AtomicU32]>,
}

impl Pages {
    #[inline]
    fn is_checked(&self, page: usize) -> bool {
        self.checked
            .get(page / 32)
            .is_some_and(|bits| bits.load(Relaxed) >> (page % 32) & 1 == 1)
    }

    #[cold]
    fn check(&self, pages: Range<usize>) -> Result<()> {
        let (body, checksums) = self.bytes.split_at(self.body_len);
        for page in pages.filter(|&page| !self.is_checked(page)) {
            let offset = page * PAGE_LEN;
            let bytes = &body[offset..body.len().min(offset + PAGE_LEN)];
            if crc32c::crc32c(bytes) != LE::read_u32(&checksums[4 * page..]) {
                return Err(Error::new(&self.name, Fault::Checksum { offset }));
            }
            self.checked[page / 32].fetch_or(1 << (page % 32), Relaxed);
        }
        Ok(())
    }
}

/// A stretch of a file's body. It keeps the file alive, so decoded blocks have no lifetime and can be cached.
pub(crate) struct Span {
    pages: Arc<Pages>,
    start: usize,
    len: usize,
    /// The file from `start` to its end.
    bytes: Bytes,
    /// All the pages before this offset in the span are checked. Once it reaches `len`, a read costs one comparison.
    checked_len: AtomicUsize,
}

impl Clone for Span {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.pages), self.start, self.len)
    }
}

impl Span {
    /// The first `body_len` of `bytes`, which must be followed by exactly their checksums.
    pub fn body(name: String, bytes: Bytes, body_len: u32) -> Result<Self> {
        let (expected, found) = (file_len(body_len.into()), bytes.len() as u64);
        if expected != found {
            return Err(Error::new(&name, Fault::WrongLength { expected, found }));
        }
        let body_len = body_len as usize;
        let checked = (0..body_len.div_ceil(32 * PAGE_LEN))
            .map(|_| AtomicU32::new(0))
            .collect();
        Ok(Self::new(
            Arc::new(Pages {
                name,
                bytes,
                body_len,
                checked,
            }),
            0,
            body_len,
        ))
    }

    fn new(pages: Arc<Pages>, start: usize, len: usize) -> Self {
        Self {
            bytes: pages.bytes.slice(start..),
            pages,
            start,
            len,
            checked_len: AtomicUsize::new(0),
        }
    }

    pub fn file_name(&self) -> &str {
        &self.pages.name
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// A part of this span. No byte is touched.
    pub fn part(&self, start: u64, len: u64) -> Result<Self> {
        if start
            .checked_add(len)
            .is_none_or(|end| end > self.len as u64)
        {
            return Err(self.malformed("a part reaches past the end of what holds it"));
        }
        Ok(Self::new(
            Arc::clone(&self.pages),
            self.start + start as usize,
            len as usize,
        ))
    }

    #[inline(always)]
    pub fn read(&self, range: Range<usize>) -> Result<&[u8]> {
        let len = range.len();
        Ok(&self.read_padded(range)?[..len])
    }

    /// The bytes of `range`, followed by the rest of the file, unchecked, so that [`load`] can take whole words.
    #[inline(always)]
    pub fn read_padded(&self, range: Range<usize>) -> Result<&[u8]> {
        if range.start > range.end || range.end > self.checked_len.load(Relaxed) {
            self.check(range.clone())?;
        }
        Ok(&self.bytes[range.start..])
    }

    #[inline(never)]
    fn check(&self, range: Range<usize>) -> Result<()> {
        if range.start > range.end || range.end > self.len {
            return Err(self.malformed("an offset is out of range"));
        }
        let page_at = |offset: usize| (self.start + offset) / PAGE_LEN;
        let pages = page_at(range.start)..(self.start + range.end).div_ceil(PAGE_LEN);
        if pages.len() != 1 || !self.pages.is_checked(pages.start) {
            self.pages.check(pages)?;
        }
        let mut checked_len = self.checked_len.load(Relaxed);
        while checked_len < self.len && self.pages.is_checked(page_at(checked_len)) {
            checked_len = self
                .len
                .min((page_at(checked_len) + 1) * PAGE_LEN - self.start);
            self.checked_len.store(checked_len, Relaxed);
        }
        Ok(())
    }

    #[cold]
    pub fn malformed(&self, what: &'static str) -> Error {
        Error::new(
            &self.pages.name,
            Fault::Malformed {
                offset: self.start,
                what,
            },
        )
    }
}

/// The eight bytes at `offset` as a number, with zeros for any past the end. The caller masks what it does not want.
#[inline]
pub(crate) fn load(bytes: &[u8], offset: usize) -> u64 {
    #[cold]
    #[inline(never)]
    fn load_tail(bytes: &[u8], offset: usize) -> u64 {
        bytes
            .iter()
            .skip(offset)
            .rev()
            .fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
    bytes
        .get(offset..offset + 8)
        .map_or_else(|| load_tail(bytes, offset), LE::read_u64)
}
