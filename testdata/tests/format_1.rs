//! The pack and the patch in `v1/` were written by the first release, and every later one must read
//! them.

mod survey;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use lorepack::{Filter, Fingerprint, Pack, Record, Scalar, Table, Value, field};
use lorepack_patch::{PackFiles, Patch};
use serde_json::{Value as Json, json};

const FROZEN_PACK: &str = "v1/pack";
const LANGUAGES: [&str; 2] = ["en", "ja"];

/// The records that the frozen pack was built from, by table.
fn sources() -> Json {
    serde_json::from_slice(&fs::read("v1/game.json").unwrap()).unwrap()
}

/// A source's value with each text in one language. An object with a member `en` is a text.
fn translated(value: &Json, tag: &str) -> Json {
    match value {
        Json::Object(texts) if texts.contains_key("en") => {
            texts.get(tag).unwrap_or(&texts["en"]).clone()
        }
        Json::Object(members) => members
            .iter()
            .map(|(name, member)| (name.clone(), translated(member, tag)))
            .collect(),
        Json::Array(elements) => elements
            .iter()
            .map(|element| translated(element, tag))
            .collect(),
        other => other.clone(),
    }
}

/// Goes through text, so that an `f32` comes out with the digits that its source has.
fn to_json(record: Record<'_>) -> Json {
    serde_json::from_str(&serde_json::to_string(&record).unwrap()).unwrap()
}

fn to_scalar(value: &Json) -> Option<Scalar<'_>> {
    match value {
        Json::Null => Some(Scalar::Null),
        Json::Bool(value) => Some((*value).into()),
        Json::Number(number) => match number.as_i128() {
            Some(integer) => Some(Scalar::Int(integer)),
            None => Some(number.as_f64().into()),
        },
        Json::String(text) => Some(text.into()),
        Json::Array(_) | Json::Object(_) => None,
    }
}

fn filtered_rows(table: Table<'_>, filter: Filter) -> Vec<u32> {
    table.filter(filter).rows().unwrap().positions().to_vec()
}

/// The rows of the source records that pass a test.
fn scanned_rows(records: &[Json], is_match: impl Fn(&Json) -> bool) -> Vec<u32> {
    let mut rows = Vec::new();
    for (row, record) in records.iter().enumerate() {
        if is_match(record) {
            rows.push(row as u32);
        }
    }
    rows
}

fn assert_pack_matches_sources(folder: &Path, sources: &Json) {
    for tag in LANGUAGES {
        let pack = Pack::open(folder).unwrap().with_language(tag).unwrap();
        pack.verify_data().unwrap();
        pack.verify_language().unwrap();
        for (name, records) in translated(sources, tag).as_object().unwrap() {
            let table = pack.table(name).unwrap();
            let records = records.as_array().unwrap();
            let read: Vec<Json> = table
                .iter()
                .map(|record| to_json(record.unwrap()))
                .collect();
            assert_eq!(&read, records, "{name} in {tag}");
            assert_keys_find_records(table, records);
            assert_filters_match_a_scan(table, records);
        }
    }
}

fn assert_keys_find_records(table: Table<'_>, records: &[Json]) {
    for (row, record) in (0_u32..).zip(records) {
        let mut key = Vec::new();
        for field in table.key_fields() {
            // A key that is not in the source is the record's row.
            let in_source = record.get(field.name()).and_then(to_scalar);
            key.push(in_source.unwrap_or(row.into()));
        }
        let found = table.require(key.as_slice()).unwrap();
        assert_eq!(found.position(), row, "{} {key:?}", table.name());
    }
}

/// Filters the table for each scalar of up to 20 of its records.
fn assert_filters_match_a_scan(table: Table<'_>, records: &[Json]) {
    for record in records.iter().step_by(records.len() / 20 + 1) {
        for (name, value) in record.as_object().unwrap() {
            // On a `json` field and on a list, `=` does not compare the whole value.
            if name == "extra" || name == "steps" {
                continue;
            }
            let Some(scalar) = to_scalar(value) else {
                continue;
            };
            let found = filtered_rows(table, field(name).eq(scalar));
            let expected = scanned_rows(records, |other| other[name] == *value);
            assert_eq!(found, expected, "{}.{name} = {value}", table.name());
        }
    }
}

#[test]
fn the_frozen_pack_holds_the_records_of_its_sources() {
    assert_pack_matches_sources(Path::new(FROZEN_PACK), &sources());
}

#[test]
fn the_frozen_pack_keeps_its_name_target_and_fingerprints() {
    let pack = Pack::open(FROZEN_PACK).unwrap();
    assert_eq!(pack.name(), "frozen");
    assert_eq!(pack.target().unwrap().as_deref(), Some("client"));
    let fingerprint: Fingerprint =
        "5ddcc67916e8784bf4d8349e57a406fc1352342d7fd56159098c19cc241cc06f"
            .parse()
            .unwrap();
    assert_eq!(pack.fingerprint().unwrap(), fingerprint);
    assert_eq!(pack.table("phrase").unwrap().fingerprint().unwrap(), None);
}

#[test]
fn the_frozen_pack_marks_its_fallback_texts() {
    let pack = Pack::open(FROZEN_PACK).unwrap();
    let japanese = pack.with_language("ja").unwrap();
    let mut is_fallback = Vec::new();
    for thing in japanese.table("thing").unwrap().iter() {
        let name = thing.unwrap().get("name").unwrap();
        is_fallback.push(matches!(name, Value::Text(text) if text.is_fallback));
    }
    assert_eq!(is_fallback, [false, true, false, true, true]);
}

#[test]
fn the_frozen_packs_substring_indexes_match_a_scan() {
    let needles = [
        "q",
        "e",
        "ll",
        "r b",
        "qui",
        "ber",
        "lantern",
        "moss fern",
        "琥珀",
        "の川",
    ];
    for tag in LANGUAGES {
        let pack = Pack::open(FROZEN_PACK).unwrap().with_language(tag).unwrap();
        let table = pack.table("line").unwrap();
        let lines = translated(&sources()["line"], tag);
        let lines = lines.as_array().unwrap();
        for needle in needles {
            let found = filtered_rows(table, field("text").contains(needle));
            let has_needle = |line: &Json| line["text"].as_str().unwrap().contains(needle);
            assert_eq!(found, scanned_rows(lines, has_needle), "{needle}");
        }
    }
}

#[test]
fn the_frozen_packs_texts_are_searched_folded_and_sorted_by_collation() {
    let pack = Pack::open(FROZEN_PACK).unwrap();
    let things = pack.table("thing").unwrap();
    // Each query, with the row of its only hit.
    let cases = [
        ("epee of", 0),
        ("OEUF DAM", 1),
        ("strasse", 2),
        ("елка", 3),
        ("고", 3),
        ("zebre", 2),
    ];
    for (typed, row) in cases {
        let hits = things.search(typed).exact().hits().unwrap();
        let rows: Vec<u32> = hits.iter().map(|hit| hit.record.position()).collect();
        assert_eq!(rows, [row], "{typed}");
    }
    let japanese = pack.with_language("ja").unwrap();
    assert_eq!(japanese.search("がらす").hits().unwrap()[0].text, "ｶﾞﾗｽの剣");
    // This word is only in markup.
    assert_eq!(things.search("owner").exact().count().unwrap(), 0);

    let by_name = things.all().sort("name").rows().unwrap();
    assert_eq!(by_name.positions(), [0, 1, 4, 2, 3]);
}

/// Each hit's record, text and highlights, and each completion.
fn search_answers(table: Table<'_>, typed: &str, language: &str) -> Vec<String> {
    let mut search = table.search(typed).limit(30);
    // Format 1 has no romaji, by which a rebuilt pack finds more.
    if language == "ja" && typed.contains(|character: char| character.is_ascii_alphabetic()) {
        search = search.exact();
    }
    let mut answers = vec![search.count().unwrap().to_string()];
    for hit in search.hits().unwrap() {
        answers.push(format!("{:?} {} {:?}", hit.record, hit.text, hit.ranges));
    }
    for completion in search.completions().unwrap() {
        answers.push(completion.query);
    }
    answers
}

#[test]
fn the_frozen_pack_is_searched_as_its_rebuild_is() {
    let folder = tempfile::tempdir().unwrap();
    let compiled = lorepack_compiler::Compiler::new("v1")
        .target("client")
        .compile()
        .unwrap();
    compiled.pack.write(&folder).unwrap();
    let mut near_count = 0;
    for tag in LANGUAGES {
        let frozen = Pack::open(FROZEN_PACK).unwrap().with_language(tag).unwrap();
        let rebuilt = Pack::open(&folder).unwrap().with_language(tag).unwrap();
        let frozen_lines = frozen.table("line").unwrap();
        let rebuilt_lines = rebuilt.table("line").unwrap();
        for line in frozen_lines.iter().step_by(frozen_lines.len() / 8) {
            let text: Vec<char> = line.unwrap().get::<&str>("text").unwrap().chars().collect();
            for len in [1, 3, 6, 12] {
                let start: String = text.iter().take(len).collect();
                for typed in [format!("{start}q"), start] {
                    assert_eq!(
                        search_answers(frozen_lines, &typed, tag),
                        search_answers(rebuilt_lines, &typed, tag),
                        "{typed}"
                    );
                    near_count += usize::from(frozen_lines.search(&typed).is_near().unwrap());
                }
            }
        }
    }
    assert!(near_count > 0);
}

#[test]
fn the_frozen_patch_applies_to_the_frozen_pack() {
    let folder = tempfile::tempdir().unwrap();
    PackFiles::read(FROZEN_PACK)
        .unwrap()
        .write(&folder)
        .unwrap();
    let patch = Patch::read("v1/update.lorepatch").unwrap();
    let applied = patch.apply(&folder).unwrap();
    assert_eq!(applied.changed.len(), 3);

    let mut updated = sources();
    updated["price"][0]["coins"] = json!(2);
    updated["thing"][4]["name"]["en"] = json!("Simple");
    assert_pack_matches_sources(folder.path(), &updated);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    const VERSION_OFFSET: usize = 8;
    let mut data = fs::read("v1/pack/data.lore").unwrap();
    data[VERSION_OFFSET] = 3;
    let message =
        "data.lore has format version 3, and this reader knows versions up to 2: update lorepack";
    assert_eq!(Pack::from_bytes(data).unwrap_err().to_string(), message);
}

#[test]
fn the_frozen_pack_has_every_kind_block_and_encoding() {
    let mut features = BTreeSet::new();
    for (name, file) in PackFiles::read(FROZEN_PACK).unwrap().iter() {
        assert!(
            file.len() > 2 * 4096,
            "{name} must have more than two pages"
        );
        assert_eq!(file[8..10], [1, 0], "{name} must be in format 1");
        survey::add_features(file, &mut features);
    }

    let blocks = [
        "DEFN", "FING", "TARG", "ROWS", "LIST", "STRS", "KEYS", "HASH", "VALS", "FOLD", "GRAM",
        "WORD", "LANG", "TEXT",
    ];
    let encodings = [
        "progression",
        "slope",
        "null",
        "backref",
        "bitmap",
        "block of gaps",
        "chunks of gaps",
        "empty group",
        "pair across a space",
        "run of three",
    ];
    let mut expected = BTreeSet::from(blocks.map(String::from));
    expected.extend(encodings.map(String::from));
    for (feature, last) in [("kind", 19), ("width", 8), ("state", 2), ("key of", 2)] {
        for number in 0..=last {
            expected.insert(format!("{feature} {number}"));
        }
    }
    assert_eq!(features, expected);
}

#[test]
fn a_locale_finds_its_language_without_rules() {
    let pack = Pack::open(FROZEN_PACK).unwrap();
    let japanese = pack
        .with_closest_language(["de-CH", "ja_JP.UTF-8", "en"])
        .unwrap();
    assert_eq!(japanese.language(), Some("ja"));
    assert_eq!(pack.closest_language(["de-CH"]).unwrap(), None);
}
