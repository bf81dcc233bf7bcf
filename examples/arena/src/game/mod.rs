//! The simulation, which the server and every client run alike. It has no floats, clock or
//! randomness once it has begun.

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
    /// The cells row by row, with a solid wall around them. A place is an index here.
    pub cells: Vec<Cell>,
    /// A player's seat is an index here.
    pub players: Vec<Player>,
    /// The order of the bombs has no effect on the game.
    pub bombs: Vec<Bomb>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Cell {
    pub ground: Ground,
    /// The power-up that lies on the ground, or inside the crate.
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
    /// The player is hidden. Only another player's view has this fate.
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
        self.seen_by & (1 << seat) != 0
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
        let alive = self
            .players
            .iter()
            .filter(|player| player.is_alive())
            .count();
        alive < 2 || self.tick >= self.rules.match_ticks
    }

    /// Returns the seat of the only player who is alive, if there is exactly one.
    pub fn winner(&self) -> Option<usize> {
        let mut alive = (0..self.players.len()).filter(|&seat| self.players[seat].is_alive());
        let first = alive.next()?;
        if alive.next().is_some() {
            return None;
        }
        Some(first)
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
        let rays = STEPS
            .into_iter()
            .flat_map(move |step| self.ray(at, step, reach));
        std::iter::once(at).chain(rays)
    }

    /// The places that a bomb at `origin` would set alight in the direction of `step`.
    fn ray(&self, origin: usize, step: Action, reach: u8) -> impl Iterator<Item = usize> {
        let first = self.beside(origin, step);
        let places = std::iter::successors(Some(first), move |&at| match self.cells[at].ground {
            Ground::Open => Some(self.beside(at, step)),
            Ground::Solid | Ground::Crate => None,
        });
        places
            .take(reach.into())
            .filter(|&at| self.cells[at].ground != Ground::Solid)
    }

    /// The places within sight of `at`.
    pub fn surroundings(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let width = self.width;
        let height = self.cells.len() / width;
        let sight = usize::from(self.rules.sight.unwrap_or(0));
        let around =
            |middle: usize, len: usize| middle.saturating_sub(sight)..len.min(middle + sight + 1);
        let rows = around(at / width, height);
        let columns = around(at % width, width);
        rows.flat_map(move |row| columns.clone().map(move |column| row * width + column))
    }

    /// The game as one seat sees it, which is all that a screen shows and a bot knows.
    pub fn view(&self, seat: usize) -> Self {
        let is_seen = |at: usize| self.cells[at].is_seen_by(seat);
        let mut view = self.clone();
        for (at, cell) in view.cells.iter_mut().enumerate() {
            if is_seen(at) {
                cell.seen_by = 1 << seat;
                if cell.ground != Ground::Open {
                    cell.gift = None;
                }
            } else {
                *cell = Cell::default();
                if self.is_outer_wall(at) {
                    cell.ground = Ground::Solid;
                }
            }
        }
        view.bombs.retain(|bomb| is_seen(bomb.at));
        for (other_seat, other) in view.players.iter_mut().enumerate() {
            if other_seat == seat || !other.is_alive() {
                continue;
            }
            if other.power(Gift::Invisibility) > 0 || !is_seen(other.at) {
                *other = Player::default();
            }
        }
        view
    }

    fn is_outer_wall(&self, at: usize) -> bool {
        let column = at % self.width;
        let is_top_or_bottom = at < self.width || at + self.width >= self.cells.len();
        is_top_or_bottom || column == 0 || column == self.width - 1
    }
}
