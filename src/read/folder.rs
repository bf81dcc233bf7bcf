use std::path::PathBuf;
use std::{fs, io};

use lorepack_format::blocks::Shape;
use lorepack_format::{File, FileKind, names};

use super::language::Language;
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

    /// The language with this tag, if the folder has its file.
    pub fn language(&self, tag: &str, shape: Shape) -> Result<Option<Language>> {
        if !names::is_language_tag(tag) {
            return Ok(None);
        }
        let language = match self.load(&names::language_file(tag), FileKind::Language) {
            Err(Error::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => Language::open(file?, shape)?,
        };
        if !language.info.tag.eq_ignore_ascii_case(tag) {
            return Err(Error::WrongLanguage { file: language.file.name().to_owned(), found: language.info.tag });
        }
        Ok(Some(language))
    }

    /// The tags of the language files that are there now.
    pub fn languages(&self) -> Result<Vec<String>> {
        let failed = |cause| Error::io(&self.path, cause);
        let mut tags = Vec::new();
        for entry in fs::read_dir(&self.path).map_err(failed)? {
            let name = entry.map_err(failed)?.file_name();
            tags.extend(name.to_str().and_then(names::language_of_file).map(str::to_owned));
        }
        Ok(tags)
    }
}
