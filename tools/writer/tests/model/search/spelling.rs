//! Other spellings: every way in which one word of a query can spell a part of a text.
//!
//! This is plain backtracking. A step pairs the next letters of the word with the next part of the
//! folded text, and the word matches if some sequence of steps uses it up.
//!
//! ```text
//! word   chang  j
//! text   长     剑     a whole syllable, then an initial
//! ```

use std::ops::Range;

use lorepack_format::File;
use lorepack_format::blocks::Spellings;
use lorepack_format::fold::fold;

use super::coverage::{Feature, Features};
use super::query::{Query, QueryWord, lowercase};
use super::text::Text;

/// Initials do not match in a longer text.
const MAX_CHARS_FOR_INITIALS: usize = 32;
/// A shorter word cannot lack a space, unless it has a digit.
const MIN_CHARS_TO_LACK_SPACE: usize = 4;
const VOWELS: [char; 6] = ['a', 'e', 'i', 'o', 'u', 'v'];

/// The spellings of one language.
pub struct Rules {
    language: &'static str,
    listed: Vec<ListedSpelling>,
    has_initials: bool,
}

/// One entry of the language file's `SPEL` block.
struct ListedSpelling {
    unit: String,
    typed: String,
    is_rare: bool,
}

/// Something that can be typed for a part of a folded text.
pub struct Alternative {
    pub range: Range<usize>,
    pub typed: String,
    pub kind: Feature,
    is_rare: bool,
}

/// A text, with what can be typed for its parts.
pub struct SpelledText {
    pub text: Text,
    pub alternatives: Vec<Alternative>,
    /// Whether the language has romaji, in which a hyphen can be typed for `ー`.
    has_romaji: bool,
}

impl Rules {
    pub fn new(language: &'static str, file: &File) -> Self {
        let mut rules = Self {
            language,
            listed: Vec::new(),
            has_initials: false,
        };
        if let Some(block) = file.optional::<Spellings>(0, ()).unwrap() {
            rules.has_initials = block.has_initials;
            for spelling in block.read().unwrap() {
                rules.listed.push(ListedSpelling {
                    unit: spelling.unit.to_owned(),
                    typed: spelling.typed.to_owned(),
                    is_rare: spelling.is_rare,
                });
            }
        }
        rules
    }

    pub fn spell(&self, text: Text) -> SpelledText {
        let mut alternatives = self.listed_alternatives(&text);
        alternatives.extend(self.grapheme_alternatives(&text));
        if text.shown.chars().count() > MAX_CHARS_FOR_INITIALS {
            alternatives.retain(|alternative| !is_initial(alternative.kind));
        }
        SpelledText {
            text,
            alternatives,
            has_romaji: !self.listed.is_empty() && !self.has_initials,
        }
    }

    /// Pinyin and its initials, variants, and romaji.
    fn listed_alternatives(&self, text: &Text) -> Vec<Alternative> {
        let mut alternatives = Vec::new();
        for spelling in &self.listed {
            let mut forms = vec![(spelling.typed.as_str(), self.kind_of(spelling))];
            if self.has_initials && spelling.typed.is_ascii() {
                forms.push((&spelling.typed[..1], Feature::PinyinInitial));
                if spelling.typed[1..].starts_with('h') {
                    forms.push((&spelling.typed[..2], Feature::TwoLetterInitial));
                }
            }
            for (start, _) in text.folded.char_indices() {
                if !text.folded[start..].starts_with(&spelling.unit) {
                    continue;
                }
                for &(typed, kind) in &forms {
                    alternatives.push(Alternative {
                        range: start..start + spelling.unit.len(),
                        typed: typed.to_owned(),
                        kind,
                        is_rare: spelling.is_rare,
                    });
                }
            }
        }
        alternatives
    }

    /// Names a listed spelling for the record of which features were met.
    fn kind_of(&self, spelling: &ListedSpelling) -> Feature {
        if !spelling.typed.is_ascii() {
            Feature::Variant
        } else if self.has_initials {
            Feature::Pinyin
        } else if spelling
            .unit
            .chars()
            .skip(1)
            .any(|kana| "ーうお".contains(kana))
        {
            Feature::LongVowel
        } else if spelling.unit.starts_with('っ') {
            Feature::DoubledConsonant
        } else if ["si", "ti", "tu", "hu", "syo", "zyu"].contains(&spelling.typed.as_str()) {
            Feature::Kunrei
        } else {
            Feature::Romaji
        }
    }

    /// Digraphs and Korean initials. Folding loses what these need, so they come from the original.
    fn grapheme_alternatives(&self, text: &Text) -> Vec<Alternative> {
        let mut alternatives = Vec::new();
        for grapheme in &text.graphemes {
            let original = lowercase(&text.original[grapheme.original.clone()]);
            let folded = fold(&original);
            let mut add = |typed: String, kind| {
                alternatives.push(Alternative {
                    range: grapheme.folded.end - folded.len()..grapheme.folded.end,
                    typed,
                    kind,
                    is_rare: false,
                });
            };
            if original.starts_with(|first| ('가'..='힣').contains(&first)) {
                add(folded.chars().take(1).collect(), Feature::KoreanInitial);
            }
            match (self.language, original.as_str()) {
                ("de", "ä" | "ö" | "ü") => add(format!("{folded}e"), Feature::GermanDigraph),
                ("da" | "nb" | "sv", "ä" | "ö" | "ø") => {
                    add(format!("{folded}e"), Feature::NordicDigraph)
                }
                ("da" | "nb" | "sv", "å") => add("aa".to_owned(), Feature::NordicDigraph),
                _ => {}
            }
        }
        alternatives
    }
}

fn is_initial(kind: Feature) -> bool {
    matches!(
        kind,
        Feature::PinyinInitial | Feature::TwoLetterInitial | Feature::KoreanInitial
    )
}

/// One way in which a word matches a part of a text.
#[derive(Clone)]
pub struct Match {
    /// The part of the folded text.
    pub range: Range<usize>,
    /// Whether it needs a rare reading, or cuts a syllable short after a vowel.
    pub is_weak: bool,
    /// The kinds of its steps. There are none if the word is there as typed.
    pub steps: Features,
}

impl Match {
    /// This match after one more step, which ends at `end`.
    fn extended(&self, end: usize, step: Option<Feature>) -> Self {
        let mut extended = self.clone();
        extended.range.end = end;
        extended.steps.extend(step);
        extended
    }
}

impl SpelledText {
    /// Every match of `word`, as typed or in another spelling.
    pub fn matches(&self, word: &QueryWord) -> Vec<Match> {
        let mut matcher = Matcher {
            spelled: self,
            word,
            found: Vec::new(),
        };
        for (start, _) in self.text.folded.char_indices() {
            let empty = Match {
                range: start..start,
                is_weak: false,
                steps: Features::new(),
            };
            matcher.extend(&empty, &word.folded);
        }
        matcher.found
    }

    /// The parts of the folded text to highlight for `word`. Of the matches that start at one place,
    /// that is the shortest, and a weak one only if there is no other.
    pub fn marked_ranges(&self, word: &QueryWord) -> Vec<Range<usize>> {
        let mut matches = self.matches(word);
        matches.sort_by_key(|found| (found.range.start, found.is_weak, found.range.end));
        matches.dedup_by_key(|found| found.range.start);
        matches.into_iter().map(|found| found.range).collect()
    }

    /// The whole query as one word with long vowels, if it has hyphens that can stand for those.
    pub fn with_long_vowels(&self, query: &Query) -> Option<QueryWord> {
        query
            .with_hyphens_as_long_vowels()
            .filter(|_| self.has_romaji)
    }

    pub fn has(&self, word: &QueryWord) -> bool {
        !self.matches(word).is_empty()
    }
}

/// The steps that all of `matches` take, so that the word could not have matched without them.
pub fn needed_steps(matches: &[Match]) -> Features {
    let mut needed = matches[0].steps.clone();
    for other in matches {
        needed.retain(|step| other.steps.contains(step));
    }
    if needed.contains(&Feature::Pinyin) && needed.contains(&Feature::PinyinInitial) {
        needed.insert(Feature::MixedSpellings);
    }
    let has_digraph =
        needed.contains(&Feature::GermanDigraph) || needed.contains(&Feature::NordicDigraph);
    if has_digraph && (needed.contains(&Feature::Pinyin) || needed.contains(&Feature::Romaji)) {
        needed.insert(Feature::DigraphBesideScript);
    }
    needed
}

struct Matcher<'a> {
    spelled: &'a SpelledText,
    word: &'a QueryWord,
    found: Vec<Match>,
}

impl Matcher<'_> {
    /// Tries every next step. `rest` is the part of the word that `so_far` has not used.
    fn extend(&mut self, so_far: &Match, rest: &str) {
        let Some(next) = rest.chars().next() else {
            self.found.push(so_far.clone());
            return;
        };
        let position = so_far.range.end;
        if self.spelled.text.folded[position..].starts_with(next) {
            let len = next.len_utf8();
            self.extend(&so_far.extended(position + len, None), &rest[len..]);
        }
        if self.word.must_match_as_typed() {
            return;
        }
        self.try_alternatives(so_far, rest);
        self.try_missing_space(so_far, rest);
        self.try_leading_zeros(so_far, rest);
    }

    fn try_alternatives(&mut self, so_far: &Match, rest: &str) {
        for alternative in &self.spelled.alternatives {
            if alternative.range.start != so_far.range.end {
                continue;
            }
            if alternative.kind == Feature::KoreanInitial && !self.word.has_korean_initials {
                continue;
            }
            let after = rest.strip_prefix(&alternative.typed);
            if after.is_none() && !alternative.typed.starts_with(rest) {
                continue;
            }

            let mut next = so_far.extended(alternative.range.end, Some(alternative.kind));
            if alternative.is_rare {
                next.is_weak = true;
                next.steps.insert(Feature::RareSpelling);
            }
            if after.is_none() {
                next.is_weak |= rest.contains(VOWELS);
                next.steps.insert(Feature::UnfinishedSyllable);
            }
            if alternative.kind == Feature::PinyinInitial {
                next.is_weak |= alternative.typed.contains(VOWELS);
            }
            self.extend(&next, after.unwrap_or(""));
        }
    }

    fn try_missing_space(&mut self, so_far: &Match, rest: &str) {
        let text = &self.spelled.text;
        let (before, after) = text.folded.split_at(so_far.range.end);
        let Some(after) = after.strip_prefix(' ') else {
            return;
        };
        let word = &self.word.folded;
        let is_long_enough =
            word.chars().count() >= MIN_CHARS_TO_LACK_SPACE || word.contains(is_digit);
        let is_between_digits = before.ends_with(is_digit) && after.starts_with(is_digit);
        let starts_a_word = !so_far.range.is_empty() && text.is_word_start(so_far.range.start);
        if is_long_enough && starts_a_word && !is_between_digits {
            let next = so_far.extended(so_far.range.end + 1, Some(Feature::MissingSpace));
            self.extend(&next, rest);
        }
    }

    /// Pairs a whole number of the word with a whole number of the text.
    fn try_leading_zeros(&mut self, so_far: &Match, rest: &str) {
        let (before, after) = self.spelled.text.folded.split_at(so_far.range.end);
        let typed_before = self.word.folded.strip_suffix(rest).unwrap();
        let typed = leading_digits(rest);
        let written = leading_digits(after);
        if typed.is_empty() || written.is_empty() {
            return;
        }
        if before.ends_with(is_digit) || typed_before.ends_with(is_digit) {
            return;
        }

        let typed_value = without_leading_zeros(typed);
        let Some(untyped) = without_leading_zeros(written).strip_prefix(typed_value) else {
            return;
        };
        let end = so_far.range.end + written.len() - untyped.len();
        let mut next = so_far.extended(end, Some(Feature::LeadingZeros));
        if untyped.is_empty() {
            self.extend(&next, &rest[typed.len()..]);
        } else if typed == rest && typed == typed_value {
            next.steps.insert(Feature::UnfinishedNumber);
            self.found.push(next);
        }
    }
}

pub fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

fn leading_digits(text: &str) -> &str {
    text.strip_suffix(text.trim_start_matches(is_digit))
        .unwrap()
}

fn without_leading_zeros(digits: &str) -> &str {
    match digits.trim_start_matches('0') {
        "" => "0",
        value => value,
    }
}
