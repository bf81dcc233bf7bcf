//! The commands that ship an update.

mod common;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use common::{Workspace, assert_contains};
use lorepack::Pack;
use serde_json::{Value, json};

/// The sample game with two targets, of which only the server gets the chances of drops.
fn with_targets() -> Workspace {
    let workspace = Workspace::new();
    workspace.edit(
        "lorepack.toml",
        "[languages]",
        "targets = [\"client\", \"server\"]\n[languages]",
    );
    workspace.edit(
        "lorepack.toml",
        "max = 100 }",
        "max = 100, only = [\"server\"] }",
    );
    workspace
}

#[test]
fn whatever_compiles_a_pack_needs_a_target() {
    let workspace = with_targets();
    for command in [
        "build testdata/game -o pack",
        "query testdata/game monster",
        "diff testdata/game testdata/game",
    ] {
        let outcome = workspace.run(command);
        assert_eq!(outcome.status, 1);
        assert_eq!(outcome.stdout, "");
        assert_contains(&outcome.stderr, "name one: client or server");
    }
    assert!(!workspace.path().join("pack").exists());
    workspace.output("check testdata/game");
    workspace.output("texts status testdata/game");

    let has_chance = |target| {
        workspace
            .output(&format!("query testdata/game monster --target {target}"))
            .contains("chance")
    };
    assert!(!has_chance("client"));
    assert!(has_chance("server"));
    workspace.output("build testdata/game -o pack --target server");
    assert_eq!(
        workspace.run("query pack monster --target client").status,
        2
    );
    assert_eq!(
        workspace.output("diff pack testdata/game --target client"),
        "pack: target server → client\nmonster: field drops.chance removed: f32\n"
    );
}

#[test]
fn a_client_is_not_sent_the_servers_pack_by_mistake() {
    let workspace = with_targets();
    workspace.output("build testdata/game -o pack --target client");
    let info = workspace.output("info pack");
    assert!(info.starts_with("sylvambre for client,"), "{info}");
    assert_eq!(
        workspace
            .run("compat pack testdata/game --target server")
            .stdout,
        "pack: target client → server\n"
    );
    let outcome = workspace.run("patch create pack testdata/game --target server -o update");
    assert_contains(&outcome.stderr, "stays within one target");
    assert!(!workspace.path().join("update").exists());
}

#[test]
fn a_build_replaces_another_targets_pack_only_when_told_to() {
    let workspace = with_targets();
    workspace.output("build testdata/game -o ship --target client");
    let client = workspace.contents("ship");
    for option in ["", "--watch"] {
        let command = format!("build testdata/game -o ship --target server {option}");
        workspace.assert_says(
            &command,
            1,
            "ship holds a pack for `client`, and this one is for `server`",
        );
        assert_eq!(workspace.contents("ship"), client);
    }
    workspace.output("build testdata/game -o ship --target server --replace-target");
    let info = workspace.output("info ship");
    assert!(info.starts_with("sylvambre for server,"), "{info}");
}

#[test]
fn having_no_target_counts_as_another_target() {
    let workspace = with_targets();
    workspace.copy("game", "plain");
    workspace.output("build plain -o first");
    workspace.assert_says(
        "build testdata/game -o first --target server",
        1,
        "holds a pack for no target",
    );
    workspace.output("build testdata/game -o second --target client");
    workspace.assert_says("build plain -o second", 1, "this one is for no target");

    for packs in ["first second", "second first"] {
        workspace.assert_says(
            &format!("patch create {packs} -o update"),
            1,
            "confirm it with --replace-target",
        );
        workspace.output(&format!("patch create {packs} -o update --replace-target"));
    }
}

#[test]
fn info_gives_the_fingerprints_that_targets_share() {
    let workspace = with_targets();
    let info = |target: &str| -> Value {
        let command = format!("info testdata/game --target {target} --format json");
        serde_json::from_str(&workspace.output(&command)).unwrap()
    };
    let client = info("client");
    let server = info("server");

    let of_pack = client["fingerprint"].as_str().unwrap();
    let of_table = client["tables"][1]["fingerprint"].as_str().unwrap();
    assert_eq!(of_pack.len(), 64);
    assert_eq!(server["fingerprint"], of_pack);
    assert_eq!(server["tables"][1]["fingerprint"], of_table);
    assert_contains(
        &workspace.output("info testdata/game --target client"),
        of_pack,
    );
}

#[test]
fn changes_print_as_data_and_texts_stay_text() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    assert_eq!(workspace.output("diff pack pack --format json"), "[]\n");
    workspace.edit("items.csv", "Fresh Resin", "=1\u{9b}[2J");
    let changes: Value =
        serde_json::from_str(&workspace.output("diff pack testdata/game --format json")).unwrap();
    let expected = json!({
        "change": "changed",
        "subject": "value",
        "table": "item",
        "key": 1,
        "path": "name",
        "languages": ["en"],
        "old": "Fresh Resin",
        "new": "=1\u{9b}[2J",
        "breaks_clients": false,
    });
    assert_eq!(changes, json!([expected]));
    let narrowed = |tables| workspace.run(&format!("diff pack testdata/game --table {tables}"));
    assert_eq!(narrowed("monster").stdout.lines().count(), 0);
    assert_eq!(narrowed("monster,item").stdout.lines().count(), 1);
    assert!(narrowed("itme").stderr.contains("did you mean `item`?"));

    let as_text = workspace.output("diff pack testdata/game");
    assert!(!as_text.contains('\u{9b}'));
    let as_csv = workspace.output("diff pack testdata/game --format csv");
    assert_contains(&as_csv, ",Fresh Resin,'=1");
}

#[test]
fn compat_fails_with_the_breaking_changes_alone() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    workspace.edit("lorepack.toml", "\"epic\"]", "\"epic\", \"mythic\"]");
    assert_eq!(workspace.output("compat pack testdata/game"), "");
    workspace.edit("lorepack.toml", "points = \"u8\"", "points = \"u16\"");
    let outcome = workspace.run("compat pack testdata/game");
    assert_eq!(outcome.status, 1);
    assert_eq!(outcome.stdout, "achievement: field points u8 → u16\n");
}

#[test]
fn a_patch_replaces_only_a_patch() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let before = workspace.contents("pack");
    let over_data = workspace.run("patch create pack pack -o pack/data.lore");
    assert_eq!(over_data.status, 1);
    assert_eq!(workspace.contents("pack"), before);

    // The second run replaces the patch that the first one wrote.
    workspace.output("patch create pack pack -o update");
    workspace.output("patch create pack pack -o update");
    assert_eq!(
        workspace.run("patch apply pack pack/data.lore").stderr,
        "error: pack/data.lore: this is not a lorepack patch\n"
    );
}

/// A process that is stopped when this is dropped, so that a failed test does not leave it running.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn boar_level(pack: &Pack) -> u16 {
    let monsters = pack.table("monster").unwrap();
    let boar = monsters.get("sap-boar").unwrap().unwrap();
    boar.get("level").unwrap()
}

#[test]
fn watching_keeps_the_last_good_pack_through_errors() {
    let workspace = Workspace::new();
    let mut command = workspace.command("build testdata/game -o pack --watch");
    let mut watcher = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let stderr = BufReader::new(watcher.0.stderr.take().unwrap());
    let mut lines = stderr.lines().map(Result::unwrap);
    // Gives what the next build prints, up to the line that says that it is watching again.
    let mut next_build = || -> String {
        lines
            .by_ref()
            .take_while(|line| !line.contains("watching"))
            .collect()
    };

    assert!(next_build().starts_with("built pack"));
    let first_pack = Pack::read(workspace.path().join("pack")).unwrap();
    let first_files = workspace.contents("pack");

    workspace.edit("monsters.json", "\"level\": 5", "\"level\": five");
    assert_contains(&next_build(), "monsters.json");
    assert!(workspace.contents("pack") == first_files);
    assert!(first_pack.newer().unwrap().is_none());

    workspace.edit("monsters.json", "five", "6");
    assert!(next_build().starts_with("built pack"));
    let second_pack = first_pack.newer().unwrap().unwrap();
    assert_eq!(boar_level(&first_pack), 5);
    assert_eq!(boar_level(&second_pack), 6);
}
