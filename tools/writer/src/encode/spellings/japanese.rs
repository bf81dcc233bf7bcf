//! The romaji of kana, in the Hepburn and Kunrei systems and as input methods take it.
//!
//! How a kana is typed can depend on its neighbours, so a unit is a *syllable* with what changes it:
//!
//! ```text
//! き  ki      きょ  kyo      っきょ  kkyo      っきょう  kkyo      きー  ki, kii
//! ```
//!
//! Folding has already turned katakana into hiragana.

use std::sync::LazyLock;

use foldhash::HashMap;
use wana_kana::ConvertJapanese;

use super::{SpellingTable, Usage};

const VOWELS: [char; 5] = ['a', 'i', 'u', 'e', 'o'];
/// The small っ, which doubles the next consonant.
const DOUBLER: char = 'っ';
/// What can make the vowel before it long.
const LENGTHENERS: [char; 3] = ['ー', 'う', 'お'];

/// Spellings that input methods do not take, but that players who write what they hear do type.
const BY_EAR: [(&str, &str); 17] = [
    ("ん", "m"),
    ("は", "wa"),
    ("へ", "e"),
    ("を", "o"),
    ("ぢ", "zi"),
    ("てぃ", "ti"),
    ("でぃ", "di"),
    ("とぅ", "tu"),
    ("どぅ", "du"),
    ("でゅ", "dyu"),
    ("うぉ", "wo"),
    ("ゔ", "bu"),
    ("ぁ", "a"),
    ("ぃ", "i"),
    ("ぅ", "u"),
    ("ぇ", "e"),
    ("ぉ", "o"),
];

/// The spellings of each syllable, which is a kana, perhaps with a small one after it.
static SYLLABLES: LazyLock<HashMap<String, Vec<(String, Usage)>>> = LazyLock::new(|| {
    let mut syllables: HashMap<String, Vec<(String, Usage)>> = HashMap::default();
    let mut add = |kana: &str, typed: &str, usage: Usage| {
        let spellings = syllables.entry(kana.to_owned()).or_default();
        spellings.push((typed.to_owned(), usage));
    };
    // The crate converts every system to kana, but kana only to Hepburn. So it is asked about
    // every short run of letters.
    for typed in possible_spellings() {
        let kana = typed.to_hiragana();
        if is_syllable(&kana) {
            add(&kana, &typed, Usage::Common);
        }
    }
    for kana in ["ん", "ぢ", "づ", "ゐ", "ゑ", "ぢゃ", "ぢゅ", "ぢょ"] {
        add(kana, &kana.to_romaji(), Usage::Common);
    }
    add("ん", "nn", Usage::Common);
    add("ん", "xn", Usage::Rare);
    for (kana, typed) in BY_EAR {
        add(kana, typed, Usage::Rare);
    }
    syllables
});

/// Each vowel after up to two other letters, and the two longer ways to type a lone っ.
fn possible_spellings() -> Vec<String> {
    let consonants = ('a'..='z').filter(|letter| !VOWELS.contains(letter));
    let mut onsets = vec![String::new()];
    for first in consonants.clone() {
        onsets.push(first.to_string());
        for second in consonants.clone() {
            onsets.push(format!("{first}{second}"));
        }
    }

    let mut spellings = vec!["xtsu".to_owned(), "ltsu".to_owned()];
    for onset in onsets {
        spellings.extend(VOWELS.map(|vowel| format!("{onset}{vowel}")));
    }
    spellings
}

fn is_syllable(kana: &str) -> bool {
    let is_hiragana = |character: char| ('ぁ'..='ゖ').contains(&character);
    match kana.chars().collect::<Vec<char>>()[..] {
        [only] => is_hiragana(only),
        [first, second] => {
            is_hiragana(first) && !"っん".contains(first) && "ぁぃぅぇぉゃゅょ".contains(second)
        }
        _ => false,
    }
}

/// Calls `visit` with each unit that `folded` starts with.
pub(super) fn for_each_unit_at(folded: &str, visit: &mut impl FnMut(&str)) {
    let mut syllable_start = 0;
    if folded.starts_with(DOUBLER) {
        syllable_start = DOUBLER.len_utf8();
        visit(&folded[..syllable_start]);
    }
    let mut end = syllable_start;
    for character in folded[syllable_start..].chars().take(2) {
        end += character.len_utf8();
        if !SYLLABLES.contains_key(&folded[syllable_start..end]) {
            return;
        }
        visit(&folded[..end]);
        if let Some(next) = folded[end..].chars().next()
            && LENGTHENERS.contains(&next)
        {
            visit(&folded[..end + next.len_utf8()]);
        }
    }
}

/// Adds the spellings of `unit`.
pub(super) fn spell(unit: &str, table: &mut SpellingTable) {
    for (typed, usage) in spellings_of(unit) {
        table.add(unit, &typed, usage);
    }
}

fn spellings_of(unit: &str) -> Vec<(String, Usage)> {
    if let Some(spellings) = SYLLABLES.get(unit) {
        return spellings.clone();
    }
    let mut spellings = Vec::new();
    if let Some(rest) = unit.strip_prefix(DOUBLER) {
        for (typed, usage) in spellings_of(rest) {
            if !typed.starts_with(VOWELS) {
                spellings.push((format!("{}{typed}", &typed[..1]), usage));
            }
            // Hepburn doubles `ch` as `tch`.
            if typed.starts_with("ch") {
                spellings.push((format!("t{typed}"), usage));
            }
        }
    } else if let Some(syllable) = unit.strip_suffix(LENGTHENERS) {
        for (typed, _) in spellings_of(syllable) {
            for ending in long_endings(&typed, &unit[syllable.len()..]) {
                spellings.push((format!("{typed}{ending}"), Usage::Rare));
            }
        }
    }
    spellings
}

/// What can be typed for `lengthener` after the syllable `typed`, apart from its own spelling. It is
/// most often left out, as in Tokyo.
fn long_endings(typed: &str, lengthener: &str) -> &'static [&'static str] {
    match (typed.chars().next_back(), lengthener) {
        (Some('a'), "ー") => &["", "a"],
        (Some('i'), "ー") => &["", "i"],
        (Some('u'), "ー") => &["", "u"],
        (Some('e'), "ー") => &["", "e"],
        (Some('o'), "ー") => &["", "o", "u"],
        (Some('o'), "う") => &["", "o"],
        (Some('o'), "お") | (Some('u'), "う") => &[""],
        _ => &[],
    }
}
