//! Compiles a game's tables and translations into a pack, as a `lorepack.toml` describes them.
//!
//! ```no_run
//! let compiled = lorepack_compiler::compile("game/lorepack.toml")?;
//! for warning in &compiled.warnings {
//!     eprintln!("{warning}");
//! }
//! compiled.pack.write("pack")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every source format is read into the same located values, which are then typed and checked in one place, so that
//! each problem has its file, line and column whatever the format.

mod diagnostic;
mod files;
mod manifest;
mod node;
mod report;
mod source;
mod tables;
mod typing;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

pub use diagnostic::{Diagnostic, Failure, Location, Severity};
use lorepack_writer::Builder;
pub use lorepack_writer::{Error as WriteError, PackFiles};
use manifest::Manifest;
use report::Report;

/// The manifest's name in a game's folder.
pub const MANIFEST_FILE: &str = "lorepack.toml";

/// A pack that compiled without errors.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// Its bytes.
    pub pack: PackFiles,
    /// What looked like a mistake, or was left out on request.
    pub warnings: Vec<Diagnostic>,
    /// Each table's name and number of records.
    pub tables: Vec<(String, usize)>,
}

/// How far a compilation has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The number of steps done.
    pub done: usize,
    /// The number of steps in all.
    pub total: usize,
    /// The table or file that the last step was about.
    pub subject: &'a str,
}

/// Compiles the manifest at `path`, or in the folder `path`, in memory. A failure lists every problem found.
pub fn compile(path: impl AsRef<Path>) -> Result<Compiled, Failure> {
    compile_reporting(path, |_| {})
}

/// Like [`compile`], and calls `on_progress` after each step, from any thread.
pub fn compile_reporting(
    path: impl AsRef<Path>,
    on_progress: impl Fn(Progress<'_>) + Sync,
) -> Result<Compiled, Failure> {
    let path = path.as_ref();
    let path: PathBuf = if path.is_dir() { path.join(MANIFEST_FILE) } else { path.to_owned() };
    let mut report = Report::default();
    let built = Manifest::load(&path, &mut report).and_then(|manifest| build(&manifest, &mut report, &on_progress));
    let diagnostics = report.finish();
    match built {
        Some(compiled) => Ok(Compiled { warnings: diagnostics, ..compiled }),
        None => Err(Failure { diagnostics }),
    }
}

/// Gives `None` once it has reported an error.
fn build(manifest: &Manifest, report: &mut Report, on_progress: &(dyn Fn(Progress<'_>) + Sync)) -> Option<Compiled> {
    // Each table is loaded and then typed, and there is a file for the data and one for each language.
    let (done, total) = (AtomicUsize::new(0), 2 * manifest.tables.len() + 1 + manifest.codes.len());
    let step = |subject: &str| on_progress(Progress { done: done.fetch_add(1, Ordering::Relaxed) + 1, total, subject });

    let outcome = Builder::new(manifest.schema.clone()).and_then(|mut builder| {
        let tables = tables::read_all(manifest, &mut builder, report, &step)?;
        if report.has_errors() {
            return Ok(None);
        }
        Ok(Some(Compiled { pack: builder.finish_reporting(&step)?, warnings: Vec::new(), tables }))
    });
    outcome.unwrap_or_else(|error| {
        report.error(manifest.place, error.to_string());
        None
    })
}
