//! The pinyin of a Chinese character, and its traditional and simplified variants.

use std::sync::LazyLock;

use foldhash::HashMap;
use hanconv::RawDictionary;
use pinyin::ToPinyinMulti;

use super::{SpellingTable, Usage};

/// For each character, those that OpenCC converts it to or from.
static VARIANTS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let dictionaries = [
        RawDictionary::STCharacters,
        RawDictionary::TSCharacters,
        RawDictionary::TWVariants,
        RawDictionary::HKVariants,
    ];
    let mut variants: HashMap<&str, Vec<&str>> = HashMap::default();
    for (character, conversions) in dictionaries.iter().flat_map(RawDictionary::var_iter) {
        for conversion in conversions {
            variants.entry(character).or_default().push(conversion);
            variants.entry(conversion).or_default().push(character);
        }
    }
    variants
});

/// Adds the spellings of `unit`, which is one character.
pub(super) fn spell(unit: &str, table: &mut SpellingTable) {
    let readings = unit.to_pinyin_multi().flatten().flatten();
    for (index, reading) in readings.enumerate() {
        // The commonest reading is listed first.
        let usage = if index == 0 {
            Usage::Common
        } else {
            Usage::Rare
        };
        table.add(unit, reading.plain(), usage);
        // Keyboards have `v` for ü, which folding would turn into `u`.
        table.add(unit, &reading.plain().replace('ü', "v"), usage);
    }

    for &variant in variants_of(unit) {
        table.add(unit, variant, Usage::Common);
        // A simplified character reaches Taiwan's or Hong Kong's form through OpenCC's own.
        for &further in variants_of(variant) {
            table.add(unit, further, Usage::Rare);
        }
    }
}

fn variants_of(character: &str) -> &'static [&'static str] {
    VARIANTS.get(character).map_or(&[], Vec::as_slice)
}
