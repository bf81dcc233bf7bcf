//! A Levenshtein automaton that accepts the words which start nearly as a given word does.
//!
//! A player may have typed only part of a word, so a word of the vocabulary is accepted if any of
//! its prefixes is within the allowed number of edits. The state therefore carries the fewest edits
//! of any prefix so far. The automaton runs over the vocabulary's trie at one step for each byte,
//! and abandons a branch as soon as no word in it can be accepted.
//!
//! ```text
//! typed "sheild", 1 edit allowed
//! "shield" is accepted as a whole word, and "shielded" by its prefix
//! "sword" is abandoned after "swo"
//! ```

use std::sync::LazyLock;

use fst::Automaton;
use levenshtein_automata::{DFA, LevenshteinAutomatonBuilder, SINK_STATE};

/// The builders for one edit and for two. Swapping two neighbours counts as one edit.
static BUILDERS: [LazyLock<LevenshteinAutomatonBuilder>; 2] = [
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(1, true)),
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(2, true)),
];

pub(super) struct PrefixAutomaton {
    dfa: DFA,
    max_edits: u8,
}

#[derive(Clone, Copy)]
pub(super) struct PrefixState {
    dfa_state: u32,
    /// The fewest edits between the typed word and any prefix of the bytes read so far.
    pub fewest_edits: u8,
}

impl PrefixAutomaton {
    /// `max_edits` must be 1 or 2.
    pub fn new(word: &str, max_edits: u8) -> Self {
        let builder = &BUILDERS[usize::from(max_edits - 1)];
        Self {
            dfa: builder.build_dfa(word),
            max_edits,
        }
    }

    /// Whether a prefix of the word that ended in `state` matches better than the whole word.
    pub fn matched_only_prefix(&self, state: PrefixState) -> bool {
        self.dfa.distance(state.dfa_state).to_u8() > state.fewest_edits
    }
}

impl Automaton for PrefixAutomaton {
    type State = PrefixState;

    fn start(&self) -> PrefixState {
        PrefixState {
            dfa_state: self.dfa.initial_state(),
            fewest_edits: u8::MAX,
        }
    }

    fn is_match(&self, state: &PrefixState) -> bool {
        state.fewest_edits <= self.max_edits
    }

    fn can_match(&self, state: &PrefixState) -> bool {
        state.dfa_state != SINK_STATE || self.is_match(state)
    }

    #[inline]
    fn accept(&self, state: &PrefixState, byte: u8) -> PrefixState {
        let dfa_state = self.dfa.transition(state.dfa_state, byte);
        let edits = self.dfa.distance(dfa_state).to_u8();
        PrefixState {
            dfa_state,
            fewest_edits: state.fewest_edits.min(edits),
        }
    }
}
