//! Small downloads of a lorepack pack, and small patches from one pack to the next.
//!
//! ```no_run
//! use lorepack_patch::{Bundle, PackFiles, Patch};
//!
//! // Where the game is built:
//! let (old, new) = (PackFiles::read("1.0/pack")?, PackFiles::read("1.1/pack")?);
//! std::fs::write("1.0.lorebundle", Bundle::create(&old)?.to_bytes())?;
//! std::fs::write("1.1.lorepatch", Patch::create(&old, &new)?.to_bytes())?;
//!
//! // In its launcher:
//! Bundle::read("1.0.lorebundle")?.install("pack")?;
//! Patch::read("1.1.lorepatch")?.apply("pack")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Neither holds an index. The launcher rebuilds each file, and checks its hash before it changes
//! anything. The hashes are not signatures, so fetch both over a connection that you trust.

mod apply;
mod bundle;
mod check;
mod content;
mod create;
mod delta;
mod envelope;
mod error;
mod format_1;
mod frame;
mod recipe;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

pub use apply::{Applied, Progress};
pub use bundle::{BUNDLE_MAGIC, Bundle, Selection};
pub use create::Confirmations;
pub use error::Error;
pub use lorepack_folder::{Error as FolderError, PackFiles};
pub use lorepack_format::blocks::Fingerprint;
use lorepack_format::names;
pub use lorepack_format::{Error as FileError, Fault};
use serde::{Deserialize, Serialize};

use crate::recipe::Recipe;

/// The first bytes of every patch.
pub const MAGIC: [u8; 8] = *b"\x89LOP\r\n\x1a\n";
const VERSION: u16 = 2;

/// A BLAKE3 hash.
type Hash = [u8; 32];

/// The changes that turn one pack into another.
#[derive(Clone)]
pub struct Patch {
    /// `None` in format 1, which rebuilds nothing.
    recipe: Option<Recipe>,
    contents: Contents,
}

/// What a patch file holds between its recipe and its checksum.
///
/// This struct, [`Identity`] and [`Entry`] are serialized field by field, so the order and the
/// types of their fields are part of the format. `PATCH.md` in `lorepack-format` describes it.
#[derive(Clone, Serialize, Deserialize)]
struct Contents {
    old: Identity,
    new: Identity,
    /// Every file of either pack, in the order of their names.
    files: Vec<Entry>,
}

/// The serialized form of a [`Label`].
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
    /// The hash of the old file, or `None` if the patch adds the file.
    old: Option<Hash>,
    /// The hash of the new file, or `None` if the patch removes the file.
    new: Option<Hash>,
    /// In format 1, the length of the new file's body if there is a delta. Otherwise 0.
    body_len: u32,
    /// Empty if the file is removed or unchanged.
    delta: Vec<u8>,
}

impl Contents {
    /// Whether the entries are distinct files of a pack, and start with a data file that both packs
    /// have. This keeps a forged patch from naming a file outside the pack.
    fn has_valid_files(&self) -> bool {
        if !are_distinct_pack_files(self.files.iter().map(|file| file.name.as_str())) {
            return false;
        }
        let Some(first) = self.files.first() else {
            return false;
        };
        first.name == names::DATA_FILE && first.old.is_some() && first.new.is_some()
    }
}

/// Identifies one version of a pack. It prints as the pack's name, its target if it has one, and
/// the start of its id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label(Identity);

impl Label {
    /// The pack's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A hash of all the pack's files. Unlike the fingerprint, it differs between any two versions.
    pub fn id(&self) -> [u8; 32] {
        self.0.id
    }

    /// The pack's fingerprint.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(self.0.fingerprint)
    }
}

impl Patch {
    /// Reads a patch from a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(&envelope::read_file(path.as_ref())?)
    }

    /// Decodes a patch, and checks that it is whole and that this release can apply it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let after_magic = bytes.strip_prefix(&MAGIC).ok_or(Error::NotAPatch)?;
        let (version, rest) = envelope::version(after_magic, VERSION)?;
        let patch = if version == 1 {
            Self {
                recipe: None,
                contents: envelope::contents(rest)?,
            }
        } else {
            let (recipe, contents): (Recipe, Contents) = envelope::contents(rest)?;
            recipe.check_known()?;
            Self {
                recipe: Some(recipe),
                contents,
            }
        };
        if !patch.contents.has_valid_files() {
            return Err(Error::Damaged);
        }
        Ok(patch)
    }

    /// Encodes the patch as the bytes of a patch file.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self.recipe {
            Some(recipe) => envelope::seal(&MAGIC, VERSION, &(recipe, &self.contents)),
            None => envelope::seal(&MAGIC, 1, &self.contents),
        }
    }

    /// The pack that the patch applies to.
    pub fn applies_to(&self) -> Label {
        Label(self.contents.old.clone())
    }

    /// The pack that applying the patch gives.
    pub fn gives(&self) -> Label {
        Label(self.contents.new.clone())
    }

    /// The names of the files that the patch changes, adds or removes.
    pub fn changed_files(&self) -> impl Iterator<Item = &str> {
        self.contents
            .files
            .iter()
            .filter(|file| file.old != file.new)
            .map(|file| file.name.as_str())
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name)?;
        if let Some(target) = &self.0.target {
            write!(f, " for {target}")?;
        }
        let id = blake3::Hash::from(self.0.id).to_hex();
        write!(f, " {:.12}", id.as_str())
    }
}

impl fmt::Debug for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Patch from {} to {}", self.applies_to(), self.gives())
    }
}

fn are_distinct_pack_files<'a>(mut file_names: impl Iterator<Item = &'a str>) -> bool {
    let mut seen = HashSet::new();
    file_names.all(|name| names::is_pack_file(name) && seen.insert(name))
}

fn hash(bytes: &[u8]) -> Hash {
    blake3::hash(bytes).into()
}
