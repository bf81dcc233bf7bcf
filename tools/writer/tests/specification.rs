//! The worked example in `SPEC.md` is what the writer writes and what the reader reads.

mod common;

use lorepack_writer::{Builder, Schema, Table, Value};

/// The bytes of the data file and of the language file.
fn listings() -> Vec<Vec<u8>> {
    let blocks = include_str!("../../../format/SPEC.md")
        .split("```hex")
        .skip(1);
    let bytes = |block: &str| {
        let hex = block
            .split("```")
            .next()
            .unwrap()
            .lines()
            .map(|line| line.split('|').next().unwrap());
        hex.flat_map(str::split_whitespace)
            .map(|byte| u8::from_str_radix(byte, 16).unwrap())
            .collect()
    };
    blocks.map(bytes).collect()
}

#[test]
fn the_writer_writes_the_worked_example() {
    let fields = common::fields(&[("id", "u16"), ("name", "text"), ("tags", "list<u8>")]);
    let mut builder =
        Builder::new(Schema::new("q", "fr").table(Table::new("item", ["id"], fields))).unwrap();
    for (id, name, tags) in [(7, "Or", vec![5, 3]), (9, "Dé", vec![]), (12, "Ô", vec![5])] {
        builder
            .insert(
                "item",
                Value::List(vec![id.into(), name.into(), tags.into()]),
            )
            .unwrap();
    }
    let files = builder.finish().unwrap();
    assert_eq!(listings(), [&files.data[..], files.language("fr").unwrap()]);
}

#[test]
fn the_reader_reads_the_worked_example() {
    let files = listings();
    let pack = common::open(&files[0], &files[1]).unwrap();
    let items = pack.table("item").unwrap();
    assert_eq!(
        items.get(9).unwrap().unwrap().get::<&str>("name").unwrap(),
        "Dé"
    );
    assert_eq!(items.filter("tags = 5").rows().unwrap().positions(), [0, 2]);
    assert_eq!(
        items.filter(r#"name ~ "Ô""#).rows().unwrap().positions(),
        [0, 2]
    );
}
