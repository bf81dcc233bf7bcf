//! What is called compatible leaves an old client working, and what is called breaking does not.

mod common;

use common::pack;
use lorepack::typed::support::Node;
use lorepack::{EnumValue, List, Map, Pack, Record};
use lorepack_compare::schema_changes;

type Edits<'a> = &'a [(&'a str, &'a str)];

/// The changes from `edits` that are said to break old clients.
fn breaking_changes(edits: Edits<'_>) -> Vec<String> {
    let old = pack(&[]);
    let new = pack(edits);
    schema_changes(&old, &new)
        .unwrap()
        .iter()
        .filter(|change| change.breaks_clients)
        .map(ToString::to_string)
        .collect()
}

/// A client that was written for the game before any edit, and uses all of it. It returns a line
/// for each thing that it reads.
fn old_client(pack: &Pack) -> lorepack::Result<Vec<String>> {
    let default_language = pack.default_language();
    let pack = pack.with_language("de")?;
    let items = pack.table("item")?;
    let mut lines = Vec::new();

    let all_items = items
        .filter("rarity != \"rare\" or price = null or id > 0")
        .sort("id")
        .sort("effect.power");
    for item in all_items.rows()? {
        lines.push(describe_item(item?)?);
    }
    lines.push(describe_monster(&pack)?);

    let pair = pack.table("pair")?.get(("rare", "x y"))?;
    lines.push(format!("has the pair: {}", pair.is_some()));

    let healer_count = items.filter("effect.kind = \"heal\"").count()?;
    lines.push(format!("healers: {healer_count}"));

    let by_variant = items.filter("id < 3").sort("effect.kind");
    let first = by_variant.rows()?.next().unwrap()?;
    lines.push(format!("first by variant: {}", first.get::<u16>("id")?));

    lines.push(format!("default language: {default_language}"));
    Ok(lines)
}

fn describe_item(item: Record<'_>) -> lorepack::Result<String> {
    let id = item.get::<u16>("id")?;
    let rarity = match item.get::<&EnumValue>("rarity")?.number {
        0 => "common",
        1 => "rare",
        _ => "unknown",
    };
    let effect: Record = item.get("effect")?;
    let effect = match effect.get("kind")? {
        "hit" => format!("hits for {}", effect.get::<u8>("power")?),
        "heal" => format!("heals {}", effect.get::<u8>("amount")?),
        _ => "unknown".to_owned(),
    };
    let has_price = item.get::<Option<u64>>("price")?.is_some();
    Ok(format!("{id} {rarity} {effect} {has_price}"))
}

fn describe_monster(pack: &Pack) -> lorepack::Result<String> {
    let monsters = pack.table("monster")?;
    let monster = monsters.search("bouf").paths(["slug"]).hits()?[0].record;
    let drop: Record = monster.get::<List>("drops")?.get(0)?.unwrap();
    let chance = drop.get::<f32>("chance")?;
    let item = drop.get::<Record>("item")?.get::<u16>("id")?;
    let resist = monster.get::<Map>("resist")?.get::<i8>("fire")?;
    let level = monster.number(&monsters.number::<u16>("level")?);
    Ok(format!("{level} {chance} {item} {resist:?}"))
}

#[test]
fn an_old_client_reads_added_tables_fields_values_and_variants_as_unknown() {
    let added: Edits<'_> = &[
        (
            "[tables.item]",
            "[tables.pet]\nsource = { path = \"game.json\", rows = \"items\" }\nkey = \"id\"\nfields.id = \"u8\"\n[tables.item]",
        ),
        ("id = \"u16\"", "lore = \"text?\"\nid = \"u16\""),
        ("chance = \"f32\"", "chance = \"f32\", count = \"u8?\""),
        ("\"common\", \"rare\"]", "\"common\", \"rare\", \"epic\"]"),
        (
            "[structs]",
            "[structs]\nburn = { turns = \"u8\", power = \"u8\" }",
        ),
        ("{ hit = \"hit\"", "{ burn = \"burn\", hit = \"hit\""),
        ("en = {}", "en = {}\nit = { fallback = \"en\" }"),
        (
            "\"items\": [",
            r#""items": [{ "id": 3, "rarity": "epic", "effect": { "kind": "burn", "turns": 2, "power": 1 } },"#,
        ),
    ];
    assert_eq!(breaking_changes(added), Vec::<String>::new());
    let mut expected = old_client(&pack(&[])).unwrap();
    expected.insert(2, "3 unknown unknown false".to_owned());
    assert_eq!(old_client(&pack(added)).unwrap(), expected);
}

#[test]
fn order_indexes_and_type_names_do_not_break_an_old_client() {
    let harmless: Edits<'_> = &[
        (
            "rarity = \"rarity\"\nprice = \"u64?\"",
            "price = \"u64?\"\nrarity = { type = \"rarity\", index = false }",
        ),
        ("drop = {", "loot = {"),
        ("list<drop>", "list<loot>"),
        ("[\"name\", \"slug\"]", "[\"slug\", \"name\"]"),
        ("\"effect?\"", "\"effect\""),
    ];
    assert_eq!(breaking_changes(harmless), Vec::<String>::new());
    assert_eq!(
        old_client(&pack(harmless)).unwrap(),
        old_client(&pack(&[])).unwrap()
    );
}

#[test]
fn each_breaking_change_is_named_and_does_break_the_old_client() {
    let cases: &[(Edits<'_>, &str)] = &[
        (
            &[("tables.pair]", "tables.duo]")],
            "pair: table removed, with 1 record",
        ),
        (
            &[("level = \"u16\"", "")],
            "monster: field level removed: u16",
        ),
        (
            &[("level = \"u16\"", "level = \"u32\"")],
            "monster: field level u16 → u32",
        ),
        (
            &[("level = \"u16\"", "level = \"u16?\"")],
            "monster: field level u16 → u16?",
        ),
        (
            &[("\"f32\"", "\"f64\"")],
            "monster: field drops.chance f32 → f64",
        ),
        (
            &[("string, i8", "string, i16")],
            "monster: field resist.value i8 → i16",
        ),
        (
            &[("\"ref<item>\"", "\"u16\""), ("dropped_by =", "#")],
            "monster: field drops.item ref<item> → u16",
        ),
        (
            &[("[\"common\",", "[\"junk\", \"common\",")],
            "item: enum value rarity.rare 1 → 2",
        ),
        (
            &[("\"rare\"", "\"scarce\"")],
            "item: enum value rarity.rare removed: 1",
        ),
        (
            &[
                ("heal = \"heal\"", "cure = \"heal\""),
                ("\"kind\": \"heal", "\"kind\": \"cure"),
            ],
            "item: variant effect.heal removed: heal",
        ),
        (
            &[("\"kind\"", "\"type\"")],
            "item: field effect.kind removed: effect.kind",
        ),
        (
            &[("power = \"u8\"", "power = \"u16\"")],
            "item: field effect.power of hit u8 → u16",
        ),
        (
            &[("[\"a\", \"b\"]", "[\"b\", \"a\"]")],
            "pair: key a, b → b, a",
        ),
        (
            &[("[\"name\", \"slug\"]", "[\"name\"]")],
            "monster: search path slug removed",
        ),
        (&[("de = {", "it = {")], "pack: language de removed"),
        (
            &[("language = \"fr\"", "language = \"en\"")],
            "pack: default language fr → en",
        ),
        (
            &[(
                "hit = \"hit\", heal = \"heal\"",
                "heal = \"heal\", hit = \"hit\"",
            )],
            "item: variant effect hit, heal → heal, hit",
        ),
        (
            &[
                ("[unions.effect]", "[unions.other]"),
                ("[structs]", "[structs]\neffect.kind = \"string\""),
            ],
            "item: field effect effect? (a union) → effect? (a struct)",
        ),
        (
            &[
                ("[structs]", "[structs]\nburn.power = \"f32\""),
                ("heal = \"heal\"", "heal = \"heal\", burn = \"burn\""),
            ],
            "item: field effect.power u8 → u8 or f32",
        ),
    ];
    let right_lines = old_client(&pack(&[])).unwrap();
    for &(edits, expected) in cases {
        let changes = breaking_changes(edits);
        assert!(
            changes.contains(&expected.to_owned()),
            "{expected}: {changes:?}"
        );
        // The client is broken if it gets an error, or if it reads something else.
        if let Ok(lines) = old_client(&pack(edits)) {
            assert_ne!(lines, right_lines, "{expected}");
        }
    }
}

/// Whether `compat` passes the change of a field from `old` to `new`, and whether generated code
/// with the type `contract_type` binds to the new pack.
fn verdicts(old: &str, contract_type: &str, new: &str) -> [bool; 2] {
    let pack_with = |field_type: &str| {
        let fields = format!("id = \"u16\"\nspare = \"{field_type}?\"");
        pack(&[("id = \"u16\"", &fields)])
    };
    let old_pack = pack_with(old);
    let new_pack = pack_with(new);
    let changes = schema_changes(&old_pack, &new_pack).unwrap();
    let passes = !changes.iter().any(|change| change.breaks_clients);

    let contract = format!("contract 1\ntable item id\n  spare optional {contract_type}\n");
    Node::bind(&old_pack, &contract).unwrap();
    let binds = Node::bind(&new_pack, &contract).is_ok();
    [passes, binds]
}

#[test]
fn compat_and_generated_code_both_accept_a_narrower_number() {
    for (old, new) in [("u16", "u8"), ("i16", "u8"), ("i32", "i8"), ("f64", "f32")] {
        assert_eq!(verdicts(old, old, new), [true, true], "{old} to {new}");
    }
    assert_eq!(verdicts("list<u16>", "list u16", "list<u8>"), [true, true]);
    assert_eq!(
        verdicts("map<u16, f64>", "map u16 f64", "map<u8, f32>"),
        [true, true]
    );
}

#[test]
fn compat_and_generated_code_both_refuse_a_number_that_may_not_fit() {
    for (old, new) in [("u8", "u16"), ("u16", "i8"), ("f32", "f64"), ("f64", "u8")] {
        assert_eq!(verdicts(old, old, new), [false, false], "{old} to {new}");
    }
}

#[test]
fn compat_and_generated_code_both_keep_strings_texts_and_json_apart() {
    for old in ["string", "text", "json"] {
        for new in ["string", "text", "json"] {
            assert_eq!(verdicts(old, old, new), [old == new; 2], "{old} to {new}");
        }
    }
}

#[test]
fn compat_refuses_to_narrow_a_64_bit_integer_because_typescript_does() {
    assert_eq!(verdicts("u64", "u64!", "u32"), [false, false]);
    assert_eq!(verdicts("i64", "i64!", "i32"), [false, false]);
    // Rust and C# read the narrower field as the same type as before.
    assert_eq!(verdicts("u64", "u64", "u32"), [false, true]);
}
