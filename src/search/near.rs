//! Finds the documents that have each word of a query, or a word that starts nearly as it does.

use std::cell::OnceCell;
use std::sync::LazyLock;

use fst::Automaton;
use levenshtein_automata::{DFA, LevenshteinAutomatonBuilder, SINK_STATE};
use lorepack_format::fold::fold;

use super::lane::Lane;
use super::rank::{Rank, Rising};
use super::typed::{Typed, Word};
use super::vocabulary::Entry;
use crate::Result;
use crate::query::{IdSet, Seen};

/// An automaton takes 1 KB a state, so these bound the time and memory that a pasted page can cost.
const LONGEST_RESPELT: usize = 64;
const MOST_RESPELT: usize = 16;

/// For one edit and for two. Swapping two neighbours is one edit.
static BUILDERS: [LazyLock<LevenshteinAutomatonBuilder>; 2] = [
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(1, true)),
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(2, true)),
];

/// How many edits a folded word is forgiven.
fn forgiven_edits(word: &str) -> u8 {
    match word.chars().filter(|character| character.is_alphabetic()).count() {
        _ if word.chars().nth(LONGEST_RESPELT).is_some() => 0,
        ..4 => 0,
        4..8 => 1,
        8.. => 2,
    }
}

/// A query's words, with the automata that serve all its lanes.
pub(super) struct Respeller<'a> {
    words: Vec<(&'a Word, u8, OnceCell<DFA>)>,
}

/// What a lane has that is near a query.
pub(super) struct NearMatches<'p> {
    pub documents: IdSet,
    /// For each document, the sum of its words' distances.
    distances: Vec<u8>,
    /// For each word of the query, those that can stand for it, nearest first.
    stand_ins: Vec<Vec<(u8, Entry<'p>)>>,
}

impl<'a> Respeller<'a> {
    /// `None` if no word is forgiven anything.
    pub fn new(typed: &'a Typed) -> Option<Self> {
        let words: Vec<_> = typed.words.iter().map(|it| (it, forgiven_edits(&it.folded), OnceCell::new())).collect();
        let respelt = words.iter().filter(|(_, edits, _)| *edits > 0).count();
        (1..=MOST_RESPELT).contains(&respelt).then_some(Self { words })
    }

    pub fn matches<'p>(&self, lane: &Lane<'p>) -> Result<NearMatches<'p>> {
        let count = lane.documents.count();
        let (mut documents, mut distances, mut stand_ins) = (None, vec![0; count as usize], Vec::new());
        for (word, edits, automaton) in &self.words {
            let candidates = documents.as_ref().or(lane.scope.as_deref());
            let exact = lane.containing((&word.spelt, &word.folded), candidates)?;
            if *edits == 0 || candidates.is_some_and(|candidates| candidates.len() == exact.len()) {
                stand_ins.push(Vec::new());
                documents = Some(exact);
                continue;
            }
            let dfa = automaton.get_or_init(|| BUILDERS[usize::from(edits - 1)].build_dfa(&word.folded));
            let near = NearStart { dfa, edits: *edits };
            let accepted = lane.documents.vocabulary()?.accepted_by(&near);
            let mut words: Vec<_> = accepted.into_iter().map(|(state, entry)| (near.distance(state), entry)).collect();
            words.sort_by_key(|(distance, _)| *distance);

            let mut found = Seen::of(count, &exact);
            for (distance, entry) in &words {
                for &document in entry.documents {
                    if candidates.is_none_or(|candidates| candidates.contains(document)) && found.insert(document) {
                        distances[document as usize] += distance;
                    }
                }
            }
            stand_ins.push(words);
            documents = Some(found.finish());
        }
        Ok(NearMatches { documents: documents.expect("there is a word"), distances, stand_ins })
    }
}

impl NearMatches<'_> {
    /// The documents, best first.
    pub fn ranked(&self, lane: &Lane<'_>) -> Result<Rising<(Rank, u32)>> {
        let rank = |document, length| (Rank { distance: self.distances[document as usize].into(), length }, document);
        Ok(Rising::new(lane.documents.with_lengths(&Vec::from_iter(self.documents.iter()), rank)?))
    }

    /// The folded word that stands for the query's word number `word` in `document`.
    pub fn stand_in(&self, word: usize, document: u32) -> Option<String> {
        let (_, entry) = self.stand_ins[word].iter().find(|(_, it)| it.documents.binary_search(&document).is_ok())?;
        Some(fold(entry.spelling))
    }
}

/// Accepts the words whose start is within some edits of a word, since that word may be half typed.
struct NearStart<'a> {
    dfa: &'a DFA,
    edits: u8,
}

impl NearStart<'_> {
    /// Two for each edit, and one if they do not give the whole word.
    fn distance(&self, (state, fewest): (u32, u8)) -> u8 {
        2 * fewest + u8::from(self.dfa.distance(state).to_u8() > fewest)
    }
}

impl Automaton for NearStart<'_> {
    /// The DFA's state, and the fewest edits of any start so far.
    type State = (u32, u8);

    fn start(&self) -> Self::State {
        (self.dfa.initial_state(), u8::MAX)
    }

    fn is_match(&self, &(_, fewest): &Self::State) -> bool {
        fewest <= self.edits
    }

    fn can_match(&self, state: &Self::State) -> bool {
        state.0 != SINK_STATE || self.is_match(state)
    }

    #[inline]
    fn accept(&self, &(state, fewest): &Self::State, byte: u8) -> Self::State {
        let next = self.dfa.transition(state, byte);
        (next, fewest.min(self.dfa.distance(next).to_u8()))
    }
}
