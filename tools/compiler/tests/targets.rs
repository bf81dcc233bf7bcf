//! Targets in a manifest.

mod common;

use common::Game;
use lorepack_compiler::{Compiler, PackFiles};

fn game(rest: &str) -> Game {
    let table = "[tables.t]\nsource = \"t.csv\"\nkey = \"id\"\n[tables.t.fields]\nid = \"u32\"";
    Game::new(&format!(
        "targets = [\"client\", \"server\"]\n{table}\n{rest}"
    ))
}

fn build(game: &Game, target: &str) -> PackFiles {
    Compiler::new(&game.0)
        .target(target)
        .compile()
        .unwrap()
        .pack
}

/// What a check finds, without the places.
fn problems(game: &Game) -> Vec<String> {
    let found = Compiler::new(&game.0)
        .check()
        .map_or_else(|it| it.diagnostics, |it| it.diagnostics);
    found.into_iter().map(|problem| problem.message).collect()
}

#[test]
fn a_client_gets_what_a_manifest_without_the_secrets_would_give() {
    let secrets = r#"weight = { type = "u8", only = "server" }
hint = { type = "text", only = ["server"] }
[tables.spawn]
source = "t.csv"
key = "$row"
only = ["server"]
fields = { id = "ref<t>" }"#;
    let plain = build(&game("").file("t.csv", "id\n1\n2\n"), "client");
    for rows in ["1,5,Au nord\n2,6,Ici\n", "2,255,Là\n1,0,Là\n"] {
        let game = game(secrets).file("t.csv", format!("id,weight,hint\n{rows}"));
        assert_eq!(build(&game, "client"), plain);
        let tables = |target| {
            Compiler::new(&game.0)
                .target(target)
                .compile()
                .unwrap()
                .tables
                .len()
        };
        assert_eq!((tables("client"), tables("server")), (1, 2));
    }
}

#[test]
fn only_a_build_needs_a_target_and_each_checks_everything() {
    let game =
        game("weight = { type = \"u8\", only = \"server\" }").file("t.csv", "id,weight\n1,5\n");
    game.assert_problems(&[
        "lorepack.toml:4:11: error: the pack has targets, so a build must name one: client or server",
    ]);
    assert!(
        Compiler::new(&game.0).check().is_ok() && Compiler::new(&game.0).survey_texts().is_ok()
    );
    assert!(Compiler::new(&game.0).target("both").check().is_err());
    assert!(
        Compiler::new(&game.file("t.csv", "id,weight\n1,heavy\n").0)
            .target("client")
            .compile()
            .is_err()
    );
}

#[test]
fn only_names_declared_targets() {
    Game::table("\"t.csv\"", "a = { type = \"u8\", only = \"server\" }").assert_problems(&[
        "lorepack.toml:9:5: error: t.a: `only` names `server`, which is not a target; the pack declares no `targets`",
    ]);
    let fields = "a = { type = \"u8\", only = \"Server\" }\nb = { type = \"u8\", only = [] }\nc = { type = \"u8\", only = true }";
    let found = problems(&game(fields).edited("key =", "only = \"client\"\nkey ="));
    for expected in [
        "did you mean `server`?",
        "names no target that gets its table",
        "b: `only` needs a target",
        "found true for `only`",
    ] {
        assert!(
            found.iter().any(|problem| problem.contains(expected)),
            "{expected}: {found:?}"
        );
    }
    assert_eq!(
        problems(&game("").edited("\"server\"", "\"client\"")),
        ["targets: `client` is listed twice"]
    );
    assert_eq!(
        problems(&game("").edited("\"client\", \"server\"", "")),
        ["pack: `targets` needs a name at least"]
    );
}

const LEAK: &str = "what `client` gets of it here depends on values that are kept from `client`";
const LOOT: &str =
    "[structs.loot]\nlabel = \"string?\"\nchance = { type = \"u8?\", only = \"server\" }";

#[test]
fn a_secret_cannot_order_a_list_that_others_get() {
    let joined = |settings: &str| {
        let field = format!(
            "drops = {{ type = \"list<loot>\", source = \"d.csv\", join = \"id\", {settings} }}\n{LOOT}"
        );
        problems(
            &game(&field)
                .file("t.csv", "id\n1\n")
                .file("d.csv", "id,label,chance\n1,a,9\n1,b,2\n"),
        )
    };
    assert!(
        joined("order = \"chance\"")[0]
            .contains("would reach `client` through the `order` of t.drops")
    );
    assert_eq!(
        [
            joined("order = \"label\""),
            joined("order = \"chance\", only = \"server\"")
        ],
        [[""; 0]; 2]
    );
    let beside = "order = \"chance\", from = \"label\" }\nodds = { type = \"list<u8>\", source = \"d.csv\", join = \"id\", from = \"chance\", only = \"server\"";
    let found = game(&format!(
        "drops = {{ type = \"list<string>\", source = \"d.csv\", join = \"id\", {beside} }}"
    ));
    assert!(
        problems(
            &found
                .file("t.csv", "id\n1\n")
                .file("d.csv", "id,label,chance\n1,a,9\n")
        )[0]
        .contains("the `order` of t.drops")
    );
}

#[test]
fn a_secret_cell_cannot_be_all_that_makes_a_struct_present() {
    let check = |field: &str, columns: &str, row: &str| {
        let game = game(&format!(
            "bonus = {field}\n{LOOT}\n[structs.outer]\ninner = \"loot\""
        ));
        problems(&game.file(
            "t.csv",
            format!("id,{columns}.label,{columns}.chance\n1,{row}\n"),
        ))
    };
    assert!(check("\"loot?\"", "bonus", ",5")[0].contains(LEAK));
    assert!(check("\"outer?\"", "bonus.inner", ",5")[0].contains(LEAK));
    assert!(check("{ type = \"loot\", default = [\"x\"] }", "bonus", ",5")[0].contains(LEAK));
    let secret = "{ type = \"loot?\", only = \"server\" }";
    for (field, row) in [
        ("\"loot?\"", "a,5"),
        ("\"loot?\"", ","),
        ("\"loot\"", ",5"),
        (secret, ",5"),
    ] {
        assert_eq!(check(field, "bonus", row), [""; 0], "{field} {row}");
    }
}

/// Each source is built with several secrets in place of `?`. Those that build must give the client
/// the same bytes.
#[test]
fn however_a_source_uses_a_secret_it_never_shows() {
    let heirs = |parent: &str, child: &str| {
        format!(r#"[{{ "id": 1, {parent} }}, {{ "id": 2, "like": 1, {child} }}]"#)
    };
    let cases = [
        (
            "\"list<loot>\"",
            heirs(r#""m": [["x", 5]]"#, r#""more": { "m": [["x", ?]] }"#),
        ),
        (
            "\"list<loot>\"",
            heirs(r#""m": [["x", 5]]"#, r#""less": { "m": [["x", ?]] }"#),
        ),
        (
            "{ type = \"loot\", from = \".\" }",
            heirs(r#""label": "x""#, "?"),
        ),
        (
            "\"map<string, loot>\"",
            "id,m.fire.label,m.fire.chance\n1,,?\n".to_owned(),
        ),
        (
            "{ type = \"loot\", from = [\"x\", \"y\"] }",
            "id,x.label,x.chance,y.label,y.chance\n1,,?,hello,\n".to_owned(),
        ),
        (
            "\"loot?\"",
            "id,like,m.label,m.chance\n1,,,\n2,1,,?\n".to_owned(),
        ),
    ];
    for (field, source) in cases {
        let (name, secrets) = match source.starts_with('[') {
            true if field.contains("from") => (
                "t.json",
                ["\"label\": \"x\"", "\"chance\": 5", "\"chance\": 6"],
            ),
            true => ("t.json", ["null", "5", "6"]),
            false => ("t.csv", ["", "5", "6"]),
        };
        let outcomes = secrets.map(|secret| {
            let inherit =
                "inherit = { from = \"like\", append = \"more\", remove = \"less\" }\nkey =";
            let game = game(&format!("m = {field}\n{LOOT}")).edited("t.csv", name);
            let game = if source.contains("like") {
                game.edited("key =", inherit)
            } else {
                game
            };
            let game = game.file(name, source.replace('?', secret));
            Compiler::new(&game.0)
                .target("client")
                .compile()
                .map(|it| it.pack)
                .map_err(|it| it.to_string())
        });
        let packs = Vec::from_iter(outcomes.iter().flatten());
        assert!(
            !packs.is_empty() && packs.iter().all(|pack| pack == &packs[0]),
            "{field}: {outcomes:?}"
        );
        assert!(
            outcomes
                .iter()
                .any(|it| it.as_ref().is_err_and(|it| it.contains(LEAK))),
            "{field}: {outcomes:?}"
        );
    }
}
