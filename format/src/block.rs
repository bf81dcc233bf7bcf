//! What all blocks share: an id, a head, and a body of arrays.

use std::fmt;

use byteorder::{ByteOrder, LE};

use crate::Result;
use crate::head::{HeadReader, HeadWriter};
use crate::span::Span;

/// Four letters that say what a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(pub [u8; 4]);

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

/// A block's place in the directory, which is sorted by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockId {
    /// What the block is about: a node in a data file, a text column in a language file.
    pub owner: u32,
    /// What it holds.
    pub tag: Tag,
}

/// A kind of block.
pub trait Block: Sized {
    /// Its tag in the directory.
    const TAG: Tag;
    /// What the decoder must be told, usually the number of elements that the block has to cover.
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

    pub(crate) fn tag(&self) -> Tag {
        self.tag
    }

    pub(crate) fn len(&self) -> u64 {
        (4 + self.head.0.len() + self.body.len()) as u64
    }

    pub(crate) fn write_to(self, out: &mut Vec<u8>) {
        out.extend((self.head.0.len() as u32).to_le_bytes());
        out.extend(self.head.0);
        out.extend(self.body);
    }
}

/// A block being decoded: its head is read in order, and its body is shared out in the same order.
pub struct BlockReader<'a> {
    pub(crate) head: HeadReader<'a>,
    block: &'a Span,
    next_array: u64,
}

impl<'a> BlockReader<'a> {
    pub(crate) fn new(block: &'a Span) -> Result<Self> {
        let body_start = (LE::read_u32(block.read(0..4)?) as usize).saturating_add(4);
        Ok(Self {
            head: HeadReader::new(block.read(4..body_start)?, block),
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
