//! The server's side of a match: it confirms each tick once it has everyone's action, and checks
//! their sums.

use std::collections::VecDeque;

use crate::bot::Bot;
use crate::game::{Action, Game};

pub struct Referee {
    pub game: Game,
    seats: Vec<Seat>,
    /// The checksums of the last ticks, the newest first.
    sums: VecDeque<u32>,
    kept_sums: usize,
    scratch: Vec<u8>,
}

pub enum Seat {
    Human {
        actions: VecDeque<Action>,
        has_diverged: bool,
    },
    Bot(Bot),
    Empty,
}

impl Seat {
    pub fn human() -> Self {
        Self::Human {
            actions: VecDeque::new(),
            has_diverged: false,
        }
    }
}

impl Referee {
    pub fn new(game: Game, seats: Vec<Seat>, kept_sums: usize) -> Self {
        Self {
            game,
            seats,
            sums: VecDeque::new(),
            kept_sums,
            scratch: Vec::new(),
        }
    }

    pub fn submit(&mut self, seat: usize, action: Action) {
        // An honest client stops at `predicted_ticks`.
        if let Seat::Human { actions, .. } = &mut self.seats[seat]
            && actions.len() < self.game.rules.predicted_ticks.into()
        {
            actions.push_back(action);
        }
    }

    pub fn vacate(&mut self, seat: usize) {
        self.seats[seat] = Seat::Empty;
    }

    pub fn waits_for(&self, seat: usize) -> bool {
        matches!(&self.seats[seat], Seat::Human { actions, .. } if actions.is_empty())
    }

    /// Plays the next tick if it can, and returns its actions.
    pub fn confirm(&mut self) -> lorepack::Result<Option<Vec<Action>>> {
        if self.game.is_over() || (0..self.seats.len()).any(|seat| self.waits_for(seat)) {
            return Ok(None);
        }
        let mut actions = Vec::new();
        for (position, seat) in self.seats.iter_mut().enumerate() {
            actions.push(match seat {
                Seat::Human {
                    actions: queued, ..
                } => queued.pop_front().unwrap_or_default(),
                Seat::Bot(bot) => bot.act(&self.game.view(position), position)?,
                Seat::Empty => Action::Leave,
            });
        }
        self.game.advance(&actions);
        self.sums.push_front(self.game.checksum(&mut self.scratch));
        self.sums.truncate(self.kept_sums);
        Ok(Some(actions))
    }

    /// Whether this is the first of a seat's sums to differ from ours. A sum for a tick that is no
    /// longer kept is accepted.
    pub fn is_first_divergence(&mut self, seat: usize, tick: u32, sum: u32) -> bool {
        let Seat::Human { has_diverged, .. } = &mut self.seats[seat] else {
            return false;
        };
        let Some(age) = self.game.tick.checked_sub(tick) else {
            return false;
        };
        let differs = self.sums.get(age as usize).is_some_and(|ours| *ours != sum);
        if !differs || *has_diverged {
            return false;
        }
        *has_diverged = true;
        true
    }
}
