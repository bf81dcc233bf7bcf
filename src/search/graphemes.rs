//! Widens byte ranges to whole graphemes, the characters that a reader sees. Highlighting half of
//! one, such as a letter without its accent, would break its shape.

use std::ops::Range;

use unicode_segmentation::GraphemeCursor;

use super::case::FIRST_COMBINING_BYTE;

/// Widens the ranges of one text, which must be given in ascending order.
///
/// It never looks further back than the end of the range that it returned last. That keeps the work
/// linear when many ranges lie in one huge grapheme, or in a long run of flags, whose boundaries
/// can only be found by counting from the start of the run.
pub(super) struct GraphemeWidener<'t> {
    text: &'t str,
    /// The range that was returned last.
    previous: Range<usize>,
}

impl<'t> GraphemeWidener<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            previous: 0..0,
        }
    }

    #[inline]
    pub fn widen(&mut self, range: Range<usize>) -> Range<usize> {
        let offset = self.previous.end;
        let rest = &self.text[offset..];
        let start = if range.start < offset {
            // The range starts inside the previous one, whose start is a known boundary.
            self.previous.start
        } else {
            offset + boundary_at_or_before(rest, range.start - offset)
        };
        let end = offset + boundary_at_or_after(rest, range.end.saturating_sub(offset));
        self.previous = start..end;
        start..end
    }
}

#[inline]
fn boundary_at_or_before(text: &str, position: usize) -> usize {
    if is_boundary(text, position) {
        return position;
    }
    match cursor_at(text, position).prev_boundary(text, 0) {
        Ok(Some(boundary)) => boundary,
        _ => 0,
    }
}

#[inline]
fn boundary_at_or_after(text: &str, position: usize) -> usize {
    if is_boundary(text, position) {
        return position;
    }
    match cursor_at(text, position).next_boundary(text, 0) {
        Ok(Some(boundary)) => boundary,
        _ => text.len(),
    }
}

#[inline]
fn is_boundary(text: &str, position: usize) -> bool {
    match text.as_bytes().get(position) {
        None => true,
        // Below the combining marks, only CR LF forms one grapheme, and no range splits that.
        Some(&byte) if byte < FIRST_COMBINING_BYTE => true,
        Some(_) => cursor_at(text, position).is_boundary(text, 0) == Ok(true),
    }
}

#[inline]
fn cursor_at(text: &str, position: usize) -> GraphemeCursor {
    let uses_extended_graphemes = true;
    GraphemeCursor::new(position, text.len(), uses_extended_graphemes)
}
