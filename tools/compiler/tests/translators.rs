//! The status of translations, and files that go to a translator and come back.

mod common;

use std::io::Cursor;

use calamine::Reader;
use common::{Game, assert_contains};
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
    let po = r#"msgid "{count} restants"
msgstr "some left"
#, fuzzy
msgid "Lourd"
msgstr "Hevy"
msgid "Ancien"
msgstr "Old"
"#;
    let french_labels = json!({
        "label_1": "Un",
        "label_2": "Deux",
        "label_3": "Trois",
        "label_4": "Quatre\nlignes",
    });
    Game::table("\"t.json\"", FIELDS)
        .edited("name = \"test\"", "name = \"test\"\ncatalog = \"main\"")
        .file("t.json", rows.to_string())
        .file("en.po", po)
        .file("fr.json", french_labels.to_string())
        .file("en.json", r#"{ "label_1": "One" }"#)
}

fn survey(game: &Game) -> Survey {
    Compiler::new(&game.0).survey_texts().unwrap()
}

#[test]
fn the_status_counts_by_language_and_field() {
    let survey = survey(&game());
    let mut found = Vec::new();
    for tally in survey.tallies(None).unwrap() {
        let counts = [
            tally.texts,
            tally.missing,
            tally.fuzzy,
            tally.placeholders,
            tally.unused,
        ];
        found.push((tally.language, tally.field, counts));
    }
    let expected = [
        ("en", Some("name"), [4, 3, 0, 0, 0]),
        ("en", Some("hint"), [3, 0, 2, 1, 0]),
        ("en", Some("label"), [4, 3, 0, 0, 0]),
        ("en", None, [0, 0, 0, 0, 1]),
        ("de", Some("name"), [4, 4, 0, 0, 0]),
        ("de", Some("hint"), [3, 3, 0, 0, 0]),
        ("de", Some("label"), [4, 4, 0, 0, 0]),
    ];
    assert_eq!(found, expected);

    let findings = survey.findings(Some("en")).unwrap();
    assert_eq!(findings.len(), 10);

    let first = &findings[0];
    assert_eq!(first.table, Some("t"));
    assert_eq!(first.field, Some("hint"));
    assert_eq!(first.key, Some("1"));
    assert_eq!(first.detail, "lacks {count}");
    assert!(first.location.to_string().ends_with("en.po:2:1"));

    let last = &findings[9];
    assert_eq!(last.kind.name(), "unused");
    assert_eq!(last.text, "Ancien");
    assert!(last.location.to_string().ends_with("en.po:6:1"));

    let refusal = survey.tallies(Some("eng")).unwrap_err().to_string();
    assert_contains(&refusal, "no language `eng`; did you mean `en`?");
}

#[test]
fn an_export_has_each_entry_once() {
    let survey = survey(&game());
    let missing_only = || ExportOptions::default().missing(true);
    let all = survey.export("en", ExportOptions::default()).unwrap();
    let missing = survey.export("en", missing_only()).unwrap();
    let missing_ids = survey.export("en", missing_only().catalog("ids")).unwrap();
    assert_eq!(all.len(), 10);
    assert_eq!(missing.len(), 7);
    assert_eq!(missing_ids.len(), 3);
    assert_eq!(missing.catalogs(), ["main", "ids"]);

    let po = missing.to_po();
    assert!(
        po.contains("#. t.hint of 2\n#. t.hint of 3\n#, fuzzy\nmsgid \"Lourd\"\nmsgstr \"Hevy\"\n"),
        "{po}"
    );
    assert!(
        po.contains("#. Quatre\n#. lignes\n#. t.label of 4\nmsgid \"label_4\"\nmsgstr \"\"\n"),
        "{po}"
    );
}

/// Checks a game in which each of the ten German entries is translated as its number.
#[track_caller]
fn assert_filled_in(game: Game) {
    assert_eq!(game.column_in("name", "de"), json!(["0", "3", "6", "8"]));
    assert_eq!(game.column_in("hint", "de"), json!(["1", "4", "4", null]));
    assert_eq!(game.column_in("label", "de"), json!(["2", "5", "7", "9"]));

    let survey = survey(&game);
    let missing_only = ExportOptions::default().missing(true);
    assert!(survey.export("de", missing_only).unwrap().is_empty());
    for tally in survey.tallies(Some("de")).unwrap() {
        assert_eq!(tally.unused, 0);
    }
    for problem in game.compiled().diagnostics {
        assert_contains(&problem.message, "no file matches back/");
    }
}

#[test]
fn a_filled_in_po_builds_as_a_catalog() {
    let po = survey(&game())
        .export("de", ExportOptions::default())
        .unwrap()
        .to_po();
    let (header, entries) = po.split_once("\n\n").unwrap();
    let mut filled = format!("{header}\n");
    for (number, entry) in entries.split_terminator("msgstr \"\"\n").enumerate() {
        filled += &format!("{entry}msgstr \"{number}\"\n");
    }
    assert_filled_in(game().file("back/de.po", filled));
}

#[test]
fn a_filled_in_workbook_builds_as_a_catalog() {
    const TEXT_COLUMN: usize = 3;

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
        let cell = if row > 0 && column == TEXT_COLUMN {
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
    let with_english = |text: &str| {
        game()
            .edited("de = {}", "")
            .file("en.json", json!({ "label_1": text }).to_string())
    };
    let survey = survey(&with_english(AWKWARD));
    let export = survey.export("en", ExportOptions::default()).unwrap();
    // Every line break in a cell is read as LF.
    let in_a_cell = AWKWARD.replace("\r\n", "\n").replace('\r', "\n");
    for (file, bytes, expected) in [
        ("back/en.po", export.to_po().into_bytes(), AWKWARD),
        ("back/en.xlsx", export.to_xlsx().unwrap(), &in_a_cell),
    ] {
        let from_export = with_english(AWKWARD)
            .file("en.json", "{}")
            .file("en.po", "")
            .file(file, bytes);
        let expected = with_english(expected).files();
        assert_eq!(from_export.files(), expected, "{file}");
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
    let findings = survey.findings(Some("en")).unwrap();
    let is_reported = findings
        .iter()
        .any(|finding| finding.kind.name() == "unused" && finding.text == "label_1");
    assert!(is_reported);
}
