//! What a client and the server say to each other: one line of JSON for each message, over TCP.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use lorepack::Fingerprints;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::game::{Action, Setup};

const LONGEST_LINE: u64 = 1 << 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToServer {
    Hello {
        name: String,
    },
    Join {
        players: usize,
        fingerprints: Fingerprints,
    },
    Accept,
    /// The action for the next tick that the client has not given one for.
    Act(Action),
    /// The client's checksum of the game after a confirmed tick.
    Sum {
        tick: u32,
        sum: u32,
    },
    /// Leaves the queue, an offer or a match. It is also sent when a match is over.
    Leave,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToClient {
    Profile(Profile),
    Banned {
        seconds: u64,
    },
    /// The client's pack differs from the server's in these tables.
    OtherRules {
        tables: Vec<String>,
    },
    /// A match is ready, and the client has this long to accept it.
    Offer {
        seconds: u64,
    },
    /// The offer ran out before the client accepted it.
    Missed,
    Start {
        setup: Setup,
        seat: usize,
        entrants: Vec<Entrant>,
    },
    /// Everyone's actions in the next tick.
    Confirmed(Vec<Action>),
    /// The client's checksum for this tick differs from the server's.
    Diverged {
        tick: u32,
    },
    /// The client kept its match waiting for too long, and was taken out of it.
    Dropped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entrant {
    Human(String),
    /// The bot's key in the bestiary.
    Bot(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub karma: u8,
    /// In seconds since 1970.
    pub banned_until: u64,
    /// The counts that achievements ask for, by the feat's name.
    pub feats: BTreeMap<String, u32>,
}

pub fn send(mut stream: &TcpStream, message: &impl Serialize) -> io::Result<()> {
    let line = serde_json::to_string(message)? + "\n";
    stream.write_all(line.as_bytes())
}

/// The messages that arrive, until the stream ends or has a line that is not a message.
pub fn receive<T: DeserializeOwned>(stream: TcpStream) -> impl Iterator<Item = T> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = String::new();
        stream
            .by_ref()
            .take(LONGEST_LINE)
            .read_line(&mut line)
            .ok()?;
        serde_json::from_str(&line).ok()
    })
}
