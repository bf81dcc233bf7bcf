//! The folder that a pack came from. A build or a patch can replace its files at any time.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use lorepack_format::blocks::{BuiltLanguages, LanguageInfo, Shape};
use lorepack_format::names::{self, DATA_FILE, PENDING_FOLDER};
use lorepack_format::{File, FileKind, MAX_FILE_LEN};

use super::language::Language;
use crate::{Error, Mapping, Result};

#[derive(Clone)]
pub(super) struct Folder {
    path: PathBuf,
    is_mapped: bool,
    /// What `holds_another_language` found for each tag, and in which version of its file. Finding out can mean
    /// copying the whole file.
    inspected: Arc<Mutex<HashMap<String, (Stamp, bool)>>>,
}

/// The tags in the names of a folder's language files, sorted.
#[derive(Default)]
pub(super) struct LanguageFiles {
    pub installed: Vec<String>,
    /// Those of the files that are not part of the pack.
    pub stray: Vec<String>,
}

/// What tells a file from one that replaces it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Stamp {
    fn of(metadata: &fs::Metadata) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(metadata),
        }
    }
}

impl Folder {
    pub fn new(path: &Path, is_mapped: bool) -> Self {
        Self {
            path: path.to_owned(),
            is_mapped,
            inspected: Arc::default(),
        }
    }

    pub fn load(&self, name: &str, kind: FileKind) -> Result<(File, Stamp)> {
        let path = self.path.join(name);
        let failed = |cause| Error::io(&path, cause);
        let open = |path: &Path| {
            fs::File::open(path).and_then(|file| Ok((Stamp::of(&file.metadata()?), file)))
        };
        let (stamp, mut file) = self.current(name, open).map_err(failed)?;
        if stamp.len > MAX_FILE_LEN {
            return Err(failed(io::Error::other(format!(
                "it has {} bytes, and the limit is {MAX_FILE_LEN}",
                stamp.len
            ))));
        }
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        let file = if self.is_mapped {
            File::open(name, Mapping::new(&file).map_err(failed)?, kind)?
        } else {
            file.read_to_end(&mut bytes).map_err(failed)?;
            File::open(name, bytes, kind)?
        };
        Ok((file, stamp))
    }

    /// The stamp that the file `name` has now, if it is there.
    pub fn stamp(&self, name: &str) -> Option<Stamp> {
        self.current(name, |path| Ok((Stamp::of(&fs::metadata(path)?), ())))
            .ok()
            .map(|(stamp, ())| stamp)
    }

    /// A pending file comes first. It is only ever moved from there into place, so looking in this order cannot miss it.
    fn current<T>(
        &self,
        name: &str,
        find: impl Fn(&Path) -> io::Result<(Stamp, T)>,
    ) -> io::Result<(Stamp, T)> {
        match find(&self.path.join(PENDING_FOLDER).join(name)) {
            Ok((Stamp { len: 0, .. }, _)) => Err(io::ErrorKind::NotFound.into()),
            Err(error) if is_absence(&error) => find(&self.path.join(name)),
            found => found,
        }
    }

    /// The language with this tag, if the folder has its file. `data` is the stamp of the data file that is open.
    pub fn language(&self, tag: &str, shape: Shape, data: Stamp) -> Result<Option<Language>> {
        if !names::is_language_tag(tag) {
            return Ok(None);
        }
        let loaded = self.load(&names::language_file(tag), FileKind::Language);
        // Texts of another build can pair too, so these must come from beside the very data that is open.
        self.check_data_is(data)?;
        let language = match loaded {
            Err(Error::Io { cause, .. }) if is_absence(&cause) => return Ok(None),
            loaded => loaded.and_then(|(file, stamp)| Language::open(file, shape, Some(stamp)))?,
        };
        if !language.info.tag.eq_ignore_ascii_case(tag) {
            return Err(Error::WrongLanguage {
                file: language.file.name().to_owned(),
                found: language.info.tag,
            });
        }
        Ok(Some(language))
    }

    /// Fails if the data file is no longer the one with this stamp.
    pub fn check_data_is(&self, data: Stamp) -> Result<()> {
        if self.stamp(DATA_FILE) != Some(data) {
            return Err(Error::Replaced {
                folder: self.path.clone(),
            });
        }
        Ok(())
    }

    /// The language files that are there now. `built` is the data file's list of languages, if it has one.
    pub fn language_files(&self, built: Option<&BuiltLanguages>) -> Result<LanguageFiles> {
        let mut present = self.present_tags()?;
        present.sort_unstable();
        present.dedup();
        let mut files = LanguageFiles::default();
        for tag in &present {
            let is_stray = match built {
                Some(built) => !built.owns_file(tag, &present),
                None => self.holds_another_language(tag),
            };
            if is_stray {
                files.stray.push(tag.clone());
            } else {
                files.installed.push(tag.clone());
            }
        }
        Ok(files)
    }

    /// Whether the file named after `tag` is a renamed copy. One that cannot be read is not: using it reports the damage.
    fn holds_another_language(&self, tag: &str) -> bool {
        let name = names::language_file(tag);
        let mut inspected = self
            .inspected
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(&(stamp, answer)) = inspected.get(tag) {
            if self.stamp(&name) == Some(stamp) {
                return answer;
            }
        }
        let Ok((file, stamp)) = self.load(&name, FileKind::Language) else {
            return false;
        };
        let answer = file
            .required::<LanguageInfo>(0, ())
            .is_ok_and(|info| !info.tag.eq_ignore_ascii_case(tag));
        inspected.insert(tag.to_owned(), (stamp, answer));
        answer
    }

    /// The tags of the language files that are there now, in any order and perhaps twice.
    fn present_tags(&self) -> Result<Vec<String>> {
        let list = |path: &Path| {
            fs::read_dir(path)?
                .map(|it| Ok(it?.file_name()))
                .collect::<io::Result<Vec<_>>>()
        };
        let mut files = list(&self.path.join(PENDING_FOLDER)).unwrap_or_default();
        files.extend(list(&self.path).map_err(|cause| Error::io(&self.path, cause))?);
        let tags = files
            .iter()
            .filter_map(|name| names::language_of_file(name.to_str()?));
        Ok(tags
            .filter(|tag| self.stamp(&names::language_file(tag)).is_some())
            .map(str::to_owned)
            .collect())
    }
}

fn is_absence(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}
