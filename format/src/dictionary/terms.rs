//! Gathers the terms of a field's documents, each with its most common spelling.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use super::tokenize::for_each_word;
use crate::fold::{Markup, fold};

/// How a term is written in the texts.
pub enum Spelling {
    /// These bytes of all the originals, laid end to end.
    InOriginals(Range<usize>),
    /// A spelling that was taken from a text with markup, which can stand within a word.
    Other(String),
}

pub(super) struct Term {
    pub folded: String,
    pub spelling: Spelling,
    /// The documents that have the term in any spelling, in ascending order.
    pub documents: Vec<u32>,
}

/// The distinct terms of a field, in byte order.
pub struct Terms(pub(super) Vec<Term>);

/// One way in which the texts spell a term. "Épée" and "épée" are two variants of `epee`.
struct Variant<'t> {
    folded: String,
    text: &'t str,
    occurrences: Occurrences,
}

#[derive(Default)]
struct Occurrences {
    documents: Vec<u32>,
    /// Where one of them is in all the originals, if one is in a text without markup.
    offset: Option<usize>,
}

impl Terms {
    /// `markup` is that of a text field's language, or `None` for a string field.
    pub fn of(originals: &[&str], markup: Option<&Markup>) -> Self {
        let mut visible_texts = Vec::with_capacity(originals.len());
        for &original in originals {
            visible_texts.push(match markup {
                Some(markup) => markup.visible_text(original),
                None => Cow::Borrowed(original),
            });
        }

        // Words repeat, so they are folded only once the distinct spellings are known.
        let mut spellings: HashMap<&str, Occurrences> = HashMap::default();
        let mut document_offset = 0;
        for (document, text) in (0..).zip(&visible_texts) {
            let is_original = matches!(text, Cow::Borrowed(_));
            for_each_word(text, |word| {
                let occurrences = spellings.entry(word).or_default();
                super::push_once(&mut occurrences.documents, document);
                if is_original && occurrences.offset.is_none() {
                    let offset = word.as_ptr().addr() - text.as_ptr().addr();
                    occurrences.offset = Some(document_offset + offset);
                }
            });
            document_offset += originals[document as usize].len();
        }

        let mut variants = Vec::with_capacity(spellings.len());
        for (text, occurrences) in spellings {
            let folded = fold(text);
            // No word of a query is empty or has a space, so such a term could never be looked up.
            if !folded.is_empty() && !folded.contains(' ') {
                variants.push(Variant {
                    folded,
                    text,
                    occurrences,
                });
            }
        }
        variants.sort_unstable_by(|a, b| a.folded.cmp(&b.folded));
        let groups = variants.chunk_by_mut(|a, b| a.folded == b.folded);
        Self(groups.map(merge).collect())
    }
}

/// Makes one term of variants that fold alike, and leaves them empty.
fn merge(variants: &mut [Variant<'_>]) -> Term {
    // The spelling that is in the most documents wins. A tie goes to the one with fewer capitals,
    // and then to the first in byte order.
    variants.sort_unstable_by_key(|variant| {
        let capital_count = variant.text.matches(char::is_uppercase).count();
        let document_count = variant.occurrences.documents.len();
        (Reverse(document_count), capital_count, variant.text)
    });
    let (best, others) = variants.split_first_mut().expect("a term has a variant");
    let spelling = match best.occurrences.offset {
        Some(offset) => Spelling::InOriginals(offset..offset + best.text.len()),
        None => Spelling::Other(best.text.to_owned()),
    };

    let mut documents = std::mem::take(&mut best.occurrences.documents);
    if !others.is_empty() {
        for variant in others {
            documents.append(&mut variant.occurrences.documents);
        }
        // The stable sort merges runs that are already in order.
        documents.sort();
        documents.dedup();
    }
    Term {
        folded: std::mem::take(&mut best.folded),
        spelling,
        documents,
    }
}
