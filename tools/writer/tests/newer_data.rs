//! A shipped client reads packs that were built after it.

mod common;

use common::{
    all_answers, block_offset, fields, find, open, open_french, pack_with, reseal, verify,
    with_unknown_blocks,
};
use lorepack::{Error, Fault, FieldKind, Pack};
use lorepack_writer::{Builder, Schema, Table, Value};

/// A copy of `file` with `bytes` written at `offset`, and with valid checksums.
fn forged(file: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[offset..offset + bytes.len()].copy_from_slice(bytes);
    reseal(&mut file);
    file
}

/// A client that was written for the sample pack. It reads the id and the name of one item.
fn old_client(pack: &Pack) -> lorepack::Result<(u32, &str)> {
    let items = pack.table("item")?;
    let query = items.filter(r#"rarity = "rare" and name ~ "ambre""#);
    let item = query.rows()?.next().unwrap()?;
    Ok((item.get("id")?, item.get("name")?))
}

#[test]
fn tables_and_fields_of_newer_data_are_found_by_name() {
    // A new table, a new field and a new enum value each come before the old ones.
    let item_fields = fields(&[
        ("lore", "text?"),
        ("rarity", "rarity"),
        ("name", "text"),
        ("id", "u16"),
    ]);
    let schema = Schema::new("small", "fr")
        .enumeration("rarity", [("junk", -1), ("common", 0), ("rare", 5)])
        .table(Table::new("pet", [], fields(&[("name", "text")])))
        .table(Table::new("item", ["id"], item_fields));
    let mut builder = Builder::new(schema).unwrap();
    let item = Value::record([
        ("id", 1.into()),
        ("name", "ambre ambre ambre".into()),
        ("rarity", "rare".into()),
        ("lore", "x".into()),
    ]);
    builder.insert("item", item).unwrap();

    let newer = open_french(&builder.finish().unwrap());
    let older = open_french(&pack_with(4));
    assert_eq!(old_client(&newer).unwrap(), old_client(&older).unwrap());
}

#[test]
fn unknown_blocks_are_skipped() {
    let files = pack_with(60);
    let right_answers = all_answers(&open_french(&files));
    for tag in [
        b"KMAP", b"HASH", b"VALS", b"DICT", b"SEQS", b"NGRM", b"ORDR",
    ] {
        let data = with_unknown_blocks(&files.data, tag);
        let texts = with_unknown_blocks(files.language("fr").unwrap(), tag);
        let pack = open(&data, &texts).unwrap();

        let data_blocks = pack.data_sizes().unwrap().blocks;
        let language_blocks = pack.language_sizes().unwrap().blocks;
        assert!(
            data_blocks.contains_key("unknown blocks")
                || language_blocks.contains_key("unknown blocks")
        );
        assert_eq!(all_answers(&pack), right_answers);
        verify(&pack).unwrap();
    }
}

#[test]
fn a_field_of_an_unknown_type_leaves_the_others_readable() {
    let files = pack_with(8);
    // In a field's definition, its name and its type's name, which is empty here, precede its kind.
    let names = b"\x05drops\0";
    let kind_offset = find(&files.data, names) + names.len();
    let data = forged(&files.data, kind_offset, &[99]);
    let pack = open(&data, files.language("fr").unwrap()).unwrap();

    let monsters = pack.table("monster").unwrap();
    let drops = monsters.field("drops").unwrap();
    assert!(matches!(drops.kind(), FieldKind::Unknown));
    let monster = monsters.get("m-0").unwrap().unwrap();
    assert!(matches!(monster.get("drops"), Ok(lorepack::Value::Unknown)));
    assert_eq!(monsters.filter("lair.chance = 2.5").count().unwrap(), 1);
    assert!(monsters.filter("drops = 1").count().is_err());
    pack.verify_data().unwrap();
}

#[test]
fn unknown_versions_and_required_features_are_refused() {
    const VERSION_OFFSET: usize = 8;
    const FEATURES_OFFSET: usize = 12;
    let data = pack_with(4).data;
    let fault = |offset, byte| match Pack::from_bytes(forged(&data, offset, &[byte])) {
        Err(Error::File(error)) => error.fault().clone(),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        fault(VERSION_OFFSET, 3),
        Fault::NewerVersion { found: 3, known: 2 }
    );
    assert_eq!(
        fault(FEATURES_OFFSET, 4),
        Fault::UnknownFeatures { bits: 4 }
    );
}

/// Changes the version of the folding rule, which follows the language's tag, from 1 to 2.
fn with_unknown_folding(file: &[u8]) -> Vec<u8> {
    let version_offset = find(file, b"\x02fr\x01\x20") + 3;
    forged(file, version_offset, &[2])
}

#[test]
fn search_uses_the_readers_folding_if_the_packs_is_unknown() {
    let files = pack_with(8);
    let data = with_unknown_folding(&files.data);
    let texts = with_unknown_folding(files.language("fr").unwrap());
    // The reader must not use the folded texts, so make them unreadable.
    let texts = forged(&texts, block_offset(&texts, b"SEQS"), &[0xff; 4]);
    let pack = open(&data, &texts).unwrap();
    assert_eq!(all_answers(&pack), all_answers(&open_french(&files)));
}
