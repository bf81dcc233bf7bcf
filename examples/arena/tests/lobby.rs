//! Clients and a lobby, on a clock of the test's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use arena::client::{Client, Stage};
use arena::data::Tables;
use arena::server::Lobby;
use fastrand::Rng;
use lorepack_compiler::Compiler;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode::{self, Char, Enter, Esc, Right, Tab};
use tempfile::TempDir;

struct World {
    home: TempDir,
    lobby: Lobby,
    clients: Vec<Client>,
    now: Duration,
}

/// Builds a target's pack from the sources in `home`, and gives its folder.
fn build(home: &Path, target: &str) -> PathBuf {
    let folder = home.join(target);
    let compiled = Compiler::new(home).target(target).compile().unwrap();
    compiled.pack.write(&folder).unwrap();
    folder
}

impl World {
    fn new(names: &[&str]) -> Self {
        let home = TempDir::new().unwrap();
        for file in fs::read_dir("data").unwrap().map(Result::unwrap) {
            fs::copy(file.path(), home.path().join(file.file_name())).unwrap();
        }
        Self::start(home, names, Duration::from_secs(1_000_000))
    }

    fn start(home: TempDir, names: &[&str], now: Duration) -> Self {
        let server_pack = build(home.path(), "server");
        let ledger = home.path().join("ledger.json");
        let lobby = Lobby::open(&server_pack, &ledger, Rng::with_seed(1)).unwrap();
        let mut clients = Vec::new();
        for name in names {
            let data = Tables::open(build(home.path(), "client")).unwrap();
            clients.push(Client::new(data, name));
        }
        let mut world = Self {
            home,
            lobby,
            clients,
            now,
        };
        world.pass(0.1);
        world
    }

    /// Lets time pass in ticks of 50 ms, and delivers the messages of each tick.
    fn pass(&mut self, seconds: f32) {
        for _ in 0..(seconds * 20.0) as u32 {
            self.now += Duration::from_millis(50);
            self.lobby.update(self.now).unwrap();
            for (client, guest) in self.clients.iter_mut().zip(0..) {
                client.tick();
                for message in client.outbox.drain(..) {
                    self.lobby.hear(guest, message).unwrap();
                }
            }
            for (guest, message) in self.lobby.outbox.drain(..) {
                if let Some(client) = self.clients.get_mut(guest as usize) {
                    client.hear(message).unwrap();
                }
            }
        }
    }

    /// Everyone presses a key, and then time passes.
    fn press(&mut self, key: KeyCode, seconds: f32) {
        for client in &mut self.clients {
            client.press(key).unwrap();
        }
        self.pass(seconds);
    }

    fn type_text(&mut self, text: &str) {
        for letter in text.chars() {
            self.press(Char(letter), 0.0);
        }
    }

    fn begin_match(&mut self) {
        self.press(Enter, 2.5);
        self.press(Enter, 0.5);
        assert!(
            matches!(self.clients[0].stage, Stage::Playing(_)),
            "{}",
            self.screen()
        );
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let path = self.home.path().join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
    }

    fn karma(&self, name: &str) -> u8 {
        self.lobby.ledger.profiles[name].karma
    }

    fn screen(&self) -> String {
        let mut terminal = Terminal::new(TestBackend::new(90, 24)).unwrap();
        terminal
            .draw(|frame| self.clients[0].draw(frame).unwrap())
            .unwrap();
        terminal.backend().to_string()
    }

    #[track_caller]
    fn assert_shows(&self, text: &str) {
        assert!(self.screen().contains(text), "{text}\n{}", self.screen());
    }
}

#[test]
fn the_lobby_searches_achievements_and_bots_in_both_languages() {
    let mut world = World::new(&["Ann"]);
    world.assert_shows("Hedgehog");
    world.press(Tab, 0.0);
    world.type_text("bouclie");
    world.assert_shows("Hérisson");
    assert!(!world.screen().contains("Castor"));
    world.press(Esc, 0.0);
    world.type_text("epreuve");
    world.assert_shows("À l’épreuve du feu 0/10");
}

#[test]
fn ignoring_throwing_and_leaving_cost_karma_until_a_ban_that_outlasts_the_server() {
    let mut world = World::new(&["Ann"]);
    world.press(Enter, 13.0);
    world.assert_shows("You ignored a match");
    assert_eq!(world.karma("Ann"), 8);

    world.begin_match();
    world.press(Char(' '), 4.0);
    world.assert_shows("You lose");
    world.assert_shows("You lost 3 karma");
    assert_eq!(world.karma("Ann"), 5);
    world.press(Enter, 0.1);

    for karma in [1, 0] {
        world.press(Right, 0.0);
        world.begin_match();
        world.press(Esc, 0.2);
        assert_eq!(world.karma("Ann"), karma);
    }
    let mut world = World::start(world.home, &["Ann"], world.now);
    assert_eq!(world.lobby.ledger.games, [(2, 1), (3, 1), (4, 1)].into());
    world.press(Enter, 0.2);
    world.assert_shows("You are banned for 1");
    world.now += Duration::from_secs(120);
    world.begin_match();
    assert_eq!(world.karma("Ann"), 5);
}

#[test]
fn two_humans_play_each_other_and_one_who_falls_silent_loses() {
    let mut world = World::new(&["Ann", "Bob"]);
    world.begin_match();
    world.assert_shows("Bob");
    world.clients.pop();
    world.pass(6.0);
    world.assert_shows("You win");
    assert_eq!(world.karma("Ann"), 11);
    assert_eq!(world.karma("Bob"), 6);
    assert!(world.lobby.notices.is_empty(), "{:?}", world.lobby.notices);
    world.press(Enter, 0.1);
    world.assert_shows("Last One Standing ✓");
}

#[test]
fn a_divergence_is_reported_on_both_sides() {
    let mut world = World::new(&["Ann"]);
    world.begin_match();
    let Stage::Playing(playing) = &mut world.clients[0].stage else {
        unreachable!()
    };
    playing.prediction.confirmed.players[0].gifts_taken = 9;
    let tick = playing.prediction.confirmed.tick + 1;
    world.pass(1.0);
    assert_eq!(
        world.lobby.notices,
        [format!("Ann diverged at tick {tick}")]
    );
    world.assert_shows(&format!("since tick {tick}."));
}

#[test]
fn new_data_counts_from_the_next_match_and_both_sides_need_it() {
    let mut world = World::new(&["Ann"]);
    let fuse = |world: &World| match &world.clients[0].stage {
        Stage::Playing(playing) => playing.prediction.confirmed.rules.fuse_ticks,
        _ => 0,
    };
    world.begin_match();
    world.edit("rules.toml", "fuse_ticks = 50", "fuse_ticks = 40");
    build(world.home.path(), "client");
    world.pass(0.5);
    assert_eq!(fuse(&world), 50);
    world.press(Esc, 0.2);
    world.press(Enter, 0.2);
    world.assert_shows("in the table rules.");

    // A secret that differs is no obstacle.
    world.edit("rules.toml", "leaving = 4", "leaving = 1");
    build(world.home.path(), "server");
    world.begin_match();
    assert_eq!(fuse(&world), 40);
    world.press(Esc, 0.2);
    assert_eq!(world.karma("Ann"), 5);

    world.edit("arenas.toml", "\"4.xxx#xxx.2\"", "\"4.2\"");
    build(world.home.path(), "server");
    world.begin_match();
    assert_eq!(
        world.lobby.notices,
        ["keeping the old data: the rows of the arena cellar differ in length"]
    );
}

#[test]
fn a_client_keeps_its_data_if_the_new_lacks_a_phrase() {
    let mut world = World::new(&["Ann"]);
    world.edit("texts.csv", "out,out,hors jeu\n", "");
    build(world.home.path(), "client");
    world.pass(0.1);
    world.assert_shows("`phrase` has no record with the key \"out\"");
    world.begin_match();
}
