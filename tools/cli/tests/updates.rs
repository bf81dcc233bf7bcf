//! The commands that ship an update.

mod common;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use common::Workspace;
use serde_json::{Value, json};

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
        assert_eq!((outcome.status, &*outcome.stdout), (1, ""));
        assert!(
            outcome.stderr.contains("name one: client or server"),
            "{}",
            outcome.stderr
        );
    }
    assert!(!workspace.path().join("pack").exists());
    ["check testdata/game", "texts status testdata/game"]
        .iter()
        .for_each(|it| drop(workspace.output(it)));

    let has_chance = |target| {
        workspace
            .output(&format!("query testdata/game monster --target {target}"))
            .contains("chance")
    };
    assert_eq!((has_chance("client"), has_chance("server")), (false, true));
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
fn a_client_is_not_sent_the_servers_pack_by_a_slip() {
    let workspace = with_targets();
    workspace.output("build testdata/game -o pack --target client");
    assert!(
        workspace
            .output("info pack")
            .starts_with("sylvambre for client,")
    );
    assert_eq!(
        workspace
            .run("compat pack testdata/game --target server")
            .stdout,
        "pack: target client → server\n"
    );
    let outcome = workspace.run("patch create pack testdata/game --target server -o update");
    assert!(
        outcome.stderr.contains("stays within one target")
            && !workspace.path().join("update").exists()
    );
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
    assert!(
        workspace
            .output("info ship")
            .starts_with("sylvambre for server,")
    );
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
    let [client, server] = ["client", "server"].map(|target| {
        let info: Value = serde_json::from_str(&workspace.output(&format!(
            "info testdata/game --target {target} --format json"
        )))
        .unwrap();
        [&info["fingerprint"], &info["tables"][1]["fingerprint"]]
            .map(|it| it.as_str().unwrap().to_owned())
    });
    assert_eq!((&client, client[0].len()), (&server, 64));
    assert!(
        workspace
            .output("info testdata/game --target client")
            .contains(&client[0])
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
        "change": "changed", "subject": "value", "table": "item", "key": 1, "path": "name", "languages": ["en"],
        "old": "Fresh Resin", "new": "=1\u{9b}[2J", "breaks_clients": false,
    });
    assert_eq!(changes, json!([expected]));
    let narrowed = |tables| workspace.run(&format!("diff pack testdata/game --table {tables}"));
    assert_eq!(
        [narrowed("monster"), narrowed("monster,item")].map(|it| it.stdout.lines().count()),
        [0, 1]
    );
    assert!(narrowed("itme").stderr.contains("did you mean `item`?"));
    assert!(
        !workspace
            .output("diff pack testdata/game")
            .contains('\u{9b}')
    );
    assert!(
        workspace
            .output("diff pack testdata/game --format csv")
            .contains(",Fresh Resin,'=1")
    );
}

#[test]
fn compat_fails_with_the_breaking_changes_alone() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    workspace.edit("lorepack.toml", "\"epic\"]", "\"epic\", \"mythic\"]");
    assert_eq!(workspace.output("compat pack testdata/game"), "");
    workspace.edit("lorepack.toml", "points = \"u8\"", "points = \"u16\"");
    let outcome = workspace.run("compat pack testdata/game");
    assert_eq!(
        (outcome.status, &*outcome.stdout),
        (1, "achievement: field points u8 → u16\n")
    );
}

#[test]
fn a_patch_replaces_only_a_patch() {
    let workspace = Workspace::new();
    workspace.output("build testdata/game -o pack");
    let before = workspace.contents("pack");
    assert_eq!(
        workspace
            .run("patch create pack pack -o pack/data.lore")
            .status,
        1
    );
    assert_eq!(workspace.contents("pack"), before);
    (0..2).for_each(|_| drop(workspace.output("patch create pack pack -o update")));
    assert_eq!(
        workspace.run("patch apply pack pack/data.lore").stderr,
        "error: pack/data.lore: this is not a lorepack patch\n"
    );
}

#[test]
fn watching_keeps_the_last_good_pack_through_errors() {
    struct Running(std::process::Child);
    impl Drop for Running {
        fn drop(&mut self) {
            self.0.kill().and_then(|()| self.0.wait()).unwrap();
        }
    }
    let workspace = Workspace::new();
    let mut watcher = Running(
        workspace
            .command("build testdata/game -o pack --watch")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let mut lines = BufReader::new(watcher.0.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut next_round =
        || String::from_iter(lines.by_ref().take_while(|line| !line.contains("watching")));
    assert!(next_round().starts_with("built pack"));
    let (game, before) = (
        lorepack::Pack::read(workspace.path().join("pack")).unwrap(),
        workspace.contents("pack"),
    );

    workspace.edit("monsters.json", "\"level\": 5", "\"level\": five");
    assert!(next_round().contains("monsters.json"));
    assert!(workspace.contents("pack") == before && game.newer().unwrap().is_none());
    workspace.edit("monsters.json", "five", "6");
    assert!(next_round().starts_with("built pack"));
    let level = |pack: &lorepack::Pack| {
        pack.table("monster")?
            .get("sap-boar")?
            .unwrap()
            .get::<u16>("level")
    };
    assert_eq!(
        (
            level(&game).unwrap(),
            level(&game.newer().unwrap().unwrap()).unwrap()
        ),
        (5, 6)
    );
}
