//! The container that data files and language files share: header, directory, blocks, checksums.

use std::fmt;

use byteorder::{ByteOrder, LE};
use bytes::Bytes;

use crate::span::{self, Span};
use crate::{Block, BlockId, BlockReader, BlockWriter, Error, Fault, Result, Tag, partition_point};

/// The first bytes of every file. The line ends and the high bit reveal a transfer in text mode.
pub const MAGIC: [u8; 8] = *b"\x89LOR\r\n\x1a\n";
/// The format version that this crate writes, and the newest that it reads.
pub const VERSION: u16 = 1;
/// The largest file, in bytes: the most that a 32-bit machine can map.
pub const MAX_FILE_LEN: u64 = (1 << 31) - 1;

const HEADER_LEN: usize = 24;
const ENTRY_LEN: usize = 16;

/// Which of a pack's files this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// `data.lore`.
    Data = 0,
    /// `text.TAG.lore`.
    Language = 1,
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Data => "data",
            Self::Language => "language",
        })
    }
}

/// Gathers blocks into a file. They are laid out in the order in which they are added.
#[derive(Default)]
pub struct FileWriter {
    blocks: Vec<(BlockId, BlockWriter)>,
}

/// A file would be longer than [`MAX_FILE_LEN`].
#[derive(Debug, thiserror::Error)]
#[error("would take {0} bytes, and the limit is {MAX_FILE_LEN}")]
pub struct TooLarge(pub u64);

impl FileWriter {
    /// Adds a block about `owner`.
    pub fn add(&mut self, owner: u32, block: BlockWriter) {
        self.blocks.push((
            BlockId {
                owner,
                tag: block.tag(),
            },
            block,
        ));
    }

    /// Adds all the blocks of `other`.
    pub fn append(&mut self, other: Self) {
        self.blocks.extend(other.blocks);
    }

    /// The file's bytes.
    pub fn finish(self, kind: FileKind) -> std::result::Result<Vec<u8>, TooLarge> {
        let mut body_len = (HEADER_LEN + ENTRY_LEN * self.blocks.len()) as u64;
        let mut directory = Vec::new();
        for (id, block) in &self.blocks {
            directory.push((*id, body_len, block.len()));
            body_len += block.len();
        }
        directory.sort_unstable();
        let file_len = span::file_len(body_len);
        if file_len > MAX_FILE_LEN {
            return Err(TooLarge(file_len));
        }

        let mut out = Vec::with_capacity(file_len as usize);
        let required_features = 0;
        out.extend(MAGIC);
        out.extend([VERSION, kind as u16].map(u16::to_le_bytes).as_flattened());
        out.extend(
            [required_features, body_len as u32, directory.len() as u32]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        for (id, offset, len) in directory {
            out.extend(id.tag.0);
            out.extend(
                [id.owner, offset as u32, len as u32]
                    .map(u32::to_le_bytes)
                    .as_flattened(),
            );
        }
        for (_, block) in self.blocks {
            block.write_to(&mut out);
        }
        span::append_checksums(&mut out);
        Ok(out)
    }
}

/// An open file. Opening reads its first page.
pub struct File {
    body: Span,
    directory: Span,
}

impl File {
    /// Opens `bytes`, which errors will call `name`.
    pub fn open(
        name: String,
        bytes: impl AsRef<[u8]> + Send + 'static,
        expected: FileKind,
    ) -> Result<Self> {
        let bytes = Bytes::from_owner(bytes);
        if !bytes.starts_with(&MAGIC) {
            return Err(Error::new(&name, Fault::NotAPack));
        }
        let Some(&header) = bytes.first_chunk::<HEADER_LEN>() else {
            return Err(Error::new(
                &name,
                Fault::Malformed {
                    offset: bytes.len(),
                    what: "the header is cut short",
                },
            ));
        };
        let version = LE::read_u16(&header[8..]);
        if version > VERSION {
            return Err(Error::new(
                &name,
                Fault::NewerVersion {
                    found: version,
                    known: VERSION,
                },
            ));
        }

        let body = Span::body(name, bytes, LE::read_u32(&header[16..]))?;
        body.read(0..HEADER_LEN)?;
        let found = match (version, LE::read_u16(&header[10..])) {
            (VERSION, 0) => FileKind::Data,
            (VERSION, 1) => FileKind::Language,
            _ => return Err(body.malformed("the header names no known kind of file")),
        };
        if found != expected {
            return Err(Error::new(
                body.file_name(),
                Fault::WrongKind { expected, found },
            ));
        }
        let required_features = LE::read_u32(&header[12..]);
        if required_features != 0 {
            return Err(Error::new(
                body.file_name(),
                Fault::UnknownFeatures {
                    bits: required_features,
                },
            ));
        }
        let directory = body.part(
            HEADER_LEN as u64,
            ENTRY_LEN as u64 * u64::from(LE::read_u32(&header[20..])),
        )?;
        Ok(Self { body, directory })
    }

    /// The name under which the file was opened.
    pub fn name(&self) -> &str {
        self.body.file_name()
    }

    /// The length of the whole file.
    pub fn byte_len(&self) -> u64 {
        span::file_len(self.body.len() as u64)
    }

    /// The number of blocks.
    pub fn block_count(&self) -> u32 {
        (self.directory.len() / ENTRY_LEN) as u32
    }

    /// Every block's id and length, those of unknown tags included.
    pub fn directory(&self) -> impl Iterator<Item = Result<(BlockId, u64)>> {
        (0..self.block_count()).map(|index| self.entry(index).map(|(id, _, len)| (id, len)))
    }

    /// Decodes the block of type `B` about `owner`, if the file has one.
    pub fn optional<B: Block>(&self, owner: u32, context: B::Context) -> Result<Option<B>> {
        let wanted = BlockId { owner, tag: B::TAG };
        let index = partition_point(0..self.block_count(), |index| {
            self.entry(index).map(|entry| entry.0 < wanted)
        })?;
        if index == self.block_count() {
            return Ok(None);
        }
        let (id, offset, len) = self.entry(index)?;
        if id != wanted {
            return Ok(None);
        }
        B::decode(
            &mut BlockReader::new(&self.body.part(offset, len)?)?,
            context,
        )
        .map(Some)
    }

    /// Decodes a block that the file must have.
    pub fn required<B: Block>(&self, owner: u32, context: B::Context) -> Result<B> {
        self.optional(owner, context)?
            .ok_or_else(|| self.directory.malformed("a required block is missing"))
    }

    /// Checks every page's checksum, and that the directory is in order and its blocks fit in the file.
    pub fn verify(&self) -> Result<()> {
        self.body.read(0..self.body.len())?;
        let (mut previous, mut total_len) = (None, 0);
        for index in 0..self.block_count() {
            let (id, offset, len) = self.entry(index)?;
            self.body.part(offset, len)?;
            total_len += len;
            if previous.replace(id) >= Some(id) || total_len > self.body.len() as u64 {
                return Err(self
                    .directory
                    .malformed("the directory's blocks overlap or are out of order"));
            }
        }
        Ok(())
    }

    /// An error for contents that decode but contradict each other.
    pub fn malformed(&self, what: &'static str) -> Error {
        self.body.malformed(what)
    }

    fn entry(&self, index: u32) -> Result<(BlockId, u64, u64)> {
        let start = index as usize * ENTRY_LEN;
        let entry = self.directory.read(start..start + ENTRY_LEN)?;
        let [tag, owner, offset, len] = [0, 4, 8, 12].map(|at| LE::read_u32(&entry[at..]));
        Ok((
            BlockId {
                owner,
                tag: Tag(tag.to_le_bytes()),
            },
            offset.into(),
            len.into(),
        ))
    }
}
