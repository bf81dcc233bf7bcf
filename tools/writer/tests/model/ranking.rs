//! The model of the search box: what the manual says of one query and one text.

use std::collections::BTreeSet;
use std::ops::Range;

use lorepack_format::fold::{Markup, fold};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

pub struct Text {
    pub written: String,
    shown: String,
    /// What lies between its markup.
    parts: Vec<String>,
    pub folded: String,
    /// Each grapheme that is shown: its place as written, and in the folded copy.
    graphemes: Vec<(Range<usize>, Range<usize>)>,
    /// The words that can be completed or nearly spelt, folded.
    pub words: Vec<String>,
}

impl Text {
    pub fn new(written: &str, has_markup: bool) -> Self {
        let parts = if has_markup {
            Markup::default().shown(written).collect()
        } else {
            vec![(0, written)]
        };
        let (mut shown, mut graphemes, mut folded_len) = (String::new(), Vec::new(), 0);
        for &(offset, part) in &parts {
            for (at, grapheme) in part.grapheme_indices(true) {
                shown += grapheme;
                let start = std::mem::replace(&mut folded_len, fold(&shown).len());
                if written[offset + at..].starts_with(grapheme) {
                    graphemes.push((offset + at..offset + at + grapheme.len(), start..folded_len));
                }
            }
        }
        let parts = parts.into_iter().map(|(_, part)| part.to_owned()).collect();
        Self {
            written: written.to_owned(),
            folded: fold(&shown),
            words: words(&shown),
            shown,
            parts,
            graphemes,
        }
    }

    /// Between any two tags, the graphemes from the first to the last that make up each of the
    /// `places` in the copy.
    fn unfold(&self, places: &[Range<usize>]) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        for part in self.graphemes.chunk_by(|a, b| a.0.end == b.0.start) {
            for place in places {
                let within: Vec<_> = part
                    .iter()
                    .filter(|(_, it)| !it.is_empty() && overlap(it, place))
                    .collect();
                ranges.extend(
                    within
                        .first()
                        .zip(within.last())
                        .map(|(first, last)| first.0.start..last.0.end),
                );
            }
        }
        merge(ranges)
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn merge(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.into_iter().fold(Vec::new(), |mut merged, range| {
        match merged.last_mut() {
            Some(Range { end, .. }) if *end >= range.start => *end = range.end.max(*end),
            _ => merged.push(range),
        }
        merged
    })
}

fn places(haystack: &str, needle: &str) -> Vec<Range<usize>> {
    haystack
        .match_indices(needle)
        .map(|(at, _)| at..at + needle.len())
        .collect()
}

/// Runs of one script, and the chains of them that folding joins.
fn words(shown: &str) -> Vec<String> {
    let script = |grapheme: &str| match grapheme.chars().next().unwrap() {
        it if !it.is_alphanumeric() || is_combining_mark(it) => None,
        'ぁ'..='ゟ' => Some("hiragana"),
        'ァ'..='ヿ' | 'ｦ'..='ﾟ' => Some("katakana"),
        '\u{e00}'..='\u{eff}' | '一'..='힣' => Some("unspaced"),
        _ => Some("spaced"),
    };
    let graphemes: Vec<_> = shown.grapheme_indices(true).collect();
    let runs = graphemes
        .chunk_by(|a, b| script(a.1) == script(b.1))
        .filter(|run| script(run[0].1).is_some());
    let runs: Vec<_> = runs
        .map(|run| run[0].0..run[0].0 + run.iter().map(|it| it.1.len()).sum::<usize>())
        .collect();
    let chains = runs.chunk_by(|a, b| {
        shown[a.end..b.start].chars().count() < 2
            && fold(&shown[a.start..b.end]).replace('\'', "")
                == fold(&shown[a.clone()]) + &fold(&shown[b.clone()])
    });
    let chains: Vec<_> = chains
        .map(|chain| chain[0].start..chain[chain.len() - 1].end)
        .collect();
    let words = runs.into_iter().chain(chains).map(|word| &shown[word]);
    words
        .filter(|word| word.chars().count() <= 32)
        .map(fold)
        .collect()
}

pub struct Query {
    typed: String,
    folded: String,
    /// Folded, and as typed.
    pub words: Vec<(String, String)>,
}

fn lower(text: &str) -> String {
    text.nfc().collect::<String>().to_lowercase()
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let mut words = Vec::new();
        for piece in typed
            .split_whitespace()
            .map(|piece| Text::new(piece, false))
        {
            let mut start = 0;
            for word in piece.folded.split(' ').filter(|word| !word.is_empty()) {
                let spelt = piece
                    .unfold(std::slice::from_ref(&(start..start + word.len())))
                    .remove(0);
                words.push((word.to_owned(), lower(&piece.written[spelt])));
                start += word.len() + 1;
            }
        }
        Self {
            typed: typed.to_owned(),
            folded: fold(typed),
            words,
        }
    }

    /// How far `text` is from the query, if it matches.
    pub fn distance(&self, text: &Text) -> Option<usize> {
        let all = |test: &dyn Fn(&str) -> bool| self.words.iter().all(|(word, _)| test(word));
        let fit = match () {
            _ if self.folded.is_empty()
                && !self
                    .typed
                    .split_whitespace()
                    .all(|it| text.parts.iter().any(|part| part.contains(it))) =>
            {
                return None;
            }
            _ if !all(&|word| text.folded.contains(word)) => return None,
            _ if text.folded == self.folded => 0,
            _ if text.folded.starts_with(&self.folded) => 1,
            _ if all(&|word| text.folded.split(' ').any(|it| it.starts_with(word))) => 2,
            _ => 3,
        };
        Some(
            2 * fit
                + usize::from(
                    !self
                        .words
                        .iter()
                        .all(|(_, spelt)| lower(&text.shown).contains(spelt)),
                ),
        )
    }

    /// The same, allowing near spellings.
    pub fn near_distance(&self, text: &Text) -> Option<usize> {
        let words = self.bare_words();
        words
            .iter()
            .map(|word| stand_in(word, text).map(|it| it.0))
            .sum::<Option<usize>>()
            .filter(|_| !words.is_empty())
    }

    fn bare_words(&self) -> BTreeSet<&str> {
        let pieces = self
            .words
            .iter()
            .flat_map(|(word, _)| word.split(|it: char| it.is_ascii_punctuation() && it != '\''));
        pieces.filter(|piece| !piece.is_empty()).collect()
    }

    pub fn ranges(&self, text: &Text, is_near: bool) -> Vec<Range<usize>> {
        if self.folded.is_empty() {
            let places: Vec<_> = self
                .typed
                .split_whitespace()
                .flat_map(|it| places(&text.written, it))
                .collect();
            let graphemes = text.graphemes.iter().map(|(written, _)| written.clone());
            return merge(
                graphemes
                    .filter(|it| places.iter().any(|place| overlap(it, place)))
                    .collect(),
            );
        }
        let words = if is_near {
            self.bare_words()
        } else {
            self.words.iter().map(|it| it.0.as_str()).collect()
        };
        let found = words
            .iter()
            .flat_map(|word| places(&text.folded, &stand_in(word, text).unwrap().1));
        text.unfold(&merge(found.collect()))
    }
}

/// What stands for `word` in `text`, and how far it is.
fn stand_in(word: &str, text: &Text) -> Option<(usize, String)> {
    let starts_a_word = |piece: &str| format!(" {}", text.folded).contains(&format!(" {piece}"));
    if text.folded.contains(word) {
        return Some((usize::from(!starts_a_word(word)), word.to_owned()));
    }
    let forgiven = (word.chars().filter(|it| it.is_alphabetic()).count() / 4).min(2);
    let mut spaced = word
        .char_indices()
        .skip(1)
        .map(|(at, _)| format!("{} {}", &word[..at], &word[at..]));
    if let Some(phrase) = spaced.find(|phrase| forgiven > 0 && starts_a_word(phrase)) {
        return Some((1, phrase));
    }
    let digits = |word: &str| word.replace(|it: char| !it.is_numeric(), "");
    let near = |other: &String| {
        let starts = other
            .char_indices()
            .map(|(at, it)| &other[..at + it.len_utf8()]);
        let edits = starts
            .map(|start| strsim::osa_distance(word, start))
            .min()
            .filter(|edits| *edits <= forgiven)?;
        Some((
            2 * edits + usize::from(strsim::osa_distance(word, other) > edits),
            other.clone(),
        ))
    };
    text.words
        .iter()
        .filter(|other| digits(other).starts_with(&digits(word)))
        .filter_map(near)
        .min()
}
