//! XLIFF as a catalog and as an export. `exports.rs` follows an export through later edits.

mod common;

use std::fs;

use common::documents::looking_up;
use common::{Game, assert_contains};
use lorepack_compiler::Compiler;
use lorepack_compiler::texts::ExportOptions;
use serde_json::{Value, json};

fn version_1(language: &str, units: &str) -> String {
    format!(
        "<xliff version='1.2'><file original='ui' source-language='de' \
         target-language='{language}'><body>\n{units}\n</body></file></xliff>\n"
    )
}

fn version_2(units: &str) -> String {
    format!("<xliff version='2.0' srcLang='de' trgLang='fr'><file id='ui'>\n{units}</file></xliff>")
}

/// A game whose table has the units of a file as its rows.
fn units_of(content: &str) -> Game {
    Game::new(
        "[tables.t]\nsource = \"t.xlf\"\nkey = \"$row\"\n[tables.t.fields]\n\
         id = \"string\"\nsource = \"string\"\ntext = \"string?\"\nfuzzy = \"string?\"\n",
    )
    .file("t.xlf", content)
}

/// Each unit's id, source, text and fuzzy text.
fn rows(content: &str) -> Value {
    let records = units_of(content).records_in("t", "fr");
    let row = |unit: &Value| json!([unit["id"], unit["source"], unit["text"], unit["fuzzy"]]);
    records.as_array().unwrap().iter().map(row).collect()
}

/// A game in French and English, whose names have these French texts as their ids.
fn translated_game(names: &[&str]) -> Game {
    let mut rows = Vec::new();
    for (id, name) in names.iter().enumerate() {
        rows.push(json!({ "id": id, "name": name, "kind": "a <kind>" }));
    }
    let rest = "name = { type = \"text\", catalog = \"c\", context = \"kind\" }\n\
        [languages]\nfr = {}\nen = { fallback = \"fr\" }\n[catalogs]\nc = \"{lang}.xlf\"";
    Game::table("\"t.json\"", rest).file("t.json", json!(rows).to_string())
}

/// The English export, merged into `en.xlf` if that is there.
fn export(game: &Game) -> Result<String, String> {
    let survey = Compiler::new(&game.0).survey_texts().unwrap();
    let export = survey.export("en", ExportOptions::default()).unwrap();
    let file = match export.merged_into(&game.0.path().join("en.xlf")) {
        Ok(Some(merged)) => Ok(String::from_utf8(merged).unwrap()),
        Ok(None) => export.to_xliff(),
        Err(failure) => Err(failure),
    };
    file.map_err(|failure| failure.to_string())
}

#[test]
fn version_1_has_names_states_and_inline_codes() {
    let units = r#"<group><trans-unit id="1" resname="axe"><source>Axt</source>
        <target state="final"> Hache </target><alt-trans><target>Non</target></alt-trans></trans-unit></group>
        <trans-unit id="bow"><source>Bogen</source><target state="needs-review-l10n">Arc</target></trans-unit>
        <trans-unit id="cap"><source>Hut</source></trans-unit>
        <trans-unit id="codes"><source>x</source><target><bpt id="1">&lt;b></bpt><mrk mtype="term">a</mrk><ept id="1">&lt;/b></ept><x id="2" equiv-text="%s"/><g id="3">b</g><x id="4"/></target></trans-unit>"#;
    assert_eq!(
        rows(&version_1("fr", units)),
        json!([
            ["axe", "Axt", " Hache ", null],
            ["bow", "Bogen", null, "Arc"],
            ["cap", "Hut", null, null],
            [
                "codes",
                "x",
                r#"<b>a</b>%s<g id="3">b</g><x id="4"/>"#,
                null
            ],
        ])
    );
}

#[test]
fn version_2_has_segments_and_keeps_its_codes_apart() {
    let units = r#"<unit id="1" name="two">
          <segment><source>A.</source><target order="3">a.</target></segment>
          <ignorable><source> </source></ignorable>
          <segment state="final"><source>B.</source><target order="1">b.</target></segment></unit>
        <unit id="half"><segment><source>A</source><target>a</target></segment><segment><source>B</source></segment></unit>
        <unit id="new"><segment state="initial"><source>A</source><target>a</target></segment></unit>
        <unit id="codes"><originalData><data id="s">[b]</data><data id="e">[/b]</data></originalData>
          <segment><source>x</source><target><pc id="1" dataRefStart="s" dataRefEnd="e">a</pc><ph id="2" equiv="{0}"/><cp hex="1B"/></target></segment></unit>"#;
    assert_eq!(
        rows(&version_2(units)),
        json!([
            ["two", "A. B.", "b. a.", null],
            ["half", "AB", null, "aB"],
            ["new", "A", null, "a"],
            ["codes", "x", "[b]a[/b]{0}\u{1b}", null],
        ])
    );
}

#[test]
fn a_catalog_must_be_in_its_language_unless_its_sources_are_read() {
    let file = version_1(
        "it",
        "<trans-unit id='a'><source>Hache</source><target>Ascia</target></trans-unit>",
    );
    looking_up("\"{lang}.xlf\"", &["a"])
        .file("fr.xlf", &file)
        .assert_fails_with("this file is read for fr");
    let sources =
        looking_up("{ path = \"it.xliff\", text = \"source\" }", &["a"]).file("it.xliff", &file);
    assert_eq!(sources.column("name"), json!(["Hache"]));
}

#[test]
fn mistakes_are_placed() {
    let many_codes = format!(
        "<unit id='a'><originalData><data id='d'>{}</data></originalData><segment><source>{}</source></segment></unit>",
        "x".repeat(10_000),
        "<ph dataRef='d'/>".repeat(1000)
    );
    units_of(&version_2(&many_codes)).assert_fails_with("limit of 16 times a unit's size");
    for (content, problem) in [
        (
            "<root/>".to_owned(),
            "1:1: error: found `<root>`, expected `<xliff>`",
        ),
        (
            version_1("fr", "<trans-unit id='a'/>"),
            "2:1: error: found no `<source>`",
        ),
        (
            version_1(
                "fr",
                "<trans-unit id='a'><source/><target/>\n<target/></trans-unit>",
            ),
            "3:1: error: found `<target>` twice",
        ),
    ] {
        units_of(&content).assert_problems(&[&format!("t.xlf:{problem}")]);
    }
}

#[test]
fn any_text_comes_back_from_an_export_as_it_was() {
    let names = [
        " <b>\"a\" & 'b'</b> ]]> ",
        "un\n\tdeux\r\n\u{85}",
        "<x id=\"1\"/>&amp;🐉",
    ];
    let game = translated_game(&names);
    let mut file = String::new();
    // A translator copies each source to its target, and adds a mark.
    for (index, part) in export(&game).unwrap().split("<source>").enumerate() {
        if index == 0 {
            file += part;
            continue;
        }
        let (source, _) = part.split_once("</source>").unwrap();
        file += "<source>";
        file += &part.replace("<target>", &format!("<target>{source}!"));
    }
    let game = game.file("en.xlf", file.replace('\n', "\r\n"));
    assert_eq!(
        game.column_in("name", "en"),
        json!(names.map(|name| format!("{name}!")))
    );
}

#[test]
fn a_control_character_can_be_in_a_text_but_not_in_an_id() {
    let game = translated_game(&["\u{1b}[1mArc"]);
    assert_contains(
        &export(&game).unwrap_err(),
        "whose control character XLIFF cannot hold",
    );
    let by_id = "from = \"name\", id = \"n{id}\"";
    let file = export(&game.edited("context = \"kind\"", by_id)).unwrap();
    assert_eq!(rows(&file), json!([["n0", "\u{1b}[1mArc", null, null]]));
}

#[test]
fn an_export_over_a_catalog_only_adds_to_it() {
    let own = "<!-- Ours. --><trans-unit id='7' resname='Arc'><source>Arc</source>\
        <target state='final'><ph id='1'>%s</ph> bow</target><note>Short.</note></trans-unit>\n\
        <trans-unit id='gone'><source>Vieux</source><target>Old</target></trans-unit>";
    let game = translated_game(&["Arc", "Dé"])
        .edited(", context = \"kind\"", "")
        .file("en.xlf", version_1("en", own));
    let merged = export(&game).unwrap();
    let note = merged.find("\n        <note from").unwrap()..merged.find("</trans-unit>").unwrap();
    assert_contains(&merged.replacen(&merged[note], "", 1), own);
    assert_eq!(rows(&merged)[2], json!(["Dé", "Dé", null, null]));

    fs::write(game.0.path().join("en.xlf"), &merged).unwrap();
    assert_eq!(export(&game).unwrap(), merged);
    let game = game.file("en.xlf", version_2("").replace("'fr'", "'en'"));
    assert_contains(&export(&game).unwrap_err(), "not in version 1.2");
}
