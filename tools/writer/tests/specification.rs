//! The worked example in `SPEC.md` is what the writer writes and what the reader reads.

mod common;

use common::{fields, insert, open, positions};
use lorepack_writer::{Builder, Markup, Schema, Table};

/// The example's data file and language file, from the specification's two `hex` listings.
fn example_files() -> Vec<Vec<u8>> {
    let specification = include_str!("../../../format/SPEC.md");
    let mut files = Vec::new();
    for rest in specification.split("```hex").skip(1) {
        let (listing, _) = rest.split_once("```").unwrap();
        files.push(parse_listing(listing));
    }
    files
}

/// Each line of a listing has bytes in hexadecimal, and may have a comment after a `|`.
fn parse_listing(listing: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for line in listing.lines() {
        let before_comment = line.split('|').next().unwrap();
        for hex in before_comment.split_whitespace() {
            bytes.push(u8::from_str_radix(hex, 16).unwrap());
        }
    }
    bytes
}

#[test]
fn the_writer_writes_the_worked_example() {
    let item = fields(&[("id", "u16"), ("name", "text"), ("tags", "list<u8>")]);
    let mut schema = Schema::new("q", "fr").table(Table::new("item", ["id"], item));
    schema.markup = Markup::new("b br color font i img link s size sprite u url".split(' '));
    let mut builder = Builder::new(schema).unwrap();
    for (id, name, tags) in [(7, "Or", vec![5, 3]), (9, "Dé", vec![]), (12, "Ô", vec![5])] {
        insert(&mut builder, "item", [id.into(), name.into(), tags.into()]);
    }
    let files = builder.finish().unwrap();
    let texts = files.language("fr").unwrap();
    assert_eq!(example_files(), [files.data.as_slice(), texts]);
}

#[test]
fn the_reader_reads_the_worked_example() {
    let files = example_files();
    let pack = open(&files[0], &files[1]).unwrap();
    let items = pack.table("item").unwrap();
    let item = items.get(9).unwrap().unwrap();
    assert_eq!(item.get::<&str>("name").unwrap(), "Dé");
    assert_eq!(positions(&items.filter("tags = 5")), [0, 2]);
    assert_eq!(positions(&items.filter(r#"name ~ "Ô""#)), [0, 2]);
}
