//! Search paths that end at numbers.

mod common;

use common::{fields, insert, open_french, problems, verify};
use lorepack_format::blocks::{TextState, Texts, Words};
use lorepack_format::{File, FileKind, NodeDef};
use lorepack_writer::{Builder, Field, PackFiles, Schema, Table, Value};

fn schema(item_search: &[&str]) -> Schema {
    let mut item = fields(&[
        ("id", "u64"),
        ("name", "text"),
        ("weight", "f32?"),
        ("bonuses", "list<i8>"),
        ("level", "u8"),
    ]);
    item.push(Field::new("price", "f64".parse().unwrap()).unindexed());
    let chest = fields(&[("slug", "string"), ("items", "list<ref<item>>")]);
    Schema::new("numbers", "fr")
        .table(Table::new("item", ["id"], item).search(item_search.iter().copied()))
        .table(Table::new("chest", [], chest).search(["items.price"]))
}

fn pack(item_search: &[&str]) -> PackFiles {
    let mut builder = Builder::new(schema(item_search)).unwrap();
    let bonuses = Value::from(vec![-128, 0, 7]);
    let sword = [
        25.into(),
        "Épée".into(),
        0.1.into(),
        bonuses,
        1.into(),
        3.0.into(),
    ];
    insert(&mut builder, "item", sword);
    let key = [
        u64::MAX.into(),
        "Clé".into(),
        Value::Null,
        Value::Null,
        1.into(),
        (-2.5).into(),
    ];
    insert(&mut builder, "item", key);
    builder.finish().unwrap()
}

fn data_file(files: &PackFiles) -> File {
    File::open("data".to_owned(), files.data.clone(), FileKind::Data).unwrap()
}

/// The texts of a node of `item`, if it has any.
fn texts(file: &File, node: u16, row_count: u32) -> Option<Vec<String>> {
    let texts: Texts = file.optional(NodeDef::owner(0, node), row_count).unwrap()?;
    let mut spellings = Vec::new();
    for row in 0..row_count {
        let text = texts.originals.text(row).unwrap();
        let is_null = texts.state(row).unwrap() == TextState::Null;
        assert_eq!(is_null, text.is_empty());
        assert_eq!(texts.rank(row).unwrap().unwrap_or(0), 0);
        spellings.push(text.to_owned());
    }
    Some(spellings)
}

const ID: u16 = 1;
const WEIGHT: u16 = 3;
const BONUS: u16 = 5;
const LEVEL: u16 = 6;
const PRICE: u16 = 7;

#[test]
fn searched_numbers_are_spelt_out() {
    let files = pack(&["id", "weight", "bonuses"]);
    verify(&open_french(&files)).unwrap();
    let file = data_file(&files);
    assert_eq!(texts(&file, ID, 2).unwrap(), ["25", "18446744073709551615"]);
    assert_eq!(texts(&file, WEIGHT, 2).unwrap(), ["0.1", ""]);
    assert_eq!(texts(&file, BONUS, 3).unwrap(), ["-128", "0", "7"]);
    // Only the other table searches the price.
    assert_eq!(texts(&file, PRICE, 2).unwrap(), ["3", "-2.5"]);
    assert_eq!(texts(&file, LEVEL, 2), None);
}

#[test]
fn only_an_indexed_number_gets_search_blocks() {
    let file = data_file(&pack(&["id"]));
    let words = |node| file.optional::<Words>(NodeDef::owner(0, node), 2).unwrap();
    assert_eq!(words(ID).unwrap().count(), 2);
    assert!(words(PRICE).is_none());
}

#[test]
fn a_number_is_never_a_label() {
    let pack = open_french(&pack(&["id", "bonuses", "name"]));
    let label = |table| pack.table(table).unwrap().label().unwrap();
    assert_eq!(label("item").as_str(), "name");
    assert_eq!(label("chest").as_str(), "slug");
}

#[test]
fn a_search_path_cannot_end_at_a_ref() {
    let mut schema = schema(&["id"]);
    schema.tables[1].search = Some(vec!["items".to_owned()]);
    let expected = "search of chest: `items` has type list<ref<item>>; name a field of the record that it refers to, as in `items.name`";
    assert_eq!(problems(&schema), [expected]);
}
