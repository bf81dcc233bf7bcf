//! The server: a thread listens to each connection, and one runs the lobby and all the matches.

mod bout;
mod ledger;
mod lobby;
mod referee;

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
const PULSE: Duration = Duration::from_millis(20);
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
    // Setting the clock must not make anyone late.
    let (mut streams, opening, start) = (
        HashMap::new(),
        SystemTime::UNIX_EPOCH.elapsed()?,
        Instant::now(),
    );
    loop {
        lobby.update(opening + start.elapsed())?;
        lobby
            .notices
            .drain(..)
            .try_for_each(|notice| notices.send(notice))?;
        for (guest, message) in lobby.outbox.drain(..) {
            if let Some(stream) = streams
                .get(&guest)
                .filter(|stream| send(stream, &message).is_err())
            {
                // That ends its thread, which reports it gone.
                let _ = stream.shutdown(Shutdown::Both);
            }
        }
        for (guest, event) in events
            .recv_timeout(PULSE)
            .into_iter()
            .chain(events.try_iter().take(BACKLOG))
        {
            match event {
                Event::Arrived(stream) => drop(streams.insert(guest, stream)),
                Event::Said(message) => lobby.hear(guest, message)?,
                Event::Gone => lobby
                    .hang_up(guest)
                    .map(|()| drop(streams.remove(&guest)))?,
            }
        }
    }
}

fn millis(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

fn listen(guest: Guest, stream: TcpStream, events: &SyncSender<(Guest, Event)>) -> io::Result<()> {
    stream
        .set_nodelay(true)
        .and_then(|()| stream.set_write_timeout(Some(PULSE)))?;
    let all = [Event::Arrived(stream.try_clone()?)]
        .into_iter()
        .chain(receive(stream).map(Event::Said));
    all.chain([Event::Gone])
        .try_for_each(|event| events.send((guest, event)))
        .map_err(io::Error::other)
}
