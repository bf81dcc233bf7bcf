//! Builds the substring index of a string or text field: an n-gram inverted index.
//!
//! A document is one string or text, and it is indexed in its folded form. Every character and
//! pair of characters gets a posting list: the ids of the documents that contain it, ascending and
//! without repeats. Where words repeat, there is a second level for longer queries. Each trigram
//! lists the words that contain it, and each word lists its documents.
//!
//! ```text
//! documents   0 "red sword", 1 "sword"
//! grams       "e" -> [0], "sw" -> [0, 1], ...
//! words       "red" -> [0], "sword" -> [0, 1]; the trigram "wor" -> ["sword"]
//! ```
//!
//! The cost is a hash lookup for each gram and word in the text, a sort of the documents and of the
//! distinct terms, and a pass over the document ids for each common trigram.

use std::hash::Hash;

use foldhash::HashMap;
use lorepack_format::BlockWriter;
use lorepack_format::blocks::{Folded, Gram, Grams, Words};
use rayon::prelude::*;

/// The word index is worth its size when words repeat. It is left out if the distinct words make up
/// this share of the text or more, as in scripts without spaces. It would then be larger than the
/// gram index, and little quicker.
const MAX_VOCABULARY_PERCENT: u64 = 50;

/// A trigram is common if it is in one of every `COMMON_ONE_IN` documents, and in at least
/// `MIN_COMMON_DOCUMENTS`. A common trigram is in so many words that it gets its own list of
/// documents. Lists for rarer trigrams would cost more space than the time they save is worth.
const COMMON_ONE_IN: usize = 40;
const MIN_COMMON_DOCUMENTS: usize = 256;

/// Terms in ascending order, each with its posting list.
type InvertedIndex<T> = Vec<(T, Vec<u32>)>;

/// Encodes the index of `documents`. `fold` gives the form of a document that searches match.
pub(super) fn encode_index(
    documents: &[&str],
    fold: impl Fn(&str) -> String + Sync,
) -> Vec<BlockWriter> {
    let document_count = documents.len() as u32;
    let folded: Vec<String> = documents
        .par_iter()
        .map(|document| fold(document))
        .collect();
    let (mut grams, (folded_block, words)) = rayon::join(
        || index_short_grams(&folded),
        || (Folded::encode(documents, &folded), index_words(&folded)),
    );
    let Some(words) = words else {
        return vec![folded_block, Grams::encode(&grams, document_count)];
    };

    let trigrams = index_trigrams(&words);
    let common_trigrams = trigrams.par_iter().filter_map(|(trigram, word_ids)| {
        let document_ids = documents_if_common(word_ids, &words, documents.len())?;
        Some((*trigram, document_ids))
    });
    grams.par_extend(common_trigrams);
    grams.sort_unstable_by_key(|(gram, _)| *gram);

    let (grams_block, words_block) = rayon::join(
        || Grams::encode(&grams, document_count),
        || Words::encode(&words, &trigrams, document_count),
    );
    vec![folded_block, grams_block, words_block]
}

/// Indexes the documents by their single characters, spaces aside, and by their pairs.
fn index_short_grams(folded: &[String]) -> InvertedIndex<Gram> {
    let mut inverter = Inverter::new();
    for (id, document) in folded.iter().enumerate() {
        let characters = document.chars().filter(|&character| character != ' ');
        inverter.add(id, Gram::runs::<1>(characters));
        inverter.add(id, Gram::pairs(document));
    }
    inverter.finish()
}

/// Indexes the words by their trigrams. The posting lists hold the ids of words, not of documents.
fn index_trigrams(words: &InvertedIndex<&str>) -> InvertedIndex<Gram> {
    let mut inverter = Inverter::new();
    for (id, (word, _)) in words.iter().enumerate() {
        inverter.add(id, Gram::runs::<3>(word.chars()));
    }
    inverter.finish()
}

/// Indexes the documents by their words, or returns `None` if too few words repeat.
fn index_words(folded: &[String]) -> Option<InvertedIndex<&str>> {
    let mut inverter = Inverter::new();
    for (id, document) in folded.iter().enumerate() {
        inverter.add(id, document.split(' ').filter(|word| !word.is_empty()));
    }
    let words = inverter.finish();

    let vocabulary_len: usize = words.iter().map(|(word, _)| word.len()).sum();
    let text_len: usize = folded.iter().map(String::len).sum();
    if 100 * vocabulary_len as u64 >= MAX_VOCABULARY_PERCENT * text_len as u64 {
        return None;
    }
    Some(words)
}

/// The documents that contain any of these words, or `None` if they are too few to be common.
fn documents_if_common(
    word_ids: &[u32],
    words: &[(&str, Vec<u32>)],
    document_count: usize,
) -> Option<Vec<u32>> {
    let threshold = MIN_COMMON_DOCUMENTS.max(document_count / COMMON_ONE_IN);
    let posting_lists = word_ids.iter().map(|&word| &words[word as usize].1);

    // The total length bounds the size of the union, and rules out most trigrams cheaply.
    let total_len: usize = posting_lists.clone().map(Vec::len).sum();
    if total_len < threshold {
        return None;
    }

    let mut is_in_union = vec![false; document_count];
    for posting_list in posting_lists {
        for &document in posting_list {
            is_in_union[document as usize] = true;
        }
    }
    let union: Vec<u32> = (0..document_count as u32)
        .filter(|&document| is_in_union[document as usize])
        .collect();
    if union.len() < threshold {
        return None;
    }
    Some(union)
}

/// Turns the terms of each document into the documents of each term.
struct Inverter<T> {
    posting_lists: HashMap<T, Vec<u32>>,
}

impl<T: Hash + Ord> Inverter<T> {
    fn new() -> Self {
        Self {
            posting_lists: HashMap::default(),
        }
    }

    /// Documents must come in ascending order, so that only a list's last id can be a repeat.
    fn add(&mut self, document: usize, terms: impl Iterator<Item = T>) {
        let document = document as u32;
        for term in terms {
            let posting_list = self.posting_lists.entry(term).or_default();
            // A repeat overwrites the last id. Skipping it would take a branch that the processor
            // cannot predict.
            let is_repeat = posting_list.last() == Some(&document);
            posting_list.truncate(posting_list.len() - usize::from(is_repeat));
            posting_list.push(document);
        }
    }

    fn finish(self) -> InvertedIndex<T> {
        let mut index: InvertedIndex<T> = self.posting_lists.into_iter().collect();
        index.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        index
    }
}
