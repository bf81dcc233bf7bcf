//! Some encodings only appear with thousands of rows, which the random games of `model/` do not
//! have.

mod common;

use common::{fields, open, open_french, reseal};
use lorepack::Pack;
use lorepack_format::fold::fold;
use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, Field, PackFiles, Schema, Table, Value};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn files_of(key_type: &str, rows: impl Iterator<Item = (Value, String)>) -> PackFiles {
    let table = Table::new("t", ["id"], fields(&[("id", key_type), ("text", "text")]));
    let mut builder = Builder::new(Schema::new("large", "fr").table(table)).unwrap();
    rows.for_each(|(key, text)| {
        builder
            .insert("t", Value::List(vec![key, text.into()]))
            .unwrap()
    });
    builder.finish().unwrap()
}

fn pack_of(key_type: &str, rows: impl Iterator<Item = (Value, String)>) -> Pack {
    let pack = open_french(&files_of(key_type, rows));
    pack.verify_data()
        .and_then(|()| pack.verify_language())
        .unwrap();
    pack
}

#[test]
fn substrings_of_any_length_and_frequency_are_found_as_a_scan_finds_them() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for script in [Script::French, Script::Japanese] {
        let texts = Prose::new(1, script).texts(6000);
        let folded: Vec<String> = texts.iter().map(|text| fold(text)).collect();
        let pack = pack_of("u32", (0_u32..).map(Value::from).zip(texts));
        let table = pack.table("t").unwrap();
        let by_name = table.all().sort_desc("text").rows().unwrap();
        for _ in 0..600 {
            let characters: Vec<char> = folded.choose(&mut random).unwrap().chars().collect();
            let start = random.random_range(0..characters.len());
            let needle = fold(&String::from_iter(
                characters[start..].iter().take(random.random_range(1..=9)),
            ));
            let is_hit = |row: &u32| folded[*row as usize].contains(&needle);
            let (query, all) = (
                table.filter("text ~ ?1").bind(&needle),
                Vec::from_iter((0..6000).filter(is_hit)),
            );
            assert_eq!(query.rows().unwrap().positions(), all, "{needle}");
            assert_eq!(
                query.clone().limit(20).rows().unwrap().positions(),
                &all[..all.len().min(20)],
                "{needle}"
            );
            let first = Vec::from_iter(by_name.positions().iter().copied().filter(is_hit).take(20));
            assert_eq!(
                query
                    .sort_desc("text")
                    .limit(20)
                    .rows()
                    .unwrap()
                    .positions(),
                first,
                "{needle}"
            );
        }
    }
}

#[test]
fn every_key_is_found_and_absent_keys_are_not() {
    for stride in [2_i64, 7, 1000, 1 << 40] {
        let keys = || {
            (-2000..3000).map(|number: i64| number * stride + number.rem_euclid(2) * (stride / 3))
        };
        let (numbers, strings) = (
            pack_of("i64", keys().map(|key| (key.into(), format!("n{key}")))),
            pack_of(
                "string",
                keys().map(|key| (format!("k{key}").into(), format!("n{key}"))),
            ),
        );
        let (numbers, strings) = (numbers.table("t").unwrap(), strings.table("t").unwrap());
        for key in keys() {
            for record in [numbers.get(key), strings.get(format!("k{key}"))] {
                assert_eq!(
                    record.unwrap().unwrap().get::<&str>("text").unwrap(),
                    format!("n{key}")
                );
            }
            assert!(
                numbers.get(key - 1).unwrap().is_none()
                    && strings.get(format!("k{key}x")).unwrap().is_none()
            );
        }
        let range = numbers
            .filter("id >= ?1 and id < ?2")
            .bind(0)
            .bind(100 * stride);
        assert_eq!(
            range.rows().unwrap().positions(),
            Vec::from_iter(2000..2100)
        );
    }
}

#[test]
fn forged_indexes_cause_no_panic_or_unbounded_work() {
    let mut prose = Prose::new(1, Script::French);
    let files = files_of(
        "u32",
        (0..2500_u32).map(|row| ((row * row).into(), prose.name() + " de la lune")),
    );
    let (intact, mut random) = (
        [files.data.clone(), files.language("fr").unwrap().to_vec()],
        ChaCha8Rng::seed_from_u64(1),
    );
    let mut refused = 0;
    for _ in 0..std::env::var("LOREPACK_SEEDS").map_or(300, |count| count.parse().unwrap()) {
        let mut files = intact.clone();
        // A lookup reads few of the bytes, so many are changed.
        for file in &mut files {
            for at in
                Vec::from_iter((0..file.len() / 1000).map(|_| random.random_range(300..file.len())))
            {
                file[at] = random.random();
            }
            reseal(file);
        }
        let Ok(pack) = open(&files[0], &files[1]) else {
            continue;
        };
        let Ok(table) = pack.table("t") else { continue };
        let heap = allocation_counter::measure(|| {
            refused += (0..50_u32)
                .filter(|row| table.get(row * row * 49).is_err())
                .count();
            let texts = ["z", "ou", "an", "lun", "ran", "rant", "e d", "an de la"]
                .map(|it| table.filter("text ~ ?1").bind(it));
            for query in texts
                .into_iter()
                .chain([table.filter("id > 900 and id < 4000000")])
            {
                let pages = [
                    query.clone().unordered(),
                    query.clone().limit(9),
                    query.clone().sort("text").limit(9),
                    query,
                ];
                refused += pages.iter().filter(|query| query.rows().is_err()).count();
            }
        });
        assert!(heap.bytes_max < 1 << 20, "{heap:?}");
    }
    assert!(refused > 100, "only {refused} lookups met a forged byte");
}

#[test]
fn a_search_among_many_matches_ranks_them_as_it_does_with_no_index() {
    let texts = Prose::new(2, Script::French).texts(6000);
    let packs = [true, false].map(|indexed| {
        let mut text = Field::new("text", "text".parse().unwrap());
        text.indexed = indexed;
        let mut builder =
            Builder::new(Schema::new("large", "fr").table(Table::new("t", [], [text]))).unwrap();
        texts
            .iter()
            .for_each(|text| builder.insert("t", vec![text.as_str()].into()).unwrap());
        open_french(&builder.finish().unwrap())
    });
    for typed in ["", ".", "e", "a t", "de l", "a e i o u", "ou r", "é s"] {
        for limit in [20, 3000] {
            let hits = |pack: &Pack| {
                Vec::from_iter(
                    pack.search(typed)
                        .limit(limit)
                        .hits()
                        .unwrap()
                        .iter()
                        .map(|it| it.record.position()),
                )
            };
            assert!(
                hits(&packs[0]).len() >= 20 && hits(&packs[0]) == hits(&packs[1]),
                "{typed}"
            );
        }
    }
}
