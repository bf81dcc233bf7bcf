//! The errors of making, reading and applying a patch.

use std::io;
use std::path::PathBuf;

use crate::FolderError;

/// Why a patch could not be made or applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "each variant's message explains it and its fields"
)]
pub enum Error {
    #[error("this is not a lorepack patch")]
    NotAPatch,
    #[error(
        "the patch has version {found}, and this lorepack knows version {known}: update it, or \
         fetch the patch again"
    )]
    UnknownVersion { found: u16, known: u16 },
    #[error("the patch is damaged or cut short: fetch it again")]
    Damaged,
    #[error("there is no pack in {}", folder.display())]
    NoPack { folder: PathBuf },
    #[error(
        "the patch does not apply: {} is of another version or target, or damaged; apply the \
         patches before this one, or fetch the file again",
        path.display()
    )]
    WrongPack { path: PathBuf },
    #[error(
        "the patch changes the data, but was made without {}; remove it, or make the patch from \
         packs that were built with it",
        path.display()
    )]
    UnknownLanguage { path: PathBuf },
    #[error(
        "the patch removes {}, and would leave no language; install another first",
        path.display()
    )]
    LastLanguage { path: PathBuf },
    #[error(
        "the old pack is for `{old}` and the new one for `{new}`; a patch stays within one target"
    )]
    OtherTarget { old: String, new: String },
    #[error(
        "one pack is for `{target}` and the other for no target, so the patch may give players \
         what is not meant for them; if that is intended, confirm it"
    )]
    UnconfirmedTarget { target: String },
    /// One of the two packs given to [`Patch::create`](crate::Patch::create) is damaged.
    #[error(transparent)]
    DamagedPack(#[from] lorepack_format::Error),
    #[error("{file} was built for other data, or holds another language than its name says")]
    Mispaired { file: String },
    #[error(
        "the {side} pack was built with `{tag}`, but text.{tag}.lore is missing; a patch is made \
         from whole packs"
    )]
    MissingLanguage { side: &'static str, tag: String },
    #[error(
        "the {side} pack was built without `{tag}`, so text.{tag}.lore is a stray file; leave it \
         out"
    )]
    StrayLanguage { side: &'static str, tag: String },
    #[error(
        "the new pack has no text.{tag}.lore, and is from lorepack 0.1.0, which does not record \
         whether it should; restore the file, or confirm that the update removes `{tag}`"
    )]
    UnconfirmedRemoval { tag: String },
    #[error("cannot compress {file}: {cause}")]
    Compression { file: String, cause: io::Error },
    #[error(transparent)]
    Folder(#[from] FolderError),
}
