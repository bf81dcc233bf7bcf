//! Replaces the pack in a folder so that a failure or a kill at any point leaves only whole files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use lorepack_format::{MAGIC, names};

use crate::{Error, PackFiles};

pub(crate) fn write(folder: &Path, pack: &PackFiles) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(at(folder))?;
    let lock = open_lock(folder).map_err(at(folder))?;
    lock.lock().map_err(at(folder))?;
    remove_where(folder, |name, _| is_draft(name))?;

    let languages = pack.languages.iter().map(|(tag, bytes)| (names::language_file(tag), bytes));
    let mut drafts = Drafts(Vec::new());
    for (name, bytes) in languages.chain([(names::DATA_FILE.to_owned(), &pack.data)]) {
        drafts.prepare(folder, &name, bytes)?;
    }
    for (draft, path) in &drafts.0 {
        fs::rename(draft, path).map_err(at(path))?;
    }

    // Case is ignored because many file systems ignore it: the file just written may be listed under its old spelling.
    let is_dropped = |tag: &str| !pack.languages.iter().any(|(kept, _)| kept.eq_ignore_ascii_case(tag));
    remove_where(folder, |name, path| names::language_of_file(name).is_some_and(is_dropped) && is_ours(path))?;
    lock.sync_all().map_err(at(folder))
}

/// On Unix the folder itself is locked, which leaves nothing in it, and syncing it makes the renames durable.
fn open_lock(folder: &Path) -> io::Result<File> {
    if cfg!(unix) { File::open(folder) } else { File::create(folder.join(".lorepack.lock")) }
}

/// Pairs of a file written aside and the file that it replaces. Whatever is still aside at the end is removed.
struct Drafts(Vec<(PathBuf, PathBuf)>);

impl Drafts {
    fn prepare(&mut self, folder: &Path, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let (draft, path) = (folder.join(format!(".{name}.new")), folder.join(name));
        match fs::metadata(&path) {
            // Found now, because a rename that fails would leave the pack half replaced.
            Ok(old) if old.is_dir() => return Err(at(&path)(io::ErrorKind::IsADirectory.into())),
            Ok(old) if old.len() == bytes.len() as u64 && fs::read(&path).is_ok_and(|old| old == bytes) => {
                return Ok(());
            }
            _ => {}
        }
        let mut file = File::create_new(&draft).map_err(at(&path))?;
        self.0.push((draft, path.clone()));
        file.write_all(bytes).and_then(|()| file.sync_all()).map_err(at(&path))
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        for (draft, _) in &self.0 {
            // Gone already if it was renamed. If it cannot be removed, the next write does that.
            let _ = fs::remove_file(draft);
        }
    }
}

fn is_draft(name: &str) -> bool {
    let replaced = name.strip_prefix('.').and_then(|name| name.strip_suffix(".new"));
    replaced.is_some_and(|name| name == names::DATA_FILE || names::language_of_file(name).is_some())
}

fn is_ours(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
}

fn remove_where(folder: &Path, is_unwanted: impl Fn(&str, &Path) -> bool) -> Result<(), Error> {
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let entry = entry.map_err(at(folder))?;
        let path = entry.path();
        if entry.file_name().to_str().is_some_and(|name| is_unwanted(name, &path)) {
            fs::remove_file(&path).map_err(at(&path))?;
        }
    }
    Ok(())
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { path: path.to_owned(), source }
}
