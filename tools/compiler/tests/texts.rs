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
    let column = |records: Value| {
        records
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["name"].clone())
            .collect::<Value>()
    };
    ["fr", "en", "en-GB"]
        .map(|tag| column(game.records_in("t", tag)))
        .into_iter()
        .collect()
}

#[test]
fn every_layout_of_texts_falls_back_alike() {
    let expected = json!([
        ["Gris", " Or ", null],
        ["Gray", " Or ", "Only"],
        ["Grey", " Or ", "Only"]
    ]);
    let columns = "id,fr,9,gb\n1,Gris,Gray,Grey\n2, Or ,,\n3,,Only,\n";
    assert_eq!(
        names(&translated(
            r#"{ type = "text?", from = "{lang}" }"#,
            "t.csv",
            columns
        )),
        expected
    );

    let objects = r#"[{"id": 1, "name": {"fr": "Gris", "9": "Gray", "gb": "Grey"}}, {"id": 2, "name": {"fr": " Or ", "9": ""}},
        {"id": 3, "name": {"fr": null, "9": "Only"}}]"#;
    assert_eq!(
        names(&translated(
            r#"{ type = "text?", from = "name.{lang}" }"#,
            "t.json",
            objects
        )),
        expected
    );
    assert_eq!(
        names(&translated(r#""text?""#, "t.json", objects)),
        expected
    );

    let field = r#"{ type = "text?", source = "names.csv", join = "of", language = "in" }"#;
    let rows = "of,in,name\n1,GB,Grey\n1,9,Gray\n1,fr,Gris\n1,de,Grau\n99,de,Ohne\n2,fr, Or \n2,9,\n3,9,Only\n";
    assert_eq!(
        names(&translated(field, "t.csv", "id\n1\n2\n3\n").file("names.csv", rows)),
        expected
    );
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
fn texts_sort_by_their_own_language_and_searches_skip_the_games_markup() {
    let table = "[tables.t]\nsource = \"t.csv\"\nkey = \"$row\"\nfields = { name = \"text\" }";
    let game = Game::new(&format!(
        "markup = [\"wave\"]\n[languages]\nfr = {{}}\nsv = {{ fallback = \"fr\" }}\n{table}"
    ));
    let files = game
        .file("t.csv", "name\nZèbre\nÄlg\narbre [wave]x[/wave] <b>\n")
        .files();
    let rows = |tag, filter: &str| {
        let pack = Pack::from_bytes(files.data.clone())
            .unwrap()
            .with_language_bytes(files.language(tag).unwrap().to_vec());
        pack.unwrap()
            .table("t")
            .unwrap()
            .filter(filter)
            .sort("name")
            .rows()
            .unwrap()
            .positions()
            .to_vec()
    };
    assert_eq!(
        (rows("fr", ""), rows("sv", "")),
        (vec![1, 2, 0], vec![2, 0, 1])
    );
    assert_eq!(
        (
            rows("fr", "name ~ \"wave\""),
            rows("fr", "name ~ \"x <b>\"")
        ),
        (vec![], vec![2])
    );
}
