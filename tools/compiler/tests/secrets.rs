//! A value that one field keeps from a target does not reach it through another.

mod common;

use common::{Game, assert_contains};
use lorepack_compiler::Compiler;
use lorepack_compiler::texts::ExportOptions;

const LOOT: &str = r#"[{ "id": 1, "kind": "boss", "loot": { "item": "axe", "chance": 0.0137 } }]"#;
const CHANCE: &str = r#"chance = { type = "f64", from = "loot.chance", only = "server" }"#;

fn game(file: &str, content: &str, rest: &str) -> Game {
    let table =
        format!("[tables.t]\nsource = {file:?}\nkey = \"id\"\n[tables.t.fields]\nid = \"u32\"");
    Game::new(&format!(
        "targets = [\"client\", \"server\"]\n{table}\n{rest}"
    ))
    .file(file, content)
}

/// Checks that the game's only problem is that `secret` reaches the client through `way`.
#[track_caller]
fn assert_leaks(game: &Game, secret: &str, way: &str) {
    let expected = format!(
        "{secret} is kept from `client`, but its value would reach `client` through {way};"
    );
    let found = game.check_messages();
    assert_eq!(found.len(), 1, "{found:?}");
    assert!(found[0].starts_with(&expected), "{found:?}");
}

#[track_caller]
fn assert_builds(game: &Game) {
    let found = game.check_messages();
    assert!(found.is_empty(), "{found:?}");
}

#[test]
fn a_secret_does_not_leak_through_another_field_of_its_table() {
    for (field, way) in [
        ("loot = \"json\"", "t.loot"),
        ("all = { type = \"json\", from = \".\" }", "t.all"),
        ("loot = \"map<string, string>\"", "t.loot.value"),
        (
            "odds = { type = \"string\", from = \"loot.chance\" }",
            "t.odds",
        ),
        (
            "loot = \"loot\"\n[structs.loot]\nchance = \"f32\"",
            "t.loot.chance",
        ),
    ] {
        assert_leaks(
            &game("t.json", LOOT, &format!("{CHANCE}\n{field}")),
            "t.chance",
            way,
        );
    }
    let item = r#"item = { type = "string", from = "loot.item" }"#;
    assert_builds(&game("t.json", LOOT, &format!("{CHANCE}\n{item}")));
}

#[test]
fn all_that_a_secret_fields_paths_lead_to_is_secret() {
    let alternatives = r#"a = { type = "string", from = ["kind", "loot.item"], only = "server" }"#;
    assert_leaks(
        &game("t.json", LOOT, &format!("{alternatives}\nloot = \"json\"")),
        "t.a",
        "t.loot",
    );
    let part = r#"loot = { type = "loot", only = "server" }
b = { type = "json", from = "loot.chance" }
[structs.loot]
item = "string""#;
    assert_leaks(&game("t.json", LOOT, part), "t.loot", "t.b");
}

#[test]
fn a_secret_column_does_not_leak_under_another_spelling() {
    let secret = "secret = { type = \"u32\", from = \"resist.secret\", only = \"server\" }";
    let sheet = |field: &str| {
        game(
            "t.csv",
            "id,resist.fire,Resist.secret\n1,5,777\n",
            &format!("{secret}\n{field}"),
        )
    };
    assert_leaks(
        &sheet("resist = \"map<string, u32>\""),
        "t.secret",
        "t.resist.value",
    );
    assert_leaks(
        &sheet("x = { type = \"u32\", from = \"RESIST.SECRET\" }"),
        "t.secret",
        "t.x",
    );
}

#[test]
fn a_secret_does_not_leak_through_another_table_or_a_join() {
    let other = "[tables.u]\nsource = \"d/../t.json\"\nkey = \"$row\"\nfields.loot = \"json\"";
    assert_leaks(
        &game("t.json", LOOT, &format!("{CHANCE}\n{other}")).file("d/x", ""),
        "t.chance",
        "u.loot",
    );
    let joined =
        "odds = { type = \"f32\", source = \"t.json\", join = \"id\", from = \"loot.chance\" }";
    assert_leaks(
        &game("t.json", LOOT, &format!("{CHANCE}\n{joined}")),
        "t.chance",
        "t.odds",
    );
    let server_table = r#"loot = "json"
[tables.u]
source = "t.json"
key = "id"
only = "server"
fields = { id = "ref<t>", chance = { type = "f64", from = "loot.chance" } }"#;
    assert_leaks(&game("t.json", LOOT, server_table), "u.chance", "t.loot");
}

#[test]
fn tables_over_other_rows_of_one_file_share_nothing() {
    let server_table = r#"name = "string"
[tables.u]
source = { path = "t.csv", where.kind = "trap" }
key = "id"
only = "server"
fields = { id = "u32", name = "string", kind = "string" }"#;
    let game = game(
        "t.csv",
        "id,kind,name\n1,item,Axe\n2,trap,Pit\n",
        server_table,
    );
    assert_builds(&game.edited(
        "source = \"t.csv\"",
        "source = { path = \"t.csv\", where.kind = \"item\" }",
    ));
}

#[test]
fn a_secret_does_not_decide_a_where_or_a_texts_id() {
    let kind = "kind = { type = \"string\", only = \"server\" }";
    let selected = game("t.json", LOOT, kind)
        .edited("\"t.json\"", "{ path = \"t.json\", where.kind = \"boss\" }");
    assert_leaks(&selected, "t.kind", "the `where` of t");
    let title =
        "title = { type = \"text\", catalog = \"c\", id = \"{kind}\" }\n[catalogs]\nc = \"c.json\"";
    let titled =
        game("t.json", LOOT, &format!("{kind}\n{title}")).file("c.json", r#"{ "boss": "Chef" }"#);
    assert_leaks(&titled, "t.kind", "the `id` of t.title");
}

#[test]
fn a_secret_text_does_not_leak_through_a_table_of_its_catalog() {
    let rest = r#"note = { type = "text", catalog = "c", id = "note_{id}", only = "server" }
[catalogs]
c = "c.json"
[tables.ui]
source = { path = "c.json", rows = "**" }
key = "id"
fields.id = { type = "string", from = "$key" }
fields.text = { type = "text", catalog = "c", id = "{$key}" }"#;
    assert_leaks(
        &game("t.json", LOOT, rest).file("c.json", r#"{ "note_1": "Faille" }"#),
        "t.note",
        "ui.text",
    );
}

#[test]
fn two_texts_that_say_the_same_can_share_a_translation() {
    let rest = r#"a = { type = "text", catalog = "c" }
b = { type = "text", catalog = "c", only = "server" }
[languages]
fr = {}
en = {}
[catalogs]
c = "{lang}.json""#;
    assert_builds(
        &game("t.csv", "id,a,b\n1,Oui,Oui\n", rest).file("en.json", r#"{ "Oui": "Yes" }"#),
    );
}

#[test]
fn members_of_one_json_cell_are_told_apart() {
    let sheet = |rest: &str| {
        let fields = format!(
            r#"loot = "loot"
{rest}
[structs.loot]
count = "u8"
chance = {{ type = "u8", only = "server" }}"#
        );
        game(
            "t.csv",
            "id,loot\n1,\"{\"\"count\"\":5,\"\"chance\"\":5}\"\n",
            &fields,
        )
    };
    assert_builds(&sheet(""));
    assert_leaks(
        &sheet("raw = { type = \"string\", from = \"loot\" }"),
        "t.loot.chance",
        "t.raw",
    );
    assert_leaks(
        &sheet("").edited(
            "count = \"u8\"",
            "odds = { type = \"u8\", from = \"chance\" }",
        ),
        "t.loot.chance",
        "t.loot.odds",
    );
}

#[test]
fn the_manifest_can_say_that_a_value_is_no_secret() {
    assert_builds(&game(
        "t.json",
        LOOT,
        &format!("{CHANCE}\nloot = {{ type = \"json\", allow = \"secret-column\" }}"),
    ));
    let on_the_secret = CHANCE.replace(" }", ", allow = \"secret-column\" }");
    assert_builds(&game(
        "t.json",
        LOOT,
        &format!("{on_the_secret}\nloot = \"json\""),
    ));
}

#[test]
fn an_export_needs_a_target_and_has_only_its_texts() {
    let rest = r#"name = "text"
note = { type = "text", only = "server" }
tip = "tip"
[structs.tip]
level = "u8"
hint = { type = "text", only = "server" }
[tables.u]
source = "u.csv"
key = "$row"
only = "server"
fields.line = "text""#;
    let game = game(
        "t.csv",
        "id,name,note,tip.hint,tip.level\n1,Arc,Secret 1,Secret 2,3\n",
        rest,
    )
    .file("u.csv", "line\nSecret 3\n");
    let export = |compiler: Compiler<'_>| {
        compiler
            .survey_texts()
            .unwrap()
            .export("fr", ExportOptions::default())
            .map(|export| export.to_po())
    };
    let refusal = export(Compiler::new(&game.0)).unwrap_err();
    assert_contains(&refusal.to_string(), "an export must name");

    let for_target = |target| export(Compiler::new(&game.0).target(target)).unwrap();
    let for_client = for_target("client");
    assert_contains(&for_client, "Arc");
    assert!(!for_client.contains("Secret"), "{for_client}");
    assert_eq!(for_target("server").matches("msgid \"Secret").count(), 3);
}

const DROPS: &str = r#"[{ "id": 1, "d": [{ "k": "boss", "i": 1 }, { "k": "rat", "i": 2 }] }]"#;
const KINDS: &str = r#"k = { type = "list<string>", from = "d[*].k", only = "server" }"#;

#[test]
fn a_secret_does_not_leak_through_a_condition_in_a_path() {
    let chosen = r#"a = { type = "list<u32>", from = "d[k=boss].i" }"#;
    let leaking = game("t.json", DROPS, &format!("{KINDS}\n{chosen}"));
    assert_leaks(&leaking, "t.k", "the `from` of t.a");
    assert_builds(&leaking.edited("[k=boss]", "[*]"));

    let rows = game(
        "t.json",
        LOOT,
        r#"kind = { type = "string", only = "server" }"#,
    );
    let rows = rows.edited("\"t.json\"", r#"{ path = "t.json", rows = "[kind=boss]" }"#);
    assert_leaks(&rows, "t.kind", "the `rows` of t");
}

#[test]
fn a_secret_does_not_leak_through_a_later_match_of_where() {
    let secret = r#"k = { type = "string", from = "d[1].k", only = "server" }"#;
    let source = r#"{ path = "t.json", where = { "d[*].k" = "rat" } }"#;
    let game = game("t.json", DROPS, secret).edited("\"t.json\"", source);
    assert_leaks(&game, "t.k", "the `where` of t");
}

#[test]
fn a_secret_does_not_leak_through_another_languages_file() {
    for (fields, secret) in [
        (
            r#"s = { type = "string", from = "s.x", only = "server" }"#,
            "t.s",
        ),
        (
            "s = \"s\"\n[structs.s]\nx = { type = \"string\", only = \"server\" }",
            "t.s.x",
        ),
    ] {
        let name = r#"n = { type = "text", from = { fr = "n", en = "s.x" } }"#;
        let rest = format!("{name}\n{fields}\n[languages]\nfr = {{}}\nen = {{}}");
        // Only the English file has a value in the secret column.
        let game = game("fr.csv", "id,n,s.x\n1,a,\n", &rest)
            .edited("fr.csv", "{lang}.csv")
            .edited("\"string\"", "\"string?\"")
            .file("en.csv", "id,n,s.x\n1,b,hidden\n");
        assert_leaks(&game, secret, "t.n");
    }
}

#[test]
fn a_ref_does_not_go_by_a_secret_field() {
    for (ty, cell) in [("ref<t>", "axe"), ("map<ref<t>, u8>", "axe=1")] {
        let fields = format!(
            "code = {{ type = \"string\", only = \"server\" }}\n\
             r = {{ type = \"{ty}\", by = \"code\" }}"
        );
        let game = || game("t.csv", &format!("id,code,r\n1,axe,{cell}\n"), &fields);
        assert_leaks(&game(), "t.code", "the `by` of t.r");
        assert_builds(&game().edited("by =", "only = \"server\", by ="));
        assert_builds(&game().edited("by =", "allow = [\"secret-column\"], by ="));
        assert_builds(&game().edited("only =", "allow = [\"secret-column\"], only ="));
    }
}
