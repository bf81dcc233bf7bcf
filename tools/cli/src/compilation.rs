//! Runs the compiler for a command.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lorepack_compiler::{Compiled, Compiler};

use crate::failure::Failure;
use crate::output::{Format, diagnostics, messages, printable};

/// A build shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct ManifestArgument {
    /// The manifest, or the folder that holds lorepack.toml
    #[arg(default_value = ".")]
    pub manifest: PathBuf,
}

#[derive(clap::Args)]
pub struct CompileOptions {
    #[command(flatten)]
    source: ManifestArgument,
    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the problems; all but table go to standard output
    #[arg(long, default_value = "table")]
    format: Format,
}

impl CompileOptions {
    /// Compiles, and prints the diagnostics.
    pub fn compile(&self) -> Result<Compiled, Failure> {
        let compiler = Compiler::new(&self.source.manifest).deny_warnings(self.deny_warnings);
        match with_progress(compiler, Compiler::compile) {
            Ok(compiled) => match diagnostics::print(&compiled.diagnostics, self.format) {
                Err(failure) if !failure.is_closed_pipe() => Err(failure),
                _ => Ok(compiled),
            },
            Err(failure) => {
                // The status must tell of the errors, even if they cannot be printed.
                let _ = diagnostics::print(&failure.diagnostics, self.format);
                messages::failed_compilation(&failure.diagnostics);
                Err(Failure::Reported)
            }
        }
    }
}

/// Gives `compiler` to `work`, with a progress bar if that takes long and someone is watching.
pub fn with_progress<'a, T>(compiler: Compiler<'a>, work: impl FnOnce(&Compiler<'a>) -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} [{bar:30}] {pos}/{len} {wide_msg}").expect("a valid template");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
    let shown = bar.clone();
    let compiler = compiler.on_progress(move |progress| {
        shown.set_length(progress.total as u64);
        shown.set_position(progress.done as u64);
        shown.set_message(printable(progress.subject).into_owned());
    });
    let (finished, waiting) = mpsc::channel::<()>();
    let outcome = std::thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            if waiting.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
        let _finished = finished;
        work(&compiler)
    });
    bar.finish_and_clear();
    outcome
}
