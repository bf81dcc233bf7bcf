//! Unions, maps and `json`, from the builder through to filters and output.

mod common;

use common::{assert_contains, fields, insert, open, open_french, problems, verify};
use lorepack::{Error, Map, Pack, Record};
use lorepack_writer::{Builder, Field, PackFiles, Schema, Table, Value};
use serde_json::json;

/// Among the variants of `effect`, `amount` has three different types, and `cry` has one.
fn schema() -> Schema {
    let damage = fields(&[("amount", "u16"), ("cry", "text?")]);
    let heal = fields(&[
        ("cry", "text?"),
        ("amount", "f32?"),
        ("gifts", "map<ref<item>, u8>"),
    ]);
    let variants = [
        ("damage", "damage"),
        ("heal", "heal"),
        ("say", "say"),
        ("wait", "nothing"),
    ];
    let mut item = fields(&[("id", "u8"), ("name", "text"), ("data", "json?")]);
    item.push(Field::backref("given_by", "spell.extra.gifts.key"));
    let spell = fields(&[
        ("id", "u8"),
        ("main", "effect?"),
        ("extra", "list<effect>"),
        ("costs", "map<string, u8>"),
    ]);
    Schema::new("spells", "fr")
        .structure("damage", damage)
        .structure("heal", heal)
        .structure("say", fields(&[("amount", "list<string>")]))
        .structure("nothing", [])
        .union("effect", "kind", variants)
        .table(Table::new("item", ["id"], item))
        .table(Table::new("spell", ["id"], spell).search(["main.cry", "extra.gifts.key.name"]))
}

fn effect<const N: usize>(kind: &str, fields: [(&str, Value); N]) -> Value {
    let mut entries = vec![("kind", kind.into())];
    entries.extend(fields);
    Value::record(entries)
}

fn build(schema: Schema) -> PackFiles {
    let mut builder = Builder::new(schema).unwrap();
    let data = "{\"big\":123456789012345678901234567890,\n\"list\":[1.50,null]}";
    insert(
        &mut builder,
        "item",
        [9.into(), "Ambre".into(), data.into()],
    );
    insert(&mut builder, "item", [10.into(), "Écu".into(), Value::Null]);

    let damage = effect("damage", [("amount", 5.into()), ("cry", "Feu !".into())]);
    let gifts = Value::map([(10, 1), (9, 3)]);
    let heal = effect("heal", [("amount", 2.5.into()), ("gifts", gifts)]);
    let say = effect("say", [("amount", vec!["un", "deux"].into())]);
    // Each spell's id, main effect and extra effects.
    let spells = [
        (1, damage.clone(), vec![heal.clone(), say.clone()]),
        (2, heal, vec![]),
        (3, say, vec![damage, effect("wait", [])]),
        (4, effect("heal", [("cry", "Feu doux".into())]), vec![]),
        (5, effect("wait", []), vec![]),
        (6, Value::Null, vec![]),
    ];
    for (id, main, extra) in spells {
        let costs = Value::map([("mana", id), ("gold", 2 * id)]);
        insert(
            &mut builder,
            "spell",
            [id.into(), main, extra.into(), costs],
        );
    }
    builder.finish().unwrap()
}

fn pack() -> Pack {
    open_french(&build(schema()))
}

#[test]
fn a_union_prints_as_its_struct_with_the_tag_and_a_map_as_an_object() {
    let pack = pack();
    let printed = |table, id: u8| {
        let record = pack.table(table).unwrap().get(id).unwrap();
        serde_json::to_string(&record).unwrap()
    };
    let spell = concat!(
        r#"{"id":1,"main":{"kind":"damage","amount":5,"cry":"Feu !"},"#,
        r#""extra":[{"kind":"heal","cry":null,"amount":2.5,"gifts":{"9":3,"10":1}},"#,
        r#"{"kind":"say","amount":["un","deux"]}],"#,
        r#""costs":{"gold":2,"mana":1}}"#,
    );
    assert_eq!(printed("spell", 1), spell);
    let item = concat!(
        r#"{"id":9,"name":"Ambre","#,
        r#""data":{"big":123456789012345678901234567890,"list":[1.50,null]},"#,
        r#""given_by":[1]}"#,
    );
    assert_eq!(printed("item", 9), item);
    verify(&pack).unwrap();
}

#[test]
fn filters_test_the_tag_and_any_variants_field_with_or_without_indexes() {
    let cases: &[(&str, &[u8])] = &[
        (r#"main.kind = "heal""#, &[2, 4]),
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
    ];
    let mut unindexed = schema();
    let spell_table = &mut unindexed.tables[1];
    for field in &mut spell_table.fields {
        field.indexed = false;
    }
    for pack in [pack(), open_french(&build(unindexed))] {
        let spells = pack.table("spell").unwrap();
        for &(filter, expected_ids) in cases {
            let mut ids = Vec::new();
            for spell in spells.filter(filter).rows().unwrap() {
                ids.push(spell.unwrap().get::<u8>("id").unwrap());
            }
            assert_eq!(ids, expected_ids, "{filter}");
        }
        let hits = spells.search("ambre").hits().unwrap();
        let paths: Vec<_> = hits.iter().map(|hit| hit.path).collect();
        assert_eq!(paths, ["extra.gifts.key.name"]);
    }
}

#[test]
fn a_selected_path_takes_the_field_of_each_values_own_variant() {
    let pack = pack();
    let spells = pack.table("spell").unwrap();
    let select = |path: &str| {
        let path = spells.path(path).unwrap();
        let mut selections = Vec::new();
        for spell in spells.iter() {
            selections.push(spell.unwrap().select(&path).unwrap());
        }
        json!(selections)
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
    let items = pack.table("item").unwrap();
    let spells = pack.table("spell").unwrap();
    let cases = [
        (spells.filter("main.amount = true"), "expected a number"),
        (spells.filter("main.amuont = 1"), "did you mean `amount`?"),
        (
            spells.filter(r#"main.kind = "hael""#),
            "did you mean `heal`?",
        ),
        (
            spells.filter("").sort("main.amount"),
            "a different type in each",
        ),
        (items.filter(r#"data ~ "big""#), "cannot be searched"),
        (items.filter("data = 1"), "cannot be searched"),
    ];
    for (query, message) in cases {
        assert_contains(&query.count().unwrap_err().to_string(), message);
    }
    assert_eq!(items.filter("data = null").count().unwrap(), 1);
    let handle = spells.number::<u16>("main.amount");
    assert!(matches!(handle, Err(Error::WrongType { .. })));
}

#[test]
fn unions_are_read_by_field_name_and_maps_by_key() -> lorepack::Result<()> {
    let pack = pack();
    let spell = pack.table("spell")?.get(2)?.unwrap();
    let heal: Record<'_> = spell.get("main")?;
    assert_eq!(heal.get::<&str>("kind")?, "heal");
    assert_eq!(heal.get::<f32>("amount")?, 2.5);

    let gifts: Map<'_> = heal.get("gifts")?;
    assert_eq!(gifts.get::<u8>(8)?, None);
    assert_eq!(gifts.get::<u8>(9)?, Some(3));
    assert_eq!(gifts.get::<u8>(10)?, Some(1));
    assert_eq!(gifts.get::<u8>(11)?, None);

    let costs: Map<'_> = spell.get("costs")?;
    assert_eq!(costs.get::<u8>("gold")?, Some(4));
    assert_eq!(costs.get::<u8>("life")?, None);
    assert_eq!(costs.get::<u8>("mana")?, Some(2));
    assert!(matches!(costs.get::<u8>(1), Err(Error::WrongKey { .. })));
    let entries: Vec<(&str, u8)> = costs.iter().collect::<Result<_, _>>()?;
    assert_eq!(entries, [("gold", 4), ("mana", 2)]);
    Ok(())
}

#[test]
fn the_builder_refuses_invalid_unions_maps_and_json() {
    let mut builder = Builder::new(schema()).unwrap();
    let mut spell_error = |field, value| {
        let spell = Value::record([("id", 1.into()), (field, value)]);
        builder.insert("spell", spell).unwrap_err().to_string()
    };

    let error = spell_error("main", effect("wait", [("amount", 1.into())]));
    assert_contains(&error, "a field of nothing");

    let error = spell_error("main", effect("sleep", []));
    assert!(
        error.starts_with("spell.main.kind: found \"sleep\""),
        "{error}"
    );

    let error = spell_error("costs", Value::map([("a", 1), ("a", 2)]));
    assert_contains(&error, "the key \"a\" twice");

    let item = Value::record([("id", 1.into()), ("data", "{".into()), ("name", "x".into())]);
    let error = builder.insert("item", item).unwrap_err().to_string();
    assert!(error.ends_with("expected JSON"), "{error}");
}

#[test]
fn invalid_unions_and_maps_are_problems_of_the_schema() {
    let tagged = fields(&[("kind", "map<f32, u8>"), ("again", "list<loop>")]);
    let schema = schema()
        .structure("tagged", tagged)
        .union("loop", "kind", [("a", "tagged"), ("b", "damge")])
        .table(Table::new("t", [], fields(&[("e", "effect")])).search(["e.amount"]));
    let problems = problems(&schema).join("\n");
    assert_contains(&problems, "a map's key has type f32");
    assert_contains(&problems, "adds its tag");
    assert_contains(&problems, "`damage`?");
    assert_contains(&problems, "contain itself");
    assert_contains(&problems, "types u16 and f32?");
}

#[test]
fn a_language_file_does_not_pair_with_data_whose_union_variants_differ() {
    let pack_with_one_spell = |kind| {
        let mut builder = Builder::new(schema()).unwrap();
        let main = effect(kind, [("amount", 1.into()), ("cry", "Ha".into())]);
        let spell = Value::record([("id", 1.into()), ("main", main)]);
        builder.insert("spell", spell).unwrap();
        builder.finish().unwrap()
    };
    let damage = pack_with_one_spell("damage");
    let heal = pack_with_one_spell("heal");
    let mixed = open(&damage.data, heal.language("fr").unwrap());
    assert!(matches!(mixed, Err(Error::Mispaired { .. })), "{mixed:?}");
}
