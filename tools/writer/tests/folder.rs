//! Writing a pack over another destroys nothing.

mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use common::{interrogate, open_french, pack_with};
use lorepack::Pack;
use tempfile::TempDir;

fn contents(folder: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let files = entries.map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap_or_default()));
    files.filter(|(name, _)| name != ".lorepack.lock").collect()
}

#[test]
fn a_write_that_fails_changes_nothing() {
    let folder = TempDir::new().unwrap();
    pack_with(8).write(&folder).unwrap();
    // The French file is written aside before the English one fails.
    fs::remove_file(folder.path().join("text.en.lore")).unwrap();
    fs::create_dir(folder.path().join("text.en.lore")).unwrap();
    let before = contents(&folder);
    assert!(pack_with(12).write(&folder).unwrap_err().to_string().contains("text.en.lore"));
    assert_eq!(contents(&folder), before);
}

#[test]
fn after_a_kill_between_renames_no_name_is_wrong_and_writing_again_finishes() {
    let (folder, clean, new) = (TempDir::new().unwrap(), TempDir::new().unwrap(), pack_with(12));
    pack_with(8).write(&folder).unwrap();
    fs::write(folder.path().join("text.fr.lore"), new.language("fr").unwrap()).unwrap();
    fs::write(folder.path().join(".data.lore.new"), &new.data).unwrap();
    fs::write(folder.path().join(".text.de.lore.new"), "half").unwrap();

    let pack = Pack::open(&folder).unwrap();
    let name = pack.table("item").unwrap().get(1).unwrap().unwrap().get::<&str>("name");
    assert!(matches!(name, Err(lorepack::Error::Mispaired { .. })));

    new.write(&folder).and_then(|()| new.write(&clean)).unwrap();
    assert_eq!(contents(&folder), contents(&clean));
}

#[test]
#[cfg(unix)]
fn a_running_game_keeps_its_mapping() {
    let (folder, old) = (TempDir::new().unwrap(), pack_with(2000));
    old.write(&folder).unwrap();
    let running = Pack::open(&folder).unwrap();
    pack_with(8).write(&folder).unwrap();
    assert_eq!(interrogate(&running), interrogate(&open_french(&old)));
}

#[test]
fn only_lorepack_files_of_dropped_languages_are_removed() {
    let (folder, mut pack) = (TempDir::new().unwrap(), pack_with(8));
    pack.write(&folder).unwrap();
    ["notes.txt", "text.de.lore"]
        .iter()
        .for_each(|name| fs::write(folder.path().join(name), "someone else's").unwrap());
    pack.languages.retain(|(tag, _)| tag == "fr");
    pack.write(&folder).unwrap();
    assert_eq!(
        Vec::from_iter(contents(&folder).into_keys()),
        ["data.lore", "notes.txt", "text.de.lore", "text.fr.lore"]
    );
}

#[test]
fn writers_to_one_folder_take_turns() {
    let (folder, packs) = (TempDir::new().unwrap(), [pack_with(8), pack_with(12), pack_with(16)]);
    for _ in 0..10 {
        std::thread::scope(|scope| packs.iter().for_each(|pack| drop(scope.spawn(|| pack.write(&folder).unwrap()))));
        let files = contents(&folder);
        let last = packs.iter().find(|pack| pack.data == files["data.lore"]).unwrap();
        assert!(last.languages.iter().all(|(tag, bytes)| *bytes == files[&format!("text.{tag}.lore")]));
    }
}
