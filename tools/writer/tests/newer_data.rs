//! A shipped client reads packs that were built after it.

mod common;

use common::{fields, find, interrogate, open, open_french, pack_with, reseal};
use lorepack::{Error, Fault, FieldKind, Pack, Value as Read};
use lorepack_writer::{Builder, Schema, Table, Value};

fn forged(file: &[u8], at: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[at..at + bytes.len()].copy_from_slice(bytes);
    reseal(&mut file);
    file
}

#[test]
fn tables_and_fields_of_newer_data_are_found_by_name() {
    let client = |pack: Pack| {
        let items = pack.table("item").unwrap();
        let item = items
            .filter(r#"rarity = "rare" and name ~ "ambre""#)
            .rows()
            .unwrap()
            .next()
            .unwrap()
            .unwrap();
        (
            item.get::<u32>("id").unwrap(),
            item.get::<&str>("name").unwrap().to_owned(),
        )
    };
    let schema = Schema::new("small", "fr")
        .enumeration("rarity", [("junk", -1), ("common", 0), ("rare", 5)])
        .table(Table::new("pet", [], fields(&[("name", "text")])))
        .table(Table::new(
            "item",
            ["id"],
            fields(&[
                ("lore", "text?"),
                ("rarity", "rarity"),
                ("name", "text"),
                ("id", "u16"),
            ]),
        ));
    let mut builder = Builder::new(schema).unwrap();
    let item = [
        ("id", 1.into()),
        ("name", "ambre ambre ambre".into()),
        ("rarity", "rare".into()),
        ("lore", "x".into()),
    ];
    builder.insert("item", Value::record(item)).unwrap();
    assert_eq!(
        client(open_french(&builder.finish().unwrap())),
        client(open_french(&pack_with(4)))
    );
}

#[test]
fn unknown_blocks_are_skipped() {
    let files = pack_with(60);
    let right = interrogate(&open_french(&files));
    // Each of these becomes a block of an unknown kind, in the same place in the directory.
    for tag in [b"KEYS", b"HASH", b"VALS", b"FOLD", b"GRAM", b"WORD"] {
        let rename = |file: &[u8]| {
            let block_count = u32::from_le_bytes(file[20..24].try_into().unwrap()) as usize;
            let entries = (0..block_count)
                .map(|block| 24 + 16 * block)
                .filter(|&at| file[at..].starts_with(tag));
            entries.fold(file.to_vec(), |file, at| forged(&file, at + 3, b"Z"))
        };
        let pack = open(&rename(&files.data), &rename(files.language("fr").unwrap())).unwrap();
        let sizes = [pack.data_sizes().unwrap(), pack.language_sizes().unwrap()];
        assert!(
            sizes
                .iter()
                .any(|sizes| sizes.blocks.contains_key("unknown blocks"))
        );
        assert_eq!(interrogate(&pack), right);
        pack.verify_data()
            .and_then(|()| pack.verify_language())
            .unwrap();
    }
}

#[test]
fn a_field_of_an_unknown_type_leaves_the_others_readable() {
    let files = pack_with(8);
    let kind_of_drops = find(&files.data, b"\x05drops\0") + 7;
    let pack = open(
        &forged(&files.data, kind_of_drops, &[99]),
        files.language("fr").unwrap(),
    )
    .unwrap();
    let monsters = pack.table("monster").unwrap();
    let monster = monsters.get("m-0").unwrap().unwrap();
    assert!(matches!(
        monsters.field("drops").unwrap().kind(),
        FieldKind::Unknown
    ));
    assert!(matches!(monster.get("drops"), Ok(Read::Unknown)));
    assert_eq!(monsters.filter("lair.chance = 2.5").count().unwrap(), 1);
    assert!(monsters.filter("drops = 1").count().is_err());
    pack.verify_data().unwrap();
}

#[test]
fn unknown_versions_and_required_features_are_refused() {
    let data = pack_with(4).data;
    let fault = |at, bytes: &[u8]| match Pack::from_bytes(forged(&data, at, bytes)) {
        Err(Error::File(error)) => error.fault().clone(),
        other => panic!("{other:?}"),
    };
    assert_eq!(fault(8, &[2]), Fault::NewerVersion { found: 2, known: 1 });
    assert_eq!(fault(12, &[4]), Fault::UnknownFeatures { bits: 4 });
}

#[test]
fn search_uses_the_readers_folding_if_the_packs_is_unknown() {
    let files = pack_with(8);
    let refolded = |file: &[u8]| forged(file, find(file, b"\x02fr\x01\x20") + 3, &[2]);
    // Its search blocks must go unused, so they may as well be unreadable.
    let texts = refolded(files.language("fr").unwrap());
    let copies =
        u32::from_le_bytes(texts[find(&texts, b"FOLD") + 8..][..4].try_into().unwrap()) as usize;
    let pack = open(&refolded(&files.data), &forged(&texts, copies, &[0xff; 4])).unwrap();
    assert_eq!(interrogate(&pack), interrogate(&open_french(&files)));
}
