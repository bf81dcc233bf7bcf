//! Matches with no sockets and no clock, for the tests and the trials.

#![allow(dead_code, reason = "each program uses a part")]

use std::collections::VecDeque;
use std::path::Path;
use std::sync::LazyLock;

use arena::bot::{Bot, Maps};
use arena::client::Prediction;
use arena::data::{Tables, server};
use arena::game::{Action, Game, Ground, STEPS, Setup};
use arena::server::{Referee, Seat};
use fastrand::Rng;
use lorepack::Pack;
use lorepack_compiler::Compiler;

pub fn pack(target: &str) -> Pack {
    let files = Compiler::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("data"))
        .target(target)
        .deny_warnings(true)
        .compile()
        .unwrap()
        .pack;
    Pack::from_files(
        files.data,
        files.languages.into_iter().map(|(_, bytes)| bytes),
    )
    .unwrap()
}

pub static CLIENT: LazyLock<Tables> = LazyLock::new(|| Tables::new(pack("client")).unwrap());
pub static SERVER: LazyLock<server::Tables> =
    LazyLock::new(|| server::Tables::new(pack("server")).unwrap());

/// Seeds go through the arenas in turn.
pub fn setup(seed: u64, players: usize) -> Setup {
    let arena = CLIENT
        .arena()
        .iter()
        .nth(seed as usize % CLIENT.arena().len())
        .unwrap()
        .unwrap();
    Setup {
        arena: arena.id().unwrap().to_owned(),
        players,
        seed,
    }
}

/// An arena with no crates. Player 0 is in its top left corner, and player 1 so many cells to the
/// right.
pub fn facing(arena: &str, distance: usize) -> Game {
    let mut game = Game::new(
        &CLIENT,
        &Setup {
            arena: arena.into(),
            players: 2,
            seed: 1,
        },
    )
    .unwrap();
    for cell in game
        .cells
        .iter_mut()
        .filter(|cell| cell.ground == Ground::Crate)
    {
        (cell.ground, cell.gift) = (Ground::Open, None);
    }
    game.players[1].at = game.players[0].at + distance;
    game
}

/// Seeds go through the bots in turn.
pub fn bot(seed: u64) -> Bot {
    Bot::new(
        &SERVER,
        SERVER
            .bot()
            .iter()
            .nth(seed as usize % SERVER.bot().len())
            .unwrap()
            .unwrap()
            .id()
            .unwrap(),
    )
}

/// A player who moves and bombs at random, but flees flames and never walks toward them. A
/// `careful` one also bombs only where it can get away.
pub fn wander(game: &Game, seat: usize, is_careful: bool, random: &mut Rng) -> Action {
    if !game.players[seat].is_ready() {
        return Action::Wait;
    }
    let (maps, at) = (Maps::new(game.view(seat), seat), game.players[seat].at);
    if !maps.is_safe(at) {
        return maps.flight(at);
    }
    let can_get_away = || {
        let mut trial = maps.view.clone();
        trial.advance(&Vec::from_iter((0..=seat).map(|it| {
            if it == seat {
                Action::Bomb
            } else {
                Action::Wait
            }
        })));
        Maps::new(trial, seat).escape(at).is_some()
    };
    if random.u8(..8) == 0 && (!is_careful || can_get_away()) {
        return Action::Bomb;
    }
    let steps = STEPS
        .into_iter()
        .filter(|&step| game.is_free(game.beside(at, step)) && maps.is_safe(game.beside(at, step)));
    random.choice(Vec::from_iter(steps)).unwrap_or_default()
}

/// A bot against a wanderer, who change seats from seed to seed. It gives whether the bot won,
/// unless it was a draw.
pub fn duel(seed: u64, is_careful: bool) -> Option<bool> {
    let (mut game, mut random) = (
        Game::new(&CLIENT, &setup(seed, 2)).unwrap(),
        Rng::with_seed(seed),
    );
    let (mut bot, seat) = (bot(seed), (seed / 12 % 2) as usize);
    while !game.is_over() {
        let mut actions = [wander(&game, 1 - seat, is_careful, &mut random); 2];
        actions[seat] = bot.act(&game.view(seat), seat).unwrap();
        game.advance(&actions);
    }
    game.winner().map(|winner| winner == seat)
}

#[derive(Debug, Default)]
pub struct Report {
    pub ticks: u32,
    /// How often a confirmed tick changed what a client had predicted.
    pub rollbacks: usize,
    /// Each as a seat and a tick.
    pub divergences: Vec<(usize, u32)>,
}

/// Messages that arrive in order, each up to 12 ticks late.
struct Wire<T>(VecDeque<(u32, T)>);

impl<T> Wire<T> {
    fn send(&mut self, message: T, now: u32, random: &mut Rng) {
        self.0.push_back((now + random.u32(..=12), message));
    }

    fn receive(&mut self, now: u32) -> Option<T> {
        self.0.front().filter(|(due, _)| *due <= now)?;
        self.0.pop_front().map(|(_, message)| message)
    }
}

/// A match of 2 to 4 over slow wires, with a bot in some. `tamper` can change a seat's confirmed
/// game before a tick.
pub fn networked(seed: u64, tamper: impl Fn(usize, &mut Game)) -> Report {
    let (mut random, mut report) = (Rng::with_seed(seed), Report::default());
    let setup = setup(seed, random.usize(2..=4));
    let humans = setup.players - random.usize(..=1);
    let seats = (0..setup.players).map(|seat| {
        if seat < humans {
            Seat::human()
        } else {
            Seat::Bot(bot(seed))
        }
    });
    let on_server = Game::new(&Tables::new(SERVER.pack().clone()).unwrap(), &setup).unwrap();
    let mut referee = Referee::new(
        on_server,
        seats.collect(),
        SERVER.rules().single().unwrap().lobby().kept_sums().into(),
    );
    let client = |seat| Prediction::new(Game::new(&CLIENT, &setup).unwrap(), seat);
    let mut clients = Vec::from_iter((0..humans).map(|seat| {
        (
            client(seat),
            Wire([].into()),
            Wire([].into()),
            Wire::<Vec<_>>([].into()),
        )
    }));

    for now in 0.. {
        for (seat, (client, actions, sums, confirmations)) in clients.iter_mut().enumerate() {
            while let Some(confirmed) = confirmations.receive(now) {
                tamper(seat, &mut client.confirmed);
                let (guessed, sum) = (client.predicted.clone(), client.confirm(&confirmed));
                report.rollbacks += usize::from(guessed != client.predicted);
                sums.send((client.confirmed.tick, sum), now, &mut random);
            }
            if client.can_run_ahead() {
                let action = wander(&client.predicted, seat, true, &mut random);
                client.act(action);
                actions.send(action, now, &mut random);
            }
            std::iter::from_fn(|| actions.receive(now))
                .for_each(|action| referee.submit(seat, action));
            let wrong = std::iter::from_fn(|| sums.receive(now))
                .filter(|&(tick, sum)| referee.is_first_divergence(seat, tick, sum));
            report
                .divergences
                .extend(wrong.map(|(tick, _)| (seat, tick)));
        }
        while let Some(actions) = referee.confirm().unwrap() {
            clients
                .iter_mut()
                .for_each(|(.., wire)| wire.send(actions.clone(), now, &mut random));
        }
        let is_quiet = clients
            .iter()
            .all(|(_, _, sums, confirmations)| sums.0.is_empty() && confirmations.0.is_empty());
        if is_quiet && (referee.game.is_over() || !report.divergences.is_empty()) {
            break;
        }
    }
    assert!(
        !report.divergences.is_empty()
            || clients
                .iter()
                .all(|(client, ..)| client.confirmed == referee.game)
    );
    Report {
        ticks: referee.game.tick,
        ..report
    }
}
