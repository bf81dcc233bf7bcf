//! Typos: how far one word of a query is from a text.

use std::ops::Range;

use super::coverage::Feature;
use super::query::QueryWord;
use super::spelling::{SpelledText, is_digit};
use super::text::{Text, merge, occurrences};

/// One way in which a word is near a text.
pub struct NearMatch {
    pub distance: usize,
    /// The parts of the folded text to highlight.
    pub ranges: Vec<Range<usize>>,
    pub feature: Option<Feature>,
}

/// The matches of `word` that have the least distance.
pub fn closest_matches(word: &QueryWord, spelled: &SpelledText) -> Vec<NearMatch> {
    if let Some(found) = match_without_edits(word, spelled) {
        return vec![found];
    }
    if word.must_match_as_typed() {
        return Vec::new();
    }
    let mut matches = matches_at_word_starts(&word.folded, &spelled.text);
    matches.extend(matches_inside_words(&word.folded, &spelled.text));
    let least = matches.iter().map(|found| found.distance).min();
    matches.retain(|found| Some(found.distance) == least);
    matches
}

/// Each way to highlight a near hit's text. There are several, since the manual does not say which
/// of two equally close words is marked, or whether a typo is marked when an alias gave the hit.
pub fn possible_highlights(
    words: &[QueryWord],
    spelled: &SpelledText,
    is_by_alias: bool,
) -> Vec<Vec<Range<usize>>> {
    let mut ways = vec![Vec::new()];
    for word in words {
        let mut choices = Vec::new();
        for found in closest_matches(word, spelled) {
            if !choices.contains(&found.ranges) {
                choices.push(found.ranges);
            }
        }
        if is_by_alias && !spelled.has(word) {
            choices.push(Vec::new());
        }

        let mut longer_ways = Vec::new();
        for way in &ways {
            for choice in &choices {
                longer_ways.push([way.as_slice(), choice].concat());
            }
        }
        ways = longer_ways;
    }
    ways.into_iter()
        .map(|way| spelled.text.original_ranges(&merge(way)))
        .collect()
}

fn match_without_edits(word: &QueryWord, spelled: &SpelledText) -> Option<NearMatch> {
    let text = &spelled.text;
    if text.folded.contains(&word.folded) {
        return Some(NearMatch {
            distance: usize::from(!text.has_word_starting_with(&word.folded)),
            ranges: occurrences(&text.folded, &word.folded),
            feature: None,
        });
    }
    let ranges = spelled.marked_ranges(word);
    if ranges.is_empty() {
        return None;
    }
    Some(NearMatch {
        distance: 1,
        ranges,
        feature: Some(Feature::RespelledBesideTypo),
    })
}

fn letter_count(word: &str) -> usize {
    word.chars().filter(|letter| letter.is_alphabetic()).count()
}

/// The most edits that a word can have at the start of one of the text's words.
fn max_edits(word: &str) -> usize {
    (letter_count(word) / 4).min(2)
}

pub fn can_have_typo(word: &QueryWord) -> bool {
    let word = word.folded.as_str();
    max_edits(word) > 0 || can_have_inner_edit(word) || can_have_gap(word)
}

fn digits(word: &str) -> String {
    word.chars().filter(|digit| digit.is_numeric()).collect()
}

fn prefixes(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices()
        .map(|(start, last)| &text[..start + last.len_utf8()])
}

/// Matches `word` with the closest prefix of each of the text's words.
fn matches_at_word_starts(word: &str, text: &Text) -> Vec<NearMatch> {
    let max_edits = max_edits(word);
    let mut matches = Vec::new();
    for candidate in text.words.iter().map(|word| word.folded.as_str()) {
        // Digits must match exactly.
        if max_edits == 0 || !digits(candidate).starts_with(&digits(word)) {
            continue;
        }
        let distances = prefixes(candidate).map(|prefix| strsim::osa_distance(word, prefix));
        let Some(edits) = distances.min().filter(|&edits| edits <= max_edits) else {
            continue;
        };
        let is_partial = strsim::osa_distance(word, candidate) > edits;
        let feature = match (edits, is_partial) {
            (_, true) => Feature::TypoInWordStart,
            (2, false) => Feature::TwoTypos,
            _ => Feature::OneTypo,
        };
        matches.push(NearMatch {
            distance: 2 * edits + usize::from(is_partial),
            ranges: occurrences(&text.folded, candidate),
            feature: Some(feature),
        });
    }
    matches
}

fn is_chinese_or_japanese(character: char) -> bool {
    matches!(character, 'ぁ'..='ヿ' | '一'..='\u{9fff}')
}

fn can_have_inner_edit(word: &str) -> bool {
    let min_letters = if word.chars().all(is_chinese_or_japanese) {
        3
    } else {
        5
    };
    letter_count(word) >= min_letters && !word.contains(is_digit)
}

/// Whether one character can be missing between the word's two.
fn can_have_gap(word: &str) -> bool {
    letter_count(word) == 2 && word.chars().all(is_chinese_or_japanese)
}

/// Looks for `word` with one edit, anywhere in the text's words.
fn matches_inside_words(word: &str, text: &Text) -> Vec<NearMatch> {
    let characters: Vec<char> = word.chars().collect();
    let can_have_edit = can_have_inner_edit(word);
    let can_have_gap = can_have_gap(word);
    if !can_have_edit && !can_have_gap {
        return Vec::new();
    }
    let is_near = |part: &str| {
        if can_have_edit {
            return strsim::osa_distance(word, part) == 1;
        }
        let part: Vec<char> = part.chars().collect();
        part.len() == 3 && [part[0], part[2]] == characters[..]
    };

    let mut candidates: Vec<&str> = text.folded.split(' ').collect();
    candidates.extend(text.words.iter().map(|word| word.folded.as_str()));
    let mut matches = Vec::new();
    for candidate in candidates {
        for (start, _) in candidate.char_indices() {
            for part in prefixes(&candidate[start..]).take(characters.len() + 1) {
                if !is_near(part) {
                    continue;
                }
                let (distance, feature) = if start > 0 {
                    (4, Feature::TypoInCompound)
                } else if part != candidate {
                    (3, Feature::TypoInWordStart)
                } else {
                    (2, Feature::OneTypo)
                };
                matches.push(NearMatch {
                    distance,
                    ranges: occurrences(&text.folded, part),
                    feature: Some(if can_have_gap {
                        Feature::MissingCharacter
                    } else {
                        feature
                    }),
                });
            }
        }
    }
    matches
}
