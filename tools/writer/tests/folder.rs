//! Writing a pack over another destroys nothing, and readers find one whole pack or the other.

mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use common::{fields, interrogate, open_french, pack_with};
use lorepack::{Error, Pack};
use lorepack_writer::{Builder, FolderError, PackFiles, Schema, Table, Value};
use tempfile::TempDir;

fn contents(folder: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let files = entries.map(|it| {
        (
            it.file_name().into_string().unwrap(),
            fs::read(it.path()).unwrap_or_default(),
        )
    });
    files.filter(|(name, _)| name != ".lorepack.lock").collect()
}

/// All these packs have the same keys, so they have one shape, and only the folder can keep them
/// apart.
fn rotated(turns: u32, languages: &[&str]) -> PackFiles {
    let table = Table::new(
        "tip",
        ["id"],
        fields(&[("id", "u32"), ("n", "u32"), ("name", "text")]),
    );
    let schema = Schema::new("tips", "fr").table(table);
    let mut builder = Builder::new(
        languages
            .iter()
            .fold(schema, |schema, tag| schema.language(tag)),
    )
    .unwrap();
    for id in 0..3 {
        let n = (id + turns) % 3;
        builder
            .insert(
                "tip",
                Value::List(vec![id.into(), n.into(), format!("tip {n}").into()]),
            )
            .unwrap();
    }
    builder.finish().unwrap()
}

/// How far `pack` is rotated. Its names must be those of its numbers.
fn turns(pack: &Pack) -> u32 {
    let first = pack.table("tip").unwrap().get(0).unwrap().unwrap();
    let number = first.get("n").unwrap();
    assert_eq!(first.get::<&str>("name").unwrap(), format!("tip {number}"));
    number
}

#[test]
fn a_foreign_file_stops_the_write_and_leaves_the_folder_unchanged() {
    let put_folder: fn(&Path) = |path| fs::create_dir(path).unwrap();
    for put in [put_folder, |path| {
        fs::write(path, "someone else's").unwrap()
    }] {
        let folder = TempDir::new().unwrap();
        pack_with(8).write(&folder).unwrap();
        // The other files are written aside before this one fails.
        fs::remove_file(folder.path().join("text.en.lore")).unwrap();
        put(&folder.path().join("text.en.lore"));
        let before = contents(&folder);
        assert!(
            matches!(pack_with(12).write(&folder), Err(FolderError::Foreign { path }) if path.ends_with("text.en.lore"))
        );
        assert_eq!(contents(&folder), before);
    }
}

#[test]
fn a_write_replaces_a_truncated_file() {
    let (folder, pack) = (TempDir::new().unwrap(), pack_with(8));
    for len in [0, 3, 100] {
        fs::write(folder.path().join("data.lore"), &pack.data[..len]).unwrap();
        pack.write(&folder).unwrap();
        assert_eq!(contents(&folder)["data.lore"], pack.data);
    }
}

#[test]
#[cfg(unix)]
fn links_lead_the_writer_to_no_one_elses_files() {
    let elsewhere = TempDir::new().unwrap();
    pack_with(4).write(&elsewhere).unwrap();
    let before = contents(&elsewhere);
    for (name, target) in [
        (".lorepack-draft", ""),
        (".lorepack-pending", ""),
        ("data.lore", "data.lore"),
    ] {
        let folder = TempDir::new().unwrap();
        std::os::unix::fs::symlink(elsewhere.path().join(target), folder.path().join(name))
            .unwrap();
        assert_eq!(pack_with(8).write(&folder).is_ok(), name == "data.lore");
        assert_eq!(contents(&elsewhere), before);
    }
}

#[test]
fn after_a_killed_write_readers_see_the_new_pack_and_the_next_write_completes_it() {
    let (old, new, clean) = (
        rotated(0, &["en", "de"]),
        rotated(1, &["en", "ja"]),
        TempDir::new().unwrap(),
    );
    new.write(&clean).unwrap();
    for moved in 0..8 {
        let folder = TempDir::new().unwrap();
        let pending = folder.path().join(".lorepack-pending");
        old.write(&folder).unwrap();
        fs::create_dir(&pending)
            .and_then(|()| fs::write(pending.join("text.de.lore"), ""))
            .unwrap();
        fs::write(pending.join("text.ja.lore"), new.language("ja").unwrap()).unwrap();
        for (bit, (name, bytes)) in new.iter().take(3).enumerate() {
            fs::write(
                if moved >> bit & 1 == 1 {
                    folder.path()
                } else {
                    &pending
                }
                .join(name),
                bytes,
            )
            .unwrap();
        }

        let pack = Pack::open(&folder).unwrap();
        assert_eq!(pack.languages().unwrap(), ["en", "fr", "ja"]);
        assert_eq!(
            ["en", "fr", "ja"].map(|tag| turns(&pack.with_language(tag).unwrap())),
            [1; 3]
        );
        assert!(matches!(
            pack.with_language("de"),
            Err(Error::UnknownLanguage { .. })
        ));
        assert!(matches!(
            PackFiles::read(&folder),
            Err(FolderError::Unfinished { .. })
        ));
        new.write(&folder).unwrap();
        assert_eq!(contents(&folder), contents(&clean));
        assert!(
            pack.newer().unwrap().is_none(),
            "moving a file does not make it another"
        );
    }
}

#[test]
fn files_mixed_from_two_builds_are_refused() {
    let folder = TempDir::new().unwrap();
    pack_with(8).write(&folder).unwrap();
    fs::write(
        folder.path().join("text.fr.lore"),
        pack_with(12).language("fr").unwrap(),
    )
    .unwrap();
    let pack = Pack::open(&folder).unwrap();
    let name = pack
        .table("item")
        .unwrap()
        .get(1)
        .unwrap()
        .unwrap()
        .get::<&str>("name");
    assert!(matches!(name, Err(Error::Mispaired { .. })));
}

#[test]
#[cfg(unix)]
fn a_running_game_notices_a_new_pack_while_its_queries_finish_on_the_old_one() {
    let (folder, old, new) = (TempDir::new().unwrap(), pack_with(2000), pack_with(8));
    old.write(&folder).unwrap();
    let running = Pack::open(&folder).unwrap();
    let mut under_way = running
        .table("item")
        .unwrap()
        .filter("id > 0")
        .rows()
        .unwrap();
    assert!(under_way.next().is_some());
    old.write(&folder).unwrap();
    assert!(running.newer().unwrap().is_none());

    new.write(&folder).unwrap();
    let newer = running.newer().unwrap().unwrap();
    assert_eq!(interrogate(&newer), interrogate(&open_french(&new)));
    assert!(newer.newer().unwrap().is_none());
    assert_eq!(
        under_way
            .filter(|item| item.as_ref().unwrap().get::<&str>("name").is_ok())
            .count(),
        1999
    );
    assert_eq!(interrogate(&running), interrogate(&open_french(&old)));
}

#[test]
#[cfg(unix)]
fn a_newer_pack_keeps_its_language_and_an_old_one_takes_no_texts_from_it() {
    let folder = TempDir::new().unwrap();
    rotated(0, &["en"]).write(&folder).unwrap();
    let english = Pack::read(&folder).unwrap().with_language("en").unwrap();
    // Only the texts change.
    PackFiles {
        data: rotated(0, &["en"]).data,
        ..rotated(1, &["en"])
    }
    .write(&folder)
    .unwrap();
    assert_eq!(english.newer().unwrap().unwrap().language(), Some("en"));

    rotated(1, &["en"]).write(&folder).unwrap();
    assert!(matches!(
        english.with_language("fr"),
        Err(Error::Replaced { .. })
    ));
    assert_eq!(
        turns(
            &english
                .newer()
                .unwrap()
                .unwrap()
                .with_language("fr")
                .unwrap()
        ),
        1
    );
    rotated(2, &[]).write(&folder).unwrap();
    let french = english.newer().unwrap().unwrap();
    assert!(
        french.language() == Some("fr") && turns(&french) == 2 && french.newer().unwrap().is_none()
    );
}

#[test]
fn only_lorepack_files_of_dropped_languages_are_removed() {
    let (folder, mut pack) = (TempDir::new().unwrap(), pack_with(8));
    pack.write(&folder).unwrap();
    for name in ["notes.txt", "text.de.lore", ".data.lore.new"] {
        fs::write(folder.path().join(name), "someone else's").unwrap();
    }
    fs::copy(
        folder.path().join("text.fr.lore"),
        folder.path().join("text.fr-old.lore"),
    )
    .unwrap();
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
#[cfg(unix)]
fn writers_take_turns_and_readers_meanwhile_see_no_wrong_name() {
    let (folder, packs, is_done) = (
        TempDir::new().unwrap(),
        [0, 1, 2].map(|it| rotated(it, &["en"])),
        AtomicBool::new(false),
    );
    packs[0].write(&folder).unwrap();
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| {
            let mut seen = [false; 3];
            while !is_done.load(Relaxed) {
                for pack in [Pack::open(&folder), Pack::read(&folder)] {
                    match pack.unwrap().with_language("en") {
                        Err(Error::Replaced { .. }) => {}
                        english => seen[turns(&english.unwrap()) as usize] = true,
                    }
                }
            }
            seen
        });
        let write = |pack: &PackFiles| (0..60).try_for_each(|_| pack.write(&folder));
        let writers = packs
            .each_ref()
            .map(|pack| scope.spawn(move || write(pack)));
        let outcomes = writers.map(|writer| writer.join());
        is_done.store(true, Relaxed);
        assert!(reader.join().unwrap().contains(&true));
        outcomes
            .into_iter()
            .for_each(|outcome| outcome.unwrap().unwrap());
    });
    let files = contents(&folder);
    assert!(packs.iter().any(|pack| {
        files
            == pack
                .iter()
                .map(|(name, bytes)| (name, bytes.to_vec()))
                .collect()
    }));
}

#[test]
#[cfg(unix)]
fn a_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = TempDir::new().unwrap();
    rotated(0, &[]).write(&folder).unwrap();
    fs::set_permissions(
        folder.path().join("data.lore"),
        fs::Permissions::from_mode(0o640),
    )
    .unwrap();
    rotated(1, &[]).write(&folder).unwrap();
    assert_eq!(
        folder
            .path()
            .join("data.lore")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn completing_a_killed_write_keeps_a_foreign_file_added_since() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join(".lorepack-pending")).unwrap();
    fs::write(folder.path().join(".lorepack-pending/text.en.lore"), "").unwrap();
    fs::write(folder.path().join("text.en.lore"), "mine").unwrap();
    assert!(rotated(0, &[]).write(&folder).is_err());
    assert_eq!(
        fs::read(folder.path().join("text.en.lore")).unwrap(),
        b"mine"
    );
}
