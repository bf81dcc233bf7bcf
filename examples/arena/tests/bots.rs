//! What bots see, and how well they play.

mod common;

use arena::bot::{Danger, Maps};
use arena::data::Gift;
use arena::game::{Action, Bomb, Game};
use common::{bot, duel, facing};

#[test]
fn it_beats_a_player_who_moves_and_bombs_at_random_but_flees_flames() {
    assert!(
        (0..48)
            .filter(|&seed| duel(seed, false) == Some(true))
            .count()
            >= 44
    );
}

#[test]
fn it_hunts_those_whom_it_sees_and_no_others() {
    let first_action = |game: &Game| bot(0).act(&game.view(0), 0).unwrap();
    let mut well_armed = facing("orchard", 2);
    well_armed.players[0].powers[Gift::Bomb as usize] = 2;
    assert_eq!(
        [facing("orchard", 8), well_armed].map(|game| first_action(&game)),
        [Action::Right, Action::Bomb]
    );
    let mut invisible = facing("orchard", 2);
    invisible.players[1].powers[Gift::Invisibility as usize] = 9;
    assert_eq!(first_action(&invisible), Action::Wait);
    assert_eq!(facing("marsh", 4).view(0), facing("marsh", 8).view(0));
    assert_ne!(facing("marsh", 2).view(0), facing("marsh", 8).view(0));
}

#[test]
fn its_maps_tell_lethal_from_soon_and_later() {
    let mut game = facing("marsh", 8);
    let (at, below) = (game.players[0].at, game.width);
    game.bombs = vec![
        Bomb {
            at: at + 2,
            owner: 1,
            fuse: 5,
            reach: 1,
        },
        Bomb {
            at: at + 2 * below,
            owner: 1,
            fuse: 40,
            reach: 1,
        },
    ];
    let maps = Maps::new(game.view(0), 0);
    let dangers = [at, at + below, at + 1, at + 6].map(|at| maps.danger(at, 20));
    assert_eq!(
        dangers,
        [Danger::Safe, Danger::Later, Danger::Soon, Danger::Lethal]
    );
    assert_eq!(
        [maps.flight(at + 1), maps.flight(at + below)],
        [Action::Left, Action::Up]
    );
}

#[test]
fn it_keeps_its_plan_and_waits_out_a_flame_on_the_way() {
    let (mut game, mut bot) = (facing("orchard", 12), bot(0));
    let at = game.players[0].at;
    game.players[1].powers[Gift::Invisibility as usize] = 99;
    (game.cells[at + 2].gift, game.cells[at + 1].flame) = (Some(Gift::Flame), 5);
    assert_eq!(bot.act(&game.view(0), 0).unwrap(), Action::Wait);
    let below = at + game.width;
    (game.cells[below].gift, game.cells[at + 1].flame) = (Some(Gift::Bomb), 0);
    assert_eq!(
        [
            bot.act(&game.view(0), 0).unwrap(),
            common::bot(0).act(&game.view(0), 0).unwrap()
        ],
        [Action::Right, Action::Down]
    );
}
