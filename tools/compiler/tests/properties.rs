//! Java's properties files.

mod common;

use common::Game;
use common::documents::{assert_same_however_saved, document, looking_up, value_of, whole_rows};
use serde_json::json;

const JAVA: &str = r"# A comment does not go on. \
a=1
  ! Another.
b : deux 
c trois
d
e\ f\:\==\ \t\n\\\u00e9\uD83D\uDC09é
g = one \
    # two\\
h = x = y
";

#[test]
fn lines_follow_the_rules_of_java() {
    assert_eq!(
        value_of("t.properties", JAVA),
        json!({
            "a": "1", "b": "deux ", "c": "trois", "d": "", "e f:=": " \t\n\\é🐉é",
            "g": "one # two\\", "h": "x = y",
        })
    );
    assert_same_however_saved("t.properties", JAVA);
}

#[test]
fn keys_with_spaces_need_a_delimiter() {
    let content = "Great Wall = Große Mauer\nNote: a=b = c = d\nx y=z\nNot a=yet =\n";
    let game = document("t.properties", content);
    game.assert_problems(&["t.properties:1:6: error: by Java's rules this space ends the key"]);
    game.assert_fails_with("`delimiter = \"=\"`");

    let game =
        whole_rows(r#"{ path = "t.properties", delimiter = "=" }"#).file("t.properties", content);
    assert_eq!(
        game.column("all"),
        json!([{ "Great Wall": "Große Mauer", "Note: a=b": "c = d", "x y": "z", "Not a=yet": "" }])
    );
    game.file("t.properties", "a = b\nstray words\n")
        .assert_problems(&["t.properties:2:1: error: found no `=` in this line"]);
}

#[test]
fn a_broken_escape_is_placed_within_a_continued_line() {
    document("t.properties", "a = b\\\n  c:\\users")
        .assert_problems(&["t.properties:2:5: error: found `\\u` without four hex digits"]);
    document("t.properties", r"a = \uD83D!")
        .assert_problems(&["t.properties:1:5: error: found `\\uD83D`, which is only half"]);
}

#[test]
fn a_catalog_keeps_the_last_of_a_repeated_key() {
    let game = looking_up("\"{lang}.properties\"", &["item.axe"])
        .file("fr.properties", "item.axe=Hachette\nitem.axe=Hache\n");
    assert_eq!(game.column("name"), json!(["Hache"]));
    game.assert_problems(&["fr.properties:2:1: warning: found the id \"item.axe\" again"]);
}

#[test]
fn lines_can_be_the_rows_of_a_table() {
    let source = r#"{ path = "t.properties", rows = ".", encoding = "latin1" }"#;
    let game = Game::table(source, "x = { type = \"string\", from = \".\" }")
        .edited("id = \"u32\"", "id = { type = \"u32\", from = \"$key\" }")
        .file("t.properties", b"1=\xe9p\xe9e\n2=007\n");
    assert_eq!(game.column("x"), json!(["épée", "007"]));
}

#[test]
fn a_file_without_lines_has_no_rows() {
    document("t.properties", "# Nothing.\n").assert_fails_with("t.properties has no rows");
}
