//! A needle with spaces, as a pattern over the ids of a document's words.
//!
//! Its first piece must be the end of a word, its middle pieces whole words, and its last piece the
//! start of a word. Ids are in the words' order, so the words that start alike are a range of ids.
//!
//! ```text
//! "ber of sw"   a word that ends in "ber", the id of "of", an id from "swan" up to "sword"
//! ```

use std::ops::Range;

use lorepack_format::Result;
use lorepack_format::blocks::{DocumentWords, Words};
use smallvec::SmallVec;

/// Matching ids can take one comparison for each word of the phrase at each word of a document. So
/// a phrase with more middle words than this is sought in the text instead, in linear time.
const MAX_MIDDLE_WORDS: usize = 16;

pub(in crate::query) struct Phrase {
    pub first_piece: SmallVec<[u8; 16]>,
    pub middle_ids: SmallVec<[u32; 4]>,
    /// This is empty if no document can match.
    pub last_ids: Range<u32>,
    /// Whether `middle_ids` has all the middle pieces. If not, only the text can be tested.
    pub is_complete: bool,
}

impl Phrase {
    /// Looks up the pieces of `needle`, which must be folded and have a space.
    pub fn new(words: &Words, needle: &str) -> Result<Self> {
        let mut pieces = needle.as_bytes().split(|&byte| byte == b' ');
        let first_piece = pieces.next().unwrap_or_default();
        let last_piece = pieces.next_back().unwrap_or_default();
        let mut last_ids = words.starting_with(last_piece)?;
        let mut middle_ids = SmallVec::new();
        for piece in pieces.by_ref().take(MAX_MIDDLE_WORDS) {
            match words.entries.equal_range(piece)?.next() {
                Some(id) => middle_ids.push(id),
                None => last_ids = 0..0,
            }
        }
        Ok(Self {
            first_piece: first_piece.into(),
            middle_ids,
            last_ids,
            is_complete: pieces.next().is_none(),
        })
    }

    /// Whether the phrase occurs in `document`.
    #[inline]
    pub fn is_in(&self, words: &Words, document: &DocumentWords<'_>) -> Result<bool> {
        document.any_among(&self.last_ids, |last| {
            let Some(first) = last.checked_sub(self.middle_ids.len() as u32 + 1) else {
                return Ok(false);
            };
            for (position, &id) in (first + 1..).zip(&self.middle_ids) {
                if document.id(position)? != id {
                    return Ok(false);
                }
            }
            words
                .entries
                .ends_with(document.id(first)?, &self.first_piece)
        })
    }
}
