//! Targets in a manifest.

mod common;

use common::{Game, assert_contains};
use lorepack_compiler::{Compiled, Compiler, Failure};

fn game(rest: &str) -> Game {
    let table = "[tables.t]\nsource = \"t.csv\"\nkey = \"id\"\n[tables.t.fields]\nid = \"u32\"";
    Game::new(&format!(
        "targets = [\"client\", \"server\"]\n{table}\n{rest}"
    ))
}

fn build(game: &Game, target: &str) -> Result<Compiled, Failure> {
    Compiler::new(&game.0).target(target).compile()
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
    let plain = build(&game("").file("t.csv", "id\n1\n2\n"), "client").unwrap();
    for rows in ["1,5,Au nord\n2,6,Ici\n", "2,255,Là\n1,0,Là\n"] {
        let game = game(secrets).file("t.csv", format!("id,weight,hint\n{rows}"));
        let client = build(&game, "client").unwrap();
        let server = build(&game, "server").unwrap();
        assert_eq!(client.pack, plain.pack);
        assert_eq!(client.tables.len(), 1);
        assert_eq!(server.tables.len(), 2);
    }
}

#[test]
fn only_a_build_needs_a_target_and_each_checks_everything() {
    let game =
        game("weight = { type = \"u8\", only = \"server\" }").file("t.csv", "id,weight\n1,5\n");
    game.assert_problems(&[
        "lorepack.toml:4:11: error: the pack has targets, so a build must name one: client or \
         server",
    ]);
    assert!(Compiler::new(&game.0).check().is_ok());
    assert!(Compiler::new(&game.0).survey_texts().is_ok());
    assert!(Compiler::new(&game.0).target("both").check().is_err());

    let wrong_secret = game.file("t.csv", "id,weight\n1,heavy\n");
    assert!(build(&wrong_secret, "client").is_err());
}

#[test]
fn only_names_declared_targets() {
    Game::table("\"t.csv\"", "a = { type = \"u8\", only = \"server\" }").assert_problems(&[
        "lorepack.toml:9:5: error: t.a: `only` names `server`, which is not a target; the pack \
         declares no `targets`",
    ]);
    let fields = r#"a = { type = "u8", only = "Server" }
b = { type = "u8", only = [] }
c = { type = "u8", only = true }"#;
    let client_table = game(fields).edited("key =", "only = \"client\"\nkey =");
    let found = client_table.check_messages();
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
        game("").edited("\"server\"", "\"client\"").check_messages(),
        ["targets: `client` is listed twice"]
    );
    assert_eq!(
        game("")
            .edited("\"client\", \"server\"", "")
            .check_messages(),
        ["pack: `targets` needs a name at least"]
    );
}

const LEAK: &str = "what `client` gets of it here depends on values that are kept from `client`";
const LOOT: &str =
    "[structs.loot]\nlabel = \"string?\"\nchance = { type = \"u8?\", only = \"server\" }";

#[test]
fn a_secret_cannot_order_a_list_that_others_get() {
    let check = |settings: &str| {
        let join = r#"type = "list<loot>", source = "d.csv", join = "id""#;
        game(&format!("drops = {{ {join}, {settings} }}\n{LOOT}"))
            .file("t.csv", "id\n1\n")
            .file("d.csv", "id,label,chance\n1,a,9\n1,b,2\n")
            .check_messages()
    };
    assert_contains(
        &check("order = \"chance\"")[0],
        "would reach `client` through the `order` of t.drops",
    );
    for harmless in ["order = \"label\"", "order = \"chance\", only = \"server\""] {
        let found = check(harmless);
        assert!(found.is_empty(), "{harmless}: {found:?}");
    }

    // Here it is another field that makes the column secret.
    let fields = r#"
drops = { type = "list<string>", source = "d.csv", join = "id", order = "chance", from = "label" }
odds = { type = "list<u8>", source = "d.csv", join = "id", from = "chance", only = "server" }"#;
    let game = game(fields)
        .file("t.csv", "id\n1\n")
        .file("d.csv", "id,label,chance\n1,a,9\n");
    assert_contains(&game.check_messages()[0], "the `order` of t.drops");
}

#[test]
fn a_secret_cell_cannot_be_all_that_makes_a_struct_present() {
    let check = |field: &str, columns: &str, row: &str| {
        let game = game(&format!(
            "bonus = {field}\n{LOOT}\n[structs.outer]\ninner = \"loot\""
        ));
        let sheet = format!("id,{columns}.label,{columns}.chance\n1,{row}\n");
        game.file("t.csv", sheet).check_messages()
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
        let found = check(field, "bonus", row);
        assert!(found.is_empty(), "{field} {row}: {found:?}");
    }
}

/// Builds the client's pack with each of `secrets` in place of `?` in the source, where the field
/// `m` is declared as `field`. Some builds must be refused as leaks. The others must give the same
/// bytes.
#[track_caller]
fn assert_secret_never_shows(field: &str, file: &str, source: &str, secrets: [&str; 3]) {
    let mut packs = Vec::new();
    let mut failures = Vec::new();
    for secret in secrets {
        let mut game = game(&format!("m = {field}\n{LOOT}"))
            .edited("t.csv", file)
            .file(file, source.replace('?', secret));
        if source.contains("like") {
            let inherit = r#"inherit = { from = "like", append = "more", remove = "less" }"#;
            game = game.edited("key =", &format!("{inherit}\nkey ="));
        }
        match build(&game, "client") {
            Ok(compiled) => packs.push(compiled.pack),
            Err(failure) => failures.push(failure.to_string()),
        }
    }
    assert!(!packs.is_empty(), "nothing builds: {failures:?}");
    assert!(
        packs.iter().all(|pack| *pack == packs[0]),
        "the client's pack depends on the secret"
    );
    assert!(
        failures.iter().any(|failure| failure.contains(LEAK)),
        "no leak was reported: {failures:?}"
    );
}

#[test]
fn a_secret_in_a_document_never_shows_in_the_clients_pack() {
    let appending = r#"[
        { "id": 1, "m": [["x", 5]] },
        { "id": 2, "like": 1, "more": { "m": [["x", ?]] } }
    ]"#;
    let removing = appending.replace("more", "less");
    for source in [appending, &removing] {
        assert_secret_never_shows("\"list<loot>\"", "t.json", source, ["null", "5", "6"]);
    }

    assert_secret_never_shows(
        r#"{ type = "loot", from = "." }"#,
        "t.json",
        r#"[{ "id": 1, "label": "x" }, { "id": 2, "like": 1, ? }]"#,
        [r#""label": "x""#, r#""chance": 5"#, r#""chance": 6"#],
    );
}

#[test]
fn a_secret_in_a_sheet_never_shows_in_the_clients_pack() {
    for (field, source) in [
        (
            "\"map<string, loot>\"",
            "id,m.fire.label,m.fire.chance\n1,,?\n",
        ),
        (
            r#"{ type = "loot", from = ["x", "y"] }"#,
            "id,x.label,x.chance,y.label,y.chance\n1,,?,hello,\n",
        ),
        ("\"loot?\"", "id,like,m.label,m.chance\n1,,,\n2,1,,?\n"),
    ] {
        assert_secret_never_shows(field, "t.csv", source, ["", "5", "6"]);
    }
}
