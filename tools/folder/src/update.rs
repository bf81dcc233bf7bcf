//! Replaces several of a pack's files in one atomic step.
//!
//! This is a redo log whose commit is a rename:
//!
//! 1. New files are written and synced in `.lorepack-draft`, where readers never look. An empty
//!    file stands for a removal.
//! 2. That folder is renamed to `.lorepack-pending`. This commits all the files at once, because
//!    readers prefer a pending file to the one that it replaces.
//! 3. Each pending file is moved into place, and the pending folder is removed.
//!
//! So readers find the whole old pack before step 2, and the whole new one after it. If the process
//! dies, the next update deletes any drafts and finishes step 3. Each new file is written once.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lorepack_format::names::{self, PENDING_FOLDER};

use crate::error::{Error, read_error, write_error};
use crate::inspect::{
    exists, holds_named_language, is_lorepack_file, list_pack_files, read_pack_file,
};
use crate::lock;

/// The subfolder where new files are written before they are committed.
const DRAFT_FOLDER: &str = ".lorepack-draft";

/// An atomic change to a pack's folder. It holds the folder's lock for as long as it lives.
///
/// Dropping it without calling [`commit`](Self::commit) changes nothing.
pub struct Update {
    folder: PathBuf,
    drafts: PathBuf,
    _lock: File,
}

impl Update {
    /// Waits for other writers. If one was killed, this discards its drafts, or finishes its update
    /// if that was committed.
    pub fn begin(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let lock = lock::for_writing(folder).map_err(write_error(folder))?;
        let drafts = folder.join(DRAFT_FOLDER);
        if work_folder_exists(&drafts)? {
            fs::remove_dir_all(&drafts).map_err(write_error(&drafts))?;
        }
        move_pending_into_place(folder)?;
        Ok(Self {
            folder: folder.to_owned(),
            drafts,
            _lock: lock,
        })
    }

    /// The bytes that the file `name` had before this update, or `None` if it did not exist.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let path = self.path_of(name)?;
        if !exists(&path)? {
            return Ok(None);
        }
        Ok(Some(read_pack_file(&path)?))
    }

    /// The names of the files that hold the language that they are named after.
    pub fn language_files(&self) -> Result<Vec<String>, Error> {
        let mut found = Vec::new();
        for name in list_pack_files(&self.folder)? {
            if holds_named_language(&self.folder, &name)? {
                found.push(name);
            }
        }
        Ok(found)
    }

    /// Makes the file `name` hold `bytes` once the update is committed.
    pub fn put(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = self.path_of(name)?;
        let replaced = check_replaceable(&path)?;
        self.write_draft(name, bytes, replaced)
            .map_err(write_error(&path))
    }

    /// Removes the file `name` once the update is committed, unless this update has put it. Where
    /// the file system ignores case, it may have been put under another spelling.
    pub fn remove(&mut self, name: &str) -> Result<(), Error> {
        if exists(&self.drafts.join(name))? {
            return Ok(());
        }
        // An empty file stands for a removal.
        self.put(name, &[])
    }

    /// Makes all the changes at once, and durably.
    pub fn commit(self) -> Result<(), Error> {
        if exists(&self.drafts)? {
            sync_folder(&self.drafts)?;
            let pending = self.folder.join(PENDING_FOLDER);
            fs::rename(&self.drafts, pending).map_err(write_error(&self.folder))?;
        }
        move_pending_into_place(&self.folder).map_err(|cause| Error::NotInPlace {
            cause: Box::new(cause),
        })
    }

    fn write_draft(
        &self,
        name: &str,
        bytes: &[u8],
        replaced: Option<fs::Metadata>,
    ) -> io::Result<()> {
        fs::create_dir_all(&self.drafts)?;
        let mut draft = File::create(self.drafts.join(name))?;
        // A server's pack may be hidden from other users, so the old permissions are set before
        // any byte is written.
        if let Some(replaced) = replaced {
            draft.set_permissions(replaced.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.sync_all()
    }

    /// The path of the file `name`. It refuses a name that a pack's file cannot have.
    fn path_of(&self, name: &str) -> Result<PathBuf, Error> {
        let path = self.folder.join(name);
        if !names::is_pack_file(name) {
            let cause = io::ErrorKind::InvalidFilename.into();
            return Err(Error::Write { path, cause });
        }
        Ok(path)
    }
}

impl Drop for Update {
    fn drop(&mut self) {
        // After a commit the drafts are already gone. If they cannot be removed now, the next
        // update removes them.
        let _ = fs::remove_dir_all(&self.drafts);
    }
}

/// Finishes a committed update, if there is one. It is safe to run again after an interruption.
fn move_pending_into_place(folder: &Path) -> Result<(), Error> {
    let pending = folder.join(PENDING_FOLDER);
    if !work_folder_exists(&pending)? {
        return Ok(());
    }
    // The commit must be on disk before any move is.
    sync_folder(folder)?;
    for name in list_pack_files(&pending)? {
        let source = pending.join(&name);
        let destination = folder.join(&name);
        let destination_exists = check_replaceable(&destination)?.is_some();
        let is_removal = fs::metadata(&source).map_err(read_error(&source))?.len() == 0;
        if !is_removal {
            fs::rename(source, &destination).map_err(write_error(&destination))?;
        } else if destination_exists {
            fs::remove_file(&destination).map_err(write_error(&destination))?;
        }
    }
    // The removals must be on disk before the empty files that record them are deleted.
    sync_folder(folder)?;
    fs::remove_dir_all(&pending).map_err(write_error(&pending))?;
    sync_folder(folder)
}

/// Checks that `path` is free or holds a lorepack file, so that nothing else is ever overwritten.
/// Returns the metadata of the file that is there.
fn check_replaceable(path: &Path) -> Result<Option<fs::Metadata>, Error> {
    if !exists(path)? {
        return Ok(None);
    }
    if !is_lorepack_file(path)? {
        return Err(Error::Foreign {
            path: path.to_owned(),
        });
    }
    let metadata = fs::metadata(path).map_err(read_error(path))?;
    Ok(Some(metadata))
}

/// Whether the draft or pending folder at `path` exists. Anything else there is an error, even a
/// link to a folder, since that would lead to someone else's files.
fn work_folder_exists(path: &Path) -> Result<bool, Error> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => Ok(true),
        Ok(_) => Err(Error::Foreign {
            path: path.to_owned(),
        }),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(cause) => Err(Error::Write {
            path: path.to_owned(),
            cause,
        }),
    }
}

/// Makes the names in a folder durable. Only Unix can sync a folder.
fn sync_folder(folder: &Path) -> Result<(), Error> {
    if cfg!(unix) {
        let handle = File::open(folder).map_err(write_error(folder))?;
        handle.sync_all().map_err(write_error(folder))?;
    }
    Ok(())
}
