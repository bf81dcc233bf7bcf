//! The errors of reading and writing a pack's folder.

use std::io;
use std::path::{Path, PathBuf};

use crate::system::is_busy;

/// Why a pack's files could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "each variant's message explains it and its fields"
)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "{} is open in another program; close that program, and try again ({cause})",
        path.display()
    )]
    InUse { path: PathBuf, cause: io::Error },
    #[error("{} is in the way, and is not a lorepack file; move it or delete it", path.display())]
    Foreign { path: PathBuf },
    #[error("{cause}; readers find the new pack, but run the command again to finish")]
    NotInPlace { cause: Box<Self> },
    #[error("a write to {} was interrupted; run that command again", folder.display())]
    Unfinished { folder: PathBuf },
    #[error(
        "{} holds a pack for {}, and this one is for {}; write each target to a folder of its own, \
         or replace it with `--replace-target` (in Rust, `write_replacing_target`)",
        folder.display(), describe_target(old), describe_target(new)
    )]
    OtherTarget {
        folder: PathBuf,
        old: Option<String>,
        new: Option<String>,
    },
    #[error(
        "{} is left from a pack for another target, and is open in another program; close that \
         program, and run the command again before you ship the folder",
        path.display()
    )]
    OtherTargetInUse { path: PathBuf },
}

fn describe_target(target: &Option<String>) -> String {
    match target {
        Some(name) => format!("`{name}`"),
        None => "no target".to_owned(),
    }
}

/// For `map_err`: turns an I/O error into a failure to read `path`.
pub(crate) fn read_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| {
        let path = path.to_owned();
        if is_busy(&cause) {
            return Error::InUse { path, cause };
        }
        Error::Read { path, cause }
    }
}

/// For `map_err`: turns an I/O error into a failure to write `path`.
pub(crate) fn write_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| {
        let path = path.to_owned();
        if is_busy(&cause) {
            return Error::InUse { path, cause };
        }
        Error::Write { path, cause }
    }
}
