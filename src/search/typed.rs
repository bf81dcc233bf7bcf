//! What a player typed, and how well a text answers it.

use std::cmp::Reverse;
use std::ops::Range;

use lorepack_format::fold::fold;
use memchr::memmem::Finder;
use unicode_normalization::UnicodeNormalization;

use super::highlight::unfold;

/// How a folded text holds the query, best first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Equal,
    Start,
    WordStarts,
    Anywhere,
}

pub(super) struct Typed {
    /// The whole query, folded.
    pub folded: String,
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
}

impl Typed {
    pub fn new(query: &str) -> Self {
        let folded = fold(query);
        let mut spellings: Vec<(String, String)> = if folded.is_empty() {
            query.split_whitespace().map(|piece| (String::new(), piece.to_owned())).collect()
        } else {
            let spell = |(word, place)| (word, lower_case(&query[place], String::new()));
            words_of(query).map(spell).collect()
        };
        spellings.sort_unstable_by(|a, b| (Reverse(a.0.len()), a).cmp(&(Reverse(b.0.len()), b)));
        spellings.dedup();
        let word = |(folded, spelt): (String, String)| {
            let finder = Finder::new(if folded.is_empty() { &spelt } else { &folded }).into_owned();
            Word { folded, spelt, finder }
        };
        Self { folded, words: spellings.into_iter().map(word).collect() }
    }

    /// Whether its words are sought as typed in the texts as written. Those that fold to nothing have to be.
    pub fn is_literal(&self) -> bool {
        self.folded.is_empty()
    }

    /// How the folded `copy` of a text that matches holds it.
    #[inline]
    pub fn fit(&self, copy: &[u8]) -> Fit {
        let starts_a_word = |word: &Word| word.finder.find_iter(copy).any(|at| at == 0 || copy[at - 1] == b' ');
        match copy.strip_prefix(self.folded.as_bytes()) {
            Some([]) => Fit::Equal,
            Some(_) => Fit::Start,
            None if self.words.iter().all(starts_a_word) => Fit::WordStarts,
            None => Fit::Anywhere,
        }
    }

    /// Whether a text, in [lower case](lower_case), has every word with its accents as typed.
    #[inline]
    pub fn has_accents(&self, lowered: &str) -> bool {
        self.is_literal() || self.words.iter().all(|word| lowered.contains(&word.spelt))
    }
}

/// The folded words of a query, in order, each with its place in it.
pub(super) fn words_of(query: &str) -> impl Iterator<Item = (String, Range<usize>)> {
    // Splitting first keeps Korean words apart, since folding would remove the spaces between them.
    query.split_whitespace().flat_map(move |piece| {
        let (offset, folded) = (piece.as_ptr().addr() - query.as_ptr().addr(), fold(piece));
        let ends = folded.match_indices(' ').map(|(at, _)| at).chain([folded.len()]);
        let words = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
        let words: Vec<Range<usize>> = words.filter(|word| !word.is_empty()).collect();
        let places = unfold([(offset, piece)], &words);
        places.into_iter().map(move |(word, place)| (folded[words[word].clone()].to_owned(), place))
    })
}

/// `text` in NFC and lower case, reusing `buffer`. The final sigma is an ordinary one, since a query can stop mid-word.
#[inline]
pub(super) fn lower_case(text: &str, mut buffer: String) -> String {
    let lower = |character: char| character.to_lowercase().map(|it| if it == 'ς' { 'σ' } else { it });
    buffer.clear();
    for character in text.chars() {
        match character {
            '\0'..='\x7f' => buffer.push(character.to_ascii_lowercase()),
            'ß'..='ÿ' | '’' => buffer.push(character),
            // Nothing below the combining marks changes under NFC.
            '\u{80}'..'\u{300}' => buffer.extend(lower(character)),
            _ => {
                buffer.clear();
                buffer.extend(text.nfc().flat_map(lower));
                break;
            }
        }
    }
    buffer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_at_white_space_and_again_once_folded() {
        let query = " «Draco-Écaille»,\t. 비늘 용의 d’or";
        let words: Vec<_> = words_of(query).map(|(word, place)| (word, &query[place])).collect();
        let expected = [
            ("draco", "Draco"),
            ("ecaille", "Écaille"),
            ("ㅂㅣㄴㅡㄹ", "비늘"),
            ("ㅇㅛㅇㅇㅡㅣ", "용의"),
            ("dor", "d’or"),
        ];
        assert_eq!(words, expected.map(|(word, spelt)| (word.to_owned(), spelt)));
    }

    #[test]
    fn the_short_cuts_of_lower_case_change_nothing() {
        for character in ('\0'..'\u{400}').chain(['’']).filter(|it| !"ςΣ".contains(*it)) {
            for text in [format!("E{character}"), format!("{character}\u{301}")] {
                assert_eq!(lower_case(&text, "old".into()), text.nfc().collect::<String>().to_lowercase(), "{text}");
            }
        }
        assert_eq!(lower_case("ΛΌΓΟΣ λόγος", String::new()), "λόγοσ λόγοσ");
    }
}
