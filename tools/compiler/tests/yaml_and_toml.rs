//! YAML and TOML give what JSON gives.

mod common;

use common::Game;
use serde_json::json;

const FIELDS: &str = "name = \"string\"\nbig = \"u64?\"\ntags = \"list<string>\"\nrare = \"bool\"";

fn game(file: &str, fields: &str, content: impl AsRef<[u8]>) -> Game {
    Game::table(&format!("{file:?}"), fields).file(file, content)
}

#[test]
fn every_format_gives_the_same_pack() {
    let clean = r#"[{ "id": 1, "name": "Épée\nlourde", "big": 18446744073709551615, "tags": ["a", "b"], "rare": true },
        { "id": 16, "name": "Écu", "tags": ["a", "b"], "rare": false }]"#;
    let clean = game("t.json", FIELDS, clean).files();
    let yaml = "# items\n- id: 1\n  name: |-\n    Épée\n    lourde\n  big: 18446744073709551615\n  tags: &tags [a, b]\n  rare: yes\n\
                - { id: 0x10, name: 'Écu', big: ~, tags: *tags, rare: False }\n";
    let documents = "---\nid: 1\nname: \"Épée\\nlourde\"\nbig: 18446744073709551615\ntags: [a, b]\nrare: true\n---\n---\n\
                     id: 16\nname: Écu\nbig:\ntags:\n- a\n- b\nrare: no\n";
    let toml = "[[item]]\nid = 1\nname = \"\"\"\nÉpée\nlourde\"\"\"\nbig = 18_446_744_073_709_551_615\ntags = [\"a\", \"b\"]\nrare = true\n\
                [[item]]\nid = 0x10\nname = 'Écu'\ntags = [\"a\", \"b\"]\nrare = false\n";
    for save in [
        |text: &str| text.to_owned(),
        |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n")),
    ] {
        assert_eq!(game("t.yaml", FIELDS, save(yaml)).files(), clean);
        assert_eq!(game("t.yml", FIELDS, save(documents)).files(), clean);
        assert_eq!(
            Game::table("{ path = \"t.toml\", rows = \"item\" }", FIELDS)
                .file("t.toml", save(toml))
                .files(),
            clean
        );
    }
}

#[test]
fn a_yaml_scalar_keeps_its_spelling_in_a_string() {
    let game = game(
        "t.yaml",
        "x = \"list<string?>\"",
        "id: 1\nx: [no, 1.10, 007, 1e3, True, 0x1F, 2030-01-02, !!str null, 'null', null]",
    );
    assert_eq!(
        game.column("x"),
        json!([[
            "no",
            "1.10",
            "007",
            "1e3",
            "True",
            "0x1F",
            "2030-01-02",
            "null",
            "null",
            null
        ]])
    );
}

#[test]
fn merge_keys_fill_what_a_mapping_lacks() {
    let yaml = "- &a { id: 1, x: 1, y: 1 }\n- &b { id: 2, x: 2, z: 2 }\n- { <<: [*b, *a], id: 3 }\n- { id: 4, x: 4, <<: *a }";
    let game = game("t.yaml", "x = \"u8\"\ny = \"u8?\"", yaml);
    assert_eq!(
        (game.column("x"), game.column("y")),
        (json!([1, 2, 2, 4]), json!([1, null, 1, 1]))
    );
}

#[test]
fn problems_have_their_place() {
    let yaml = |content| game("t.yaml", "x = \"u8\"", content);
    yaml("# 琥珀の剣\r\n- { é: 琥珀, id: 1, x: many }")
        .assert_problems(&["t.yaml:2:22: error: t.x: found \"many\""]);
    yaml("- id: 1\n  x: 1\n  x: 2")
        .assert_problems(&["t.yaml:3:3: error: t.x: found this member twice"]);
    yaml("- id: 1\n x: [").assert_problems(&["t.yaml:2:2: error: not valid YAML"]);
    yaml("- id: 1\n  x: *gone").assert_problems(&["t.yaml:2:6: error: not valid YAML"]);
    yaml("- { id: 1, x: !roll 6 }")
        .assert_problems(&["t.yaml:1:15: error: t.x: found the tag `!roll`"]);
    game("t.toml", "", "id =\u{a0}1").assert_problems(&["t.toml:1:5: error: not valid TOML: string values must be quoted, expected literal string; this line has a no-break"]);
    yaml("- { [1]: 2 }").assert_problems(&["t.yaml:1:5: error: found a list of 1 as a key"]);
    game("t.toml", "x = \"u8\"", "id = 1\nx = 300")
        .assert_problems(&["t.toml:2:5: error: t.x: found 300"]);
}

#[test]
fn nesting_and_aliases_have_limits() {
    let refusal = |file, content: String| {
        lorepack_compiler::compile(&game(file, "", content).0)
            .unwrap_err()
            .to_string()
    };
    let level = |it: usize| format!("a{it}: &a{it} [{}]\n", format!("*a{},", it - 1).repeat(9));
    assert!(
        refusal(
            "t.yaml",
            "a0: &a0 x\n".to_owned() + &String::from_iter((1..30).map(level))
        )
        .contains("aliases repeat more than the limit")
    );
    assert!(refusal("t.yaml", "a: &a [*a]".into()).contains("an alias inside what it names"));
    assert!(refusal("t.yaml", "- ".repeat(200) + "x").contains("nested 128 deep at most"));
    let chain = (1..200).map(|it| format!("a{it}: &a{it} [*a{}]\n", it - 1));
    assert!(
        refusal(
            "t.yaml",
            "a0: &a0 x\n".to_owned() + &String::from_iter(chain)
        )
        .contains("nested 128 deep at most")
    );
    for (file, content) in [
        ("t.yaml", "[".repeat(100_000)),
        ("t.yaml", "- ".repeat(100_000)),
        ("t.toml", format!("x = {}", "[".repeat(100_000))),
    ] {
        assert!(refusal(file, content).contains(&format!("{file}:1:")));
    }
}

#[test]
fn a_file_that_is_one_row_is_named_by_key() {
    assert_eq!(
        game("7.yaml", "", "{}")
            .edited("id = \"u32\"", "id = { type = \"u32\", from = \"$key\" }")
            .column("id"),
        json!([7])
    );
    game("t.yaml", "", "items: [{ id: 1 }]").assert_problems(&[
        "lorepack.toml:8:6: error: t.id: no row has `id`",
        "t.yaml:1:1: error: this file is read as one row; for more, set `rows = \"items\"`",
    ]);
}
