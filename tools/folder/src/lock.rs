//! A readers-writer lock on a pack's folder, shared between processes.
//!
//! On Unix the folder itself is locked, which leaves nothing in it. Other systems need a lock file.
//! A lock is released when its file is dropped, or by the system if its process dies.

use std::fs::File;
use std::io;
use std::path::Path;

const LOCK_FILE: &str = ".lorepack.lock";

/// Waits for an exclusive lock.
pub(crate) fn for_writing(folder: &Path) -> io::Result<File> {
    let file = if cfg!(unix) {
        File::open(folder)?
    } else {
        File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join(LOCK_FILE))?
    };
    file.lock()?;
    Ok(file)
}

/// Waits for a shared lock. Returns `None` if there is nothing to lock, because no writer has been
/// there.
pub(crate) fn for_reading(folder: &Path) -> io::Result<Option<File>> {
    let path = if cfg!(unix) {
        folder.to_owned()
    } else {
        folder.join(LOCK_FILE)
    };
    if !path.try_exists()? {
        return Ok(None);
    }
    let file = File::open(path)?;
    file.lock_shared()?;
    Ok(Some(file))
}
