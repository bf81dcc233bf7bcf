//! The rules, the checksum, and staying in step. `cargo bench -p arena` has the long runs.

mod common;

use arena::data::Gift;
use arena::game::{Action, Bomb, Fate, Game, Ground};
use common::{CLIENT, facing, networked, setup};

fn wait(game: &mut Game, ticks: u8) {
    for _ in 0..ticks {
        game.advance(&[Action::Wait; 2]);
    }
}

#[test]
fn a_blast_opens_crates_burns_gifts_and_sets_off_other_bombs() {
    let mut game = facing("orchard", 12);
    let at = game.players[0].at + 4;
    game.cells[at + 1].ground = Ground::Crate;
    game.cells[at + 1].gift = Some(Gift::Flame);
    game.cells[at - 1].gift = Some(Gift::Bomb);
    game.bombs = vec![
        Bomb {
            at,
            owner: 1,
            fuse: 1,
            reach: 2,
        },
        Bomb {
            at: at - 2,
            owner: 0,
            fuse: 99,
            reach: 2,
        },
    ];
    wait(&mut game, 1);
    // The crate stops the flame and keeps its gift. The gift that lay in the open burns.
    assert_eq!(game.cells[at + 1].gift, Some(Gift::Flame));
    assert_eq!(game.cells[at - 1].gift, None);
    assert_eq!(game.cells[at + 2].flame, 0);
    assert_eq!(game.players[1].crates_broken, 1);
    assert!(!game.is_over());

    // The second bomb goes off a tick later, and reaches player 0.
    wait(&mut game, 1);
    let burnt = Fate::Burnt {
        tick: 2,
        is_own_doing: false,
    };
    assert_eq!(game.players[0].fate, burnt);
    assert_eq!(game.winner(), Some(1));
}

#[test]
fn a_shield_takes_one_blast() {
    let mut game = facing("orchard", 12);
    let at = game.players[0].at;
    let fuse = game.rules.fuse_ticks;
    game.cells[at].gift = Some(Gift::Shield);
    for is_alive in [true, false] {
        game.advance(&[Action::Bomb, Action::Wait]);
        wait(&mut game, fuse + 20);
        assert_eq!(game.players[0].is_alive(), is_alive);
    }
}

#[test]
fn the_checksum_covers_everything_but_the_order_of_the_bombs() {
    let mut game = Game::new(&CLIENT, &setup(0, 2)).unwrap();
    for number in 0..3 {
        game.bombs.push(Bomb {
            at: 40 + number,
            owner: number % 2,
            fuse: 9,
            reach: 2,
        });
    }
    let sum_after = |change: fn(&mut Game)| {
        let mut changed = game.clone();
        change(&mut changed);
        // What the scratch buffer already holds must not count.
        changed.checksum(&mut vec![7; 9000])
    };
    let sum = game.checksum(&mut Vec::new());
    assert_eq!(sum_after(|game| game.bombs.reverse()), sum);
    let changes: [fn(&mut Game); 11] = [
        |game| game.tick += 1,
        |game| game.cells[50].seen_by ^= 2,
        |game| game.cells[50].flame = 1,
        |game| game.cells[0].gift = Some(Gift::Bomb),
        |game| game.cells[0].ground = Ground::Crate,
        |game| game.players[1].at += 1,
        |game| game.players[1].powers[3] = 1,
        |game| game.players[1].fate = Fate::Left,
        |game| game.players.swap(0, 1),
        |game| game.bombs[2].fuse += 1,
        |game| game.bombs.truncate(2),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        assert_ne!(sum_after(change), sum, "change {index} is not covered");
    }
}

#[test]
fn the_order_of_the_bombs_does_not_change_a_tick() {
    let mut game = Game::new(&CLIENT, &setup(2, 2)).unwrap();
    for (at, cell) in game.cells.iter().enumerate() {
        if cell.ground == Ground::Open {
            game.bombs.push(Bomb {
                at,
                owner: at % 2,
                fuse: 1 + at as u8 % 3,
                reach: 3,
            });
        }
    }
    let mut reversed = game.clone();
    reversed.bombs.reverse();
    wait(&mut game, 3);
    wait(&mut reversed, 3);
    assert_eq!(game, reversed);
}

#[test]
fn clients_with_late_inputs_roll_back_and_never_diverge() {
    for seed in 0..12 {
        let report = networked(seed, |_, _| {});
        assert!(report.divergences.is_empty(), "seed {seed}: {report:?}");
        assert!(report.rollbacks > 0, "seed {seed}: {report:?}");
    }
}

#[test]
fn a_planted_divergence_is_caught_at_its_tick() {
    for seed in 0..6 {
        let tick = 20 + 7 * seed as u32;
        // Only the fog on a corner of the wall differs, which never shows in play.
        let report = networked(seed, |seat, game| {
            if seat == 0 && game.tick + 1 == tick {
                game.cells[0].seen_by ^= 8;
            }
        });
        assert_eq!(report.divergences, [(0, tick)]);
    }
}
