//! A fingerprint follows a pack's content, and nothing else.

mod common;

use std::collections::HashSet;

use common::fields;
use lorepack::{Fingerprint, Pack};
use lorepack_writer::{Builder, Field, Schema, Table, Value};

/// The fingerprint of a pack of `records`, each of which comes with the name of its table.
fn fingerprint(schema: Schema, records: Vec<(&str, Value)>) -> Fingerprint {
    let mut builder = Builder::new(schema).unwrap();
    for (table, record) in records {
        builder.insert(table, record).unwrap();
    }
    let pack = Pack::from_bytes(builder.finish().unwrap().data).unwrap();
    pack.fingerprint().unwrap()
}

fn two_items_and_a_chest(item_name: Value) -> Vec<(&'static str, Value)> {
    let effect = Value::record([("kind", "hit".into()), ("power", 0.5.into())]);
    let mut records = Vec::new();
    for id in [1, 2] {
        let item = Value::record([
            ("id", id.into()),
            ("name", item_name.clone()),
            ("effect", effect.clone()),
        ]);
        records.push(("item", item));
    }
    records.push(("chest", Value::record([("item", 2.into())])));
    records
}

#[test]
fn fingerprints_ignore_encodings_order_and_languages() {
    let chest = Table::new("chest", [], fields(&[("item", "ref<item>")]));
    let item = fields(&[("id", "u8"), ("name", "text"), ("effect", "effect")]);
    let schema = Schema::new("one", "fr")
        .structure("hit", fields(&[("power", "f32")]))
        .structure("miss", [])
        .union("effect", "kind", [("hit", "hit"), ("miss", "miss")])
        .table(Table::new("item", ["id"], item))
        .table(chest.clone());
    let records = two_items_and_a_chest("Épée".into());

    // The same game, with other type names, widths, indexes, languages and orders.
    let other_item = fields(&[
        ("effect", "action"),
        ("tips", "list<text>"),
        ("name", "text?"),
        ("id", "i64"),
    ]);
    let mut other_item: Vec<Field> = other_item.into_iter().map(Field::unindexed).collect();
    other_item.push(Field::backref("chests", "chest.item"));
    let other_schema = Schema::new("other", "en")
        .language("ja")
        .structure("blow", fields(&[("power", "f64?")]))
        .structure("miss", [])
        .union("action", "kind", [("miss", "miss"), ("hit", "blow")])
        .table(chest)
        .table(Table::new("item", ["id"], other_item).search([]));
    let mut other_records = two_items_and_a_chest(Value::text([("en", "Sword"), ("ja", "剣")]));
    other_records.reverse();

    assert_eq!(
        fingerprint(schema, records),
        fingerprint(other_schema, other_records)
    );
}

/// The fingerprint of a game in which `table` has one record with one field. The tables `u` and `w`
/// are there for that field to refer to.
fn fingerprint_of_value(table: &str, field: &str, ty: &str, value: Value) -> Fingerprint {
    let schema = Schema::new("game", "fr")
        .enumeration("first", [("a", 0), ("b", 1)])
        .enumeration("second", [("a", 5)])
        .structure("nothing", [])
        .union("either", "kind", [("x", "nothing"), ("y", "nothing")])
        .table(Table::new("u", ["id"], fields(&[("id", "u8")])))
        .table(Table::new("w", ["id"], fields(&[("id", "u8")])))
        .table(Table::new(table, [], fields(&[(field, ty)])));
    let records = vec![
        ("u", vec![7].into()),
        ("u", vec![9].into()),
        ("w", vec![7].into()),
        (table, vec![value].into()),
    ];
    fingerprint(schema, records)
}

fn lists(rows: &[&[u8]]) -> Value {
    Value::List(rows.iter().map(|row| row.to_vec().into()).collect())
}

#[test]
fn every_difference_in_content_changes_the_fingerprint() {
    let variant = |tag: &str| Value::from(vec![tag]);
    let types_and_values: Vec<(&str, Value)> = vec![
        ("u8?", Value::Null),
        ("u8", 0.into()),
        ("u8", 1.into()),
        ("i8", (-1).into()),
        ("u64", u64::MAX.into()),
        ("bool", false.into()),
        ("bool", true.into()),
        ("f32", 1.0.into()),
        ("f32", 0.1.into()),
        ("f64", 0.1.into()),
        ("string", "".into()),
        ("string", "a".into()),
        ("json", "[1]".into()),
        ("string", "[1]".into()),
        ("u8", 7.into()),
        ("ref<w>", 7.into()),
        ("first", "a".into()),
        ("first", "b".into()),
        ("second", "a".into()),
        ("list<list<u8>>", lists(&[])),
        ("list<list<u8>>", lists(&[&[]])),
        ("list<list<u8>>", lists(&[&[1, 2], &[3]])),
        ("list<list<u8>>", lists(&[&[1], &[2, 3]])),
        ("list<list<u8>>", lists(&[&[2, 1], &[3]])),
        ("list<string>", vec!["a", "bc"].into()),
        ("list<string>", vec!["ab", "c"].into()),
        ("map<u8, u8>", Value::map([(1, 2)])),
        ("map<u8, u8>", Value::map([(2, 1)])),
        ("either", variant("x")),
        ("either", variant("y")),
        ("ref<u>", 7.into()),
        ("ref<u>", 9.into()),
    ];
    // These two differ from the first case only in the name of the table or of the field.
    let mut seen = HashSet::from([
        fingerprint_of_value("renamed", "v", "u8?", Value::Null),
        fingerprint_of_value("t", "renamed", "u8?", Value::Null),
    ]);
    for (ty, value) in types_and_values {
        let is_new = seen.insert(fingerprint_of_value("t", "v", ty, value.clone()));
        assert!(
            is_new,
            "{value:?} as {ty} has the fingerprint of an earlier case"
        );
    }
}
