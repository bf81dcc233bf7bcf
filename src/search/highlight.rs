//! From places in a folded copy to places in the text as written.

use std::ops::Range;

use lorepack_format::fold::{Folder, LatinSources};
use unicode_segmentation::GraphemeCursor;

/// Sorts ranges, and makes one of those that overlap or touch.
#[inline]
pub(super) fn merge(ranges: &mut Vec<Range<usize>>) {
    if ranges.len() < 2 {
        return;
    }
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches {
            kept.end.max(next.end)
        } else {
            kept.end
        };
        touches
    });
}

/// As [`unfold`], and several times quicker, if `text` has only Latin characters and no markup up to the end of the ranges.
#[inline]
pub(super) fn unfold_latin(text: &str, folded: &[Range<usize>]) -> Option<Vec<Range<usize>>> {
    let (mut sources, mut widener) = (LatinSources::new(text), Widener::new(text));
    let mut places = Vec::with_capacity(folded.len());
    for range in folded {
        places.push(widener.widen(sources.of(range.start)?.start..sources.of(range.end - 1)?.end));
    }
    Some(places)
}

/// Where the sorted, disjoint `folded` ranges come from, each with its index. `parts` are what was folded, with their
/// offsets; a range that goes through several has a place in each.
pub(super) fn unfold<'t>(
    parts: impl IntoIterator<Item = (usize, &'t str)>,
    folded: &[Range<usize>],
) -> Vec<(usize, Range<usize>)> {
    let mut folder = Folder::with_capacity(folded.last().map_or(0, |last| last.end + 16));
    let (mut places, mut first_open) =
        (Vec::<(usize, Range<usize>)>::with_capacity(folded.len()), 0);
    for (offset, part) in parts {
        let places_before = places.len();
        for (at, character) in part.char_indices() {
            let (wrote, end) = (folder.trace(character), at + character.len_utf8());
            if wrote.is_empty() {
                continue;
            }
            while folded
                .get(first_open)
                .is_some_and(|range| range.end <= wrote.start)
            {
                first_open += 1;
            }
            if first_open == folded.len() {
                break;
            }
            for index in
                (first_open..folded.len()).take_while(|&index| folded[index].start < wrote.end)
            {
                match places[places_before..].last_mut() {
                    Some((last, place)) if *last == index => place.end = end,
                    _ => places.push((index, at..end)),
                }
            }
        }
        let mut widener = Widener::new(part);
        for (_, place) in &mut places[places_before..] {
            let Range { start, end } = widener.widen(place.clone());
            *place = offset + start..offset + end;
        }
    }
    places
}

/// The pieces of sorted, disjoint `written` ranges that lie within `parts`.
pub(super) fn clip<'t>(
    parts: impl Iterator<Item = (usize, &'t str)>,
    written: &[Range<usize>],
) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    // The space that stands for a line break is not in the text, and no word has one.
    for (offset, part) in parts.filter(|(_, part)| *part != " ") {
        let (ranges, mut widener) = (
            &written[written.partition_point(|it| it.end <= offset)..],
            Widener::new(part),
        );
        for range in ranges
            .iter()
            .take_while(|range| range.start < offset + part.len())
        {
            let place = widener
                .widen(range.start.saturating_sub(offset)..part.len().min(range.end - offset));
            places.push(offset + place.start..offset + place.end);
        }
    }
    places
}

/// Widens rising ranges to whole graphemes, since styling half of one breaks its shape.
struct Widener<'t> {
    text: &'t str,
    /// The last range given. Reusing it keeps the work linear when many ranges lie in one endless grapheme.
    last: Range<usize>,
}

impl<'t> Widener<'t> {
    fn new(text: &'t str) -> Self {
        Self { text, last: 0..0 }
    }

    #[inline]
    fn widen(&mut self, Range { start, end }: Range<usize>) -> Range<usize> {
        // Starting from the last bound keeps a cursor from counting back through a whole run of flags.
        let (
            Range {
                start: last_start,
                end: from,
            },
            text,
        ) = (self.last.clone(), &self.text[self.last.end..]);
        // Below the combining marks, whose UTF-8 starts at CC, only CR LF is one grapheme, and no range cuts that.
        let is_plain = |at: usize| text.as_bytes().get(at).is_none_or(|&byte| byte < 0xcc);
        let cursor = |at: usize| GraphemeCursor::new(at, text.len(), true);
        let is_bound = |at: usize| is_plain(at) || cursor(at).is_boundary(text, 0) == Ok(true);
        let start = match start.checked_sub(from) {
            None => last_start,
            Some(at) if is_bound(at) => start,
            Some(at) => {
                from + cursor(at)
                    .prev_boundary(text, 0)
                    .ok()
                    .flatten()
                    .unwrap_or(0)
            }
        };
        let end = match end.saturating_sub(from) {
            at if is_bound(at) => from + at,
            at => {
                from + cursor(at)
                    .next_boundary(text, 0)
                    .ok()
                    .flatten()
                    .unwrap_or(text.len())
            }
        };
        self.last = start..end;
        start..end
    }
}
