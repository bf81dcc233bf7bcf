//! Encodes the search blocks of a string or text field.
//!
//! A document is one string or text, and it is indexed in its folded form. All the blocks come
//! from the field's [`Dictionary`]. The dictionary itself, the documents as sequences of its words,
//! the words' suffixes and their joins have their encoders beside their decoders. The grams are gathered here.
//!
//! A gram's documents are those of the words that contain it. Words repeat, so uniting their lists
//! is quicker than looking up every gram of every document.
//!
//! ```text
//! documents   0 "red sword", 1 "sword"
//! words       "red" -> [0], "sword" -> [0, 1]
//! grams       "r" is in both words -> [0, 1];  "re" is in "red" -> [0];  "d s" -> [0]
//! ```

use foldhash::HashMap;
use lorepack_format::blocks::{Folded, Gram, Grams, Joins, Suffixes, Words};
use lorepack_format::dictionary::{Dictionary, Terms, push_once};
use lorepack_format::fold::{Markup, fold};
use lorepack_format::{BlockWriter, PostingLists, append_set_bits};
use rayon::prelude::*;

/// With this many documents, runs of three characters get posting lists too. With fewer, uniting
/// the lists of the words that contain one is quick enough, and takes less room.
const MIN_DOCUMENTS_FOR_TRIGRAMS: usize = 8192;
/// A dictionary with this many bytes gets a suffix array. Scanning a smaller one is a little slower,
/// but the array would be larger than the dictionary.
const MIN_BYTES_FOR_SUFFIXES: usize = 16 << 10;
/// With this many words in its texts, a searched field gets a filter of their joins. With fewer, the
/// posting lists are short enough to do without it.
const MIN_WORDS_FOR_JOINS: usize = 1 << 17;
/// Up to one document in this many, sorting a union is quicker than reading it from a bitmap.
const SORTED_UNION_RATIO: usize = 128;

/// For each gram, the ids of what contains it, ascending and without repeats.
type InvertedIndex = HashMap<Gram, Vec<u32>>;

/// Encodes the index of `documents`. `markup` is that of a text's language, or `None` for strings.
/// Only the search box needs terms, so they are left out unless the field `is_searched`.
pub fn encode_index(
    documents: &[&str],
    markup: Option<&Markup>,
    is_searched: bool,
) -> Vec<BlockWriter> {
    let folded: Vec<String> = documents
        .par_iter()
        .map(|document| match markup {
            Some(markup) => markup.fold(document),
            None => fold(document),
        })
        .collect();
    let (words, terms) = rayon::join(
        || Dictionary::of_words(&folded),
        || is_searched.then(|| Terms::of(documents, markup)),
    );
    let dictionary = match terms {
        Some(terms) => words.with_terms(terms),
        None => words,
    };

    let has_trigrams = documents.len() >= MIN_DOCUMENTS_FOR_TRIGRAMS;
    let gram_len = if has_trigrams { 3 } else { 2 };
    let word_count: usize = dictionary.sequences().map(<[u32]>::len).sum();
    let dictionary_len: usize = dictionary
        .entries
        .iter()
        .map(|entry| entry.folded.len())
        .sum();
    let encode_others = || {
        let mut blocks = vec![
            Words::encode(&dictionary, documents),
            Folded::encode(&dictionary, documents),
        ];
        if dictionary_len >= MIN_BYTES_FOR_SUFFIXES {
            blocks.push(Suffixes::encode(&dictionary, gram_len + 1));
        }
        if is_searched && word_count >= MIN_WORDS_FOR_JOINS {
            blocks.extend(Joins::encode(&dictionary));
        }
        blocks
    };
    let (mut blocks, grams) = rayon::join(encode_others, || encode_grams(&dictionary, gram_len));
    blocks.extend(grams);
    blocks
}

fn encode_grams(dictionary: &Dictionary<'_>, max_len: usize) -> Option<BlockWriter> {
    let document_count = dictionary.sequences().len();
    let encode_list = |documents: &[u32]| {
        let mut list = Vec::new();
        PostingLists::encode_list(documents, document_count as u32, &mut list);
        list
    };

    let mut entries: Vec<(Gram, Vec<u8>)> = Vec::from_iter(words_by_gram(dictionary, max_len))
        .into_par_iter()
        .map_init(
            || Union::new(document_count),
            |union, (gram, word_ids)| (gram, encode_list(union.of(dictionary, &word_ids))),
        )
        .collect();
    if max_len == 3 {
        for (gram, documents) in documents_by_gram_across_space(dictionary) {
            entries.push((gram, encode_list(&documents)));
        }
    }
    // The order of a hash map must not reach the file.
    entries.sort_unstable_by_key(|(gram, _)| *gram);
    Grams::encode(&entries, max_len)
}

fn words_by_gram(dictionary: &Dictionary<'_>, max_len: usize) -> InvertedIndex {
    let mut index = InvertedIndex::default();
    for (id, entry) in (0..).zip(&dictionary.entries) {
        if entry.documents.is_empty() {
            continue;
        }
        Gram::for_each_in(&entry.folded, max_len, |gram| {
            push_once(index.entry(gram).or_default(), id);
        });
    }
    index
}

/// Indexes the grams that are a word's last character, a space, and the next word's first.
fn documents_by_gram_across_space(dictionary: &Dictionary<'_>) -> InvertedIndex {
    let mut first_chars = Vec::with_capacity(dictionary.entries.len());
    let mut last_chars = Vec::with_capacity(dictionary.entries.len());
    for entry in &dictionary.entries {
        first_chars.extend(entry.folded.chars().next());
        last_chars.extend(entry.folded.chars().next_back());
    }

    let mut index = InvertedIndex::default();
    for (document, word_ids) in (0..).zip(dictionary.sequences()) {
        for pair in word_ids.windows(2) {
            let before = last_chars[pair[0] as usize];
            let after = first_chars[pair[1] as usize];
            push_once(
                index.entry(Gram::new([before, ' ', after])).or_default(),
                document,
            );
        }
    }
    index
}

/// Unites the documents of several words, in buffers that it reuses.
struct Union {
    document_count: usize,
    /// All zeros between two calls, and empty before the first that needs it.
    bitmap: Vec<u64>,
    documents: Vec<u32>,
}

impl Union {
    fn new(document_count: usize) -> Self {
        Self {
            document_count,
            bitmap: Vec::new(),
            documents: Vec::new(),
        }
    }

    /// The documents that have any of the words, in ascending order.
    fn of(&mut self, dictionary: &Dictionary<'_>, word_ids: &[u32]) -> &[u32] {
        let lists = word_ids
            .iter()
            .map(|&id| &dictionary.entries[id as usize].documents);
        let total_len: usize = lists.clone().map(Vec::len).sum();
        self.documents.clear();
        if word_ids.len() == 1 || total_len <= self.document_count / SORTED_UNION_RATIO {
            self.documents.extend(lists.flatten());
            // The stable sort merges runs that are already in order.
            self.documents.sort();
            self.documents.dedup();
            return &self.documents;
        }

        self.bitmap.resize(self.document_count.div_ceil(64), 0);
        for list in lists {
            for &document in list {
                self.bitmap[document as usize / 64] |= 1 << (document % 64);
            }
        }
        let word_at = |index| self.bitmap.get(index).copied().unwrap_or(0);
        append_set_bits(self.bitmap.len(), word_at, &mut self.documents);
        self.bitmap.fill(0);
        &self.documents
    }
}
