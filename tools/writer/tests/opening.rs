//! The ways to open a pack, and what they cost.

mod common;

use std::fs;

use allocation_counter::measure;
use common::{fields, interrogate, open_french, pack_with};
use lorepack::{Error, Mapping, Pack};
use lorepack_format::PAGE_LEN;
use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, PackFiles, Schema, Table, Value};
use tempfile::TempDir;

fn written(files: &PackFiles) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.write(&folder).unwrap();
    folder
}

fn corpus(count: usize) -> PackFiles {
    let schema =
        Schema::new("corpus", "fr").table(Table::new("entry", [], fields(&[("text", "text")])));
    let mut builder = Builder::new(schema).unwrap();
    Prose::new(1, Script::French)
        .texts(count)
        .into_iter()
        .for_each(|text| builder.insert("entry", vec![text].into()).unwrap());
    builder.finish().unwrap()
}

#[test]
fn opening_allocates_only_one_bit_more_for_each_page() {
    let (small, large) = (corpus(10), corpus(80_000));
    let heap = |files| {
        let folder = written(files);
        measure(|| drop(Pack::open(&folder).unwrap())).bytes_max as usize
    };
    assert!(heap(&large) < 32_000);
    assert!(heap(&large) <= heap(&small) + large.byte_len() / PAGE_LEN / 8 + 8);
}

#[test]
fn opening_reads_only_the_start_of_a_file() {
    let files = pack_with(4000);
    let wreck = |file: &[u8]| {
        let mut file = file.to_vec();
        let body_len = common::body_len(&file);
        file[PAGE_LEN..body_len].fill(0xaa);
        file
    };
    let pack = common::open(&wreck(&files.data), &wreck(files.language("fr").unwrap())).unwrap();
    assert_eq!((pack.name(), pack.language()), ("small", Some("fr")));
}

#[test]
fn every_way_of_opening_gives_the_same_answers_at_any_alignment() {
    struct Shifted(Vec<u8>, usize);
    impl AsRef<[u8]> for Shifted {
        fn as_ref(&self) -> &[u8] {
            &self.0[self.1..]
        }
    }
    let files = pack_with(300);
    let (data, texts, folder) = (
        &files.data[..],
        files.language("fr").unwrap(),
        written(&files),
    );
    let right = interrogate(&open_french(&files));
    assert!(right.iter().all(Result::is_ok), "{right:?}");
    assert_eq!(interrogate(&Pack::open(&folder).unwrap()), right);
    assert_eq!(interrogate(&Pack::read(&folder).unwrap()), right);

    for shift in (0..8).chain([PAGE_LEN + 3]) {
        let shifted = |bytes: &[u8]| Shifted([&vec![7; shift][..], bytes].concat(), shift);
        let pack = Pack::from_bytes(shifted(data))
            .unwrap()
            .with_language_bytes(shifted(texts))
            .unwrap();
        assert_eq!(interrogate(&pack), right);

        let path = folder.path().join(format!("archive-{shift}"));
        fs::write(&path, [&vec![7; shift], data, texts, b"more"].concat()).unwrap();
        let archive = fs::File::open(path).unwrap();
        let part = |offset: usize, bytes: &[u8]| {
            Mapping::range(&archive, offset as u64, bytes.len() as u64).unwrap()
        };
        let pack = Pack::from_bytes(part(shift, data))
            .unwrap()
            .with_language_bytes(part(shift + data.len(), texts));
        assert_eq!(interrogate(&pack.unwrap()), right);
    }
}

#[test]
fn a_range_past_the_end_of_its_file_is_refused() {
    let folder = written(&pack_with(4));
    let file = fs::File::open(folder.path().join("data.lore")).unwrap();
    let len = file.metadata().unwrap().len();
    assert!(Mapping::range(&file, 1, len).is_err());
    assert!(Mapping::range(&file, u64::MAX, 2).is_err());
}

#[test]
fn a_pack_copied_into_memory_survives_its_files_being_overwritten() {
    let files = pack_with(300);
    let folder = written(&files);
    let pack = Pack::read(&folder).unwrap();
    ["data.lore", "text.fr.lore"]
        .iter()
        .for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    assert_eq!(interrogate(&pack), interrogate(&open_french(&files)));
}

#[test]
fn a_client_needs_only_its_own_language() {
    let folder = written(&pack_with(4));
    fs::remove_file(folder.path().join("text.fr.lore")).unwrap();
    let pack = Pack::open(&folder).unwrap();
    let name = |pack: &Pack| {
        pack.table("item")?
            .get(1)?
            .unwrap()
            .get::<&str>("name")
            .map(str::to_owned)
    };
    assert!(matches!(name(&pack), Err(Error::UnknownLanguage { .. })));
    assert_eq!(name(&pack.with_language("en").unwrap()).unwrap(), "Item 0");
    assert_eq!(pack.languages().unwrap(), ["en"]);
}

#[test]
fn a_language_file_must_hold_the_language_in_its_name() {
    let folder = written(&pack_with(4));
    fs::copy(
        folder.path().join("text.fr.lore"),
        folder.path().join("text.en.lore"),
    )
    .unwrap();
    let pack = Pack::open(&folder).unwrap();
    assert!(
        matches!(pack.with_language("en"), Err(Error::WrongLanguage { found, .. }) if found == "fr")
    );
    assert!(matches!(
        pack.with_language("x/../text.fr"),
        Err(Error::UnknownLanguage { .. })
    ));
}

#[test]
fn threads_share_a_pack_from_its_first_use() {
    let files = pack_with(2000);
    let (pack, right) = (open_french(&files), interrogate(&open_french(&files)));
    let threads = [(); 4]
        .map(|()| pack.clone())
        .map(|pack| std::thread::spawn(move || interrogate(&pack)));
    threads
        .into_iter()
        .for_each(|thread| assert_eq!(thread.join().unwrap(), right));
}

#[test]
fn languages_given_as_bytes_are_chosen_by_tag_in_any_case() {
    let files = pack_with(4);
    let pack = Pack::from_files(
        files.data,
        files.languages.into_iter().map(|(_, bytes)| bytes),
    )
    .unwrap();
    assert_eq!(
        (pack.language(), pack.languages().unwrap()),
        (Some("fr"), vec!["en".to_owned(), "fr".to_owned()])
    );
    assert_eq!(pack.with_language("EN").unwrap().language(), Some("en"));
    assert!(matches!(
        pack.with_language("de"),
        Err(Error::UnknownLanguage { .. })
    ));
}

#[test]
fn getting_a_record_by_any_kind_of_key_allocates_nothing() {
    for (ty, keys) in [
        ("u32", [1, 2, 3].map(Value::from)),
        ("u32", [1, 70_000, 9].map(Value::from)),
        ("string", ["a", "1", "c"].map(Value::from)),
    ] {
        let table = Table::new(
            "t",
            ["id"],
            fields(&[("id", ty), ("level", "u8"), ("name", "text")]),
        );
        let mut builder = Builder::new(Schema::new("keys", "fr").table(table)).unwrap();
        keys.into_iter().for_each(|key| {
            builder
                .insert("t", Value::List(vec![key, 7.into(), "Épée".into()]))
                .unwrap()
        });
        let pack = open_french(&builder.finish().unwrap());
        let table = pack.table("t").unwrap();
        let read = || {
            let record = if ty == "string" {
                table.get("1")
            } else {
                table.get(1)
            }
            .unwrap()
            .unwrap();
            assert_eq!(
                (
                    record.get::<u8>("level").unwrap(),
                    record.get::<&str>("name").unwrap()
                ),
                (7, "Épée")
            );
        };
        read();
        assert_eq!(measure(read).count_total, 0, "{ty}");
    }
}
