//! The files of a pack in their folder, for the writer and for patches.
//!
//! An [`Update`] replaces any number of them in one step. Whenever it fails or is killed, a reader finds the whole old
//! pack or the whole new one.
//!
//! This crate is internal, but for what others re-export, and can change in any release.

mod files;
mod lock;
mod update;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use files::PackFiles;
use lorepack_format::blocks::LanguageInfo;
use lorepack_format::{Block, FileKind, MAGIC, MAX_FILE_LEN, names};
pub use update::Update;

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
    #[error("{} is in the way, and is not a lorepack file; move it or delete it", path.display())]
    Foreign { path: PathBuf },
    #[error("{cause}; readers find the new pack, but run the command again to finish")]
    NotInPlace { cause: Box<Self> },
    #[error("a write to {} was interrupted; run that command again", folder.display())]
    Unfinished { folder: PathBuf },
    #[error(
        "{} holds a pack for {}, and this one is for {}; write each target to a folder of its own, or replace it \
         with `--replace-target` (in Rust, `write_replacing_target`)",
        folder.display(), describe_target(old), describe_target(new)
    )]
    OtherTarget {
        folder: PathBuf,
        old: Option<String>,
        new: Option<String>,
    },
}

fn describe_target(target: &Option<String>) -> String {
    match target {
        Some(name) => format!("`{name}`"),
        None => "no target".to_owned(),
    }
}

fn reading(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Read {
        path: path.to_owned(),
        cause,
    }
}

fn writing(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Write {
        path: path.to_owned(),
        cause,
    }
}

/// The bytes of a file, unless there are more than `limit`, or it is something that could block, such as a pipe.
pub fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if metadata.len() > limit {
        return Err(io::Error::other(format!(
            "it has {} bytes, and the limit is {limit}",
            metadata.len()
        )));
    }
    fs::read(path)
}

/// Whether the file at `path` starts as `magic` does, for as far as it goes.
pub fn starts_like(path: &Path, magic: &[u8]) -> io::Result<bool> {
    if !path.try_exists()? || !fs::metadata(path)?.is_file() {
        return Ok(false);
    }
    let mut start = Vec::new();
    File::open(path)?
        .take(magic.len() as u64)
        .read_to_end(&mut start)?;
    Ok(magic.starts_with(&start))
}

/// Unlike [`Path::exists`], this does not take a failure to look for a no.
fn exists(path: &Path) -> Result<bool, Error> {
    path.try_exists().map_err(reading(path))
}

fn read_pack_file(path: &Path) -> Result<Vec<u8>, Error> {
    read_file(path, MAX_FILE_LEN).map_err(reading(path))
}

/// A copy that someone made, such as `text.fr-old.lore`, holds another language than its name says.
fn is_its_language(folder: &Path, name: &str) -> Result<bool, Error> {
    let (Some(tag), path) = (names::language_of_file(name), folder.join(name)) else {
        return Ok(false);
    };
    if !starts_like(&path, &MAGIC).map_err(reading(&path))? {
        return Ok(false);
    }
    Ok(language_of(&read_pack_file(&path)?).is_some_and(|held| held.eq_ignore_ascii_case(tag)))
}

/// The tag that a language file states, unless it is damaged.
fn language_of(bytes: &[u8]) -> Option<String> {
    read_block::<LanguageInfo>(bytes, FileKind::Language).map(|info| info.tag)
}

/// A block about a whole file, unless the file lacks it or is damaged.
fn read_block<B: Block<Context = ()>>(bytes: &[u8], kind: FileKind) -> Option<B> {
    let file = lorepack_format::File::open(String::new(), bytes.to_vec(), kind).ok()?;
    file.optional(0, ()).ok()?
}

/// The names in `folder` that a pack's files can have, sorted, which puts the data file first.
fn list(folder: &Path) -> Result<Vec<String>, Error> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(reading(folder))? {
        let name = entry.map_err(reading(folder))?.file_name();
        found.extend(
            name.into_string()
                .ok()
                .filter(|name| names::is_pack_file(name)),
        );
    }
    found.sort_unstable();
    Ok(found)
}
