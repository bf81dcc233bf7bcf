//! A query, and how it matches one text as typed.

use std::ops::Range;

use lorepack_format::fold::fold;
use unicode_normalization::UnicodeNormalization;

use super::text::{Text, merge, occurrences, overlap};

/// A longer word must match as typed.
const MAX_FORGIVEN_CHARS: usize = 64;

pub struct Query {
    typed: String,
    pub folded: String,
    pub words: Vec<QueryWord>,
}

#[derive(Clone)]
pub struct QueryWord {
    pub folded: String,
    typed: String,
    /// Whether a Korean consonant in this word can stand for a syllable.
    pub has_korean_initials: bool,
}

impl QueryWord {
    pub fn must_match_as_typed(&self) -> bool {
        self.folded.chars().count() > MAX_FORGIVEN_CHARS
    }
}

/// How closely a text matches a query without typos, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchKind {
    Whole,
    Prefix,
    WordPrefixes,
    Substrings,
}

pub fn lowercase(text: &str) -> String {
    text.nfc().collect::<String>().to_lowercase()
}

fn is_symbol(character: char) -> bool {
    character.is_ascii_punctuation() && character != '\''
}

fn is_korean_consonant(character: char) -> bool {
    ('ㄱ'..='ㅎ').contains(&character)
}

fn without_repeats(words: &[QueryWord]) -> Vec<QueryWord> {
    let mut distinct: Vec<QueryWord> = Vec::new();
    for word in words {
        if distinct.iter().all(|seen| seen.folded != word.folded) {
            distinct.push(word.clone());
        }
    }
    distinct
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let mut query = Self {
            typed: typed.to_owned(),
            folded: fold(typed),
            words: Vec::new(),
        };
        for piece in typed.split_whitespace() {
            // Folding can split a piece further, as it does at a hyphen.
            let piece = Text::new(piece, false);
            let mut start = 0;
            for word in piece.folded.split(' ').filter(|word| !word.is_empty()) {
                let folded_range = start..start + word.len();
                let original_range = piece.original_ranges(&[folded_range]).remove(0);
                query.words.push(QueryWord {
                    folded: word.to_owned(),
                    typed: piece.original[original_range].to_owned(),
                    has_korean_initials: query.has_korean_initials(word),
                });
                start += word.len() + 1;
            }
        }
        query
    }

    /// The query that has only these words.
    pub fn of_words(words: &[QueryWord]) -> Self {
        let typed_words: Vec<&str> = words.iter().map(|word| word.typed.as_str()).collect();
        Self::new(&typed_words.join(" "))
    }

    /// The words without their repeats.
    pub fn distinct_words(&self) -> Vec<QueryWord> {
        without_repeats(&self.words)
    }

    /// All the words as one, with nothing between them.
    pub fn run_together(&self) -> QueryWord {
        self.one_word_of(&self.typed)
    }

    /// The same with each hyphen as a Japanese long vowel, if the query has a hyphen.
    pub fn with_hyphens_as_long_vowels(&self) -> Option<QueryWord> {
        if !self.typed.contains('-') {
            return None;
        }
        Some(self.one_word_of(&self.typed.replace('-', "ー")))
    }

    fn one_word_of(&self, typed: &str) -> QueryWord {
        let folded = fold(typed).replace(' ', "");
        QueryWord {
            has_korean_initials: self.has_korean_initials(&folded),
            typed: typed.to_owned(),
            folded,
        }
    }

    fn has_korean_initials(&self, folded_word: &str) -> bool {
        let last_consonants = folded_word
            .chars()
            .rev()
            .take_while(|&key| is_korean_consonant(key));
        self.typed.contains(is_korean_consonant) || last_consonants.count() >= 2
    }

    pub fn has_symbols(&self) -> bool {
        self.folded.contains(is_symbol)
    }

    /// The distinct words when symbols count as spaces, as they do for near hits.
    pub fn words_without_symbols(&self) -> Vec<QueryWord> {
        let mut pieces = Vec::new();
        for word in &self.words {
            for piece in word
                .folded
                .split(is_symbol)
                .filter(|piece| !piece.is_empty())
            {
                pieces.push(self.one_word_of(piece));
            }
        }
        without_repeats(&pieces)
    }

    pub fn has_same_accents(&self, text: &Text) -> bool {
        let shown = lowercase(&text.shown);
        self.words
            .iter()
            .all(|word| shown.contains(&lowercase(&word.typed)))
    }

    /// How closely `text` matches, if it matches as typed.
    pub fn match_as_typed(&self, text: &Text) -> Option<MatchKind> {
        // A query that folds to nothing, such as `.`, is looked for as typed, outside markup.
        if self.folded.is_empty() {
            for piece in self.typed.split_whitespace() {
                if !text.parts.iter().any(|part| part.contains(piece)) {
                    return None;
                }
            }
        }
        for word in &self.words {
            if !text.folded.contains(&word.folded) {
                return None;
            }
        }

        let starts_a_word = |word: &QueryWord| text.has_word_starting_with(&word.folded);
        if text.folded == self.folded {
            Some(MatchKind::Whole)
        } else if text.folded.starts_with(&self.folded) {
            Some(MatchKind::Prefix)
        } else if self.words.iter().all(starts_a_word) {
            Some(MatchKind::WordPrefixes)
        } else {
            Some(MatchKind::Substrings)
        }
    }

    /// The ranges to highlight in the original of a text that matches as typed.
    pub fn highlights_as_typed(&self, text: &Text) -> Vec<Range<usize>> {
        if self.folded.is_empty() {
            return self.literal_highlights(text);
        }
        let mut folded_ranges = Vec::new();
        for word in &self.words {
            folded_ranges.extend(occurrences(&text.folded, &word.folded));
        }
        text.original_ranges(&merge(folded_ranges))
    }

    /// The highlights of a query that folds to nothing.
    fn literal_highlights(&self, text: &Text) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for piece in self.typed.split_whitespace() {
            found.extend(occurrences(&text.original, piece));
        }
        let mut ranges = Vec::new();
        for grapheme in &text.graphemes {
            if found.iter().any(|range| overlap(&grapheme.original, range)) {
                ranges.push(grapheme.original.clone());
            }
        }
        merge(ranges)
    }
}
