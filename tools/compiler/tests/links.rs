//! Refs by a field other than the key, and the ways in which rows name their parents.

mod common;

use common::Game;
use serde_json::json;

fn with_items(field: &str, rows: &str) -> Game {
    let items = "[tables.item]\nsource = \"item.csv\"\nkey = \"id\"\n\
        fields = { id = \"u32\", code = \"string?\", name = \"text\", tags = \"list<string>\" }";
    Game::table("\"t.csv\"", &format!("x = {{ {field} }}\n{items}"))
        .file("t.csv", format!("id,x\n{rows}"))
        .file(
            "item.csv",
            "id,code,name,tags\n7,zax,Hache,\n8,bow,Arc,\n9,,Arc,\n",
        )
}

#[test]
fn a_ref_names_its_record_by_another_field() {
    let game = with_items(r#"type = "list<ref<item>>", by = "code""#, "1,bow;zax\n");
    assert_eq!(game.column("x"), json!([[8, 7]]));
    let by_text = with_items(r#"type = "ref<item>", by = "name""#, "1,Hache\n");
    assert_eq!(by_text.column("x"), json!([7]));
    let keyed = with_items(
        r#"type = "map<ref<item>, u8>", by = "code""#,
        "1,bow=1;zax=2\n",
    );
    assert_eq!(keyed.column("x"), json!([{"7": 2, "8": 1}]));
}

#[test]
fn a_ref_by_a_field_must_name_exactly_one_record() {
    with_items(r#"type = "ref<item>", by = "code""#, "1,cap\n")
        .assert_fails_with("expected the `code` of a record of item, but none has it");
    with_items(r#"type = "ref<item>", by = "name""#, "1,Arc\n")
        .assert_fails_with("item.csv:4:1: error: t.x: found \"Arc\" for `name` in a second record");
    let dropping = with_items(
        r#"type = "ref<item>?", by = "code", dangling = "drop""#,
        "1,cap\n",
    );
    assert_eq!(dropping.column("x"), json!([null]));
}

#[test]
fn by_needs_a_ref_and_a_plain_field() {
    for (field, expected) in [
        (r#"type = "ref<item>", by = "cod""#, "did you mean `code`?"),
        (
            r#"type = "ref<item>", by = "tags""#,
            "`by` needs an integer, a string",
        ),
        (r#"type = "string", by = "code""#, "`by` needs a ref"),
    ] {
        with_items(field, "1,bow\n").assert_fails_with(expected);
    }
}

fn brews(source: &str, inherit: &str, rows: &str) -> Game {
    Game::new(&format!(
        "[tables.t]\nsource = {source}\nkey = \"id\"\ninherit = {inherit}\n\
         fields = {{ id = \"string\", heat = \"u8?\", sugar = \"u8?\" }}"
    ))
    .file("t.yml", rows)
}

#[test]
fn the_first_of_several_parents_wins_and_a_flag_marks_a_template() {
    let rows = "- {id: root, abstract: true, heat: 1}\n\
        - {id: tea, abstract: true, parent: root, heat: 60}\n\
        - {id: sweet, abstract: true, parent: root, heat: 5, sugar: 3}\n\
        - {id: mint, abstract: false, parent: [tea, sweet]}\n";
    let game = brews(
        "\"t.yml\"",
        r#"{ from = "parent", template = "abstract" }"#,
        rows,
    );
    assert_eq!(
        game.records_in("t", "fr"),
        json!([{"id": "mint", "heat": 60, "sugar": 3}])
    );
}

#[test]
fn a_field_that_only_an_unused_template_has_is_no_mistake() {
    let rows =
        "- {id: sweet, abstract: true, sugar: 3}\n- {id: mint, heat: 1, parent: null, note: x}\n";
    brews(
        "\"t.yml\"",
        r#"{ from = "parent", template = "abstract" }"#,
        rows,
    )
    .assert_problems(&[]);
}

#[test]
fn a_cycle_through_a_second_parent_is_reported() {
    let rows = "- {id: a}\n- {id: b, parent: [a, c]}\n- {id: c, parent: b}\n";
    brews("\"t.yml\"", r#"{ from = "parent" }"#, rows)
        .assert_fails_with("inherits from itself: \"b\" from \"c\" from \"b\"");
}

#[test]
fn parents_can_have_names_apart_from_keys_and_lie_outside_the_files() {
    let rows = "- {Name: Base, Abstract: True, parent: Elsewhere, heat: 60}\n\
        - {id: tea, Name: Tea, parent: Base, sugar: 1}\n- {id: mint, parent: Tea}\n";
    let inherit = r#"{ from = "parent", name = "Name", template = "Abstract" }"#;
    brews("\"t.yml\"", inherit, rows)
        .assert_fails_with("add `allow = [\"dangling\"]` to the source");
    let game = brews(r#"{ path = "t.yml", allow = ["dangling"] }"#, inherit, rows);
    assert_eq!(
        game.records_in("t", "fr"),
        json!([{"id": "mint", "heat": 60, "sugar": 1}, {"id": "tea", "heat": 60, "sugar": 1}])
    );
}

#[test]
fn a_child_is_no_template_and_has_not_its_parents_name() {
    let manifest = r#"
        [tables.t]
        source = "t.json"
        key = "id"
        inherit = { from = "parent", name = "Name", template = "abstract" }
        fields = { id = "string", Name = "string?", abstract = "bool?", hp = "u32" }
    "#;
    let rows = r#"[{"Name": "base", "abstract": true, "hp": 3}, {"id": "a", "parent": "base"}]"#;
    assert_eq!(
        Game::new(manifest)
            .file("t.json", rows)
            .records_in("t", "fr"),
        json!([{ "id": "a", "Name": null, "abstract": null, "hp": 3 }])
    );
}
