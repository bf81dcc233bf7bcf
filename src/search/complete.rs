//! Completes the word that is being typed.
//!
//! The last word of the query is a prefix, which is looked up in each search path's vocabulary. A
//! word that starts with it is offered only if one of its documents also has the query's other
//! words and passes the filter. So a search for any completion has hits.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use lorepack_format::fold::fold;

use super::parsed_query::{ParsedQuery, split_query};
use super::path_searcher::PathSearcher;
use super::vocabulary::{Term, Vocabulary};
use crate::Result;
use crate::query::{IdSet, LazySorted};

/// A way to finish the last word of a query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion<'p> {
    /// The word, as the texts most often spell it.
    pub word: &'p str,
    /// The query with that word in place of its last one. A search for it has hits.
    pub query: String,
}

/// Gathers the completions of one query from several search paths.
pub(super) struct Completer<'a, 'p> {
    /// The query up to its last word, as typed.
    leading_text: &'a str,
    /// The words of `leading_text`.
    other_words: ParsedQuery,
    /// The last word, folded.
    prefix: String,
    /// Whether an apostrophe or the like was typed after the prefix, as in `d’`. A completion must
    /// then have punctuation at the same position: "d’ambre", and not "dague".
    ends_with_punctuation: bool,
    /// By folded word.
    candidates: HashMap<Vec<u8>, Candidate<'p>>,
}

struct Candidate<'p> {
    spelling: &'p str,
    /// The index of the earliest search path that has the word.
    path_index: usize,
    /// The number of documents that have the word, on paths with that index.
    document_count: usize,
}

impl<'a, 'p> Completer<'a, 'p> {
    /// Returns `None` unless the query ends within a word.
    pub fn new(query: &'a str) -> Option<Self> {
        let last_word = split_query(query).pop()?;
        let leading_text = &query[..last_word.span.start];
        let trailing_text = &query[last_word.span.end..];
        if query.ends_with(char::is_whitespace) || separates_words(trailing_text) {
            return None;
        }

        // Leading punctuation alone would parse as a literal query, but it should be ignored.
        let other_words = if split_query(leading_text).is_empty() {
            ParsedQuery::new("")
        } else {
            ParsedQuery::new(leading_text)
        };
        Some(Self {
            leading_text,
            other_words,
            prefix: last_word.folded,
            ends_with_punctuation: trailing_text.ends_with(|last: char| !last.is_alphanumeric()),
            candidates: HashMap::new(),
        })
    }

    /// Adds the completions that one search path offers. Paths must be added in order of priority.
    pub fn add_words_of(&mut self, searcher: &PathSearcher<'p>) -> Result<()> {
        let mut with_other_words = None;
        if !self.other_words.words.is_empty() {
            with_other_words = Some(searcher.matching(&self.other_words)?);
        }
        let allowed = with_other_words.as_ref().or(searcher.allowed_documents());
        let path_index = searcher.path.index;

        let vocabulary = Vocabulary::of(searcher.documents)?;
        let prefix = self.prefix.clone();
        vocabulary.visit_words_with_prefix(&prefix, |folded, term| {
            let document_count = count_allowed_documents(term, allowed);
            if document_count == 0 || !self.is_worth_offering(folded, term.spelling) {
                return;
            }
            let candidate = self.candidates.entry(folded.to_vec()).or_insert(Candidate {
                spelling: term.spelling,
                path_index,
                document_count: 0,
            });
            if candidate.path_index == path_index {
                candidate.document_count += document_count;
            }
        });
        Ok(())
    }

    fn is_worth_offering(&self, folded: &[u8], spelling: &str) -> bool {
        // A lone letter is usually what an elision leaves, such as the "d" of "d’ambre".
        if matches!(folded, [b'a'..=b'z']) {
            return false;
        }
        let mut other_words = self.other_words.words.iter();
        if other_words.any(|word| word.text.as_bytes() == folded) {
            return false;
        }
        if !self.ends_with_punctuation {
            return true;
        }
        spelling
            .match_indices(|character: char| !character.is_alphanumeric())
            .any(|(position, _)| fold(&spelling[..position]) == self.prefix)
    }

    /// The number of completions so far.
    pub fn len(&self) -> usize {
        self.candidates.len()
    }

    /// Returns the completions at `positions`. They are ordered by search path, then with the most
    /// common first, then by folded word.
    pub fn finish(self, positions: Range<usize>) -> Vec<Completion<'p>> {
        let mut sort_keys = Vec::with_capacity(self.candidates.len());
        for (folded, candidate) in &self.candidates {
            sort_keys.push((
                candidate.path_index,
                Reverse(candidate.document_count),
                folded.as_slice(),
                candidate.spelling,
            ));
        }
        LazySorted::new(sort_keys)
            .take(positions.end)
            .skip(positions.start)
            .map(|(_, _, _, word)| Completion {
                word,
                query: [self.leading_text, word].concat(),
            })
            .collect()
    }
}

/// Whether `text` would split a word in two if it stood inside one. A comma does, and an apostrophe
/// does not.
fn separates_words(text: &str) -> bool {
    fold(&format!("a{text}a")).contains(' ')
}

/// Counts the documents of `term` that are in `allowed`. `None` allows them all.
fn count_allowed_documents(term: Term<'_>, allowed: Option<&IdSet>) -> usize {
    let Some(allowed) = allowed else {
        return term.documents.len();
    };
    term.documents
        .iter()
        .filter(|&&document| allowed.contains(document))
        .count()
}
