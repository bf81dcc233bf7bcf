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
    let reports = Vec::from_iter((0..MATCHES).map(|seed| networked(seed, |_, _| {})));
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

/// Replays matches between bots with and without a checksum at each tick, in turns, and takes each
/// way's best time.
fn time_checksums(players: usize) {
    let matches = Vec::from_iter((0..12).map(|seed| record(seed, players)));
    let mut best = [Duration::MAX; 2];
    let mut scratch = Vec::new();
    for round in 0..100 {
        let start = Instant::now();
        for (first, ticks) in &matches {
            let mut game = first.clone();
            for actions in ticks {
                black_box(&mut game).advance(actions);
                black_box((round % 2 == 1).then(|| game.checksum(&mut scratch)));
            }
        }
        best[round % 2] = best[round % 2].min(start.elapsed());
    }
    let ticks: usize = matches.iter().map(|(_, ticks)| ticks.len()).sum();
    let [tick, checksum] =
        [best[0], best[1] - best[0]].map(|time| time.as_nanos() as f64 / ticks as f64);
    println!(
        "{players} players: a tick takes {tick:.0} ns, and its checksum {checksum:.0} ns: {:.2} ticks",
        checksum / tick
    );
}

fn record(seed: u64, players: usize) -> (Game, Vec<Vec<Action>>) {
    let first = Game::new(&CLIENT, &setup(seed, players)).unwrap();
    let mut game = first.clone();
    let mut bots: Vec<_> = (0..players as u64).map(bot).collect();
    let mut ticks = Vec::new();
    while !game.is_over() {
        let actions = Vec::from_iter(
            bots.iter_mut()
                .enumerate()
                .map(|(seat, bot)| bot.act(&game.view(seat), seat).unwrap()),
        );
        game.advance(&actions);
        ticks.push(actions);
    }
    (first, ticks)
}
