//! The settings `lenient` and `escapes`, and extensions that stand for JSON and TSV.

mod common;

use common::Game;
use serde_json::json;

const LOOSE: &str = "[\n{id: 0x1, x: ['a' \"b\"]}\n{id: +2 x: []}\n]";

#[test]
fn txt_is_tsv_and_cdb_is_json() {
    let game = Game::table(r#"["t.txt", "t.cdb"]"#, "x = \"string\"")
        .file("t.txt", "id\tx\n1\ta, b\n")
        .file("t.cdb", r#"[{"id": 2, "x": "c"}]"#);
    assert_eq!(game.column("x"), json!(["a, b", "c"]));
}

#[test]
fn lenient_json_can_lack_commas_and_quotes() {
    let source = r#"{ path = "t.json", lenient = true }"#;
    let game = Game::table(source, "x = \"list<string>\"").file("t.json", LOOSE);
    assert_eq!(
        game.records_in("t", "fr"),
        json!([{ "id": 1, "x": ["a", "b"] }, { "id": 2, "x": [] }])
    );
}

#[test]
fn lenient_is_suggested_only_where_it_helps() {
    let suggests = |name: &str, content: &str| {
        let game = Game::table(&format!("{name:?}"), "").file(name, content);
        game.failure().contains("`lenient = true`")
    };
    assert!(suggests("t.json", LOOSE));
    assert!(suggests("t.jsonl", "{\"id\": 1}\n{id: 2}"));
    assert!(suggests("t.json", "[\n{id: 1},\n{\"id\": ?}]"));
    assert!(!suggests("t.json", "[\n{\"id\": ?}]"));
    assert!(!suggests("t.json", ""));
}

#[test]
fn a_strict_table_does_not_get_what_lenient_tables_parsed() {
    let table = |name: &str, is_lenient: bool| {
        format!(
            "[tables.{name}]\nsource = {{ path = \"t.json\", lenient = {is_lenient} }}\n\
             key = \"id\"\nfields = {{ id = \"u8\" }}\n"
        )
    };
    Game::new(&(table("a", true) + &table("b", true) + &table("c", false)))
        .file("t.json", LOOSE)
        .assert_fails_with("not valid JSON");
}

#[test]
fn escapes_are_decoded_once_and_only_if_the_source_has_them() {
    let column = |settings: &str, cell: &str| {
        Game::table(
            &format!("{{ path = \"t.csv\", {settings} }}"),
            "x = \"string\"",
        )
        .file("t.csv", format!("id,x\n1,{cell}\n"))
        .column("x")
    };
    let cell = r"a\nb\tc\\n\C[1]\";
    assert_eq!(column("escapes = false", cell), json!([cell]));
    assert_eq!(
        column("escapes = true", cell),
        json!(["a\nb\tc\\n\\C[1]\\"])
    );
    assert_eq!(
        column("escapes = true, quotes = \"backslash\"", r#""\"a\"\n\\n""#),
        json!(["\"a\"\n\\n"])
    );
}

#[test]
fn each_setting_needs_its_format() {
    Game::table(r#"{ path = "t.csv", lenient = true }"#, "")
        .assert_fails_with("`lenient` needs JSON");
    Game::table(r#"{ path = "t.json", escapes = true }"#, "")
        .assert_fails_with("`escapes` needs CSV");
}
