//! The status of translations, and files that go to a translator and come back.

mod common;

use std::io::Cursor;

use calamine::Reader;
use common::Game;
use lorepack_compiler::Compiler;
use lorepack_compiler::texts::{ExportOptions, Survey};
use serde_json::json;

const FIELDS: &str = r#"name = { type = "text", from = "name_{lang}" }
hint = { type = "text?", catalog = "main" }
label = { type = "text", catalog = "ids", id = "label_{id}" }
[languages]
fr = {}
en = {}
de = {}
[catalogs]
main = ["{lang}.po", "back/{lang}.po", "back/{lang}.xlsx"]
ids = ["{lang}.json", "back/{lang}.po", "back/{lang}.xlsx"]"#;
const AWKWARD: &str = " =1+1 \"a\" \\ \t\u{1}_x000D_\r\n#, fuzzy\nmsgid \"琥珀\"\n";

fn game() -> Game {
    let rows = json!([
        { "id": 1, "name_fr": "Arc", "name_en": "Bow", "hint": "{count} restants" },
        { "id": 2, "name_fr": "Arc", "hint": "Lourd" },
        { "id": 3, "name_fr": AWKWARD, "hint": "Lourd" },
        { "id": 4, "name_fr": "1.0" },
    ]);
    let po = "msgid \"{count} restants\"\nmsgstr \"{n} left\"\n#, fuzzy\nmsgid \"Lourd\"\nmsgstr \"Hevy\"\nmsgid \"Ancien\"\nmsgstr \"Old\"\n";
    (Game::table("\"t.json\"", FIELDS).edited("name = \"test\"", "name = \"test\"\ncatalog = \"main\""))
        .file("t.json", rows.to_string())
        .file("en.po", po)
        .file("fr.json", r#"{ "label_1": "Un", "label_2": "Deux", "label_3": "Trois", "label_4": "Quatre\nlignes" }"#)
        .file("en.json", r#"{ "label_1": "One" }"#)
}

fn survey(game: &Game) -> Survey {
    Compiler::new(&game.0).survey_texts().unwrap()
}

#[test]
fn the_status_counts_by_language_and_field() {
    let survey = survey(&game());
    let tallies = survey.tallies(None).unwrap().into_iter();
    let tallies = tallies.map(|it| {
        (
            it.language,
            it.field,
            [it.texts, it.missing, it.fuzzy, it.placeholders, it.unused],
        )
    });
    let expected = [
        ("en", Some("name"), [4, 3, 0, 0, 0]),
        ("en", Some("hint"), [3, 0, 2, 1, 0]),
        ("en", Some("label"), [4, 3, 0, 0, 0]),
        ("en", None, [0, 0, 0, 0, 1]),
        ("de", Some("name"), [4, 4, 0, 0, 0]),
        ("de", Some("hint"), [3, 3, 0, 0, 0]),
        ("de", Some("label"), [4, 4, 0, 0, 0]),
    ];
    assert_eq!(Vec::from_iter(tallies), expected);

    let findings = survey.findings(Some("en")).unwrap();
    let [first, .., last] = &findings[..] else {
        panic!()
    };
    assert_eq!(
        ([first.table, first.field, first.key], first.detail.as_str()),
        (["t", "hint", "1"].map(Some), "lacks {count}; adds {n}")
    );
    assert!(
        first.location.to_string().ends_with("en.po:2:1")
            && last.location.to_string().ends_with("en.po:6:1")
    );
    assert_eq!(
        (findings.len(), last.kind.name(), last.text),
        (10, "unused", "Ancien")
    );
    assert!(
        survey
            .tallies(Some("eng"))
            .unwrap_err()
            .to_string()
            .contains("no language `eng`; did you mean `en`?")
    );
}

#[test]
fn an_export_has_each_entry_once() {
    let survey = survey(&game());
    let export = |missing, catalog: Option<&str>| {
        let options = ExportOptions::default().missing(missing);
        survey
            .export("en", catalog.map_or(options, |name| options.catalog(name)))
            .unwrap()
    };
    assert_eq!(
        [
            export(false, None).len(),
            export(true, None).len(),
            export(true, Some("ids")).len()
        ],
        [10, 7, 3]
    );
    assert_eq!(export(true, None).catalogs(), ["main", "ids"]);
    let po = export(true, None).to_po();
    assert!(
        po.contains("#. t.hint of 2\n#. t.hint of 3\n#, fuzzy\nmsgid \"Lourd\"\nmsgstr \"Hevy\"\n"),
        "{po}"
    );
    assert!(
        po.contains("#. Quatre\n#. lignes\n#. t.label of 4\nmsgid \"label_4\"\nmsgstr \"\"\n"),
        "{po}"
    );
}

/// What German reads as once each of the ten entries is translated as its number.
#[track_caller]
fn assert_filled_in(game: Game) {
    assert_eq!(game.column_in("name", "de"), json!(["0", "3", "6", "8"]));
    assert_eq!(game.column_in("hint", "de"), json!(["1", "4", "4", null]));
    assert_eq!(game.column_in("label", "de"), json!(["2", "5", "7", "9"]));
    assert!(
        survey(&game)
            .export("de", ExportOptions::default().missing(true))
            .unwrap()
            .is_empty()
    );
    assert!(
        survey(&game)
            .tallies(Some("de"))
            .unwrap()
            .iter()
            .all(|tally| tally.unused == 0)
    );
    assert!(
        game.compiled()
            .diagnostics
            .iter()
            .all(|it| it.message.contains("no file matches back/"))
    );
}

#[test]
fn a_filled_in_po_builds_as_a_catalog() {
    let po = survey(&game())
        .export("de", ExportOptions::default())
        .unwrap()
        .to_po();
    let (header, entries) = po.split_once("\n\n").unwrap();
    let filled = entries
        .split_terminator("msgstr \"\"\n")
        .enumerate()
        .map(|(number, entry)| format!("{entry}msgstr \"{number}\"\n"));
    assert_filled_in(game().file(
        "back/de.po",
        format!("{header}\n{}", String::from_iter(filled)),
    ));
}

#[test]
fn a_filled_in_workbook_builds_as_a_catalog() {
    let bytes = survey(&game())
        .export("de", ExportOptions::default())
        .unwrap()
        .to_xlsx()
        .unwrap();
    let mut sent = calamine::Xlsx::new(Cursor::new(bytes)).unwrap();
    assert!(sent.worksheet_formula("Sheet1").unwrap().is_empty());
    let mut returned = rust_xlsxwriter::Workbook::new();
    let sheet = returned.add_worksheet();
    for (row, column, cell) in sent.worksheet_range("Sheet1").unwrap().cells() {
        let cell = if row > 0 && column == 3 {
            (row - 1).to_string()
        } else {
            cell.to_string()
        };
        sheet.write(row as u32, column as u16, cell).unwrap();
    }
    assert_filled_in(game().file("back/de.xlsx", returned.save_to_buffer().unwrap()));
}

#[test]
fn any_text_survives_an_export() {
    let with_english = || {
        game()
            .edited("de = {}", "")
            .file("en.json", json!({ "label_1": AWKWARD }).to_string())
    };
    let survey = survey(&with_english());
    let export = survey.export("en", ExportOptions::default()).unwrap();
    for (file, bytes) in [
        ("back/en.po", export.to_po().into_bytes()),
        ("back/en.xlsx", export.to_xlsx().unwrap()),
    ] {
        assert_eq!(
            with_english()
                .file("en.json", "{}")
                .file("en.po", "")
                .file(file, bytes)
                .files(),
            with_english().files(),
            "{file}"
        );
    }
}

#[test]
fn the_packs_catalog_fills_gaps_and_overrides_only_where_that_is_allowed() {
    let with = |po: &str| {
        game()
            .edited("de = {}", "")
            .edited(", \"back/{lang}.xlsx\"", "")
            .edited(", \"back/{lang}.xlsx\"", "")
            .file("back/en.po", po)
    };
    assert_eq!(
        with("msgid \"Arc\"\nmsgstr \"Arch\"").column_in("name", "en"),
        json!(["Bow", "Arch", AWKWARD, "1.0"])
    );
    let overridden = with("msgctxt \"t.name:1\"\nmsgid \"Arc\"\nmsgstr \"Longbow\"");
    overridden.assert_problems(&[
        "t.json:1:36: error: t.name: found \"Bow\", but a catalog has \"Longbow\" for it",
    ]);
    let allowed = overridden.edited(
        "\"back/{lang}.po\"",
        "{ path = \"back/{lang}.po\", allow = \"overridden\" }",
    );
    assert_eq!(allowed.column_in("name", "en")[0], "Longbow");
}

#[test]
fn a_correction_that_loses_to_an_earlier_file_is_unused() {
    let survey = survey(&game().file("back/en.po", "msgid \"label_1\"\nmsgstr \"First\""));
    assert!(
        survey
            .findings(Some("en"))
            .unwrap()
            .iter()
            .any(|it| (it.kind.name(), it.text) == ("unused", "label_1"))
    );
}
