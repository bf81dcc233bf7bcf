//! Makes those who use a folder take turns. The system lets go of a lock when its process dies.

use std::fs::File;
use std::io;
use std::path::Path;

/// On Unix the folder itself is locked, which leaves nothing in it. Elsewhere that takes a file.
const LOCK_FILE: &str = ".lorepack.lock";

pub(crate) fn for_writing(folder: &Path) -> io::Result<File> {
    let lock = if cfg!(unix) {
        File::open(folder)?
    } else {
        File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join(LOCK_FILE))?
    };
    lock.lock().map(|()| lock)
}

/// `None` if no writer has left a file to lock.
pub(crate) fn for_reading(folder: &Path) -> io::Result<Option<File>> {
    let path = if cfg!(unix) {
        folder.to_owned()
    } else {
        folder.join(LOCK_FILE)
    };
    let lock = path.try_exists()?.then(|| File::open(path)).transpose()?;
    lock.iter().try_for_each(File::lock_shared).map(|()| lock)
}
