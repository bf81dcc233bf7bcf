//! Rows that start from another row.

mod common;

use common::Game;
use serde_json::json;

const INHERIT: &str = r#"inherit = { from = "copy", template = "abstract", append = "extend", remove = "delete", add = "plus", multiply = "times" }"#;

/// A game whose table inherits. Its fields start at line 10 of the manifest.
fn game(file: &str, fields: &str, content: &str) -> Game {
    Game::table(&format!("{file:?}"), fields)
        .edited("key =", &format!("{INHERIT}\nkey ="))
        .file(file, content)
}

/// Such a game from YAML, with one row on each line.
fn yaml(fields: &str, rows: &[&str]) -> Game {
    let content: String = rows.iter().map(|row| format!("- {{ {row} }}\n")).collect();
    game("t.yaml", fields, &content)
}

#[test]
fn a_row_starts_from_its_parents_finished_values() {
    let game = yaml(
        "hp = \"i32\"\nflags = \"list<string>\"\nnote = \"string?\"",
        &[
            "id: 3, copy: 2, times: { hp: -0.5 }, delete: { flags: a }, note: null",
            "id: 2, copy: base, times: { hp: 1.15 }, plus: { hp: 2 }, extend: { flags: [b, c, c] }",
            "abstract: base, hp: 100, flags: [a, b], note: kept",
            "id: 4, copy: 2, hp: 7, flags: []",
            "id: 5, copy: 4, plus: { hp: 1 }, extend: { flags: [x, y] }, delete: { flags: [y, z] }",
        ],
    );
    let expected = json!([
        { "id": 2, "hp": 117, "flags": ["a", "b", "c"], "note": "kept" },
        { "id": 3, "hp": -58, "flags": ["b", "c"], "note": null },
        { "id": 4, "hp": 7, "flags": [], "note": "kept" },
        { "id": 5, "hp": 8, "flags": ["x"], "note": "kept" },
    ]);
    assert_eq!(game.records_in("t", "fr"), expected);
    game.assert_problems(&[]);
}

#[test]
fn an_own_value_replaces_the_inherited_one_whole() {
    let fields = r#"name = { type = "string", from = ["name.one", "name.any"] }
size = "size"
[structs.size]
x = "u8?"
y = "u8?""#;
    let game = yaml(
        fields,
        &[
            "id: 1, name: { one: a }, size: { x: 1, y: 1 }",
            "id: 2, copy: 1, name: { any: b }, size: { x: 2 }",
        ],
    );
    assert_eq!(
        game.records_in("t", "fr")[1],
        json!({ "id": 2, "name": "b", "size": { "x": 2, "y": null } })
    );
}

#[test]
fn operations_reach_defaults_units_structs_and_maps() {
    let fields = r#"speed = { type = "u64", default = 9007199254740993 }
weight = { type = "f64", units = { kg = 1000 } }
size = "size"
resist = "map<string, u8>"
[structs.size]
x = "u8"
y = "u8""#;
    let game = yaml(
        fields,
        &[
            "id: 1, weight: 2 kg, size: [1, 2], resist: { fire: 1, ice: 2, acid: 3 }",
            "id: 2, copy: 1, times: { speed: 2, resist: { fire: 5 } }, plus: { weight: -0.5 kg, size: { y: 3 } }, \
             extend: { resist: { ice: 9, wind: 4 } }, delete: { resist: [acid] }",
        ],
    );
    let expected = json!({
        "id": 2,
        "speed": 18_014_398_509_481_986_u64,
        "weight": 1500.0,
        "size": { "x": 1, "y": 5 },
        "resist": { "fire": 5, "ice": 9, "wind": 4 },
    });
    assert_eq!(game.records_in("t", "fr")[1], expected);
}

#[test]
fn sheets_inherit_through_empty_cells_and_dotted_columns() {
    let rows = "\
id,abstract,copy,hp,flags,plus.hp,extend.flags
,beast,,10,a;b,,
1,,beast,,,5,c
2,,1.0, ,x,,
";
    let game = game("t.csv", "hp = \"u8\"\nflags = \"list<string>\"", rows);
    let expected = json!([
        { "id": 1, "hp": 15, "flags": ["a", "b", "c"] },
        { "id": 2, "hp": 15, "flags": ["x"] },
    ]);
    assert_eq!(game.records_in("t", "fr"), expected);
}

#[test]
fn joined_fields_and_texts_by_id_are_inherited() {
    let fields = r#"drops = { type = "list<u8>", source = "d.csv", join = "t", from = "item" }
name = { type = "text", catalog = "main", id = "name_{id}" }
[catalogs]
main = "{lang}.json""#;
    let game = yaml(fields, &["id: 1", "id: 2, copy: 1", "id: 3, copy: 1"])
        .file("d.csv", "t,item\n1,5\n3,6\n");
    let game = game.file("fr.json", r#"{ "name_1": "Loup", "name_3": "Louve" }"#);
    assert_eq!(game.column("drops"), json!([[5], [5], [6]]));
    assert_eq!(game.column("name"), json!(["Loup", "Loup", "Louve"]));
}

#[test]
fn a_mod_amends_the_row_that_it_overrides() {
    let game = yaml(
        "hp = \"u8\"",
        &[
            "id: 1, hp: 10",
            "id: 2, copy: 1",
            "id: 1, copy: 1, plus: { hp: 5 }",
        ],
    );
    let game = game.edited("key =", "duplicates = \"last\"\nkey =");
    assert_eq!(game.column("hp"), json!([15, 15]));
}

#[test]
fn checks_hold_for_the_finished_value() {
    let field = "hp = { type = \"u8\", min = 1, unique = true }";
    let valid_rows = [
        "abstract: a, hp: 0",
        "id: 1, copy: a, plus: { hp: 1 }",
        "id: 2, copy: 1, plus: { hp: 1 }",
    ];
    assert_eq!(yaml(field, &valid_rows).column("hp"), json!([1, 2]));

    yaml(
        field,
        &[
            "id: 1, hp: 200",
            "id: 2, copy: 1, times: { hp: 2 }",
            "id: 3, copy: 1, times: { hp: 0 }",
            "id: 4, copy: 1",
        ],
    )
    .assert_problems(&[
        "t.yaml:2:34: error: t.hp: found 400 as the result, expected an integer from 0 to 255",
        "t.yaml:3:34: error: t.hp: found 0 as the result, expected at least 1",
        "t.yaml:4:3: error: t.hp: found 200, expected a unique value",
    ]);
}

#[test]
fn cycles_and_unknown_parents_are_errors() {
    yaml(
        "",
        &[
            "id: 1, copy: 2",
            "id: 2, copy: 1",
            "id: 3, copy: 1",
            "id: 4, copy: gone",
            "id: 5, copy: 5",
            "abstract: a",
            "abstract: a",
        ],
    )
    .assert_problems(&[
        "t.yaml:1:9: error: t: found a row that inherits from itself: 1 from 2 from 1",
        "t.yaml:4:18: error: t: found \"gone\", expected a row or a template to inherit from",
        "t.yaml:5:9: error: t: found a row that inherits from itself: 5 from 5",
        "t.yaml:7:3: error: t: found a template's name twice",
    ]);
}

#[test]
fn a_row_can_have_100_ancestors_and_no_more() {
    let chain = |length: u32| {
        let mut rows = "id,copy\n0,\n".to_owned();
        for id in 1..=length {
            rows += &format!("{id},{}\n", id - 1);
        }
        game("t.csv", "", &rows)
    };
    chain(100).assert_problems(&[]);
    chain(5000).assert_problems(&[
        "t.csv:103:1: error: t: this row has more than the limit of 100 ancestors",
    ]);
}

#[test]
fn an_operation_that_cannot_apply_is_reported() {
    let rows = [
        "id: 1, name: a, plus: { hp: 1 }",
        "id: 2, name: b, plus: { name: 1 }",
        "id: 3, name: c, extend: { hp: [1] }",
        "id: 4, name: d, hp: 1, plus: 5, copy: 1",
    ];
    yaml("name = \"string\"\nhp = \"u8?\"", &rows).assert_problems(&[
        "t.yaml:1:33: error: t.hp: this changes nothing",
        "t.yaml:2:35: error: t.name: this operation does not apply to type string",
        "t.yaml:3:35: error: t.hp: this operation does not apply to type u8?",
        "t.yaml:4:34: error: t: found 5 for `plus`, expected an object of fields",
    ]);
    yaml(
        "weight = \"u8\"",
        &["id: 1, weight: 2", "id: 2, copy: 1, times: { weigth: 2 }"],
    )
    .assert_problems(&[
        "t.yaml:2:30: error: found `weigth`, which is not read; did you mean `weight`?",
    ]);
}

#[test]
fn a_sheet_inherits_a_struct_or_a_map_cell_by_cell() {
    let rows = "\
id,copy,size,size.x,size.y,m.a,m.b,plus.size.y
1,,,1,2,3,4,
2,1,,5,,,6,10
3,2,,7,,,,
4,3,[8],,,9,,
";
    let fields = r#"size = "size"
m = "map<string, u8>"
[structs.size]
x = "u8"
y = { type = "u8", default = 0 }"#;
    let game = game("t.csv", fields, rows);
    assert_eq!(
        game.column("size"),
        json!([{ "x": 1, "y": 2 }, { "x": 5, "y": 12 }, { "x": 7, "y": 12 }, { "x": 8, "y": 0 }])
    );
    assert_eq!(
        game.column("m"),
        json!([{ "a": 3, "b": 4 }, { "a": 3, "b": 6 }, { "a": 3, "b": 6 }, { "a": 9, "b": 6 }])
    );
}

#[test]
fn a_mistake_in_the_members_for_inheriting_is_reported() {
    let sheet = |rows| game("t.csv", "level = { type = \"u8\", default = 1 }", rows);
    sheet("id,cpoy,level\n1,,5\n2,1,\n").assert_problems(&["t.csv:1:4: error: found `cpoy`"]);
    sheet("id,parent,level\n1,,5\n2,1,\n").assert_problems(&[
        "lorepack.toml:6:11: error: t: no row has `copy`, so none inherits; nothing reads `parent`",
    ]);
    sheet("id,copy,level,plus.levle\n1,,5,\n2,1,,1\n")
        .assert_problems(&["t.csv:1:15: error: found `plus.levle`"]);
    let flagged = sheet("id,copy,level,abstract\n1,,5,no\n2,,5,\n3,,5,yes\n");
    assert_eq!(flagged.column("id"), json!([1, 2]));
    yaml(
        "level = \"u8\"",
        &[
            "id: 1, level: 1, unread: 1",
            "id: 2, copy: 1, plus: { lvl: 1, unread: 1 }",
        ],
    )
    .assert_problems(&[
        "t.yaml:2:3: error: t: found an operation on `lvl`, which no row has and no field reads",
    ]);
    let joined = yaml(
        "x = { type = \"list<u8>\", source = \"x.csv\", join = \"t\" }",
        &["id: 1", "id: 2, copy: 1, extend: { x: [2] }"],
    );
    joined.file("x.csv", "t,x\n1,1\n").assert_problems(&[
        "t.yaml:2:34: error: t.x: found an operation, but a field with a `source` takes none",
    ]);
}

#[test]
fn floats_are_calculated_exactly_and_rounded_at_the_end() {
    let game = yaml(
        "w = { type = \"f32\", min = 0 }\nx = \"f64\"",
        &[
            "id: 1, w: 0.7, x: 0.1",
            "id: 2, copy: 1, plus: { w: -0.7, x: 0.2 }",
        ],
    );
    assert_eq!(
        game.records_in("t", "fr")[1],
        json!({ "id": 2, "w": 0.0, "x": 0.3 })
    );
}

#[test]
fn a_removed_ref_must_name_a_record() {
    let game = yaml(
        "friends = \"list<ref<t>>\"",
        &[
            "id: 1, friends: [1]",
            "id: 2, copy: 1, delete: { friends: [9] }",
        ],
    );
    game.assert_problems(&[
        "t.yaml:2:41: error: t.friends: found 9, expected a key of t, but none has it",
    ]);
}

#[test]
fn inheriting_a_large_value_too_often_is_refused() {
    let large_string = format!("s: {}", "x".repeat(1 << 20));
    let large_list = format!("l: [{}]", "1, ".repeat(100_000));
    for value in [large_string, large_list] {
        let mut rows = format!("- {{ id: 0, {value} }}\n");
        for id in 1..5000 {
            rows += &format!("- {{ id: {id}, copy: 0 }}\n");
        }
        let game = game("t.yaml", "s = \"string?\"\nl = \"list<u8>\"", &rows);
        game.assert_fails_with("past the limit of 134217728 bytes of text and lists");
    }
}

#[test]
fn an_empty_text_and_a_dropped_ref_are_removed_as_the_nulls_that_they_are() {
    let fields = r#"l = "list<s>"
[structs.s]
k = "u8"
n = "text?"
r = { type = "ref<t>?", dangling = "drop" }"#;
    let game = yaml(
        fields,
        &[
            "id: 1, l: [{ k: 1, n: '' }, { k: 2, r: 9 }]",
            "id: 2, copy: 1, delete: { l: [{ k: 1 }, { k: 2 }] }",
        ],
    );
    assert_eq!(game.column("l")[1], json!([]));
}

#[test]
fn a_removed_text_must_be_a_string() {
    let rows = ["id: 1, l: [x]", "id: 2, copy: 1, delete: { l: [[x]] }"];
    yaml("l = \"list<text>\"", &rows)
        .assert_problems(&["t.yaml:2:35: error: t.l: found a list of 1, expected a string"]);
}

#[test]
fn columns_under_two_paths_both_amend_an_inherited_null() {
    let fields = r#"s = { type = "s", from = ["a", "b"] }
[structs]
s = { k = "u8", i = "i?" }
i = { x = "u8?", y = "u8?" }"#;
    let game = game(
        "t.csv",
        fields,
        "id,copy,a.k,a.i.x,b.i.y\n1,,5,,\n2,1,,7,9\n",
    );
    assert_eq!(
        game.column("s")[1],
        json!({ "k": 5, "i": { "x": 7, "y": 9 } })
    );
}

#[test]
fn a_secret_cannot_decide_what_is_removed() {
    let fields = r#"l = "list<text>"
secret = { type = "list<string>", from = "delete.l", only = ["server"] }"#;
    let game = yaml(
        fields,
        &["id: 1, l: [x, y]", "id: 2, copy: 1, delete: { l: [x] }"],
    )
    .edited(
        "[tables.t]",
        "targets = [\"client\", \"server\"]\n[tables.t]",
    );
    let failure = lorepack_compiler::Compiler::new(&game.0)
        .check()
        .unwrap_err();
    assert_eq!(
        failure.diagnostics[0].kind,
        Some("secret-column"),
        "{failure}"
    );
}

fn sheet_of_parents(content: &str) -> Game {
    Game::table(
        "\"t.csv\"\ninherit = { from = \"parent\" }",
        "hp = \"u8?\"\nmp = \"u8?\"",
    )
    .edited("id = \"u32\"", "id = \"string\"")
    .file("t.csv", content)
}

#[test]
fn a_cell_can_name_several_parents() {
    let parents = "id,parent,hp,mp\na,,1,\nb,,2,5\n";
    for cell in ["a;b", "a; b;", r#""[""a"", ""b""]""#] {
        let game = sheet_of_parents(&format!("{parents}c,{cell},,\n"));
        assert_eq!(
            game.records_in("t", "fr")[2],
            json!({"id": "c", "hp": 1, "mp": 5})
        );
    }
    let whole_name = sheet_of_parents(&format!("{parents}a;b,,9,\nc,a;b,,\n"));
    assert_eq!(
        whole_name.records_in("t", "fr")[3],
        json!({"id": "c", "hp": 9, "mp": null})
    );
    sheet_of_parents(&format!("{parents}c,a;z,,\n"))
        .assert_fails_with("found \"z\", expected a row");
}

#[test]
fn a_shared_ancestor_comes_before_the_second_parent() {
    let game = sheet_of_parents("id,parent,hp,mp\na,,1,\nb,a,,\nc,a,2,5\nd,b;c,,\n");
    assert_eq!(
        game.records_in("t", "fr")[3],
        json!({"id": "d", "hp": 1, "mp": 5})
    );
}
