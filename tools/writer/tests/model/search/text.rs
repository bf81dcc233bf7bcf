//! One text as a search sees it: its folded copy, its words, and the way back to the original.

use std::ops::Range;

use lorepack_format::fold::{Markup, fold};
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

/// A longer word is neither completed nor matched with typos.
const MAX_WORD_CHARS: usize = 32;

pub struct Text {
    pub original: String,
    /// The original without its markup.
    pub shown: String,
    /// The pieces of the original that lie between its markup.
    pub parts: Vec<String>,
    pub folded: String,
    /// Each grapheme that is shown.
    pub graphemes: Vec<Grapheme>,
    /// The words that can be completed, or matched with typos.
    pub words: Vec<Word>,
}

pub struct Word {
    pub original: String,
    pub folded: String,
}

/// Where one grapheme is in the original text and in the folded one.
pub struct Grapheme {
    pub original: Range<usize>,
    /// This includes any space before the grapheme.
    pub folded: Range<usize>,
}

impl Text {
    pub fn new(original: &str, has_markup: bool) -> Self {
        let parts = if has_markup {
            Markup::default().shown(original).collect()
        } else {
            vec![(0, original)]
        };
        let mut shown = String::new();
        let mut graphemes = Vec::new();
        let mut folded_len = 0;
        for &(part_start, part) in &parts {
            for (offset, grapheme) in part.grapheme_indices(true) {
                let folded_start = folded_len;
                shown += grapheme;
                folded_len = fold(&shown).len();

                // Markup such as `<br>` shows as a space that the original does not have.
                let start = part_start + offset;
                if original[start..].starts_with(grapheme) {
                    graphemes.push(Grapheme {
                        original: start..start + grapheme.len(),
                        folded: folded_start..folded_len,
                    });
                }
            }
        }
        Self {
            original: original.to_owned(),
            folded: fold(&shown),
            words: split_words(&shown),
            shown,
            parts: parts.into_iter().map(|(_, part)| part.to_owned()).collect(),
            graphemes,
        }
    }

    /// Maps ranges of the folded text to whole graphemes of the original. Markup splits a range.
    pub fn original_ranges(&self, folded_ranges: &[Range<usize>]) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        let are_adjacent = |a: &Grapheme, b: &Grapheme| a.original.end == b.original.start;
        for part in self.graphemes.chunk_by(are_adjacent) {
            for folded_range in folded_ranges {
                let mut covered = Vec::new();
                for grapheme in part {
                    if !grapheme.folded.is_empty() && overlap(&grapheme.folded, folded_range) {
                        covered.push(&grapheme.original);
                    }
                }
                if let (Some(first), Some(last)) = (covered.first(), covered.last()) {
                    ranges.push(first.start..last.end);
                }
            }
        }
        merge(ranges)
    }

    /// Whether a word starts at this offset of the folded text.
    pub fn is_word_start(&self, offset: usize) -> bool {
        offset == 0 || self.folded[..offset].ends_with(' ')
    }

    pub fn has_word_starting_with(&self, prefix: &str) -> bool {
        self.folded.starts_with(prefix) || self.folded.contains(&format!(" {prefix}"))
    }

    /// The length by which texts are ranked.
    pub fn char_count(&self) -> usize {
        self.original.chars().count()
    }
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Sorts ranges, and joins those that overlap or touch.
pub fn merge(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

pub fn occurrences(haystack: &str, needle: &str) -> Vec<Range<usize>> {
    haystack
        .match_indices(needle)
        .map(|(start, _)| start..start + needle.len())
        .collect()
}

#[derive(PartialEq)]
enum Script {
    Hiragana,
    Katakana,
    /// Thai, Lao, Han and Hangul.
    Unspaced,
    Spaced,
}

/// The script of a letter or a digit, or `None` for any other grapheme.
fn script(grapheme: &str) -> Option<Script> {
    let first = grapheme.chars().next().unwrap();
    if !first.is_alphanumeric() || is_combining_mark(first) {
        return None;
    }
    Some(match first {
        'ぁ'..='ゟ' => Script::Hiragana,
        'ァ'..='ヿ' | 'ｦ'..='ﾟ' => Script::Katakana,
        '\u{e00}'..='\u{eff}' | '一'..='힣' => Script::Unspaced,
        _ => Script::Spaced,
    })
}

/// A word is a run of one script, or a chain of runs that folding joins, such as `d’or`.
pub fn split_words(shown: &str) -> Vec<Word> {
    let graphemes: Vec<_> = shown.grapheme_indices(true).collect();
    let mut runs = Vec::new();
    for run in graphemes.chunk_by(|(_, a), (_, b)| script(a) == script(b)) {
        let (start, first) = run[0];
        let (last_start, last) = run[run.len() - 1];
        if script(first).is_some() {
            runs.push(start..last_start + last.len());
        }
    }

    let mut ranges = runs.clone();
    for chain in runs.chunk_by(|a, b| folding_joins(shown, a, b)) {
        ranges.push(chain[0].start..chain[chain.len() - 1].end);
    }

    let mut words = Vec::new();
    for range in ranges {
        let word = &shown[range];
        if word.chars().count() <= MAX_WORD_CHARS {
            words.push(Word {
                original: word.to_owned(),
                folded: fold(word),
            });
        }
    }
    words
}

/// Whether two runs are at most one character apart, and folding leaves at most an apostrophe
/// between them.
fn folding_joins(shown: &str, left: &Range<usize>, right: &Range<usize>) -> bool {
    let gap = &shown[left.end..right.start];
    if gap.chars().count() > 1 {
        return false;
    }
    let folded_together = fold(&shown[left.start..right.end]).replace('\'', "");
    let folded_apart = fold(&shown[left.clone()]) + &fold(&shown[right.clone()]);
    folded_together == folded_apart
}
