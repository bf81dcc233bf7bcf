//! Translations and fallback.

mod common;

use common::Game;
use lorepack::Pack;
use serde_json::{Value, json};

const LANGUAGES: &str =
    "\n[languages]\nfr = {}\nen = { code = \"9\" }\nen-GB = { code = \"gb\", fallback = \"en\" }";

fn translated(field: &str, file: &str, content: &str) -> Game {
    Game::table(&format!("{file:?}"), &format!("name = {field}{LANGUAGES}")).file(file, content)
}

/// The names in French, English and British English.
fn names(game: &Game) -> Value {
    json!(["fr", "en", "en-GB"].map(|language| game.column_in("name", language)))
}

#[test]
fn every_layout_of_texts_falls_back_alike() {
    let expected = json!([
        ["Gris", " Or ", null],
        ["Gray", " Or ", "Only"],
        ["Grey", " Or ", "Only"]
    ]);
    let columns = "id,fr,9,gb\n1,Gris,Gray,Grey\n2, Or ,,\n3,,Only,\n";
    let by_column = r#"{ type = "text?", from = "{lang}" }"#;
    assert_eq!(names(&translated(by_column, "t.csv", columns)), expected);

    let objects = r#"[
        {"id": 1, "name": {"fr": "Gris", "9": "Gray", "gb": "Grey"}},
        {"id": 2, "name": {"fr": " Or ", "9": ""}},
        {"id": 3, "name": {"fr": null, "9": "Only"}}
    ]"#;
    for field in [r#"{ type = "text?", from = "name.{lang}" }"#, r#""text?""#] {
        assert_eq!(names(&translated(field, "t.json", objects)), expected);
    }

    let by_row = r#"{ type = "text?", source = "names.csv", join = "of", language = "in" }"#;
    let rows = "\
of,in,name
1,GB,Grey
1,9,Gray
1,fr,Gris
1,de,Grau
99,de,Ohne
2,fr, Or \n\
2,9,
3,9,Only
";
    let joined = translated(by_row, "t.csv", "id\n1\n2\n3\n").file("names.csv", rows);
    assert_eq!(names(&joined), expected);
}

#[test]
fn lists_of_texts_pair_up_by_position() {
    let game = |rows| translated(r#"{ type = "list<text>", from = "{lang}" }"#, "t.csv", rows);
    let expected = json!([
        [["un", "deux"], ["seul"]],
        [["one", "two"], ["seul"]],
        [["one", "two"], ["seul"]]
    ]);
    assert_eq!(
        names(&game("id,fr,9\n1,un;deux,one;two\n2,seul,\n")),
        expected
    );
    game("id,fr,9\n1,un;deux,one\n2,a,b\n")
        .assert_problems(&["t.csv:2:11: error: t.name: found 1 text(s) in en, expected 2"]);
}

#[test]
fn a_required_text_needs_the_default_language_or_a_default() {
    let rows = "id,fr,9\n1,Gris,Gray\n2,,Only\n";
    let game = translated(r#"{ type = "text", from = "{lang}" }"#, "t.csv", rows);
    game.assert_problems(&["t.csv:3:3: error: t.name: found nothing, expected a text in fr"]);
    let game = translated(
        r#"{ type = "text", from = "{lang}", default = "?" }"#,
        "t.csv",
        rows,
    );
    assert_eq!(
        names(&game),
        json!([["Gris", "?"], ["Gray", "Only"], ["Gray", "Only"]])
    );
}

#[test]
fn a_language_without_any_text_is_an_error_unless_it_states_a_fallback() {
    let game = translated(
        r#"{ type = "text", from = "{lang}" }"#,
        "t.csv",
        "id,fr,en\n1,Gris,Gray\n",
    );
    game.assert_problems(&[
        "lorepack.toml:9:8: error: t.name: no row has `9`, so it is not translated into en",
        "lorepack.toml:12:1: error: language en: found no text under `9`",
    ]);
}

#[test]
fn a_language_is_not_blamed_for_a_source_that_cannot_be_read() {
    for translated_table in [
        "source = 'gone.csv'\nfields = { id = 'u32', name = { type = 'text', from = '{lang}' } }",
        "source = 't.csv'\nfields.id = 'u32'\n\
         fields.name = { type = 'text', from = '{lang}', source = 'gone.csv', join = 'id' }",
    ] {
        let rest = format!("name = 'text'{LANGUAGES}\n[tables.u]\nkey = 'id'\n{translated_table}");
        let game = Game::table("'t.csv'", &rest).file("t.csv", "id,name\n1,Gris\n");
        let messages = game.check_messages();
        assert_eq!(messages.len(), 1, "{messages:?}");
        assert!(messages[0].starts_with("cannot read"), "{messages:?}");
    }
}

#[test]
fn texts_sort_by_their_own_language_and_searches_skip_the_games_markup() {
    let manifest = r#"markup = ["wave"]
[languages]
fr = {}
sv = { fallback = "fr" }
[tables.t]
source = "t.csv"
key = "$row"
fields = { name = "text" }"#;
    let content = "name\nZèbre\nÄlg\narbre [wave]x[/wave] <b>\n";
    let files = Game::new(manifest).file("t.csv", content).files();
    let sorted_rows = |language, filter: &str| {
        let texts = files.language(language).unwrap().to_vec();
        let pack = Pack::from_bytes(files.data.clone()).unwrap();
        let pack = pack.with_language_bytes(texts).unwrap();
        let query = pack.table("t").unwrap().filter(filter).sort("name");
        query.rows().unwrap().positions().to_vec()
    };
    assert_eq!(sorted_rows("fr", ""), [1, 2, 0]);
    assert_eq!(sorted_rows("sv", ""), [2, 0, 1]);
    assert!(sorted_rows("fr", "name ~ \"wave\"").is_empty());
    assert_eq!(sorted_rows("fr", "name ~ \"x <b>\""), [2]);
}

#[test]
fn markup_that_is_surely_meant_otherwise_is_an_error() {
    for (entry, message) in [
        ("…", "three full stops"),
        ("..", "three full stops"),
        ("[wave]", "without its square brackets"),
        ("^[0-9]", "not a regular expression"),
    ] {
        let table = "[tables.t]\nsource = 't.csv'\nkey = '$row'\nfields = { name = 'text' }";
        let game = Game::new(&format!("markup = ['{entry}']\n{table}"));
        game.file("t.csv", "name\nAmbre\n")
            .assert_fails_with(message);
    }
}
