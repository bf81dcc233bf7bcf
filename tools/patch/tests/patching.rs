//! Patches give exactly the new pack, are small, and lose nothing when they do not apply.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use lorepack_patch::{Error, PackFiles, Patch};
use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, Field, Schema, Table, Value};
use tempfile::TempDir;

#[derive(Clone)]
struct Row {
    id: u32,
    level: u32,
    name: String,
}

/// Rows with even ids, scattered levels and French names.
fn rows(count: usize) -> Vec<Row> {
    let names = Prose::new(1, Script::French).texts(count);
    let mut rows = Vec::new();
    for (number, name) in (1_u32..).zip(names) {
        let level = number.wrapping_mul(2_654_435_761) >> 24;
        rows.push(Row {
            id: 2 * number,
            level,
            name,
        });
    }
    rows
}

/// A pack of `rows` in French and in the other `languages`.
fn pack(rows: &[Row], languages: &[&str]) -> PackFiles {
    let fields = [("id", "u32"), ("level", "u32"), ("name", "text")]
        .map(|(name, ty)| Field::new(name, ty.parse().unwrap()));
    let mut schema = Schema::new("game", "fr").table(Table::new("item", ["id"], fields));
    for tag in languages {
        schema = schema.language(tag);
    }
    let mut builder = Builder::new(schema).unwrap();
    for row in rows {
        let values = vec![row.id.into(), row.level.into(), row.name.as_str().into()];
        builder.insert("item", Value::List(values)).unwrap();
    }
    let mut files = builder.finish().unwrap();
    files.languages.sort();
    files
}

/// Two packs and their patch. Each has a language that the other lacks, and every file differs.
fn old_and_new() -> (PackFiles, PackFiles, Patch) {
    let old = pack(&rows(20), &["en", "de"]);
    let new = pack(&rows(21), &["en", "ja"]);
    let patch = Patch::from_bytes(&Patch::create(&old, &new).unwrap().to_bytes()).unwrap();
    (old, new, patch)
}

fn installed(pack: &PackFiles) -> TempDir {
    let folder = TempDir::new().unwrap();
    pack.write(&folder).unwrap();
    folder
}

/// Everything in the folder, by path.
fn contents(folder: &TempDir) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut contents = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let bytes = fs::read(&path).unwrap();
        contents.insert(path, bytes);
    }
    contents
}

#[test]
fn a_small_edit_gives_a_small_patch_and_exactly_the_new_pack() {
    type Edit = fn(&mut Vec<Row>);
    fn insert_in_the_middle(rows: &mut Vec<Row>) {
        rows.push(Row {
            id: 1401,
            level: 3,
            name: "Zinc".to_owned(),
        });
    }
    // Each edit, with the largest patch that it may give.
    let edits: [(Edit, usize); 6] = [
        (|_| {}, 400),
        (|rows| rows[700].level = 7, 1000),
        (|rows| rows[700].level = u32::MAX, 2000),
        (|rows| rows[700].name.push_str(" la"), 2000),
        (
            |rows| rows[700].name = "Abracadabrantesque wagon".to_owned(),
            15_000,
        ),
        (insert_in_the_middle, 150_000),
    ];
    let old_rows = rows(5000);
    let old = pack(&old_rows, &[]);
    assert!(old.byte_len() > 900_000);
    for (edit, max_len) in edits {
        let mut new_rows = old_rows.clone();
        edit(&mut new_rows);
        let new = pack(&new_rows, &[]);
        let bytes = Patch::create(&old, &new).unwrap().to_bytes();
        assert!(
            bytes.len() <= max_len,
            "{} bytes, for {max_len}",
            bytes.len()
        );

        let folder = installed(&old);
        Patch::from_bytes(&bytes).unwrap().apply(&folder).unwrap();
        assert_eq!(PackFiles::read(&folder).unwrap(), new);
    }
}

#[test]
fn apply_finishes_from_any_mix_of_old_and_new_files() {
    let (old, new, patch) = old_and_new();
    assert_eq!(patch.applies_to().name(), "game");
    assert_eq!(patch.changed_files().count(), 5);
    assert_ne!(
        patch.applies_to().fingerprint(),
        patch.gives().fingerprint()
    );
    // Each bit of `done` says that one of the four new files is already in place.
    for done in 0..16_u32 {
        let folder = installed(&old);
        for (bit, (name, bytes)) in new.iter().enumerate() {
            if (done >> bit) & 1 == 1 {
                fs::write(folder.path().join(name), bytes).unwrap();
            }
        }
        assert_eq!(
            patch.apply(&folder).unwrap().changed.len() as u32,
            4 - done.count_ones()
        );
        assert_eq!(PackFiles::read(&folder).unwrap(), new);
        assert!(patch.apply(&folder).unwrap().changed.is_empty());
    }
}

#[test]
fn apply_skips_a_missing_language_and_keeps_foreign_files() {
    let (old, mut new, patch) = old_and_new();
    let folder = installed(&old);
    fs::remove_file(folder.path().join("text.en.lore")).unwrap();
    fs::write(folder.path().join("text.eo.lore"), "by fans").unwrap();
    assert_eq!(patch.apply(&folder).unwrap().skipped, ["text.en.lore"]);
    assert_eq!(
        fs::read(folder.path().join("text.eo.lore")).unwrap(),
        b"by fans"
    );
    new.languages.remove(0);
    assert_eq!(PackFiles::read(&folder).unwrap(), new);
}

#[test]
fn apply_refuses_an_unexpected_file_and_changes_nothing() {
    let (old, _, patch) = old_and_new();
    let mut reworded = rows(20);
    reworded[0].name.push_str(" bis");
    let texts_only = Patch::create(&old, &pack(&reworded, &["en", "de"])).unwrap();
    let cases =
        ["data.lore", "text.de.lore", "text.fr.lore", "text.ja.lore"].map(|name| (&patch, name));
    for (patch, name) in cases.into_iter().chain([(&texts_only, "data.lore")]) {
        let folder = installed(&old);
        fs::write(folder.path().join(name), pack(&rows(3), &[]).data).unwrap();
        let before = contents(&folder);
        assert!(
            matches!(patch.apply(&folder), Err(Error::WrongPack { path, .. }) if path.ends_with(name))
        );
        assert_eq!(contents(&folder), before);
    }
    let empty = TempDir::new().unwrap();
    assert!(patch.apply(&empty).is_err());
    assert!(patch.apply(empty.path().join("none")).is_err());
    assert!(!empty.path().join("none").exists());
}

#[test]
fn a_patch_that_is_cut_or_altered_is_refused() {
    let bytes = old_and_new().2.to_bytes();
    for at in 0..bytes.len() {
        assert!(Patch::from_bytes(&bytes[..at]).is_err());
        let mut altered = bytes.clone();
        altered[at] ^= 1;
        assert!(Patch::from_bytes(&altered).is_err());
    }
}

/// The size of a patch's magic number and version, which its checksum does not cover.
const HEADER_LEN: usize = 10;
const CHECKSUM_LEN: usize = 32;

fn with_recomputed_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - CHECKSUM_LEN);
    let checksum = blake3::hash(&bytes[HEADER_LEN..]);
    bytes.extend(checksum.as_bytes());
    bytes
}

#[test]
fn a_forged_patch_gives_the_new_pack_or_changes_nothing() {
    let old = pack(&rows(4), &[]);
    let new = pack(&rows(5), &[]);
    let bytes = Patch::create(&old, &new).unwrap().to_bytes();
    let folder = installed(&old);
    let mut refused = 0;
    for at in HEADER_LEN..bytes.len() - CHECKSUM_LEN {
        let mut forged = bytes.clone();
        forged[at] ^= 0x81;
        let forged = with_recomputed_checksum(forged);
        let outcome = Patch::from_bytes(&forged).and_then(|patch| patch.apply(&folder));
        if outcome.is_err() {
            refused += 1;
        }
        let expected = if outcome.is_ok() { &new } else { &old };
        assert_eq!(&PackFiles::read(&folder).unwrap(), expected, "byte {at}");
        old.write(&folder).unwrap();
    }
    assert!(refused > bytes.len() / 2);
}

#[test]
fn a_patch_with_a_foreign_or_repeated_file_name_is_refused() {
    let bytes = old_and_new().2.to_bytes();
    let real_name = b"text.ja.lore";
    let at = bytes
        .windows(real_name.len())
        .position(|window| window == real_name)
        .unwrap();
    for name in [
        b"../t.ja.lore",
        b"text.ja.lor_",
        b"text.fr.lore",
        b"text./a.lore",
    ] {
        let mut forged = bytes.clone();
        forged[at..at + name.len()].copy_from_slice(name);
        let forged = with_recomputed_checksum(forged);
        assert!(matches!(Patch::from_bytes(&forged), Err(Error::Damaged)));
    }
}

#[test]
fn create_refuses_a_damaged_or_mixed_pack() {
    let (old, new, _) = old_and_new();
    let mixed = PackFiles {
        data: pack(&rows(20), &["en", "ja"]).data,
        ..new.clone()
    };
    assert!(matches!(
        Patch::create(&old, &mixed),
        Err(Error::Mispaired { .. })
    ));
    let mut damaged = old.clone();
    damaged.languages[1].1[5000] ^= 1;
    let error = Patch::create(&damaged, &new).unwrap_err().to_string();
    assert!(
        error.starts_with("the old pack's text.en.lore is damaged"),
        "{error}"
    );
}

#[test]
fn new_data_is_not_put_beside_a_language_that_the_patch_does_not_know() {
    let mut swapped = rows(20);
    let first_level = swapped[0].level;
    swapped[0].level = swapped[1].level;
    swapped[1].level = first_level;
    let old = pack(&rows(20), &[]);
    let folder = installed(&old);
    let english = pack(&rows(20), &["en"]).languages.remove(0).1;
    let patch = Patch::create(&old, &pack(&swapped, &[])).unwrap();
    fs::write(folder.path().join("text.en.lore"), english).unwrap();
    assert!(
        matches!(patch.apply(&folder), Err(Error::UnknownLanguage { path }) if path.ends_with("text.en.lore"))
    );
    assert_eq!(PackFiles::read(&folder).unwrap(), old);
}

#[test]
fn a_players_only_language_is_not_removed() {
    let old = pack(&rows(3), &["en"]);
    let new = pack(&rows(3), &[]);
    let patch = Patch::create(&old, &new).unwrap();
    assert_eq!(
        patch.applies_to().fingerprint(),
        patch.gives().fingerprint()
    );
    assert_ne!(patch.applies_to().id(), patch.gives().id());
    let folder = installed(&PackFiles {
        languages: old.languages[..1].to_vec(),
        ..old.clone()
    });
    assert!(matches!(
        patch.apply(&folder),
        Err(Error::LastLanguage { .. })
    ));
    assert_eq!(
        patch.apply(installed(&old)).unwrap().removed,
        ["text.en.lore"]
    );
}

#[test]
fn create_refuses_a_pack_with_a_missing_or_stray_language() {
    let (old, new, _) = old_and_new();
    let without_english = |files: &PackFiles| {
        let mut files = files.clone();
        files.languages.retain(|(tag, _)| tag != "en");
        files
    };
    let refusal = Patch::create(&old, &without_english(&new)).unwrap_err();
    assert!(matches!(refusal, Error::MissingLanguage { side: "new", tag } if tag == "en"));
    let refusal = Patch::create(&without_english(&old), &new).unwrap_err();
    assert!(matches!(refusal, Error::MissingLanguage { side: "old", tag } if tag == "en"));

    let with_stray = PackFiles {
        data: pack(&rows(21), &["en"]).data,
        ..new
    };
    let refusal = Patch::create(&old, &with_stray).unwrap_err();
    assert!(matches!(refusal, Error::StrayLanguage { side: "new", tag } if tag == "ja"));
}
