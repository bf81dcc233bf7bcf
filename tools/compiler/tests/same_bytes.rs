//! The same content gives the same bytes, and an edit changes only the file that it concerns.

mod common;

use std::fs;
use std::path::Path;

use common::Game;
use common::random::Random;
use lorepack::{Error, Pack};
use lorepack_compiler::{PackFiles, compile};
use lorepack_testdata::{sample_game, write_game};
use tempfile::TempDir;

/// Replaces a file's text with what `edit` makes of it, which must differ.
fn rewrite(path: &Path, edit: impl FnOnce(String) -> String) {
    let old = fs::read_to_string(path).unwrap();
    let new = edit(old.clone());
    assert_ne!(old, new, "the edit to {path:?} did nothing");
    fs::write(path, new).unwrap();
}

/// The sample game, after edits, each given as a file, an old text and the new text.
fn sample_with(edits: &[(&str, &str, &str)]) -> PackFiles {
    let folder = TempDir::new().unwrap();
    for file in fs::read_dir(sample_game()).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    for (file, old, new) in edits {
        rewrite(&folder.path().join(file), |text| text.replacen(old, new, 1));
    }
    compile(&folder).unwrap().pack
}

/// The pack's files that the edits change: `data`, and the tag of each language.
fn changed_by(edits: &[(&str, &str, &str)]) -> Vec<String> {
    let old = sample_with(&[]);
    let new = sample_with(edits);
    let mut changed = Vec::new();
    if old.data != new.data {
        changed.push("data".to_owned());
    }
    for (tag, bytes) in &new.languages {
        if old.language(tag) != Some(bytes) {
            changed.push(tag.clone());
        }
    }
    changed
}

#[test]
fn shuffled_rows_give_the_same_bytes() {
    let folder = TempDir::new().unwrap();
    write_game(folder.path(), 7, 1500).unwrap();
    let in_order = compile(&folder).unwrap().pack;

    let mut random = Random::with_seed(7);
    for (file, header_lines) in [
        ("items.csv", 1),
        ("objectives.csv", 1),
        ("titles.csv", 1),
        ("ornaments.csv", 1),
        ("ornament_names.csv", 1),
        ("affinities.tsv", 1),
        ("achievements.jsonl", 0),
    ] {
        rewrite(&folder.path().join(file), |text| {
            let mut lines: Vec<&str> = text.lines().collect();
            random.shuffle(&mut lines[header_lines..]);
            lines.join("\n")
        });
    }
    rewrite(&folder.path().join("monsters.json"), |text| {
        let mut monsters: Vec<serde_json::Value> = serde_json::from_str(&text).unwrap();
        monsters.reverse();
        serde_json::to_string(&monsters).unwrap()
    });
    assert_eq!(compile(&folder).unwrap().pack, in_order);
}

#[test]
fn every_source_format_gives_the_same_bytes() {
    let fields = r#"name = { type = "text", from = "name.{lang}" }
        weight = "f32?"
        tags = "list<string>"
        size = "size"
        rare = { type = "bool", default = false }
        [structs.size]
        x = "i8"
        y = "i8"
        [languages]
        fr = {}
        en = {}"#;
    let csv = "\
id,name.fr,name.en,weight,tags,size.x,size.y,rare
2,Épée,Sword,0.1,sharp;old,1,-3,1
1,Écu,,,,2,2,
";
    let sword = r#"{"id": 2, "name": {"en": "Sword", "fr": "Épée"}, "weight": 1e-1, "tags": ["sharp", "old"], "size": [1, -3], "rare": true}"#;
    let shield = r#"{"size": {"y": 2, "x": 2.0}, "id": 1, "name": {"fr": "Écu"}, "weight": null}"#;
    let build = |file: &str, content: String| {
        Game::table(&format!("{file:?}"), fields)
            .file(file, content)
            .files()
    };

    let from_csv = build("t.csv", csv.to_owned());
    assert_eq!(build("t.tsv", csv.replace(',', "\t")), from_csv);
    assert_eq!(build("t.json", format!("[{shield}, {sword}]")), from_csv);
    assert_eq!(build("t.jsonl", format!("{sword}\n{shield}\n")), from_csv);
}

#[test]
fn a_french_edit_changes_only_the_french_file() {
    assert_eq!(
        changed_by(&[("items.csv", "Cape de mousse", "Zibeline de lichen")]),
        ["fr"]
    );
    assert_eq!(
        changed_by(&[("objectives.csv", "Quitter la clairière", "Partir")]),
        ["fr"]
    );
}

#[test]
fn a_text_edit_also_reaches_the_languages_that_fall_back_on_it() {
    assert_eq!(
        changed_by(&[("monsters.json", "Shy Stump", "Bashful Stump")]),
        ["en", "ja"]
    );
}

#[test]
fn a_number_edit_changes_only_the_data_file() {
    assert_eq!(
        changed_by(&[("items.csv", "armour,12,,75", "armour,13,epic,7000000")]),
        ["data"]
    );
    assert_eq!(
        changed_by(&[("monsters.json", r#"{ "item": 1, "chance": 60 },"#, "")]),
        ["data"]
    );
}

#[test]
fn a_new_row_or_field_without_texts_changes_only_the_data_file() {
    assert_eq!(
        changed_by(&[(
            "affinities.tsv",
            "wood\twater",
            "wood\twood\t1\nwood\twater"
        )]),
        ["data"]
    );
    let extra = "[tables.item.fields]\nworth = { type = \"u32?\", from = \"price\" }";
    assert_eq!(
        changed_by(&[("lorepack.toml", "[tables.item.fields]", extra)]),
        ["data"]
    );
}

#[test]
fn a_new_language_changes_no_other_languages_file() {
    assert_eq!(
        changed_by(&[(
            "lorepack.toml",
            "en = {}",
            "en = {}\nde = { fallback = \"en\" }"
        )]),
        ["data", "de"]
    );
}

#[test]
fn a_language_file_of_another_shape_is_refused() {
    let old = sample_with(&[]);
    let pair = |edits: &[(&str, &str, &str)]| {
        let texts = sample_with(edits).language("en").unwrap().to_vec();
        Pack::from_bytes(old.data.clone())
            .unwrap()
            .with_language_bytes(texts)
    };
    assert!(pair(&[("items.csv", "Moss Cloak", "Lichen Cloak")]).is_ok());
    let another_key = [
        ("achievements.jsonl", r#""id": 7"#, r#""id": 8"#),
        ("objectives.csv", "7,1,", "8,1,"),
    ];
    let another_record = [("titles.csv", "1,", "0,Novice,Novice,新人\n1,")];
    let element_in_another_record = [("objectives.csv", "1,2,sap-boar", "2,2,sap-boar")];
    let another_text_field = [("lorepack.toml", "description = {", "lore = {")];
    for edits in [
        another_key.as_slice(),
        &another_record,
        &element_in_another_record,
        &another_text_field,
    ] {
        let outcome = pair(edits);
        assert!(matches!(outcome, Err(Error::Mispaired { .. })), "{edits:?}");
    }
}

#[test]
fn a_number_that_makes_a_struct_present_leaves_its_texts_alone() {
    let fields = "b = \"bonus?\"\n[structs.bonus]\nn = \"u8?\"\nlabel = \"text?\"";
    let files = |n: &str| {
        Game::table("\"t.csv\"", fields)
            .file("t.csv", format!("id,b.n,b.label\n1,1,Or\n2,{n},\n"))
            .files()
    };
    assert_ne!(files("").data, files("5").data);
    assert_eq!(files("").languages, files("5").languages);
}
