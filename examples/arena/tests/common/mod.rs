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
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("data");
    let compiler = Compiler::new(sources).target(target).deny_warnings(true);
    let files = compiler.compile().unwrap().pack;
    let languages = files.languages.into_iter().map(|(_, bytes)| bytes);
    Pack::from_files(files.data, languages).unwrap()
}

pub static CLIENT: LazyLock<Tables> = LazyLock::new(|| Tables::new(pack("client")).unwrap());
pub static SERVER: LazyLock<server::Tables> =
    LazyLock::new(|| server::Tables::new(pack("server")).unwrap());

/// Seeds go through the arenas in turn.
pub fn setup(seed: u64, players: usize) -> Setup {
    let position = seed as usize % CLIENT.arena().len();
    let arena = CLIENT.arena().iter().nth(position).unwrap().unwrap();
    Setup {
        arena: arena.id().unwrap().to_owned(),
        players,
        seed,
    }
}

/// An arena with no crates. Player 0 is in its top left corner, and player 1 so many cells to the
/// right.
pub fn facing(arena: &str, distance: usize) -> Game {
    let setup = Setup {
        arena: arena.into(),
        players: 2,
        seed: 1,
    };
    let mut game = Game::new(&CLIENT, &setup).unwrap();
    for cell in &mut game.cells {
        if cell.ground == Ground::Crate {
            cell.ground = Ground::Open;
            cell.gift = None;
        }
    }
    game.players[1].at = game.players[0].at + distance;
    game
}

/// Seeds go through the bots in turn.
pub fn bot(seed: u64) -> Bot {
    let position = seed as usize % SERVER.bot().len();
    let record = SERVER.bot().iter().nth(position).unwrap().unwrap();
    Bot::new(&SERVER, record.id().unwrap())
}

/// Whether a player who dropped a bomb now could get away from it.
fn can_escape_own_bomb(view: &Game, seat: usize) -> bool {
    let mut actions = vec![Action::Wait; seat + 1];
    actions[seat] = Action::Bomb;
    let mut trial = view.clone();
    trial.advance(&actions);
    let at = view.players[seat].at;
    Maps::new(trial, seat).escape(at).is_some()
}

/// A player who moves and bombs at random, but flees flames and never walks toward them. A
/// `careful` one also bombs only where it can get away.
pub fn wander(game: &Game, seat: usize, is_careful: bool, random: &mut Rng) -> Action {
    if !game.players[seat].is_ready() {
        return Action::Wait;
    }
    let maps = Maps::new(game.view(seat), seat);
    let at = game.players[seat].at;
    if !maps.is_safe(at) {
        return maps.flight(at);
    }
    let wants_to_bomb = random.u8(..8) == 0;
    if wants_to_bomb && (!is_careful || can_escape_own_bomb(&maps.view, seat)) {
        return Action::Bomb;
    }
    let mut safe_steps = Vec::new();
    for step in STEPS {
        let next = game.beside(at, step);
        if game.is_free(next) && maps.is_safe(next) {
            safe_steps.push(step);
        }
    }
    random.choice(safe_steps).unwrap_or_default()
}

/// A bot against a wanderer, who change seats every 12 seeds. It gives whether the bot won,
/// unless it was a draw.
pub fn duel(seed: u64, is_careful: bool) -> Option<bool> {
    let mut game = Game::new(&CLIENT, &setup(seed, 2)).unwrap();
    let mut random = Rng::with_seed(seed);
    let mut bot = bot(seed);
    let seat = (seed / 12 % 2) as usize;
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
struct Wire<T> {
    /// Each message, after the tick at which it is due.
    in_transit: VecDeque<(u32, T)>,
}

impl<T> Wire<T> {
    fn new() -> Self {
        Self {
            in_transit: VecDeque::new(),
        }
    }

    fn is_empty(&self) -> bool {
        self.in_transit.is_empty()
    }

    fn send(&mut self, message: T, now: u32, random: &mut Rng) {
        let due = now + random.u32(..=12);
        self.in_transit.push_back((due, message));
    }

    fn receive(&mut self, now: u32) -> Option<T> {
        let (due, _) = self.in_transit.front()?;
        if *due > now {
            return None;
        }
        let (_, message) = self.in_transit.pop_front()?;
        Some(message)
    }
}

/// A human's client, and its wires to and from the server.
struct Peer {
    seat: usize,
    prediction: Prediction,
    actions: Wire<Action>,
    /// Each as a tick and the checksum of the game at that tick.
    checksums: Wire<(u32, u32)>,
    /// Each as the actions of all seats in one tick.
    confirmations: Wire<Vec<Action>>,
}

impl Peer {
    fn new(setup: &Setup, seat: usize) -> Self {
        Self {
            seat,
            prediction: Prediction::new(Game::new(&CLIENT, setup).unwrap(), seat),
            actions: Wire::new(),
            checksums: Wire::new(),
            confirmations: Wire::new(),
        }
    }

    /// The client's side of a tick: it applies the confirmations that have arrived, and then acts.
    fn play(
        &mut self,
        now: u32,
        tamper: &impl Fn(usize, &mut Game),
        random: &mut Rng,
        report: &mut Report,
    ) {
        while let Some(actions) = self.confirmations.receive(now) {
            tamper(self.seat, &mut self.prediction.confirmed);
            let predicted_before = self.prediction.predicted.clone();
            let checksum = self.prediction.confirm(&actions);
            if self.prediction.predicted != predicted_before {
                report.rollbacks += 1;
            }
            let tick = self.prediction.confirmed.tick;
            self.checksums.send((tick, checksum), now, random);
        }
        if self.prediction.can_run_ahead() {
            let action = wander(&self.prediction.predicted, self.seat, true, random);
            self.prediction.act(action);
            self.actions.send(action, now, random);
        }
    }

    /// Gives the referee the actions and the checksums that have reached the server.
    fn deliver(&mut self, now: u32, referee: &mut Referee, report: &mut Report) {
        while let Some(action) = self.actions.receive(now) {
            referee.submit(self.seat, action);
        }
        while let Some((tick, checksum)) = self.checksums.receive(now) {
            if referee.is_first_divergence(self.seat, tick, checksum) {
                report.divergences.push((self.seat, tick));
            }
        }
    }

    /// Whether no confirmation or checksum is on its way.
    fn is_quiet(&self) -> bool {
        self.checksums.is_empty() && self.confirmations.is_empty()
    }
}

/// A referee for a match in which humans take the first seats, and bots the others.
fn referee(setup: &Setup, humans: usize) -> Referee {
    let mut seats = Vec::new();
    for seat in 0..setup.players {
        if seat < humans {
            seats.push(Seat::human());
        } else {
            seats.push(Seat::Bot(bot(setup.seed)));
        }
    }
    let data = Tables::new(SERVER.pack().clone()).unwrap();
    let game = Game::new(&data, setup).unwrap();
    let kept_sums = SERVER.rules().single().unwrap().lobby().kept_sums();
    Referee::new(game, seats, kept_sums.into())
}

/// A match of 2 to 4 over slow wires, with a bot in some. `tamper` can change a seat's confirmed
/// game before a tick.
pub fn networked(seed: u64, tamper: impl Fn(usize, &mut Game)) -> Report {
    let mut random = Rng::with_seed(seed);
    let setup = setup(seed, random.usize(2..=4));
    let humans = setup.players - random.usize(..=1);
    let mut referee = referee(&setup, humans);
    let mut peers: Vec<_> = (0..humans).map(|seat| Peer::new(&setup, seat)).collect();
    let mut report = Report::default();

    for now in 0.. {
        for peer in &mut peers {
            peer.play(now, &tamper, &mut random, &mut report);
            peer.deliver(now, &mut referee, &mut report);
        }
        while let Some(actions) = referee.confirm().unwrap() {
            for peer in &mut peers {
                peer.confirmations.send(actions.clone(), now, &mut random);
            }
        }
        let has_ended = referee.game.is_over() || !report.divergences.is_empty();
        if has_ended && peers.iter().all(Peer::is_quiet) {
            break;
        }
    }
    if report.divergences.is_empty() {
        for peer in &peers {
            assert_eq!(peer.prediction.confirmed, referee.game);
        }
    }
    report.ticks = referee.game.tick;
    report
}
