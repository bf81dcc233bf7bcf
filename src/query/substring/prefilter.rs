//! An n-gram prefilter: narrows a substring search down through posting lists.
//!
//! A prefilter is a conjunction of *clauses*, and a clause is a union of posting lists.
//!
//! Invariant: every clause includes every document that matches. So the intersection of any of the
//! clauses does too, and leaving a clause out costs only time.
//!
//! Many needles need just one clause, which holds exactly the matches. One or two characters have a
//! list of their own, as do the commonest trigrams. Any other needle without a space lies within
//! one word, so its clause unites the lists of the words that contain it. Other needles give
//! several clauses, and their candidates have to be verified.
//!
//! Cost: the rarest clause is always read. Each other clause is read only if that is cheaper than
//! verifying the candidates that it is expected to rule out.
//!
//! ```text
//! "am"       the list of the pair "am" (exact)
//! "mber"     the lists of "amber" or "ember" or "timbers" (exact)
//! "ber swo"  ("amber" or "ember") and ("sword" or "swoop") and the pairs around the space
//! ```

use lorepack_format::blocks::{Gram, Grams, Words};
use lorepack_format::{PostingList, Result};
use memchr::memmem::Finder;
use smallvec::{SmallVec, smallvec};

use super::VERIFY_COST;
use crate::query::cost::GATHER_COST;
use crate::query::set::IdSet;
use crate::read::SubstringIndex;

/// More grams or words than this from one needle cost more to look up than they can save.
const MAX_LOOKUPS: usize = 24;
/// Verifying this many candidates is quicker than looking up another clause.
const RARE_CLAUSE_SIZE: f32 = 4.0;
/// The cost of starting to read one posting list.
const OPEN_LIST_COST: f32 = 10.0;

/// The posting lists of one clause. A document need only be in one of them.
type Alternatives<'a> = SmallVec<[PostingList<'a>; 1]>;
type Clauses<'a> = SmallVec<[Clause<'a>; 1]>;

/// The union of some posting lists.
struct Clause<'a> {
    lists: Alternatives<'a>,
    /// The lists' total length, which is an upper bound on the number of documents.
    size: f32,
}

impl<'a> Clause<'a> {
    fn new(lists: Alternatives<'a>) -> Self {
        let size: u64 = lists.iter().map(|list| u64::from(list.count())).sum();
        Self {
            lists,
            size: size as f32,
        }
    }

    /// Whether it leaves so few candidates that no other clause is needed.
    fn is_rare(&self) -> bool {
        self.size <= RARE_CLAUSE_SIZE
    }

    /// The cost of reading its lists into a set.
    fn cost(&self) -> f32 {
        let [list] = self.lists[..] else {
            return self.lists.len() as f32 * OPEN_LIST_COST + self.size * GATHER_COST;
        };
        // A single list needs no merging: it is copied if it is a bitmap, or else decoded in bulk.
        let gathers = match list.bitmap() {
            Some(bytes) => bytes.len() as f32 / 32.0,
            None => self.size / 2.0,
        };
        OPEN_LIST_COST + gathers * GATHER_COST
    }
}

pub(super) struct Prefilter<'a> {
    /// Rarest first, and never empty.
    clauses: Clauses<'a>,
    universe: u32,
    /// Whether every candidate is a match.
    pub is_exact: bool,
}

impl<'a> Prefilter<'a> {
    /// `needle` must be folded and not empty. Returns `None` if the field has no posting lists.
    pub fn for_needle(index: &'a SubstringIndex, needle: &str) -> Result<Option<Self>> {
        let Some(grams) = &index.grams else {
            return Ok(None);
        };
        // All needles of four characters or more are treated alike.
        let length = needle.chars().take(4).count();

        let (clauses, is_exact) = if length == 1 {
            (gram_clauses(grams, Gram::runs::<1>(needle.chars()))?, true)
        } else if length == 2 || (length == 3 && needle.contains(' ')) {
            // Two characters with a space between them count as one pair.
            (gram_clauses(grams, Gram::pairs(needle))?, true)
        } else if let Some(words) = &index.words {
            if needle.contains(' ') {
                (phrase_clauses(grams, words, needle)?, false)
            } else {
                let clause = within_word_clause(grams, words, needle, length == 3)?;
                (smallvec![clause], true)
            }
        } else {
            (gram_clauses(grams, Gram::pairs(needle))?, false)
        };

        let universe = index.folded.copies.count();
        Ok(Some(Self::new(clauses, universe, is_exact)))
    }

    fn new(mut clauses: Clauses<'a>, universe: u32, is_exact: bool) -> Self {
        clauses.sort_by(|a, b| a.size.total_cmp(&b.size));
        Self {
            clauses,
            universe,
            is_exact,
        }
    }

    /// An upper bound on the number of matches.
    pub fn max_matches(&self) -> f32 {
        self.clauses[0].size
    }

    /// The cost of finding the matches, if half of the rarest clause is left to verify.
    pub fn cost(&self) -> f32 {
        let read_cost = self.clauses[0].cost();
        if self.is_exact {
            return read_cost;
        }
        read_cost + self.max_matches() * VERIFY_COST / 2.0
    }

    pub fn candidates(&self) -> Result<IdSet> {
        let mut candidates = IdSet::from_postings(self.universe, &self.clauses[0].lists)?;
        let mut count = self.max_matches();
        for clause in &self.clauses[1..] {
            // A clause is assumed to rule out half of the candidates.
            let saving = count * VERIFY_COST / 2.0;
            if clause.cost() < saving {
                let documents = IdSet::from_postings(self.universe, &clause.lists)?;
                candidates = candidates.intersection(&documents);
                count = candidates.len() as f32;
            }
        }
        Ok(candidates)
    }
}

/// One clause for each of the needle's grams, or the first rare clause alone.
#[inline]
fn gram_clauses(grams: &Grams, needle_grams: impl Iterator<Item = Gram>) -> Result<Clauses<'_>> {
    let mut clauses = Clauses::new();
    for gram in needle_grams.take(MAX_LOOKUPS) {
        let lists = match grams.get(gram)? {
            Some(list) => Alternatives::from_buf([list]),
            None => Alternatives::new(),
        };
        let clause = Clause::new(lists);
        if clause.is_rare() {
            return Ok(Clauses::from_buf([clause]));
        }
        clauses.push(clause);
    }
    Ok(clauses)
}

/// The exact clause for a needle of three characters or more that has no space.
fn within_word_clause<'a>(
    grams: &'a Grams,
    words: &'a Words,
    needle: &str,
    is_trigram: bool,
) -> Result<Clause<'a>> {
    if is_trigram {
        if let Some(list) = trigram_list(grams, needle)? {
            return Ok(Clause::new(Alternatives::from_buf([list])));
        }
    }
    let matching = words_containing(words, needle, Anchor::Anywhere)?;
    word_clause(words, matching.to_ids().iter().copied())
}

/// A trigram has a posting list of its own only if it is in many documents.
fn trigram_list<'a>(grams: &'a Grams, trigram: &str) -> Result<Option<PostingList<'a>>> {
    match Gram::runs::<3>(trigram.chars()).next() {
        Some(gram) => grams.get(gram),
        None => Ok(None),
    }
}

/// The documents that have any of the words numbered `word_ids`.
fn word_clause(words: &Words, word_ids: impl Iterator<Item = u32>) -> Result<Clause<'_>> {
    let mut lists = Vec::with_capacity(word_ids.size_hint().0);
    for list in words.documents.select(word_ids) {
        lists.push(list?);
    }
    Ok(Clause::new(lists.into()))
}

/// The clauses for a needle with spaces. Its first piece is the end of a word, its middle pieces
/// are whole words, and its last piece is the start of a word.
fn phrase_clauses<'a>(grams: &'a Grams, words: &'a Words, phrase: &str) -> Result<Clauses<'a>> {
    let mut clauses = Clauses::new();
    let mut start = 0;
    for piece in phrase.split(' ').take(MAX_LOOKUPS) {
        let end = start + piece.len();
        let is_first = start == 0;
        let is_last = end == phrase.len();
        let is_short = piece.chars().nth(2).is_none();

        if is_short && (is_first || is_last) {
            // Too many words start or end with one or two characters, and the pair that those form
            // rules out nearly as much.
            clauses.extend(gram_clauses(grams, Gram::pairs(piece))?);
        } else if is_first {
            let matching = words_containing(words, piece, Anchor::AtEnd)?;
            clauses.push(word_clause(words, matching.to_ids().iter().copied())?);
        } else if is_last {
            let matching = words.starting_with(piece.as_bytes())?;
            clauses.push(word_clause(words, matching)?);
        } else {
            let matching = words.words.equal_range(piece.as_bytes())?;
            clauses.push(word_clause(words, matching)?);
        }

        if clauses.last().is_some_and(Clause::is_rare) {
            return Ok(clauses);
        }
        start = end + 1;
    }

    // Only the pairs across spaces tell which words are next to each other.
    let pairs_across_spaces = Gram::pairs(phrase).filter(|pair| pair.has_space());
    clauses.extend(gram_clauses(grams, pairs_across_spaces)?);
    Ok(clauses)
}

/// Where in a word a piece has to be.
#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Anywhere,
    AtEnd,
}

/// The ids of the words that contain `piece`, which has three characters or more.
///
/// The words have a trigram index of their own, so this is the same search with words as documents.
fn words_containing(words: &Words, piece: &str, anchor: Anchor) -> Result<IdSet> {
    let clauses = gram_clauses(&words.trigrams, Gram::runs::<3>(piece.chars()))?;
    let is_trigram = piece.chars().nth(3).is_none();
    let is_exact = is_trigram && anchor == Anchor::Anywhere;
    let candidates = Prefilter::new(clauses, words.words.count(), is_exact).candidates()?;
    if is_exact {
        return Ok(candidates);
    }

    let mut spellings = words.words.walk();
    let finder = Finder::new(piece);
    candidates.filter(|word_id| {
        let word = spellings.get(word_id)?;
        Ok(match anchor {
            Anchor::Anywhere => finder.find(word).is_some(),
            Anchor::AtEnd => word.ends_with(piece.as_bytes()),
        })
    })
}
