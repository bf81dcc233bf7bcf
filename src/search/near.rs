//! Finds the documents that have each word of a query, or a word that starts nearly as it does.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use fst::Automaton;
use levenshtein_automata::{DFA, LevenshteinAutomatonBuilder, SINK_STATE};
use lorepack_format::fold::fold;

use super::lane::Lane;
use super::rank::Rank;
use super::seen::Seen;
use super::typed::{Typed, Word};
use super::vocabulary::Entry;
use crate::Result;
use crate::query::{IdSet, Rising};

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
    match word
        .chars()
        .filter(|character| character.is_alphabetic())
        .count()
    {
        _ if word.chars().nth(LONGEST_RESPELT).is_some() => 0,
        ..4 => 0,
        4..8 => 1,
        8.. => 2,
    }
}

/// Distances: an edit costs two. A missing space costs one, as does a word that is only part of the text's.
const EDIT: u8 = 2;
const SLIGHT: u8 = 1;

/// A query's words, with what can stand for them in any lane.
pub(super) struct Respeller {
    words: Vec<Respelt>,
}

struct Respelt {
    word: Word,
    edits: u8,
    automaton: OnceCell<DFA>,
    /// The word with a space at each place in turn, if it is forgiven an edit.
    spaced: Vec<Word>,
}

/// What a lane has that is near a query.
pub(super) struct NearMatches<'a> {
    pub documents: IdSet,
    /// For each document, the sum of its words' distances.
    distances: Vec<u8>,
    /// Each word of the query, with the words of the texts that can stand for it, nearest first.
    stand_ins: Vec<(&'a Respelt, Vec<(u8, Entry<'a>)>)>,
}

impl Respeller {
    /// `None` if there is nothing to forgive.
    pub fn new(typed: &Typed) -> Option<Self> {
        let words = typed.bare_words();
        let had_symbols = !words.is_empty()
            && !words
                .iter()
                .map(|it| &it.text)
                .eq(typed.words.iter().map(|it| &it.text));
        let respelt = words
            .iter()
            .filter(|word| forgiven_edits(&word.text) > 0)
            .count();
        let is_worthwhile = respelt <= MOST_RESPELT && (respelt > 0 || had_symbols);
        is_worthwhile.then(|| Self {
            words: words.into_iter().map(Respelt::new).collect(),
        })
    }

    pub fn matches<'a>(&'a self, lane: &Lane<'a>) -> Result<NearMatches<'a>> {
        let count = lane.documents.count();
        let (mut documents, mut distances, mut stand_ins) =
            (None, vec![0; count as usize], Vec::new());
        for respelt in &self.words {
            let candidates = documents.as_ref().or(lane.scope.as_deref());
            let exact = lane.containing(&respelt.word, candidates)?;
            if respelt.edits == 0
                || candidates.is_some_and(|candidates| candidates.len() == exact.len())
            {
                stand_ins.push((respelt, Vec::new()));
                documents = Some(exact);
                continue;
            }
            let (mut found, near_words) = (Seen::of(count, exact), respelt.near_words(lane)?);
            let mut note = |document: u32, distance: u8| {
                if candidates.is_none_or(|candidates| candidates.contains(document))
                    && found.insert(document)
                {
                    distances[document as usize] += distance;
                }
            };
            for phrase in &respelt.spaced {
                let mut copies = lane.documents.copies();
                let at_word_start = |document| Ok(phrase.starts_a_word_of(&copies.get(document)?));
                lane.containing(phrase, candidates)?
                    .filter(at_word_start)?
                    .iter()
                    .for_each(|it| note(it, SLIGHT));
            }
            for (distance, entry) in &near_words {
                entry
                    .documents
                    .iter()
                    .for_each(|&document| note(document, *distance));
            }
            stand_ins.push((respelt, near_words));
            documents = Some(found.finish());
        }
        Ok(NearMatches {
            documents: documents.expect("there is a word"),
            distances,
            stand_ins,
        })
    }
}

impl Respelt {
    fn new(word: Word) -> Self {
        let (text, edits) = (&word.text, forgiven_edits(&word.text));
        let places = text.char_indices().skip(1).take_while(|_| edits > 0);
        let spaced = places
            .map(|(at, _)| Word::new([&text[..at], &text[at..]].join(" ")))
            .collect();
        Self {
            word,
            edits,
            automaton: OnceCell::new(),
            spaced,
        }
    }

    /// The lane's words that start nearly as this one does, nearest first. Level 7 is no slip for level 1.
    fn near_words<'a>(&self, lane: &Lane<'a>) -> Result<Vec<(u8, Entry<'a>)>> {
        let dfa = self
            .automaton
            .get_or_init(|| BUILDERS[usize::from(self.edits - 1)].build_dfa(&self.word.text));
        let near = NearStart {
            dfa,
            edits: self.edits,
        };
        let accepted = lane.documents.vocabulary()?.accepted_by(&near);
        let mut words: Vec<_> = accepted
            .into_iter()
            .map(|(state, entry)| (near.distance(state), entry))
            .collect();
        let digits = |word: &str| String::from_iter(word.matches(char::is_numeric));
        let typed_digits = digits(&self.word.text);
        words.retain(|(_, entry)| {
            typed_digits.is_empty() || digits(&fold(entry.spelling)).starts_with(&typed_digits)
        });
        words.sort_by_key(|(distance, _)| *distance);
        Ok(words)
    }
}

impl NearMatches<'_> {
    /// The documents, best first.
    pub fn ranked(&self, lane: &Lane<'_>) -> Result<Rising<(Rank, u32)>> {
        let rank = |document, length| {
            (
                Rank {
                    distance: self.distances[document as usize].into(),
                    length,
                },
                document,
            )
        };
        let mut ranked = lane
            .documents
            .with_lengths(&self.documents.to_ids(), rank)?;
        let mut copies = lane.documents.copies();
        for (rank, document) in &mut ranked {
            let copy = copies.get(*document)?;
            let words = self.stand_ins.iter().map(|(respelt, _)| &respelt.word);
            let mid_word = words.filter(|word| word.is_in(&copy) && !word.starts_a_word_of(&copy));
            rank.distance += u32::from(SLIGHT) * mid_word.count() as u32;
        }
        Ok(Rising::new(ranked))
    }

    /// Adds the places in a document's folded `copy` of each word of the query, or else of what stands for it.
    pub fn find_places(&self, document: u32, copy: &[u8], places: &mut Vec<Range<usize>>) {
        for (Respelt { word, spaced, .. }, near_words) in &self.stand_ins {
            let as_typed = word.is_in(copy).then_some(word);
            if let Some(word) =
                as_typed.or_else(|| spaced.iter().find(|phrase| phrase.starts_a_word_of(copy)))
            {
                places.extend(word.places(copy));
            } else if let Some((_, near)) = near_words
                .iter()
                .find(|it| it.1.documents.binary_search(&document).is_ok())
            {
                places.extend(Word::new(fold(near.spelling)).places(copy));
            }
        }
    }
}

/// Accepts the words whose start is within some edits of a word, since that word may be half typed.
struct NearStart<'a> {
    dfa: &'a DFA,
    edits: u8,
}

impl NearStart<'_> {
    fn distance(&self, (state, fewest): (u32, u8)) -> u8 {
        EDIT * fewest + SLIGHT * u8::from(self.dfa.distance(state).to_u8() > fewest)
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
