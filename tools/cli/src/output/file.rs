use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::failure::Failure;

/// Writes a file whole or not at all, and the folders above it. Unless it `replaces`, one that exists is refused, with
/// `advice`.
pub fn save(path: &Path, bytes: &[u8], replaces: bool, advice: &str) -> Result<(), Failure> {
    if !replaces && path.symlink_metadata().is_ok() {
        return Err(Failure::Other(format!(
            "{} exists, and {advice}",
            path.display()
        )));
    }
    replace(path, bytes)
        .map_err(|error| Failure::Other(format!("cannot write {}: {error}", path.display())))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A device or a pipe is for writing to, not for replacing.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(".lorepack-")
        .make_in(folder, |it| fs::File::create_new(it))?;
    old.map_or(Ok(()), |old| {
        draft.as_file().set_permissions(old.permissions())
    })?;
    draft
        .as_file_mut()
        .write_all(bytes)
        .and_then(|()| draft.as_file().sync_all())?;
    Ok(draft.persist(path).map(drop)?)
}
