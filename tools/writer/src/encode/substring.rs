//! Builds the substring index of a field.

use std::hash::Hash;

use foldhash::HashMap;
use lorepack_format::BlockWriter;
use lorepack_format::blocks::{Folded, Gram, Grams, Words};
use rayon::prelude::*;

/// The word index pays when words repeat. Where the distinct ones are more than this share of the text, as in
/// scripts without spaces, it would be larger than the gram index and little quicker.
const MAX_VOCABULARY_PERCENT: u64 = 50;

pub(super) fn blocks(written: &[&str], fold: impl Fn(&str) -> String + Sync) -> Vec<BlockWriter> {
    let copies = &written.par_iter().map(|document| fold(document)).collect::<Vec<_>>();
    let (grams, (folded, words)) = rayon::join(|| grams(copies), || (Folded::encode(written, copies), words(copies)));
    [folded, grams].into_iter().chain(words).collect()
}

fn grams(copies: &[String]) -> BlockWriter {
    let entries = invert(copies.iter().map(|copy| Gram::runs::<1>(copy.chars()).chain(Gram::runs::<2>(copy.chars()))));
    Grams::encode(&entries, copies.len() as u32)
}

fn words(copies: &[String]) -> Option<BlockWriter> {
    let words = invert(copies.iter().map(|copy| copy.split(' ').filter(|word| !word.is_empty())));
    let vocabulary_len: usize = words.iter().map(|(word, _)| word.len()).sum();
    let text_len: usize = copies.iter().map(String::len).sum();
    if 100 * vocabulary_len as u64 >= MAX_VOCABULARY_PERCENT * text_len as u64 {
        return None;
    }
    let trigrams = invert(words.iter().map(|(word, _)| Gram::runs::<3>(word.chars())));
    Some(Words::encode(&words, &trigrams, copies.len() as u32))
}

/// From the terms of each document to the documents of each term, both in order.
fn invert<T: Hash + Ord>(documents: impl Iterator<Item = impl Iterator<Item = T>>) -> Vec<(T, Vec<u32>)> {
    let mut postings: HashMap<T, Vec<u32>> = HashMap::default();
    for (document, terms) in (0..).zip(documents) {
        for term in terms {
            let documents = postings.entry(term).or_default();
            if documents.last() != Some(&document) {
                documents.push(document);
            }
        }
    }
    let mut entries: Vec<_> = postings.into_iter().collect();
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    entries
}
