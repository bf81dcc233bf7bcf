use std::io;
use std::path::PathBuf;

use crate::{FolderError, Label};

/// Why a patch could not be made or applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains it and its fields")]
pub enum Error {
    #[error("this is not a lorepack patch")]
    NotAPatch,
    #[error(
        "the patch has version {found}, and this lorepack knows version {known}: update it, or fetch the patch again"
    )]
    UnknownVersion { found: u16, known: u16 },
    #[error("the patch is damaged or cut short: fetch it again")]
    Damaged,
    #[error("the patch does not apply: {} is neither as in its old pack ({expected}) nor as in its new one", path.display())]
    WrongPack { path: PathBuf, expected: Label },
    /// One of the two packs given to [`Patch::create`](crate::Patch::create) is damaged.
    #[error(transparent)]
    DamagedPack(#[from] lorepack_format::Error),
    #[error("{file} was built for other data, or holds another language than its name says")]
    Mispaired { file: String },
    #[error("cannot compress {file}: {source}")]
    Compression { file: String, source: io::Error },
    #[error(transparent)]
    Folder(#[from] FolderError),
}
