//! Finds a file by a name in any case, in the same way on every system.
//!
//! Windows and macOS open `Items.csv` for `items.csv`, and Linux does not. Looking the name up in
//! its folder's listing gives one result everywhere, and gives the file's own spelling, which can
//! become a record's key.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};

use foldhash::HashMap;

/// A folder's names, by their lower case.
type Listing = HashMap<String, Vec<OsString>>;

/// Lists each folder once, however many sources are in it.
#[derive(Default)]
pub(crate) struct Listings(HashMap<PathBuf, Listing>);

impl Listings {
    /// Joins `path` to `folder`, with each name spelt as it is on disk. A name that is not there
    /// stays as it is.
    pub fn resolve(&mut self, folder: &Path, path: &Path) -> Result<PathBuf, String> {
        let mut resolved = folder.to_owned();
        for step in path.components() {
            match step {
                Component::CurDir => {}
                Component::Normal(name) => {
                    let spelling = self.spelling(&resolved, name)?;
                    resolved.push(spelling);
                }
                _ => resolved.push(step),
            }
        }
        Ok(resolved)
    }

    fn spelling(&mut self, folder: &Path, name: &OsStr) -> Result<OsString, String> {
        let listing = self.0.entry(folder.to_owned());
        let listing = listing.or_insert_with(|| list(folder));
        let Some(spellings) = listing.get(&lower_case(name)) else {
            return Ok(name.to_owned());
        };
        match &spellings[..] {
            [only] => Ok(only.clone()),
            [first, second, ..] if !spellings.iter().any(|other| other == name) => Err(format!(
                "{} could be {} or {}; write it in the case of the one that is meant",
                folder.join(name).display(),
                first.display(),
                second.display()
            )),
            _ => Ok(name.to_owned()),
        }
    }
}

/// A folder that cannot be listed counts as empty. Reading a file in it then says what is wrong.
fn list(folder: &Path) -> Listing {
    let mut names = Vec::new();
    if let Ok(entries) = fs::read_dir(openable(folder)) {
        names.extend(entries.flatten().map(|entry| entry.file_name()));
    }
    names.sort_unstable();
    let mut listing = Listing::default();
    for name in names {
        listing.entry(lower_case(&name)).or_default().push(name);
    }
    listing
}

fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

/// The manifest's folder is the empty path when it is the current one, and the system does not take
/// that.
pub(crate) fn openable(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}
