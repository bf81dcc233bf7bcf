//! Godot's text resources.

mod common;

use common::Game;
use common::documents::{assert_same_however_saved, document, value_of};
use serde_json::json;

const AXE: &str = r#"[gd_resource type="Resource" script_class="Weapon" format=3 uid="uid://a"]

[ext_resource type="Script" path="res://code/weapon.gd" id="1_a"]
[ext_resource type="Script" path="code/../effect.gd" id="2_b"]

[sub_resource type="Resource" id="Resource_c"]
script = ExtResource("2_b")
power = -1.5e-05

[resource]
script = ExtResource("1_a")
; A comment.
name = &"axe"
lore = "Two
[lines] \"\u00e9\U01F409\\"
"odd name" = NodePath("a/b")
größe/x = Vector2i(1, 2)
effects = Array[ExtResource("2_b")]([SubResource("Resource_c"), null])
path = PackedVector2Array(0, 1, 2, 3)
tags = PackedStringArray()
prices = Dictionary[Variant, int]({
3: 4,
Vector2i(0, 1): true
})
key = Object(InputEventKey,"keycode":32)
"#;

fn resource(properties: &str) -> String {
    format!("[gd_resource type=\"Resource\" format=3]\n[resource]\n{properties}")
}

#[test]
fn a_resource_is_one_object() {
    assert_eq!(
        value_of("t.tres", AXE),
        json!({
            "$id": "res://t.tres", "$type": "Weapon", "script": "res://code/weapon.gd",
            "name": "axe", "lore": "Two\n[lines] \"é🐉\\", "odd name": "a/b", "größe/x": [1, 2],
            "effects": [{ "$type": "effect", "script": "res://effect.gd", "power": -1.5e-05 }, null],
            "path": [[0, 1], [2, 3]], "tags": [], "prices": { "3": 4, "Vector2i(0, 1)": true },
            "key": { "$type": "InputEventKey", "keycode": 32 },
        })
    );
    assert_same_however_saved("t.tres", AXE);
}

#[test]
fn godot_3_has_numbers_for_ids() {
    let content = "[gd_resource type=\"Resource\" format=2]\n\
        [ext_resource path=\"res://Item.gd\" type=\"Script\" id=1]\n\
        [sub_resource type=\"Curve\" id=1]\n\
        [resource]\nscript = ExtResource( 1 )\ncurve = SubResource( 1 )\nn = PoolIntArray( 1, 2 )\n";
    assert_eq!(
        value_of("t.tres", content),
        json!({
            "$id": "res://t.tres", "$type": "Item", "script": "res://Item.gd",
            "curve": { "$type": "Curve" }, "n": [1, 2],
        })
    );
}

#[test]
fn files_refer_to_each_other_by_their_paths_in_the_project() {
    let link = "[ext_resource type=\"Resource\" path=\"res://items/b.tres\" id=\"1\"]\n[resource]";
    let game = Game::table("\"game/items/../items/*.tres\"", "next = \"ref<t>?\"")
        .edited("id = \"u32\"", "id = { type = \"string\", from = \"$id\" }")
        .file("game/project.godot", "")
        .file(
            "game/items/a.tres",
            resource("next = ExtResource(\"1\")").replace("[resource]", link),
        )
        .file("game/items/b.tres", resource(""));
    assert_eq!(
        game.records_in("t", "fr"),
        json!([
            { "id": "res://items/a.tres", "next": "res://items/b.tres" },
            { "id": "res://items/b.tres", "next": null },
        ])
    );
}

#[test]
fn mistakes_are_placed() {
    for (properties, place, problem) in [
        (
            "a = axe",
            "3:5",
            "found \"axe\", expected a value; a text needs quotes",
        ),
        ("a = \"axe", "3:5", "this quote is never closed"),
        ("a = [1 2]", "3:8", "found \"2]\", expected `,` or `]`"),
        ("a = 1.2.3", "3:5", "found \"1.2.3\", expected a number"),
        (
            "a = SubResource(\"x\")",
            "3:5",
            "no `[sub_resource]` above has the id `x`",
        ),
        (
            "a = 1\n[resource]",
            "4:1",
            "found \"[resource]\", expected no section",
        ),
    ] {
        let expected = format!("t.tres:{place}: error: not valid as a Godot resource: {problem}");
        document("t.tres", resource(properties)).assert_problems(&[&expected]);
    }
    document("t.tres", "[gd_resource type=\"A\"]\n")
        .assert_fails_with("expected a `[resource]` section");
}

#[test]
fn sub_resources_cannot_grow_without_bound() {
    let chain = |uses: &str| {
        let text = "x".repeat(1 << 16);
        let mut content =
            format!("[gd_resource type=\"A\"]\n[sub_resource type=\"A\" id=0]\na = \"{text}\"\n");
        for id in 1..200 {
            let uses = uses.replace('#', &(id - 1).to_string());
            content += &format!("[sub_resource type=\"A\" id={id}]\n{uses}\n");
        }
        document("t.tres", content + "[resource]\n")
    };
    chain("a = SubResource(#)\nb = SubResource(#)").assert_fails_with("limit of 256 MiB");
    chain("a = SubResource(#)").assert_fails_with("limit of 128 levels");
    document(
        "t.tres",
        resource(&format!("a = {}", "Array(".repeat(100_000))),
    )
    .assert_fails_with("limit of 128 levels");
}
