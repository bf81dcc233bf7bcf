//! Unity's assets.

mod common;

use common::Game;
use common::documents::{assert_same_however_saved, document};
use serde_json::json;

const HEAD: &str =
    "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n";
const AXE: &str = "0000000000000000e000000000000001";
const BOW: &str = "abcdefabcdefabcdefabcdefabcdef12";

fn meta(guid: &str) -> String {
    format!("fileFormatVersion: 2\r\nguid: {guid}\r\n")
}

/// A game whose table has the asset with these members, and its `.meta`.
fn asset(members: &str, fields: &str) -> Game {
    Game::table("\"t.asset\"", fields)
        .file("t.asset", format!("{HEAD}  id: 1\n{members}"))
        .file("t.asset.meta", meta(AXE))
}

#[test]
fn objects_and_references_get_the_same_ids() {
    let content = format!(
        "{HEAD}  none: {{fileID: 0}}\n  part: {{fileID: -52}}\n\
         \x20 next: {{fileID: 11400000, guid: {BOW},\n    type: 2}}\n\
         \x20 icon: {{fileID: 21300000, guid: {BOW}, type: 3}}\n\
         --- !u!1 &-52 stripped\nGameObject:\n  owner: {{fileID: 11400000}}\n"
    );
    let game = document("t.asset", content).file("t.asset.meta", meta(AXE));
    assert_eq!(
        game.column("all"),
        json!([
            {
                "$id": AXE, "$type": "MonoBehaviour", "none": null, "part": format!("{AXE}:-52"),
                "next": BOW, "icon": format!("{BOW}:21300000"),
            },
            { "$id": format!("{AXE}:-52"), "$type": "GameObject", "owner": AXE },
        ])
    );
}

#[test]
fn plain_scalars_are_read_as_written() {
    for written in [
        "No",
        "null",
        "~",
        "true",
        "",
        "1.10",
        "0e12",
        "18446744073709551615",
    ] {
        let game = asset(&format!("  x: {written}\n  y: 1\n"), "x = \"string\"");
        assert_eq!(game.column("x"), json!([written]));
    }
    let game = asset(
        "  x: 0100000002000000\n  y: \n",
        "x = \"list<i32>\"\ny = \"list<i32>\"",
    );
    assert_eq!(
        game.records_in("t", "fr"),
        json!([{ "id": 1, "x": [1, 2], "y": [] }])
    );
}

#[test]
fn a_closing_quote_can_start_a_line() {
    let members =
        "  a:\n  - - b: 'one\n\n        two\n\n'\n      c: \"\\uD83D\\uDC09\"\n  x: nine\n";
    let game = asset(members, "a = \"json\"");
    assert_eq!(
        game.column("a"),
        json!([[[{ "b": "one\ntwo\n", "c": "🐉" }]]])
    );
    asset(members, "x = \"u8\"").assert_problems(&["t.asset:13:6: error:"]);
}

#[test]
fn the_meta_file_is_an_input_that_only_ids_need() {
    let game = asset("", "guid = { type = \"string\", from = \"$id\" }");
    let inputs = game.compiled().inputs;
    assert!(inputs.iter().any(|input| input.ends_with("t.asset.meta")));

    std::fs::remove_file(game.0.path().join("t.asset.meta")).unwrap();
    game.assert_fails_with("needs this asset's guid (t.asset.meta cannot be read");
    assert_eq!(game.edited("$id", "$key").column("guid"), json!(["t"]));
}

#[test]
fn saving_does_not_change_an_asset() {
    let content = format!("{HEAD}  a: 'one\n\n'\n  b:\n  - é\n");
    assert_same_however_saved("t.asset", &content);
}

#[test]
fn other_files_are_refused() {
    document("t.asset", b"\0\0\0\x16\xff").assert_fails_with("it is a binary asset");
    document("t.asset", "id: 1\n").assert_fails_with("set the source's `format`");
    asset("  x: &6Gold\n", "").assert_problems(&["t.asset:6:6: error: found a tag or an anchor"]);
    asset("Other:\n  x: 1\n", "")
        .assert_problems(&["t.asset:3:1: error: expected one name of a class"]);
}
