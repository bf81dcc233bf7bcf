//! Lists the files in a folder that may hold a game's data.

use std::error::Error;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::mpsc;
use std::{fs, io};

use ignore::WalkBuilder;

use super::model::Note;
use super::source::{extension_of, folder_of};
use crate::MANIFEST_FILE;
use crate::manifest::Format;
use crate::paths;

/// The files and folders that build tools keep beside a game's data.
const NOT_DATA: [&str; 7] = [
    "node_modules",
    "Cargo.toml",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    MANIFEST_FILE,
    "lorepack.schema.json",
];
/// Nobody expects tables in pictures, sounds, fonts, programs or an engine's notes on a file.
const NEVER_DATA_EXTENSIONS: &str = "png jpg jpeg gif bmp svg webp tga dds ico psd aseprite ogg wav \
    mp3 m4a flac mp4 webm ttf otf woff woff2 fbx obj glb gltf blend md html css pdf rs c h cpp hpp cs \
    java gd shader gdshader dll exe so sh bat meta import uid lock lore";

/// Paths are from the folder, and have `/` between their parts.
pub(super) struct Listing {
    /// The files in a format that can be read, sorted.
    pub data_files: Vec<String>,
    /// Everything that a glob could match, sorted. A folder that was not looked into ends in `/`.
    pub all_paths: Vec<String>,
    /// The other files that could hold data.
    pub unread_files: Vec<String>,
}

pub(super) fn list(folder: &Path) -> io::Result<Listing> {
    // The walk would accept a file in place of the folder.
    fs::read_dir(folder)?;

    let mut walk = WalkBuilder::new(folder);
    // Data that version control ignores, such as exported sheets, is still data.
    walk.standard_filters(false);
    // Links to folders can loop.
    walk.follow_links(false);
    let (passed_over, passed_over_paths) = mpsc::channel();
    walk.filter_entry(move |entry| {
        let name = entry.file_name().to_string_lossy();
        let is_linked_folder = entry.path_is_symlink() && entry.path().is_dir();
        let is_cargo_output =
            name == "target" && entry.path().with_file_name("Cargo.toml").exists();
        if NOT_DATA.contains(&&*name) || is_cargo_output || is_linked_folder {
            passed_over.send(entry.path().to_owned()).ok();
            return false;
        }
        !name.starts_with('.') && !paths::is_lock_file(entry.path())
    });

    let relative = |path: &Path| {
        let within = path.strip_prefix(folder).unwrap_or(path);
        within.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    };
    let mut listing = Listing {
        data_files: Vec::new(),
        all_paths: vec![MANIFEST_FILE.to_owned()],
        unread_files: Vec::new(),
    };
    for entry in walk.build() {
        let entry = entry.map_err(system_error)?;
        if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
            listing.add_file(relative(entry.path()));
        }
    }
    for path in passed_over_paths.try_iter() {
        let ending = if path.is_dir() { "/" } else { "" };
        listing.all_paths.push(relative(&path) + ending);
    }
    listing.data_files.sort_unstable();
    listing.all_paths.sort_unstable();
    listing.unread_files.sort_unstable();
    Ok(listing)
}

impl Listing {
    fn add_file(&mut self, file: String) {
        let extension = extension_of(&file);
        let mut never_data = NEVER_DATA_EXTENSIONS.split_whitespace();
        if Format::of(Path::new(&file)).is_some() {
            self.data_files.push(file.clone());
        } else if !is_notice(&file) && !never_data.any(|own| own == extension) {
            self.unread_files.push(file.clone());
        }
        self.all_paths.push(file);
    }

    /// Why each unread file is left out.
    pub fn describe_unread(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for file in &self.unread_files {
            let text = "the extension names no format; if the file is in one that lorepack reads, \
                        write a table whose source has a `format`";
            notes.push(Note::new(file, text));
        }
        notes
    }
}

/// Whether a file is named in capitals alone, as `LICENSE` is.
fn is_notice(file: &str) -> bool {
    let name = &file[folder_of(file).len()..];
    name.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// The system's own error, without the absolute paths that the walk wraps around it.
fn system_error(error: ignore::Error) -> io::Error {
    match error.io_error().and_then(Error::source) {
        Some(cause) => io::Error::other(cause.to_string()),
        None => io::Error::other(error),
    }
}
