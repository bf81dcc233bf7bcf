//! The commands that work on a game's sources, and what new types look like in the others.

mod common;

use std::fs;

use common::Workspace;
use serde_json::{Value, json};

fn game(fields: &str, rows: &str) -> Workspace {
    let workspace = Workspace::empty();
    let head = "pack = { name = \"g\", default_language = \"en\" }\n[tables.t]\nsource = \"t.yaml\"\nkey = \"id\"\n[tables.t.fields]\nid = \"u8\"\n";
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
    let place = |it: &Value| json!([it["severity"], it["kind"], it["line"], it["column"]]);
    assert_eq!(
        [place(&problems[0]), place(&problems[0]["repeats"][0])],
        [2, 3].map(|line| json!(["warning", "ignored-tag", line, 3]))
    );
    assert_eq!(game.output("check --format csv").lines().count(), 3);

    let denied = game.run("build -o pack --deny-warnings --format jsonl");
    assert_eq!(
        (denied.status, place(&parsed(&denied.stdout))),
        (1, json!(["error", "ignored-tag", 2, 3]))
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
    fs::write(
        &manifest,
        fs::read_to_string(&manifest)
            .unwrap()
            .replace("t.yaml", "items.xlsx"),
    )
    .unwrap();
    let problem = &parsed(&game.run("check --format json").stdout)[0];
    assert_eq!(
        json!([
            problem["sheet"],
            problem["cell"],
            problem["line"],
            problem["column"]
        ]),
        json!(["Items", "B4", 4, 2])
    );
}

#[test]
fn init_and_export_overwrite_nothing() {
    let workspace = Workspace::new();
    let before = workspace.contents("testdata/game");
    for command in [
        "init testdata/game",
        "texts export testdata/game --lang en --format po -o testdata/game/items.csv",
    ] {
        let refused = workspace.run(command);
        assert!(
            refused.status == 1 && refused.stderr.contains("exists"),
            "{}",
            refused.stderr
        );
    }
    assert_eq!(workspace.contents("testdata/game"), before);
    let partial =
        workspace.run("texts export testdata/game --lang ja --missing --force --format po -o testdata/game/items.csv");
    assert!(
        partial.status == 1 && partial.stderr.contains("is one of the sources"),
        "{}",
        partial.stderr
    );
    assert_eq!(
        workspace
            .run("texts export testdata/game --lang en -o en.txt")
            .status,
        2
    );
    workspace.output("texts export testdata/game --lang en -o out/en.po");
    workspace.output("texts export testdata/game --lang ja -o out/en.po --force");
    assert_eq!(
        workspace.contents("out")["en.po"],
        workspace
            .output("texts export testdata/game --lang ja")
            .as_bytes()
    );
}

#[test]
fn unions_maps_and_json_can_be_filtered_and_printed() {
    let types = "effect = \"effect\"\nresist = \"map<string, u8>\"\nextra = \"json?\"\n\
                 [unions.effect]\ntag = \"kind\"\nvariants = { hit = \"hit\", say = \"say\" }\n[structs]\nhit.amount = \"u8\"\nsay.line = \"text\"";
    let game = game(
        types,
        "- { id: 1, effect: [hit, 5], resist: { ice: 1, fire: 3 }, extra: [\"\\x9b\"] }\n- { id: 2, effect: [say, Hi], resist: { fire: 1 } }",
    );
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
    assert!(
        [
            "effect.kind,effect.kind,\"hit, say\"",
            "resist.key,string",
            "extra,json?"
        ]
        .iter()
        .all(|it| info.contains(it)),
        "{info}"
    );
}
