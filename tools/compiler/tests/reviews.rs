//! When a translation whose source text has changed counts as reviewed.

mod common;

use std::fs;

use common::Game;
use lorepack_compiler::Compiler;
use lorepack_compiler::texts::ExportOptions;
use serde_json::json;

fn game_named(french: &str) -> Game {
    let rest = "name = { type = 'text', catalog = 'main', from = 'name', id = 'item_{id}' }
        [languages]
        fr = {}
        en = { fallback = 'fr' }
        [catalogs]
        main = '{lang}.po'";
    let rows = json!([{ "id": 1, "name": french }]);
    Game::table("'t.json'", rest).file("t.json", rows.to_string())
}

/// Exports the English texts as `texts export --force` does.
fn export(game: &Game) -> String {
    let survey = Compiler::new(&game.0).survey_texts().unwrap();
    let export = survey.export("en", ExportOptions::default()).unwrap();
    match export.merged_into(&game.0.path().join("en.po")).unwrap() {
        Some(merged) => String::from_utf8(merged).unwrap(),
        None => export.to_po(),
    }
}

#[test]
fn a_translation_stays_outdated_under_the_comments_of_a_newer_export() {
    let exported = export(&game_named("Soigne"));
    let translated = exported.replace("item_1\"\nmsgstr \"\"", "item_1\"\nmsgstr \"Heals\"");
    let game = game_named("Soigne").file("en.po", &translated);
    assert_eq!(game.column_in("name", "en"), json!(["Heals"]));

    // msgmerge takes the `#.` comments from the newer file, and keeps the rest of the entry.
    let merged = translated.replace("#. Soigne", "#. Empoisonne");
    assert_ne!(merged, translated);
    let game = game_named("Empoisonne").file("en.po", merged);
    assert_eq!(game.column_in("name", "en"), json!(["Empoisonne"]));

    let exported_again = export(&game);
    assert_eq!(exported_again.matches("# translation of:").count(), 1);
    let reviewed = exported_again
        .replace("#, fuzzy\n", "")
        .replace("Heals", "Poisons");
    fs::write(game.0.path().join("en.po"), reviewed).unwrap();
    assert_eq!(game.column_in("name", "en"), json!(["Poisons"]));
}

#[test]
fn a_review_counts_although_an_earlier_file_has_the_fuzzy_copy() {
    let exported = export(&game_named("Soigne"));
    let translated = exported.replace("item_1\"\nmsgstr \"\"", "item_1\"\nmsgstr \"Heals\"");
    let game = game_named("Guérit").file("en.po", translated);
    let fuzzy = export(&game);
    let game = game
        .edited("'{lang}.po'", "['returned/{lang}.po', '{lang}.po']")
        .file("returned/en.po", &fuzzy);
    assert_eq!(game.column_in("name", "en"), json!(["Guérit"]));

    let game = game.file("en.po", fuzzy.replace("#, fuzzy\n", ""));
    assert_eq!(game.column_in("name", "en"), json!(["Heals"]));
    assert!(!export(&game).contains("fuzzy"));
}
