//! Fuzzy matching, the fallback for a query that has no exact match.
//!
//! A document matches if, for each word of the query, it has one of these. The first that applies
//! gives the word's distance, and documents are ranked by the sum of the distances, then by length.
//!
//! | The document has                  | Example                     | Distance         |
//! | --------------------------------- | --------------------------- | ---------------- |
//! | the word, at the start of a word  | `amber` in "Amber Ring"     | 0                |
//! | the word, inside another word     | `amber` in "Chamber"        | 1                |
//! | the word, with a space in it      | `hooh` in "Ho-Oh"           | 1                |
//! | a word within a few edits         | `sheild` in "Shield"        | 2 per edit       |
//! | a word whose start is within them | `sheild` in "Shielded"      | 2 per edit, + 1  |
//!
//! Unlike exact matching, this reads every matching document in order to rank it.

use std::ops::Range;

use super::levenshtein::PrefixAutomaton;
use super::parsed_query::ParsedQuery;
use super::path_searcher::PathSearcher;
use super::rank::Rank;
use super::visited::VisitedSet;
use super::vocabulary::{TermReader, accepted_terms};
use super::word::Word;
use crate::Result;
use crate::query::{IdSet, LazySorted};
use crate::read::Documents;

// These two limits bound the time that a pasted page of text can cost. The second also keeps the sum
// of a document's distances, at most 5 for each word, within a `u8`.
/// A word with more characters than this must match exactly.
const MAX_FUZZY_WORD_CHARS: usize = 64;
/// A query with more words than this that could hold a typo is not matched fuzzily at all.
const MAX_FUZZY_WORDS: usize = 16;

/// The distance for adding, dropping or changing a letter, or for swapping two neighbours.
const DISTANCE_PER_EDIT: u8 = 2;
/// The distance for a space that the query lacks.
const MISSING_SPACE_DISTANCE: u8 = 1;
/// The distance for matching only part of a word of the text.
const PARTIAL_WORD_DISTANCE: u8 = 1;

/// The number of edits that are tolerated in a folded word.
fn max_edits(word: &str) -> u8 {
    if word.chars().count() > MAX_FUZZY_WORD_CHARS {
        return 0;
    }
    let letters = word.chars().filter(|character| character.is_alphabetic());
    match letters.count() {
        0..4 => 0,
        4..8 => 1,
        8.. => 2,
    }
}

/// A query that is prepared for fuzzy matching. One matcher serves every search path.
pub(super) struct FuzzyMatcher {
    /// Never empty.
    words: Vec<FuzzyWord>,
}

impl FuzzyMatcher {
    /// Returns `None` if fuzzy matching could find no more than exact matching did, or if the query
    /// is too long for it.
    pub fn new(query: &ParsedQuery) -> Option<Self> {
        let words = query.words_without_symbols();
        if words.is_empty() {
            return None;
        }
        let fuzzy_count = words
            .iter()
            .filter(|word| max_edits(&word.text) > 0)
            .count();
        if fuzzy_count > MAX_FUZZY_WORDS {
            return None;
        }
        // Even if no word tolerates a typo, leaving out the query's symbols may find something.
        let exact_texts = query.words.iter().map(|word| &word.text);
        let had_symbols = words.iter().map(|word| &word.text).ne(exact_texts);
        if fuzzy_count == 0 && !had_symbols {
            return None;
        }
        Some(Self {
            words: words.into_iter().map(FuzzyWord::new).collect(),
        })
    }

    /// Finds the documents of one search path that match.
    pub fn matches<'a>(&'a self, searcher: &PathSearcher<'_, 'a>) -> Result<FuzzyMatches<'a>> {
        let document_count = searcher.documents.count();
        let mut distances = vec![0; document_count as usize];
        let mut expansions = Vec::new();
        // The documents that match all the words so far. It is `None` before the first word.
        let mut matching: Option<IdSet> = None;

        for word in &self.words {
            let candidates = matching.as_ref().or(searcher.allowed_documents());
            let exact = searcher.containing(&word.exact, candidates)?;
            let all_are_exact = candidates.is_some_and(|set| set.len() == exact.len());
            if word.max_edits == 0 || all_are_exact {
                expansions.push(Expansion {
                    word,
                    corrected: Vec::new(),
                });
                matching = Some(exact);
                continue;
            }

            // Alternatives are tried nearest first, and only a document's first one counts.
            let mut found = VisitedSet::from_set(document_count, exact);
            let mut add_match = |document: u32, distance: u8| {
                let is_candidate = candidates.is_none_or(|set| set.contains(document));
                let is_new = is_candidate && found.insert(document);
                if is_new {
                    distances[document as usize] += distance;
                }
                is_new
            };
            let corrections = word.corrections(searcher.documents)?;
            for phrase in &word.splits {
                for document in documents_with_phrase(searcher, phrase, candidates)?.iter() {
                    add_match(document, MISSING_SPACE_DISTANCE);
                }
            }
            let mut corrected = Vec::new();
            let mut reader = TermReader::new(searcher.documents.words()?);
            let mut documents = Vec::new();
            for correction in &corrections {
                documents.clear();
                reader.append_documents(correction.id, &mut documents)?;
                for &document in &documents {
                    if add_match(document, correction.distance) {
                        corrected.push((document, correction.folded));
                    }
                }
            }
            corrected.sort_unstable_by_key(|(document, _)| *document);
            expansions.push(Expansion { word, corrected });
            matching = Some(found.into_set());
        }
        Ok(FuzzyMatches {
            documents: matching.expect("a matcher has at least one word"),
            distances,
            expansions,
        })
    }
}

/// Returns the `candidates` that have `phrase` at the start of a word.
fn documents_with_phrase(
    searcher: &PathSearcher<'_, '_>,
    phrase: &Word,
    candidates: Option<&IdSet>,
) -> Result<IdSet> {
    let mut folded_texts = searcher.documents.folded_texts();
    let mut buffer = Vec::new();
    let containing = searcher.containing(phrase, candidates)?;
    let at_word_start = containing.filter(|document| {
        let folded_text = folded_texts.get(document, &mut buffer)?;
        Ok(phrase.is_at_word_start_in(folded_text))
    })?;
    Ok(at_word_start)
}

/// A word of the query, with what it takes to find its variants.
struct FuzzyWord {
    exact: Word,
    max_edits: u8,
    /// The word with a space at each position in turn: "h ooh", "ho oh" and "hoo h". It is empty if
    /// the word tolerates no edits.
    splits: Vec<Word>,
}

/// A word of the texts that a word of the query may be a typo for.
struct Correction<'a> {
    folded: &'a str,
    /// Its id in the dictionary.
    id: u32,
    distance: u8,
}

impl FuzzyWord {
    fn new(exact: Word) -> Self {
        let max_edits = max_edits(&exact.text);
        let mut splits = Vec::new();
        if max_edits > 0 {
            for (position, _) in exact.text.char_indices().skip(1) {
                let (left, right) = exact.text.split_at(position);
                splits.push(Word::new([left, right].join(" ")));
            }
        }
        Self {
            exact,
            max_edits,
            splits,
        }
    }

    /// Returns the terms of `documents` that start nearly as this word does, nearest first.
    fn corrections<'a>(&self, documents: Documents<'a>) -> Result<Vec<Correction<'a>>> {
        let words = documents.words()?;
        let automaton = PrefixAutomaton::new(&self.exact.text, self.max_edits);
        let typed_digits = digits_of(&self.exact.text);
        let mut corrections = Vec::new();
        for (id, state) in accepted_terms(words, &automaton)? {
            let folded = words.entries.text(id)?;
            // The digits that were typed must match exactly: "level7" is not a typo for "level1".
            if !typed_digits.is_empty() && !digits_of(folded).starts_with(&typed_digits) {
                continue;
            }
            let mut distance = DISTANCE_PER_EDIT * state.fewest_edits;
            if state.matched_only_prefix() {
                distance += PARTIAL_WORD_DISTANCE;
            }
            corrections.push(Correction {
                folded,
                id,
                distance,
            });
        }
        corrections.sort_by_key(|correction| correction.distance);
        Ok(corrections)
    }
}

fn digits_of(word: &str) -> String {
    word.matches(char::is_numeric).collect()
}

/// The fuzzy matches of one search path.
pub(super) struct FuzzyMatches<'a> {
    pub documents: IdSet,
    /// By document, the sum of the distances for edits and missing spaces.
    distances: Vec<u8>,
    /// One for each word of the query.
    expansions: Vec<Expansion<'a>>,
}

/// A word of the query, with its corrections on one search path.
struct Expansion<'a> {
    word: &'a FuzzyWord,
    /// The documents that matched through a correction, in ascending order, each with that term.
    corrected: Vec<(u32, &'a str)>,
}

impl FuzzyMatches<'_> {
    /// Returns the matching documents with their ranks, best first.
    pub fn ranked(&self, searcher: &PathSearcher<'_, '_>) -> Result<LazySorted<(Rank, u32)>> {
        let documents = searcher.documents;
        let mut ranked = documents.with_lengths(&self.documents.to_ids(), |document, length| {
            let distance = u32::from(self.distances[document as usize]);
            (Rank { distance, length }, document)
        })?;

        // Only the text shows whether a word that was typed correctly lies inside another word.
        let mut folded_texts = documents.folded_texts();
        let mut buffer = Vec::new();
        for (rank, document) in &mut ranked {
            let folded_text = folded_texts.get(*document, &mut buffer)?;
            for expansion in &self.expansions {
                let word = &expansion.word.exact;
                if word.is_in(folded_text) && !word.is_at_word_start_in(folded_text) {
                    rank.distance += u32::from(PARTIAL_WORD_DISTANCE);
                }
            }
        }
        Ok(LazySorted::new(ranked))
    }

    /// Adds to `ranges` where a document's folded text has each word of the query, or else the
    /// nearest variant of that word.
    pub fn find_ranges(&self, document: u32, folded_text: &[u8], ranges: &mut Vec<Range<usize>>) {
        for Expansion { word, corrected } in &self.expansions {
            if word.exact.is_in(folded_text) {
                ranges.extend(word.exact.occurrences(folded_text));
                continue;
            }
            let split = word
                .splits
                .iter()
                .find(|phrase| phrase.is_at_word_start_in(folded_text));
            if let Some(phrase) = split {
                ranges.extend(phrase.occurrences(folded_text));
                continue;
            }
            if let Ok(index) = corrected.binary_search_by_key(&document, |(document, _)| *document)
            {
                let (_, term) = corrected[index];
                ranges.extend(Word::new(term.to_owned()).occurrences(folded_text));
            }
        }
    }
}
