//! Commands tell a missing or stray language file from a removed or added language.

mod common;

use std::fs;

use common::Workspace;

/// The sample game built as `old`, and after a number edit as `new`.
fn old_and_new() -> Workspace {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o old");
    workspace.edit("monsters.json", "\"level\": 5", "\"level\": 6");
    workspace.output("build testdata/game -o new");
    workspace
}

/// Two copies of a pack that release 0.1.0 wrote, as `old` and `new`.
fn packs_from_the_first_release() -> Workspace {
    let workspace = Workspace::empty();
    workspace.copy("v1/pack", "old");
    workspace.copy("v1/pack", "new");
    workspace
}

#[test]
fn info_advises_a_rebuild_only_for_a_pack_of_format_1() {
    let workspace = packs_from_the_first_release();
    let advice = "a rebuild restores the speed";
    assert!(workspace.output("info old").contains(advice));
    assert!(
        !Workspace::new()
            .output("info testdata/game")
            .contains(advice)
    );
}

fn remove(workspace: &Workspace, file: &str) {
    fs::remove_file(workspace.path().join(file)).unwrap();
}

fn copy(workspace: &Workspace, from: &str, to: &str) {
    fs::copy(workspace.path().join(from), workspace.path().join(to)).unwrap();
}

#[test]
fn a_half_copied_pack_is_refused_by_name() {
    let workspace = old_and_new();
    remove(&workspace, "new/text.en.lore");
    for command in [
        "verify new",
        "diff old new",
        "diff new old",
        "patch create old new -o p",
        "patch create new old -o p",
    ] {
        workspace.assert_says(command, 1, "text.en.lore is missing");
    }
    workspace.assert_says("compat old new", 3, "text.en.lore is missing");
    assert!(!workspace.path().join("p").exists());
}

#[test]
fn a_partial_install_can_be_verified_compared_and_patched() {
    let workspace = old_and_new();
    workspace.output("patch create old new -o p");
    remove(&workspace, "old/text.en.lore");
    workspace.assert_says("verify old --partial", 0, "text.en.lore is missing");
    assert_eq!(
        workspace.output("diff old new --partial"),
        "monster sap-boar: level 5 → 6\n"
    );
    workspace.output("patch apply old p");
    remove(&workspace, "new/text.en.lore");
    assert_eq!(workspace.contents("old"), workspace.contents("new"));
}

#[test]
fn a_file_missing_from_the_old_pack_does_not_hide_a_removed_language() {
    let workspace = Workspace::new();
    workspace.edit(
        "lorepack.toml",
        "en = {}",
        "en = {}\nde = { fallback = \"en\" }",
    );
    workspace.output("build testdata/game -o old");
    workspace.edit("lorepack.toml", "\nde = { fallback = \"en\" }", "");
    remove(&workspace, "old/text.de.lore");
    let outcome = workspace.run("compat old testdata/game");
    assert_eq!(outcome.status, 1);
    assert_eq!(outcome.stdout, "pack: language de removed\n");
}

#[test]
fn compat_has_its_own_status_for_packs_that_it_cannot_read() {
    let workspace = old_and_new();
    workspace.assert_says("compat old nowhere", 3, "does not exist");
    workspace.assert_says(
        "compat old new --target client",
        2,
        "--target needs a manifest",
    );
    workspace.edit("monsters.json", "\"level\": 6", "\"level\": \"six\"");
    workspace.assert_says("compat old testdata/game", 3, "failed with 1 error");
    fs::write(workspace.path().join("new/text.ja.lore"), "").unwrap();
    workspace.assert_says("compat old new", 3, "text.ja.lore is not a lorepack file");
}

#[test]
fn a_stray_file_is_named_and_never_listed_or_shipped() {
    let stray = "text.en-old.lore is a stray file";
    for workspace in [old_and_new(), packs_from_the_first_release()] {
        copy(&workspace, "new/text.en.lore", "new/text.en-old.lore");
        workspace.assert_says("verify new", 1, stray);
        for command in ["info new", "diff old new", "compat new old"] {
            workspace.assert_says(command, 0, stray);
            assert!(!workspace.output(command).contains("en-old"), "{command}");
        }
    }

    let workspace = old_and_new();
    let whole = workspace.contents("new");
    copy(&workspace, "new/text.en.lore", "new/text.en-old.lore");
    workspace.assert_says("patch create old new -o p", 0, stray);
    workspace.output("patch apply old p");
    assert_eq!(workspace.contents("old"), whole);
    workspace.assert_says("bundle new -o b", 0, stray);
    workspace.output("install b -o fresh");
    assert_eq!(workspace.contents("fresh"), whole);
}

#[test]
fn a_whole_pack_from_the_first_release_is_read_but_not_shipped() {
    let workspace = packs_from_the_first_release();
    workspace.assert_says("verify old", 0, "does not record its languages");
    assert!(
        workspace
            .output("info old")
            .starts_with("frozen for client, in en, ja")
    );
    assert_eq!(workspace.output("diff old new"), "");
    assert_eq!(workspace.output("compat old new"), "");
    for command in ["patch create old new -o p", "bundle old -o b"] {
        workspace.assert_says(command, 1, "rebuild it with this lorepack");
    }
}

#[test]
fn a_pack_from_the_first_release_may_have_lost_a_language() {
    let workspace = packs_from_the_first_release();
    remove(&workspace, "new/text.ja.lore");
    workspace.assert_says("diff old new", 0, "does not record whether it should");
}
