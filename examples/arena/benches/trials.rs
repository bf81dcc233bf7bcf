//! The long runs: matches over slow wires, duels, and what a checksum costs beside a tick.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;
use std::time::{Duration, Instant};

use arena::game::{Action, Game};
use common::{CLIENT, bot, duel, networked, setup};

const MATCHES: u64 = 1000;

fn main() {
    for players in 2..=4 {
        time_checksums(players);
    }
    if std::env::args().any(|argument| argument == "checksums") {
        return;
    }
    let reports: Vec<_> = (0..MATCHES)
        .map(|seed| networked(seed, |_, _| {}))
        .collect();
    let ticks: usize = reports.iter().map(|report| report.ticks as usize).sum();
    let rollbacks: usize = reports.iter().map(|report| report.rollbacks).sum();
    let divergences: usize = reports.iter().map(|report| report.divergences.len()).sum();
    println!(
        "{MATCHES} matches over slow wires: {ticks} ticks, {rollbacks} rollbacks, {divergences} divergences"
    );

    for (opponent, is_careful) in [("a wanderer", false), ("a careful wanderer", true)] {
        let mut won = 0;
        let mut lost = 0;
        let mut drawn = 0;
        for seed in 0..MATCHES {
            match duel(seed, is_careful) {
                Some(true) => won += 1,
                Some(false) => lost += 1,
                None => drawn += 1,
            }
        }
        println!("{MATCHES} duels against {opponent}: {won} won, {lost} lost, {drawn} drawn");
    }
}

/// A match that can be replayed.
struct Recording {
    start: Game,
    /// For each tick, the action of each seat.
    ticks: Vec<Vec<Action>>,
}

/// Replays matches between bots with and without a checksum at each tick, in turns, and takes each
/// way's best time.
fn time_checksums(players: usize) {
    let matches: Vec<_> = (0..12).map(|seed| record(seed, players)).collect();
    let mut best_without = Duration::MAX;
    let mut best_with = Duration::MAX;
    let mut scratch = Vec::new();
    for _ in 0..50 {
        best_without = best_without.min(time_replays(&matches, false, &mut scratch));
        best_with = best_with.min(time_replays(&matches, true, &mut scratch));
    }
    let ticks: usize = matches.iter().map(|recording| recording.ticks.len()).sum();
    let tick = best_without.as_nanos() as f64 / ticks as f64;
    let checksum = (best_with - best_without).as_nanos() as f64 / ticks as f64;
    println!(
        "{players} players: a tick takes {tick:.0} ns, and its checksum {checksum:.0} ns: {:.2} ticks",
        checksum / tick
    );
}

fn time_replays(matches: &[Recording], with_checksums: bool, scratch: &mut Vec<u8>) -> Duration {
    let started = Instant::now();
    for recording in matches {
        let mut game = recording.start.clone();
        for actions in &recording.ticks {
            black_box(&mut game).advance(actions);
            if with_checksums {
                black_box(game.checksum(scratch));
            }
        }
    }
    started.elapsed()
}

/// Plays a match between bots.
fn record(seed: u64, players: usize) -> Recording {
    let start = Game::new(&CLIENT, &setup(seed, players)).unwrap();
    let mut game = start.clone();
    let mut bots: Vec<_> = (0..players as u64).map(bot).collect();
    let mut ticks = Vec::new();
    while !game.is_over() {
        let mut actions = Vec::with_capacity(players);
        for (seat, bot) in bots.iter_mut().enumerate() {
            actions.push(bot.act(&game.view(seat), seat).unwrap());
        }
        game.advance(&actions);
        ticks.push(actions);
    }
    Recording { start, ticks }
}
