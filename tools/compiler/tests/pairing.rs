//! A language file pairs only with data in which each of its texts still belongs to the same thing.

use std::fs;

use lorepack::{Error, Pack};
use lorepack_compiler::{PackFiles, compile};
use serde_json::{Value, json};
use tempfile::TempDir;

const TYPES: &str = r#"
    pack = { name = "game", default_language = "en" }
    structs.choice = { label = "text", gold = "i32" }
    structs.page = { choices = "list<choice>" }
"#;

/// Compiles the tables, each given as its name, key and fields. `data` has the rows of each under
/// its name.
fn build(tables: &[(&str, &str, &str)], data: &Value) -> PackFiles {
    let mut manifest = TYPES.to_owned();
    for (name, key, fields) in tables {
        manifest +=
            &format!("[tables.{name}]\nsource = {{ path = 'game.json', rows = '{name}' }}\n");
        manifest += &format!("key = '{key}'\nfields = {{ {fields} }}\n");
    }
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("lorepack.toml"), manifest).unwrap();
    fs::write(folder.path().join("game.json"), data.to_string()).unwrap();
    compile(&folder).unwrap().pack
}

#[track_caller]
fn assert_old_texts_are_refused(tables: &[(&str, &str, &str)], old: Value, new: Value) {
    let old_texts = build(tables, &old).language("en").unwrap().to_vec();
    let new_data = Pack::from_bytes(build(tables, &new).data).unwrap();
    let outcome = new_data.with_language_bytes(old_texts);
    assert!(
        matches!(outcome, Err(Error::Mispaired { .. })),
        "{outcome:?}"
    );
}

#[track_caller]
fn assert_only_data_changes(tables: &[(&str, &str, &str)], old: Value, new: Value) {
    let old = build(tables, &old);
    let new = build(tables, &new);
    assert_ne!(old.data, new.data);
    assert_eq!(old.languages, new.languages);
}

fn pay() -> Value {
    json!({ "label": "Pay", "gold": -100 })
}

fn leave() -> Value {
    json!({ "label": "Leave", "gold": 0 })
}

#[test]
fn swapping_rows_keyed_by_position_refuses_old_texts() {
    let old = json!({ "t": [pay(), leave()] });
    let new = json!({ "t": [leave(), pay()] });
    assert_old_texts_are_refused(
        &[("t", "$row", "label = 'text', gold = 'i32'")],
        old.clone(),
        new.clone(),
    );
    let fields = "id = { type = 'u32', from = '$row' }, label = 'text', gold = 'i32'";
    assert_old_texts_are_refused(&[("t", "id", fields)], old, new);
}

#[test]
fn swapping_list_elements_at_any_depth_refuses_old_texts() {
    let cases = [
        (
            "list<choice>",
            json!([pay(), leave()]),
            json!([leave(), pay()]),
        ),
        (
            "list<list<choice>>",
            json!([[pay()], [leave()]]),
            json!([[leave()], [pay()]]),
        ),
        (
            "page",
            json!({ "choices": [pay(), leave()] }),
            json!({ "choices": [leave(), pay()] }),
        ),
        (
            "map<string, list<choice>>",
            json!({ "a": [pay(), leave()] }),
            json!({ "a": [leave(), pay()] }),
        ),
        (
            "list<map<string, choice>>",
            json!([{ "a": pay() }, { "a": leave() }]),
            json!([{ "a": leave() }, { "a": pay() }]),
        ),
    ];
    for (ty, old, new) in cases {
        let fields = format!("id = 'u8', x = '{ty}'");
        let old = json!({ "t": [{ "id": 1, "x": old }] });
        let new = json!({ "t": [{ "id": 1, "x": new }] });
        assert_old_texts_are_refused(&[("t", "id", &fields)], old, new);
    }
}

#[test]
fn changing_a_maps_keys_refuses_old_texts() {
    assert_old_texts_are_refused(
        &[("t", "id", "id = 'u8', lines = 'map<string, text>'")],
        json!({ "t": [{ "id": 1, "lines": { "greet": "Hello", "leave": "Goodbye" } }] }),
        json!({ "t": [{ "id": 1, "lines": { "attack": "Die!", "greet": "Hello" } }] }),
    );
}

#[test]
fn swapping_the_rows_that_a_key_refers_to_refuses_old_texts() {
    assert_old_texts_are_refused(
        &[
            ("item", "$row", "damage = 'u8'"),
            ("label", "item", "item = 'ref<item>', name = 'text'"),
        ],
        json!({
            "item": [{ "damage": 50 }, { "damage": 1 }],
            "label": [{ "item": 0, "name": "Sword" }],
        }),
        json!({
            "item": [{ "damage": 1 }, { "damage": 50 }],
            "label": [{ "item": 0, "name": "Stick" }],
        }),
    );
}

#[test]
fn swapping_rows_that_only_refs_tell_apart_refuses_old_texts() {
    let lines = [
        ("line", "$row", "says = 'text'"),
        (
            "line",
            "id",
            "id = { type = 'u8', from = '$row' }, says = 'text'",
        ),
    ];
    for line in lines {
        assert_old_texts_are_refused(
            &[line, ("npc", "id", "id = 'u8', greeting = 'ref<line>'")],
            json!({
                "line": [{ "says": "Hello" }, { "says": "Die!" }],
                "npc": [{ "id": 1, "greeting": 0 }],
            }),
            json!({
                "line": [{ "says": "Die!" }, { "says": "Hello" }],
                "npc": [{ "id": 1, "greeting": 1 }],
            }),
        );
    }
}

#[test]
fn swapping_rows_that_only_the_records_keyed_by_them_tell_apart_refuses_old_texts() {
    assert_old_texts_are_refused(
        &[
            ("line", "$row", "says = 'text'"),
            ("cost", "line", "line = 'ref<line>', gold = 'u8'"),
        ],
        json!({
            "line": [{ "says": "Pay" }, { "says": "Leave" }],
            "cost": [{ "line": 0, "gold": 50 }, { "line": 1, "gold": 0 }],
        }),
        json!({
            "line": [{ "says": "Leave" }, { "says": "Pay" }],
            "cost": [{ "line": 1, "gold": 50 }, { "line": 0, "gold": 0 }],
        }),
    );
}

#[test]
fn a_number_edit_in_a_keyed_row_or_a_map_entry_changes_only_the_data() {
    let tables = [(
        "t",
        "id",
        "id = 'u8', level = 'u8', list = 'list<choice>', map = 'map<string, choice>'",
    )];
    let game = |level: u8, gold: i32| {
        let map = json!({ "a": { "label": "Pay", "gold": gold } });
        json!({ "t": [{ "id": 1, "level": level, "list": [pay()], "map": map }] })
    };
    assert_only_data_changes(&tables, game(1, 5), game(2, 5));
    assert_only_data_changes(&tables, game(1, 5), game(1, 6));
}

#[test]
fn a_ref_edit_changes_only_the_data_if_the_target_rows_have_distinct_values() {
    let tables = [
        ("choice_row", "$row", "label = 'text', gold = 'i32'"),
        ("npc", "id", "id = 'u8', first = 'ref<choice_row>'"),
    ];
    let game =
        |first: u8| json!({ "choice_row": [pay(), leave()], "npc": [{ "id": 1, "first": first }] });
    assert_only_data_changes(&tables, game(0), game(1));
}

#[test]
fn a_text_edit_in_a_row_keyed_by_position_leaves_the_data_alone() {
    let tables = [("t", "$row", "label = 'text?', gold = 'i32'")];
    let old = build(&tables, &json!({ "t": [pay(), { "gold": 0 }] }));
    let new = build(
        &tables,
        &json!({ "t": [{ "label": "Buy", "gold": -100 }, leave()] }),
    );
    assert_eq!(old.data, new.data);
}
