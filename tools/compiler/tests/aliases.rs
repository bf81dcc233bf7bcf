//! Aliases and readings: their settings, and the ways in which sources give them.

mod common;

use common::{Game, assert_contains, open};
use lorepack_compiler::Compiler;
use lorepack_compiler::texts::{ExportOptions, Survey};
use serde_json::{Value, json};

const NAME: &str = r#"name = { type = "text", from = "name_{lang}" }"#;
const LANGUAGES: &str = "[languages]\nfr = {}\nen = {}\nja = { code = \"jp\" }";
const NAMES: &str = "id,name_fr,name_en,name_jp\n1,Rat,Rat,鼠\n2,Hache,Axe,斧\n";

/// A game whose table `t` has `name`, and on line 10 the field `other` with these `settings`.
fn game(settings: &str, file: &str, content: &str) -> Game {
    let fields = format!("{NAME}\nother = {{ {settings} }}\n{LANGUAGES}");
    Game::table(&format!("{file:?}"), &fields).file(file, content)
}

fn with_catalog(game: Game, source: &str) -> Game {
    let catalogs = format!("[catalogs]\nmore = {source}\n[languages]");
    game.edited("[languages]", &catalogs)
}

/// The field `other` in French, English and Japanese, from a build that has no warning.
#[track_caller]
fn stored(game: &Game) -> Value {
    game.assert_problems(&[]);
    json!(["fr", "en", "ja"].map(|language| game.column_in("other", language)))
}

fn survey(game: &Game) -> Survey {
    Compiler::new(&game.0).survey_texts().unwrap()
}

#[test]
fn every_layout_of_aliases_gives_the_same_pack() {
    let in_columns = |settings: &str, french: &str| {
        let rows = format!(
            "id,name_fr,name_en,name_jp,aka_fr,aka_en\n1,Rat,Rat,鼠,{french},\n2,Hache,Axe,斧, ; ,Chopper\n"
        );
        let settings = format!(r#"alias_of = "name", from = "aka_{{lang}}"{settings}"#);
        game(&settings, "t.csv", &rows)
    };
    let plain = in_columns("", "Raton;Gros rat");
    let expected = json!([["Raton;Gros rat", null], [null, "Chopper"], [null, null]]);
    assert_eq!(stored(&plain), expected);

    let json_rows = r#"[
        {"id": 1, "name_fr": "Rat", "name_en": "Rat", "name_jp": "鼠",
         "other": ["Raton", null, "", "-", " Gros rat", "Raton"]},
        {"id": 2, "name_fr": "Hache", "name_en": "Axe", "name_jp": "斧",
         "other": {"fr": [], "en": ["Chopper"]}}
    ]"#;
    let yaml_rows = "\
- {id: 1, name_fr: Rat, name_en: Rat, name_jp: 鼠, other: [Raton, Gros rat]}
- {id: 2, name_fr: Hache, name_en: Axe, name_jp: 斧, other: {en: Chopper}}
";
    let joined = |settings: &str, rows: &str| {
        let settings = format!(r#"alias_of = "name", source = "aka.csv", join = "of", {settings}"#);
        game(&settings, "t.csv", NAMES).file("aka.csv", rows)
    };
    let by_id = |source: &str| {
        let settings = r#"alias_of = "name", catalog = "more", id = "aka_{id}""#;
        with_catalog(game(settings, "t.csv", NAMES), source)
    };
    let layouts = [
        in_columns(r#", type = "text?""#, " Raton ；； Gros rat ;Raton"),
        in_columns("", "\"Raton\r\nGros rat\n\""),
        in_columns(r#", separator = "|""#, "Raton | Gros rat|"),
        in_columns("", r#""[""Raton"", ""Gros rat""]""#),
        game(r#"alias_of = "name", null = ["-"]"#, "t.json", json_rows),
        game(r#"alias_of = "name""#, "t.yaml", yaml_rows),
        joined(
            r#"language = "in", order = "slot""#,
            "of,in,slot,other\n1,fr,2,Gros rat\n2,en,1,Chopper\n1,fr,1,Raton\n1,fr,3,\n",
        ),
        joined(
            r#"from = "{lang}""#,
            "of,fr,en\n1,Raton,\n2,,\n2,,Chopper\n1,Gros rat;Raton,\n",
        ),
        by_id(r#""aka/{lang}.json""#)
            .file("aka/fr.json", r#"{ "aka_1": ["Raton", null, "Gros rat"] }"#)
            .file("aka/en.json", r#"{ "aka_2": "Chopper" }"#),
        by_id(r#"{ path = "aka.csv", text = "{lang}" }"#)
            .edited("alias_of", "separator = \"/\", alias_of")
            .file(
                "aka.csv",
                "id,fr,en\naka_1,Raton/Gros rat,\naka_2,,Chopper\n",
            ),
        by_id(r#"{ path = "aka.json", text = "{lang}" }"#).file(
            "aka.json",
            r#"[{"id": "aka_1", "fr": ["Raton", "Gros rat"]}, {"id": "aka_2", "en": ["Chopper"]}]"#,
        ),
    ];
    let plain_files = plain.files().into_parts();
    for (index, layout) in layouts.iter().enumerate() {
        assert_eq!(stored(layout), expected, "layout {index}");
        assert!(layout.files().into_parts() == plain_files, "layout {index}");
    }
}

const KANA: &str = "\
id,name_fr,name_en,name_jp,kana_jp
1,Armure,Armour,鎧,よろい
2,Potion,Potion,ポーション,
3,Hache,Axe,斧,おの;ほう
";

#[test]
fn a_reading_in_one_language_sorts_that_language() {
    for from in [
        r#"{ ja = "kana_jp" }"#,
        r#"{ ja = ["yomi", "kana_jp"] }"#,
        r#""kana_{lang}""#,
    ] {
        let game = game(
            &format!(r#"reading_of = "name", from = {from}"#),
            "t.csv",
            KANA,
        );
        let none = [(); 3];
        assert_eq!(
            stored(&game),
            json!([none, none, ["よろい", null, "おの;ほう"]])
        );

        let pack = open(game.files()).with_language("ja").unwrap();
        let rows = pack.table("t").unwrap().all().sort("name").rows().unwrap();
        assert_eq!(rows.positions(), [2, 1, 0]);
    }
}

#[test]
fn aliases_fall_back_only_with_their_name() {
    let rows = "id,name_fr,name_en,name_jp,other\n1,Rat,Rat,,Raton\n2,Hache,,斧,Cognée\n";
    let expected = json!([["Raton", "Cognée"], [null, "Cognée"], ["Raton", null]]);
    assert_eq!(
        stored(&game(r#"alias_of = "name""#, "t.csv", rows)),
        expected
    );
}

#[test]
fn any_text_can_name_its_column_in_each_language() {
    let settings = r#"type = "text", from = { fr = "name_en", en = "name_fr" }"#;
    let expected = json!([["Rat", "Axe"], ["Rat", "Hache"], ["Rat", "Axe"]]);
    assert_eq!(stored(&game(settings, "t.csv", NAMES)), expected);
}

#[test]
fn a_column_that_is_named_must_exist() {
    let problems_with = |from: &str, expected: &str| {
        let settings = format!(r#"reading_of = "name", from = {from}"#);
        game(&settings, "t.csv", KANA).assert_problems(&[expected]);
    };
    problems_with(
        r#"{ ja = "yomi" }"#,
        "lorepack.toml:10:9: error: t.other: no row has `yomi`",
    );
    problems_with(
        r#"{ ja = "kana_jp", en = "sort_as" }"#,
        "lorepack.toml:10:9: warning: t.other: no row has `sort_as`, which `from` names",
    );
}

#[test]
fn wrong_settings_are_reported_at_their_place() {
    for (settings, expected) in [
        (
            r#"alias_of = "name", type = "list<text>""#,
            "10:37: error: t.other: found the type list<text>, expected text? or no `type`",
        ),
        (
            r#"reading_of = "name", type = "text""#,
            "10:39: error: t.other: found the type text, expected text? or no `type`",
        ),
        (
            r#"alias_of = "nmae""#,
            "10:9: error: t.other: `t` has no field `nmae`; did you mean `name`?",
        ),
        (
            r#"alias_of = "id""#,
            "10:9: error: t.other: `id` has type u32, expected text or text?",
        ),
        (
            r#"alias_of = "other""#,
            "10:9: error: t.other: `other` holds aliases itself",
        ),
        (
            "alias_of = true",
            "10:22: error: t.other: found true for `alias_of`, expected a string",
        ),
        (
            r#"alias_of = "name", reading_of = "name""#,
            "10:22: error: t.other: `alias_of` needs a field without `reading_of`",
        ),
        (
            r#"alias_of = "name", from = { jp = "kana" }"#,
            "10:39: error: t.other: `from` names `jp`, which is not one of the pack's languages",
        ),
        (
            r#"alias_of = "name", from = { ja = "kana_{lang}" }"#,
            "10:44: error: t.other: found \"kana_{lang}\" for `from`, expected a column or a path",
        ),
        (
            r#"alias_of = "name", from = { ja = [] }"#,
            "10:44: error: t.other: `from` needs a path at least",
        ),
        (
            r#"alias_of = "name", from = {}"#,
            "10:37: error: t.other: `from` needs a language at least",
        ),
        (
            r#"type = "u8", from = { ja = "kana" }"#,
            "10:31: error: t.other: `from` needs a text field to name languages",
        ),
        (
            r#"alias_of = "name", source = "a.csv", join = "of", duplicates = "last""#,
            "10:74: error: t.other: `duplicates` needs a field that takes one row",
        ),
        (
            r#"alias_of = "name", source = "a.csv", join = "of", language = "in", from = { ja = "a" }"#,
            "10:72: error: t.other: `language` needs a `from` that does not name languages",
        ),
    ] {
        game(settings, "t.csv", NAMES).assert_problems(&[&format!("lorepack.toml:{expected}")]);
    }

    let reading = || game(r#"reading_of = "name""#, "t.csv", NAMES);
    reading()
        .edited(
            "[languages]",
            "more = { reading_of = \"name\" }\n[languages]",
        )
        .assert_problems(&[
            "lorepack.toml:11:8: error: t.more: `name` already sorts by the reading `other`",
        ]);
    reading()
        .edited("key = \"id\"", "key = \"id\"\nsearch = [\"name\", \"other\"]")
        .assert_problems(&[
            "lorepack.toml:7:10: error: search of t: `other` holds the aliases or readings of `name`; searching that text already covers them",
        ]);
    reading()
        .edited(
            "[tables.t]",
            "targets = [\"client\", \"server\"]\n[tables.t]",
        )
        .edited("type = \"text\"", "type = \"text\", only = \"server\"")
        .assert_problems(&[
            "lorepack.toml:11:9: error: t.other: `client` gets this field, but not its text `name`",
        ]);
}

#[test]
fn an_entry_that_is_no_string_is_reported_at_its_place() {
    let rows = r#"[{"id": 1, "name_fr": "Rat", "name_en": "Rat", "name_jp": "鼠",
"other": ["Raton", {"a": 1},
["b"]]}]"#;
    game(r#"alias_of = "name""#, "t.json", rows).assert_problems(&[
        "t.json:2:20: error: t.other: found an object, expected a string",
        "t.json:3:1: error: t.other: found a list of 1, expected a string",
    ]);
}

#[test]
fn checks_apply_to_each_entry() {
    let settings = r#"alias_of = "name", pattern = "[a-z]+", unique = true, separator = "|""#;
    let rows = "id,name_fr,name_en,name_jp,other\n1,A,A,A,un|deux|un\n2,B,B,B,trois|deux|4\n";
    game(settings, "t.csv", rows).assert_problems(&[
        "t.csv:3:9: error: t.other: found \"deux\", expected a unique value",
        "t.csv:3:9: error: t.other: found \"4\", expected a match for the pattern [a-z]+",
    ]);
}

#[test]
fn a_struct_can_have_aliases() {
    let fields =
        "lines = \"list<line>\"\n[structs.line]\nsays = \"text\"\naka = { alias_of = \"says\" }";
    let rows =
        r#"[{"id": 1, "lines": [{"says": "Salut", "aka": ["Yo", "Hé"]}, {"says": "Adieu"}]}]"#;
    let game = Game::table("\"t.json\"", fields).file("t.json", rows);
    let expected = json!([[{"says": "Salut", "aka": "Yo;Hé"}, {"says": "Adieu", "aka": null}]]);
    assert_eq!(game.column("lines"), expected);
}

#[test]
fn aliases_are_inherited_only_with_their_text() {
    let fields = r#"name = "text"
kana = { reading_of = "name" }
aka = { alias_of = "name", source = "aka.csv", join = "of" }
cry = "cry"
[structs.cry]
says = "text"
aka = { alias_of = "says" }"#;
    let rows = "\
id,base,name,kana,cry.says,cry.aka
1,,Rat,ra,Couic,Iik
2,1,,,,
3,1,Souris,,Hi,
4,3,,,,Ho
5,2,,rat,Hu,Ha
";
    let game = Game::table("\"t.csv\"\ninherit = { from = \"base\" }", fields)
        .file("t.csv", rows)
        .file("aka.csv", "of,aka\n1,Raton\n");
    assert_eq!(game.column("kana"), json!(["ra", "ra", null, null, "rat"]));
    assert_eq!(
        game.column("aka"),
        json!(["Raton", "Raton", null, null, "Raton"])
    );
    let cries = game.column("cry");
    let cry_aliases = Value::from_iter((0..5).map(|row| cries[row]["aka"].clone()));
    assert_eq!(cry_aliases, json!(["Iik", "Iik", null, "Ho", "Ha"]));
}

#[test]
fn an_array_comes_from_the_first_file_that_has_it() {
    let settings = r#"alias_of = "name", catalog = "more", id = "{id}""#;
    let game = with_catalog(game(settings, "t.csv", NAMES), r#"["a.json", "b.json"]"#)
        .file("a.json", r#"{ "1": ["un"] }"#)
        .file("b.json", r#"{ "1": ["x", "y"], "2": ["deux", "double"] }"#);
    assert_eq!(stored(&game)[0], json!(["un", "deux;double"]));
    let survey = survey(&game);
    let findings = survey.findings(None).unwrap();
    let unused: Vec<&str> = findings.iter().map(|finding| finding.text).collect();
    assert_eq!(unused, ["1.0", "1.1"]);
}

#[test]
fn a_secret_cannot_reach_a_target_as_an_alias() {
    let rows =
        r#"[{"id": 1, "name_fr": "Rat", "name_en": "Rat", "name_jp": "鼠", "other": ["a", "b"]}]"#;
    let secret =
        "secret = { type = \"list<string>\", from = \"other\", only = \"server\" }\n[languages]";
    let game = game(r#"alias_of = "name""#, "t.json", rows)
        .edited(
            "[tables.t]",
            "targets = [\"client\", \"server\"]\n[tables.t]",
        )
        .edited("[languages]", secret);
    assert_contains(
        &game.check_messages().join("\n"),
        "t.secret is kept from `client`, but its value would reach `client` through t.other",
    );
}

/// A game with an alias field and a reading, whose texts are looked up in the pack's catalog.
fn game_for_translators() -> Game {
    let rows = r#"[
        {"id": 1, "name_fr": "Le Rat", "name_jp": "鼠", "other": ["Raton", "Gros rat"], "kana": "Rat"},
        {"id": 2, "name_fr": "Rat", "name_en": "Rodent", "name_jp": "鼠"}
    ]"#;
    with_catalog(
        game(r#"alias_of = "name""#, "t.json", rows),
        "\"{lang}.po\"",
    )
    .edited("name = \"test\"", "name = \"test\"\ncatalog = \"more\"")
    .edited("other =", "kana = { reading_of = \"name\" }\nother =")
}

#[test]
fn readings_are_not_for_translators_and_aliases_are_never_missing() {
    let survey = survey(&game_for_translators());
    let mut counts = Vec::new();
    for tally in survey.tallies(Some("en")).unwrap() {
        counts.push((tally.field.unwrap(), tally.texts, tally.missing));
    }
    assert_eq!(counts, [("name", 2, 1), ("other", 1, 0)]);

    let exported_ids = |only_missing| {
        let options = ExportOptions::default().missing(only_missing);
        let po = survey.export("en", options).unwrap().to_po();
        let ids = po.lines().filter_map(|line| line.strip_prefix("msgid "));
        ids.skip(1).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(exported_ids(false), r#""Le Rat" "Raton; Gros rat" "Rat""#);
    assert_eq!(exported_ids(true), r#""Le Rat""#);
}

#[test]
fn a_translator_can_send_back_any_number_of_aliases() {
    let game = game_for_translators();
    let exported = survey(&game)
        .export("en", ExportOptions::default())
        .unwrap()
        .to_po();
    let returned = exported
        .replace("Le Rat\"\nmsgstr \"\"", "Le Rat\"\nmsgstr \"The Rat\"")
        .replace(
            "Gros rat\"\nmsgstr \"\"",
            "Gros rat\"\nmsgstr \"Ratty; Big Rat; Vermin\"",
        );
    // This entry is for any text that says `Rat`, which a reading also does.
    let game = game.file("en.po", returned + "\nmsgid \"Rat\"\nmsgstr \"Rodent\"\n");
    assert_eq!(stored(&game)[1], json!(["Ratty;Big Rat;Vermin", null]));
    assert_eq!(game.column_in("kana", "en"), json!([null, null]));
}

#[test]
fn the_setting_alias_is_taken_for_alias_of() {
    Game::table(
        "\"t.csv\"",
        "name = \"text\"\nnick = { type = \"text?\", alias = \"name\" }",
    )
    .assert_fails_with("unknown setting `alias`; did you mean `alias_of`?");
}
