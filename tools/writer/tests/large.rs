//! Some encodings only appear with thousands of rows, which the random games of `model/` do not have.

mod common;

use common::{fields, open_french};
use lorepack::Pack;
use lorepack_format::fold::fold;
use lorepack_testdata::{Prose, Script};
use lorepack_writer::{Builder, Schema, Table, Value};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn pack_of(key_type: &str, rows: impl Iterator<Item = (Value, String)>) -> Pack {
    let table = Table::new("t", ["id"], fields(&[("id", key_type), ("text", "text")]));
    let mut builder = Builder::new(Schema::new("large", "fr").table(table)).unwrap();
    rows.for_each(|(key, text)| builder.insert("t", Value::List(vec![key, text.into()])).unwrap());
    let pack = open_french(&builder.finish().unwrap());
    pack.verify_data().and_then(|()| pack.verify_language()).unwrap();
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
            let needle = fold(&String::from_iter(characters[start..].iter().take(random.random_range(1..=9))));
            let is_hit = |row: &u32| folded[*row as usize].contains(&needle);
            let (query, all) = (table.filter("text ~ ?1").bind(&needle), Vec::from_iter((0..6000).filter(is_hit)));
            assert_eq!(query.rows().unwrap().positions(), all, "{needle}");
            assert_eq!(query.clone().limit(20).rows().unwrap().positions(), &all[..all.len().min(20)], "{needle}");
            let first = Vec::from_iter(by_name.positions().iter().copied().filter(is_hit).take(20));
            assert_eq!(query.sort_desc("text").limit(20).rows().unwrap().positions(), first, "{needle}");
        }
    }
}

#[test]
fn every_key_is_found_and_none_between_them() {
    for stride in [2_i64, 7, 1000, 1 << 40] {
        let keys = || (-2000..3000).map(|number: i64| number * stride + number.rem_euclid(2) * (stride / 3));
        let (numbers, strings) = (
            pack_of("i64", keys().map(|key| (key.into(), format!("n{key}")))),
            pack_of("string", keys().map(|key| (format!("k{key}").into(), format!("n{key}")))),
        );
        let (numbers, strings) = (numbers.table("t").unwrap(), strings.table("t").unwrap());
        for key in keys() {
            for record in [numbers.get(key), strings.get(format!("k{key}"))] {
                assert_eq!(record.unwrap().unwrap().get::<&str>("text").unwrap(), format!("n{key}"));
            }
            assert!(numbers.get(key - 1).unwrap().is_none() && strings.get(format!("k{key}x")).unwrap().is_none());
        }
        let range = numbers.filter("id >= ?1 and id < ?2").bind(0).bind(100 * stride);
        assert_eq!(range.rows().unwrap().positions(), Vec::from_iter(2000..2100));
    }
}
