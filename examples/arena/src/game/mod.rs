//! The simulation, which the server and every client run alike. It has no floats, clock or randomness once it has begun.

mod checksum;
mod setup;
mod tick;

use serde::{Deserialize, Serialize};
pub use setup::{MOST_PLAYERS, Rules, Setup, playable};

use crate::data::Gift;

/// What a player does in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Action {
    #[default]
    Wait,
    Up,
    Down,
    Left,
    Right,
    Bomb,
    Leave,
}

/// A bit for each seat.
const EVERYONE: u8 = (1 << MOST_PLAYERS) - 1;

pub const STEPS: [Action; 4] = [Action::Up, Action::Down, Action::Left, Action::Right];

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub rules: Rules,
    pub tick: u32,
    pub width: usize,
    /// Row by row, with a solid wall around them. A place is an index here.
    pub cells: Vec<Cell>,
    /// By seat.
    pub players: Vec<Player>,
    /// In no order that matters.
    pub bombs: Vec<Bomb>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Cell {
    pub ground: Ground,
    /// It lies open, or in the crate.
    pub gift: Option<Gift>,
    /// The ticks for which it still burns.
    pub flame: u8,
    /// A bit for each seat whose bomb lit that flame.
    pub lit_by: u8,
    /// A bit for each seat that has lifted its fog.
    pub seen_by: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ground {
    #[default]
    Open,
    Solid,
    Crate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Player {
    pub fate: Fate,
    pub at: usize,
    /// The ticks until it can act again.
    pub rest: u8,
    /// The ticks for which flames do it no harm.
    pub grace: u8,
    /// By gift: its bombs, their reach, its shields, and its ticks of invisibility.
    pub powers: [u8; Gift::ALL.len()],
    pub crates_broken: u16,
    pub gifts_taken: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fate {
    Alive,
    Burnt {
        tick: u32,
        is_own_doing: bool,
    },
    Left,
    /// Only in another player's view.
    #[default]
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bomb {
    pub at: usize,
    pub owner: usize,
    pub fuse: u8,
    pub reach: u8,
}

impl Cell {
    pub fn is_seen_by(&self, seat: usize) -> bool {
        self.seen_by & 1 << seat != 0
    }
}

impl Player {
    pub fn power(&self, gift: Gift) -> u8 {
        self.powers[gift as usize]
    }

    pub fn is_alive(&self) -> bool {
        self.fate == Fate::Alive
    }

    /// Whether its action in the next tick will count.
    pub fn is_ready(&self) -> bool {
        self.is_alive() && self.rest <= 1
    }
}

impl Game {
    pub fn is_over(&self) -> bool {
        self.players
            .iter()
            .filter(|player| player.is_alive())
            .count()
            < 2
            || self.tick >= self.rules.match_ticks
    }

    pub fn winner(&self) -> Option<usize> {
        let mut alive = (0..self.players.len()).filter(|&seat| self.players[seat].is_alive());
        alive.next().filter(|_| alive.next().is_none())
    }

    /// Where `action` leads from a place within the wall.
    pub fn beside(&self, at: usize, action: Action) -> usize {
        match action {
            Action::Up => at - self.width,
            Action::Down => at + self.width,
            Action::Left => at - 1,
            Action::Right => at + 1,
            _ => at,
        }
    }

    pub fn is_free(&self, at: usize) -> bool {
        self.cells[at].ground == Ground::Open && self.bombs.iter().all(|bomb| bomb.at != at)
    }

    pub fn spare_bombs(&self, seat: usize) -> usize {
        let laid = self.bombs.iter().filter(|bomb| bomb.owner == seat).count();
        usize::from(self.players[seat].power(Gift::Bomb)).saturating_sub(laid)
    }

    /// The places that a bomb would set alight. A crate burns, and stops the flame.
    pub fn blast(&self, at: usize, reach: u8) -> impl Iterator<Item = usize> {
        let ray = move |step| {
            let onward = move |&at: &usize| {
                (self.cells[at].ground == Ground::Open).then(|| self.beside(at, step))
            };
            let places =
                std::iter::successors(Some(self.beside(at, step)), onward).take(reach.into());
            places.filter(|&at| self.cells[at].ground != Ground::Solid)
        };
        [at].into_iter().chain(STEPS.into_iter().flat_map(ray))
    }

    /// The places within sight of `at`.
    pub fn surroundings(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let (width, sight) = (self.width, usize::from(self.rules.sight.unwrap_or(0)));
        let around = move |middle: usize, len: usize| {
            middle.saturating_sub(sight)..len.min(middle + sight + 1)
        };
        around(at / width, self.cells.len() / width)
            .flat_map(move |row| around(at % width, width).map(move |it| row * width + it))
    }

    /// The game as one seat sees it, which is all that a screen shows and a bot knows.
    pub fn view(&self, seat: usize) -> Self {
        let (mut view, is_seen) = (self.clone(), |at: usize| self.cells[at].is_seen_by(seat));
        for (at, cell) in view.cells.iter_mut().enumerate() {
            let is_wall =
                at < self.width || at + self.width >= self.cells.len() || (at + 1) % self.width < 2;
            *cell = match is_seen(at) {
                true => Cell {
                    gift: cell.gift.filter(|_| cell.ground == Ground::Open),
                    seen_by: 1 << seat,
                    ..*cell
                },
                false => Cell {
                    ground: if is_wall { Ground::Solid } else { Ground::Open },
                    ..Cell::default()
                },
            };
        }
        view.bombs.retain(|bomb| is_seen(bomb.at));
        for (_, other) in view
            .players
            .iter_mut()
            .enumerate()
            .filter(|(other, _)| *other != seat)
        {
            if other.is_alive() && (other.power(Gift::Invisibility) > 0 || !is_seen(other.at)) {
                *other = Player::default();
            }
        }
        view
    }
}
