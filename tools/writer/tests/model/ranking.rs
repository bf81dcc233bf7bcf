//! The model of the search box: what the manual says of one query and one text.

use std::collections::BTreeSet;
use std::ops::Range;

use lorepack_format::fold::{Markup, fold};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

/// A longer word is neither completed nor matched with typos.
const MAX_WORD_CHARS: usize = 32;

pub struct Text {
    pub original: String,
    /// The original without its markup.
    shown: String,
    /// The pieces of the original that lie between its markup.
    parts: Vec<String>,
    pub folded: String,
    /// Each grapheme that is shown.
    graphemes: Vec<Grapheme>,
    /// The folded words that can be completed, or matched with typos.
    pub words: Vec<String>,
}

/// Where one grapheme is in the original text and in the folded one.
struct Grapheme {
    original: Range<usize>,
    folded: Range<usize>,
}

impl Text {
    pub fn new(original: &str, has_markup: bool) -> Self {
        let parts = if has_markup {
            Markup::default().shown(original).collect()
        } else {
            vec![(0, original)]
        };
        let mut shown = String::new();
        let mut graphemes = Vec::new();
        let mut folded_len = 0;
        for &(part_start, part) in &parts {
            for (offset, grapheme) in part.grapheme_indices(true) {
                let folded_start = folded_len;
                shown += grapheme;
                folded_len = fold(&shown).len();

                // Markup such as `<br>` shows as a space that the original does not have.
                let start = part_start + offset;
                if original[start..].starts_with(grapheme) {
                    graphemes.push(Grapheme {
                        original: start..start + grapheme.len(),
                        folded: folded_start..folded_len,
                    });
                }
            }
        }
        Self {
            original: original.to_owned(),
            folded: fold(&shown),
            words: folded_words(&shown),
            shown,
            parts: parts.into_iter().map(|(_, part)| part.to_owned()).collect(),
            graphemes,
        }
    }

    /// Maps ranges of the folded text to whole graphemes of the original. Markup splits a range.
    fn original_ranges(&self, folded_ranges: &[Range<usize>]) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        let are_adjacent = |a: &Grapheme, b: &Grapheme| a.original.end == b.original.start;
        for part in self.graphemes.chunk_by(are_adjacent) {
            for folded_range in folded_ranges {
                let mut covered = Vec::new();
                for grapheme in part {
                    if !grapheme.folded.is_empty() && overlap(&grapheme.folded, folded_range) {
                        covered.push(&grapheme.original);
                    }
                }
                if let (Some(first), Some(last)) = (covered.first(), covered.last()) {
                    ranges.push(first.start..last.end);
                }
            }
        }
        merge(ranges)
    }

    fn has_word_starting_with(&self, prefix: &str) -> bool {
        self.folded.starts_with(prefix) || self.folded.contains(&format!(" {prefix}"))
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Sorts ranges, and joins those that overlap or touch.
fn merge(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

fn occurrences(haystack: &str, needle: &str) -> Vec<Range<usize>> {
    haystack
        .match_indices(needle)
        .map(|(start, _)| start..start + needle.len())
        .collect()
}

#[derive(PartialEq)]
enum Script {
    Hiragana,
    Katakana,
    /// Thai, Lao, Han and Hangul.
    Unspaced,
    Spaced,
}

/// The script of a letter or a digit, or `None` for any other grapheme.
fn script(grapheme: &str) -> Option<Script> {
    let first = grapheme.chars().next().unwrap();
    if !first.is_alphanumeric() || is_combining_mark(first) {
        return None;
    }
    Some(match first {
        'ぁ'..='ゟ' => Script::Hiragana,
        'ァ'..='ヿ' | 'ｦ'..='ﾟ' => Script::Katakana,
        '\u{e00}'..='\u{eff}' | '一'..='힣' => Script::Unspaced,
        _ => Script::Spaced,
    })
}

/// A word is a run of one script, or a chain of runs that folding joins, such as `d’or`.
fn folded_words(shown: &str) -> Vec<String> {
    let graphemes: Vec<_> = shown.grapheme_indices(true).collect();
    let mut runs = Vec::new();
    for run in graphemes.chunk_by(|(_, a), (_, b)| script(a) == script(b)) {
        let (start, first) = run[0];
        let (last_start, last) = run[run.len() - 1];
        if script(first).is_some() {
            runs.push(start..last_start + last.len());
        }
    }

    let mut ranges = runs.clone();
    for chain in runs.chunk_by(|a, b| folding_joins(shown, a, b)) {
        ranges.push(chain[0].start..chain[chain.len() - 1].end);
    }

    let mut words = Vec::new();
    for range in ranges {
        let word = &shown[range];
        if word.chars().count() <= MAX_WORD_CHARS {
            words.push(fold(word));
        }
    }
    words
}

/// Whether two runs are at most one character apart, and folding leaves at most an apostrophe
/// between them.
fn folding_joins(shown: &str, left: &Range<usize>, right: &Range<usize>) -> bool {
    let gap = &shown[left.end..right.start];
    if gap.chars().count() > 1 {
        return false;
    }
    let folded_together = fold(&shown[left.start..right.end]).replace('\'', "");
    let folded_apart = fold(&shown[left.clone()]) + &fold(&shown[right.clone()]);
    folded_together == folded_apart
}

pub struct Query {
    typed: String,
    folded: String,
    pub words: Vec<QueryWord>,
}

pub struct QueryWord {
    pub folded: String,
    /// The word as it was typed, with its accents, in lower case.
    accented: String,
}

/// How a text matches a query without typos, from best to worst.
enum MatchKind {
    Whole,
    Prefix,
    WordPrefixes,
    Substrings,
}

fn lowercase(text: &str) -> String {
    text.nfc().collect::<String>().to_lowercase()
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let mut words = Vec::new();
        for piece in typed.split_whitespace() {
            // Folding can split a piece further, as it does at a hyphen.
            let piece = Text::new(piece, false);
            let mut start = 0;
            for word in piece.folded.split(' ').filter(|word| !word.is_empty()) {
                let folded_range = start..start + word.len();
                let original_range = piece.original_ranges(&[folded_range]).remove(0);
                words.push(QueryWord {
                    folded: word.to_owned(),
                    accented: lowercase(&piece.original[original_range]),
                });
                start += word.len() + 1;
            }
        }
        Self {
            typed: typed.to_owned(),
            folded: fold(typed),
            words,
        }
    }

    /// How far `text` is from the query, from 0 to 7, if it matches without typos. The kind of
    /// match counts first, and then whether the accents are the same.
    pub fn exact_distance(&self, text: &Text) -> Option<usize> {
        let kind = self.match_kind(text)?;
        let has_accents_of = |word: &QueryWord| lowercase(&text.shown).contains(&word.accented);
        let accents_differ = !self.words.iter().all(has_accents_of);
        Some(2 * kind as usize + usize::from(accents_differ))
    }

    fn match_kind(&self, text: &Text) -> Option<MatchKind> {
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

    /// How far `text` is from the query, if it matches when typos are allowed.
    pub fn fuzzy_distance(&self, text: &Text) -> Option<usize> {
        let words = self.words_without_punctuation();
        if words.is_empty() {
            return None;
        }
        let mut total = 0;
        for word in words {
            total += best_match(word, text)?.distance;
        }
        Some(total)
    }

    fn words_without_punctuation(&self) -> BTreeSet<&str> {
        let is_separator = |character: char| character.is_ascii_punctuation() && character != '\'';
        self.words
            .iter()
            .flat_map(|word| word.folded.split(is_separator))
            .filter(|piece| !piece.is_empty())
            .collect()
    }

    /// The ranges to highlight in the original of a text that matches.
    pub fn highlights(&self, text: &Text, is_fuzzy: bool) -> Vec<Range<usize>> {
        if self.folded.is_empty() {
            return self.literal_highlights(text);
        }
        let words = if is_fuzzy {
            self.words_without_punctuation()
        } else {
            self.words.iter().map(|word| word.folded.as_str()).collect()
        };
        let mut folded_ranges = Vec::new();
        for word in words {
            let matched = best_match(word, text).unwrap().matched;
            folded_ranges.extend(occurrences(&text.folded, &matched));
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

/// What one word of a query matches in a text. The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WordMatch {
    distance: usize,
    /// The part of the folded text that is matched.
    matched: String,
}

/// Looks for `word` as it is, then with a space put in, and then with typos.
fn best_match(word: &str, text: &Text) -> Option<WordMatch> {
    if text.folded.contains(word) {
        return Some(WordMatch {
            distance: usize::from(!text.has_word_starting_with(word)),
            matched: word.to_owned(),
        });
    }

    let letter_count = word.chars().filter(|letter| letter.is_alphabetic()).count();
    let max_typos = (letter_count / 4).min(2);
    if max_typos > 0 {
        for (split, _) in word.char_indices().skip(1) {
            let phrase = format!("{} {}", &word[..split], &word[split..]);
            if text.has_word_starting_with(&phrase) {
                return Some(WordMatch {
                    distance: 1,
                    matched: phrase,
                });
            }
        }
    }
    text.words
        .iter()
        .filter_map(|candidate| match_with_typos(word, candidate, max_typos))
        .min()
}

/// Matches `word` with the closest prefix of `candidate`. A typo costs 2, and matching only a part
/// of the candidate costs 1 more.
fn match_with_typos(word: &str, candidate: &str, max_typos: usize) -> Option<WordMatch> {
    // Digits must match exactly.
    if !digits(candidate).starts_with(&digits(word)) {
        return None;
    }
    let typos = candidate
        .char_indices()
        .map(|(start, last)| &candidate[..start + last.len_utf8()])
        .map(|prefix| strsim::osa_distance(word, prefix))
        .min()?;
    if typos > max_typos {
        return None;
    }
    let is_partial = strsim::osa_distance(word, candidate) > typos;
    Some(WordMatch {
        distance: 2 * typos + usize::from(is_partial),
        matched: candidate.to_owned(),
    })
}

fn digits(word: &str) -> String {
    word.chars().filter(|digit| digit.is_numeric()).collect()
}
