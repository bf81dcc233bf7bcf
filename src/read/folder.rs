use std::fs;
use std::path::PathBuf;

use lorepack_format::{File, FileKind, names};

use crate::{Error, Mapping, Result};

/// The folder that a pack came from, and how its files are loaded.
pub(super) struct Folder {
    pub path: PathBuf,
    pub is_mapped: bool,
}

impl Folder {
    pub fn load(&self, name: &str, kind: FileKind) -> Result<File> {
        let path = self.path.join(name);
        let (name, failed) = (path.display().to_string(), |cause| Error::io(&path, cause));
        Ok(if self.is_mapped {
            File::open(name, fs::File::open(&path).and_then(|file| Mapping::new(&file)).map_err(failed)?, kind)?
        } else {
            File::open(name, fs::read(&path).map_err(failed)?, kind)?
        })
    }

    /// The tags of the language files that are there now, sorted.
    pub fn languages(&self) -> Result<Vec<String>> {
        let failed = |cause| Error::io(&self.path, cause);
        let mut tags = Vec::new();
        for entry in fs::read_dir(&self.path).map_err(failed)? {
            let name = entry.map_err(failed)?.file_name();
            tags.extend(name.to_str().and_then(names::language_of_file).map(str::to_owned));
        }
        tags.sort_unstable();
        Ok(tags)
    }
}
