//! A lock on a pack's folder, shared between processes.
//!
//! It leaves nothing in the folder. It is released when its file is dropped, or by the system if
//! its process dies.

use std::fs::File;
use std::io;
use std::path::Path;

/// Waits for an exclusive lock. On Unix the folder itself is locked.
#[cfg(not(windows))]
pub(crate) fn for_writing(folder: &Path) -> io::Result<File> {
    let file = File::open(folder)?;
    file.lock()?;
    Ok(file)
}

/// Waits until no writer has the lock, and keeps writers out. Returns `None` if there is no folder.
#[cfg(not(windows))]
pub(crate) fn for_reading(folder: &Path) -> io::Result<Option<File>> {
    if !folder.try_exists()? {
        return Ok(None);
    }
    let file = File::open(folder)?;
    file.lock_shared()?;
    Ok(Some(file))
}

/// Waits for an exclusive lock. Windows cannot lock a folder, so the lock is a file that is open
/// without sharing, and that the system deletes as it is closed.
#[cfg(windows)]
pub(crate) fn for_writing(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

    use crate::system::{clear_read_only, is_sharing_violation};

    const LOCK_FILE: &str = ".lorepack.lock";
    const PAUSE: Duration = Duration::from_millis(10);
    /// Access is denied for a moment while the last holder's file is being deleted. If it is denied
    /// this often in a row, the folder cannot be written.
    const MAX_DENIALS: u32 = 50;

    let mut options = File::options();
    options.write(true).create(true).truncate(false);
    options.share_mode(0);
    options.custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    let path = folder.join(LOCK_FILE);
    let mut denials = 0;
    loop {
        let error = match options.open(&path) {
            Ok(file) => return Ok(file),
            Err(error) => error,
        };
        if is_sharing_violation(&error) {
            denials = 0;
        } else if error.kind() == io::ErrorKind::PermissionDenied && denials < MAX_DENIALS {
            denials += 1;
            // lorepack 0.1.0 left its lock file behind, and version control may have made that
            // read-only. If this does not help, the denial is reported.
            let _ = clear_read_only(&path);
        } else {
            return Err(error);
        }
        std::thread::sleep(PAUSE);
    }
}

/// Takes the writers' lock. Returns `None` if the folder is missing or cannot be written, as an
/// installed game's may not be.
#[cfg(windows)]
pub(crate) fn for_reading(folder: &Path) -> io::Result<Option<File>> {
    Ok(for_writing(folder).ok())
}
