use std::ops::Range;

use memchr::memmem;

use super::highlight::{clip, merge, unfold};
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
    /// Its best text, as written.
    pub text: &'p str,
    /// The bytes of `text` to highlight, in order. They hold whole graphemes and no markup, and do not touch.
    pub ranges: Vec<Range<usize>>,
    /// Whether it was found by a near spelling, because nothing matched as typed.
    pub is_near: bool,
}

impl<'p> Hit<'p> {
    /// The whole text in pieces, each with whether to highlight it.
    pub fn pieces(&self) -> impl Iterator<Item = (&'p str, bool)> {
        let (text, mut done) = (self.text, 0);
        let ends = self.ranges.iter().flat_map(|range| [(range.start, false), (range.end, true)]);
        let piece = move |(end, is_match)| (&text[std::mem::replace(&mut done, end)..end], is_match);
        ends.chain([(text.len(), false)]).map(piece).filter(|(piece, _)| !piece.is_empty())
    }
}

/// The ranges to highlight in `document`: every place that has a word of the query, or else the word's stand-in.
pub(super) fn ranges(
    documents: Documents<'_>,
    (document, text): (u32, &str),
    typed: &Typed,
    near: Option<&NearMatches<'_>>,
) -> Result<Vec<Range<usize>>> {
    let haystack = if typed.is_literal() { text.as_bytes().into() } else { documents.copies().get(document)? };
    let mut ranges = Vec::new();
    for (number, word) in typed.words.iter().enumerate() {
        let found_before = ranges.len();
        ranges.extend(word.finder.find_iter(&haystack).map(|at| at..at + word.finder.needle().len()));
        if let Some(stand_in) =
            near.filter(|_| ranges.len() == found_before).and_then(|it| it.stand_in(number, document))
        {
            ranges.extend(memmem::find_iter(&haystack, &stand_in).map(|at| at..at + stand_in.len()));
        }
    }
    let (parts, ranges) = (documents.shown_parts(text), merge(ranges));
    if typed.is_literal() {
        return Ok(merge(clip(parts, &ranges)));
    }
    Ok(merge(unfold(parts, &ranges).into_iter().map(|(_, place)| place).collect()))
}
