//! Unions, maps and `json`, from the builder through to filters and output.

mod common;

use common::{fields, open, open_french};
use lorepack::{Error, Map, Pack, Record};
use lorepack_writer::{Builder, Field, PackFiles, Schema, Table, Value};
use serde_json::json;

/// `amount` has three types among the variants, and `cry` has one.
fn schema() -> Schema {
    let spell = [
        ("id", "u8"),
        ("main", "effect?"),
        ("extra", "list<effect>"),
        ("costs", "map<string, u8>"),
    ];
    let mut item = fields(&[("id", "u8"), ("name", "text"), ("data", "json?")]);
    item.push(Field::backref("given_by", "spell.extra.gifts.key"));
    Schema::new("spells", "fr")
        .structure("damage", fields(&[("amount", "u16"), ("cry", "text?")]))
        .structure(
            "heal",
            fields(&[
                ("cry", "text?"),
                ("amount", "f32?"),
                ("gifts", "map<ref<item>, u8>"),
            ]),
        )
        .structure("say", fields(&[("amount", "list<string>")]))
        .structure("nothing", [])
        .union(
            "effect",
            "kind",
            [
                ("damage", "damage"),
                ("heal", "heal"),
                ("say", "say"),
                ("wait", "nothing"),
            ],
        )
        .table(Table::new("item", ["id"], item))
        .table(
            Table::new("spell", ["id"], fields(&spell))
                .search(["main.cry", "extra.gifts.key.name"]),
        )
}

fn effect<const N: usize>(kind: &str, fields: [(&str, Value); N]) -> Value {
    Value::record([("kind", kind.into())].into_iter().chain(fields))
}

fn files(schema: Schema) -> PackFiles {
    let mut builder = Builder::new(schema).unwrap();
    let data = "{\"big\":123456789012345678901234567890,\n\"list\":[1.50,null]}";
    for (id, name, data) in [(9, "Ambre", Some(data)), (10, "Écu", None)] {
        builder
            .insert(
                "item",
                Value::List(vec![id.into(), name.into(), data.into()]),
            )
            .unwrap();
    }
    let damage = || effect("damage", [("amount", 5.into()), ("cry", "Feu !".into())]);
    let heal = effect(
        "heal",
        [
            ("amount", 2.5.into()),
            ("gifts", Value::map([(10, 1), (9, 3)])),
        ],
    );
    let say = || effect("say", [("amount", vec!["un", "deux"].into())]);
    let spells = [
        (damage(), vec![heal.clone(), say()]),
        (heal, vec![]),
        (say(), vec![damage(), effect("wait", [])]),
        (effect("heal", [("cry", "Feu doux".into())]), vec![]),
        (effect("wait", []), vec![]),
        (Value::Null, vec![]),
    ];
    for (id, (main, extra)) in (1..).zip(spells) {
        let costs = Value::map([("mana", id), ("gold", 2 * id)]);
        builder
            .insert(
                "spell",
                Value::List(vec![id.into(), main, extra.into(), costs]),
            )
            .unwrap();
    }
    builder.finish().unwrap()
}

fn pack() -> Pack {
    open_french(&files(schema()))
}

#[test]
fn a_union_prints_as_its_struct_with_the_tag_and_a_map_as_an_object() {
    let pack = pack();
    let printed = |table, id: u8| {
        serde_json::to_string(&pack.table(table).unwrap().get(id).unwrap()).unwrap()
    };
    let spell = r#"{"id":1,"main":{"kind":"damage","amount":5,"cry":"Feu !"},"extra":[{"kind":"heal","cry":null,
        "amount":2.5,"gifts":{"9":3,"10":1}},{"kind":"say","amount":["un","deux"]}],"costs":{"gold":2,"mana":1}}"#;
    assert_eq!(printed("spell", 1), spell.replace("\n        ", ""));
    let item = r#"{"id":9,"name":"Ambre","data":{"big":123456789012345678901234567890,"list":[1.50,null]},"#;
    assert_eq!(printed("item", 9), format!(r#"{item}"given_by":[1]}}"#));
    pack.verify_data()
        .and_then(|()| pack.verify_language())
        .unwrap();
}

#[test]
fn filters_test_the_tag_and_any_variants_field_with_or_without_indexes() {
    let mut unindexed = schema();
    unindexed.tables[1]
        .fields
        .iter_mut()
        .for_each(|field| field.indexed = false);
    for pack in [pack(), open_french(&files(unindexed))] {
        for (filter, expected) in [
            (r#"main.kind = "heal""#, &[2, 4][..]),
            (r#"main.cry ~ "feu""#, &[1, 4]),
            ("main.amount > 2", &[1, 2]),
            ("main.amount = 2.5", &[2]),
            ("main.amount != 5", &[2, 3, 4, 5, 6]),
            (r#"main.amount = "deux""#, &[3]),
            (r#"main.amount starts "U""#, &[3]),
            ("main.amount = null", &[4, 5, 6]),
            ("main = null", &[6]),
            ("extra.amount = null", &[3]),
            (r#"extra[kind = "damage" and amount < 3]"#, &[]),
            (r#"extra[kind = "heal" and amount < 3]"#, &[1]),
            (r#"main.gifts[key.name ~ "ambre" and value = 3]"#, &[2]),
            (r#"costs[key = "gold" and value <= 4]"#, &[1, 2]),
        ] {
            let rows = pack.table("spell").unwrap().filter(filter).rows().unwrap();
            assert_eq!(
                rows.map(|it| it.unwrap().get::<u8>("id").unwrap())
                    .collect::<Vec<_>>(),
                expected,
                "{filter}"
            );
        }
        let hits = pack.table("spell").unwrap().search("ambre").hits().unwrap();
        assert_eq!(
            hits.iter().map(|hit| hit.path).collect::<Vec<_>>(),
            ["extra.gifts.key.name"]
        );
    }
}

#[test]
fn a_selected_path_takes_the_field_of_each_values_own_variant() {
    let pack = pack();
    let spells = pack.table("spell").unwrap();
    let select = |path: &str| {
        let path = spells.path(path).unwrap();
        json!(
            spells
                .iter()
                .map(|spell| spell.unwrap().select(&path).unwrap())
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(
        select("main.amount"),
        json!([5, 2.5, ["un", "deux"], null, null, null])
    );
    assert_eq!(
        select("extra.amount"),
        json!([[2.5, "un", "deux"], [], [5, null], [], [], []])
    );
    assert_eq!(select("costs.value")[1], json!([4, 2]));
}

#[test]
fn unsupported_queries_on_unions_maps_and_json_are_errors() {
    let pack = pack();
    let (items, spells) = (pack.table("item").unwrap(), pack.table("spell").unwrap());
    for (outcome, problem) in [
        (
            spells.filter("main.amount = true").count(),
            "expected a number",
        ),
        (
            spells.filter("main.amuont = 1").count(),
            "did you mean `amount`?",
        ),
        (
            spells.filter(r#"main.kind = "hael""#).count(),
            "did you mean `heal`?",
        ),
        (
            spells.filter("").sort("main.amount").count(),
            "a different type in each",
        ),
        (
            items.filter(r#"data ~ "big""#).count(),
            "cannot be searched",
        ),
        (items.filter("data = 1").count(), "cannot be searched"),
    ] {
        assert!(
            outcome.as_ref().unwrap_err().to_string().contains(problem),
            "{outcome:?}"
        );
    }
    assert_eq!(items.filter("data = null").count().unwrap(), 1);
    assert!(matches!(
        spells.number::<u16>("main.amount"),
        Err(Error::WrongType { .. })
    ));
}

#[test]
fn unions_are_read_by_field_name_and_maps_by_key() {
    let pack = pack();
    let spell = pack.table("spell").unwrap().get(2).unwrap().unwrap();
    let heal: Record<'_> = spell.get("main").unwrap();
    assert_eq!(
        (
            heal.get::<&str>("kind").unwrap(),
            heal.get::<f32>("amount").unwrap()
        ),
        ("heal", 2.5)
    );
    let (gifts, costs): (Map<'_>, Map<'_>) =
        (heal.get("gifts").unwrap(), spell.get("costs").unwrap());
    assert_eq!(
        [8, 9, 10, 11].map(|item| gifts.get::<u8>(item).unwrap()),
        [None, Some(3), Some(1), None]
    );
    assert_eq!(
        ["gold", "life", "mana"].map(|name| costs.get::<u8>(name).unwrap()),
        [Some(4), None, Some(2)]
    );
    assert_eq!(
        costs
            .iter()
            .collect::<Result<Vec<(&str, u8)>, _>>()
            .unwrap(),
        [("gold", 4), ("mana", 2)]
    );
    assert!(matches!(costs.get::<u8>(1), Err(Error::WrongKey { .. })));
}

#[test]
fn the_builder_refuses_invalid_unions_maps_and_json() {
    let mut builder = Builder::new(schema()).unwrap();
    let mut refusal = |table, name, value| {
        let record = [("id", 1.into()), (name, value), ("name", "x".into())];
        let record = record.into_iter().take(if table == "item" { 3 } else { 2 });
        builder
            .insert(table, Value::record(record))
            .unwrap_err()
            .to_string()
    };
    assert!(
        refusal("spell", "main", effect("wait", [("amount", 1.into())]))
            .contains("a field of nothing")
    );
    assert!(
        refusal("spell", "main", effect("sleep", []))
            .starts_with("spell.main.kind: found \"sleep\"")
    );
    assert!(
        refusal("spell", "costs", Value::map([("a", 1), ("a", 2)])).contains("the key \"a\" twice")
    );
    assert!(refusal("item", "data", "{".into()).ends_with("expected JSON"));

    let wrong = schema()
        .structure(
            "tagged",
            fields(&[("kind", "map<f32, u8>"), ("again", "list<loop>")]),
        )
        .union("loop", "kind", [("a", "tagged"), ("b", "damge")])
        .table(Table::new("t", [], fields(&[("e", "effect")])).search(["e.amount"]));
    let problems = wrong
        .problems()
        .iter()
        .map(|it| format!("{it}\n"))
        .collect::<String>();
    for problem in [
        "a map's key has type f32",
        "adds its tag",
        "`damage`?",
        "contain itself",
        "types u16 and f32?",
    ] {
        assert!(problems.contains(problem), "{problem}: {problems}");
    }
}

#[test]
fn a_language_file_does_not_pair_with_data_whose_union_variants_differ() {
    let build = |kind| {
        let mut builder = Builder::new(schema()).unwrap();
        let main = effect(kind, [("amount", 1.into()), ("cry", "Ha".into())]);
        builder
            .insert("spell", Value::record([("id", 1.into()), ("main", main)]))
            .unwrap();
        builder.finish().unwrap()
    };
    assert!(open(&build("damage").data, build("heal").language("fr").unwrap()).is_err());
}
