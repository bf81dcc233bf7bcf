//! Which records a query finds, in what order, and what each hit shows.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use lorepack_format::fold::is_unspaced;

use super::coverage::{Feature, Features};
use super::entries::Entry;
use super::query::{MatchKind, Query, QueryWord};
use super::spelling::{SpelledText, is_digit, needed_steps};
use super::text::{Text, merge};
use super::typos::{can_have_typo, closest_matches, possible_highlights};

/// A word can only be left out if this many letters remain.
const MIN_REMAINING_LETTERS: usize = 4;

/// Rules 2 to 6 of the ranking, in their order. The least is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Closeness {
    needs_spelling_or_alias: bool,
    kind: MatchKind,
    accents_differ: bool,
    char_count: usize,
    is_weak: bool,
}

/// Hits are sorted by the variant, and then by its fields in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    OneText {
        path: usize,
        closeness: Closeness,
    },
    SeveralTexts {
        path: usize,
        inner_word_count: usize,
        path_sum: usize,
        closeness: Closeness,
    },
    Typos {
        path: usize,
        distance: usize,
        char_count: usize,
    },
    WordTooMany {
        path: usize,
        left_out_len: usize,
        left_out_position: Reverse<usize>,
        closeness: Closeness,
    },
}

/// A text by which a record is found.
#[derive(Clone)]
pub struct Candidate<'e> {
    pub rank: Rank,
    pub entry: &'e Entry,
    /// The ranges to highlight in the entry's original text.
    pub highlights: Vec<Range<usize>>,
    pub features: Features,
}

#[derive(Clone)]
pub struct ExpectedHit<'e> {
    pub table: usize,
    pub row: u32,
    /// The record's best texts. They have the same rank, so the reader may show any of them.
    pub best: Vec<Candidate<'e>>,
}

impl ExpectedHit<'_> {
    pub fn is_near(&self) -> bool {
        matches!(
            self.best[0].rank,
            Rank::Typos { .. } | Rank::WordTooMany { .. }
        )
    }
}

/// The hits of a search that is not exact, best first.
pub fn hits<'e>(query: &Query, entries: &[&'e Entry]) -> Vec<ExpectedHit<'e>> {
    let mut candidates = in_one_text(query, entries);
    candidates.extend(in_several_texts(query, entries));
    if candidates.is_empty() {
        candidates = with_typos(query, entries);
    }
    if candidates.is_empty() {
        candidates = with_a_word_too_many(query, entries);
    }
    best_of_each_record(candidates)
}

/// The hits of an exact search, best first.
pub fn exact_hits<'e>(query: &Query, entries: &[&'e Entry]) -> Vec<ExpectedHit<'e>> {
    let mut matching = entries.to_vec();
    matching.retain(|entry| !entry.is_null && query.match_as_typed(entry.text()).is_some());
    best_of_each_record(in_one_text(query, &matching))
}

fn best_of_each_record(mut candidates: Vec<Candidate<'_>>) -> Vec<ExpectedHit<'_>> {
    let order = |candidate: &Candidate| (candidate.rank, candidate.entry.record());
    candidates.sort_by_key(order);

    let mut seen_records = BTreeSet::new();
    let mut hits = Vec::new();
    for tied in candidates.chunk_by(|a, b| order(a) == order(b)) {
        let (table, row) = tied[0].entry.record();
        if seen_records.insert((table, row)) {
            let best = tied.to_vec();
            hits.push(ExpectedHit { table, row, best });
        }
    }
    hits
}

fn match_as_typed(query: &Query, text: &Text) -> Option<(Closeness, Features)> {
    let kind = query.match_as_typed(text)?;
    let closeness = Closeness {
        needs_spelling_or_alias: false,
        kind,
        accents_differ: !query.has_same_accents(text),
        char_count: text.char_count(),
        is_weak: false,
    };
    let mut features = Features::from([match kind {
        MatchKind::Whole => Feature::Whole,
        MatchKind::Prefix => Feature::Prefix,
        MatchKind::WordPrefixes => Feature::WordPrefixes,
        MatchKind::Substrings => Feature::Substrings,
    }]);
    if closeness.accents_differ {
        features.insert(Feature::OtherAccents);
    }
    Some((closeness, features))
}

/// How closely a text or an alias matches, if it has every word in some spelling.
fn match_in_any_spelling(query: &Query, spelled: &SpelledText) -> Option<(Closeness, Features)> {
    // A query that folds to nothing is only looked for as typed.
    if query.words.is_empty() {
        return None;
    }
    let text = &spelled.text;
    let mut features = Features::new();
    let mut kind = MatchKind::WordPrefixes;
    let mut is_weak = false;
    for word in &query.words {
        let matches = spelled.matches(word);
        let (is_inside, is_word_weak) = matches
            .iter()
            .map(|found| (!text.is_word_start(found.range.start), found.is_weak))
            .min()?;
        if is_inside {
            kind = MatchKind::Substrings;
        }
        is_weak |= is_word_weak;
        features.extend(needed_steps(&matches));
    }
    let mut prefixes = spelled.matches(&query.run_together());
    prefixes.retain(|found| found.range.start == 0);
    if let Some(whole) = spelled.with_long_vowels(query) {
        for found in spelled.matches(&whole) {
            if found.range.start == 0 {
                prefixes.push(found);
                features.insert(Feature::HyphenForLongVowel);
            }
        }
    }
    if !prefixes.is_empty() {
        kind = MatchKind::Prefix;
        is_weak = prefixes.iter().all(|found| found.is_weak);
    }

    features.insert(match kind {
        MatchKind::Whole | MatchKind::Prefix => Feature::RespelledPrefix,
        MatchKind::WordPrefixes => Feature::RespelledWordPrefixes,
        MatchKind::Substrings => Feature::RespelledSubstrings,
    });
    if is_weak {
        features.insert(Feature::WeakSpelling);
    }
    let closeness = Closeness {
        needs_spelling_or_alias: true,
        kind,
        accents_differ: false,
        char_count: text.char_count(),
        is_weak,
    };
    Some((closeness, features))
}

/// The best match among an entry's text, aliases and readings.
fn match_entry(query: &Query, entry: &Entry) -> Option<(Closeness, Features)> {
    if !entry.is_null
        && let Some(found) = match_as_typed(query, entry.text())
    {
        return Some(found);
    }
    let mut matches = Vec::from_iter(match_in_any_spelling(query, &entry.spelled));
    for (aliases, feature) in [
        (&entry.aliases, Feature::Alias),
        (&entry.readings, Feature::Reading),
    ] {
        for alias in aliases {
            let Some((closeness, mut features)) = match_in_any_spelling(query, alias) else {
                continue;
            };
            features.insert(feature);
            if query.match_as_typed(&alias.text).is_none() {
                features.insert(Feature::RespelledAlias);
            }
            if entry.is_null {
                features.insert(Feature::AliasOfNull);
            }
            matches.push((closeness, features));
        }
    }
    matches.into_iter().min_by_key(|(closeness, _)| *closeness)
}

/// Marks the query's words in a text. Other spellings count unless the text matches as typed.
fn highlights(query: &Query, spelled: &SpelledText) -> Vec<Range<usize>> {
    if query.match_as_typed(&spelled.text).is_some() {
        return query.highlights_as_typed(&spelled.text);
    }
    let mut folded_ranges = Vec::new();
    for word in &query.words {
        folded_ranges.extend(spelled.marked_ranges(word));
    }
    if let Some(whole) = spelled.with_long_vowels(query) {
        folded_ranges.extend(
            spelled
                .marked_ranges(&whole)
                .into_iter()
                .filter(|range| range.start == 0),
        );
    }
    spelled.text.original_ranges(&merge(folded_ranges))
}

fn in_one_text<'e>(query: &Query, entries: &[&'e Entry]) -> Vec<Candidate<'e>> {
    let mut candidates = Vec::new();
    for &entry in entries {
        if let Some((closeness, features)) = match_entry(query, entry) {
            let path = entry.path;
            candidates.push(Candidate {
                rank: Rank::OneText { path, closeness },
                entry,
                highlights: highlights(query, &entry.spelled),
                features,
            });
        }
    }
    candidates
}

fn in_several_texts<'e>(query: &Query, entries: &[&'e Entry]) -> Vec<Candidate<'e>> {
    let words = query.distinct_words();
    let mut candidates = Vec::new();
    if words.len() >= 2 {
        for record in entries.chunk_by(|a, b| a.record() == b.record()) {
            candidates.extend(in_texts_of_record(query, &words, record));
        }
    }
    candidates
}

/// Ranks each word alone among one record's entries, and offers the best entry of each.
fn in_texts_of_record<'e>(
    query: &Query,
    words: &[QueryWord],
    entries: &[&'e Entry],
) -> Vec<Candidate<'e>> {
    let mut inner_word_count = 0;
    let mut path_sum = 0;
    let mut word_matches = Vec::new();
    for word in words {
        let alone = Query::of_words(std::slice::from_ref(word));
        let mut matches = Vec::new();
        for &entry in entries {
            if let Some((closeness, _)) = match_entry(&alone, entry) {
                matches.push((entry, closeness));
            }
        }
        let ranks = matches
            .iter()
            .map(|(entry, closeness)| (entry.path, *closeness));
        let Some((path, closeness)) = ranks.min() else {
            return Vec::new();
        };
        inner_word_count += usize::from(closeness.kind == MatchKind::Substrings);
        path_sum += path;
        word_matches.extend(matches);
    }

    let mut candidates = Vec::new();
    for (entry, closeness) in word_matches {
        candidates.push(Candidate {
            rank: Rank::SeveralTexts {
                path: entry.path,
                inner_word_count,
                path_sum,
                closeness,
            },
            entry,
            highlights: highlights(query, &entry.spelled),
            features: Features::from([Feature::SeveralTexts]),
        });
    }
    candidates
}

fn with_typos<'e>(query: &Query, entries: &[&'e Entry]) -> Vec<Candidate<'e>> {
    let words = query.words_without_symbols();
    let mut candidates = Vec::new();
    let has_something_to_forgive = query.has_symbols() || words.iter().any(can_have_typo);
    if words.is_empty() || !has_something_to_forgive {
        return candidates;
    }
    for &entry in entries {
        for (position, name) in std::iter::once(&entry.spelled)
            .chain(&entry.alias_lists)
            .enumerate()
        {
            let Some((mut distance, mut features)) = distance_of(&words, name) else {
                continue;
            };
            let is_alias = position > 0;
            if is_alias {
                distance += 1;
                features.insert(Feature::TypoInAlias);
            }
            for highlights in possible_highlights(&words, &entry.spelled, is_alias) {
                candidates.push(Candidate {
                    rank: Rank::Typos {
                        path: entry.path,
                        distance,
                        char_count: name.text.char_count(),
                    },
                    entry,
                    highlights,
                    features: features.clone(),
                });
            }
        }
    }
    candidates
}

/// The sum of the words' distances from a text, if each word is near it.
fn distance_of(words: &[QueryWord], spelled: &SpelledText) -> Option<(usize, Features)> {
    let mut distance = 0;
    let mut features = Features::new();
    for word in words {
        let closest = closest_matches(word, spelled).pop()?;
        distance += closest.distance;
        features.extend(closest.feature);
    }
    Some((distance, features))
}

/// In a script without spaces, a character counts as two letters.
fn weighted_len(word: &QueryWord) -> usize {
    let weight = |character| if is_unspaced(character) { 2 } else { 1 };
    word.folded.chars().map(weight).sum()
}

fn with_a_word_too_many<'e>(query: &Query, entries: &[&'e Entry]) -> Vec<Candidate<'e>> {
    let words = query.distinct_words();
    let mut candidates = Vec::new();
    for position in 0..words.len() {
        let mut remaining = words.clone();
        let left_out = remaining.remove(position);
        let remaining_len: usize = remaining.iter().map(weighted_len).sum();
        if left_out.folded.contains(is_digit) || remaining_len < MIN_REMAINING_LETTERS {
            continue;
        }
        let shorter = Query::of_words(&remaining);
        for &entry in entries {
            if let Some((closeness, _)) = match_entry(&shorter, entry) {
                candidates.push(Candidate {
                    rank: Rank::WordTooMany {
                        path: entry.path,
                        left_out_len: weighted_len(&left_out),
                        left_out_position: Reverse(position),
                        closeness,
                    },
                    entry,
                    highlights: highlights(&shorter, &entry.spelled),
                    features: Features::from([Feature::WordTooMany]),
                });
            }
        }
    }
    candidates
}
