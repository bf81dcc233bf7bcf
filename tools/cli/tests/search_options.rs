//! The options that narrow and order a search or a query, and the lists of keys that they take.

mod common;

use std::fs;

use common::{Workspace, assert_contains};
use serde_json::Value;

fn built_game() -> Workspace {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    workspace
}

/// Runs a command, and joins one member of each of its results.
#[track_caller]
fn column(workspace: &Workspace, arguments: &str, member: &str) -> String {
    let mut values = Vec::new();
    for line in workspace
        .output(&format!("{arguments} --format jsonl"))
        .lines()
    {
        let result: Value = serde_json::from_str(line).unwrap();
        values.push(result[member].to_string().replace('"', ""));
    }
    values.join(" ")
}

#[track_caller]
fn hit_keys(workspace: &Workspace, arguments: &str) -> String {
    column(workspace, &format!("search pack {arguments}"), "key")
}

#[test]
fn hits_are_sorted_and_paged() {
    let workspace = built_game();
    let keys = |options: &str| hit_keys(&workspace, &format!("ambre {options}"));
    assert_eq!(keys("--table item --sort level:desc"), "20 12 13 14 4");
    assert_eq!(
        keys("--table item --sort rarity:DESC,level:asc --offset 1 --limit 2"),
        "20 13"
    );
    assert_eq!(
        keys("--table item,monster --sort '$label' --offset 4 --limit 2"),
        "4 resin-golem"
    );
    workspace.assert_says("search pack ambre --sort levle", 1, "levle");
    workspace.assert_says(
        "search pack ambre --sort level --complete",
        2,
        "cannot be used with",
    );
}

#[test]
fn a_tab_has_near_hits_only_if_the_whole_search_does() {
    let workspace = built_game();
    assert_contains(
        &hit_keys(&workspace, "golems --table monster"),
        "resin-golem",
    );
    assert_eq!(hit_keys(&workspace, "golems --tab monster"), "");
    assert_eq!(hit_keys(&workspace, "bouclire --tab item"), "13");
    workspace.assert_says("search pack ambre --tab itme", 1, "did you mean `item`?");
}

#[test]
fn within_limits_a_tables_hits_and_through_limits_the_refs_into_it() {
    let workspace = built_game();
    let keys =
        |options: &str| hit_keys(&workspace, &format!("eclat --table item,monster {options}"));
    assert_eq!(
        keys("--within monster=resin-golem,old-oak"),
        "4 resin-golem"
    );
    assert_eq!(
        keys("--within monster=resin-golem --within item="),
        "resin-golem"
    );
    assert_eq!(
        keys("--within monster=resin-golem --within monster=old-oak"),
        "4"
    );
    assert_eq!(keys("--through item=1,12"), "4");
    workspace.assert_says(
        "search pack eclat --table monster --within item=4",
        0,
        "item is not searched",
    );
}

#[test]
fn keys_of_several_fields_are_listed_as_get_takes_them() {
    let workspace = built_game();
    for keys in [
        "fire wood, water fire",
        "fire wood water fire",
        "fire,wood,water,fire",
    ] {
        let arguments = format!("query pack affinity --within '{keys}'");
        assert_eq!(
            column(&workspace, &arguments, "attacker"),
            "fire water",
            "{keys}"
        );
    }
    for line in ["fire wood", "fire\twood", "fire,wood", r#""fire","wood""#] {
        fs::write(workspace.path().join("keys.txt"), line).unwrap();
        assert_eq!(
            column(
                &workspace,
                "query pack affinity --within @keys.txt",
                "target"
            ),
            "wood",
            "{line}"
        );
    }
}

#[test]
fn a_key_can_be_negative_or_have_spaces_commas_and_quotes() {
    let workspace = Workspace::empty();
    let write = |name: &str, text: &str| fs::write(workspace.path().join(name), text).unwrap();
    let manifest = r#"
        pack = { name = "shop", default_language = "en" }
        languages = { en = {} }
        tables.tool = { source = "tools.csv", key = "name", fields = { name = "string", n = "i8" } }
        tables.slot = { source = "tools.csv", key = "n", fields = { name = "string", n = "i8" } }
    "#;
    write("lorepack.toml", manifest);
    write(
        "tools.csv",
        "name,n\n\"6\"\" nail\",-1\n\"axe, old\",2\nbig saw,3\n",
    );
    let numbers = |arguments: &str| column(&workspace, &format!("query . {arguments}"), "n");
    assert_eq!(numbers("slot --within -1,3"), "-1 3");
    assert_eq!(
        numbers(r#"tool --within '6" nail,"axe, old", big saw'"#),
        "-1 2 3"
    );
    write("keys.txt", "\"6\"\" nail\"\naxe, old\n");
    assert_eq!(numbers("tool --within @keys.txt"), "-1 2");
}

#[test]
fn a_file_of_keys_is_read_however_it_was_saved() {
    let workspace = built_game();
    let text = "\u{feff}12\r\n\r\n 4 \r\n12\r\n\t\r\n";
    let files: [Vec<u8>; 5] = [
        b"12\n4".to_vec(),
        b"12\r4\r".to_vec(),
        text.into(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in files {
        fs::write(workspace.path().join("keys.txt"), &bytes).unwrap();
        assert_eq!(
            column(&workspace, "query pack item --within @keys.txt", "id"),
            "4 12",
            "{bytes:?}"
        );
        assert_eq!(
            hit_keys(&workspace, "ambre --tab item --within item=@keys.txt"),
            "12 4"
        );
    }
}

#[test]
fn a_wrong_list_of_keys_is_explained() {
    let workspace = built_game();
    fs::write(workspace.path().join("keys.txt"), "4\r\n\r\n999\r\n").unwrap();
    fs::write(workspace.path().join("latin.txt"), b"\xe9p\xe9e").unwrap();
    for (arguments, status, message) in [
        (
            "query pack item --within 4,999",
            1,
            "item has no record with the key 999",
        ),
        (
            "query pack item --within @keys.txt",
            1,
            "keys.txt:3: item has no record with the key 999",
        ),
        ("query pack item --within four", 1, "wrong key for item"),
        (
            "query pack affinity --within fire",
            1,
            "one value for attacker and one for target",
        ),
        ("query pack item --within '\"4'", 1, "a quote is not closed"),
        (
            "query pack item --within @missing.txt",
            1,
            "cannot read missing.txt",
        ),
        ("query pack item --within @latin.txt", 1, "save it as UTF-8"),
        ("search pack a --through itme=4", 1, "did you mean `item`?"),
        ("query pack item --within @", 2, "a file's name after the @"),
        ("search pack a --within 4,12", 2, "as in item=4,12"),
    ] {
        workspace.assert_says(arguments, status, message);
    }
}

#[test]
fn a_mistaken_sort_or_tab_is_explained() {
    let workspace = built_game();
    for (arguments, status, message) in [
        (
            "--sort level:down",
            2,
            "found `:down`, expected `:asc` or `:desc`",
        ),
        ("--sort drops", 1, "list"),
        ("--tab item --table monster", 0, "item is not searched"),
    ] {
        workspace.assert_says(&format!("search pack ambre {arguments}"), status, message);
    }
}

#[test]
fn aliases_are_searched_unless_exact_and_are_left_out_of_listings() {
    let workspace = Workspace::new();
    workspace.give_the_boar_a_nickname();
    workspace.output("build testdata/game -o pack");
    assert_eq!(hit_keys(&workspace, "groink"), "sap-boar");
    assert_eq!(hit_keys(&workspace, "groink --exact"), "");

    let listing = workspace.output("query pack monster");
    assert!(!listing.contains("nicknames"), "{listing}");
    for arguments in [
        "query pack monster --select nicknames",
        "query pack monster --format csv",
        "get pack monster sap-boar",
    ] {
        assert_contains(&workspace.output(arguments), "Groink");
    }
}
