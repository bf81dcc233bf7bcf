//! From the pack to the start of a match.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{Cell, EVERYONE, Fate, Game, Ground, Player};
use crate::data::{Gift, Label, Tables};

pub const MOST_PLAYERS: usize = 4;

/// With the pack, all that it takes to start the same game anywhere.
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
    /// By gift, how much it adds to a power, and up to what.
    pub gains: [(u8, u8); Gift::ALL.len()],
}

impl Game {
    pub fn new(data: &Tables, setup: &Setup) -> Result<Self> {
        let (play, arena) = (
            data.rules().single()?.play(),
            data.arena().require(&setup.arena)?,
        );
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
        let plan = format!("{0}#{1}#{0}", "#".repeat(width), rows.join("##"));

        // Each power-up has its share of a hundred lots, and a crate draws one.
        let lots = Vec::from_iter(
            power_ups
                .iter()
                .flat_map(|it| vec![it.gift(); it.percent().into()]),
        );
        let (mut random, seen_by) = (
            Rng::with_seed(setup.seed),
            if rules.sight.is_some() { 0 } else { EVERYONE },
        );
        let cell = |mark: u8| match mark {
            b'#' => Cell {
                ground: Ground::Solid,
                seen_by,
                ..Cell::default()
            },
            b'x' if random.u8(..100) < arena.crate_percent() => {
                let gift = lots.get(usize::from(random.u8(..100))).copied();
                Cell {
                    ground: Ground::Crate,
                    gift,
                    seen_by,
                    ..Cell::default()
                }
            }
            _ => Cell {
                seen_by,
                ..Cell::default()
            },
        };
        let player = |number: usize| {
            let at = plan
                .find(&number.to_string())
                .with_context(|| format!("the arena {} has no start {number}", setup.arena))?;
            let mut player = Player {
                fate: Fate::Alive,
                at,
                ..Player::default()
            };
            (
                player.powers[Gift::Bomb as usize],
                player.powers[Gift::Flame as usize],
            ) = (play.bombs(), play.reach());
            Ok(player)
        };
        let players = (1..=setup.players).map(player).collect::<Result<_>>()?;
        let mut game = Self {
            rules,
            tick: 0,
            width,
            cells: plan.bytes().map(cell).collect(),
            players,
            bombs: Vec::new(),
        };
        (0..setup.players).for_each(|seat| game.lift_fog(seat));
        Ok(game)
    }
}

/// The checks that a manifest cannot make. Both sides make them before they take new data.
pub fn playable(data: Tables) -> Result<Tables> {
    ensure!(
        !data.arena().is_empty() && !data.bot().is_empty(),
        "the pack needs an arena and a bot"
    );
    for arena in data.arena().iter() {
        Game::new(
            &data,
            &Setup {
                arena: arena?.id()?.to_owned(),
                players: MOST_PLAYERS,
                seed: 0,
            },
        )?;
    }
    Label::ALL
        .iter()
        .try_for_each(|&label| data.phrase().require(label).map(drop))?;
    Ok(data)
}
