//! The rules, the checksum, and staying in step. `cargo bench -p arena` has the long runs.

mod common;

use arena::data::Gift;
use arena::game::{Action, Bomb, Fate, Game, Ground};
use common::{CLIENT, facing, networked, setup};

fn wait(game: &mut Game, ticks: u8) {
    (0..ticks).for_each(|_| game.advance(&[Action::Wait; 2]));
}

#[test]
fn a_blast_opens_crates_burns_gifts_and_sets_off_other_bombs() {
    let mut game = facing("orchard", 12);
    let at = game.players[0].at + 4;
    (
        game.cells[at + 1].ground,
        game.cells[at + 1].gift,
        game.cells[at - 1].gift,
    ) = (Ground::Crate, Some(Gift::Flame), Some(Gift::Bomb));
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
    assert_eq!(
        [game.cells[at + 1].gift, game.cells[at - 1].gift],
        [Some(Gift::Flame), None]
    );
    assert_eq!(
        (
            game.cells[at + 2].flame,
            game.players[1].crates_broken,
            game.is_over()
        ),
        (0, 1, false)
    );
    wait(&mut game, 1);
    assert_eq!(
        (game.players[0].fate, game.winner()),
        (
            Fate::Burnt {
                tick: 2,
                is_own_doing: false
            },
            Some(1)
        )
    );
}

#[test]
fn a_shield_takes_one_blast() {
    let mut game = facing("orchard", 12);
    let (at, fuse) = (game.players[0].at, game.rules.fuse_ticks);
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
    game.bombs = Vec::from_iter((0..3).map(|it| Bomb {
        at: 40 + it,
        owner: it % 2,
        fuse: 9,
        reach: 2,
    }));
    let sum_after = |change: fn(&mut Game)| {
        let mut changed = game.clone();
        change(&mut changed);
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
    assert!(changes.into_iter().all(|change| sum_after(change) != sum));
}

#[test]
fn nor_does_their_order_change_a_tick() {
    let mut game = Game::new(&CLIENT, &setup(2, 2)).unwrap();
    let open = (0..game.cells.len()).filter(|&at| game.cells[at].ground == Ground::Open);
    game.bombs = Vec::from_iter(open.map(|at| Bomb {
        at,
        owner: at % 2,
        fuse: 1 + at as u8 % 3,
        reach: 3,
    }));
    let mut reversed = Game {
        bombs: game.bombs.iter().rev().copied().collect(),
        ..game.clone()
    };
    [&mut game, &mut reversed]
        .into_iter()
        .for_each(|game| wait(game, 3));
    assert_eq!(game, reversed);
}

#[test]
fn clients_with_late_inputs_roll_back_and_never_diverge() {
    let reports = Vec::from_iter((0..12).map(|seed| networked(seed, |_, _| {})));
    assert!(
        reports
            .iter()
            .all(|report| report.divergences.is_empty() && report.rollbacks > 0),
        "{reports:?}"
    );
}

#[test]
fn a_planted_divergence_is_caught_at_its_tick() {
    for seed in 0..6 {
        let tick = 20 + 7 * seed as u32;
        // Only the fog on a corner of the wall differs, which never shows in play.
        let report = networked(seed, |seat, game| {
            game.cells[0].seen_by ^= if (seat, game.tick + 1) == (0, tick) {
                8
            } else {
                0
            }
        });
        assert_eq!(report.divergences, [(0, tick)]);
    }
}
