//! Replaces one file outside a pack, such as a patch or generated code, whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, write_error};
use crate::system::{FileSystem, System, overriding_read_only, retry};

/// Makes the file at `path` hold `bytes`, and creates the folders above it. A file that is there
/// keeps its permissions.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace_on(&System, path, bytes).map_err(write_error(path))
}

/// Writes a temporary file in the same folder, and renames it to `path`.
pub(crate) fn replace_on(system: &dyn FileSystem, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe is for writing to, not for replacing.
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        return fs::write(path, bytes);
    }

    // A symbolic link is followed, so that its target is replaced and the link stays.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;

    // `create_new` gives the usual permissions, where `tempfile` would make the file private.
    let mut temporary = tempfile::Builder::new()
        .prefix(".lorepack-")
        .make_in(folder, |path| File::create_new(path))?;
    let file = temporary.as_file_mut();
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;

    // Windows wants the file closed.
    let temporary = temporary.into_temp_path();
    let outcome = retry(system, || {
        overriding_read_only(&path, || system.rename(&temporary, &path))
    });
    if outcome.is_err() {
        let _ = overriding_read_only(&temporary, || system.remove_file(&temporary));
    }
    outcome
}
