use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lorepack_format::MAGIC;
use lorepack_format::names::{self, PENDING_FOLDER};

use crate::{
    Error, exists, is_its_language, list, lock, read_pack_file, reading, starts_like, writing,
};

/// Where new files are written. Readers never look there.
const DRAFT_FOLDER: &str = ".lorepack-draft";

/// A change to a pack's folder, which holds its lock. Dropping it before [`commit`](Self::commit) changes nothing.
///
/// New files are written and synced in a folder of drafts. Renaming that folder commits them all at once, since readers
/// prefer a file there to the one that it replaces. Each is then moved into place, by this update or by the next one.
pub struct Update {
    folder: PathBuf,
    drafts: PathBuf,
    _lock: File,
}

impl Update {
    /// Waits for other writers, and finishes or clears what one that died has left.
    pub fn begin(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let lock = lock::for_writing(folder).map_err(writing(folder))?;
        let drafts = folder.join(DRAFT_FOLDER);
        if is_left_over(&drafts)? {
            fs::remove_dir_all(&drafts).map_err(writing(&drafts))?;
        }
        move_pending_into_place(folder)?;
        Ok(Self {
            folder: folder.to_owned(),
            drafts,
            _lock: lock,
        })
    }

    /// The bytes of the file `name` from before this update, if there is one.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let path = self.path_of(name)?;
        exists(&path)?.then(|| read_pack_file(&path)).transpose()
    }

    /// The names of the files that hold the language after which they are named.
    pub fn language_files(&self) -> Result<Vec<String>, Error> {
        let mut found = Vec::new();
        for name in list(&self.folder)? {
            if is_its_language(&self.folder, &name)? {
                found.push(name);
            }
        }
        Ok(found)
    }

    /// Has the file `name` hold `bytes`.
    pub fn put(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = self.path_of(name)?;
        let replaced = replaceable(&path)?;
        let write = || {
            fs::create_dir_all(&self.drafts)?;
            let mut draft = File::create(self.drafts.join(name))?;
            // A server's pack may be kept from other users.
            replaced
                .into_iter()
                .try_for_each(|old| draft.set_permissions(old.permissions()))?;
            draft.write_all(bytes).and_then(|()| draft.sync_all())
        };
        write().map_err(writing(&path))
    }

    /// Has the file `name` removed, unless it was put. Where case is ignored, that can be under another spelling.
    pub fn remove(&mut self, name: &str) -> Result<(), Error> {
        if exists(&self.drafts.join(name))? {
            Ok(())
        } else {
            self.put(name, &[])
        }
    }

    /// Makes the changes, durably.
    pub fn commit(self) -> Result<(), Error> {
        if exists(&self.drafts)? {
            sync(&self.drafts)?;
            fs::rename(&self.drafts, self.folder.join(PENDING_FOLDER))
                .map_err(writing(&self.folder))?;
        }
        move_pending_into_place(&self.folder).map_err(|cause| Error::NotInPlace {
            cause: Box::new(cause),
        })
    }

    fn path_of(&self, name: &str) -> Result<PathBuf, Error> {
        let path = self.folder.join(name);
        if names::is_pack_file(name) {
            Ok(path)
        } else {
            Err(writing(&path)(io::ErrorKind::InvalidFilename.into()))
        }
    }
}

impl Drop for Update {
    fn drop(&mut self) {
        // Gone already if it was committed. If it cannot be removed, the next update does that.
        let _ = fs::remove_dir_all(&self.drafts);
    }
}

fn move_pending_into_place(folder: &Path) -> Result<(), Error> {
    let pending = folder.join(PENDING_FOLDER);
    if !is_left_over(&pending)? {
        return Ok(());
    }
    // The commit must be on disk before any move is.
    sync(folder)?;
    for name in list(&pending)? {
        let (new, path) = (pending.join(&name), folder.join(&name));
        let is_there = replaceable(&path)?.is_some();
        if fs::metadata(&new).map_err(reading(&new))?.len() > 0 {
            fs::rename(new, &path).map_err(writing(&path))?;
        } else if is_there {
            fs::remove_file(&path).map_err(writing(&path))?;
        }
    }
    sync(folder)?;
    fs::remove_dir_all(&pending).map_err(writing(&pending))?;
    sync(folder)
}

/// The file at `path`, if there is one, and it must be ours.
fn replaceable(path: &Path) -> Result<Option<fs::Metadata>, Error> {
    if !exists(path)? {
        return Ok(None);
    }
    if !starts_like(path, &MAGIC).map_err(reading(path))? {
        return Err(Error::Foreign {
            path: path.to_owned(),
        });
    }
    fs::metadata(path).map(Some).map_err(reading(path))
}

/// Whether one of our folders is at `path`. A link would lead to someone else's.
fn is_left_over(path: &Path) -> Result<bool, Error> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => Ok(true),
        Ok(_) => Err(Error::Foreign {
            path: path.to_owned(),
        }),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(writing(path)(error)),
    }
}

/// Makes the names in a folder durable. Only Unix has a way to.
fn sync(folder: &Path) -> Result<(), Error> {
    if cfg!(unix) {
        File::open(folder)
            .and_then(|it| it.sync_all())
            .map_err(writing(folder))
    } else {
        Ok(())
    }
}
