//! A client's side of a match: it runs ahead of the server, and rolls back when it learns what the
//! others did.

use std::collections::VecDeque;

use crate::game::{Action, Game, MOST_PLAYERS};

pub struct Prediction {
    pub seat: usize,
    /// The game as of the last tick that the server confirmed. No guess ever touches it.
    pub confirmed: Game,
    /// That game after our own later actions, with the others taken to wait.
    pub predicted: Game,
    unconfirmed: VecDeque<Action>,
    scratch: Vec<u8>,
}

impl Prediction {
    pub fn new(game: Game, seat: usize) -> Self {
        Self {
            seat,
            confirmed: game.clone(),
            predicted: game,
            unconfirmed: VecDeque::new(),
            scratch: Vec::new(),
        }
    }

    pub fn can_run_ahead(&self) -> bool {
        !self.confirmed.is_over()
            && self.unconfirmed.len() < self.confirmed.rules.predicted_ticks.into()
    }

    /// Plays our action at once. It must also be sent to the server.
    pub fn act(&mut self, action: Action) {
        self.unconfirmed.push_back(action);
        guess(&mut self.predicted, self.seat, action);
    }

    /// Plays the next confirmed tick, and our later actions again after it. It returns that tick's
    /// checksum.
    pub fn confirm(&mut self, actions: &[Action]) -> u32 {
        self.unconfirmed.pop_front();
        self.confirmed.advance(actions);
        self.predicted.clone_from(&self.confirmed);
        for &action in &self.unconfirmed {
            guess(&mut self.predicted, self.seat, action);
        }
        self.confirmed.checksum(&mut self.scratch)
    }
}

fn guess(game: &mut Game, seat: usize, action: Action) {
    let mut actions = [Action::Wait; MOST_PLAYERS];
    actions[seat] = action;
    game.advance(&actions[..game.players.len()]);
}
