//! Types, defaults, checks, keys and refs.

mod common;

use common::Game;
use serde_json::json;

fn sheet(fields: &str, content: &str) -> Game {
    Game::table("\"t.csv\"", fields).file("t.csv", content)
}

#[test]
fn null_is_never_zero_or_empty() {
    let fields = r#"a = "u8?"
        b = { type = "u8?", default = 9, null = [-1] }
        c = "string?"
        d = "list<u8>?"
        e = { type = "u8", default = 5, from = ["old", "e"] }"#;
    let rows = r#"[
        {"id": 1, "a": 0, "b": -1.0, "c": "", "d": [], "e": null},
        {"id": 2, "old": 1, "e": 2}
    ]"#;
    let expected = json!([
        { "id": 1, "a": 0, "b": null, "c": "", "d": [], "e": 5 },
        { "id": 2, "a": null, "b": 9, "c": null, "d": null, "e": 1 },
    ]);
    let game = Game::table("\"t.json\"", fields).file("t.json", rows);
    assert_eq!(game.records_in("t", "fr"), expected);
}

#[test]
fn enums_take_numbers_only_if_they_give_them() {
    let fields = r#"a = "plain"
b = "numbered"
[enums]
plain = ["low", "high"]
numbered = { low = -1, high = 7 }"#;
    assert_eq!(
        sheet(fields, "id,a,b\n1,low,7\n2, high ,Low\n").column("b"),
        json!(["high", "low"])
    );
    let by_case = sheet(
        "a = \"e\"\n[enums]\ne = [\"mb\", \"Mb\"]",
        "id,a\n1,Mb\n2,MB\n",
    );
    by_case.assert_problems(&["t.csv:3:3: error: t.a: found \"MB\""]);
    assert_eq!(
        sheet("max_hp = \"u8\"", "Id,Max HP\n1,9\n").column("max_hp"),
        json!([9])
    );
    sheet(fields, "id,a,b\n1,0,2\n2,hihg,low\n").assert_problems(&[
        "t.csv:2:3: error: t.a: found \"0\", expected a value of plain; choose from low, high",
        "t.csv:2:5: error: t.b: found \"2\", expected a value of numbered",
        "t.csv:3:3: error: t.a: found \"hihg\", expected a value of plain; did you mean `high`?",
    ]);
}

#[test]
fn structs_come_from_objects_arrays_and_columns() {
    let fields = "at = \"point?\"\n[structs.point]\nx = \"i8\"\ny = { type = \"i8\", default = 0 }";
    let content = r#"id,at,at.x,at.y
1,,1,2
2,,3,
3,,,
4,"[5, 6]",,
5,"{""x"": 7}",,
"#;
    let expected = json!([
        { "x": 1, "y": 2 },
        { "x": 3, "y": 0 },
        null,
        { "x": 5, "y": 6 },
        { "x": 7, "y": 0 },
    ]);
    assert_eq!(sheet(fields, content).column("at"), expected);
    sheet(fields, "id,at,at.x,at.y\n1,,,2\n2,\"[1, 2, 3]\",,\n").assert_problems(&[
        "t.csv:2:4: error: t.at.x: found nothing",
        "t.csv:3:3: error: t.at: found a list of 3, expected 2 at most, or an object with x, y",
    ]);
}

#[test]
fn checks_apply_to_values_and_to_elements() {
    let fields = r#"n = { type = "list<i16>", min = -1, max = 10 }
        f = { type = "f32", max = 0.1 }
        slug = { type = "string", pattern = "[a-z]+", unique = true }
        code = { type = "string", pattern = "^x" }"#;
    sheet(
        fields,
        "id,n,f,slug,code\n1,-1;10,0.1,a,xy\n2,-2;11,0.2,b1,yx\n3,,0,a,x\n",
    )
    .assert_problems(&[
        "t.csv:3:3: error: t.n: found \"-2\", expected at least -1",
        "t.csv:3:3: error: t.n: found \"11\", expected at most 10",
        "t.csv:3:9: error: t.f: found \"0.2\", expected at most 0.1",
        "t.csv:3:13: error: t.slug: found \"b1\", expected a match for the pattern [a-z]+",
        "t.csv:3:16: error: t.code: found \"yx\"",
        "t.csv:4:6: error: t.slug: found \"a\", expected a unique value (cell D4, id 3)\n  \
         t.csv:2:13: the same value",
    ]);
}

#[test]
fn a_field_that_no_row_has_is_one_problem() {
    let content = "id,level,empty\n1,1,\n2,2,\n";
    sheet("levle = \"u8\"", content).assert_problems(&[
        "lorepack.toml:9:9: error: t.levle: no row has `levle`; did you mean `level`?",
    ]);
    sheet("levle = \"u8?\"\nempty = \"u8?\"", content).assert_problems(&[
        "lorepack.toml:9:9: error: t.levle: no row has `levle`; did you mean `level`? Nothing \
         reads",
    ]);
}

#[test]
fn a_wrong_default_is_an_error_even_if_unused() {
    let game = sheet("n = { type = \"u8\", default = 300 }", "id,n\n1,1\n");
    game.assert_problems(&[
        "lorepack.toml:9:30: error: t.n: found 300, expected an integer from 0 to 255",
    ]);
}

#[test]
fn duplicates_show_both_places_or_override() {
    let game = |setting: &str| {
        let table = "[tables.t]\nsource = [\"base.csv\", \"mod.csv\"]\nkey = [\"a\", \"b\"]";
        let fields =
            "fields = { a = \"u8\", b = \"string\", n = { type = \"u8\", unique = true } }";
        let game = Game::new(&format!("{table}\n{fields}\n{setting}"));
        game.file("base.csv", "a,b,n\n1,x,1\n1,y,2\n")
            .file("mod.csv", "a,b,n\n1.0,x,3\n")
    };
    game("").assert_problems(&[
        "mod.csv:2:1: error: t: found the key 1, \"x\" again, expected each once; see \
         `duplicates` (cell A2, a \"1.0\", b \"x\")\n  base.csv:2:1",
    ]);
    assert_eq!(game("duplicates = \"first\"").column("n"), json!([1, 2]));
    assert_eq!(game("duplicates = \"last\"").column("n"), json!([3, 2]));
}

#[test]
fn rows_keyed_by_position_keep_their_order_and_can_be_referred_to() {
    let manifest = r#"[tables.t]
source = "t.csv"
key = "$row"
fields = { n = "u8", next = "ref<t>?" }"#;
    let game = Game::new(manifest).file("t.csv", "n,next\n9,1\n\n3,\n");
    assert_eq!(
        game.records_in("t", "fr"),
        json!([{ "n": 9, "next": 1 }, { "n": 3, "next": null }])
    );
}

#[test]
fn dangling_refs_are_errors_unless_dropped_and_counted() {
    let content = "id,one,many\n1,2,1;9;2\n2,8,7\n";
    sheet("one = \"ref<t>?\"\nmany = \"list<ref<t>>\"", content).assert_problems(&[
        "t.csv:2:5: error: t.many: found \"9\", expected a key of t, but none has it",
        "t.csv:3:3: error: t.one: found \"8\"",
        "t.csv:3:5: error: t.many: found \"7\"",
    ]);
    let fields = r#"one = { type = "ref<t>?", dangling = "drop" }
        many = { type = "list<ref<t>>", dangling = "drop" }
        maybe = { type = "list<ref<t>?>", from = "many", dangling = "drop" }
        in_lists = { backref = "t.many" }"#;
    let expected = json!([
        { "id": 1, "one": 2, "many": [1, 2], "maybe": [1, 2], "in_lists": [1] },
        { "id": 2, "one": null, "many": [], "maybe": [], "in_lists": [1] },
    ]);
    assert_eq!(sheet(fields, content).records_in("t", "fr"), expected);
    sheet(fields, content).assert_problems(&[
        "lorepack.toml:9:7: note: t.one: left out 1 dangling",
        "lorepack.toml:10:16: note: t.many: left out 2 dangling",
        "lorepack.toml:11:17: note: t.maybe: left out 2 dangling",
    ]);
}

#[test]
fn an_unreadable_table_does_not_make_refs_to_it_dangle() {
    let fields = r#"other = "ref<u>"
[tables.u]
source = "gone.csv"
key = "id"
fields = { id = "u8" }"#;
    sheet(fields, "id,other\n1,5\n")
        .assert_problems(&["lorepack.toml:11:10: error: cannot read gone.csv"]);
}

#[test]
fn every_mistake_in_a_manifest_is_listed_at_its_place() {
    let manifest = r#"targets = ["client"]
[tables.t]
source = { path = "t.csv", delimeter = ";" }
key = "ID"
duplicates = "newest"
[tables.t.fields]
id = "u23"
a = { typ = "u8" }
b = { type = "string", min = 1, pattern = "(" }
c = { type = "ref<t>", dangling = "drop" }
d = { type = "u8", only = ["server"] }
e = "list<u8"
f = { type = "u8", from = "f_{lang}", join = "id" }
"#;
    Game::new(manifest).assert_problems(&[
        "lorepack.toml:6:28: error: source of t: unknown setting `delimeter`; did you mean \
         `delimiter`?",
        "lorepack.toml:7:7: error: key of t: `t` has no field `ID`; did you mean `id`?",
        "lorepack.toml:8:14: error: t: found \"newest\" for `duplicates`, expected \"error\" or \
         \"first\" or \"last\"",
        "lorepack.toml:10:6: error: t.id: there is no type `u23`; did you mean `u32`?",
        "lorepack.toml:11:5: error: t.a: the setting `type` is missing",
        "lorepack.toml:11:7: error: t.a: unknown setting `typ`; did you mean `type`?",
        "lorepack.toml:12:30: error: t.b: `min` needs a number field",
        "lorepack.toml:12:43: error: t.b: found \"(\" for `pattern`, expected a regular \
         expression: unclosed group",
        "lorepack.toml:13:35: error: t.c: `dangling` needs an optional ref",
        "lorepack.toml:14:5: error: t.d: `only` names `server`, which is not a target; choose \
         from client",
        "lorepack.toml:15:5: error: t.e: found \"list<u8\", expected a type",
        "lorepack.toml:16:27: error: t.f: `from` needs a text field",
        "lorepack.toml:16:46: error: t.f: `join` needs a `source`",
    ]);
    Game::new("[tables").assert_problems(&["lorepack.toml:4:8: error: not valid TOML"]);
}

#[test]
fn bounds_that_leave_no_room_are_the_manifests_fault() {
    let game = sheet("n = { type = \"u8\", min = 5, max = 1 }", "id,n\n1,3\n");
    game.assert_problems(&["lorepack.toml:9:35: error: t.n: `max` needs to be at least `min`"]);
}

#[test]
fn a_wrong_type_is_summed_up_after_its_first_rows() {
    let mut content = "id,x\n".to_owned();
    for id in 0..500 {
        content += &format!("{id},v{id}\n");
    }
    let game = sheet("x = \"u8\"", &content);
    let problems = lorepack_compiler::compile(&game.0).unwrap_err().diagnostics;
    assert_eq!(problems.len(), 20);
    assert_eq!(problems[18].repeats.len(), 0);
    assert_eq!(problems[19].repeats.len(), 480);
}

#[test]
fn a_literal_dollar_does_not_loosen_a_pattern() {
    Game::table(
        "\"t.csv\"",
        r#"x = { type = "string", pattern = '[0-9]+\$' }"#,
    )
    .file("t.csv", "id,x\n1,5$\n2,junk 5$ junk\n")
    .assert_problems(&["t.csv:3:3: error: t.x: found \"junk 5$ junk\""]);
}

#[test]
fn columns_by_language_are_pointed_out() {
    let game = sheet("name = \"text\"", "id,name_fr,game\n1,a,b\n");
    game.assert_fails_with(r#"set `from = "name_{lang}"`"#);
}
