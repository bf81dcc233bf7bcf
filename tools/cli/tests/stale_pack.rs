//! A folder that holds both a manifest and an older pack never answers from stale data.

mod common;

use common::Workspace;

const LEVEL: &str = "monster sap-boar --select level --format json";

/// The sample game, built into its own folder and as `old`, and then edited.
fn edited_since_the_build() -> Workspace {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o testdata/game");
    workspace.output("build testdata/game -o old");
    workspace.edit("monsters.json", "\"level\": 5", "\"level\": 6");
    workspace
}

#[test]
fn questions_are_answered_from_the_sources_unless_the_data_file_is_named() {
    let workspace = edited_since_the_build();
    assert_eq!(
        workspace.output(&format!("get testdata/game {LEVEL}")),
        "{\"level\":6}\n"
    );
    assert_eq!(
        workspace.output(&format!("get testdata/game/data.lore {LEVEL}")),
        "{\"level\":5}\n"
    );
}

#[test]
fn the_new_side_of_a_comparison_or_a_patch_is_the_sources() {
    let workspace = edited_since_the_build();
    assert_eq!(
        workspace.output("diff old testdata/game"),
        "monster sap-boar: level 5 → 6\n"
    );
    workspace.output("patch create old testdata/game -o p");
    workspace.output("patch apply old p");
    assert_eq!(
        workspace.output(&format!("get old {LEVEL}")),
        "{\"level\":6}\n"
    );
    workspace.edit("lorepack.toml", "points = \"u8\"", "points = \"u16\"");
    workspace.assert_says("compat old testdata/game", 1, "1 change would break");
}

#[test]
fn verify_and_the_old_side_refuse_a_stale_pack_until_it_is_named_or_rebuilt() {
    let workspace = edited_since_the_build();
    let refusal = "is not what the manifest beside it builds now";
    workspace.assert_says("verify testdata/game", 1, refusal);
    workspace.assert_says("diff testdata/game testdata/game/lorepack.toml", 1, refusal);
    workspace.assert_says("compat testdata/game old", 3, refusal);
    assert_eq!(
        workspace.output("diff testdata/game/data.lore testdata/game"),
        "monster sap-boar: level 5 → 6\n"
    );

    workspace.output("build testdata/game -o testdata/game");
    workspace.assert_says("verify testdata/game", 0, "verified data.lore");
    workspace.edit("items.csv", "Fresh Resin", "Dry Resin");
    workspace.assert_says("verify testdata/game", 1, refusal);
}

#[test]
fn the_sources_are_compiled_for_the_target_of_the_pack_beside_them() {
    let workspace = Workspace::new();
    workspace.edit(
        "lorepack.toml",
        "[languages]",
        "targets = [\"client\", \"server\"]\n[languages]",
    );
    workspace.output("build testdata/game -o testdata/game --target client");
    let info = workspace.output("info testdata/game");
    assert!(info.starts_with("sylvambre for client,"), "{info}");
    let info = workspace.output("info testdata/game --target server");
    assert!(info.starts_with("sylvambre for server,"), "{info}");
}
