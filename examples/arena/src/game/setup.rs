//! Sets up the start of a match from the pack.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{Cell, EVERYONE, Fate, Game, Ground, Player};
use crate::data::{Gift, Label, Tables};

pub const MOST_PLAYERS: usize = 4;

/// Any machine that has the same pack starts the same game from this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub arena: String,
    pub players: usize,
    pub seed: u64,
}

/// A match's own copy of its numbers, so that new data never changes one that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub step_ticks: u8,
    pub fuse_ticks: u8,
    pub flame_ticks: u8,
    pub grace_ticks: u8,
    pub match_ticks: u32,
    pub predicted_ticks: u8,
    /// `None` if there is no fog.
    pub sight: Option<u8>,
    /// For each gift, how much it adds to a power, and that power's limit.
    pub gains: [(u8, u8); Gift::ALL.len()],
}

impl Game {
    pub fn new(data: &Tables, setup: &Setup) -> Result<Self> {
        let play = data.rules().single()?.play();
        let arena = data.arena().require(&setup.arena)?;
        let power_ups = Gift::ALL
            .iter()
            .map(|&gift| data.power_up().require(gift))
            .collect::<Result<Vec<_>, _>>()?;
        let rules = Rules {
            step_ticks: play.step_ticks(),
            fuse_ticks: play.fuse_ticks(),
            flame_ticks: play.flame_ticks(),
            grace_ticks: play.grace_ticks(),
            match_ticks: play.match_ticks(),
            predicted_ticks: play.predicted_ticks(),
            sight: arena.sight(),
            gains: std::array::from_fn(|gift| (power_ups[gift].adds(), power_ups[gift].most())),
        };

        let rows = arena.plan()?.to_vec()?;
        let width = 2 + rows.first().map_or(0, |row| row.len());
        ensure!(
            rows.iter().all(|row| row.len() + 2 == width),
            "the rows of the arena {} differ in length",
            setup.arena
        );
        // The plan gains a wall on all four sides, and has one byte for each cell.
        let wall = "#".repeat(width);
        let mut plan = wall.clone();
        for row in &rows {
            plan += &format!("#{row}#");
        }
        plan += &wall;

        // Each power-up has its share of a hundred lots, and a crate draws one.
        let mut lots = Vec::new();
        for power_up in &power_ups {
            lots.extend(vec![power_up.gift(); power_up.percent().into()]);
        }
        let mut random = Rng::with_seed(setup.seed);
        let mut cells = Vec::new();
        for mark in plan.bytes() {
            let mut cell = Cell::default();
            if rules.sight.is_none() {
                cell.seen_by = EVERYONE;
            }
            if mark == b'#' {
                cell.ground = Ground::Solid;
            } else if mark == b'x' && random.u8(..100) < arena.crate_percent() {
                cell.ground = Ground::Crate;
                cell.gift = lots.get(usize::from(random.u8(..100))).copied();
            }
            cells.push(cell);
        }

        let mut players = Vec::new();
        for number in 1..=setup.players {
            let at = plan
                .find(&number.to_string())
                .with_context(|| format!("the arena {} has no start {number}", setup.arena))?;
            let mut player = Player {
                fate: Fate::Alive,
                at,
                ..Player::default()
            };
            player.powers[Gift::Bomb as usize] = play.bombs();
            player.powers[Gift::Flame as usize] = play.reach();
            players.push(player);
        }

        let mut game = Self {
            rules,
            tick: 0,
            width,
            cells,
            players,
            bombs: Vec::new(),
        };
        for seat in 0..setup.players {
            game.lift_fog(seat);
        }
        Ok(game)
    }
}

/// Makes the checks that a manifest cannot. The client and the server call it on all new data.
pub fn playable(data: Tables) -> Result<Tables> {
    ensure!(
        !data.arena().is_empty() && !data.bot().is_empty(),
        "the pack needs an arena and a bot"
    );
    for arena in data.arena().iter() {
        let setup = Setup {
            arena: arena?.id()?.to_owned(),
            players: MOST_PLAYERS,
            seed: 0,
        };
        Game::new(&data, &setup)?;
    }
    for label in Label::ALL {
        data.phrase().require(label)?;
    }
    Ok(data)
}
