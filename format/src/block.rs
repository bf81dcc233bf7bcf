//! What all blocks share.
//!
//! A block is a `u32` that gives the length of its head, then the head, then a body of arrays. The
//! head describes the arrays, in the order in which they follow it.

use std::fmt;

use byteorder::{ByteOrder, LE};

use crate::Result;
use crate::head::{HeadReader, HeadWriter};
use crate::span::Span;

/// The size of the number that starts a block and gives the length of its head.
const HEAD_LEN_SIZE: usize = 4;

/// Four letters that say what a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(pub [u8; 4]);

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

/// Identifies a block within a file. The directory is sorted by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockId {
    /// What the block is about: a node in a data file, a text column in a language file.
    pub owner: u32,
    /// What the block holds.
    pub tag: Tag,
}

/// A kind of block.
pub trait Block: Sized {
    /// The tag that marks these blocks in the directory.
    const TAG: Tag;
    /// What the decoder needs to know, usually the number of elements that the block must cover.
    type Context;

    /// Reads the head. The arrays are not touched until they are used.
    fn decode(block: &mut BlockReader<'_>, context: Self::Context) -> Result<Self>;
}

/// An encoded block, ready for [`FileWriter::add`](crate::FileWriter::add).
pub struct BlockWriter {
    tag: Tag,
    pub(crate) head: HeadWriter,
    pub(crate) body: Vec<u8>,
}

impl BlockWriter {
    /// An empty block.
    pub fn new(tag: Tag) -> Self {
        Self {
            tag,
            head: HeadWriter::default(),
            body: Vec::new(),
        }
    }

    pub(crate) fn copy_of(tag: Tag, block: &Span) -> Result<Self> {
        let body_start = BlockReader::new(block)?.next_array as usize;
        Ok(Self {
            tag,
            head: HeadWriter(block.read(HEAD_LEN_SIZE..body_start)?.to_vec()),
            body: block.read(body_start..block.len())?.to_vec(),
        })
    }

    pub(crate) fn tag(&self) -> Tag {
        self.tag
    }

    pub(crate) fn len(&self) -> u64 {
        (HEAD_LEN_SIZE + self.head.0.len() + self.body.len()) as u64
    }

    pub(crate) fn write_to(self, out: &mut Vec<u8>) {
        out.extend((self.head.0.len() as u32).to_le_bytes());
        out.extend(self.head.0);
        out.extend(self.body);
    }
}

/// A block being decoded. Each array reads its description from the head, and then takes the next
/// bytes of the body.
pub struct BlockReader<'a> {
    pub(crate) head: HeadReader<'a>,
    block: &'a Span,
    /// The offset in `block` of the first byte that no array has taken yet.
    next_array: u64,
}

impl<'a> BlockReader<'a> {
    pub(crate) fn new(block: &'a Span) -> Result<Self> {
        let head_len = LE::read_u32(block.read(0..HEAD_LEN_SIZE)?) as usize;
        let body_start = head_len.saturating_add(HEAD_LEN_SIZE);
        let head = block.read(HEAD_LEN_SIZE..body_start)?;
        Ok(Self {
            head: HeadReader::new(head, block),
            block,
            next_array: body_start as u64,
        })
    }

    /// The next `len` bytes of the body.
    pub(crate) fn take(&mut self, len: u64) -> Result<Span> {
        let array = self.block.part(self.next_array, len)?;
        self.next_array += len;
        Ok(array)
    }
}
