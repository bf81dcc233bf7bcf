//! Finds the ranges of a hit's text to highlight.

use std::borrow::Cow;
use std::ops::Range;

use super::fuzzy::FuzzyMatches;
use super::offsets::{clip_to_parts, unfold, unfold_latin};
use super::parsed_query::ParsedQuery;
use crate::Result;
use crate::read::Documents;

/// Highlights every occurrence of a word of the query, or in a fuzzy match, of the word's variant.
pub(super) struct Highlighter<'q> {
    query: &'q ParsedQuery,
    /// Scratch buffer for the occurrences in one text, reused to avoid allocating.
    occurrences: Vec<Range<usize>>,
}

impl<'q> Highlighter<'q> {
    pub fn new(query: &'q ParsedQuery) -> Self {
        Self {
            query,
            occurrences: Vec::new(),
        }
    }

    /// Returns the ranges to highlight in `original`, which is the text of `document`.
    pub fn ranges(
        &mut self,
        documents: Documents<'_>,
        document: u32,
        original: &str,
        fuzzy_matches: Option<&FuzzyMatches<'_>>,
    ) -> Result<Vec<Range<usize>>> {
        // Look for the words in the same form of the text in which they were matched.
        let haystack = if self.query.is_literal() {
            Cow::Borrowed(original.as_bytes())
        } else {
            documents.folded_texts().get(document)?
        };
        let occurrences = &mut self.occurrences;
        occurrences.clear();
        if let Some(fuzzy_matches) = fuzzy_matches {
            fuzzy_matches.find_ranges(document, &haystack, occurrences);
        } else {
            for word in &self.query.words {
                occurrences.extend(word.occurrences(&haystack));
            }
        }
        sort_and_merge(occurrences);

        let mut ranges = if self.query.is_literal() {
            clip_to_parts(documents.visible_parts(original), occurrences)
        } else if let Some(ranges) = unfold_latin(original, occurrences) {
            ranges
        } else {
            let unfolded = unfold(documents.visible_parts(original), occurrences);
            unfolded.into_iter().map(|(_, range)| range).collect()
        };
        // Widening to whole graphemes can make ranges overlap again.
        sort_and_merge(&mut ranges);
        Ok(ranges)
    }
}

/// Sorts `ranges`, and merges those that overlap or touch.
#[inline]
fn sort_and_merge(ranges: &mut Vec<Range<usize>>) {
    if ranges.len() < 2 {
        return;
    }
    ranges.sort_unstable_by_key(|range| range.start);
    // `dedup_by` removes `next` when the closure returns true.
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
}
