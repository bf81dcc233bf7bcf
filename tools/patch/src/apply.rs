use std::path::Path;

use lorepack_folder::Update;
use lorepack_format::{MAGIC, names};

use crate::{Entry, Error, Patch, delta, hash};

/// What applying a patch did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// The files that were changed, added or removed. There are none if the patch had been applied before.
    pub changed: Vec<String>,
    /// The files of languages that the folder does not have, and that stay missing.
    pub skipped: Vec<String>,
}

impl Patch {
    /// Turns the pack in `folder` into the new one, in one step.
    ///
    /// Each file that the patch knows must be as in the old pack or as in the new one, but a language can be missing.
    /// On an error, the folder holds the pack that it had, or if the error came at the very end, the new one. After a
    /// kill, applying the patch again finishes the job.
    pub fn apply(&self, folder: impl AsRef<Path>) -> Result<Applied, Error> {
        let (mut update, mut applied) = (Update::begin(&folder)?, Applied::default());
        let mut removed = Vec::new();
        for file in &self.0.files {
            let current = update.read(&file.name)?;
            match current.as_deref().map(hash) {
                found if found == file.new => {}
                found if found == file.old && file.new.is_none() => removed.push(&file.name),
                found if found == file.old => {
                    update.put(&file.name, &file.rebuild(current.unwrap_or_default())?)?;
                    applied.changed.push(file.name.clone());
                }
                None if file.name != names::DATA_FILE => applied.skipped.push(file.name.clone()),
                _ => {
                    return Err(Error::WrongPack {
                        path: folder.as_ref().join(&file.name),
                        expected: self.0.old.clone(),
                    });
                }
            }
        }
        for name in removed {
            update.remove(name)?;
            applied.changed.push(name.clone());
        }
        update.commit()?;
        Ok(applied)
    }
}

impl Entry {
    fn rebuild(&self, old: Vec<u8>) -> Result<Vec<u8>, Error> {
        let new = delta::decode(old, &self.delta, self.body_len).ok();
        new.filter(|new| Some(hash(new)) == self.new && new.starts_with(&MAGIC)).ok_or(Error::Damaged)
    }
}
