//! Lists the files in a folder that may hold a game's data.

use std::error::Error;
use std::path::{MAIN_SEPARATOR, Path};
use std::{fs, io};

use ignore::{DirEntry, WalkBuilder};

use crate::MANIFEST_FILE;
use crate::manifest::Format;
use crate::paths;

/// The files and folders that build tools keep beside a game's data.
const NOT_DATA: [&str; 8] = [
    "target",
    "node_modules",
    "Cargo.toml",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    MANIFEST_FILE,
    "lorepack.schema.json",
];
/// Files with these extensions cannot be read. They are listed so that the draft can say so.
const UNSUPPORTED_EXTENSIONS: [&str; 4] = ["ods", "xlsb", "numbers", "xml"];

/// The sorted paths of the data files, from `folder` and with `/` between their parts.
pub(super) fn data_files(folder: &Path) -> io::Result<Vec<String>> {
    // The walk would accept a file in place of the folder.
    fs::read_dir(folder)?;

    let mut walk = WalkBuilder::new(folder);
    // Data that version control ignores, such as exported sheets, is still data.
    walk.standard_filters(false);
    // Links to folders can loop.
    walk.follow_links(false);
    walk.filter_entry(|entry| !is_excluded(entry));

    let mut files = Vec::new();
    for entry in walk.build() {
        let entry = entry.map_err(system_error)?;
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        if !is_folder && has_data_extension(entry.path()) {
            let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            files.push(relative.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        }
    }
    files.sort_unstable();
    Ok(files)
}

fn is_excluded(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.') || paths::is_lock_file(entry.path()) || NOT_DATA.contains(&&*name)
}

fn has_data_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    Format::of(path).is_some() || UNSUPPORTED_EXTENSIONS.iter().any(|name| extension == *name)
}

/// The system's own error, without the absolute paths that the walk wraps around it.
fn system_error(error: ignore::Error) -> io::Error {
    match error.io_error().and_then(Error::source) {
        Some(cause) => io::Error::other(cause.to_string()),
        None => io::Error::other(error),
    }
}
