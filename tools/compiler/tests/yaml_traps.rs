//! Valid YAML that would lose a part of what its author wrote.

mod common;

use common::Game;
use serde_json::json;

const UNITY_HEAD: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\n";

fn game(settings: &str, field: &str, value: &str) -> Game {
    Game::table(
        &format!("{{ path = \"t.yaml\", {settings} }}"),
        &format!("x = {field}"),
    )
    .file("t.yaml", format!("- id: 1\n  x: {value}\n"))
}

fn unity(field: &str, value: &str) -> Game {
    Game::table(
        "{ path = \"t.asset\", format = \"yaml\", rows = \".\" }",
        &format!("x = {field}"),
    )
    .file(
        "t.asset",
        format!("{UNITY_HEAD}MonoBehaviour:\n  id: 1\n  x: {value}\n"),
    )
}

#[test]
fn a_tag_on_a_value_that_is_read_is_refused() {
    for (field, value, tag) in [
        ("\"string?\"", "!include lore.txt", "!include"),
        ("\"list<u8>\"", "!range [1, 9]", "!range"),
        ("\"json\"", "!include { file: a }", "!include"),
        ("\"string\"", "!!binary aGk=", "!!binary"),
        ("\"string\"", "! Watch out", "!"),
        (
            "{ type = \"u8?\", from = \"x.hp\" }",
            "!include stats.yaml",
            "!include",
        ),
    ] {
        game("", field, value)
            .assert_problems(&[&format!("t.yaml:2:6: error: t.x: found the tag `{tag}`")]);
    }
    assert_eq!(
        game("ignore = \"!gold\"", "\"u8\"", "!gold 5").column("x"),
        json!([5])
    );
    assert_eq!(
        game("allow = \"ignored-tag\"", "\"u8\"", "!gold 5").column("x"),
        json!([5])
    );
}

#[test]
fn a_tag_that_costs_no_value_does_not_stop_the_build() {
    game("", "\"u8\"", "!!int 5\n  script: !include a.lua").assert_problems(&[]);
    let classes = game("", "\"u8\"", "").file("t.yaml", "- !Weapon { id: 1, x: 5 }");
    classes.assert_problems(&["t.yaml:1:3: warning: found the tag `!Weapon`"]);
    let by_name = game("rows = \".\"", "\"u8\"", "").file("t.yaml", "axe: !Weapon { id: 1, x: 5 }");
    by_name.assert_problems(&["t.yaml:1:6: warning: found the tag `!Weapon`"]);
    unity("\"u8\"", "5").assert_problems(&[]);
}

#[test]
fn a_colour_code_is_not_lost_as_an_anchor() {
    for (value, anchor) in [
        ("&6&lGolden Sword", "&6&lGolden"),
        ("&aAxe", "&aAxe"),
        ("&6Level 5", "&6Level"),
        ("&aLevel 5", "&aLevel"),
    ] {
        game("", "\"text?\"", value).assert_problems(&[&format!(
            "t.yaml:2:6: error: t.x: found `{anchor}`, which YAML takes for an anchor"
        )]);
    }
    assert_eq!(
        game("", "\"text\"", "\"&6Golden Sword\"").column("x"),
        json!(["&6Golden Sword"])
    );
    assert_eq!(
        game("allow = \"unquoted-text\"", "\"text\"", "&name Sword").column("x"),
        json!(["Sword"])
    );
}

#[test]
fn real_anchors_are_read() {
    assert_eq!(
        game("", "\"string\"", "&a Sword\n- { id: 2, x: *a }").column("x"),
        json!(["Sword", "Sword"])
    );
    assert_eq!(game("", "\"u8\"", "&base_hp 100").column("x"), json!([100]));
    assert_eq!(
        game("", "\"list<u8>\"", "&sizes [1]").column("x"),
        json!([[1]])
    );
}

#[test]
fn a_colour_or_a_number_is_not_lost_as_a_comment() {
    game("", "\"string?\"", "  #ff0000").assert_problems(&[
        "t.yaml:2:3: error: t.x: found `#ff0000`, which YAML takes for a comment",
    ]);
    game("", "\"string\"", "Potion #2")
        .assert_problems(&["t.yaml:2:6: error: t.x: found `#2` after this text"]);
    assert_eq!(
        game("", "\"string\"", "Potion # 2 left").column("x"),
        json!(["Potion"])
    );
    assert_eq!(
        game("", "\"string\"", "Potion #add more").column("x"),
        json!(["Potion"])
    );
    assert_eq!(game("", "\"u8\"", "5 #10").column("x"), json!([5]));
}

#[test]
fn unitys_hex_arrays_are_decoded() {
    assert_eq!(unity("\"list<u32>\"", "01000000").column("x"), json!([[1]]));
    assert_eq!(
        unity("\"list<u32>\"", "1000000002000000").column("x"),
        json!([[16, 2]])
    );
    assert_eq!(
        unity("\"list<i32>\"", "0a000000ffffffff").column("x"),
        json!([[10, -1]])
    );
    assert_eq!(
        unity("\"list<bool>\"", "010001").column("x"),
        json!([[true, false, true]])
    );
    game("", "\"list<u32>\"", "0100000002000000")
        .assert_problems(&["t.yaml:2:6: error: t.x: found 0100000002000000"]);
}

#[test]
fn a_hex_array_whose_width_the_field_does_not_tell_is_refused() {
    for field in ["\"list<u8>\"", "\"list<u64>\"", "\"list<f32>\""] {
        unity(field, "0100000002000000").assert_problems(&[
            "t.asset:6:6: error: t.x: found 0100000002000000, expected a list; this is an array \
             in Unity's hex",
        ]);
    }
    unity("\"u32\"", "01000000").assert_problems(&[
        "t.asset:6:6: error: t.x: found 01000000, expected one number, but Unity",
    ]);
    assert_eq!(
        unity("\"u32\"", "10000000").column("x"),
        json!([10_000_000])
    );
}
