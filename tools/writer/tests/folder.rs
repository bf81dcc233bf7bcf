//! Writing a pack over another destroys nothing, and readers find one whole pack or the other.

mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use common::{all_answers, fields, insert, open_french, pack_with};
use lorepack::{Error, Pack};
use lorepack_writer::{Builder, FolderError, PackFiles, Schema, Table};
use tempfile::TempDir;

/// The bytes of each file in a folder. A subfolder counts as empty.
fn contents(folder: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
    let mut contents = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        contents.insert(name, fs::read(entry.path()).unwrap_or_default());
    }
    contents
}

/// Version 0, 1 or 2 of a pack of three tips, in French and `other_languages`.
///
/// The versions have the same keys and only rotate the values. So their files pair with each
/// other's, and only the way in which a folder is written and read keeps them apart.
fn tips(version: u32, other_languages: &[&str]) -> PackFiles {
    let tip = fields(&[("id", "u32"), ("n", "u32"), ("name", "text")]);
    let mut schema = Schema::new("tips", "fr").table(Table::new("tip", ["id"], tip));
    for tag in other_languages {
        schema = schema.language(tag);
    }
    let mut builder = Builder::new(schema).unwrap();
    for id in 0..3 {
        let number = (id + version) % 3;
        let name = format!("tip {number}");
        insert(&mut builder, "tip", [id.into(), number.into(), name.into()]);
    }
    builder.finish().unwrap()
}

/// Which version of [`tips`] a pack is. Checks that its texts are of the same version as its data.
fn version_of(pack: &Pack) -> u32 {
    let first = pack.table("tip").unwrap().get(0).unwrap().unwrap();
    let number = first.get("n").unwrap();
    assert_eq!(first.get::<&str>("name").unwrap(), format!("tip {number}"));
    number
}

#[test]
fn a_foreign_file_stops_the_write_and_leaves_the_folder_unchanged() {
    for is_folder in [true, false] {
        let folder = TempDir::new().unwrap();
        pack_with(8).write(&folder).unwrap();
        // The other files are written aside before this one fails.
        let foreign = folder.path().join("text.en.lore");
        fs::remove_file(&foreign).unwrap();
        if is_folder {
            fs::create_dir(&foreign).unwrap();
        } else {
            fs::write(&foreign, "someone else's").unwrap();
        }

        let before = contents(&folder);
        let error = pack_with(12).write(&folder).unwrap_err();
        assert!(matches!(error, FolderError::Foreign { path } if path.ends_with("text.en.lore")));
        assert_eq!(contents(&folder), before);
    }
}

#[test]
fn a_write_replaces_a_truncated_file() {
    let folder = TempDir::new().unwrap();
    let pack = pack_with(8);
    for len in [0, 3, 100] {
        fs::write(folder.path().join("data.lore"), &pack.data[..len]).unwrap();
        pack.write(&folder).unwrap();
        assert_eq!(contents(&folder)["data.lore"], pack.data);
    }
}

#[test]
#[cfg(unix)]
fn a_write_does_not_follow_symbolic_links_out_of_its_folder() {
    let elsewhere = TempDir::new().unwrap();
    pack_with(4).write(&elsewhere).unwrap();
    let before = contents(&elsewhere);
    // A link's name, its target within `elsewhere`, and whether the write succeeds.
    let cases = [
        (".lorepack-draft", "", false),
        (".lorepack-pending", "", false),
        ("data.lore", "data.lore", true),
    ];
    for (name, target, succeeds) in cases {
        let folder = TempDir::new().unwrap();
        let link = folder.path().join(name);
        std::os::unix::fs::symlink(elsewhere.path().join(target), link).unwrap();
        assert_eq!(pack_with(8).write(&folder).is_ok(), succeeds, "{name}");
        assert_eq!(contents(&elsewhere), before);
    }
}

#[test]
fn after_a_killed_write_readers_see_the_new_pack_and_the_next_write_completes_it() {
    let old = tips(0, &["en", "de"]);
    let new = tips(1, &["en", "ja"]);
    let clean = TempDir::new().unwrap();
    new.write(&clean).unwrap();
    // Each bit of `moved` says that one of the first three new files was already moved into place.
    for moved in 0..8 {
        let folder = TempDir::new().unwrap();
        old.write(&folder).unwrap();
        let pending = folder.path().join(".lorepack-pending");
        fs::create_dir(&pending).unwrap();
        // An empty pending file stands for a file to remove.
        fs::write(pending.join("text.de.lore"), "").unwrap();
        fs::write(pending.join("text.ja.lore"), new.language("ja").unwrap()).unwrap();
        for (bit, (name, bytes)) in new.iter().take(3).enumerate() {
            let is_moved = (moved >> bit) & 1 == 1;
            let parent = if is_moved { folder.path() } else { &pending };
            fs::write(parent.join(name), bytes).unwrap();
        }

        let pack = Pack::open(&folder).unwrap();
        assert_eq!(pack.languages().unwrap(), ["en", "fr", "ja"]);
        for tag in ["en", "fr", "ja"] {
            assert_eq!(version_of(&pack.with_language(tag).unwrap()), 1, "{tag}");
        }
        let german = pack.with_language("de");
        assert!(matches!(german, Err(Error::UnknownLanguage { .. })));
        let files = PackFiles::read(&folder);
        assert!(matches!(files, Err(FolderError::Unfinished { .. })));

        new.write(&folder).unwrap();
        assert_eq!(contents(&folder), contents(&clean), "{moved}");
        assert!(
            pack.newer().unwrap().is_none(),
            "a file that was only moved must not count as a new one"
        );
    }
}

#[test]
fn files_mixed_from_two_builds_are_refused() {
    let folder = TempDir::new().unwrap();
    pack_with(8).write(&folder).unwrap();
    let other_build = pack_with(12);
    let other_texts = other_build.language("fr").unwrap();
    fs::write(folder.path().join("text.fr.lore"), other_texts).unwrap();

    let pack = Pack::open(&folder).unwrap();
    let item = pack.table("item").unwrap().get(1).unwrap().unwrap();
    let name = item.get::<&str>("name");
    assert!(matches!(name, Err(Error::Mispaired { .. })));
}

#[test]
fn a_running_game_notices_a_new_pack_while_its_queries_finish_on_the_old_one() {
    let folder = TempDir::new().unwrap();
    let old = pack_with(2000);
    let new = pack_with(8);
    old.write(&folder).unwrap();
    let running = Pack::open(&folder).unwrap();
    let items = running.table("item").unwrap();
    let mut unfinished_rows = items.filter("id > 0").rows().unwrap();
    assert!(unfinished_rows.next().is_some());

    // Writing the same bytes again does not make a newer pack.
    old.write(&folder).unwrap();
    assert!(running.newer().unwrap().is_none());

    new.write(&folder).unwrap();
    let newer = running.newer().unwrap().unwrap();
    assert_eq!(all_answers(&newer), all_answers(&open_french(&new)));
    assert!(newer.newer().unwrap().is_none());

    let mut names = Vec::new();
    for item in unfinished_rows {
        names.push(item.unwrap().get::<&str>("name").unwrap());
    }
    assert_eq!(names.len(), 1999);
    assert_eq!(all_answers(&running), all_answers(&open_french(&old)));
}

#[test]
fn a_newer_pack_keeps_its_language_and_an_old_one_takes_no_texts_from_it() {
    let folder = TempDir::new().unwrap();
    tips(0, &["en"]).write(&folder).unwrap();
    let english = Pack::read(&folder).unwrap().with_language("en").unwrap();

    // Only the texts change.
    let mut retranslated = tips(1, &["en"]);
    retranslated.data = tips(0, &["en"]).data;
    retranslated.write(&folder).unwrap();
    let newer = english.newer().unwrap().unwrap();
    assert_eq!(newer.language(), Some("en"));

    // The data changes too, so the old pack must not take its French from the folder.
    tips(1, &["en"]).write(&folder).unwrap();
    let old_in_french = english.with_language("fr");
    assert!(matches!(old_in_french, Err(Error::Replaced { .. })));
    let newer = english.newer().unwrap().unwrap();
    assert_eq!(version_of(&newer.with_language("fr").unwrap()), 1);

    // English is dropped.
    tips(2, &[]).write(&folder).unwrap();
    let newer = english.newer().unwrap().unwrap();
    assert_eq!(newer.language(), Some("fr"));
    assert_eq!(version_of(&newer), 2);
    assert!(newer.newer().unwrap().is_none());
}

#[test]
fn only_lorepack_files_of_dropped_languages_are_removed() {
    let folder = TempDir::new().unwrap();
    let mut pack = pack_with(8);
    pack.write(&folder).unwrap();
    for name in ["notes.txt", "text.de.lore", ".data.lore.new"] {
        fs::write(folder.path().join(name), "someone else's").unwrap();
    }
    let french = folder.path().join("text.fr.lore");
    fs::copy(french, folder.path().join("text.fr-old.lore")).unwrap();

    pack.languages.retain(|(tag, _)| tag == "fr");
    pack.write(&folder).unwrap();
    assert_eq!(
        Vec::from_iter(contents(&folder).into_keys()),
        [
            ".data.lore.new",
            "data.lore",
            "notes.txt",
            "text.de.lore",
            "text.fr-old.lore",
            "text.fr.lore"
        ]
    );
}

#[test]
fn concurrent_writers_leave_one_whole_pack_and_readers_never_see_a_mix() {
    let folder = TempDir::new().unwrap();
    let packs = [0, 1, 2].map(|version| tips(version, &["en"]));
    packs[0].write(&folder).unwrap();

    let is_done = AtomicBool::new(false);
    let read_until_done = || {
        let mut versions_read = Vec::new();
        while !is_done.load(Relaxed) {
            for pack in [Pack::open(&folder), Pack::read(&folder)] {
                match pack.unwrap().with_language("en") {
                    Ok(english) => versions_read.push(version_of(&english)),
                    // A writer came between the opening and the change of language.
                    Err(Error::Replaced { .. }) => {}
                    Err(error) => panic!("{error}"),
                }
            }
        }
        versions_read
    };
    let write_repeatedly = |pack: &PackFiles| {
        for _ in 0..60 {
            pack.write(&folder).unwrap();
        }
    };
    std::thread::scope(|scope| {
        let reader = scope.spawn(read_until_done);
        let writers = packs
            .each_ref()
            .map(|pack| scope.spawn(move || write_repeatedly(pack)));
        // Stop the reader before reporting a writer's panic, or the scope would never end.
        let outcomes = writers.map(|writer| writer.join());
        is_done.store(true, Relaxed);
        assert!(!reader.join().unwrap().is_empty());
        for outcome in outcomes {
            outcome.unwrap();
        }
    });

    let files_of = |pack: &PackFiles| -> BTreeMap<String, Vec<u8>> {
        pack.iter()
            .map(|(name, bytes)| (name, bytes.to_vec()))
            .collect()
    };
    // On Windows, files that the reader had open are still set aside, until the next write.
    PackFiles::read(&folder).unwrap().write(&folder).unwrap();
    let files = contents(&folder);
    assert!(packs.iter().any(|pack| files_of(pack) == files));
}

#[test]
#[cfg(unix)]
fn a_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = TempDir::new().unwrap();
    let data_path = folder.path().join("data.lore");
    tips(0, &[]).write(&folder).unwrap();
    fs::set_permissions(&data_path, fs::Permissions::from_mode(0o640)).unwrap();

    tips(1, &[]).write(&folder).unwrap();
    let mode = data_path.metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn completing_a_killed_write_keeps_a_foreign_file_added_since() {
    let folder = TempDir::new().unwrap();
    // The killed write was about to remove the English file.
    let pending = folder.path().join(".lorepack-pending");
    fs::create_dir(&pending).unwrap();
    fs::write(pending.join("text.en.lore"), "").unwrap();
    let foreign = folder.path().join("text.en.lore");
    fs::write(&foreign, "mine").unwrap();

    assert!(tips(0, &[]).write(&folder).is_err());
    assert_eq!(fs::read(foreign).unwrap(), b"mine");
}
