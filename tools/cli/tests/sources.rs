//! The commands that work on a game's sources, and what new types look like in the others.

mod common;

use std::fs;

use common::{Workspace, assert_contains};
use serde_json::{Value, json};

fn game(fields: &str, rows: &str) -> Workspace {
    let workspace = Workspace::empty();
    let head = r#"pack = { name = "g", default_language = "en" }
[tables.t]
source = "t.yaml"
key = "id"
[tables.t.fields]
id = "u8"
"#;
    fs::write(
        workspace.path().join("lorepack.toml"),
        head.to_owned() + fields,
    )
    .unwrap();
    fs::write(workspace.path().join("t.yaml"), rows).unwrap();
    workspace
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn problems_are_data_on_request_and_warnings_can_be_denied() {
    let game = game("", "- { id: 1 }\n- !Axe { id: 2 }\n- !Bow { id: 3 }");
    let problems = parsed(&game.output("check --format json"));
    let summary = |problem: &Value| {
        json!([
            problem["severity"],
            problem["kind"],
            problem["line"],
            problem["column"]
        ])
    };
    let first = &problems[0];
    let repeat = &first["repeats"][0];
    assert_eq!(summary(first), json!(["warning", "ignored-tag", 2, 3]));
    assert_eq!(summary(repeat), json!(["warning", "ignored-tag", 3, 3]));
    assert_eq!(game.output("check --format csv").lines().count(), 3);

    let denied = game.run("build -o pack --deny-warnings --format jsonl");
    assert_eq!(denied.status, 1);
    assert_eq!(
        summary(&parsed(&denied.stdout)),
        json!(["error", "ignored-tag", 2, 3])
    );
    assert_eq!(
        denied.stderr,
        "failed with 2 errors, as warnings are denied\n"
    );
    assert!(!game.path().join("pack").exists());
}

#[test]
fn a_cell_is_named_in_json() {
    let game = game("kind = \"u8\"", "");
    game.copy("sheets", ".");
    let manifest = game.path().join("lorepack.toml");
    let text = fs::read_to_string(&manifest).unwrap();
    fs::write(&manifest, text.replace("t.yaml", "items.xlsx")).unwrap();

    let problem = &parsed(&game.run("check --format json").stdout)[0];
    assert_eq!(problem["sheet"], "Items");
    assert_eq!(problem["cell"], "B4");
    assert_eq!(problem["line"], 4);
    assert_eq!(problem["column"], 2);
}

#[test]
fn init_and_export_overwrite_nothing() {
    let workspace = Workspace::new();
    let before = workspace.contents("testdata/game");
    for command in [
        "init testdata/game",
        "texts export testdata/game --lang en --format po -o testdata/game/items.csv",
    ] {
        workspace.assert_says(command, 1, "exists");
    }
    assert_eq!(workspace.contents("testdata/game"), before);
    workspace.assert_says(
        "texts export testdata/game --lang ja --missing --force --format po \
         -o testdata/game/items.csv",
        1,
        "is one of the sources",
    );
    let unknown_format = workspace.run("texts export testdata/game --lang en -o en.txt");
    assert_eq!(unknown_format.status, 2);

    workspace.output("texts export testdata/game --lang en -o out/en.po");
    workspace.output("texts export testdata/game --lang ja -o out/en.po --force");
    let japanese = workspace.output("texts export testdata/game --lang ja");
    assert_eq!(workspace.contents("out")["en.po"], japanese.as_bytes());

    workspace.output("texts export testdata/game --lang ja -o out/ja.xlf");
    let xliff = workspace.output("texts export testdata/game --lang ja --format xliff");
    assert!(xliff.contains(r#"target-language="ja""#));
    assert_eq!(workspace.contents("out")["ja.xlf"], xliff.as_bytes());
}

#[test]
fn unions_maps_and_json_can_be_filtered_and_printed() {
    let types = r#"effect = "effect"
resist = "map<string, u8>"
extra = "json?"
[unions.effect]
tag = "kind"
variants = { hit = "hit", say = "say" }
[structs]
hit.amount = "u8"
say.line = "text""#;
    let rows = r#"
- { id: 1, effect: [hit, 5], resist: { ice: 1, fire: 3 }, extra: ["\x9b"] }
- { id: 2, effect: [say, Hi], resist: { fire: 1 } }"#;
    let game = game(types, rows);
    let first = r#"{"id":1,"effect":{"kind":"hit","amount":5},"resist":{"fire":3,"ice":1},"extra":["\u009b"]}"#;
    assert_eq!(game.output("get . t 1 --format json").trim(), first);
    assert_eq!(
        game.output("query . t 'id = 2' --select resist,effect.amount --format csv"),
        "resist,effect.amount\n\"{\"\"fire\"\":1}\",\n"
    );
    for (filter, id) in [
        ("effect.kind = \"say\"", 2),
        ("effect.amount > 1", 1),
        ("effect.line ~ \"hi\"", 2),
        ("resist[key = \"fire\" and value > 2]", 1),
        ("extra = null", 2),
    ] {
        assert_eq!(
            game.output(&format!("query . t '{filter}' --select id --format jsonl")),
            format!("{{\"id\":{id}}}\n")
        );
    }
    let info = game.output("info . t --format csv");
    for expected in [
        "effect.kind,effect.kind,\"hit, say\"",
        "resist.key,string",
        "extra,json?",
    ] {
        assert_contains(&info, expected);
    }
}
