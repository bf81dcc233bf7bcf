//! Splits what a player typed into folded words, and says how well a text matches them.

use std::ops::Range;

use foldhash::HashSet;
use lorepack_format::fold::fold;

use super::case::{FIRST_COMBINING_BYTE, lower_case, lower_case_latin};
use super::offsets::unfold;
use super::word::Word;

/// A query with more distinct words than this is only sought as typed, in one text. That bounds the
/// time that a pasted page of text can cost.
pub(super) const MAX_FORGIVEN_WORDS: usize = 16;
/// The same, for a word with more characters than this.
pub(super) const MAX_FORGIVEN_CHARS: usize = 64;

/// How a folded text matches the query, best first. The examples are for the query `amber`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MatchKind {
    /// The text is the whole query: "Amber".
    Equal,
    /// The text starts with the whole query: "Amber Ring".
    Prefix,
    /// Each word of the query is at the start of a word of the text: "Shard of Amber".
    WordStarts,
    /// At least one word of the query occurs only inside another word: "Chamber Key".
    Anywhere,
}

impl MatchKind {
    pub const ALL: [Self; 4] = [Self::Equal, Self::Prefix, Self::WordStarts, Self::Anywhere];
}

/// A query, in the forms that matching and ranking need.
pub(super) struct ParsedQuery {
    /// The whole query, folded.
    pub folded: String,
    /// Its distinct words, longest first. They are folded, unless the query is
    /// [literal](Self::is_literal).
    pub words: Vec<Word>,
    /// Its distinct words in lower case, with their accents.
    accented_words: Vec<Word>,
    /// The whole query in lower case, or empty if [`lower_case_latin`] does not support it.
    lowered_latin: Vec<u8>,
}

impl ParsedQuery {
    pub fn new(query: &str) -> Self {
        let folded = fold(query);
        if folded.is_empty() {
            let literal_words = query.split_whitespace().map(str::to_owned);
            return Self {
                folded,
                words: Word::distinct_longest_first(literal_words),
                accented_words: Vec::new(),
                lowered_latin: Vec::new(),
            };
        }

        let mut lowered_latin = Vec::new();
        let trimmed = query.trim().as_bytes();
        if !lower_case_latin(trimmed, &mut lowered_latin) {
            lowered_latin.clear();
        }
        let tokens = split_query(query);
        let accented = tokens
            .iter()
            .map(|token| lower_case(&query[token.span.clone()]));
        let accented_words = Word::distinct_longest_first(accented);
        let words = Word::distinct_longest_first(tokens.into_iter().map(|token| token.folded));
        Self {
            folded,
            words,
            accented_words,
            lowered_latin,
        }
    }

    /// Whether the query folds to nothing, as `.` and the empty query do. Its words, if it has any,
    /// are then sought exactly as typed, in the original texts.
    pub fn is_literal(&self) -> bool {
        self.folded.is_empty()
    }

    /// Returns the folded words, split again at the symbols that folding keeps, such as `!` and
    /// `(`. A literal query has none.
    pub fn words_without_symbols(&self) -> Vec<Word> {
        if self.is_literal() {
            return Vec::new();
        }
        let pieces = self
            .words
            .iter()
            .flat_map(|word| word.text.split(is_symbol))
            .filter(|piece| !piece.is_empty());
        Word::distinct_longest_first(pieces.map(str::to_owned))
    }

    /// Classifies a folded text that is known to contain every word.
    #[inline]
    pub fn match_kind(&self, folded_text: &[u8]) -> MatchKind {
        if let Some(rest) = folded_text.strip_prefix(self.folded.as_bytes()) {
            if rest.is_empty() {
                return MatchKind::Equal;
            }
            return MatchKind::Prefix;
        }
        let is_at_word_start = |word: &Word| word.is_at_word_start_in(folded_text);
        if self.words.iter().all(is_at_word_start) {
            MatchKind::WordStarts
        } else {
            MatchKind::Anywhere
        }
    }

    /// Whether a visible text starts with the whole query, ignoring only the case of ASCII
    /// letters. If so, it has the query's accents, and need not be converted to lower case.
    #[inline]
    pub fn is_verbatim_prefix_of(&self, visible: &[u8]) -> bool {
        let prefix_len = self.lowered_latin.len().min(visible.len());
        let (prefix, rest) = visible.split_at(prefix_len);
        // A combining mark after the prefix would accent its last letter.
        let is_last_letter_complete = rest.first().is_none_or(|byte| *byte < FIRST_COMBINING_BYTE);
        !prefix.is_empty()
            && is_last_letter_complete
            && prefix.eq_ignore_ascii_case(&self.lowered_latin)
    }

    /// Whether a text in [lower case](lower_case) has every word with the accents that were typed.
    #[inline]
    pub fn accented_words_are_in(&self, lowered_text: &[u8]) -> bool {
        self.accented_words
            .iter()
            .all(|word| word.is_in(lowered_text))
    }
}

fn is_symbol(character: char) -> bool {
    match character {
        '\'' => false,
        '¡' | '¿' | '؟' => true,
        _ => character.is_ascii_punctuation(),
    }
}

/// Returns the distinct words of `query`, in the order in which they were typed.
pub(super) fn distinct_tokens(query: &str) -> Vec<QueryToken> {
    let mut tokens = split_query(query);
    let mut seen = HashSet::default();
    tokens.retain(|token| seen.insert(token.folded.clone()));
    tokens
}

/// One word of a query, with where it was typed.
pub(super) struct QueryToken {
    pub folded: String,
    /// The bytes of the query that the word comes from.
    pub span: Range<usize>,
}

/// Returns the words of `query`, in the order in which they were typed.
pub(super) fn split_query(query: &str) -> Vec<QueryToken> {
    let mut tokens = Vec::new();
    // Split before folding, because folding removes the spaces between Korean words.
    for piece in query.split_whitespace() {
        let offset = piece.as_ptr().addr() - query.as_ptr().addr();
        if piece.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            tokens.push(QueryToken {
                folded: piece.to_ascii_lowercase(),
                span: offset..offset + piece.len(),
            });
            continue;
        }

        // Folding turns hyphens and the like into spaces, so a piece can hold several words.
        let folded = fold(piece);
        let mut word_ranges = Vec::new();
        let mut start = 0;
        for word in folded.split(' ') {
            if !word.is_empty() {
                word_ranges.push(start..start + word.len());
            }
            start += word.len() + 1;
        }
        for (index, span) in unfold([(offset, piece)], &word_ranges) {
            tokens.push(QueryToken {
                folded: folded[word_ranges[index].clone()].to_owned(),
                span,
            });
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn query_is_split_at_white_space_and_again_after_folding() {
        let query = " «Draco-Écaille»,\t. 비늘 용의 d’or";
        let tokens = split_query(query);
        let words: Vec<(&str, &str)> = tokens
            .iter()
            .map(|token| (token.folded.as_str(), &query[token.span.clone()]))
            .collect();
        let expected = [
            ("draco", "Draco"),
            ("ecaille", "Écaille"),
            ("ㅂㅣㄴㅡㄹ", "비늘"),
            ("ㅇㅛㅇㅇㅡㅣ", "용의"),
            ("dor", "d’or"),
        ];
        assert_eq!(words, expected);
    }
}
