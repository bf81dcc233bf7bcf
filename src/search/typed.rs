//! What a player typed, and how well a text answers it.

use std::cell::OnceCell;
use std::cmp::Reverse;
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

impl Fit {
    pub const ALL: [Self; 4] = [Self::Equal, Self::Start, Self::WordStarts, Self::Anywhere];
}

pub(super) struct Typed {
    /// The whole query, folded.
    pub folded: String,
    /// The whole query in lower case, if it is [plain](lower_case_latin), and else nothing.
    lowered: Vec<u8>,
    /// Distinct, and longest first, since those are the rarest.
    pub words: Vec<Word>,
}

pub(super) struct Word {
    /// Empty if the whole query folds to nothing.
    pub folded: String,
    /// With its accents, in [lower case](lower_case). If nothing is folded, exactly as typed.
    pub spelt: String,
    /// Finds the folded word, or failing that the spelt one.
    pub finder: Finder<'static>,
    /// Finds the spelt word, if that is another. Most searches never need it.
    spelt_finder: OnceCell<Finder<'static>>,
}

impl Word {
    fn new((folded, spelt): (String, String)) -> Self {
        let finder = Finder::new(if folded.is_empty() { &spelt } else { &folded }).into_owned();
        Self { folded, spelt, finder, spelt_finder: OnceCell::new() }
    }

    #[inline]
    fn spelt_finder(&self) -> &Finder<'static> {
        self.spelt_finder.get_or_init(|| Finder::new(&self.spelt).into_owned())
    }
}

impl Typed {
    pub fn new(query: &str) -> Self {
        let folded = fold(query);
        let mut words: Vec<(String, String)> = if folded.is_empty() {
            query.split_whitespace().map(|piece| (String::new(), piece.to_owned())).collect()
        } else {
            words_of(query).into_iter().map(|(folded, place)| (folded, lower_case(&query[place]))).collect()
        };
        words.sort_unstable_by(|a, b| (Reverse(a.0.len()), a).cmp(&(Reverse(b.0.len()), b)));
        words.dedup();
        let mut lowered = Vec::new();
        if !lower_case_latin(query.trim().as_bytes(), &mut lowered) {
            lowered.clear();
        }
        Self { folded, lowered, words: words.into_iter().map(Word::new).collect() }
    }

    /// Whether its words are sought as typed in the texts as written. Those that fold to nothing have to be.
    pub fn is_literal(&self) -> bool {
        self.folded.is_empty()
    }

    /// How the folded `copy` of a text that matches holds it.
    #[inline]
    pub fn fit(&self, copy: &[u8]) -> Fit {
        let starts_a_word =
            |word: &Word| places(&word.finder, copy).any(|it| it.start == 0 || copy[it.start - 1] == b' ');
        match copy.strip_prefix(self.folded.as_bytes()) {
            Some([]) => Fit::Equal,
            Some(_) => Fit::Start,
            None if self.words.iter().all(starts_a_word) => Fit::WordStarts,
            None => Fit::Anywhere,
        }
    }

    /// Whether a text as written starts with the whole query, but for the case of ASCII letters.
    #[inline]
    pub fn plainly_starts(&self, written: &[u8]) -> bool {
        let (start, rest) = written.split_at(self.lowered.len().min(written.len()));
        // A mark that followed would change the last letter, even from beyond a tag.
        let is_closed = rest.first().is_none_or(|byte| *byte < 0xcc && !b"<[{".contains(byte));
        !start.is_empty() && is_closed && start.eq_ignore_ascii_case(&self.lowered)
    }

    /// Whether a text, in [lower case](lower_case), has every word with its accents as typed.
    #[inline]
    pub fn is_spelt_in(&self, lowered: &[u8]) -> bool {
        self.words.iter().all(|word| word.spelt_finder().find(lowered).is_some())
    }
}

/// The places in `text` of a word that is not empty, from the left and without overlap.
#[inline]
pub(super) fn places(word: &Finder<'_>, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = done + word.find(&text[done..])?;
        done = start + word.needle().len();
        Some(start..done)
    })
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
        let ends = folded.match_indices(' ').map(|(at, _)| at).chain([folded.len()]);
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
        let words: Vec<_> = words_of(query).into_iter().map(|(word, place)| (word, &query[place])).collect();
        let expected = [
            ("draco", "Draco"),
            ("ecaille", "Écaille"),
            ("ㅂㅣㄴㅡㄹ", "비늘"),
            ("ㅇㅛㅇㅇㅡㅣ", "용의"),
            ("dor", "d’or"),
        ];
        assert_eq!(words, expected.map(|(word, spelt)| (word.to_owned(), spelt)));
    }
}
