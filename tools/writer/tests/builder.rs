//! What the builder refuses, and how it says so.

mod common;

use common::{assert_contains, fields, open_french, problems, schema};
use lorepack_writer::{Builder, Field, Schema, Table, Value};

/// A valid item, with `overrides` replacing or adding to its fields.
fn item(id: impl Into<Value>, overrides: &[(&'static str, Value)]) -> Value {
    let mut entries = vec![
        ("id", id.into()),
        ("name", "Or".into()),
        ("rarity", "rare".into()),
    ];
    for (name, value) in overrides {
        entries.retain(|(existing, _)| existing != name);
        entries.push((name, value.clone()));
    }
    Value::record(entries)
}

#[test]
fn a_record_that_does_not_fit_is_refused_with_its_path() {
    let mut builder = Builder::new(schema()).unwrap();
    let drop_with_nan = Value::List(vec![1.into(), f64::NAN.into()]);
    let drops = Value::List(vec![drop_with_nan]);
    let cases = [
        (
            "item",
            item(70_000, &[]),
            "item.id: found 70000, expected an integer from 0 to 65535",
        ),
        ("item", item(Value::Null, &[]), "item.id: found null"),
        (
            "item",
            item(1, &[("rarity", "rar".into())]),
            "did you mean `rare`?",
        ),
        (
            "item",
            item(1, &[("prise", 1.into())]),
            "did you mean `price`?",
        ),
        (
            "item",
            item(1, &[("dropped_by", Value::Null)]),
            "found `dropped_by`",
        ),
        (
            "item",
            item(1, &[("name", Value::text([("en", "Gold")]))]),
            "expected a text in `fr`",
        ),
        (
            "item",
            item(1, &[("name", Value::text([("de", "Gold")]))]),
            "one of the pack's languages",
        ),
        (
            "monster",
            Value::List(vec!["a".into(), true.into(), drops, Value::Null]),
            "monster.drops[0].chance: found NaN",
        ),
        ("items", item(1, &[]), "did you mean `item`?"),
    ];
    for (table, record, message) in cases {
        let error = builder.insert(table, record).unwrap_err();
        assert_contains(&error.to_string(), message);
    }
    let pack = open_french(&builder.finish().unwrap());
    assert!(pack.table("item").unwrap().is_empty());
}

#[test]
fn finish_refuses_a_duplicate_key() {
    let mut builder = Builder::new(schema()).unwrap();
    builder.insert("item", item(3, &[])).unwrap();
    builder.insert("item", item(3, &[])).unwrap();
    assert_eq!(
        builder.finish().unwrap_err().to_string(),
        "item has two records with the key 3"
    );
}

#[test]
fn finish_refuses_a_dangling_ref() {
    let mut builder = Builder::new(schema()).unwrap();
    let monster = Value::record([
        ("slug", "imp".into()),
        ("boss", false.into()),
        ("lair", vec![9, 1].into()),
    ]);
    builder.insert("monster", monster).unwrap();
    assert_eq!(
        builder.finish().unwrap_err().to_string(),
        r#"monster "imp": `item` refers to item 9, which does not exist"#
    );
}

#[test]
fn every_problem_of_a_schema_is_listed() {
    let mut broken = fields(&[
        ("id", "f32"),
        ("id", "u8"),
        ("a.b", "rarty"),
        ("pair", "ref<pair>"),
        ("owner", "item"),
    ]);
    broken.extend([
        Field::backref("wrong", "monster.slug"),
        Field::backref("lost", "monster.drop.item"),
    ]);
    let pair = fields(&[("a", "u8"), ("b", "u8")]);
    let schema = schema()
        .language("en_GB")
        .language("FR")
        .language_with_fallback("de", "nl")
        .enumeration("u8", [("a", 1), ("b", 1)])
        .structure("tree", fields(&[("children", "list<tree>")]))
        .table(Table::new("broken", ["id", "nope"], broken).search(["pair"]))
        .table(Table::new("pair", ["a", "b"], pair))
        .table(Table::new("loop", ["me"], fields(&[("me", "ref<loop>")])));
    let problems = problems(&schema);
    let expected_starts = [
        "language en_GB: found \"en_GB\", expected a BCP 47 tag",
        "language FR: this language is listed twice",
        "language de: `nl` is not one of the pack's languages",
        "u8: this is the name of a built-in type",
        "u8: two values have the number 1",
        "broken.id: this name is used twice",
        "broken.a.b: found \"a.b\"",
        "broken.a.b: there is no type `rarty`; did you mean `rarity`?",
        "broken.pair: `pair` has a key of several fields",
        "broken.owner: `item` is a table; did you mean `ref<item>`?",
        "broken.wrong: found \"monster.slug\"",
        "broken.lost: `monster` has no field `drop`; did you mean `drops`?",
        "key of broken: `id` has type f32",
        "key of broken: `broken` has no field `nope`",
        "search of broken: `pair` has type ref<pair>",
        "key of loop: following `me`",
        "tree: a type cannot contain itself",
    ];
    assert_eq!(problems.len(), expected_starts.len(), "{problems:#?}");
    for (problem, start) in problems.iter().zip(expected_starts) {
        assert!(problem.starts_with(start), "{problem}");
    }
}

/// A schema whose table has `depth` levels of structs inside it. `fields_holding` gives the fields
/// of one level, from the name of the struct that they hold.
fn nested_schema(depth: usize, fields_holding: fn(&str) -> Vec<Field>) -> Schema {
    let mut schema = Schema::new("deep", "fr").structure("s0", fields(&[("a", "u8?")]));
    let mut inner = "s0".to_owned();
    for level in 1..depth {
        let name = format!("s{level}");
        schema = schema.structure(&name, fields_holding(&inner));
        inner = name;
    }
    schema.table(Table::new("t", [], fields_holding(&inner)))
}

#[test]
fn nesting_works_up_to_its_limit_and_is_refused_past_it() {
    let one_field = |inner: &str| fields(&[("a", &format!("{inner}?"))]);
    let deepest = Builder::new(nested_schema(31, one_field)).unwrap();
    let pack = open_french(&deepest.finish().unwrap());
    assert_eq!(pack.table("t").unwrap().len(), 0);

    let error = Builder::new(nested_schema(32, one_field)).err().unwrap();
    assert_eq!(
        error.to_string(),
        "the schema is not valid: t: lists and structs can be nested 32 deep at most"
    );
}

#[test]
fn a_table_with_too_many_nested_fields_is_refused() {
    // Each level doubles the number of fields.
    let two_fields = |inner: &str| fields(&[("a", inner), ("b", inner)]);
    let error = Builder::new(nested_schema(30, two_fields)).err().unwrap();
    assert_eq!(
        error.to_string(),
        "the schema is not valid: t: a table can have 65535 fields at most, nested ones included"
    );
}

#[test]
fn a_search_path_of_too_many_steps_is_refused() {
    let schema_with_steps = |steps: usize| {
        let path = format!("{}name", "next.".repeat(steps - 1));
        let table = Table::new("t", [], fields(&[("name", "text"), ("next", "ref<t>")]));
        Schema::new("deep", "fr").table(table.search([path.as_str()]))
    };
    assert!(problems(&schema_with_steps(32)).is_empty());
    assert_eq!(
        problems(&schema_with_steps(33)),
        ["search of t: a path can have 32 steps at most"]
    );
}

fn named_item(id: u16) -> Value {
    let name = Value::text([("fr", format!("Épée {id}")), ("en", format!("Sword {id}"))]);
    item(id, &[("name", name)])
}

#[test]
fn texts_of_a_refused_record_do_not_reach_the_pack() {
    let mut plain = Builder::new(schema()).unwrap();
    let mut with_refusals = Builder::new(schema()).unwrap();
    for id in [3, 1, 2] {
        // The name is converted before the price is found to be wrong.
        let refused = item(9, &[("price", "free".into())]);
        let error = with_refusals.insert("item", refused).unwrap_err();
        assert!(error.to_string().starts_with("item.price"), "{error}");

        with_refusals.insert("item", named_item(id)).unwrap();
        plain.insert("item", named_item(id)).unwrap();
    }
    let expected = plain.finish().unwrap();
    let actual = with_refusals.finish().unwrap();
    assert_eq!(actual.data, expected.data);
    assert_eq!(actual.languages, expected.languages);
}

#[test]
fn the_builder_keeps_no_allocation_for_each_translation() {
    let mut builder = Builder::new(schema()).unwrap();
    let heap = allocation_counter::measure(|| {
        for id in 0..1000 {
            builder.insert("item", named_item(id)).unwrap();
        }
    });
    // Each record keeps one allocation, for its fields.
    assert!(heap.count_current < 1100, "{heap:?}");
}

/// The test runs again in a child process, where no thread's stack can be allocated.
#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn a_pack_is_built_where_threads_cannot_be_spawned() {
    const IS_CHILD: &str = "LOREPACK_TEST_WITHOUT_THREADS";
    if std::env::var_os(IS_CHILD).is_some() {
        assert!(std::thread::Builder::new().spawn(|| {}).is_err());
        for size in [4, 40] {
            let pack = open_french(&common::pack_with(size));
            assert!(!pack.table("item").unwrap().is_empty());
        }
        return;
    }
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args([
            "a_pack_is_built_where_threads_cannot_be_spawned",
            "--test-threads=1",
        ])
        .env(IS_CHILD, "1")
        .env("RUST_MIN_STACK", (1_u64 << 60).to_string())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{output:?}");
}
