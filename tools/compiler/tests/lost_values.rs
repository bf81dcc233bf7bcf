//! What would lose a value or a record is an error, and `allow` says where that is meant.

mod common;

use common::Game;
use lorepack_compiler::{Compiler, Severity};
use serde_json::json;

fn with_source(settings: &str, fields: &str, file: &str, content: &str) -> Game {
    Game::table(&format!("{{ path = {file:?}, {settings} }}"), fields).file(file, content)
}

#[test]
fn an_emptied_file_is_refused_unless_it_is_allowed() {
    for (extension, first, emptied) in [
        ("yaml", "id: 1", "# nothing\n"),
        ("jsonl", "{ \"id\": 1 }", "\n"),
        ("csv", "id\n1\n", "id\n"),
    ] {
        let game = Game::table(&format!("{{ path = \"t/*.{extension}\" }}"), "")
            .file(&format!("t/a.{extension}"), first)
            .file(&format!("t/b.{extension}"), emptied);
        game.assert_fails_with(&format!(
            "b.{extension} has no rows; if it is meant to be empty"
        ));
        let allowed = game.edited("\" }", "\", allow = \"no-rows\" }");
        assert_eq!(allowed.column("id"), json!([1]), "{extension}");
    }
}

#[test]
fn an_emptied_toml_file_is_not_a_record_of_defaults() {
    let game = with_source("", "", "7.toml", "")
        .edited("id = \"u32\"", "id = { type = \"u32\", from = \"$key\" }");
    game.assert_problems(&["lorepack.toml:5:10: error: 7.toml has no rows"]);
}

#[test]
fn an_empty_json_array_is_only_a_warning() {
    with_source("", "", "t.json", "[]")
        .assert_problems(&["lorepack.toml:5:10: warning: t.json has no rows"]);
}

#[test]
fn where_does_not_drop_a_row_for_its_case_or_its_spaces() {
    for value in ["Épée longue", "épée_longue", "ÉPÉELONGUE"] {
        let game = |settings: &str| {
            let settings = format!("where.kind = \"épée longue\", {settings}");
            with_source(
                &settings,
                "",
                "t.csv",
                &format!("id,kind\n1,épée longue\n2,{value}\n3,arc\n"),
            )
        };
        game("").assert_problems(&[&format!(
            "t.csv:3:3: error: found `{value}`, which is not read"
        )]);
        assert_eq!(
            game(&format!("ignore = {value:?}")).column("id"),
            json!([1])
        );
    }
    with_source("where.kind = \"bow\"", "", "t.csv", "id,kind\n1,axe\n")
        .assert_problems(&["lorepack.toml:5:10: error: t.csv has no row that `where` keeps"]);
}

#[test]
fn a_field_that_no_row_has_is_refused_if_it_could_be_there_under_another_name() {
    let level = "level = { type = \"u8\", default = 1 }";
    let renamed = || with_source("", level, "t.jsonl", "{\"id\":1}\n{\"id\":2,\"lvl\":9}");
    renamed().assert_problems(&[
        "lorepack.toml:9:9: error: t.level: no row has `level`; choose from id; nothing reads \
         `lvl`",
    ]);
    renamed()
        .edited("default = 1", "default = 1, allow = \"unsupplied\"")
        .assert_problems(&[]);
    with_source("", level, "t.jsonl", "{\"id\":1}")
        .assert_problems(&["lorepack.toml:9:9: warning: t.level: no row has"]);
}

#[test]
fn a_column_that_one_sheet_has_under_another_name_is_refused() {
    let game = |second: &str| {
        Game::table("\"*.csv\"", "level = \"u8?\"")
            .file("a.csv", "id,level,note\n1,5,\n")
            .file("b.csv", second)
    };
    game("id,lvl\n2,9\n").assert_problems(&[
        "b.csv:1:4: error: found `lvl`, which is not read, in a sheet that lacks",
    ]);
    assert_eq!(game("id,note\n2,\n").column("level"), json!([5, null]));
}

#[test]
fn a_structs_member_is_only_looked_for_within_the_struct() {
    let game = |row: &str| {
        with_source(
            "",
            "size = \"size\"\n[structs.size]\nx = \"u8\"\ny = \"u8?\"",
            "t.json",
            row,
        )
    };
    game(r#"{ "id": 1, "note": "", "size": { "x": 1 } }"#)
        .assert_problems(&["lorepack.toml:12:5: warning: t.size.y"]);
    game(r#"{ "id": 1, "size": { "x": 1, "height": 2 } }"#)
        .assert_problems(&["lorepack.toml:12:5: error: t.size.y"]);
}

#[test]
fn a_path_does_not_run_into_a_value_in_silence() {
    let rows = "- { id: 1, stats: { hp: 3 } }\n- { id: 2, stats: 5 }\n- { id: 3, stats: [] }";
    let game = |settings, from: &str| {
        with_source(
            settings,
            &format!("hp = {{ type = \"u8?\", from = {from} }}"),
            "t.yaml",
            rows,
        )
    };
    game("", "\"stats.hp\"")
        .assert_problems(&["t.yaml:2:19: error: found 5 for `stats`, expected an object"]);
    assert_eq!(
        game("ignore = \"stats\"", "\"stats.hp\"").column("hp"),
        json!([3, null, null])
    );
}

#[test]
fn spaces_around_a_key_are_refused_unless_they_are_allowed() {
    let game = |settings| {
        with_source(settings, "", "t.csv", "id\nsword \n").edited("\"u32\"", "\"string\"")
    };
    game("").assert_problems(&["t.csv:2:1: error: t: this row's key has spaces around it"]);
    assert_eq!(
        game("allow = \"spaced-key\"").column("id"),
        json!(["sword "])
    );
}

#[test]
fn an_acknowledged_warning_passes_where_warnings_are_denied() {
    let game = || {
        with_source(
            "",
            "name = \"string\"",
            "t.csv",
            "id,name\n1,a\nid,name\n2,b\n",
        )
    };
    let denying = |game: Game| Compiler::new(&game.0).deny_warnings(true).compile();
    let denied = denying(game()).unwrap_err().diagnostics.remove(0);
    assert_eq!(denied.severity, Severity::Error);
    assert!(denied.is_denied_warning);
    assert_eq!(denied.kind, Some("repeated-header"));

    let allow = r#"allow = ["repeated-header"]"#;
    let allowed_by_pack = game().edited("[pack]", &format!("[pack]\n{allow}"));
    assert_eq!(denying(allowed_by_pack).unwrap().diagnostics, []);
    let allowed_by_source = game().edited("path =", &format!("{allow}, path ="));
    assert_eq!(denying(allowed_by_source).unwrap().diagnostics, []);
}

#[test]
fn the_pack_cannot_allow_an_error() {
    let game = |kind: &str| {
        with_source("", "", "t.csv", "id\n").edited("[pack]", &format!("[pack]\nallow = {kind:?}"))
    };
    game("no-rows").assert_problems(&["lorepack.toml:6:10: error: t.csv has no rows"]);
    game("short-row").assert_problems(&[
        "lorepack.toml:2:9: error: pack: found \"short-row\" for `allow`, expected a kind that \
         can be",
    ]);
}

#[test]
fn a_glob_takes_an_extension_in_any_case() {
    let game = Game::table("\"items/*.csv\"", "")
        .file("items/a.csv", "id\n1\n")
        .file("items/B.CSV", "id\n2\n");
    assert_eq!(game.column("id"), json!([1, 2]));
}

#[test]
fn a_glob_does_not_pass_over_a_name_in_another_case() {
    let game = |settings: &str| {
        Game::table(
            &format!("{{ path = \"mods/**/item.json\", {settings} }}"),
            "",
        )
        .file("mods/a/item.json", "{\"id\":1}")
        .file("mods/b/c/Item.json", "{\"id\":2}")
    };
    game("").assert_problems(&[
        "lorepack.toml:5:10: error: mods/b/c/Item.json fits mods/**/item.json only in another case",
    ]);
    assert_eq!(
        game("ignore = \"mods/b/c/Item.json\"").column("id"),
        json!([1])
    );
}

/// A link to itself cannot be entered by anyone, whereas root enters a folder whatever its
/// permissions.
#[cfg(unix)]
#[test]
fn a_glob_does_not_pass_over_a_folder_that_it_cannot_read() {
    for (glob, problem) in [
        ("mods/*/item.json", "the folder mods/b"),
        ("mods/**/*.json", "a folder in mods"),
    ] {
        let game = Game::table(&format!("{glob:?}"), "")
            .file("mods/a/item.json", "{\"id\":1}")
            .file("mods/notes.txt", "");
        std::os::unix::fs::symlink("b", game.0.path().join("mods/b")).unwrap();
        game.assert_problems(&[&format!("lorepack.toml:5:10: error: cannot read {problem}")]);
    }
}
