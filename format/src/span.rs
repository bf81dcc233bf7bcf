//! Checked access to a file's bytes.
//!
//! Every read of a file goes through a [`Span`]. It checks bounds on each read, and verifies a
//! page's checksum the first time that a read touches the page. Once all of an array's pages are
//! verified, the array reads its span directly, and compares only an index with its length.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use byteorder::{ByteOrder, LE};
use bytes::Bytes;

use crate::{Error, Fault, Result};

/// The number of bytes that one checksum covers.
pub const PAGE_LEN: usize = 4096;

/// The size of a page's CRC-32C.
const CHECKSUM_LEN: usize = 4;

/// The number of pages that one word of [`Pages::checked`] keeps track of.
const PAGES_PER_WORD: usize = u32::BITS as usize;

/// Once a span's reads have verified this many pages, and no more remain than that, the rest are
/// verified too, so that all its reads take the fast path. That at most doubles the work, and one
/// lookup is not enough to cause it.
const MIN_BUSY_PAGES: usize = 16;
/// No read waits for more pages than this that it does not need.
const MAX_PAGES_AHEAD: usize = 128;

/// The length of a file whose checksums start at `body_len`.
pub(crate) fn file_len(body_len: u64) -> u64 {
    let page_count = body_len.div_ceil(PAGE_LEN as u64);
    body_len + CHECKSUM_LEN as u64 * page_count
}

/// Where the checksums start in a file of `file_len` bytes.
pub fn body_len(file_len: usize) -> usize {
    let page_count = file_len.div_ceil(PAGE_LEN + CHECKSUM_LEN);
    file_len.saturating_sub(CHECKSUM_LEN * page_count)
}

/// Appends the checksum of each page, which turns a body into a whole file.
pub fn append_checksums(body: &mut Vec<u8>) {
    let checksums: Vec<u8> = body
        .chunks(PAGE_LEN)
        .flat_map(|page| crc32c::crc32c(page).to_le_bytes())
        .collect();
    body.extend(checksums);
}

/// A whole file, and which of its pages have passed their checksum. All its spans share this.
struct Pages {
    name: String,
    bytes: Bytes,
    /// The file's format version.
    version: u16,
    body_len: usize,
    /// One bit for each page, set once its checksum has been verified. Relaxed ordering is enough:
    /// the bytes never change, so a race only repeats a check.
    checked: Box<[AtomicU32]>,
}

impl Pages {
    #[inline]
    fn is_checked(&self, page: usize) -> bool {
        match self.checked.get(page / PAGES_PER_WORD) {
            Some(word) => (word.load(Relaxed) >> (page % PAGES_PER_WORD)) & 1 == 1,
            None => false,
        }
    }

    /// Verifies the checksums of those `pages` that have not been verified yet, and counts them.
    fn check(&self, pages: Range<usize>) -> Result<usize> {
        let mut new_count = 0;
        let (body, checksums) = self.bytes.split_at(self.body_len);
        for page in pages {
            if self.is_checked(page) {
                continue;
            }
            let offset = page * PAGE_LEN;
            let end = body.len().min(offset + PAGE_LEN);
            let expected = LE::read_u32(&checksums[CHECKSUM_LEN * page..]);
            if crc32c::crc32c(&body[offset..end]) != expected {
                return Err(Error::new(&self.name, Fault::Checksum { offset }));
            }
            self.checked[page / PAGES_PER_WORD].fetch_or(1 << (page % PAGES_PER_WORD), Relaxed);
            new_count += 1;
        }
        Ok(new_count)
    }
}

/// A range of bytes in a file's body.
///
/// A span keeps its file alive, so decoded blocks have no lifetime and can be cached.
pub(crate) struct Span {
    pages: Arc<Pages>,
    start: usize,
    len: usize,
    /// The file from `start` to its end.
    bytes: Bytes,
    /// The length of the span's prefix whose pages are all verified. A read within that prefix only
    /// needs to compare its end with this number.
    checked_len: AtomicUsize,
    /// About how many pages its reads have had to verify.
    touched_pages: AtomicUsize,
}

impl Clone for Span {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.pages), self.start, self.len)
    }
}

impl Span {
    /// The first `body_len` of `bytes`, which must be followed by exactly their checksums.
    pub fn body(name: String, bytes: Bytes, version: u16, body_len: u32) -> Result<Self> {
        let expected = file_len(body_len.into());
        let found = bytes.len() as u64;
        if expected != found {
            return Err(Error::new(&name, Fault::WrongLength { expected, found }));
        }
        let body_len = body_len as usize;
        let word_count = body_len.div_ceil(PAGES_PER_WORD * PAGE_LEN);
        let checked = (0..word_count).map(|_| AtomicU32::new(0)).collect();
        let pages = Pages {
            name,
            bytes,
            version,
            body_len,
            checked,
        };
        Ok(Self::new(Arc::new(pages), 0, body_len))
    }

    fn new(pages: Arc<Pages>, start: usize, len: usize) -> Self {
        Self {
            bytes: pages.bytes.slice(start..),
            pages,
            start,
            len,
            checked_len: AtomicUsize::new(0),
            touched_pages: AtomicUsize::new(0),
        }
    }

    pub fn file_name(&self) -> &str {
        &self.pages.name
    }

    /// The format version of the span's file.
    pub fn version(&self) -> u16 {
        self.pages.version
    }

    /// The offset in the file at which the span starts.
    #[inline]
    pub fn start(&self) -> usize {
        self.start
    }

    /// Whether reads have by now verified every page of the span.
    #[inline]
    pub fn is_all_checked(&self) -> bool {
        self.checked_len.load(Relaxed) == self.len
    }

    /// The span's bytes and their padding, with no checksum verified. This is for a caller that
    /// keeps its own record of what it has already [read](Self::read).
    #[inline(always)]
    pub fn unverified(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// A part of this span. This reads no bytes, and so verifies no checksum.
    pub fn part(&self, start: u64, len: u64) -> Result<Self> {
        let end = start.checked_add(len);
        if end.is_none_or(|end| end > self.len as u64) {
            return Err(self.malformed("a part reaches past the end of what holds it"));
        }
        let pages = Arc::clone(&self.pages);
        Ok(Self::new(pages, self.start + start as usize, len as usize))
    }

    /// The bytes of `range`, with their bounds and checksums verified.
    #[inline(always)]
    pub fn read(&self, range: Range<usize>) -> Result<&[u8]> {
        let len = range.len();
        Ok(&self.read_padded(range)?[..len])
    }

    /// The verified bytes of `range`, followed by the rest of the file as padding.
    ///
    /// The padding lets [`load`] read whole words. It is not verified, so the caller must mask it
    /// away.
    #[inline(always)]
    pub fn read_padded(&self, range: Range<usize>) -> Result<&[u8]> {
        if range.start > range.end || range.end > self.checked_len.load(Relaxed) {
            self.check(range.clone())?;
        }
        Ok(&self.bytes[range.start..])
    }

    /// The slow path of a read: checks the bounds of `range` and verifies its pages.
    #[inline(never)]
    fn check(&self, range: Range<usize>) -> Result<()> {
        if range.start > range.end || range.end > self.len {
            return Err(self.malformed("an offset is out of range"));
        }
        let page_at = |offset: usize| (self.start + offset) / PAGE_LEN;
        let pages = page_at(range.start)..(self.start + range.end).div_ceil(PAGE_LEN);
        // Most reads lie within one page that is already verified, and skip the cold call.
        if pages.len() != 1 || !self.pages.is_checked(pages.start) {
            self.verify(pages)?;
        }

        if self
            .pages
            .is_checked(page_at(self.checked_len.load(Relaxed)))
        {
            self.extend_checked_prefix();
        }
        Ok(())
    }

    #[cold]
    fn verify(&self, pages: Range<usize>) -> Result<()> {
        let new_count = self.pages.check(pages)?;
        if new_count == 0 {
            return Ok(());
        }
        let touched = self.touched_pages.fetch_add(new_count, Relaxed) + new_count;
        let all_pages = self.start / PAGE_LEN..(self.start + self.len).div_ceil(PAGE_LEN);
        let remaining = all_pages.len().saturating_sub(touched);
        if touched >= MIN_BUSY_PAGES && remaining <= touched.min(MAX_PAGES_AHEAD) {
            // A damaged page stays unverified, and is reported by the read that needs it.
            let _ = self.pages.check(all_pages);
        }
        Ok(())
    }

    /// Takes in the verified pages that follow the prefix, so that later reads take the fast path.
    #[cold]
    fn extend_checked_prefix(&self) {
        let page_at = |offset: usize| (self.start + offset) / PAGE_LEN;
        let mut checked_len = self.checked_len.load(Relaxed);
        while checked_len < self.len && self.pages.is_checked(page_at(checked_len)) {
            let page_end = (page_at(checked_len) + 1) * PAGE_LEN - self.start;
            checked_len = page_end.min(self.len);
            self.checked_len.store(checked_len, Relaxed);
        }
    }

    /// An error that says `what` is wrong, and points at the start of this span.
    #[cold]
    pub fn malformed(&self, what: &'static str) -> Error {
        let offset = self.start;
        Error::new(&self.pages.name, Fault::Malformed { offset, what })
    }
}

/// Reads the eight bytes at `offset` as a little-endian number. Bytes past the end count as zeros.
///
/// Callers that want fewer bytes mask the result, which is faster than reading an exact width.
#[inline]
pub(crate) fn load(bytes: &[u8], offset: usize) -> u64 {
    match bytes.get(offset..offset + 8) {
        Some(word) => LE::read_u64(word),
        None => load_tail(bytes, offset),
    }
}

/// The slow path of [`load`], for when fewer than eight bytes are left.
#[cold]
#[inline(never)]
fn load_tail(bytes: &[u8], offset: usize) -> u64 {
    let mut word = 0;
    for &byte in bytes.iter().skip(offset).rev() {
        word = (word << 8) | u64::from(byte);
    }
    word
}

#[cfg(test)]
impl Span {
    /// The whole body of a file in the current format.
    pub fn of(mut body: Vec<u8>) -> Self {
        let len = body.len() as u32;
        append_checksums(&mut body);
        Self::body("test".to_owned(), body.into(), crate::VERSION, len).unwrap()
    }
}
