//! Unions, maps, `json` and units, from documents and from cells.

mod common;

use common::Game;
use serde_json::json;

const EFFECT: &str = r#"
[unions.effect]
tag = "kind"
variants = { damage = "hit", heal = "cure", stun = "nothing" }
[structs.hit]
amount = "u16"
element = { type = "string", default = "plain" }
[structs.cure]
amount = "f32"
[structs.nothing]
"#;

fn game(file: &str, fields: &str, content: &str) -> Game {
    Game::table(&format!("{file:?}"), fields).file(file, content)
}

/// A table whose field `x` has these values, one in each row.
fn values(field: &str, values: &[&str]) -> Game {
    let mut rows = String::new();
    for (value, id) in values.iter().zip(1..) {
        rows += &format!("{{\"id\":{id},\"x\":{value}}}\n");
    }
    game("t.jsonl", &format!("x = {field}"), &rows)
}

#[test]
fn unions_come_from_objects_arrays_tags_and_columns() {
    let expected = json!([
        { "kind": "damage", "amount": 5, "element": "plain" },
        { "kind": "heal", "amount": 0.5 },
        { "kind": "stun" },
    ]);
    let field = format!("\"effect\"{EFFECT}");
    let forms = [
        r#"{"amount":5,"kind":"damage"}"#,
        r#"["heal",0.5]"#,
        r#""stun""#,
    ];
    assert_eq!(values(&field, &forms).column("x"), expected);

    let dotted = "id,x.kind,x.amount,x.element\n1,damage,5,\n2,Heal,0.5,\n3,stun,,\n";
    assert_eq!(
        game("t.csv", &format!("x = {field}"), dotted).column("x"),
        expected
    );
    let in_place = format!("x = {{ type = \"effect\", from = \".\" }}{EFFECT}");
    assert_eq!(
        game("t.csv", &in_place, &dotted.replace("x.", "")).column("x"),
        expected
    );
    let rows = "\
- { id: 1, kind: damage, amount: 5 }
- { id: 2, kind: heal, amount: .5 }
- { id: 3, kind: stun }";
    assert_eq!(game("t.yaml", &in_place, rows).column("x"), expected);
}

#[test]
fn a_union_says_what_does_not_fit_its_tag() {
    let rows = [
        r#"{"kind":"heel"}"#,
        r#"{"amount":1}"#,
        r#"{"kind":"damage","amount":0.5}"#,
        r#"{"kind":"heal","amount":1,"element":"x"}"#,
    ];
    values(&format!("\"effect\"{EFFECT}"), &rows).assert_problems(&[
        "lorepack.toml:15:11: warning: t.x.element: no row has `element`",
        "t.jsonl:1:21: error: t.x.kind: found \"heel\", expected a value of effect.kind; did you \
         mean `heal`?",
        "t.jsonl:2:13: error: t.x.kind: found nothing",
        "t.jsonl:3:39: error: t.x.amount: found 0.5, expected an integer",
        "t.jsonl:4:49: error: t.x: found \"x\" for `element`, which this `kind` does not have",
    ]);
    let unknown = values(&format!("\"effect\"{EFFECT}"), &[]).edited("\"cure\"", "\"cures\"");
    unknown.assert_problems(&[
        "lorepack.toml:10:1: error: effect: there is no struct `cures`; did you mean `cure`?",
    ]);
}

#[test]
fn maps_come_from_objects_pairs_cells_and_columns() {
    let field = "\"map<string, u8>\"";
    let map = json!({ "a": 1, "b": 2 });
    let forms = [
        r#"{"b":2,"a":1}"#,
        r#"[["a",1],["b",2]]"#,
        r#"[{"key":"b","value":2},{"key":"a","value":1}]"#,
        "null",
    ];
    let expected = json!([map, map, map, {}]);
    assert_eq!(values(field, &forms).column("x"), expected);
    let cells = "id,x\n1,a=1;b=2\n2, b: 2 ; a: 1;\n3,\"{\"\"a\"\":1,\"\"b\"\":2}\"\n4,\n";
    assert_eq!(
        game("t.csv", &format!("x = {field}"), cells).column("x"),
        expected
    );
    let columns = "id,X.b,x.a,x.c\n1,2,1,\n2,2,1, \n3,2,1,\n4,,,\n";
    assert_eq!(
        game("t.csv", &format!("x = {field}"), columns).column("x"),
        expected
    );

    let nested = game(
        "t.csv",
        "x = \"map<u8, range>\"\n[structs.range]\nlow = \"u8\"\nhigh = \"u8?\"",
        "id,x.2.low,x.10.low,x.2.high\n1,3,4,5\n",
    );
    assert_eq!(
        nested.column("x"),
        json!([{ "2": { "low": 3, "high": 5 }, "10": { "low": 4, "high": null } }])
    );
}

#[test]
fn a_maps_keys_and_values_are_checked() {
    values(
        "{ type = \"map<u8, u8>\", max = 9 }",
        &[r#"{"1":1,"01":2}"#, r#"{"a":10}"#, "[1]", "3"],
    )
    .assert_problems(&[
        "t.jsonl:1:20: error: t.x: found the key \"01\" again",
        "t.jsonl:2:14: error: t.x.key: found \"a\", expected an integer",
        "t.jsonl:2:18: error: t.x.value: found 10, expected at most 9",
        "t.jsonl:3:14: error: t.x: found 1, expected a key and its value",
        "t.jsonl:4:13: error: t.x: found 3, expected a map",
    ]);
    let refs = [r#"{"1":5,"7":6}"#];
    values("\"map<ref<t>, u8>\"", &refs)
        .assert_problems(&["t.jsonl:1:20: error: t.x.key: found \"7\", expected a key of t"]);
    assert_eq!(
        values("{ type = \"map<ref<t>, u8>\", dangling = \"drop\" }", &refs).column("x"),
        json!([{ "1": 5 }])
    );
}

#[test]
fn json_is_kept_whatever_its_format() {
    let clean = values(
        "\"json\"",
        &[r#"{"b":[1,0.5,16,true,null],"a":"é\n"}"#, "null"],
    );
    assert_eq!(
        clean.column("x"),
        json!([{ "b": [1, 0.5, 16, true, null], "a": "é\n" }, null])
    );
    let yaml = "- id: 1\n  x: { b: [+1, .5, 0x10, True, ~], a: \"é\\n\" }\n- { id: 2, x: }";
    assert_eq!(game("t.yaml", "x = \"json\"", yaml).files(), clean.files());
    let cells = "id\tx\n1\t{ \"b\": [1, 0.5, 16, true, null,], \"a\": \"\\u00e9\\n\" }\n2\tnull\n";
    assert_eq!(game("t.tsv", "x = \"json\"", cells).files(), clean.files());
    values("\"json\"", &["[NaN]", r#"{"a":1,"a":2}"#]).assert_problems(&[
        "t.jsonl:1:14: error: t.x: found NaN",
        "t.jsonl:2:20: error: t.x: found this member twice",
    ]);
}

#[test]
fn units_are_converted_exactly() {
    let field = "{ type = \"i64\", units = { g = 1, kg = 1000, mg = 0.001, m2 = 7 } }";
    let accepted = [
        r#""2 kg""#,
        r#""1.1kg""#,
        r#""1 kg 500 g""#,
        r#""-0,5 kg""#,
        "12",
        r#""12""#,
        r#""3000 mg""#,
        r#""2 m2""#,
    ];
    assert_eq!(
        values(field, &accepted).column("x"),
        json!([2000, 1100, 1500, -500, 12, 12, 3, 14])
    );
    let precise = [r#""1.125 kg""#, r#""9007199254740993 g""#];
    assert_eq!(
        values(field, &precise).column("x"),
        json!([1125, 9_007_199_254_740_993_u64])
    );

    let refused = [
        r#""2 lb""#,
        r#""1 mg""#,
        r#""1 kg 5""#,
        r#""-1 kg 5 g""#,
        r#""1,250 kg""#,
        r#""2 Mg""#,
        r#""kg""#,
    ];
    values(field, &refused).assert_problems(&[
        "t.jsonl:1:13: error: t.x: found \"2 lb\", expected an integer from -9223372036854775808 \
         to 9223372036854775807, bare or in g, kg, mg, m2",
        "t.jsonl:2:13: error: t.x: found \"1 mg\", expected an integer",
        "t.jsonl:3:13: error",
        "t.jsonl:4:13: error",
        "t.jsonl:5:13: error: t.x: found \"1,250 kg\", expected a number with one reading",
        "t.jsonl:6:13: error",
        "t.jsonl:7:13: error",
    ]);
    let percentages = values(
        r#"{ type = "list<f64>", units = { "%" = 0.01 } }"#,
        &[r#"["7%", "110 %"]"#],
    );
    assert_eq!(percentages.column("x"), json!([[0.07, 1.1]]));
    values("{ type = \"string\", units = { g = 1 } }", &[])
        .assert_problems(&["lorepack.toml:9:32: error: t.x: `units` needs a number field"]);
}

#[test]
fn a_cell_that_could_be_misread_is_refused() {
    let cell = |field: &str, cell: &str| {
        game(
            "t.tsv",
            &format!("x = {field}"),
            &format!("id\tx\n1\t{cell}\n"),
        )
    };
    for list in ["['a', 'b']", "[a,b]", "[“a”]"] {
        cell("\"list<string>\"", list).assert_problems(&[&format!(
            "t.tsv:2:3: error: t.x: found \"{list}\", which is not valid JSON"
        )]);
    }
    cell("\"map<string, string>\"", "a=x, b=y")
        .assert_problems(&["t.tsv:2:3: error: t.x: found \"a=x, b=y\", expected a map"]);
    cell("\"string\"", "#REF!").assert_problems(&["t.tsv:2:3: error: t.x: found the error #REF!"]);
    let map = r#"{ type = "map<string, string>", separator = "|" }"#;
    assert_eq!(cell(map, "a=x=y").column("x"), json!([{ "a": "x=y" }]));
    let weights = r#"{ type = "list<u16>", units = { kg = 1000 } }"#;
    assert_eq!(
        cell(weights, "1 kg;2 kg").column("x"),
        json!([[1000, 2000]])
    );
    assert_eq!(
        cell("\"string\"", "\"#REF!\"").column("x"),
        json!(["#REF!"])
    );
    game("t.csv", "x = \"map<string, u8>\"", "id,x,x.b\n1,a=1,2\n")
        .assert_problems(&["t.csv:2:7: error: t.x: found it both in one cell and in columns"]);
}
