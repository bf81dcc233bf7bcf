//! Only a large dictionary has a suffix array, so the small packs of the other tests never read one.

mod common;

use common::{
    block_offset, files_of, find, open, open_french, positions, read_u32, reseal, verify,
    with_unknown_blocks,
};
use lorepack::Pack;
use lorepack_format::fold::{Markup, fold};
use lorepack_testdata::{Prose, Script};
use lorepack_writer::PackFiles;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Suffixes are sorted by their first 32 bytes, and these words differ only after that.
const LONG_WORDS: [&str; 2] = [
    "anticonstitutionnellementparlantencore",
    "anticonstitutionnellementparlantenfin",
];

fn large_dictionary() -> (Vec<String>, PackFiles) {
    let mut texts = Prose::new(3, Script::French).texts(3000);
    texts.extend(LONG_WORDS.map(String::from));
    let files = files_of("fr", &Vec::from_iter(texts.iter().map(String::as_str)));
    (texts, files)
}

/// Pieces of words and of phrases, from 3 to 14 characters, and some longer ones.
fn needles(texts: &[String]) -> Vec<String> {
    let mut needles = Vec::new();
    for (number, text) in texts.iter().enumerate().step_by(7) {
        let piece = text.chars().skip(number % 5).take(3 + number % 12);
        needles.push(fold(&String::from_iter(piece)));
    }
    needles.retain(|needle| !needle.is_empty());
    for word in LONG_WORDS {
        needles.push(word[1..].to_owned());
        needles.push(word[..33].to_owned());
    }
    needles
}

fn rows_containing(pack: &Pack, needle: &str) -> Vec<u32> {
    let table = pack.table("entry").unwrap();
    positions(&table.filter("text ~ ?1").bind(needle))
}

#[test]
fn substrings_match_a_linear_scan_with_and_without_the_suffix_array() {
    let (texts, files) = large_dictionary();
    let with_array = open_french(&files);
    verify(&with_array).unwrap();
    let hidden = with_unknown_blocks(files.language("fr").unwrap(), b"SUFX");
    let without_array = open(&files.data, &hidden).unwrap();
    let blocks = without_array.language_sizes().unwrap().blocks;
    assert!(blocks.contains_key("unknown blocks"));
    verify(&without_array).unwrap();

    let markup = Markup::default();
    let folded_texts = Vec::from_iter(texts.iter().map(|text| markup.fold(text)));
    for needle in needles(&texts) {
        let mut expected = Vec::new();
        for (row, folded) in (0..).zip(&folded_texts) {
            if folded.contains(&needle) {
                expected.push(row);
            }
        }
        assert_eq!(rows_containing(&with_array, &needle), expected, "{needle}");
        assert_eq!(
            rows_containing(&without_array, &needle),
            expected,
            "{needle}"
        );
    }
}

#[test]
fn a_forged_suffix_array_never_panics_the_reader() {
    const HEAD_LEN: usize = 32;
    let (texts, files) = large_dictionary();
    let needles = needles(&texts);
    let intact = files.language("fr").unwrap();
    let start = block_offset(intact, b"SUFX");
    // A block's length is the last part of its entry in the directory.
    let len = read_u32(intact, find(intact, b"SUFX") + 12);

    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut answered = 0;
    let mut refused = 0;
    for case in 0..300 {
        let mut forged = intact.to_vec();
        let block = &mut forged[start..start + len];
        if case % 2 == 0 {
            block[random.random_range(0..HEAD_LEN)] = random.random();
        } else {
            // A lookup reads few entries, so it would seldom meet a single forged one.
            for _ in 0..len / 20 {
                block[random.random_range(HEAD_LEN..len)] = random.random();
            }
        }
        reseal(&mut forged);
        let pack = open(&files.data, &forged).unwrap();
        let _ = verify(&pack);
        let table = pack.table("entry").unwrap();
        for needle in needles.iter().rev().take(40) {
            match table.filter("text ~ ?1").bind(needle.as_str()).count() {
                Ok(_) => answered += 1,
                Err(_) => refused += 1,
            }
        }
    }
    assert!(answered > 1000, "{answered}");
    assert!(refused > 100, "{refused}");
}
