//! The client: what it knows, and what keys and messages do to that. It has no terminal and no
//! socket of its own.

mod field;
mod lobby;
mod prediction;

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;
use lorepack::Argument;
pub use prediction::Prediction;
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;

use crate::data::{Label, Tables};
use crate::game::{Action, Game, MOST_PLAYERS, playable};
use crate::protocol::{Entrant, Profile, ToClient, ToServer};

/// Terminals repeat a key that is held, and its repeats must not pile up.
const MOST_QUEUED_KEYS: usize = 2;

pub struct Client {
    /// The messages that are still to be sent.
    pub outbox: Vec<ToServer>,
    pub stage: Stage,
    /// The last thing that the player should know.
    pub notice: String,
    /// What is wrong with the data, which the lobby shows until it is fixed.
    pub data_error: String,
    data: Tables,
    profile: Profile,
    /// How many players the next match should have, bots included.
    players: usize,
    search_text: String,
}

pub enum Stage {
    Lobby,
    Waiting,
    Offered,
    Playing(Box<Playing>),
    Quit,
}

pub struct Playing {
    pub prediction: Prediction,
    arena: String,
    entrants: Vec<Entrant>,
    /// The actions that were pressed, and wait for the player to be ready.
    pressed: VecDeque<Action>,
}

impl Client {
    pub fn new(data: Tables, name: &str) -> Self {
        let hello = ToServer::Hello {
            name: name.to_owned(),
        };
        Self {
            outbox: vec![hello],
            stage: Stage::Lobby,
            notice: String::new(),
            data_error: String::new(),
            data,
            profile: Profile::default(),
            players: 2,
            search_text: String::new(),
        }
    }

    pub fn tick_length(&self) -> Result<Duration> {
        let play = self.data.rules().single()?.play();
        Ok(Duration::from_millis(play.tick_ms().into()))
    }

    /// In the lobby, a tick looks for new data. In a match, it plays and sends our next action.
    pub fn tick(&mut self) {
        match &mut self.stage {
            Stage::Lobby => match self.newer_data() {
                Ok(Some(data)) => self.data = data,
                Ok(None) => {}
                Err(error) => self.notice = error.to_string(),
            },
            Stage::Playing(playing) if playing.prediction.can_run_ahead() => {
                let action = playing.next_action();
                playing.prediction.act(action);
                self.outbox.push(ToServer::Act(action));
            }
            _ => {}
        }
    }

    pub fn press(&mut self, key: KeyCode) -> Result<()> {
        match (&mut self.stage, key) {
            (Stage::Lobby, KeyCode::Esc) if self.search_text.is_empty() => self.stage = Stage::Quit,
            (Stage::Lobby, KeyCode::Esc) => self.search_text.clear(),
            (Stage::Lobby, KeyCode::Left) => self.players = (self.players - 1).max(2),
            (Stage::Lobby, KeyCode::Right) => self.players = (self.players + 1).min(MOST_PLAYERS),
            (Stage::Lobby, KeyCode::Tab) => match self.data.with_language(&self.next_language()?) {
                Ok(data) => self.data = data,
                Err(error) => self.notice = error.to_string(),
            },
            (Stage::Lobby, KeyCode::Enter) => {
                self.outbox.push(ToServer::Join {
                    players: self.players,
                    fingerprints: self.data.pack().fingerprints()?,
                });
                self.enter(Stage::Waiting, Label::Waiting, &[])?;
            }
            (Stage::Offered, KeyCode::Enter) => {
                self.outbox.push(ToServer::Accept);
                self.enter(Stage::Waiting, Label::Accepted, &[])?;
            }
            (Stage::Playing(playing), KeyCode::Enter | KeyCode::Esc)
                if playing.prediction.confirmed.is_over() =>
            {
                self.return_to_lobby();
            }
            (_, KeyCode::Esc) => {
                self.outbox.push(ToServer::Leave);
                self.return_to_lobby();
            }
            (Stage::Playing(playing), key) => playing.press(key),
            (_, KeyCode::Char(letter)) => self.search_text.push(letter),
            (_, KeyCode::Backspace) => {
                self.search_text.pop();
            }
            _ => {}
        }
        Ok(())
    }

    /// Handles a message from the server.
    pub fn hear(&mut self, message: ToClient) -> Result<()> {
        match (message, &mut self.stage) {
            (ToClient::Profile(profile), _) => {
                let lost = self.profile.karma.saturating_sub(profile.karma);
                if lost > 0 {
                    self.show_notice(Label::Fined, &[("karma", lost.into())])?;
                }
                self.profile = profile;
            }
            (ToClient::Banned { seconds }, _) => {
                self.enter(Stage::Lobby, Label::Banned, &[("seconds", seconds.into())])?
            }
            (ToClient::OtherRules { tables }, _) => {
                let names = tables.join(", ");
                let arguments = [
                    ("n", tables.len().into()),
                    ("tables", names.as_str().into()),
                ];
                self.enter(Stage::Lobby, Label::OtherRules, &arguments)?
            }
            (ToClient::Missed, _) => self.enter(Stage::Lobby, Label::Missed, &[])?,
            (ToClient::Dropped, _) => self.enter(Stage::Lobby, Label::Dropped, &[])?,
            (ToClient::Diverged { tick }, _) => {
                self.show_notice(Label::Diverged, &[("tick", tick.into())])?
            }
            (ToClient::Offer { seconds }, Stage::Waiting) => {
                self.enter(Stage::Offered, Label::Offer, &[("seconds", seconds.into())])?
            }
            (
                ToClient::Start {
                    setup,
                    seat,
                    entrants,
                },
                Stage::Waiting,
            ) => {
                let prediction = Prediction::new(Game::new(&self.data, &setup)?, seat);
                let playing = Playing {
                    prediction,
                    arena: setup.arena,
                    entrants,
                    pressed: VecDeque::new(),
                };
                self.stage = Stage::Playing(Box::new(playing));
                self.notice.clear();
            }
            (ToClient::Confirmed(actions), Stage::Playing(playing)) => {
                let sum = playing.prediction.confirm(&actions);
                self.outbox.push(ToServer::Sum {
                    tick: playing.prediction.confirmed.tick,
                    sum,
                });
                if playing.prediction.confirmed.is_over() {
                    self.outbox.push(ToServer::Leave);
                }
            }
            // The server sent this before it learnt that we had left.
            _ => {}
        }
        Ok(())
    }

    pub fn draw(&self, frame: &mut Frame<'_>) -> Result<()> {
        if let Stage::Playing(playing) = &self.stage {
            field::draw(self, playing, frame)
        } else {
            lobby::draw(self, frame)
        }
    }

    fn newer_data(&self) -> Result<Option<Tables>> {
        self.data.newer()?.map(playable).transpose()
    }

    fn phrase(&self, label: Label) -> lorepack::Result<&str> {
        self.data.phrase().require(label)?.text()
    }

    fn format(&self, label: Label, arguments: &[(&str, Argument<'_>)]) -> lorepack::Result<String> {
        self.data
            .phrase()
            .require(label)?
            .text_message()?
            .format(arguments)
    }

    fn show_notice(&mut self, label: Label, arguments: &[(&str, Argument<'_>)]) -> Result<()> {
        self.notice = self.format(label, arguments)?;
        Ok(())
    }

    /// Moves to `stage`, and shows a notice.
    fn enter(
        &mut self,
        stage: Stage,
        notice: Label,
        arguments: &[(&str, Argument<'_>)],
    ) -> Result<()> {
        self.show_notice(notice, arguments)?;
        self.stage = stage;
        Ok(())
    }

    fn return_to_lobby(&mut self) {
        self.stage = Stage::Lobby;
        self.notice.clear();
    }

    fn next_language(&self) -> Result<String> {
        let pack = self.data.pack();
        let mut tags = pack.languages()?;
        if tags.is_empty() {
            return Ok(String::new());
        }
        let current = tags
            .iter()
            .position(|tag| Some(tag.as_str()) == pack.language())
            .unwrap_or(0);
        Ok(tags.remove((current + 1) % tags.len()))
    }
}

impl Playing {
    /// Takes the oldest action that was pressed, if the player is ready to act.
    fn next_action(&mut self) -> Action {
        let player = &self.prediction.predicted.players[self.prediction.seat];
        if !player.is_ready() {
            return Action::Wait;
        }
        self.pressed.pop_front().unwrap_or_default()
    }

    fn press(&mut self, key: KeyCode) {
        let action = match key {
            KeyCode::Up => Action::Up,
            KeyCode::Down => Action::Down,
            KeyCode::Left => Action::Left,
            KeyCode::Right => Action::Right,
            KeyCode::Char(' ') => Action::Bomb,
            _ => return,
        };
        if self.pressed.back() != Some(&action) {
            self.pressed.truncate(MOST_QUEUED_KEYS - 1);
            self.pressed.push_back(action);
        }
    }
}
