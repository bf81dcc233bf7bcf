//! A fingerprint follows a pack's content, and nothing else.

mod common;

use std::collections::HashSet;

use common::fields;
use lorepack::{Fingerprint, Pack};
use lorepack_writer::{Builder, Field, Schema, Table, Value};

fn fingerprint(
    schema: Schema,
    records: impl IntoIterator<Item = (&'static str, Value)>,
) -> Fingerprint {
    let mut builder = Builder::new(schema).unwrap();
    records
        .into_iter()
        .for_each(|(table, record)| builder.insert(table, record).unwrap());
    Pack::from_bytes(builder.finish().unwrap().data)
        .unwrap()
        .fingerprint()
        .unwrap()
}

#[test]
fn fingerprints_ignore_encodings_order_and_languages() {
    let records = |name: Value| {
        let effect = Value::record([("kind", "hit".into()), ("power", 0.5.into())]);
        let item = |id: i32| {
            Value::record([
                ("id", id.into()),
                ("name", name.clone()),
                ("effect", effect.clone()),
            ])
        };
        vec![
            ("item", item(1)),
            ("item", item(2)),
            ("chest", Value::record([("item", 2.into())])),
        ]
    };
    let chest = Table::new("chest", [], fields(&[("item", "ref<item>")]));
    let plain = Schema::new("one", "fr")
        .structure("hit", fields(&[("power", "f32")]))
        .structure("miss", [])
        .union("effect", "kind", [("hit", "hit"), ("miss", "miss")])
        .table(Table::new(
            "item",
            ["id"],
            fields(&[("id", "u8"), ("name", "text"), ("effect", "effect")]),
        ))
        .table(chest.clone());
    let item = fields(&[
        ("effect", "action"),
        ("tips", "list<text>"),
        ("name", "text?"),
        ("id", "i64"),
    ]);
    let item = item
        .into_iter()
        .map(Field::unindexed)
        .chain([Field::backref("chests", "chest.item")]);
    let other = (Schema::new("other", "en").language("ja"))
        .structure("blow", fields(&[("power", "f64?")]))
        .structure("miss", [])
        .union("action", "kind", [("miss", "miss"), ("hit", "blow")])
        .table(chest)
        .table(Table::new("item", ["id"], item).search([]));
    let translated = records(Value::text([("en", "Sword"), ("ja", "剣")]));
    assert_eq!(
        fingerprint(plain, records("Épée".into())),
        fingerprint(other, translated.into_iter().rev())
    );
}

#[test]
fn every_difference_in_content_changes_the_fingerprint() {
    let list = |values: &[&[u8]]| Value::from(Vec::from_iter(values.iter().map(|it| it.to_vec())));
    let variant = |tag: &str| Value::from(vec![tag]);
    let contents: Vec<(&str, Value)> = vec![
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
        ("list<list<u8>>", list(&[])),
        ("list<list<u8>>", list(&[&[]])),
        ("list<list<u8>>", list(&[&[1, 2], &[3]])),
        ("list<list<u8>>", list(&[&[1], &[2, 3]])),
        ("list<list<u8>>", list(&[&[2, 1], &[3]])),
        ("list<string>", vec!["a", "bc"].into()),
        ("list<string>", vec!["ab", "c"].into()),
        ("map<u8, u8>", Value::map([(1, 2)])),
        ("map<u8, u8>", Value::map([(2, 1)])),
        ("either", variant("x")),
        ("either", variant("y")),
        ("ref<u>", 7.into()),
        ("ref<u>", 9.into()),
    ];
    let of = |table: &'static str, field: &str, (ty, value): (&str, Value)| {
        let schema = Schema::new("game", "fr")
            .enumeration("first", [("a", 0), ("b", 1)])
            .enumeration("second", [("a", 5)])
            .structure("nothing", [])
            .union("either", "kind", [("x", "nothing"), ("y", "nothing")])
            .table(Table::new("u", ["id"], fields(&[("id", "u8")])))
            .table(Table::new("w", ["id"], fields(&[("id", "u8")])))
            .table(Table::new(table, [], fields(&[(field, ty)])));
        fingerprint(
            schema,
            [
                ("u", vec![7].into()),
                ("u", vec![9].into()),
                ("w", vec![7].into()),
                (table, vec![value].into()),
            ],
        )
    };
    let mut seen = HashSet::from([
        of("renamed", "v", contents[0].clone()),
        of("t", "renamed", contents[0].clone()),
    ]);
    contents
        .into_iter()
        .for_each(|content| assert!(seen.insert(of("t", "v", content.clone())), "{content:?}"));
}
