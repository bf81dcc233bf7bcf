//! What bots see, and how well they play.

mod common;

use arena::bot::{Danger, Maps};
use arena::data::Gift;
use arena::game::{Action, Bomb, Game};
use common::{bot, duel, facing};

#[test]
fn a_bot_beats_a_player_who_moves_and_bombs_at_random_but_flees_flames() {
    let wins = (0..48)
        .filter(|&seed| duel(seed, false) == Some(true))
        .count();
    assert!(wins >= 44, "it won {wins} of 48 duels");
}

#[test]
fn a_bot_hunts_those_whom_it_sees_and_no_others() {
    let first_action = |game: &Game| bot(0).act(&game.view(0), 0).unwrap();
    assert_eq!(first_action(&facing("orchard", 8)), Action::Right);

    let mut well_armed = facing("orchard", 2);
    well_armed.players[0].powers[Gift::Bomb as usize] = 2;
    assert_eq!(first_action(&well_armed), Action::Bomb);

    let mut invisible = facing("orchard", 2);
    invisible.players[1].powers[Gift::Invisibility as usize] = 9;
    assert_eq!(first_action(&invisible), Action::Wait);

    // The marsh's fog hides a player who is four cells away, but not one who is two away.
    assert_eq!(facing("marsh", 4).view(0), facing("marsh", 8).view(0));
    assert_ne!(facing("marsh", 2).view(0), facing("marsh", 8).view(0));
}

#[test]
fn a_bots_maps_tell_lethal_from_soon_and_later() {
    let mut game = facing("marsh", 8);
    let at = game.players[0].at;
    let width = game.width;
    game.bombs = vec![
        Bomb {
            at: at + 2,
            owner: 1,
            fuse: 5,
            reach: 1,
        },
        Bomb {
            at: at + 2 * width,
            owner: 1,
            fuse: 40,
            reach: 1,
        },
    ];
    let maps = Maps::new(game.view(0), 0);
    assert_eq!(maps.danger(at, 20), Danger::Safe);
    assert_eq!(maps.danger(at + width, 20), Danger::Later);
    assert_eq!(maps.danger(at + 1, 20), Danger::Soon);
    assert_eq!(maps.danger(at + 6, 20), Danger::Lethal);
    assert_eq!(maps.flight(at + 1), Action::Left);
    assert_eq!(maps.flight(at + width), Action::Up);
}

#[test]
fn a_bot_keeps_its_plan_and_waits_out_a_flame_on_the_way() {
    let mut game = facing("orchard", 12);
    let at = game.players[0].at;
    game.players[1].powers[Gift::Invisibility as usize] = 99;
    game.cells[at + 2].gift = Some(Gift::Flame);
    game.cells[at + 1].flame = 5;
    let mut waiting_bot = bot(0);
    assert_eq!(waiting_bot.act(&game.view(0), 0).unwrap(), Action::Wait);

    // The flame goes out, and a nearer gift appears. Only a bot without a plan goes for that one.
    let below = at + game.width;
    game.cells[below].gift = Some(Gift::Bomb);
    game.cells[at + 1].flame = 0;
    assert_eq!(waiting_bot.act(&game.view(0), 0).unwrap(), Action::Right);
    assert_eq!(bot(0).act(&game.view(0), 0).unwrap(), Action::Down);
}
