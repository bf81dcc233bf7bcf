//! The distinct words of a field, for completions and fuzzy matching.
//!
//! The words are kept in an fst (finite state transducer), a compact trie that an automaton can
//! search. An fst cannot be read safely from bytes that might be forged, so it is not stored in the
//! pack. It is built in memory at first use, from texts that have been checked.

use std::cmp::Reverse;
use std::collections::HashMap;

use fst::automaton::Str;
use fst::{Automaton, IntoStreamer, Map, MapBuilder, Streamer};
use lorepack_format::Result;
use lorepack_format::fold::fold;

use super::tokenize::for_each_word;
use crate::read::Documents;

pub(super) struct Vocabulary {
    /// Maps each folded word to its number.
    word_numbers: Map<Vec<u8>>,
    /// Each word's most common spelling, concatenated.
    spellings: String,
    /// Each word's documents in ascending order, concatenated.
    documents: Vec<u32>,
    /// Where each word starts, by its number. An extra entry says where the last word ends.
    starts: Vec<Offsets>,
}

/// A position in both of a [`Vocabulary`]'s concatenations.
#[derive(Clone, Copy, Default)]
struct Offsets {
    spelling: usize,
    document: usize,
}

/// One word of a [`Vocabulary`].
#[derive(Clone, Copy)]
pub(super) struct Term<'p> {
    /// The word as the texts most often spell it.
    pub spelling: &'p str,
    /// The documents that have the word in any spelling, in ascending order.
    pub documents: &'p [u32],
}

/// One way in which the texts spell a word. "Épée" and "épée" are two spellings of `epee`.
struct Spelling<'t> {
    folded: String,
    original: &'t str,
    documents: Vec<u32>,
}

impl Vocabulary {
    /// Returns the vocabulary of `documents`, which is built at first use and then kept.
    pub fn of(documents: Documents<'_>) -> Result<&Self> {
        let cache = documents.vocabulary_cache();
        cache.get_or_load(|| Self::build(documents))
    }

    fn build(documents: Documents<'_>) -> Result<Self> {
        let mut originals = documents.originals.walk();
        let mut texts = Vec::new();
        for document in 0..documents.count() {
            texts.push(documents.visible_text(originals.text(document)?));
        }

        // Words repeat, so they are folded only once the distinct spellings are known.
        let mut documents_by_spelling: HashMap<&str, Vec<u32>> = HashMap::new();
        for (document, text) in (0..).zip(&texts) {
            for_each_word(text, |word| {
                let documents = documents_by_spelling.entry(word).or_default();
                if documents.last() != Some(&document) {
                    documents.push(document);
                }
            });
        }

        let mut spellings = Vec::with_capacity(documents_by_spelling.len());
        for (original, documents) in documents_by_spelling {
            let folded = fold(original);
            // No word of a query is empty or has a space, so such a word could never be looked up.
            if !folded.is_empty() && !folded.contains(' ') {
                spellings.push(Spelling {
                    folded,
                    original,
                    documents,
                });
            }
        }
        spellings.sort_unstable_by(|a, b| a.folded.cmp(&b.folded));
        Ok(Self::from_sorted_spellings(&spellings))
    }

    /// Makes one word of each run of spellings that fold alike.
    fn from_sorted_spellings(sorted: &[Spelling<'_>]) -> Self {
        let mut word_numbers = MapBuilder::memory();
        let mut spellings = String::new();
        let mut documents = Vec::new();
        let mut starts = vec![Offsets::default()];
        // Scratch buffer for one word's documents, reused to avoid allocating.
        let mut word_documents = Vec::new();

        for (number, variants) in (0..).zip(sorted.chunk_by(|a, b| a.folded == b.folded)) {
            word_numbers
                .insert(&variants[0].folded, number)
                .expect("words are distinct and sorted");
            spellings.push_str(most_common_spelling(variants));

            for variant in variants {
                word_documents.extend_from_slice(&variant.documents);
            }
            word_documents.sort();
            word_documents.dedup();
            documents.append(&mut word_documents);

            starts.push(Offsets {
                spelling: spellings.len(),
                document: documents.len(),
            });
        }
        documents.shrink_to_fit();
        Self {
            word_numbers: word_numbers.into_map(),
            spellings,
            documents,
            starts,
        }
    }

    /// Calls `visit` with each folded word that starts with `prefix`, and with its term.
    pub fn visit_words_with_prefix<'p>(
        &'p self,
        prefix: &str,
        mut visit: impl FnMut(&[u8], Term<'p>),
    ) {
        let automaton = Str::new(prefix).starts_with();
        let mut words = self.word_numbers.search(automaton).into_stream();
        while let Some((folded, number)) = words.next() {
            visit(folded, self.term(number));
        }
    }

    /// Returns the words that `automaton` accepts, each with the state in which it ended.
    pub fn accepted_by<A>(&self, automaton: A) -> Vec<(A::State, Term<'_>)>
    where
        A: Automaton<State: Clone>,
    {
        let mut words = self.word_numbers.search_with_state(automaton).into_stream();
        let mut accepted = Vec::new();
        while let Some((_, number, state)) = words.next() {
            accepted.push((state, self.term(number)));
        }
        accepted
    }

    fn term(&self, number: u64) -> Term<'_> {
        let start = self.starts[number as usize];
        let end = self.starts[number as usize + 1];
        Term {
            spelling: &self.spellings[start.spelling..end.spelling],
            documents: &self.documents[start.document..end.document],
        }
    }
}

/// Picks the spelling that is in the most documents. A tie goes to the one with fewer capitals, and
/// then to the first in byte order.
fn most_common_spelling<'t>(variants: &[Spelling<'t>]) -> &'t str {
    let best = variants.iter().min_by_key(|variant| {
        let capital_count = variant.original.matches(char::is_uppercase).count();
        let document_count = variant.documents.len();
        (Reverse(document_count), capital_count, variant.original)
    });
    best.expect("a word has at least one spelling").original
}
