//! YAML and TOML give what JSON gives.

mod common;

use common::{Game, assert_contains};
use serde_json::json;

const YAML_TOO_DEEP: &str = "values can be nested 128 deep at most";
const FIELDS: &str = "name = \"string\"\nbig = \"u64?\"\ntags = \"list<string>\"\nrare = \"bool\"";

fn game(file: &str, fields: &str, content: impl AsRef<[u8]>) -> Game {
    Game::table(&format!("{file:?}"), fields).file(file, content)
}

#[test]
fn every_format_gives_the_same_pack() {
    let clean = r#"[{ "id": 1, "name": "Épée\nlourde", "big": 18446744073709551615, "tags": ["a", "b"], "rare": true },
        { "id": 16, "name": "Écu", "tags": ["a", "b"], "rare": false }]"#;
    let clean = game("t.json", FIELDS, clean).files();
    let yaml = "\
# items
- id: 1
  name: |-
    Épée
    lourde
  big: 18446744073709551615
  tags: &tags [a, b]
  rare: yes
- { id: 0x10, name: 'Écu', big: ~, tags: *tags, rare: False }
";
    let documents = r#"---
id: 1
name: "Épée\nlourde"
big: 18446744073709551615
tags: [a, b]
rare: true
---
---
id: 16
name: Écu
big:
tags:
- a
- b
rare: no
"#;
    let toml = r#"[[item]]
id = 1
name = """
Épée
lourde"""
big = 18_446_744_073_709_551_615
tags = ["a", "b"]
rare = true
[[item]]
id = 0x10
name = 'Écu'
tags = ["a", "b"]
rare = false
"#;
    for (source, file, content) in [
        (r#""t.yaml""#, "t.yaml", yaml),
        (r#""t.yml""#, "t.yml", documents),
        (r#"{ path = "t.toml", rows = "item" }"#, "t.toml", toml),
    ] {
        let saved_on_windows = format!("\u{feff}{}", content.replace('\n', "\r\n"));
        for saved in [content, &saved_on_windows] {
            let game = Game::table(source, FIELDS).file(file, saved);
            assert_eq!(game.files(), clean, "{saved}");
        }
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
    let yaml = "\
- &a { id: 1, x: 1, y: 1 }
- &b { id: 2, x: 2, z: 2 }
- { <<: [*b, *a], id: 3 }
- { id: 4, x: 4, <<: *a }";
    let game = game("t.yaml", "x = \"u8\"\ny = \"u8?\"", yaml);
    assert_eq!(game.column("x"), json!([1, 2, 2, 4]));
    assert_eq!(game.column("y"), json!([1, null, 1, 1]));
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
    game("t.toml", "", "id =\u{a0}1").assert_problems(&[
        "t.toml:1:5: error: not valid TOML: string values must be quoted, expected literal \
         string; this line has a no-break",
    ]);
    yaml("- { [1]: 2 }").assert_problems(&["t.yaml:1:5: error: found a list of 1 as a key"]);
    game("t.toml", "x = \"u8\"", "id = 1\nx = 300")
        .assert_problems(&["t.toml:2:5: error: t.x: found 300"]);
}

#[test]
fn aliases_have_limits() {
    // Each line repeats the one before it nine times.
    let mut exponential = "a0: &a0 x\n".to_owned();
    for level in 1..30 {
        let aliases = format!("*a{},", level - 1).repeat(9);
        exponential += &format!("a{level}: &a{level} [{aliases}]\n");
    }
    game("t.yaml", "", exponential)
        .assert_fails_with("aliases repeat more than the limit of 256 MiB");

    let mut chain = "a0: &a0 x\n".to_owned();
    for level in 1..200 {
        chain += &format!("a{level}: &a{level} [*a{}]\n", level - 1);
    }
    game("t.yaml", "", chain).assert_fails_with(YAML_TOO_DEEP);

    game("t.yaml", "", "a: &a [*a]").assert_fails_with("an alias inside what it names");
}

#[test]
fn nesting_has_a_limit() {
    // The YAML parser reads ahead through brackets, and meets its own limit before ours.
    let parser_too_deep = "not valid YAML: recursion limit exceeded";
    let toml_too_deep = "past the limit of 80 levels of nesting";
    for (file, content, message) in [
        ("t.yaml", "- ".repeat(200) + "x", YAML_TOO_DEEP),
        ("t.yaml", "[".repeat(100_000), parser_too_deep),
        ("t.yaml", "- ".repeat(100_000), YAML_TOO_DEEP),
        (
            "t.toml",
            format!("x = {}", "[".repeat(100_000)),
            toml_too_deep,
        ),
    ] {
        let failure = game(file, "", content).failure();
        assert_contains(&failure, &format!("{file}:1:"));
        assert_contains(&failure, message);
    }
}

#[test]
fn a_file_that_is_one_row_is_named_by_key() {
    let named =
        game("7.yaml", "", "{}").edited("id = \"u32\"", "id = { type = \"u32\", from = \"$key\" }");
    assert_eq!(named.column("id"), json!([7]));
    game("t.yaml", "", "items: [{ id: 1 }]").assert_problems(&[
        "lorepack.toml:8:6: error: t.id: no row has `id`",
        "t.yaml:1:1: error: this file is read as one row; for more, set `rows = \"items\"`",
    ]);
}

#[test]
fn yaml_takes_a_surrogate_pair_as_one_character_only_in_double_quotes() {
    let yaml = r#"
- { id: 1, name: "é \uD83D\uDC09\ud83d\udc09 \"\\uD83D\\uDC09" }
- { id: 2, name: '"\uD83D\uDC09"' }
- id: 3
  name: "\uD83D\uDC09
    red" # "\uD83D\uDC09"
- id: 4
  name: a "\uD83D\uDC09"
"#;
    let names = game("t.yaml", "name = 'string'", yaml).column("name");
    let as_written = r#""\uD83D\uDC09""#;
    let first = r#"é 🐉🐉 "\uD83D\uDC09"#;
    assert_eq!(
        names,
        json!([first, as_written, "🐉 red", format!("a {as_written}")])
    );
}

#[test]
fn a_problem_after_a_surrogate_pair_keeps_its_place() {
    let fields = "name = 'string'";
    game("t.yaml", fields, r#"- { name: "\uD83D\uDC09", id: x }"#)
        .assert_problems(&["t.yaml:1:31: error: t.id"]);
    game("t.yaml", fields, r#"- { id: 1, name: "\uD83D" }"#).assert_fails_with("not valid YAML");
}
