use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use lorepack::Pack;
use lorepack_browse::{Problem, Server, SharedState};
use lorepack_compiler::{Compiled, Diagnostic};

use crate::browser;
use crate::compilation::TargetOption;
use crate::failure::Failure;
use crate::output::messages;
use crate::source::{Source, open_in_memory};

/// The first of these that is free is used. With a usual port, an address works for a colleague who
/// browses the same pack.
const USUAL_PORTS: [u16; 3] = [5673, 5674, 5675];
/// How often a pack's folder is checked for a newer pack.
const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// Show a pack in the browser, until interrupted
///
/// Given a manifest, it compiles again whenever a source is saved, and shows the problems in the
/// page. Only a browser on this machine that was given the printed address can read the pack.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack browse testdata/game
  lorepack browse pack --port 0 --no-open")]
pub struct Browse {
    /// A manifest or its folder, or a pack's folder
    #[arg(default_value = ".")]
    pack: PathBuf,
    #[command(flatten)]
    target: TargetOption,
    /// The port to listen on, or 0 for any [default: 5673, if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl Browse {
    pub fn run(self) -> Result<(), Failure> {
        let source = Source::current(&self.pack, &self.target)?;
        let shared_state = SharedState::default();
        let cannot_listen = |error| Failure::Other(format!("cannot listen on that port: {error}"));
        let server = bind_server(self.port).map_err(cannot_listen)?;
        let address = server.address().map_err(cannot_listen)?;
        match source {
            Source::Built(folder) => watch_folder(folder, &shared_state)?,
            Source::Manifest(path, target) => watch_manifest(path, &target, &shared_state),
        }

        messages::success("browsing", &format!("at {address} (Ctrl-C stops)"));
        let should_open = !self.no_open && io::stderr().is_terminal();
        if should_open && browser::open(&address).is_err() {
            messages::note("no browser could be started, so open that address in one");
        }
        server
            .serve(shared_state)
            .map_err(|error| Failure::Other(format!("cannot serve the page: {error}")))
    }
}

fn bind_server(port: Option<u16>) -> io::Result<Server> {
    if let Some(port) = port {
        return Server::bind(port);
    }
    for port in USUAL_PORTS {
        if let Ok(server) = Server::bind(port) {
            return Ok(server);
        }
    }
    Server::bind(0)
}

/// Compiles the manifest in the background, and again whenever a source changes.
fn watch_manifest(path: &Path, target: &TargetOption, shared_state: &SharedState) {
    let compiler = target.compiler(path);
    let shared_state = shared_state.clone();
    thread::spawn(move || {
        for outcome in compiler.watch() {
            show_build(outcome, &shared_state);
        }
    });
}

/// Shows the pack in `folder`, and reads it again whenever it changes.
///
/// The files are copied rather than mapped, since this runs for long, and someone may well
/// overwrite them in place.
fn watch_folder(folder: &Path, shared_state: &SharedState) -> Result<(), Failure> {
    shared_state.show(Pack::read(folder)?, Vec::new());
    let folder = folder.to_owned();
    let shared_state = shared_state.clone();
    thread::spawn(move || {
        loop {
            thread::sleep(POLL_INTERVAL);
            if shared_state.is_outdated() {
                show(Pack::read(&folder), Vec::new(), &shared_state);
            }
        }
    });
    Ok(())
}

fn show_build(outcome: Result<Compiled, lorepack_compiler::Failure>, shared_state: &SharedState) {
    match outcome {
        Ok(compiled) => {
            messages::diagnostics(&compiled.diagnostics);
            let summary = messages::summary(&compiled.tables, compiled.pack.languages.len());
            messages::success("compiled", &summary);
            let problems = problems(&compiled.diagnostics);
            show(open_in_memory(compiled.pack), problems, shared_state);
        }
        Err(failure) => {
            shared_state.fail(problems(&failure.diagnostics));
            Failure::from(failure).report();
        }
    }
}

fn show(pack: lorepack::Result<Pack>, problems: Vec<Problem>, shared_state: &SharedState) {
    match pack {
        Ok(pack) => shared_state.show(pack, problems),
        Err(error) => shared_state.fail(vec![Problem::from(&error)]),
    }
}

fn problems(diagnostics: &[Diagnostic]) -> Vec<Problem> {
    diagnostics.iter().map(to_problem).collect()
}

fn to_problem(diagnostic: &Diagnostic) -> Problem {
    let place = diagnostic.location.as_ref().map(ToString::to_string);
    let mut lines = vec![diagnostic.message.clone()];
    lines.extend(diagnostic.details());
    Problem {
        severity: diagnostic.severity.to_string(),
        place: place.unwrap_or_default(),
        message: lines.join("\n"),
        count: 1 + diagnostic.repeats.len(),
    }
}
