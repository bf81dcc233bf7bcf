//! A field's words, for completions and near spellings.
//!
//! An fst cannot be read safely from bytes that might be forged, so this is built in memory, from the checked texts.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use fst::automaton::Str;
use fst::{Automaton, IntoStreamer, Map, Streamer};
use lorepack_format::Result;
use lorepack_format::fold::fold;

use super::segment::for_each_word;
use crate::read::Documents;

pub(crate) struct Vocabulary {
    /// From each folded word to its number.
    numbers: Map<Vec<u8>>,
    /// Each word's commonest spelling, end to end.
    spellings: String,
    /// Each word's documents, rising, end to end.
    documents: Vec<u32>,
    /// Where each word starts in `spellings` and in `documents`, and where the last one ends.
    bounds: Vec<(usize, usize)>,
}

/// One word of a [`Vocabulary`].
#[derive(Clone, Copy)]
pub(super) struct Entry<'p> {
    pub spelling: &'p str,
    pub documents: &'p [u32],
}

impl Vocabulary {
    pub fn gather(documents: Documents<'_>) -> Result<Self> {
        let mut written = documents.written.walk();
        let shown =
            (0..documents.count()).map(|document| Ok(documents.shown(written.text(document)?)));
        let shown: Vec<Cow<'_, str>> = shown.collect::<Result<_>>()?;
        // Words repeat, so they are folded only once the distinct ones are known.
        let mut spellings: HashMap<&str, Vec<u32>> = HashMap::new();
        for (document, text) in (0..).zip(&shown) {
            for_each_word(text, |word| {
                let documents = spellings.entry(word).or_default();
                if documents.last() != Some(&document) {
                    documents.push(document);
                }
            });
        }
        let mut spellings: Vec<_> = spellings
            .into_iter()
            .map(|(it, documents)| (fold(it), it, documents))
            .collect();
        spellings.retain(|(folded, ..)| !folded.is_empty() && !folded.contains(' '));
        spellings.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(Self::new(spellings.chunk_by(|a, b| a.0 == b.0)))
    }

    /// `words` are sorted, and each has its spellings: folded, as written, and with their documents.
    fn new<'a>(words: impl Iterator<Item = &'a [(String, &'a str, Vec<u32>)]>) -> Self {
        let (mut numbers, mut spellings, mut documents) =
            (fst::MapBuilder::memory(), String::new(), Vec::new());
        let (mut bounds, mut merged) = (vec![(0, 0)], Vec::new());
        for (number, variants) in (0..).zip(words) {
            numbers
                .insert(&variants[0].0, number)
                .expect("words are distinct and sorted");
            let capitals = |spelling: &str| spelling.chars().filter(|it| it.is_uppercase()).count();
            let commonest = variants
                .iter()
                .min_by_key(|it| (Reverse(it.2.len()), capitals(it.1), it.1));
            spellings.extend(commonest.map(|it| it.1));
            merged.extend(variants.iter().flat_map(|it| &it.2));
            merged.sort();
            merged.dedup();
            documents.append(&mut merged);
            bounds.push((spellings.len(), documents.len()));
        }
        documents.shrink_to_fit();
        Self {
            numbers: numbers.into_map(),
            spellings,
            documents,
            bounds,
        }
    }

    /// Gives `visit` the folded words that start with `prefix`.
    pub(super) fn starting_with<'p>(
        &'p self,
        prefix: &str,
        mut visit: impl FnMut(&[u8], Entry<'p>),
    ) {
        let mut words = self
            .numbers
            .search(Str::new(prefix).starts_with())
            .into_stream();
        while let Some((folded, number)) = words.next() {
            visit(folded, self.entry(number));
        }
    }

    /// The words that `automaton` accepts, each with the state in which it did.
    pub(super) fn accepted_by<A: Automaton<State: Clone>>(
        &self,
        automaton: A,
    ) -> Vec<(A::State, Entry<'_>)> {
        let (mut words, mut accepted) = (
            self.numbers.search_with_state(automaton).into_stream(),
            Vec::new(),
        );
        while let Some((_, number, state)) = words.next() {
            accepted.push((state, self.entry(number)));
        }
        accepted
    }

    fn entry(&self, number: u64) -> Entry<'_> {
        let (start, end) = (
            self.bounds[number as usize],
            self.bounds[number as usize + 1],
        );
        Entry {
            spelling: &self.spellings[start.0..end.0],
            documents: &self.documents[start.1..end.1],
        }
    }
}
