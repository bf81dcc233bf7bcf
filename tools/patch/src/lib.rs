//! Small patches from one lorepack pack to the next.
//!
//! ```no_run
//! use lorepack_patch::{PackFiles, Patch};
//!
//! // Where the game is built:
//! let patch = Patch::create(&PackFiles::read("1.0/pack")?, &PackFiles::read("1.1/pack")?)?;
//! std::fs::write("1.1.lorepatch", patch.to_bytes())?;
//!
//! // In its launcher:
//! Patch::read("1.1.lorepatch")?.apply("pack")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A patch has the hash of every file before and after, and checks both. Its hashes are not signatures, so fetch
//! patches over a connection that you trust.

mod apply;
mod create;
mod delta;
mod error;
mod planes;

use std::collections::HashSet;
use std::path::Path;

pub use apply::Applied;
pub use create::Confirmations;
pub use error::Error;
pub use lorepack_folder::{Error as FolderError, PackFiles};
pub use lorepack_format::blocks::Fingerprint;
pub use lorepack_format::{Error as FileError, Fault};
use lorepack_format::{MAX_FILE_LEN, names};
use serde::{Deserialize, Serialize};

/// The first bytes of every patch.
pub const MAGIC: [u8; 8] = *b"\x89LOP\r\n\x1a\n";
const VERSION: u16 = 1;

type Hash = [u8; 32];

/// What turns one pack into another.
#[derive(Clone)]
pub struct Patch(Contents);

/// These three are written as they are declared, which `PATCH.md` in `lorepack-format` describes.
#[derive(Clone, Serialize, Deserialize)]
struct Contents {
    old: Identity,
    new: Identity,
    files: Vec<Entry>,
}

/// Which pack it is. It prints as its name, its target if it has one, and the start of its id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label(Identity);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Identity {
    name: String,
    target: Option<String>,
    fingerprint: Hash,
    id: Hash,
}

/// A file of either pack.
#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    name: String,
    old: Option<Hash>,
    new: Option<Hash>,
    /// The length of the new file's body, if there is a delta.
    body_len: u32,
    delta: Vec<u8>,
}

impl Label {
    /// The pack's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A hash of all its files. Unlike the fingerprint, it differs between any two versions.
    pub fn id(&self) -> [u8; 32] {
        self.0.id
    }

    /// The pack's fingerprint.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(self.0.fingerprint)
    }
}

impl Patch {
    /// Reads a patch's file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let unreadable = |cause| FolderError::Read {
            path: path.as_ref().to_owned(),
            cause,
        };
        Self::from_bytes(
            &lorepack_folder::read_file(path.as_ref(), MAX_FILE_LEN).map_err(unreadable)?,
        )
    }

    /// Checks that `bytes` are a whole patch.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let after_magic = bytes.strip_prefix(&MAGIC).ok_or(Error::NotAPatch)?;
        let (version, rest) = after_magic.split_first_chunk().ok_or(Error::Damaged)?;
        if u16::from_le_bytes(*version) != VERSION {
            return Err(Error::UnknownVersion {
                found: u16::from_le_bytes(*version),
                known: VERSION,
            });
        }
        let (contents, checksum) = rest.split_last_chunk().ok_or(Error::Damaged)?;
        if hash(contents) != *checksum {
            return Err(Error::Damaged);
        }
        let contents: Contents = postcard::from_bytes(contents).map_err(|_| Error::Damaged)?;
        let mut seen = HashSet::new();
        let has_pack_names = contents
            .files
            .iter()
            .all(|it| names::is_pack_file(&it.name) && seen.insert(&it.name));
        let has_data =
            |it: &Entry| it.name == names::DATA_FILE && it.old.is_some() && it.new.is_some();
        if has_pack_names && contents.files.first().is_some_and(has_data) {
            Ok(Self(contents))
        } else {
            Err(Error::Damaged)
        }
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let contents =
            postcard::to_allocvec(&self.0).expect("strings, numbers and lists always serialize");
        [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            &contents,
            &hash(&contents),
        ]
        .concat()
    }

    /// The pack that it applies to.
    pub fn applies_to(&self) -> Label {
        Label(self.0.old.clone())
    }

    /// The pack that it gives.
    pub fn gives(&self) -> Label {
        Label(self.0.new.clone())
    }

    /// The names of the files that it changes, adds or removes.
    pub fn changed_files(&self) -> impl Iterator<Item = &str> {
        self.0
            .files
            .iter()
            .filter(|file| file.old != file.new)
            .map(|file| file.name.as_str())
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let target = self
            .0
            .target
            .as_ref()
            .map(|target| format!(" for {target}"))
            .unwrap_or_default();
        write!(
            f,
            "{}{target} {:.12}",
            self.0.name,
            blake3::Hash::from(self.0.id).to_hex().as_str()
        )
    }
}

impl std::fmt::Debug for Patch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Patch from {} to {}", self.applies_to(), self.gives())
    }
}

fn hash(bytes: &[u8]) -> Hash {
    blake3::hash(bytes).into()
}
