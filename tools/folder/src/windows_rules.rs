//! Tests updates against a stand-in for Windows, which applies its rules to real files on any
//! system.
//!
//! The rules are those that Microsoft documents for `FILE_RENAME_INFORMATION`, `CreateFile`,
//! `DeleteFile` and `RemoveDirectory`, without the POSIX semantics that only NTFS has:
//!
//! - A file cannot be moved or deleted while a program has it open without `FILE_SHARE_DELETE`.
//! - No program can open a file in that way while another has it open with the right to delete it.
//! - A file that is open or read-only cannot be replaced.
//! - A file that is mapped or read-only cannot be deleted.
//! - A folder cannot be moved while any file in it is open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use std::{fs, io};

use lorepack_format::MAGIC;
use tempfile::TempDir;

use crate::replace::replace_on;
use crate::system::{FileSystem, Hold};
use crate::{Error, Update};

const DATA: &str = "data.lore";
const FRENCH: &str = "text.fr.lore";
const GERMAN: &str = "text.de.lore";
const PENDING: &str = ".lorepack-pending";
const FOR_EVER: Duration = Duration::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    /// Mapped by lorepack's reader, which lets the file be moved.
    Mapped,
    /// Opened as `fopen` and most scanners do, which does not.
    NoDelete,
}

struct Handle {
    path: PathBuf,
    sharing: Sharing,
    /// The time at which its program closes it.
    until: Duration,
}

#[derive(Default)]
struct State {
    now: Duration,
    handles: Vec<Handle>,
    /// How long a scanner holds each file in a folder that has just been moved.
    scan_time: Duration,
    /// The files that an update has held movable. A hold ends when its `Arc` is dropped.
    holds: Vec<(PathBuf, Weak<()>)>,
    /// A file that a program tries to open for good as soon as a folder has been moved.
    opened_after_commit: Option<PathBuf>,
    /// A file that cannot be moved, whatever the rules say.
    stuck: Option<PathBuf>,
    /// A file that is deleted as soon as any other file has been moved, as by a quarantine.
    vanishing: Option<PathBuf>,
}

impl State {
    fn is_held(&self, path: &Path) -> bool {
        let mut holds = self.holds.iter();
        holds.any(|(held, hold)| held == path && hold.strong_count() > 0)
    }
}

#[derive(Default)]
struct Windows(Mutex<State>);

impl Windows {
    fn open(&self, path: PathBuf, sharing: Sharing, time: Duration) {
        let mut state = self.0.lock().unwrap();
        if sharing == Sharing::NoDelete && state.is_held(&path) {
            return;
        }
        let until = state.now.saturating_add(time);
        state.handles.push(Handle {
            path,
            sharing,
            until,
        });
    }

    fn close_all(&self) {
        self.0.lock().unwrap().handles.clear();
    }

    fn now(&self) -> Duration {
        self.0.lock().unwrap().now
    }

    /// How the file at `path`, or the files in that folder, are open.
    fn sharing_of(&self, path: &Path) -> Vec<Sharing> {
        let state = self.0.lock().unwrap();
        let mut found = Vec::new();
        for handle in &state.handles {
            if handle.until > state.now && handle.path.starts_with(path) {
                found.push(handle.sharing);
            }
        }
        found
    }

    fn is_open_or_read_only(&self, path: &Path) -> bool {
        let metadata = path.metadata();
        let is_read_only = metadata.is_ok_and(|file| file.permissions().readonly());
        let is_held = self.0.lock().unwrap().is_held(path);
        is_read_only || is_held || !self.sharing_of(path).is_empty()
    }

    fn check_movable(&self, path: &Path) -> io::Result<()> {
        refuse_if(self.sharing_of(path).contains(&Sharing::NoDelete))
    }
}

fn refuse_if(is_refused: bool) -> io::Result<()> {
    if is_refused {
        return Err(io::ErrorKind::ResourceBusy.into());
    }
    Ok(())
}

impl FileSystem for Windows {
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        refuse_if(self.0.lock().unwrap().stuck.as_deref() == Some(from))?;
        self.check_movable(from)?;
        refuse_if(from.is_dir() && !self.sharing_of(from).is_empty())?;
        refuse_if(to.is_dir() || self.is_open_or_read_only(to))?;
        fs::rename(from, to)?;

        let mut state = self.0.lock().unwrap();
        for handle in &mut state.handles {
            if handle.path == from {
                handle.path = to.to_owned();
            }
        }
        for (held, _) in &mut state.holds {
            if held == from {
                *held = to.to_owned();
            }
        }
        if let Some(path) = state.vanishing.take_if(|_| to.is_file()) {
            fs::remove_file(path)?;
        }
        let scan_time = state.scan_time;
        let opened_after_commit = state.opened_after_commit.clone();
        drop(state);
        if to.is_dir() {
            for entry in fs::read_dir(to)? {
                self.open(entry?.path(), Sharing::NoDelete, scan_time);
            }
            if let Some(path) = opened_after_commit {
                self.open(path, Sharing::NoDelete, FOR_EVER);
            }
        }
        Ok(())
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        refuse_if(self.is_open_or_read_only(path))?;
        fs::remove_file(path)
    }

    fn remove_empty_folder(&self, path: &Path) -> io::Result<()> {
        refuse_if(fs::read_dir(path)?.next().is_some())?;
        fs::remove_dir(path)
    }

    fn hold_movable(&self, path: &Path) -> io::Result<Hold> {
        self.check_movable(path)?;
        let hold = Arc::new(());
        let mut state = self.0.lock().unwrap();
        state.holds.push((path.to_owned(), Arc::downgrade(&hold)));
        Ok(Box::new(hold))
    }

    fn sleep(&self, time: Duration) {
        self.0.lock().unwrap().now += time;
    }
}

/// A folder with version 0 of three files, on a stand-in for Windows.
struct Pack {
    _folder: TempDir,
    path: PathBuf,
    windows: Arc<Windows>,
}

impl Pack {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().canonicalize().unwrap();
        for name in [DATA, FRENCH, GERMAN] {
            fs::write(path.join(name), file(0)).unwrap();
        }
        Self {
            _folder: folder,
            path,
            windows: Arc::default(),
        }
    }

    /// An update that replaces the data and the French, and removes the German.
    fn draft(&self, version: u8) -> Update {
        let mut update = Update::begin_on(self.windows.clone(), &self.path).unwrap();
        update.put(DATA, &file(version)).unwrap();
        update.put(FRENCH, &file(version)).unwrap();
        update.remove(GERMAN).unwrap();
        update
    }

    fn hold(&self, name: &str, sharing: Sharing, time: Duration) {
        self.windows.open(self.path.join(name), sharing, time);
    }

    fn make_read_only(&self, name: &str) {
        let path = self.path.join(name);
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    }

    fn is_read_only(&self, name: &str) -> bool {
        let metadata = self.path.join(name).metadata().unwrap();
        metadata.permissions().readonly()
    }

    /// Checks that the folder has just these entries. A file is given with its version.
    #[track_caller]
    fn assert_holds(&self, expected: &[(&str, Option<u8>)]) {
        let mut found = BTreeMap::new();
        for entry in fs::read_dir(&self.path).unwrap() {
            let entry = entry.unwrap();
            let version = fs::read(entry.path()).unwrap_or_default().pop();
            found.insert(entry.file_name().into_string().unwrap(), version);
        }
        let found: Vec<_> = found
            .iter()
            .map(|(name, version)| (name.as_str(), *version))
            .collect();
        assert_eq!(found, expected);
    }
}

fn file(version: u8) -> Vec<u8> {
    [&MAGIC[..], &[version]].concat()
}

#[test]
fn mapped_files_are_replaced_at_once_and_deleted_by_a_later_update() {
    let pack = Pack::new();
    pack.hold(GERMAN, Sharing::Mapped, FOR_EVER);
    for version in 1..=3 {
        pack.hold(DATA, Sharing::Mapped, FOR_EVER);
        pack.hold(FRENCH, Sharing::Mapped, FOR_EVER);
        pack.draft(version).commit().unwrap();
        let version = Some(version);
        pack.assert_holds(&[(".lorepack-old", None), (DATA, version), (FRENCH, version)]);
    }
    assert_eq!(pack.windows.now(), Duration::ZERO, "it waited");

    pack.windows.close_all();
    let unchanged = Update::begin_on(pack.windows.clone(), &pack.path).unwrap();
    unchanged.commit().unwrap();
    pack.assert_holds(&[(DATA, Some(3)), (FRENCH, Some(3))]);
}

#[test]
fn a_file_that_cannot_be_moved_is_named_and_nothing_changes() {
    for held in [DATA, FRENCH, GERMAN] {
        let pack = Pack::new();
        pack.hold(held, Sharing::NoDelete, FOR_EVER);
        let message = pack.draft(1).commit().unwrap_err().to_string();
        let expected = format!("{held} is open in another program; close that program");
        assert!(message.contains(&expected), "{message}");
        pack.assert_holds(&[(DATA, Some(0)), (GERMAN, Some(0)), (FRENCH, Some(0))]);

        pack.windows.close_all();
        pack.draft(1).commit().unwrap();
        pack.assert_holds(&[(DATA, Some(1)), (FRENCH, Some(1))]);
    }
}

#[test]
fn an_update_outlasts_a_scanner_in_the_old_the_draft_and_the_pending_files() {
    let pack = Pack::new();
    pack.windows.0.lock().unwrap().scan_time = Duration::from_secs(3);
    let update = pack.draft(1);
    pack.hold(FRENCH, Sharing::NoDelete, Duration::from_secs(2));
    let draft = ".lorepack-draft/data.lore";
    pack.hold(draft, Sharing::NoDelete, Duration::from_secs(5));

    update.commit().unwrap();
    pack.assert_holds(&[(DATA, Some(1)), (FRENCH, Some(1))]);
    assert_eq!(pack.windows.now().as_secs(), 8);
}

#[test]
fn an_update_that_a_scanner_blocks_after_its_commit_is_finished_by_the_next() {
    let pack = Pack::new();
    pack.windows.0.lock().unwrap().scan_time = FOR_EVER;
    let error = pack.draft(1).commit().unwrap_err();
    assert!(matches!(error, Error::NotInPlace { .. }), "{error}");

    pack.windows.close_all();
    drop(Update::begin_on(pack.windows.clone(), &pack.path).unwrap());
    let french = fs::read(pack.path.join(FRENCH)).unwrap();
    assert_eq!(french, file(1));
    assert!(!pack.path.join(GERMAN).exists());
}

#[test]
fn an_old_file_cannot_be_made_immovable_once_the_update_is_committed() {
    let pack = Pack::new();
    pack.windows.0.lock().unwrap().opened_after_commit = Some(pack.path.join(FRENCH));
    pack.draft(1).commit().unwrap();
    pack.assert_holds(&[(DATA, Some(1)), (FRENCH, Some(1))]);
}

#[test]
fn a_pending_file_that_cannot_be_moved_is_named_and_no_old_file_moves() {
    let pack = Pack::new();
    let held = pack.path.join(PENDING).join(FRENCH);
    pack.windows.0.lock().unwrap().opened_after_commit = Some(held.clone());
    let message = pack.draft(1).commit().unwrap_err().to_string();
    assert!(message.starts_with(held.to_str().unwrap()), "{message}");
    pack.assert_holds(&[
        (PENDING, None),
        (DATA, Some(0)),
        (GERMAN, Some(0)),
        (FRENCH, Some(0)),
    ]);
}

#[test]
fn an_old_file_is_put_back_if_the_new_one_cannot_take_its_place() {
    let pack = Pack::new();
    let source = pack.path.join(PENDING).join(DATA);
    pack.windows.0.lock().unwrap().stuck = Some(source);
    pack.draft(1).commit().unwrap_err();
    assert_eq!(fs::read(pack.path.join(DATA)).unwrap(), file(0));
}

#[test]
fn a_new_file_that_vanishes_is_an_error_and_the_old_one_stays() {
    let pack = Pack::new();
    let source = pack.path.join(PENDING).join(DATA);
    pack.windows.0.lock().unwrap().vanishing = Some(source);
    pack.draft(1).commit().unwrap_err();
    assert_eq!(fs::read(pack.path.join(DATA)).unwrap(), file(0));
}

#[test]
fn updates_fail_for_as_long_as_a_file_of_another_target_remains() {
    // The file that stays mapped is that of the last build, or that of the one before.
    for rebuilds in 0..2 {
        let pack = Pack::new();
        pack.hold(DATA, Sharing::Mapped, FOR_EVER);
        for _ in 0..rebuilds {
            pack.draft(0).commit().unwrap();
        }
        let mut update = pack.draft(1);
        update.set_replaces_target();
        let first = update.commit().unwrap_err();
        let second = pack.draft(1).commit().unwrap_err();
        for error in [first, second] {
            let Error::OtherTargetInUse { path } = error else {
                panic!("{error}");
            };
            assert_eq!(fs::read(path).unwrap(), file(0));
        }

        // Once it is closed, the new target's files can stay behind as usual.
        pack.windows.close_all();
        pack.hold(DATA, Sharing::Mapped, FOR_EVER);
        pack.draft(2).commit().unwrap();
        pack.windows.close_all();
        pack.draft(3).commit().unwrap();
        pack.assert_holds(&[(DATA, Some(3)), (FRENCH, Some(3))]);
    }
}

#[test]
fn read_only_files_are_replaced_or_removed_and_stay_read_only() {
    let pack = Pack::new();
    for name in [DATA, FRENCH, GERMAN] {
        pack.make_read_only(name);
    }
    // A draft that is dropped has read-only files too.
    drop(pack.draft(1));
    pack.assert_holds(&[(DATA, Some(0)), (GERMAN, Some(0)), (FRENCH, Some(0))]);

    pack.draft(2).commit().unwrap();
    pack.assert_holds(&[(DATA, Some(2)), (FRENCH, Some(2))]);
    assert!(pack.is_read_only(DATA));
}

#[test]
fn a_single_read_only_file_is_replaced_unless_it_is_open() {
    let pack = Pack::new();
    let path = pack.path.join(DATA);
    pack.make_read_only(DATA);
    pack.hold(DATA, Sharing::NoDelete, FOR_EVER);
    let error = replace_on(&*pack.windows, &path, &file(1)).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::ResourceBusy);
    pack.assert_holds(&[(DATA, Some(0)), (GERMAN, Some(0)), (FRENCH, Some(0))]);
    assert!(pack.is_read_only(DATA));

    pack.windows.close_all();
    replace_on(&*pack.windows, &path, &file(1)).unwrap();
    pack.assert_holds(&[(DATA, Some(1)), (GERMAN, Some(0)), (FRENCH, Some(0))]);
    assert!(pack.is_read_only(DATA));
}
