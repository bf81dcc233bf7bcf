//! Some encodings only appear with thousands of rows, which the random games of `model/` do not
//! have.

mod common;

use common::{case_count, fields, insert, open, open_french, positions, reseal, verify};
use lorepack::Pack;
use lorepack_format::fold::fold;
use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, Field, PackFiles, Schema, Table, Value};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Builds a table `t` whose records have a key `id` and a `text`.
fn build(key_type: &str, rows: impl Iterator<Item = (Value, String)>) -> PackFiles {
    let table = Table::new("t", ["id"], fields(&[("id", key_type), ("text", "text")]));
    let mut builder = Builder::new(Schema::new("large", "fr").table(table)).unwrap();
    for (key, text) in rows {
        insert(&mut builder, "t", [key, text.into()]);
    }
    builder.finish().unwrap()
}

fn verified_pack(key_type: &str, rows: impl Iterator<Item = (Value, String)>) -> Pack {
    let pack = open_french(&build(key_type, rows));
    verify(&pack).unwrap();
    pack
}

/// Draws up to nine characters in a row from one of `texts`.
fn random_needle(texts: &[String], random: &mut ChaCha8Rng) -> String {
    let characters: Vec<char> = texts.choose(random).unwrap().chars().collect();
    let start = random.random_range(0..characters.len());
    let len = random.random_range(1..=9);
    let needle: String = characters[start..].iter().take(len).collect();
    fold(&needle)
}

#[test]
fn substrings_of_any_length_and_frequency_are_found_as_a_scan_finds_them() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    // From 8,192 texts on, there are trigrams. From as many words on, their ids take 16 bits.
    for (script, count) in [
        (Script::French, 3000),
        (Script::French, 9000),
        (Script::Japanese, 9000),
    ] {
        let mut texts = Prose::new(1, script).texts(count);
        for (number, text) in texts.iter_mut().enumerate() {
            text.push_str(&format!(" n{number}"));
        }
        let folded: Vec<String> = texts.iter().map(|text| fold(text)).collect();
        let pack = verified_pack("u32", (0_u32..).map(Value::from).zip(texts));
        let table = pack.table("t").unwrap();
        let rows_by_text = positions(&table.all().sort_desc("text"));
        for _ in 0..400 {
            let needle = random_needle(&folded, &mut random);
            let is_match = |row: &u32| folded[*row as usize].contains(&needle);
            let query = table.filter("text ~ ?1").bind(&needle);

            let mut expected: Vec<u32> = (0..count as u32).filter(is_match).collect();
            assert_eq!(positions(&query), expected, "{needle}");

            let first_page = query.limit(20);
            expected.truncate(20);
            assert_eq!(positions(&first_page), expected, "{needle}");

            let sorted_page = first_page.sort_desc("text");
            let sorted_matches = rows_by_text.iter().copied().filter(is_match);
            let expected: Vec<u32> = sorted_matches.take(20).collect();
            assert_eq!(positions(&sorted_page), expected, "{needle}");
        }
    }
}

#[test]
fn every_key_is_found_and_absent_keys_are_not() {
    for stride in [2_i64, 7, 1000, 1 << 40] {
        // Every second key is shifted, so that the keys are not evenly spaced.
        let keys: Vec<i64> = (-2000..3000_i64)
            .map(|number| number * stride + number.rem_euclid(2) * (stride / 3))
            .collect();
        let number_row = |key: &i64| (Value::from(*key), format!("n{key}"));
        let string_row = |key: &i64| (Value::from(format!("k{key}")), format!("n{key}"));
        let number_pack = verified_pack("i64", keys.iter().map(number_row));
        let string_pack = verified_pack("string", keys.iter().map(string_row));
        let by_number = number_pack.table("t").unwrap();
        let by_string = string_pack.table("t").unwrap();

        for key in keys {
            for found in [by_number.get(key), by_string.get(format!("k{key}"))] {
                let record = found.unwrap().unwrap();
                assert_eq!(record.get::<&str>("text").unwrap(), format!("n{key}"));
            }
            assert!(by_number.get(key - 1).unwrap().is_none());
            assert!(by_string.get(format!("k{key}x")).unwrap().is_none());
        }
        let range = by_number
            .filter("id >= ?1 and id < ?2")
            .bind(0)
            .bind(100 * stride);
        assert_eq!(positions(&range), Vec::from_iter(2000..2100));
    }
}

/// Changes one byte in a thousand, since a lookup reads few of them. Spares the start of the file,
/// so that it usually still opens.
fn forge_many_bytes(file: &mut [u8], random: &mut ChaCha8Rng) {
    let mut offsets = Vec::new();
    for _ in 0..file.len() / 1000 {
        offsets.push(random.random_range(300..file.len()));
    }
    for offset in offsets {
        file[offset] = random.random();
    }
    reseal(file);
}

/// Uses each of a table's indexes, and counts the lookups that give an error.
fn count_refused_lookups(table: lorepack::Table) -> usize {
    let mut refused = 0;
    for number in 0..50_u32 {
        if table.get(number * number * 49).is_err() {
            refused += 1;
        }
    }

    let mut queries = Vec::new();
    for needle in ["z", "ou", "an", "lun", "ran", "rant", "e d", "an de la"] {
        queries.push(table.filter("text ~ ?1").bind(needle));
    }
    queries.push(table.filter("id > 900 and id < 4000000"));
    for query in queries {
        let pages = [
            query.clone().unordered(),
            query.clone().limit(9),
            query.clone().sort("text").limit(9),
            query
                .clone()
                .sort_desc("id")
                .sort("text")
                .offset(70)
                .limit(9),
            query,
        ];
        refused += pages.iter().filter(|page| page.rows().is_err()).count();
    }

    refused += usize::from(table.get_many(0..300).is_err());
    refused += usize::from(
        table
            .all()
            .sort_desc("text")
            .offset(1500)
            .limit(9)
            .rows()
            .is_err(),
    );
    for typed in ["lu", "de la l", "ran une", "lnue"] {
        let search = table.search(typed).limit(9);
        refused += usize::from(search.hits().is_err());
        refused += usize::from(search.completions().is_err());
    }
    refused
}

#[test]
fn forged_indexes_cause_no_panic_or_unbounded_work() {
    let mut prose = Prose::new(1, Script::French);
    let rows = (0..2500_u32).map(|row| ((row * row).into(), prose.name() + " de la lune"));
    let intact = build("u32", rows);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut refused = 0;
    for _ in 0..case_count(300) {
        let mut data = intact.data.clone();
        let mut texts = intact.language("fr").unwrap().to_vec();
        forge_many_bytes(&mut data, &mut random);
        forge_many_bytes(&mut texts, &mut random);
        let Ok(pack) = open(&data, &texts) else {
            continue;
        };
        let Ok(table) = pack.table("t") else {
            continue;
        };
        let heap = allocation_counter::measure(|| refused += count_refused_lookups(table));
        assert!(heap.bytes_max < 1 << 20, "{heap:?}");
    }
    assert!(refused > 100, "only {refused} lookups met a forged byte");
}

fn pack_of_texts(texts: &[String], is_indexed: bool) -> Pack {
    let mut field = Field::new("text", "text".parse().unwrap());
    field.indexed = is_indexed;
    let schema = Schema::new("large", "fr").table(Table::new("t", [], [field]));
    let mut builder = Builder::new(schema).unwrap();
    for text in texts {
        insert(&mut builder, "t", [text.as_str().into()]);
    }
    open_french(&builder.finish().unwrap())
}

fn hit_rows(pack: &Pack, typed: &str, limit: usize) -> Vec<u32> {
    let hits = pack.search(typed).limit(limit).hits().unwrap();
    hits.iter().map(|hit| hit.record.position()).collect()
}

#[test]
fn a_search_among_many_matches_ranks_them_as_it_does_with_no_index() {
    let texts = Prose::new(2, Script::French).texts(6000);
    let indexed = pack_of_texts(&texts, true);
    let unindexed = pack_of_texts(&texts, false);
    for typed in ["", ".", "e", "a t", "de l", "a e i o u", "ou r", "é s"] {
        for limit in [20, 3000] {
            let rows = hit_rows(&indexed, typed, limit);
            assert!(rows.len() >= 20, "{typed:?} has only {} hits", rows.len());
            assert_eq!(rows, hit_rows(&unindexed, typed, limit), "{typed:?}");
        }
    }
}

#[test]
fn a_kept_filter_serves_only_searches_with_the_same_filter_and_parameters() {
    let texts = Prose::new(3, Script::French).texts(500);
    let pack = pack_of_texts(&texts, true);
    let table = pack.table("t").unwrap();
    let filters = ["text ~ ?1", "text starts ?1", "not text ~ ?1"];
    // There are more combinations than a table keeps, and each is asked for twice in a row.
    for needle in ["a", "l", "m", "ou", "a"] {
        for filter in filters {
            let both = table.filter(&format!("({filter}) and text ~ 'e'"));
            let expected = both.bind(needle).count().unwrap();
            for _ in 0..2 {
                let search = table.search("e").filter(filter).bind(needle);
                assert_eq!(search.count().unwrap(), expected, "{filter}, {needle}");
            }
        }
    }
}
