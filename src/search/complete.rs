//! Completes the word being typed, with the words of the texts that the rest of the search finds.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use lorepack_format::fold::fold;

use super::lane::Lane;
use super::typed::{Typed, words_of};
use crate::Result;

/// A way to finish the last word of a query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion<'p> {
    /// The word, as the texts most often spell it.
    pub word: &'p str,
    /// The query with that word in place of its last one. A search for it has hits.
    pub query: String,
}

pub(super) struct Completer<'a, 'p> {
    /// The query up to the word being typed, as it is and as words.
    before: &'a str,
    other_words: Typed,
    prefix: String,
    /// Whether an apostrophe or the like was typed after it, which the word must then have.
    ends_with_gap: bool,
    /// By folded word.
    candidates: HashMap<Vec<u8>, Candidate<'p>>,
}

struct Candidate<'p> {
    spelling: &'p str,
    /// The earliest search path that has it, and its number of texts on that path.
    path: usize,
    texts: usize,
}

impl<'a, 'p> Completer<'a, 'p> {
    /// `None` unless the query ends within a word.
    pub fn new(query: &'a str) -> Option<Self> {
        let (prefix, place) = words_of(query).pop()?;
        // An apostrophe leaves the word open, and a space or a comma ends it.
        let is_open = !query.ends_with(char::is_whitespace)
            && !fold(&format!("a{}a", &query[place.end..])).contains(' ');
        let before = &query[..place.start];
        let other_words = Typed::new(if words_of(before).is_empty() {
            ""
        } else {
            before
        });
        let ends_with_gap =
            query.ends_with(|last: char| !last.is_alphanumeric()) && place.end < query.len();
        is_open.then(|| Self {
            before,
            other_words,
            prefix,
            ends_with_gap,
            candidates: HashMap::new(),
        })
    }

    /// Lanes come in the order of their paths.
    pub fn add(&mut self, lane: &Lane<'p>) -> Result<()> {
        let matching = (!self.other_words.words.is_empty())
            .then(|| lane.matching(&self.other_words))
            .transpose()?;
        let (context, path) = (
            matching.as_ref().or(lane.scope.as_deref()),
            lane.route.number,
        );
        lane.documents
            .vocabulary()?
            .starting_with(&self.prefix.clone(), |folded, entry| {
                let texts = match context {
                    Some(context) => entry
                        .documents
                        .iter()
                        .filter(|document| context.contains(**document))
                        .count(),
                    None => entry.documents.len(),
                };
                if texts > 0 && self.is_useful(folded, entry.spelling) {
                    let new = Candidate {
                        spelling: entry.spelling,
                        path,
                        texts: 0,
                    };
                    let candidate = self.candidates.entry(folded.to_vec()).or_insert(new);
                    candidate.texts += if candidate.path == path { texts } else { 0 };
                }
            });
        Ok(())
    }

    /// A lone letter, as an elision leaves, completes nothing, nor does a word that the query has already.
    fn is_useful(&self, folded: &[u8], spelling: &str) -> bool {
        let mut gaps = spelling.match_indices(|character: char| !character.is_alphanumeric());
        !matches!(folded, [b'a'..=b'z'])
            && self
                .other_words
                .words
                .iter()
                .all(|word| word.text.as_bytes() != folded)
            && (!self.ends_with_gap || gaps.any(|(at, _)| fold(&spelling[..at]) == self.prefix))
    }

    /// The number of completions so far.
    pub fn len(&self) -> usize {
        self.candidates.len()
    }

    /// The completions at `positions`: those of earlier paths first, then the commonest.
    pub fn finish(self, positions: Range<usize>) -> Vec<Completion<'p>> {
        let keys = self
            .candidates
            .iter()
            .map(|(folded, it)| (it.path, Reverse(it.texts), &folded[..], it.spelling));
        let page = crate::query::Rising::new(keys.collect())
            .take(positions.end)
            .skip(positions.start);
        page.map(|(.., word)| Completion {
            word,
            query: [self.before, word].concat(),
        })
        .collect()
    }
}
