//! Tables and joins that have a file for each language.

mod common;

use common::Game;
use serde_json::json;

const LANGUAGES: &str = "[languages]\nfr = {}\nen = {}\n";

fn mounts(source: &str) -> Game {
    let fields = format!("name = \"text\"\nnote = \"text?\"\nspeed = \"u8\"\n{LANGUAGES}");
    Game::table(source, &fields)
}

const FRENCH: &str = "id,name,note,speed\n1,Poney,,3\n2,Crabe,Lent,1\n";

#[test]
fn other_languages_give_only_texts_and_are_paired_by_key() {
    let game = mounts("\"{lang}/t.csv\"")
        .file("fr/t.csv", FRENCH)
        .file("en/t.csv", "id,name,note\n2,Crab,\n1,Pony,Grey\n");
    assert_eq!(
        game.records_in("t", "en"),
        json!([
            {"id": 1, "name": "Pony", "note": "Grey", "speed": 3},
            {"id": 2, "name": "Crab", "note": "Lent", "speed": 1}
        ])
    );
    assert_eq!(game.column("name"), json!(["Poney", "Crabe"]));
    game.assert_problems(&[]);
}

#[test]
fn the_default_language_can_be_in_a_file_without_a_code() {
    let game = mounts(r#"["t.csv", "t_{lang}.csv"]"#)
        .file("t.csv", FRENCH)
        .file("t_en.csv", "id,name\n1,Pony\n");
    assert_eq!(game.column_in("name", "en"), json!(["Pony", "Crabe"]));
}

#[test]
fn a_missing_file_and_a_row_without_a_record_are_reported() {
    let game = mounts("\"{lang}/t.csv\"").file("fr/t.csv", FRENCH);
    game.assert_fails_with("found no file for en at en/t.csv");
    let game = game.file("en/t.csv", "id,name\n1,Pony\n5,Yak\n");
    game.assert_fails_with(
        "t.csv:3:1: error: t: found a row for 5, but the default language has no",
    );
    let game = game.edited(
        "\"{lang}/t.csv\"",
        r#"{ path = "{lang}/t.csv", allow = ["dangling"] }"#,
    );
    assert_eq!(game.column_in("name", "en"), json!(["Pony", "Crabe"]));
}

#[test]
fn texts_within_lists_structs_and_maps_are_translated() {
    let fields = format!(
        "steps = \"list<step>\"\nbarks = \"map<string, text>\"\n\
         [structs]\nstep = {{ goal = \"text\", count = \"u8\" }}\n{LANGUAGES}"
    );
    let french =
        r#"[{"id": 1, "steps": [{"goal": "Va", "count": 2}], "barks": {"a": "Hé", "b": "Ho"}}]"#;
    let game = Game::table("\"t.{lang}.json\"", &fields)
        .file("t.fr.json", french)
        .file(
            "t.en.json",
            r#"[{"id": 1, "steps": [{"goal": "Go"}], "barks": {"b": "Oi"}}]"#,
        );
    assert_eq!(
        game.column_in("steps", "en"),
        json!([[{"goal": "Go", "count": 2}]])
    );
    assert_eq!(
        game.column_in("barks", "en"),
        json!([{"a": "Hé", "b": "Oi"}])
    );
    game.file(
        "t.en.json",
        r#"[{"id": 1, "steps": [{"goal": "Go"}, {"goal": "Run"}]}]"#,
    )
    .assert_fails_with("t.steps: found 2 element(s), expected 1 as in the default language");
}

#[test]
fn a_joined_text_can_have_a_file_for_each_language() {
    let field = r#"name = { type = "text", source = "names_{lang}.csv", join = "mount" }"#;
    let game = Game::table("\"t.csv\"", &format!("{field}\n{LANGUAGES}"))
        .file("t.csv", "id\n1\n2\n")
        .file("names_fr.csv", "mount,name\n1,Poney\n2,Crabe\n")
        .file("names_en.csv", "mount,name\n2,Crab\n");
    assert_eq!(game.column_in("name", "en"), json!(["Poney", "Crab"]));
    game.edited("\"text\"", "\"string\"")
        .assert_fails_with("`source` needs a text field to use {lang}");
}

#[test]
fn a_translation_without_a_text_to_go_with_is_reported() {
    let types = r#"[structs]
        line = { say = "text" }
        [unions.act]
        tag = "kind"
        variants = { talk = "line", sing = "line" }"#;
    let game = |ty: &str, french: &str, english: &str| {
        Game::table(
            "\"{lang}.json\"",
            &format!("x = \"{ty}\"\n{types}\n{LANGUAGES}"),
        )
        .edited("en = {}", "en = { fallback = \"fr\" }")
        .file("fr.json", format!(r#"[{{"id": 1, "x": {french}}}]"#))
        .file("en.json", format!("[{{\"id\": 1, \"x\":\n{english}}}]"))
    };
    let talk = r#"{"kind": "talk", "say": "Hé"}"#;
    for (ty, french, english, column, reason) in [
        (
            "map<string, text>",
            r#"{"a": "Hé"}"#,
            r#"{"b": "Hi"}"#,
            7,
            "no entry with its key",
        ),
        ("line?", "null", r#"{"say": "Hi"}"#, 9, "no value here"),
        ("list<text>?", "null", r#"["Hi"]"#, 2, "no value here"),
        (
            "act",
            talk,
            r#"{"say": "Hi", "kind": "sing"}"#,
            9,
            "another variant here",
        ),
    ] {
        let game = game(ty, french, english);
        game.assert_problems(&[&format!("en.json:2:{column}: error: t.x")]);
        game.assert_fails_with(&format!("\"Hi\", but the default language has {reason}"));
    }
    game("act", talk, r#"{"say": "Hi"}"#)
        .assert_problems(&["en.json:2:1: error: t.x: found a translation without `kind`"]);
    // A value that is only left untranslated loses nothing.
    let untranslated = game("line?", r#"{"say": "Hé"}"#, "null");
    assert_eq!(untranslated.column_in("x", "en"), json!([{"say": "Hé"}]));
}

#[test]
fn rows_are_paired_by_the_value_of_their_key() {
    let game = mounts("\"{lang}/t.csv\"")
        .file("fr/t.csv", FRENCH)
        .file("en/t.csv", "id,name\n02,Crab\n01,Pony\n");
    assert_eq!(game.column_in("name", "en"), json!(["Pony", "Crab"]));
}

#[test]
fn files_in_other_languages_need_a_text_to_give() {
    Game::table(
        "\"{lang}/t.csv\"",
        &format!("name = \"string\"\n{LANGUAGES}"),
    )
    .file("fr/t.csv", FRENCH)
    .file("en/t.csv", "id,name\n1,Pony\n")
    .assert_problems(&["lorepack.toml:5:10: error: t: its source has {lang}, but no field"]);
}
