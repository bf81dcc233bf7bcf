//! The bytes of a lorepack pack, as `SPEC.md` describes them.
//!
//! Each structure has its encoder beside its decoder. Decoders trust nothing: every length is checked before use, and
//! every byte passes its page's checksum before it is returned. There is no I/O here and no query logic; games use
//! the `lorepack` crate. This one is internal, but for what others re-export, and can change in any release.

#![forbid(unsafe_code)]

mod arrays;
mod block;
pub mod blocks;
mod error;
mod file;
pub mod fold;
mod head;
pub mod names;
mod node;
pub mod ordinal;
mod span;

pub use arrays::{
    BlobWalk, Blobs, IntSlice, Ints, PostingList, PostingLists, RangeWalk, Ranges, partition_point,
};
pub use block::{Block, BlockId, BlockReader, BlockWriter, Tag};
pub use error::{Error, Fault, Result};
pub use file::{File, FileKind, FileWriter, MAGIC, MAX_FILE_LEN, TooLarge, VERSION};
pub use node::{EnumValue, IntType, Kind, MAX_DEPTH, NodeDef, Variant};
pub use span::{PAGE_LEN, append_checksums, body_len};
