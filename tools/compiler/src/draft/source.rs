//! A source as a draft writes it.

use std::collections::BTreeSet;
use std::path::Path;

use super::toml::{self, Settings};
use crate::manifest::Format;
use crate::problem::ProblemKind;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Source {
    /// A path or a glob.
    pub path: String,
    /// Its settings other than `path`, `allow` and `ignore`.
    pub settings: Settings,
    pub allowed: BTreeSet<ProblemKind>,
    pub ignored: BTreeSet<String>,
}

impl Source {
    pub fn new(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            settings: Settings::new(),
            allowed: BTreeSet::new(),
            ignored: BTreeSet::new(),
        }
    }

    /// The same source with one more setting, whose `value` is in TOML.
    pub fn with(&self, name: &'static str, value: String) -> Self {
        let mut source = self.clone();
        source.set(name, value);
        source
    }

    pub fn with_string(&self, name: &'static str, value: &str) -> Self {
        self.with(name, toml::string(value))
    }

    pub fn with_path(&self, path: &str) -> Self {
        Self {
            path: path.to_owned(),
            ..self.clone()
        }
    }

    pub fn set(&mut self, name: &'static str, value: String) {
        self.settings.retain(|(own, _)| *own != name);
        self.settings.push((name, value));
    }

    pub fn has(&self, name: &str) -> bool {
        self.settings.iter().any(|(own, _)| *own == name)
    }

    /// Takes on what `other` needs, so that one source reads the files of both.
    pub fn widen(&mut self, other: &Self) {
        for (name, value) in &other.settings {
            if !self.has(name) {
                self.settings.push((name, value.clone()));
            }
        }
        self.allowed.extend(&other.allowed);
    }

    /// What two sources must share for one to read the files of both: the extension, and the
    /// settings other than `lenient`, which changes nothing in strict JSON.
    pub fn kind(&self) -> (String, Settings) {
        let mut settings = self.settings.clone();
        settings.retain(|(name, _)| *name != "lenient");
        (extension_of(&self.path), settings)
    }

    pub fn format(&self) -> Option<Format> {
        Format::of(Path::new(&self.path))
    }

    pub fn to_toml(&self) -> String {
        let mut settings = vec![("path", toml::string(&self.path))];
        settings.extend_from_slice(&self.settings);
        if !self.ignored.is_empty() {
            let names = self.ignored.iter().map(|name| toml::string(name));
            settings.push(("ignore", toml::array(names)));
        }
        if !self.allowed.is_empty() {
            settings.push(toml::allow_setting(self.allowed.iter().copied()));
        }
        toml::value_or_table(&settings)
    }
}

/// In lower case. Empty if the file has none.
pub(super) fn extension_of(file: &str) -> String {
    let extension = Path::new(file).extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// The folder of `file`, with its last `/`. Empty at the top.
pub(super) fn folder_of(file: &str) -> &str {
    &file[..file.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The deepest folder that holds both paths, with its last `/`.
pub(super) fn common_folder<'a>(first: &'a str, second: &str) -> &'a str {
    let mut folder = folder_of(first);
    while !second.starts_with(folder) {
        folder = folder_of(&folder[..folder.len() - 1]);
    }
    folder
}

/// The deepest folder that holds all `files`, with its last `/`.
pub(super) fn common_folder_of<'a>(files: impl Iterator<Item = &'a str>) -> &'a str {
    folder_of(files.reduce(common_folder).unwrap_or_default())
}
