//! RON.

mod common;

use common::Game;
use common::documents::{assert_same_however_saved, document, value_of};
use serde_json::json;

const AXE: &str = r###"#![enable(implicit_some)]
// A comment.
Weapon( /* One /* within */ another. */
    name: "A\"\u{e9}\x41
b",
    lore: r#"say "\n""#,
    r#type: Sharp,
    mark: '\'',
    numbers: [1_000u16, -0x1F, 0b11, 1.50f32, +2e3,],
    some: Some(Some((1, true))),
    none: None,
    effect: Burn(3, Slow(by: 2)),
    defaults: (),
    prices: { "tin": 1, Gold: 2, 3: 4, (1, 2): 5 },
)
"###;

#[test]
fn structs_variants_and_maps_become_objects() {
    assert_eq!(
        value_of("t.ron", AXE),
        json!({
            "$type": "Weapon", "name": "A\"éA\nb", "lore": "say \"\\n\"", "type": "Sharp",
            "mark": "'", "numbers": [1000, -31, 3, 1.5, 2000.0], "some": [1, true], "none": null,
            "effect": { "$type": "Burn", "0": 3, "1": { "$type": "Slow", "by": 2 } },
            "defaults": {}, "prices": { "tin": 1, "Gold": 2, "3": 4, "(1, 2)": 5 },
        })
    );
    assert_same_however_saved("t.ron", AXE);
}

#[test]
fn a_list_is_rows_whose_numbers_keep_their_digits() {
    let game = Game::table("\"t.ron\"", "x = \"string\"").file(
        "t.ron",
        "[(id: 1, x: 1.10), Item(id: 2, x: 18446744073709551617)]",
    );
    assert_eq!(game.column("x"), json!(["1.10", "18446744073709551617"]));
    game.file("t.ron", "[\n (x: 'é', id: -1)]")
        .assert_problems(&["t.ron:2:15: error:"]);
}

#[test]
fn mistakes_are_placed() {
    for (content, place, problem) in [
        ("", "1:1", "found the end of the file, expected a value"),
        (
            "(a: 1\n b: 2)",
            "2:2",
            "found \"b: 2)\", expected `,` or `)`",
        ),
        ("(a: 1..2)", "1:5", "found \"1..2)\", expected a number"),
        (r#"(a: "\q")"#, "1:6", "found"),
        ("(a: \"b)", "1:5", "this quote is never closed"),
        ("() /* /* */", "1:4", "this comment is never closed"),
        ("() ()", "1:4", "found \"()\", expected the end of the file"),
    ] {
        let expected = format!("t.ron:{place}: error: not valid RON: {problem}");
        document("t.ron", content).assert_problems(&[&expected]);
    }
    document("t.ron", "Some(".repeat(100_000)).assert_fails_with("limit of 128 levels");
}
