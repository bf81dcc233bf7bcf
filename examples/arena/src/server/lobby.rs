//! Who is waiting, who is offered a match, and who is playing. It has no sockets and no clock of its own.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use fastrand::Rng;
use lorepack::Fingerprints;

use super::bout::Bout;
use super::{Ledger, Referee, Seat, millis};
use crate::bot::Bot;
use crate::data::{self, server};
use crate::game::{Game, MOST_PLAYERS, Setup, playable};
use crate::protocol::{Entrant, ToClient, ToServer};

const LONGEST_NAME: usize = 20;

/// A connection's number.
pub type Guest = u64;

pub struct Lobby {
    /// What is to be sent, and what the server's keeper should hear of.
    pub outbox: Vec<(Guest, ToClient)>,
    pub notices: Vec<String>,
    pub ledger: Ledger,
    shared: data::Tables,
    secret: server::Tables,
    random: Rng,
    /// The time since 1970.
    now: Duration,
    names: BTreeMap<Guest, String>,
    queue: Vec<Ticket>,
    matches: Vec<Bout>,
}

struct Ticket {
    guest: Guest,
    /// How many players it wants, bots included. Those with one number are offered a match together.
    players: usize,
    stage: Stage,
    since: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    Offered,
    Accepted,
}

impl Lobby {
    pub fn open(pack: &Path, ledger: &Path, random: Rng) -> Result<Self> {
        let secret = server::Tables::open(pack)?;
        let (outbox, notices, now, names, queue, matches) = Default::default();
        let (shared, ledger) = (
            playable(data::Tables::new(secret.pack().clone())?)?,
            Ledger::load(ledger)?,
        );
        Ok(Self {
            outbox,
            notices,
            ledger,
            shared,
            secret,
            random,
            now,
            names,
            queue,
            matches,
        })
    }

    pub fn hear(&mut self, guest: Guest, message: ToServer) -> Result<()> {
        let ticket = self.queue.iter_mut().find(|ticket| ticket.guest == guest);
        let seat = self
            .matches
            .iter_mut()
            .find_map(|bout| Some((bout.seat_of(guest)?, &mut bout.referee)));
        match (message, self.names.get(&guest), ticket, seat) {
            (ToServer::Hello { name }, None, ..) => {
                self.names.insert(
                    guest,
                    name.chars()
                        .filter(|it| !it.is_control())
                        .take(LONGEST_NAME)
                        .collect(),
                );
                self.send_profile(guest)?;
            }
            (
                ToServer::Join {
                    players: players @ 2..=MOST_PLAYERS,
                    fingerprints,
                },
                Some(_),
                None,
                None,
            ) => {
                self.join(guest, players, &fingerprints)?;
            }
            (ToServer::Accept, _, Some(ticket), _) if ticket.stage == Stage::Offered => {
                ticket.stage = Stage::Accepted
            }
            (ToServer::Act(action), .., Some((seat, referee))) => referee.submit(seat, action),
            (ToServer::Sum { tick, sum }, Some(name), _, Some((seat, referee))) => {
                let has_diverged = referee.is_first_divergence(seat, tick, sum);
                self.notices
                    .extend(has_diverged.then(|| format!("{name} diverged at tick {tick}")));
                self.outbox
                    .extend(has_diverged.then_some((guest, ToClient::Diverged { tick })));
            }
            (ToServer::Leave, Some(_), ..) => self.leave(guest)?,
            // It crossed one of ours on the way.
            _ => {}
        }
        Ok(())
    }

    pub fn hang_up(&mut self, guest: Guest) -> Result<()> {
        self.hear(guest, ToServer::Leave)
            .map(|()| drop(self.names.remove(&guest)))
    }

    /// Does whatever has become possible or due.
    pub fn update(&mut self, now: Duration) -> Result<()> {
        self.now = now;
        (2..=MOST_PLAYERS).try_for_each(|players| self.make_match(players))?;
        let mut silent = Vec::new();
        self.matches
            .retain(|bout| bout.guests.iter().any(Option::is_some));
        for bout in &mut self.matches {
            silent.extend(bout.update(now, &mut self.outbox)?);
        }
        silent.into_iter().try_for_each(|guest| {
            self.leave(guest)
                .map(|()| self.outbox.push((guest, ToClient::Dropped)))
        })
    }

    fn join(&mut self, guest: Guest, players: usize, theirs: &Fingerprints) -> Result<()> {
        if let Err(error) = self.take_new_data() {
            self.notices
                .push(format!("keeping the old data: {error:#}"));
        }
        let profile = self.ledger.profile(
            &self.names[&guest],
            self.secret.rules().single()?.karma(),
            self.now,
        );
        let tables = self.secret.pack().fingerprints()?.differences(theirs);
        if profile.karma == 0 {
            self.outbox.push((
                guest,
                ToClient::Banned {
                    seconds: profile.banned_until - self.now.as_secs(),
                },
            ));
        } else if !tables.is_empty() {
            self.outbox.push((guest, ToClient::OtherRules { tables }));
        } else {
            self.queue.push(Ticket {
                guest,
                players,
                stage: Stage::Waiting,
                since: self.now,
            });
            self.send_profile(guest)?;
        }
        Ok(())
    }

    fn take_new_data(&mut self) -> Result<()> {
        let Some(secret) = self.secret.newer()? else {
            return Ok(());
        };
        let tables = secret
            .pack()
            .fingerprints()?
            .differences(&self.secret.pack().fingerprints()?);
        (self.shared, self.secret) = (playable(data::Tables::new(secret.pack().clone())?)?, secret);
        // Those in the queue were let in under the old rules.
        for ticket in self.queue.extract_if(.., |_| !tables.is_empty()) {
            self.outbox.push((
                ticket.guest,
                ToClient::OtherRules {
                    tables: tables.clone(),
                },
            ));
        }
        Ok(())
    }

    /// Takes the next step toward a match of so many `players`. There is one such offer at a time.
    fn make_match(&mut self, players: usize) -> Result<()> {
        let (rules, now) = (self.secret.rules().single()?.lobby(), self.now);
        let tickets = self
            .queue
            .iter_mut()
            .filter(|ticket| ticket.players == players);
        let (waiting, offered): (Vec<_>, Vec<_>) =
            tickets.partition(|ticket| ticket.stage == Stage::Waiting);
        let Some(since) = offered
            .first()
            .or(waiting.first())
            .map(|ticket| ticket.since)
        else {
            return Ok(());
        };
        let at_stage = |stage| {
            Vec::from_iter(
                offered
                    .iter()
                    .filter(|it| it.stage == stage)
                    .map(|it| it.guest),
            )
        };
        let (undecided, accepted) = (at_stage(Stage::Offered), at_stage(Stage::Accepted));

        if offered.is_empty()
            && (waiting.len() >= players || now >= since + millis(rules.wait_ms()))
        {
            for ticket in waiting.into_iter().take(players) {
                (ticket.stage, ticket.since) = (Stage::Offered, now);
                self.outbox.push((
                    ticket.guest,
                    ToClient::Offer {
                        seconds: millis(rules.offer_ms()).as_secs(),
                    },
                ));
            }
        } else if undecided.is_empty() && !accepted.is_empty() {
            self.queue
                .retain(|ticket| !accepted.contains(&ticket.guest));
            self.start(&accepted, players)?;
        } else if now >= since + millis(rules.offer_ms()) {
            undecided.into_iter().try_for_each(|guest| {
                self.leave(guest)
                    .map(|()| self.outbox.push((guest, ToClient::Missed)))
            })?;
        }
        Ok(())
    }

    fn start(&mut self, humans: &[Guest], players: usize) -> Result<()> {
        let arena = self
            .random
            .choice(self.shared.arena().iter())
            .context("there is no arena")??
            .id()?
            .to_owned();
        let setup = Setup {
            arena,
            players,
            seed: self.random.u64(..),
        };
        let mut bots = self.secret.bot().all().to_vec()?;
        self.random.shuffle(&mut bots);

        let mut entrants = Vec::from_iter(
            humans
                .iter()
                .map(|guest| Entrant::Human(self.names[guest].clone())),
        );
        let mut seats = Vec::from_iter(humans.iter().map(|_| Seat::human()));
        for bot in bots.iter().cycle().take(players - humans.len()) {
            entrants.push(Entrant::Bot(bot.id()?.to_owned()));
            seats.push(Seat::Bot(Bot::new(&self.secret, bot.id()?)));
        }
        let kept_sums = self.secret.rules().single()?.lobby().kept_sums().into();
        let referee = Referee::new(Game::new(&self.shared, &setup)?, seats, kept_sums);
        self.matches.push(Bout {
            referee,
            data: self.secret.clone(),
            guests: humans.iter().copied().map(Some).collect(),
            last_tick: self.now,
        });
        for (seat, &guest) in humans.iter().enumerate() {
            self.outbox.push((
                guest,
                ToClient::Start {
                    setup: setup.clone(),
                    seat,
                    entrants: entrants.clone(),
                },
            ));
        }
        *self.ledger.games.entry(players).or_default() += 1;
        self.ledger.save()
    }

    fn leave(&mut self, guest: Guest) -> Result<()> {
        let (name, rules) = (&self.names[&guest], self.secret.rules().single()?.karma());
        if self
            .queue
            .extract_if(.., |ticket| ticket.guest == guest)
            .any(|ticket| ticket.stage != Stage::Waiting)
        {
            self.ledger.fine(name, rules.ignoring(), rules, self.now);
        } else if let Some((seat, bout)) = self
            .matches
            .iter_mut()
            .find_map(|it| Some((it.seat_of(guest)?, it)))
        {
            self.ledger.settle(
                name,
                &bout.referee.game,
                seat,
                bout.data.rules().single()?.karma(),
                self.now,
            );
            bout.referee.vacate(seat);
            bout.guests[seat] = None;
        } else {
            return Ok(());
        }
        self.send_profile(guest).and_then(|()| self.ledger.save())
    }

    fn send_profile(&mut self, guest: Guest) -> Result<()> {
        let profile = self.ledger.profile(
            &self.names[&guest],
            self.secret.rules().single()?.karma(),
            self.now,
        );
        self.outbox
            .push((guest, ToClient::Profile(profile.clone())));
        Ok(())
    }
}
