//! Patches give exactly the new pack, are small, and lose nothing when they do not apply.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use lorepack_patch::{Error, PackFiles, Patch};
use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, Field, Schema, Table, Value};
use tempfile::TempDir;

type Row = (u32, u32, String);

fn rows(count: usize) -> Vec<Row> {
    let texts = Prose::new(1, Script::French).texts(count);
    (1..)
        .zip(texts)
        .map(|(n, text): (u32, _)| (2 * n, n.wrapping_mul(2_654_435_761) >> 24, text))
        .collect()
}

fn pack(rows: &[Row], languages: &[&str]) -> PackFiles {
    let fields = [("id", "u32"), ("level", "u32"), ("name", "text")]
        .map(|(it, ty)| Field::new(it, ty.parse().unwrap()));
    let schema = Schema::new("game", "fr").table(Table::new("item", ["id"], fields));
    let mut builder = Builder::new(
        languages
            .iter()
            .fold(schema, |schema, tag| schema.language(tag)),
    )
    .unwrap();
    for (id, level, name) in rows {
        builder
            .insert(
                "item",
                Value::List(vec![(*id).into(), (*level).into(), name.as_str().into()]),
            )
            .unwrap();
    }
    let mut files = builder.finish().unwrap();
    files.languages.sort();
    files
}

/// One has a language that the other lacks, and every file differs.
fn old_and_new() -> (PackFiles, PackFiles, Patch) {
    let (old, new) = (
        pack(&rows(20), &["en", "de"]),
        pack(&rows(21), &["en", "ja"]),
    );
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
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn a_small_edit_gives_a_small_patch_and_exactly_the_new_pack() {
    type Edit = fn(&mut Vec<Row>);
    let edits: [(Edit, usize); 6] = [
        (|_| {}, 400),
        (|rows| rows[700].1 = 7, 1000),
        (|rows| rows[700].1 = u32::MAX, 2000),
        (|rows| rows[700].2.push_str(" la"), 2000),
        (
            |rows| rows[700].2 = "Abracadabrantesque wagon".to_owned(),
            15_000,
        ),
        (|rows| rows.push((1401, 3, "Zinc".to_owned())), 150_000),
    ];
    let (old_rows, old) = (rows(5000), pack(&rows(5000), &[]));
    assert!(old.byte_len() > 900_000);
    for (edit, most) in edits {
        let mut new_rows = old_rows.clone();
        edit(&mut new_rows);
        let (new, folder) = (pack(&new_rows, &[]), installed(&old));
        let bytes = Patch::create(&old, &new).unwrap().to_bytes();
        assert!(bytes.len() <= most, "{} bytes, for {most}", bytes.len());
        Patch::from_bytes(&bytes).unwrap().apply(&folder).unwrap();
        assert_eq!(PackFiles::read(&folder).unwrap(), new);
    }
}

#[test]
fn it_finishes_from_any_mix_of_old_and_new_files() {
    let (old, new, patch) = old_and_new();
    assert_eq!(
        (patch.applies_to().name(), patch.changed_files().count()),
        ("game", 5)
    );
    assert_ne!(
        patch.applies_to().fingerprint(),
        patch.gives().fingerprint()
    );
    for done in 0..16_u32 {
        let folder = installed(&old);
        for (_, (name, bytes)) in new
            .iter()
            .enumerate()
            .filter(|(bit, _)| done >> bit & 1 == 1)
        {
            fs::write(folder.path().join(name), bytes).unwrap();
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
fn a_client_that_lacks_a_language_goes_on_without_it_and_keeps_its_own_files() {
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
fn any_file_that_is_not_as_expected_stops_it_and_nothing_changes() {
    let (old, _, patch) = old_and_new();
    let mut reworded = rows(20);
    reworded[0].2.push_str(" bis");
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
    assert!(patch.apply(&empty).is_err() && patch.apply(empty.path().join("none")).is_err());
    assert!(!empty.path().join("none").exists());
}

#[test]
fn a_patch_that_is_cut_or_altered_is_refused() {
    let bytes = old_and_new().2.to_bytes();
    for at in 0..bytes.len() {
        assert!(Patch::from_bytes(&bytes[..at]).is_err());
        assert!(
            Patch::from_bytes(&[&bytes[..at], &[bytes[at] ^ 1], &bytes[at + 1..]].concat())
                .is_err()
        );
    }
}

fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 32);
    [&bytes[..], blake3::hash(&bytes[10..]).as_bytes()].concat()
}

#[test]
fn under_a_recomputed_checksum_it_gives_the_new_pack_or_changes_nothing() {
    let (old, new) = (pack(&rows(4), &[]), pack(&rows(5), &[]));
    let (bytes, folder, mut refused) = (
        Patch::create(&old, &new).unwrap().to_bytes(),
        installed(&old),
        0,
    );
    for at in 10..bytes.len() - 32 {
        let mut forged = bytes.clone();
        forged[at] ^= 0x81;
        let outcome = Patch::from_bytes(&resealed(forged)).and_then(|patch| patch.apply(&folder));
        refused += usize::from(outcome.is_err());
        assert_eq!(
            &PackFiles::read(&folder).unwrap(),
            if outcome.is_ok() { &new } else { &old },
            "byte {at}"
        );
        old.write(&folder).unwrap();
    }
    assert!(refused > bytes.len() / 2);
}

#[test]
fn it_can_name_no_file_outside_a_pack() {
    let bytes = old_and_new().2.to_bytes();
    let at = bytes
        .windows(12)
        .position(|it| it == b"text.ja.lore")
        .unwrap();
    for name in [
        b"../t.ja.lore",
        b"text.ja.lor_",
        b"text.fr.lore",
        b"text./a.lore",
    ] {
        let forged = resealed([&bytes[..at], name, &bytes[at + 12..]].concat());
        assert!(matches!(Patch::from_bytes(&forged), Err(Error::Damaged)));
    }
}

#[test]
fn none_is_made_from_a_damaged_or_mixed_pack() {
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
    (swapped[0].1, swapped[1].1) = (swapped[1].1, swapped[0].1);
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
    let (old, new) = (pack(&rows(3), &["en"]), pack(&rows(3), &[]));
    let patch = Patch::create(&old, &new).unwrap();
    assert!(
        patch.applies_to().fingerprint() == patch.gives().fingerprint()
            && patch.applies_to().id() != patch.gives().id()
    );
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
fn none_is_made_from_a_pack_that_lacks_a_language_or_has_a_stray_one() {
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
