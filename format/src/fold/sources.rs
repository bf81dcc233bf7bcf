use std::ops::Range;
use std::str::CharIndices;

use super::{chars, latin};

/// A short cut from a folded copy back to its text. It ends at the first character that could open markup or does not
/// fold to ASCII; [`Folder::trace`](super::Folder::trace) serves for all.
pub struct LatinSources<'t> {
    characters: CharIndices<'t>,
    /// Where the last character taken starts.
    last: usize,
    copy: Measure,
}

impl<'t> LatinSources<'t> {
    /// Starts at the start of `text`.
    #[inline]
    pub fn new(text: &'t str) -> Self {
        Self {
            characters: text.char_indices(),
            last: 0,
            copy: Measure {
                len: 0,
                space_pending: false,
            },
        }
    }

    /// The character of the text that gave the copy its byte at `offset`. Offsets must not fall.
    #[inline(always)]
    pub fn of(&mut self, offset: usize) -> Option<Range<usize>> {
        while self.copy.len <= offset {
            let (at, character) = self.characters.next()?;
            self.last = at;
            self.copy = match latin::fold(character) {
                Some(b'<' | b'[' | b'{') => return None,
                Some(folded) => self.copy.and(folded),
                None => self.copy.and_mapped(character)?,
            };
        }
        Some(self.last..self.characters.offset())
    }
}

/// A folded copy in ASCII, of which only the length is kept.
#[derive(Clone, Copy)]
struct Measure {
    len: usize,
    space_pending: bool,
}

impl Measure {
    #[inline]
    fn and(self, folded: u8) -> Self {
        match folded {
            b'!'.. => Self {
                len: self.len + 1 + usize::from(self.space_pending),
                space_pending: false,
            },
            latin::DELETED => self,
            _ => Self {
                space_pending: self.len > 0,
                ..self
            },
        }
    }

    #[cold]
    fn and_mapped(self, character: char) -> Option<Self> {
        let mut copy = Some(self);
        chars::map(character, &mut |mapped| match mapped {
            '\'' | '\u{300}'..='\u{36f}' => {}
            _ => {
                copy = copy
                    .filter(|_| mapped.is_ascii())
                    .map(|copy| copy.and(mapped as u8))
            }
        });
        copy
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fold::Folder;

    #[test]
    fn the_short_cut_agrees_with_tracing_as_far_as_it_goes() {
        for character in ('\0'..'\u{3100}').chain('\u{fb00}'..='\u{ffff}') {
            for context in ["_a", "a_b", "a _ b", "a__\u{301}c"] {
                let text = context.replace('_', &character.to_string());
                let (mut folder, mut sources) =
                    (Folder::with_capacity(0), LatinSources::new(&text));
                let traced = text
                    .char_indices()
                    .flat_map(|(at, it)| folder.trace(it).map(move |offset| (offset, at)));
                for (found, at) in traced.map_while(|(offset, at)| Some((sources.of(offset)?, at)))
                {
                    assert_eq!(found.start, at, "{text:?}");
                }
            }
        }
    }

    #[test]
    fn it_goes_through_ligatures_and_quotes_but_not_markup() {
        let mut sources = LatinSources::new("«œ» ő<b>a");
        assert_eq!(
            [0, 1, 3, 4].map(|offset| sources.of(offset)),
            [Some(2..4), Some(2..4), Some(7..9), None]
        );
    }
}
