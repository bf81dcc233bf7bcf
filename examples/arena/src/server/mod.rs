//! The server: a thread listens to each connection, and one runs the lobby and all the matches.

mod ledger;
mod lobby;
mod referee;
mod session;

use std::collections::HashMap;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender, SyncSender};
use std::time::{Duration, Instant, SystemTime};
use std::{io, thread};

use anyhow::Result;
pub use ledger::Ledger;
pub use lobby::{Guest, Lobby};
pub use referee::{Referee, Seat};

use crate::protocol::{ToServer, receive, send};

/// How often the lobby looks at its timers, and how long a guest who does not read can hold it up.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The most events that can wait for the lobby's thread.
const BACKLOG: usize = 1024;

enum Event {
    Arrived(TcpStream),
    Said(ToServer),
    Gone,
}

/// Runs until the ledger cannot be saved or the pack cannot be read.
pub fn serve(listener: TcpListener, mut lobby: Lobby, notices: &Sender<String>) -> Result<()> {
    let (sender, events) = mpsc::sync_channel(BACKLOG);
    thread::spawn(move || {
        for (stream, guest) in listener.incoming().flatten().zip(0..) {
            let sender = sender.clone();
            thread::spawn(move || listen(guest, stream, &sender));
        }
    });
    let mut streams = HashMap::<Guest, TcpStream>::new();
    // The system's clock is read only once, so that setting it cannot make anyone late.
    let start_since_1970 = SystemTime::UNIX_EPOCH.elapsed()?;
    let start = Instant::now();
    loop {
        lobby.update(start_since_1970 + start.elapsed())?;
        for notice in lobby.notices.drain(..) {
            notices.send(notice)?;
        }
        for (guest, message) in lobby.outbox.drain(..) {
            if let Some(stream) = streams.get(&guest)
                && send(stream, &message).is_err()
            {
                // This ends the guest's thread, which then reports that the guest is gone.
                let _ = stream.shutdown(Shutdown::Both);
            }
        }

        // Wait for one event, and then take those that have queued up behind it.
        let first = events.recv_timeout(POLL_INTERVAL).into_iter();
        for (guest, event) in first.chain(events.try_iter().take(BACKLOG)) {
            match event {
                Event::Arrived(stream) => {
                    streams.insert(guest, stream);
                }
                Event::Said(message) => lobby.hear(guest, message)?,
                Event::Gone => {
                    lobby.hang_up(guest)?;
                    streams.remove(&guest);
                }
            }
        }
    }
}

fn millis(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

/// Passes a guest's messages on to the lobby's thread, until the connection ends.
fn listen(guest: Guest, stream: TcpStream, events: &SyncSender<(Guest, Event)>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(POLL_INTERVAL))?;
    let report = |event| events.send((guest, event)).map_err(io::Error::other);
    report(Event::Arrived(stream.try_clone()?))?;
    for message in receive(stream) {
        report(Event::Said(message))?;
    }
    report(Event::Gone)
}
