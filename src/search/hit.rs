use std::ops::Range;

use super::highlight::{clip, merge, unfold, unfold_latin};
use super::near::NearMatches;
use super::typed::Typed;
use crate::read::Documents;
use crate::{Record, Result, Table};

/// A record that a search found, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit<'p> {
    /// The record's table.
    pub table: Table<'p>,
    /// The record.
    pub record: Record<'p>,
    /// The search path that leads from it to the text.
    pub path: &'p str,
    /// The record that holds the text: the target of the last ref on the path, or else `record`.
    pub source: Record<'p>,
    /// Its best text, as written, with any markup.
    pub text: &'p str,
    /// The bytes of `text` to highlight, in order. They hold whole graphemes and no markup, and do not touch.
    pub ranges: Vec<Range<usize>>,
    /// Whether it was found by a near spelling, because nothing matched as typed.
    pub is_near: bool,
}

impl<'p> Hit<'p> {
    /// The ranges in UTF-16 units, as C#, JavaScript and some engines count.
    pub fn utf16_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let (mut bytes, mut units) = (0, 0);
        let mut reach = move |end: usize| {
            units += self.text[std::mem::replace(&mut bytes, end)..end]
                .encode_utf16()
                .count();
            units
        };
        self.ranges
            .iter()
            .map(move |range| reach(range.start)..reach(range.end))
    }

    /// The whole text in pieces, each with whether to highlight it.
    pub fn pieces(&self) -> impl Iterator<Item = (&'p str, bool)> {
        self.pieces_of(self.text)
    }

    /// Likewise for any text that a screen shows of the record. Only one that equals the hit's own has highlights.
    pub fn pieces_of<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, bool)> {
        let (ranges, mut done) = (
            if text == self.text {
                &self.ranges[..]
            } else {
                &[]
            },
            0,
        );
        let ends = ranges
            .iter()
            .flat_map(|range| [(range.start, false), (range.end, true)]);
        let piece =
            move |(end, is_match)| (&text[std::mem::replace(&mut done, end)..end], is_match);
        ends.chain([(text.len(), false)])
            .map(piece)
            .filter(|(piece, _)| !piece.is_empty())
    }
}

/// Finds what to highlight: every place that has a word of the query, or else the word's stand-in.
pub(super) struct Highlighter<'t> {
    typed: &'t Typed,
    /// The places in one folded copy. It is kept for its room.
    found: Vec<Range<usize>>,
}

impl<'t> Highlighter<'t> {
    pub fn new(typed: &'t Typed) -> Self {
        Self {
            typed,
            found: Vec::new(),
        }
    }

    pub fn ranges(
        &mut self,
        documents: Documents<'_>,
        (document, text): (u32, &str),
        near: Option<&NearMatches<'_>>,
    ) -> Result<Vec<Range<usize>>> {
        let Self { typed, found } = self;
        let haystack = if typed.is_literal() {
            text.as_bytes().into()
        } else {
            documents.copies().get(document)?
        };
        found.clear();
        match near {
            Some(near) => near.find_places(document, &haystack, found),
            None => typed
                .words
                .iter()
                .for_each(|word| found.extend(word.places(&haystack))),
        }
        merge(found);
        let by_the_rule = || {
            unfold(documents.shown_parts(text), found)
                .into_iter()
                .map(|(_, place)| place)
                .collect()
        };
        let mut ranges = match typed.is_literal() {
            true => clip(documents.shown_parts(text), found),
            false => unfold_latin(text, found).unwrap_or_else(by_the_rule),
        };
        merge(&mut ranges);
        Ok(ranges)
    }
}
