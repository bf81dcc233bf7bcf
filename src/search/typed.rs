//! What a player typed, and how well a text answers it.

use std::cell::OnceCell;
use std::ops::Range;

use lorepack_format::fold::fold;
use memchr::memmem::Finder;

use super::case::{lower_case, lower_case_latin};
use super::highlight::unfold;

/// How a folded text holds the query, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Equal,
    Start,
    WordStarts,
    Anywhere,
}

pub(super) struct Typed {
    /// The whole query, folded.
    pub folded: String,
    /// Distinct, and longest first, since those are the rarest. They are folded, unless the query is literal.
    pub words: Vec<Word>,
    /// The words with their accents, in [lower case](lower_case).
    spellings: Vec<Word>,
    /// The whole query in lower case, if it is [plain](lower_case_latin), and else nothing.
    lowered: Vec<u8>,
}

/// Never empty.
pub(super) struct Word {
    pub text: String,
    finder: OnceCell<Finder<'static>>,
}

impl Word {
    pub fn new(text: String) -> Self {
        Self {
            text,
            finder: OnceCell::new(),
        }
    }

    /// Distinct words, longest first.
    fn list(texts: impl IntoIterator<Item = String>) -> Vec<Self> {
        let mut words: Vec<Self> = texts.into_iter().map(Self::new).collect();
        words.sort_unstable_by(|a, b| {
            b.text
                .len()
                .cmp(&a.text.len())
                .then_with(|| a.text.cmp(&b.text))
        });
        words.dedup_by(|a, b| a.text == b.text);
        words
    }

    /// Its places in `text`, from the left and without overlap.
    #[inline]
    pub fn places(&self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let (finder, mut done) = (
            self.finder
                .get_or_init(|| Finder::new(&self.text).into_owned()),
            0,
        );
        std::iter::from_fn(move || {
            let start = done + finder.find(&text[done..])?;
            done = start + self.text.len();
            Some(start..done)
        })
    }

    #[inline]
    pub fn is_in(&self, text: &[u8]) -> bool {
        self.places(text).next().is_some()
    }

    /// Whether a word of the folded `copy` starts with it.
    #[inline]
    pub fn starts_a_word_of(&self, mut copy: &[u8]) -> bool {
        while let Some(Range { start, .. }) = { self.places(copy).next() } {
            if start == 0 || copy[start - 1] == b' ' {
                return true;
            }
            // A phrase can be found again from its own second word.
            copy = copy[start..]
                .splitn(2, |&byte| byte == b' ')
                .nth(1)
                .unwrap_or_default();
        }
        false
    }
}

impl Typed {
    pub fn new(query: &str) -> Self {
        let (folded, mut lowered) = (fold(query), Vec::new());
        if folded.is_empty() {
            let words = Word::list(query.split_whitespace().map(str::to_owned));
            return Self {
                folded,
                words,
                spellings: Vec::new(),
                lowered,
            };
        }
        if !lower_case_latin(query.trim().as_bytes(), &mut lowered) {
            lowered.clear();
        }
        let words = words_of(query);
        let spellings = Word::list(
            words
                .iter()
                .map(|(_, place)| lower_case(&query[place.clone()])),
        );
        Self {
            folded,
            words: Word::list(words.into_iter().map(|(word, _)| word)),
            spellings,
            lowered,
        }
    }

    /// Whether it folds to nothing, so that its words, if any, have to be sought as typed in the texts as shown.
    pub fn is_literal(&self) -> bool {
        self.folded.is_empty()
    }

    /// Its folded words, cut at the symbols that folding keeps, such as `!` and `(`.
    pub fn bare_words(&self) -> Vec<Word> {
        let is_symbol =
            |it: char| (it.is_ascii_punctuation() && it != '\'') || matches!(it, '¡' | '¿' | '؟');
        let pieces = self
            .words
            .iter()
            .filter(|_| !self.is_literal())
            .flat_map(|word| word.text.split(is_symbol));
        Word::list(pieces.filter(|piece| !piece.is_empty()).map(str::to_owned))
    }

    /// How the folded `copy` of a text that matches holds it.
    #[inline]
    pub fn fit(&self, copy: &[u8]) -> Fit {
        match copy.strip_prefix(self.folded.as_bytes()) {
            Some([]) => Fit::Equal,
            Some(_) => Fit::Start,
            None if self.words.iter().all(|word| word.starts_a_word_of(copy)) => Fit::WordStarts,
            None => Fit::Anywhere,
        }
    }

    /// Whether a text as written starts with the whole query, but for the case of ASCII letters.
    #[inline]
    pub fn plainly_starts(&self, written: &[u8]) -> bool {
        let (start, rest) = written.split_at(self.lowered.len().min(written.len()));
        // A mark that followed would change the last letter, even from beyond a tag.
        let is_closed = rest
            .first()
            .is_none_or(|byte| *byte < 0xcc && !b"<[{".contains(byte));
        !start.is_empty() && is_closed && start.eq_ignore_ascii_case(&self.lowered)
    }

    /// Whether a text, in [lower case](lower_case), has every word with its accents as typed.
    #[inline]
    pub fn is_spelt_in(&self, lowered: &[u8]) -> bool {
        self.spellings.iter().all(|word| word.is_in(lowered))
    }
}

/// The folded words of a query, in order, each with its place in it.
pub(super) fn words_of(query: &str) -> Vec<(String, Range<usize>)> {
    let mut found = Vec::new();
    // Splitting first keeps Korean words apart, since folding would remove the spaces between them.
    for piece in query.split_whitespace() {
        let offset = piece.as_ptr().addr() - query.as_ptr().addr();
        if piece.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            found.push((piece.to_ascii_lowercase(), offset..offset + piece.len()));
            continue;
        }
        let folded = fold(piece);
        let ends = folded
            .match_indices(' ')
            .map(|(at, _)| at)
            .chain([folded.len()]);
        let words = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
        let words: Vec<Range<usize>> = words.filter(|word| !word.is_empty()).collect();
        let places = unfold([(offset, piece)], &words).into_iter();
        found.extend(places.map(|(word, place)| (folded[words[word].clone()].to_owned(), place)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_at_white_space_and_again_once_folded() {
        let query = " «Draco-Écaille»,\t. 비늘 용의 d’or";
        let words: Vec<_> = words_of(query)
            .into_iter()
            .map(|(word, place)| (word, &query[place]))
            .collect();
        let expected = [
            ("draco", "Draco"),
            ("ecaille", "Écaille"),
            ("ㅂㅣㄴㅡㄹ", "비늘"),
            ("ㅇㅛㅇㅇㅡㅣ", "용의"),
            ("dor", "d’or"),
        ];
        assert_eq!(
            words,
            expected.map(|(word, spelt)| (word.to_owned(), spelt))
        );
    }
}
