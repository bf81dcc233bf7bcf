use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use lorepack::Pack;
use lorepack_browse::{FieldCounts, Problem, Report, Server, SharedState, Surveyor, TextFinding};
use lorepack_compiler::texts::{Finding, FindingKind, Tally};
use lorepack_compiler::{Compiled, Compiler, Diagnostic};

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
    let compiler = Arc::new(target.compiler(path));
    // With the build's own compiler, the survey has only the texts of the build's target.
    let survey_compiler = Arc::clone(&compiler);
    let surveyor: Surveyor =
        Arc::new(move || survey(&survey_compiler).map_err(|failure| failure.to_string()));
    let shared_state = shared_state.clone();
    thread::spawn(move || {
        for outcome in compiler.watch() {
            show_build(outcome, &surveyor, &shared_state);
        }
    });
}

/// Shows the pack in `folder`, and reads it again whenever it changes.
///
/// The files are copied rather than mapped, since this runs for long, and someone may well
/// overwrite them in place.
fn watch_folder(folder: &Path, shared_state: &SharedState) -> Result<(), Failure> {
    shared_state.show(Pack::read(folder)?, Vec::new(), None);
    let folder = folder.to_owned();
    let shared_state = shared_state.clone();
    thread::spawn(move || {
        loop {
            thread::sleep(POLL_INTERVAL);
            if shared_state.is_outdated() {
                show(Pack::read(&folder), Vec::new(), None, &shared_state);
            }
        }
    });
    Ok(())
}

fn show_build(
    outcome: Result<Compiled, lorepack_compiler::Failure>,
    surveyor: &Surveyor,
    shared_state: &SharedState,
) {
    match outcome {
        Ok(compiled) => {
            messages::diagnostics(&compiled.diagnostics);
            let summary = messages::summary(&compiled.tables, compiled.pack.languages.len());
            messages::success("compiled", &summary);
            let problems = problems(&compiled.diagnostics);
            let pack = open_in_memory(compiled.pack);
            show(pack, problems, Some(Arc::clone(surveyor)), shared_state);
        }
        Err(failure) => {
            shared_state.fail(problems(&failure.diagnostics));
            Failure::from(failure).report();
        }
    }
}

fn show(
    pack: lorepack::Result<Pack>,
    problems: Vec<Problem>,
    surveyor: Option<Surveyor>,
    shared_state: &SharedState,
) {
    match pack {
        Ok(pack) => shared_state.show(pack, problems, surveyor),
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

/// Reads the sources, and returns what `texts status` counts and lists.
fn survey(compiler: &Compiler<'_>) -> Result<Report, lorepack_compiler::Failure> {
    let survey = compiler.survey_texts()?;
    let mut report = Report::new();
    for tally in survey.tallies(None)? {
        let language = report.entry(tally.language.to_owned()).or_default();
        if tally.table.is_some() {
            language.fields.push(to_field_counts(&tally));
        } else {
            let catalog = tally.catalog.unwrap_or_default().to_owned();
            language.unused.push((catalog, tally.unused));
        }
    }
    for finding in survey.findings(None)? {
        // An unused entry belongs to no target, and can be a former text of one that is not shown.
        if finding.kind == FindingKind::Unused {
            continue;
        }
        let language = report.entry(finding.language.to_owned()).or_default();
        language.findings.push(to_text_finding(finding));
    }
    Ok(report)
}

fn to_field_counts(tally: &Tally<'_>) -> FieldCounts {
    FieldCounts {
        field: field_path(tally.table, tally.field),
        catalog: tally.catalog.map(str::to_owned),
        texts: tally.texts,
        missing: tally.missing,
        fuzzy: tally.fuzzy,
        placeholders: tally.placeholders,
    }
}

fn to_text_finding(finding: Finding<'_>) -> TextFinding {
    let translation = match finding.kind {
        FindingKind::Missing => None,
        _ => Some(finding.translation.to_owned()),
    };
    // The detail of a fuzzy text only repeats its translation.
    let detail = match finding.kind {
        FindingKind::Placeholders => Some(finding.detail),
        _ => None,
    };
    TextFinding {
        kind: finding.kind.name(),
        field: field_path(finding.table, finding.field),
        key: finding.key.unwrap_or_default().to_owned(),
        source: Some(finding.text.to_owned()),
        translation,
        detail,
        place: Some(finding.location.to_string()),
    }
}

fn field_path(table: Option<&str>, field: Option<&str>) -> String {
    format!(
        "{}.{}",
        table.unwrap_or_default(),
        field.unwrap_or_default()
    )
}
