//! Writes a command's output to a file, whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::failure::Failure;

/// Writes a file, and creates the folders above it. A file that exists is replaced only if
/// `may_replace` is true. Otherwise the error reads "PATH exists, and `advice`".
pub fn save(path: &Path, bytes: &[u8], may_replace: bool, advice: &str) -> Result<(), Failure> {
    let name = path.display();
    if !may_replace && path.symlink_metadata().is_ok() {
        return Err(Failure::Other(format!("{name} exists, and {advice}")));
    }
    write_atomically(path, bytes)
        .map_err(|error| Failure::Other(format!("cannot write {name}: {error}")))
}

/// Writes a temporary file in the same folder, and renames it to `path`.
fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe is for writing to, not for replacing.
    if existing
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        return fs::write(path, bytes);
    }

    // A symbolic link is followed, so that its target is replaced and the link stays.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;

    // `create_new` gives the usual permissions, where `tempfile` would make the file private.
    let mut temporary = tempfile::Builder::new()
        .prefix(".lorepack-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    let file = temporary.as_file_mut();
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    temporary.persist(path)?;
    Ok(())
}
