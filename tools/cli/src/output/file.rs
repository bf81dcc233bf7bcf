//! Writes a command's output to a file, whole or not at all.

use std::path::Path;

use crate::failure::Failure;

/// Writes a file, and creates the folders above it. A file that exists is replaced only if
/// `may_replace` is true. Otherwise the error reads "PATH exists, and `advice`".
pub fn save(path: &Path, bytes: &[u8], may_replace: bool, advice: &str) -> Result<(), Failure> {
    let name = path.display();
    if !may_replace && path.symlink_metadata().is_ok() {
        return Err(Failure::Other(format!("{name} exists, and {advice}")));
    }
    Ok(lorepack_folder::replace_file(path, bytes)?)
}
