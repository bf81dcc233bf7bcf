//! Fields whose values are in another source.

mod common;

use common::Game;
use serde_json::json;

/// A game with the records 1 and 2, whose field `x` has these settings and is joined from `x.csv`.
fn joined(settings: &str, content: &str) -> Game {
    let field = format!(
        r#"x = {{ source = "x.csv", join = "owner", {settings} }}
[structs.pair]
x = "u8"
slot = "u8""#
    );
    Game::table("\"t.csv\"", &field)
        .file("t.csv", "id\n1\n2\n")
        .file("x.csv", content)
}

const ROWS: &str = "owner,slot,x\n1,10,7\n1,9,8\n1,10,6\n";

#[test]
fn a_list_takes_all_rows_in_source_order_or_by_a_column() {
    assert_eq!(
        joined("type = \"list<u8>\"", ROWS).column("x"),
        json!([[7, 8, 6], []])
    );
    assert_eq!(
        joined("type = \"list<u8>\", order = \"slot\"", ROWS).column("x"),
        json!([[8, 7, 6], []])
    );
    assert_eq!(
        joined("type = \"list<pair>\"", "owner,slot,x\n2,1,5\n").column("x"),
        json!([[], [{ "x": 5, "slot": 1 }]])
    );
}

#[test]
fn any_other_type_takes_one_row() {
    assert_eq!(
        joined("type = \"u8?\", duplicates = \"last\"", ROWS).column("x"),
        json!([6, null])
    );
    assert_eq!(
        joined("type = \"u8\", duplicates = \"first\", default = 0", ROWS).column("x"),
        json!([7, 0])
    );
    joined("type = \"u8\"", ROWS).assert_problems(&[
        "t.csv:3:1: error: t.x: found nothing",
        "x.csv:3:1: error: t.x: found a second row for one record, expected one; see `duplicates` \
         (cell A3, owner 1)\n  x.csv:2:1",
        "x.csv:4:1: error: t.x: found a second row",
    ]);
}

#[test]
fn a_row_without_an_owner_is_an_error_unless_dropped() {
    let content = "x,owner\n5,1\n6,3\n";
    joined("type = \"list<u8>\"", content)
        .assert_problems(&["x.csv:3:3: error: t.x: found \"3\", expected a key of t"]);
    let dropping = joined("type = \"list<u8>\", dangling = \"drop\"", content);
    assert_eq!(dropping.column("x"), json!([[5], []]));
    dropping.assert_problems(&["lorepack.toml:9:5: note: t.x: left out 1 dangling"]);
}

#[test]
fn a_misspelt_join_column_is_one_problem() {
    let game = joined("type = \"u8\"", "ownr,x\n1,5\n2,6\n");
    game.assert_problems(&[
        "lorepack.toml:9:5: error: t.x.owner: no row has `owner`; did you mean `ownr`?",
    ]);
}

#[test]
fn a_key_of_several_fields_is_joined_by_several_columns() {
    let manifest = r#"[tables.t]
source = "t.csv"
key = ["a", "b"]
[tables.t.fields]
a = "u8"
b = "string"
x = { type = "list<u8>", source = "x.jsonl", join = ["a", "b"] }"#;
    let game = Game::new(manifest)
        .file("t.csv", "a,b\n1,p\n1,q\n")
        .file("x.jsonl", r#"{"a": 1, "b": "q", "x": 4}"#);
    assert_eq!(game.column("x"), json!([[], [4]]));
}

#[test]
fn an_order_is_all_numbers_or_all_names() {
    let ordered = |rows| joined("type = \"list<u8>\", order = \"slot\"", rows);
    assert_eq!(
        ordered("owner,slot,x\n1,b,1\n1,a,2\n").column("x"),
        json!([[2, 1], []])
    );
    ordered("owner,slot,x\n1,2nd,1\n1,3,2\n")
        .assert_problems(&["x.csv:2:1: error: t.x: found \"2nd\" for its order"]);
}
