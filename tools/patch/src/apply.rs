use std::path::Path;

use lorepack_folder::Update;
use lorepack_format::{MAGIC, names};

use crate::{Entry, Error, Patch, delta, hash};

/// What applying a patch did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// The files that were changed or added. There are none if the patch had been applied before.
    pub changed: Vec<String>,
    /// The files of the languages that the new pack no longer has.
    pub removed: Vec<String>,
    /// The files of languages that the folder does not have, and that stay missing.
    pub skipped: Vec<String>,
}

impl Patch {
    /// Turns the pack in `folder` into the new one, in one step.
    ///
    /// Each file that the patch knows must be as in the old pack or as in the new one, but a language can be missing.
    /// If it changes the data, it must know every language in the folder.
    ///
    /// On an error, the folder holds the pack that it had, or if the error came at the very end, the new one. After a
    /// kill, applying the patch again finishes the job.
    pub fn apply(&self, folder: impl AsRef<Path>) -> Result<Applied, Error> {
        let folder = folder.as_ref();
        if !folder.is_dir() {
            return Err(Error::NoPack {
                folder: folder.to_owned(),
            });
        }
        let (mut update, mut applied, mut kept) = (Update::begin(folder)?, Applied::default(), 0);
        for file in &self.0.files {
            let current = update.read(&file.name)?;
            match current.as_deref().map(hash) {
                found if found == file.new => kept += usize::from(found.is_some()),
                found if found == file.old && file.new.is_none() => {
                    applied.removed.push(file.name.clone())
                }
                found if found == file.old => {
                    update.put(&file.name, &file.rebuild(current.unwrap_or_default())?)?;
                    applied.changed.push(file.name.clone());
                }
                None if file.name == names::DATA_FILE => {
                    return Err(Error::NoPack {
                        folder: folder.to_owned(),
                    });
                }
                None => applied.skipped.push(file.name.clone()),
                Some(_) => {
                    return Err(Error::WrongPack {
                        path: folder.join(&file.name),
                    });
                }
            }
        }
        // Its shape may still pair with the new data, and give records each other's names.
        if applied.changed.iter().any(|name| name == names::DATA_FILE) {
            let is_unknown = |name: &String| self.0.files.iter().all(|file| file.name != *name);
            if let Some(name) = update.language_files()?.into_iter().find(is_unknown) {
                return Err(Error::UnknownLanguage {
                    path: folder.join(name),
                });
            }
        }
        if let Some(name) = applied
            .removed
            .first()
            .filter(|_| kept + applied.changed.len() == 1)
        {
            return Err(Error::LastLanguage {
                path: folder.join(name),
            });
        }
        applied
            .removed
            .iter()
            .try_for_each(|name| update.remove(name))?;
        update.commit()?;
        Ok(applied)
    }
}

impl Entry {
    fn rebuild(&self, old: Vec<u8>) -> Result<Vec<u8>, Error> {
        let new = delta::decode(old, &self.delta, self.body_len).ok();
        new.filter(|new| Some(hash(new)) == self.new && new.starts_with(&MAGIC))
            .ok_or(Error::Damaged)
    }
}
