//! Maps offsets in a folded copy back to the original text, so that matches can be highlighted.

use std::ops::Range;
use std::str::CharIndices;

use super::{chars, latin};

/// Finds the characters of a Latin text that the bytes of its folded copy came from.
///
/// This is a fast path, which counts the copy's bytes without building it. It gives up at the first
/// character that could open markup or that does not fold to ASCII.
/// [`Normalizer::trace`](super::Normalizer::trace) handles every text.
pub struct LatinSources<'t> {
    characters: CharIndices<'t>,
    /// The offset in the text of the last character taken.
    last_start: usize,
    /// The length of the folded copy of the characters taken so far.
    folded: FoldedLength,
}

impl<'t> LatinSources<'t> {
    /// Starts at the beginning of `text`.
    #[inline]
    pub fn new(text: &'t str) -> Self {
        Self {
            characters: text.char_indices(),
            last_start: 0,
            folded: FoldedLength {
                len: 0,
                space_pending: false,
            },
        }
    }

    /// The byte range of the character that gave the folded copy its byte at `offset`, or `None` if
    /// the fast path gives up. `offset` must not decrease from one call to the next.
    #[inline(always)]
    pub fn of(&mut self, offset: usize) -> Option<Range<usize>> {
        while self.folded.len <= offset {
            let (start, character) = self.characters.next()?;
            self.last_start = start;
            self.folded = match latin::fold(character) {
                Some(b'<' | b'[' | b'{') => return None,
                Some(byte) => self.folded.after_byte(byte),
                None => self.folded.after_full_rule(character)?,
            };
        }
        Some(self.last_start..self.characters.offset())
    }
}

/// The length of a folded copy in ASCII, and whether a space waits to be added to it.
#[derive(Clone, Copy)]
struct FoldedLength {
    len: usize,
    space_pending: bool,
}

impl FoldedLength {
    /// The length after one more folded byte.
    #[inline]
    fn after_byte(self, byte: u8) -> Self {
        match byte {
            // A visible character also writes the pending space.
            b'!'.. => Self {
                len: self.len + 1 + usize::from(self.space_pending),
                space_pending: false,
            },
            latin::DELETED => self,
            // A space, which is dropped at the start of the copy.
            _ => Self {
                space_pending: self.len > 0,
                ..self
            },
        }
    }

    /// The length after a character that the Latin table lacks, or `None` unless it folds to ASCII.
    #[cold]
    fn after_full_rule(mut self, character: char) -> Option<Self> {
        let mut is_ascii = true;
        chars::map(character, &mut |mapped| match mapped {
            // Apostrophes and accents are always dropped after ASCII.
            '\'' | '\u{300}'..='\u{36f}' => {}
            _ if mapped.is_ascii() => self = self.after_byte(mapped as u8),
            _ => is_ascii = false,
        });
        if is_ascii { Some(self) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fold::Normalizer;

    /// Compares the fast path with tracing, up to where the fast path gives up.
    fn assert_agrees_with_tracing(text: &str) {
        let mut folder = Normalizer::with_capacity(0);
        let mut sources = LatinSources::new(text);
        for (start, character) in text.char_indices() {
            for offset in folder.trace(character) {
                let Some(source) = sources.of(offset) else {
                    return;
                };
                assert_eq!(source.start, start, "{text:?}");
            }
        }
    }

    #[test]
    fn latin_sources_agree_with_tracing() {
        for character in ('\0'..'\u{3100}').chain('\u{fb00}'..='\u{ffff}') {
            for context in ["_a", "a_b", "a _ b", "a__\u{301}c"] {
                assert_agrees_with_tracing(&context.replace('_', &character.to_string()));
            }
        }
    }

    #[test]
    fn latin_sources_pass_ligatures_and_quotes_but_stop_at_markup() {
        let mut sources = LatinSources::new("«œ» ő<b>a");
        assert_eq!(
            [0, 1, 3, 4].map(|offset| sources.of(offset)),
            [Some(2..4), Some(2..4), Some(7..9), None]
        );
    }
}
