//! Tests one document at a time for a needle.

use lorepack_format::blocks::{FoldedWalk, Words};
use lorepack_format::{BlobWalk, Result};
use memchr::memmem::Finder;

use super::phrase::Phrase;
use crate::query::filter::Operator;
use crate::read::{Documents, FoldedTexts, SubstringIndex};

/// Reads documents in one of three forms. Each must be asked about at most once.
pub(in crate::query) enum Matcher<'a> {
    Originals(BlobWalk<'a>, Needle<'a>),
    /// The last part is a buffer for the text.
    FoldedTexts(FoldedTexts<'a>, Needle<'a>, Vec<u8>),
    WordIds(FoldedWalk<'a>, &'a Words, &'a Phrase),
}

pub(in crate::query) struct Needle<'a> {
    operator: Operator,
    finder: Finder<'a>,
}

impl<'a> Needle<'a> {
    fn new(operator: Operator, needle: &'a str) -> Self {
        let finder = Finder::new(needle);
        Self { operator, finder }
    }

    #[inline]
    fn matches(&self, text: &[u8]) -> bool {
        match self.operator {
            Operator::Contains => self.finder.find(text).is_some(),
            Operator::Starts => text.starts_with(self.finder.needle()),
            _ => text == self.finder.needle(),
        }
    }
}

impl<'a> Matcher<'a> {
    pub(super) fn of_originals(
        documents: Documents<'a>,
        operator: Operator,
        needle: &'a str,
    ) -> Self {
        Self::Originals(documents.originals.walk(), Needle::new(operator, needle))
    }

    pub(super) fn of_folded_texts(
        documents: Documents<'a>,
        operator: Operator,
        needle: &'a str,
    ) -> Self {
        let needle = Needle::new(operator, needle);
        Self::FoldedTexts(documents.folded_texts(), needle, Vec::new())
    }

    pub(super) fn of_phrase(index: &'a SubstringIndex, phrase: &'a Phrase) -> Self {
        Self::WordIds(index.folded.walk(&index.words), &index.words, phrase)
    }

    #[inline]
    pub fn matches(&mut self, document: u32) -> Result<bool> {
        match self {
            Self::Originals(texts, needle) => Ok(needle.matches(texts.get(document)?)),
            Self::FoldedTexts(texts, needle, buffer) => {
                Ok(needle.matches(texts.get(document, buffer)?))
            }
            Self::WordIds(texts, words, phrase) => phrase.is_in(words, &texts.words(document)?),
        }
    }
}
