//! Builds the substring index of a field.

use std::hash::Hash;

use foldhash::HashMap;
use lorepack_format::BlockWriter;
use lorepack_format::blocks::{Folded, Gram, Grams, Words};
use rayon::prelude::*;

/// The word index pays when words repeat. Where the distinct ones are more than this share of the text, as in
/// scripts without spaces, it would be larger than the gram index and little quicker.
const MAX_VOCABULARY_PERCENT: u64 = 50;

/// A trigram in this share of the documents, and in this many, is in so many words that it gets a list of its own.
/// The rarer ones would cost more room than they save time.
const COMMON_ONE_IN: usize = 40;
const FEWEST_COMMON: usize = 256;

/// Terms in order, each with its ids in order.
type Inverted<T> = Vec<(T, Vec<u32>)>;

pub(super) fn blocks(written: &[&str], fold: impl Fn(&str) -> String + Sync) -> Vec<BlockWriter> {
    let copies = &written
        .par_iter()
        .map(|document| fold(document))
        .collect::<Vec<_>>();
    let (mut grams, (folded, words)) = rayon::join(
        || short_grams(copies),
        || (Folded::encode(written, copies), words(copies)),
    );
    let (count, mut blocks) = (copies.len() as u32, vec![folded]);
    let Some(words) = words else {
        return blocks
            .into_iter()
            .chain([Grams::encode(&grams, count)])
            .collect();
    };

    let trigrams = invert(words.iter().map(|(word, _)| Gram::runs::<3>(word.chars())));
    let common = |(trigram, in_words): &(Gram, Vec<u32>)| {
        Some((
            *trigram,
            union_if_common(
                in_words.iter().map(|&word| &words[word as usize].1),
                copies.len(),
            )?,
        ))
    };
    grams.par_extend(trigrams.par_iter().filter_map(common));
    grams.sort_unstable_by_key(|(gram, _)| *gram);
    blocks.extend(<[_; 2]>::from(rayon::join(
        || Grams::encode(&grams, count),
        || Words::encode(&words, &trigrams, count),
    )));
    blocks
}

fn short_grams(copies: &[String]) -> Inverted<Gram> {
    invert(
        copies.iter().map(|copy| {
            Gram::runs::<1>(copy.chars().filter(|it| *it != ' ')).chain(Gram::pairs(copy))
        }),
    )
}

fn words(copies: &[String]) -> Option<Inverted<&str>> {
    let words = invert(
        copies
            .iter()
            .map(|copy| copy.split(' ').filter(|word| !word.is_empty())),
    );
    let vocabulary_len: usize = words.iter().map(|(word, _)| word.len()).sum();
    let text_len: usize = copies.iter().map(String::len).sum();
    (100 * (vocabulary_len as u64) < MAX_VOCABULARY_PERCENT * text_len as u64).then_some(words)
}

fn union_if_common<'a>(
    lists: impl Iterator<Item = &'a Vec<u32>> + Clone,
    universe: usize,
) -> Option<Vec<u32>> {
    let fewest = FEWEST_COMMON.max(universe / COMMON_ONE_IN);
    if lists.clone().map(Vec::len).sum::<usize>() < fewest {
        return None;
    }
    let mut is_in = vec![false; universe];
    lists.flatten().for_each(|&id| is_in[id as usize] = true);
    let union: Vec<u32> = (0..universe as u32)
        .filter(|&id| is_in[id as usize])
        .collect();
    (union.len() >= fewest).then_some(union)
}

/// From the terms of each document to the documents of each term.
fn invert<T: Hash + Ord>(documents: impl Iterator<Item = impl Iterator<Item = T>>) -> Inverted<T> {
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
