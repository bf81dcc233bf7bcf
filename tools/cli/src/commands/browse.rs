use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use lorepack::Pack;
use lorepack_browse::{Problem, Server, Stage};
use lorepack_compiler::{Compiled, Diagnostic};

use crate::browser;
use crate::compilation::TargetOption;
use crate::failure::Failure;
use crate::output::messages;
use crate::source::{Source, in_memory};

/// The first that is free. With a usual port, an address works for a colleague who browses the same pack.
const USUAL_PORTS: [u16; 3] = [5673, 5674, 5675];
/// Between two looks at a pack's folder.
const PAUSE: Duration = Duration::from_millis(300);

/// Show a pack in the browser, until interrupted
///
/// Given a manifest, it compiles again whenever a source is saved, and shows the problems in the page. Only a
/// browser on this machine that was given the printed address can read the pack.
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
        let stage = Stage::default();
        let server = match self.port {
            Some(port) => Server::bind(port),
            None => USUAL_PORTS
                .into_iter()
                .find_map(|port| Server::bind(port).ok())
                .map_or_else(|| Server::bind(0), Ok),
        };
        let (address, server) = (server.and_then(|server| Ok((server.address()?, server))))
            .map_err(|error| Failure::Other(format!("cannot listen on that port: {error}")))?;
        match source {
            Source::Built(folder) => follow_folder(folder, &stage)?,
            Source::Manifest(path, target) => {
                let compiler = target.compiler(path);
                let stage = stage.clone();
                thread::spawn(move || {
                    compiler
                        .watch()
                        .for_each(|outcome| show_build(outcome, &stage))
                });
            }
        }
        messages::success("browsing", &format!("at {address} (Ctrl-C stops)"));
        if !self.no_open && io::stderr().is_terminal() && browser::open(&address).is_err() {
            messages::note("no browser could be started, so open that address in one");
        }
        server
            .serve(stage)
            .map_err(|error| Failure::Other(format!("cannot serve the page: {error}")))
    }
}

/// The files are copied, since this runs for long, and someone may well overwrite them in place.
fn follow_folder(folder: &Path, stage: &Stage) -> Result<(), Failure> {
    stage.show(Pack::read(folder)?, Vec::new());
    let (folder, stage) = (folder.to_owned(), stage.clone());
    thread::spawn(move || {
        loop {
            thread::sleep(PAUSE);
            if stage.is_outdated() {
                show(Pack::read(&folder), Vec::new(), &stage);
            }
        }
    });
    Ok(())
}

fn show_build(outcome: Result<Compiled, lorepack_compiler::Failure>, stage: &Stage) {
    match outcome {
        Ok(Compiled {
            pack,
            diagnostics,
            tables,
            ..
        }) => {
            messages::diagnostics(&diagnostics);
            messages::success(
                "compiled",
                &messages::summary(&tables, pack.languages.len()),
            );
            show(in_memory(pack), problems(&diagnostics), stage);
        }
        Err(failure) => {
            stage.fail(problems(&failure.diagnostics));
            Failure::from(failure).report();
        }
    }
}

fn show(pack: lorepack::Result<Pack>, problems: Vec<Problem>, stage: &Stage) {
    match pack {
        Ok(pack) => stage.show(pack, problems),
        Err(error) => stage.fail(vec![Problem::from(&error)]),
    }
}

fn problems(diagnostics: &[Diagnostic]) -> Vec<Problem> {
    let problem = |it: &Diagnostic| Problem {
        severity: it.severity.to_string(),
        place: it
            .location
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default(),
        message: [vec![it.message.clone()], it.details()].concat().join("\n"),
        count: 1 + it.repeats.len(),
    };
    diagnostics.iter().map(problem).collect()
}
