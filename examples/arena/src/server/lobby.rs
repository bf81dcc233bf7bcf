//! Who is waiting, who is offered a match, and who is playing. It has no sockets and no clock of
//! its own.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use fastrand::Rng;
use lorepack::Fingerprints;

use super::session::Session;
use super::{Ledger, Referee, Seat, millis};
use crate::bot::Bot;
use crate::data::{self, server};
use crate::game::{Game, MOST_PLAYERS, Setup, playable};
use crate::protocol::{Entrant, ToClient, ToServer};

const LONGEST_NAME: usize = 20;

/// A connection's number.
pub type Guest = u64;

pub struct Lobby {
    /// The messages that are still to be sent.
    pub outbox: Vec<(Guest, ToClient)>,
    /// What whoever runs the server should be told.
    pub notices: Vec<String>,
    pub ledger: Ledger,
    /// The pack as clients see it.
    shared: data::Tables,
    /// The same pack, with the fields that only the server has.
    secret: server::Tables,
    random: Rng,
    /// The time since 1970.
    now: Duration,
    names: BTreeMap<Guest, String>,
    queue: Vec<Ticket>,
    matches: Vec<Session>,
}

/// A guest's place in the queue.
struct Ticket {
    guest: Guest,
    /// How many players the guest wants, bots included. Guests who want the same number are offered
    /// a match together.
    players: usize,
    state: TicketState,
    /// When the guest joined the queue, or was offered a match if that has happened.
    since: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum TicketState {
    Waiting,
    Offered,
    Accepted,
}

impl Lobby {
    pub fn open(pack: &Path, ledger: &Path, random: Rng) -> Result<Self> {
        let secret = server::Tables::open(pack)?;
        Ok(Self {
            outbox: Vec::new(),
            notices: Vec::new(),
            shared: shared_tables(&secret)?,
            ledger: Ledger::load(ledger)?,
            secret,
            random,
            now: Duration::ZERO,
            names: BTreeMap::new(),
            queue: Vec::new(),
            matches: Vec::new(),
        })
    }

    /// Handles a guest's message. One that does not fit the guest's state is ignored, because it
    /// may have crossed one of ours on the way.
    pub fn hear(&mut self, guest: Guest, message: ToServer) -> Result<()> {
        if !self.names.contains_key(&guest) {
            if let ToServer::Hello { name } = message {
                self.greet(guest, &name)?;
            }
            return Ok(());
        }

        let ticket = self.queue.iter_mut().find(|ticket| ticket.guest == guest);
        let seated = find_seat(&mut self.matches, guest);
        match message {
            ToServer::Hello { .. } => {}
            ToServer::Join {
                players,
                fingerprints,
            } => {
                let is_idle = ticket.is_none() && seated.is_none();
                if is_idle && (2..=MOST_PLAYERS).contains(&players) {
                    self.join(guest, players, &fingerprints)?;
                }
            }
            ToServer::Accept => {
                if let Some(ticket) = ticket
                    && ticket.state == TicketState::Offered
                {
                    ticket.state = TicketState::Accepted;
                }
            }
            ToServer::Act(action) => {
                if let Some((session, seat)) = seated {
                    session.referee.submit(seat, action);
                }
            }
            ToServer::Sum { tick, sum } => {
                if let Some((session, seat)) = seated
                    && session.referee.is_first_divergence(seat, tick, sum)
                {
                    let name = &self.names[&guest];
                    self.notices.push(format!("{name} diverged at tick {tick}"));
                    self.outbox.push((guest, ToClient::Diverged { tick }));
                }
            }
            ToServer::Leave => self.leave(guest)?,
        }
        Ok(())
    }

    pub fn hang_up(&mut self, guest: Guest) -> Result<()> {
        self.hear(guest, ToServer::Leave)?;
        self.names.remove(&guest);
        Ok(())
    }

    /// Makes and starts matches, plays their ticks, and drops the guests who keep one waiting.
    pub fn update(&mut self, now: Duration) -> Result<()> {
        self.now = now;
        for players in 2..=MOST_PLAYERS {
            self.make_match(players)?;
        }
        self.matches
            .retain(|session| session.guests.iter().any(Option::is_some));
        let mut overdue = Vec::new();
        for session in &mut self.matches {
            overdue.extend(session.update(now, &mut self.outbox)?);
        }
        for guest in overdue {
            self.leave(guest)?;
            self.outbox.push((guest, ToClient::Dropped));
        }
        Ok(())
    }

    fn greet(&mut self, guest: Guest, name: &str) -> Result<()> {
        let printable = name.chars().filter(|character| !character.is_control());
        self.names
            .insert(guest, printable.take(LONGEST_NAME).collect());
        self.send_profile(guest)
    }

    fn join(&mut self, guest: Guest, players: usize, theirs: &Fingerprints) -> Result<()> {
        if let Err(error) = self.take_new_data() {
            self.notices
                .push(format!("keeping the old data: {error:#}"));
        }
        let rules = self.secret.rules().single()?.karma();
        let profile = self.ledger.profile(&self.names[&guest], rules, self.now);
        let tables = self.secret.pack().fingerprints()?.differences(theirs);
        if profile.karma == 0 {
            let seconds = profile.banned_until - self.now.as_secs();
            self.outbox.push((guest, ToClient::Banned { seconds }));
        } else if !tables.is_empty() {
            self.outbox.push((guest, ToClient::OtherRules { tables }));
        } else {
            self.queue.push(Ticket {
                guest,
                players,
                state: TicketState::Waiting,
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
        let new_fingerprints = secret.pack().fingerprints()?;
        let changed = new_fingerprints.differences(&self.secret.pack().fingerprints()?);
        self.shared = shared_tables(&secret)?;
        self.secret = secret;
        // The guests in the queue were let in under the old rules.
        if !changed.is_empty() {
            for ticket in self.queue.drain(..) {
                let tables = changed.clone();
                self.outbox
                    .push((ticket.guest, ToClient::OtherRules { tables }));
            }
        }
        Ok(())
    }

    /// Takes the next step toward a match of this many `players`. There is one offer at a time for
    /// each number of players.
    fn make_match(&mut self, players: usize) -> Result<()> {
        let rules = self.secret.rules().single()?.lobby();
        let wait = millis(rules.wait_ms());
        let offer_length = millis(rules.offer_ms());

        let mut waiting = Vec::new();
        let mut undecided = Vec::new();
        let mut accepted = Vec::new();
        let mut offered_at = None;
        for ticket in &mut self.queue {
            if ticket.players != players {
                continue;
            }
            match ticket.state {
                TicketState::Waiting => {
                    waiting.push(ticket);
                    continue;
                }
                TicketState::Offered => undecided.push(ticket.guest),
                TicketState::Accepted => accepted.push(ticket.guest),
            }
            offered_at.get_or_insert(ticket.since);
        }

        let Some(offered_at) = offered_at else {
            // No offer is open. One is made when there are enough guests, or the first has waited
            // long enough for bots to take the other seats.
            let has_waited = waiting
                .first()
                .is_some_and(|first| self.now >= first.since + wait);
            if waiting.len() >= players || has_waited {
                let seconds = offer_length.as_secs();
                for ticket in waiting.into_iter().take(players) {
                    ticket.state = TicketState::Offered;
                    ticket.since = self.now;
                    self.outbox
                        .push((ticket.guest, ToClient::Offer { seconds }));
                }
            }
            return Ok(());
        };
        if undecided.is_empty() {
            self.queue
                .retain(|ticket| !accepted.contains(&ticket.guest));
            self.start(&accepted, players)?;
        } else if self.now >= offered_at + offer_length {
            for guest in undecided {
                self.leave(guest)?;
                self.outbox.push((guest, ToClient::Missed));
            }
        }
        Ok(())
    }

    /// Starts a match in a random arena. Random bots take the seats that the humans leave.
    fn start(&mut self, humans: &[Guest], players: usize) -> Result<()> {
        let arena = self
            .random
            .choice(self.shared.arena().iter())
            .context("there is no arena")??;
        let setup = Setup {
            arena: arena.id()?.to_owned(),
            players,
            seed: self.random.u64(..),
        };
        let mut bots = self.secret.bot().all().to_vec()?;
        self.random.shuffle(&mut bots);

        let mut entrants = Vec::new();
        let mut seats = Vec::new();
        for guest in humans {
            entrants.push(Entrant::Human(self.names[guest].clone()));
            seats.push(Seat::human());
        }
        for bot in bots.iter().cycle().take(players - humans.len()) {
            entrants.push(Entrant::Bot(bot.id()?.to_owned()));
            seats.push(Seat::Bot(Bot::new(&self.secret, bot.id()?)));
        }
        let kept_sums = self.secret.rules().single()?.lobby().kept_sums().into();
        let referee = Referee::new(Game::new(&self.shared, &setup)?, seats, kept_sums);
        self.matches.push(Session {
            referee,
            data: self.secret.clone(),
            guests: humans.iter().copied().map(Some).collect(),
            last_tick: self.now,
        });
        for (seat, &guest) in humans.iter().enumerate() {
            let start = ToClient::Start {
                setup: setup.clone(),
                seat,
                entrants: entrants.clone(),
            };
            self.outbox.push((guest, start));
        }
        *self.ledger.games.entry(players).or_default() += 1;
        self.ledger.save()
    }

    /// Takes a guest out of the queue or a match, and settles the guest's karma.
    fn leave(&mut self, guest: Guest) -> Result<()> {
        let name = &self.names[&guest];
        if let Some(position) = self.queue.iter().position(|ticket| ticket.guest == guest) {
            let ticket = self.queue.remove(position);
            if ticket.state == TicketState::Waiting {
                return Ok(());
            }
            let rules = self.secret.rules().single()?.karma();
            self.ledger.fine(name, rules.ignoring(), rules, self.now);
        } else if let Some((session, seat)) = find_seat(&mut self.matches, guest) {
            let rules = session.data.rules().single()?.karma();
            self.ledger
                .settle(name, &session.referee.game, seat, rules, self.now);
            session.referee.vacate(seat);
            session.guests[seat] = None;
        } else {
            return Ok(());
        }
        self.send_profile(guest)?;
        self.ledger.save()
    }

    fn send_profile(&mut self, guest: Guest) -> Result<()> {
        let rules = self.secret.rules().single()?.karma();
        let profile = self.ledger.profile(&self.names[&guest], rules, self.now);
        self.outbox
            .push((guest, ToClient::Profile(profile.clone())));
        Ok(())
    }
}

/// Opens the server's pack through the client's types, and checks that it can be played.
fn shared_tables(secret: &server::Tables) -> Result<data::Tables> {
    playable(data::Tables::new(secret.pack().clone())?)
}

/// Returns the match that a guest is playing in, and the guest's seat there.
fn find_seat(matches: &mut [Session], guest: Guest) -> Option<(&mut Session, usize)> {
    for session in matches {
        if let Some(seat) = session.seat_of(guest) {
            return Some((session, seat));
        }
    }
    None
}
