//! The file operations that Windows refuses while another program has a file open, and the retries
//! that outlast a virus scanner.
//!
//! They are behind a trait so that tests on any system can apply Windows' rules.

use std::any::Any;
use std::path::Path;
use std::time::Duration;
use std::{fs, io, thread};

/// How long a refused operation is tried again. A scanner lets go of a file well within this.
const RETRY_TIME: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// Keeps a file movable until it is dropped.
pub(crate) type Hold = Box<dyn Any>;

/// An operation that is refused because a file is open or read-only fails with
/// [`io::ErrorKind::ResourceBusy`]. That never happens on Unix.
pub(crate) trait FileSystem {
    /// Moves a file or a folder, and replaces any file at `to`.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove_file(&self, path: &Path) -> io::Result<()>;
    fn remove_empty_folder(&self, path: &Path) -> io::Result<()>;
    /// Fails if moving the file would. While the hold lives, no program can open the file in a way
    /// that prevents a move.
    fn hold_movable(&self, path: &Path) -> io::Result<Hold>;
    fn sleep(&self, time: Duration);
}

pub(crate) struct System;

impl FileSystem for System {
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to).map_err(classify)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path).map_err(classify)
    }

    fn remove_empty_folder(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path).map_err(classify)
    }

    /// A move starts by opening the file with the right to delete it. Windows grants that only if
    /// every program that has the file open has allowed it, as lorepack's reader does. While it
    /// is granted, Windows refuses to open the file for a program that does not allow it.
    #[cfg(windows)]
    fn hold_movable(&self, path: &Path) -> io::Result<Hold> {
        use std::os::windows::fs::OpenOptionsExt;

        use windows_sys::Win32::Storage::FileSystem::{DELETE, FILE_FLAG_OPEN_REPARSE_POINT};

        let mut options = fs::File::options();
        options.access_mode(DELETE);
        // A link is moved itself, and not the file that it points to.
        options.custom_flags(FILE_FLAG_OPEN_REPARSE_POINT);
        let file = options.open(path).map_err(classify)?;
        Ok(Box::new(file))
    }

    #[cfg(not(windows))]
    fn hold_movable(&self, _path: &Path) -> io::Result<Hold> {
        Ok(Box::new(()))
    }

    fn sleep(&self, time: Duration) {
        thread::sleep(time);
    }
}

/// Gives Windows' refusals the kind `ResourceBusy`.
fn classify(error: io::Error) -> io::Error {
    // Windows denies access to a file that is mapped, read-only or being deleted. A folder is "not
    // empty" until the last program has closed a file that was deleted from it.
    let is_refusal = matches!(
        error.kind(),
        io::ErrorKind::PermissionDenied | io::ErrorKind::DirectoryNotEmpty
    );
    if cfg!(windows) && (is_refusal || is_sharing_violation(&error)) {
        return io::Error::new(io::ErrorKind::ResourceBusy, error);
    }
    error
}

/// Whether another program has the file open, and does not share it.
#[cfg(windows)]
pub(crate) fn is_sharing_violation(error: &io::Error) -> bool {
    use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION};

    let code = error.raw_os_error().map(|code| code as u32);
    matches!(code, Some(ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION))
}

#[cfg(not(windows))]
pub(crate) fn is_sharing_violation(_error: &io::Error) -> bool {
    false
}

pub(crate) fn is_busy(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::ResourceBusy || is_sharing_violation(error)
}

/// Calls `operation` until it is not refused, with exponential backoff, for [`RETRY_TIME`] at most.
pub(crate) fn retry(
    system: &dyn FileSystem,
    mut operation: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    let mut waited = Duration::ZERO;
    let mut pause = FIRST_PAUSE;
    loop {
        match operation() {
            Err(error) if is_busy(&error) && waited < RETRY_TIME => {}
            outcome => return outcome,
        }
        system.sleep(pause);
        waited += pause;
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

/// Calls `operation`, which deletes or replaces the file at `path`. If Windows refuses that for a
/// read-only file, the attribute is cleared for a second try, and is put back if that fails too.
pub(crate) fn overriding_read_only(
    path: &Path,
    operation: impl Fn() -> io::Result<()>,
) -> io::Result<()> {
    let refusal = match operation() {
        Err(error) if is_busy(&error) => error,
        outcome => return outcome,
    };
    let Some(permissions) = clear_read_only(path)? else {
        return Err(refusal);
    };
    let outcome = operation();
    if outcome.is_err() {
        fs::set_permissions(path, permissions)?;
    }
    outcome
}

/// If `path` is a read-only file, makes it writable and returns the permissions that it had.
pub(crate) fn clear_read_only(path: &Path) -> io::Result<Option<fs::Permissions>> {
    let permissions = match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() && metadata.permissions().readonly() => {
            metadata.permissions()
        }
        _ => return Ok(None),
    };
    let mut writable = permissions.clone();
    #[allow(
        clippy::permissions_set_readonly_false,
        reason = "only Windows refuses, and there this grants nobody access"
    )]
    writable.set_readonly(false);
    fs::set_permissions(path, writable)?;
    Ok(Some(permissions))
}
