use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::failure::Failure;

/// Writes a file, and the folders above it. Unless it `replaces`, one that exists is refused, with `advice`.
pub fn save(path: &Path, bytes: &[u8], replaces: bool, advice: &str) -> Result<(), Failure> {
    let refusal = |error: io::Error| Failure::Other(format!("cannot write {}: {error}", path.display()));
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(refusal)?;
    match if replaces { File::create(path) } else { File::create_new(path) } {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Err(Failure::Other(format!("{} exists, and {advice}", path.display())))
        }
        opened => opened.and_then(|mut file| file.write_all(bytes)).map_err(refusal),
    }
}
