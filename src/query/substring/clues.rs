//! Narrows a substring search down through posting lists.
//!
//! A clue is a set of documents that includes every match. One or two characters have a list of their own, as do
//! the commonest three, and any other needle without spaces has the lists of the words that contain it: both are exact.
//! Anything else gives several clues, of which the rarest are intersected for as long as that is cheaper than reading
//! what is left.

use lorepack_format::blocks::{Gram, Grams, Words};
use lorepack_format::{PostingList, Result};
use memchr::memmem::Finder;
use smallvec::{SmallVec, smallvec};

use super::VERIFY;
use crate::query::estimate::GATHER;
use crate::query::set::IdSet;
use crate::read::SubstringIndex;

/// More grams or words than this from one needle cost more to look up than they can save.
const MAX_LOOKUPS: usize = 24;
/// Testing this many candidates is quicker than looking for another clue.
const ENOUGH: f32 = 4.0;
/// Starting to read one posting list.
const OPEN_LIST: f32 = 10.0;

type Lists<'a> = SmallVec<[PostingList<'a>; 1]>;
type ClueList<'a> = SmallVec<[Clue<'a>; 1]>;

/// The union of some posting lists.
struct Clue<'a> {
    lists: Lists<'a>,
    /// At least the number of its documents.
    count: f32,
}

impl<'a> Clue<'a> {
    fn new(lists: Lists<'a>) -> Self {
        Self {
            count: lists
                .iter()
                .map(|list| u64::from(list.count()))
                .sum::<u64>() as f32,
            lists,
        }
    }

    fn cost(&self) -> f32 {
        match self.lists[..] {
            [list] => {
                OPEN_LIST
                    + list
                        .bitmap()
                        .map_or(self.count / 2.0, |bytes| bytes.len() as f32 / 32.0)
                        * GATHER
            }
            _ => self.lists.len() as f32 * OPEN_LIST + self.count * GATHER,
        }
    }
}

pub(super) struct Clues<'a> {
    /// Rarest first. There is one at least.
    clues: ClueList<'a>,
    universe: u32,
    /// Whether every candidate is a match.
    pub is_exact: bool,
}

impl<'a> Clues<'a> {
    /// The clues to a folded needle that is not empty, unless the field has no postings.
    pub fn gather(index: &'a SubstringIndex, needle: &str) -> Result<Option<Self>> {
        let Some(grams) = &index.grams else {
            return Ok(None);
        };
        let (clues, is_exact) = match (needle.chars().take(4).count(), &index.words) {
            (1, _) => (gram_clues(grams, Gram::runs::<1>(needle.chars()))?, true),
            (2, _) => (gram_clues(grams, Gram::pairs(needle))?, true),
            (3, _) if needle.contains(' ') => (gram_clues(grams, Gram::pairs(needle))?, true),
            (_, None) => (gram_clues(grams, Gram::pairs(needle))?, false),
            (_, Some(words)) if needle.contains(' ') => {
                (phrase_clues(grams, words, needle)?, false)
            }
            (length, Some(words)) => {
                let own_list = if length == 3 {
                    common_trigram(grams, needle)?
                } else {
                    None
                };
                let through_words = || {
                    word_clue(
                        words,
                        words_containing(words, needle, false)?
                            .to_ids()
                            .iter()
                            .copied(),
                    )
                };
                (smallvec![own_list.map_or_else(through_words, Ok)?], true)
            }
        };
        Ok(Some(Self::new(
            clues,
            index.folded.copies.count(),
            is_exact,
        )))
    }

    fn new(mut clues: ClueList<'a>, universe: u32, is_exact: bool) -> Self {
        clues.sort_by(|a, b| a.count.total_cmp(&b.count));
        Self {
            clues,
            universe,
            is_exact,
        }
    }

    pub fn most_matches(&self) -> f32 {
        self.clues[0].count
    }

    pub fn cost(&self) -> f32 {
        self.clues[0].cost()
            + if self.is_exact {
                0.0
            } else {
                self.most_matches() * VERIFY / 2.0
            }
    }

    pub fn candidates(&self) -> Result<IdSet> {
        let mut candidates = IdSet::from_postings(self.universe, &self.clues[0].lists)?;
        let mut count = self.most_matches();
        for clue in &self.clues[1..] {
            // A clue is taken to rule out half of the candidates.
            if clue.cost() < count * VERIFY / 2.0 {
                candidates =
                    candidates.intersection(&IdSet::from_postings(self.universe, &clue.lists)?);
                count = candidates.len() as f32;
            }
        }
        Ok(candidates)
    }
}

/// One clue for each of the `sought`, of which there is one at least, until one is so rare that no more are needed.
#[inline]
fn gram_clues(grams: &Grams, sought: impl Iterator<Item = Gram>) -> Result<ClueList<'_>> {
    let mut clues = ClueList::new();
    for gram in sought.take(MAX_LOOKUPS) {
        let clue = Clue::new(
            grams
                .get(gram)?
                .map_or_else(Lists::new, |list| Lists::from_buf([list])),
        );
        if clue.count <= ENOUGH {
            return Ok(ClueList::from_buf([clue]));
        }
        clues.push(clue);
    }
    Ok(clues)
}

/// The list that three characters have to themselves if they are in many documents.
fn common_trigram<'a>(grams: &'a Grams, text: &str) -> Result<Option<Clue<'a>>> {
    let list = Gram::runs::<3>(text.chars())
        .next()
        .map_or(Ok(None), |gram| grams.get(gram))?;
    Ok(list.map(|list| Clue::new(Lists::from_buf([list]))))
}

fn word_clue(words: &Words, matching: impl Iterator<Item = u32>) -> Result<Clue<'_>> {
    let mut lists = Vec::with_capacity(matching.size_hint().0);
    for list in words.documents.select(matching) {
        lists.push(list?);
    }
    Ok(Clue::new(lists.into()))
}

/// A phrase starts at the end of a word, goes through whole words, and ends at the start of one.
fn phrase_clues<'a>(grams: &'a Grams, words: &'a Words, phrase: &str) -> Result<ClueList<'a>> {
    let (mut clues, mut start) = (ClueList::new(), 0);
    for piece in phrase.split(' ').take(MAX_LOOKUPS) {
        let end = start + piece.len();
        // Too many words start or end with a piece this short, and its pairs say nearly as much.
        let is_short = piece.chars().nth(2).is_none();
        match (start == 0, end == phrase.len()) {
            (true, _) | (_, true) if is_short => {
                clues.extend(gram_clues(grams, Gram::pairs(piece))?)
            }
            (true, _) => clues.push(word_clue(
                words,
                words_containing(words, piece, true)?
                    .to_ids()
                    .iter()
                    .copied(),
            )?),
            (_, true) => clues.push(word_clue(words, words.starting_with(piece.as_bytes())?)?),
            _ => clues.push(word_clue(
                words,
                words.words.equal_range(piece.as_bytes())?,
            )?),
        }
        if clues.last().is_some_and(|clue| clue.count <= ENOUGH) {
            return Ok(clues);
        }
        start = end + 1;
    }
    // Only the pairs across spaces know which words are next to each other.
    clues.extend(gram_clues(
        grams,
        Gram::pairs(phrase).filter(|pair| pair.has_space()),
    )?);
    Ok(clues)
}

/// The words that contain `piece`, which has three characters or more; or only those that have it `at_end`.
fn words_containing(words: &Words, piece: &str, at_end: bool) -> Result<IdSet> {
    let trigrams = gram_clues(&words.trigrams, Gram::runs::<3>(piece.chars()))?;
    let is_exact = piece.chars().nth(3).is_none() && !at_end;
    let candidates = Clues::new(trigrams, words.words.count(), is_exact).candidates()?;
    if is_exact {
        return Ok(candidates);
    }
    let (mut spellings, finder) = (words.words.walk(), Finder::new(piece));
    candidates.filter(|word| {
        let word = spellings.get(word)?;
        Ok(if at_end {
            word.ends_with(piece.as_bytes())
        } else {
            finder.find(word).is_some()
        })
    })
}
