//! Each kind of change is one line.

mod common;

use common::pack;
use lorepack_compare::Comparison;

/// Compares the game with itself after `edits`.
#[track_caller]
fn assert_changes(edits: &[(&str, &str)], expected: &[&str]) {
    let comparison = Comparison::new(&pack(&[]), &pack(edits)).unwrap();
    let changes = comparison.changes().unwrap();
    let lines: Vec<String> = changes.iter().map(ToString::to_string).collect();
    assert_eq!(lines, expected);
}

#[test]
fn values_are_named_by_key_and_field() {
    assert_changes(&[], &[]);
    assert_changes(
        &[("\"level\": 3", "\"level\": 4")],
        &["monster bouftou: level 3 → 4"],
    );
    assert_changes(
        &[("\"price\": 5", "\"price\": 18446744073709551615")],
        &["item 1: price 5 → 18446744073709551615"],
    );
    assert_changes(
        &[("\"common\", \"price\": 5", "\"rare\"")],
        &["item 1: rarity common → rare", "item 1: price 5 → null"],
    );
    assert_changes(
        &[("0.1]", "0.3]")],
        &["monster bouftou: drops[0].chance 0.1 → 0.3"],
    );
    assert_changes(
        &[("[1] }", "{\"a\": 1.10} }")],
        &[r#"pair rare "x y": extra [1] → {"a":1.10}"#],
    );
}

#[test]
fn an_element_or_an_entry_is_one_change_wherever_it_goes() {
    assert_changes(
        &[("[[1,", "[[2, 9], [1,")],
        &[r#"monster bouftou: drops[0] added: {"item":2,"chance":9.0}"#],
    );
    assert_changes(
        &[("[1, 0.1], ", "")],
        &[r#"monster bouftou: drops[0] removed: {"item":1,"chance":0.1}"#],
    );
    assert_changes(
        &[("\"fire\": 1", "\"air\": 0, \"fire\": -1")],
        &[
            "monster bouftou: resist[air] added: 0",
            "monster bouftou: resist[fire] 1 → -1",
        ],
    );
}

#[test]
fn an_element_added_at_the_start_of_a_long_list_is_one_change() {
    let mut many_drops = String::new();
    for chance in 0..3000 {
        many_drops += &format!("[1, {chance}], ");
    }
    let old = pack(&[("[[1,", &format!("[{many_drops}[1,"))]);
    let new = pack(&[("[[1,", &format!("[[2, 2], {many_drops}[1,"))]);
    let comparison = Comparison::new(&old, &new).unwrap();
    assert_eq!(comparison.changes().unwrap().len(), 1);
}

#[test]
fn a_union_is_compared_within_its_variant_or_else_whole() {
    assert_changes(
        &[("\"power\": 3", "\"power\": 4")],
        &["item 1: effect.power 3 → 4"],
    );
    let change =
        r#"item 1: effect {"kind":"hit","power":3} → {"kind":"heal","amount":3,"cry":null}"#;
    assert_changes(&[("\"hit\", \"power\"", "\"heal\", \"amount\"")], &[change]);
}

#[test]
fn texts_are_compared_in_every_language_and_a_fallback_goes_with_its_source() {
    assert_changes(
        &[("Gobball", "Ram")],
        &[r#"monster bouftou: name (en) "Gobball" → "Ram""#],
    );
    assert_changes(
        &[("\"Bouftou", "\"Bélier")],
        &[r#"monster bouftou: name (de, fr) "Bouftou" → "Bélier""#],
    );
    assert_changes(
        &[("\"Ah\"", "null")],
        &[r#"item 2: effect.cry (de, en, fr) "Ah" → null"#],
    );
}

#[test]
fn a_record_that_moves_the_others_changes_nothing_in_them() {
    assert_changes(
        &[(
            "\"items\": [",
            "\"items\": [{ \"id\": 0, \"rarity\": \"rare\" },",
        )],
        &["item 0: added"],
    );
    assert_changes(
        &[("\"bouftou\"", "\"ram\"")],
        &["monster bouftou: removed", "monster ram: added"],
    );
    assert_changes(
        &[("[\"common\", \"rare\"]", "{ common = 2, rare = 1 }")],
        &[
            "item: enum value rarity.common 0 → 2",
            "pair: enum value a.common 0 → 2",
        ],
    );
}

#[test]
fn a_change_to_the_schema_is_not_repeated_for_each_record() {
    assert_changes(
        &[("level = \"u16\"", "level = \"i64\"")],
        &["monster: field level u16 → i64"],
    );
    assert_changes(
        &[("\"f32\"", "\"f64\"")],
        &["monster: field drops.chance f32 → f64"],
    );
    assert_changes(
        &[(
            "level = \"u16\"",
            "hp = { type = \"u8\", default = 1, allow = [\"unsupplied\"] }",
        )],
        &[
            "monster: field level removed: u16",
            "monster: field hp added: u8",
        ],
    );
    assert_changes(
        &[("level = \"u16\"", "level = \"f32\"")],
        &["monster: field level u16 → f32"],
    );
    assert_changes(
        &[("[\"name\", \"slug\"]", "[\"slug\", \"name\"]")],
        &["monster: search path name, slug → slug, name"],
    );
    assert_changes(
        &[
            ("chance = \"f32\"", "chance = \"f32\", rare = \"bool?\""),
            ("[[1,", "[[2, 9], [1,"),
        ],
        &[
            "monster: field drops.rare added: bool?",
            r#"monster bouftou: drops[0] added: {"item":2,"chance":9.0,"rare":null}"#,
        ],
    );
    assert_changes(
        &[
            ("level = \"u16\"", "level = \"u16\"\nlure = \"ref<item>?\""),
            ("monster.drops.item", "monster.lure"),
        ],
        &[
            "item: field dropped_by backref monster.drops.item → backref monster.lure",
            "monster: field lure added: ref<item>?",
        ],
    );
    assert_changes(
        &[("de = {", "it = {")],
        &["pack: language de removed", "pack: language it added"],
    );
    assert_changes(
        &[("tables.pair]", "tables.duo]")],
        &[
            "pair: table removed, with 1 record",
            "duo: table added, with 1 record",
        ],
    );
}

#[test]
fn packs_with_no_language_in_common_are_compared_without_their_texts() {
    let edits = [
        ("\"fr\"", "\"it\""),
        ("fr = {}\nen = {}\nde = {", "it = {}\nes = {"),
        ("\"level\": 3", "\"level\": 4"),
    ];
    let old = pack(&[]);
    let new = pack(&edits);
    let comparison = Comparison::new(&old, &new).unwrap();
    let mut changed_paths = Vec::new();
    for change in comparison.changes().unwrap() {
        let is_in_a_record = change.key.is_some();
        if is_in_a_record {
            changed_paths.push(change.path);
        }
    }
    assert_eq!(changed_paths, ["level"]);
}

#[test]
fn a_change_of_aliases_is_listed_and_breaks_no_client() {
    let changes = |old_field: &str, new_field: &str| {
        let with_field = |field: &str| {
            let fields = format!("cry = \"text?\", hum = \"text?\"{field}");
            pack(&[("cry = \"text?\"", &fields)])
        };
        let old = with_field(old_field);
        let new = with_field(new_field);
        let mut lines = Vec::new();
        for change in lorepack_compare::schema_changes(&old, &new).unwrap() {
            let mark = if change.breaks_clients { "! " } else { "" };
            lines.push(format!("{mark}{change}"));
        }
        lines
    };
    let plain = r#", nick = "text?""#;
    let of_cry = r#", nick = { alias_of = "cry" }"#;
    let of_hum = r#", nick = { alias_of = "hum" }"#;
    let line = |rest: &str| format!("item: field effect.nick of heal {rest}");

    assert!(changes(of_cry, of_cry).is_empty());
    let is_now_alias = line("is now an alias of cry");
    assert_eq!(changes(plain, of_cry), [is_now_alias.as_str()]);
    assert_eq!(changes("", of_cry), [line("added: text?"), is_now_alias]);
    assert_eq!(
        changes(of_cry, plain),
        [line("is no longer an alias of cry")]
    );
    assert_eq!(changes(of_cry, of_hum), [line("as an alias of cry → hum")]);
    assert_eq!(
        changes(of_cry, ""),
        [format!("! {}", line("removed: text?"))]
    );
}
