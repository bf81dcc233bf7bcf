//! The command, and the loop that joins a client to its terminal and its socket.

use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use arena::client::{Client, Stage};
use arena::data::{Tables, build_and_watch};
use arena::game::playable;
use arena::protocol::{receive, send};
use arena::server::{Lobby, serve};
use clap::{Parser, ValueEnum};
use lorepack::Pack;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};

/// A last-one-standing bomb game for 2 to 4 players
#[derive(Parser)]
struct Options {
    #[arg(default_value = "solo")]
    role: Role,
    /// Where to serve, or whom to join
    #[arg(long, default_value = "127.0.0.1:7878")]
    address: String,
    /// The name under which your karma is kept
    #[arg(long, default_value = "Player")]
    name: String,
    /// The locale to start in [default: the system's]
    #[arg(long)]
    lang: Option<String>,
    /// The folder of the game's manifest. Edits there count from the next match.
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/data"), hide_default_value = true)]
    data: PathBuf,
    /// The folder for the packs and the ledger [default: `home`, beside `data`]
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/home"), hide_default_value = true)]
    home: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Role {
    /// Play against bots, on a server of your own
    Solo,
    /// Run a server for others to join
    Serve,
    /// Play on a server that is already running
    Join,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (notify, notices) = mpsc::channel();
    let address = match options.role {
        Role::Solo => {
            let (address, _server) = start_server(&options, "127.0.0.1:0", &notify)?;
            address
        }
        Role::Join => options.address.clone(),
        Role::Serve => {
            let (address, server) = start_server(&options, &options.address, &notify)?;
            eprintln!("serving at {address}");
            thread::spawn(move || print_notices(notices.iter()));
            return server.join().expect("the server does not panic");
        }
    };
    let pack = build_and_watch(&options.data, "client", &options.home, notify)?;
    let locales = options.lang.into_iter().chain(sys_locale::get_locales());
    let pack = Pack::open(pack)?.with_closest_language(locales)?;
    let client = Client::new(playable(Tables::new(pack)?)?, &options.name);
    let stream = TcpStream::connect(&address)
        .with_context(|| format!("cannot reach a server at {address}"))?;
    let outcome = ratatui::try_init()
        .context("the game needs a terminal")
        .and_then(|mut terminal| play(&mut terminal, client, &stream, &notices));
    ratatui::restore();
    print_notices(notices.try_iter());
    outcome
}

/// An empty notice only says that a build succeeded, so it is not printed.
fn print_notices(notices: impl Iterator<Item = String>) {
    for notice in notices {
        if !notice.is_empty() {
            eprintln!("{notice}");
        }
    }
}

/// Starts a server on a thread of its own, and returns its address and that thread.
fn start_server(
    options: &Options,
    address: &str,
    notify: &Sender<String>,
) -> Result<(String, thread::JoinHandle<Result<()>>)> {
    let pack = build_and_watch(&options.data, "server", &options.home, notify.clone())?;
    let lobby = Lobby::open(
        &pack,
        &options.home.join("ledger.json"),
        fastrand::Rng::new(),
    )?;
    let listener =
        TcpListener::bind(address).with_context(|| format!("cannot serve at {address}"))?;
    let address = listener.local_addr()?.to_string();
    let notify = notify.clone();
    let server = thread::spawn(move || {
        let outcome = serve(listener, lobby, &notify);
        if let Err(error) = &outcome {
            let _ = notify.send(format!("{error:#}"));
        }
        outcome
    });
    Ok((address, server))
}

/// Runs the client until the player quits or the server goes away.
fn play(
    terminal: &mut DefaultTerminal,
    mut client: Client,
    stream: &TcpStream,
    notices: &Receiver<String>,
) -> Result<()> {
    let (sender, messages) = mpsc::channel();
    let incoming = stream.try_clone()?;
    thread::spawn(move || {
        for message in receive(incoming) {
            if sender.send(message).is_err() {
                break;
            }
        }
    });
    stream.set_nodelay(true)?;
    let mut next_tick = Instant::now();
    while !matches!(client.stage, Stage::Quit) {
        loop {
            match messages.try_recv() {
                Ok(message) => client.hear(message)?,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => bail!("the server has gone"),
            }
        }
        if let Some(latest) = notices.try_iter().last() {
            client.data_error = latest;
        }
        if Instant::now() >= next_tick {
            next_tick = Instant::now().max(next_tick + client.tick_length()?);
            client.tick();
        }
        for message in client.outbox.drain(..) {
            send(stream, &message).context("the server has gone")?;
        }
        terminal.try_draw(|frame| client.draw(frame).map_err(std::io::Error::other))?;
        if event::poll(next_tick.saturating_duration_since(Instant::now()))?
            && let Some(key) = event::read()?.as_key_press_event()
        {
            if key.modifiers == KeyModifiers::CONTROL && key.code == KeyCode::Char('c') {
                break;
            }
            client.press(key.code)?;
        }
    }
    // The server hangs up once it has settled our karma. In solo, it would otherwise end with us
    // before that.
    stream.shutdown(Shutdown::Write)?;
    while messages.recv_timeout(Duration::from_secs(1)).is_ok() {}
    Ok(())
}
