//! Runs the compiler for a command.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lorepack_compiler::{Compiler, Diagnostic, Progress};

use crate::failure::Failure;
use crate::output::{Format, diagnostics, messages, printable};

/// A build shorter than this shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct ManifestArgument {
    /// The manifest, or the folder that holds lorepack.toml
    #[arg(default_value = ".")]
    pub manifest: PathBuf,
}

#[derive(Clone, clap::Args)]
pub struct TargetOption {
    /// Which of a manifest's targets to compile
    #[arg(long, value_name = "NAME")]
    pub target: Option<String>,
}

impl TargetOption {
    pub fn compiler(&self, manifest: &Path) -> Compiler<'static> {
        let compiler = Compiler::new(manifest);
        match &self.target {
            Some(name) => compiler.target(name),
            None => compiler,
        }
    }
}

#[derive(clap::Args)]
pub struct CompileOptions {
    #[command(flatten)]
    source: ManifestArgument,
    #[command(flatten)]
    target: TargetOption,
    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the problems; all but table go to standard output
    #[arg(long, default_value = "table")]
    format: Format,
}

impl CompileOptions {
    pub fn compiler(&self) -> Compiler<'static> {
        self.target
            .compiler(&self.source.manifest)
            .deny_warnings(self.deny_warnings)
    }

    /// Prints the diagnostics of a compilation. If it succeeded, `diagnostics_of` takes them from
    /// its result.
    pub fn report<T>(
        &self,
        outcome: Result<T, lorepack_compiler::Failure>,
        diagnostics_of: impl Fn(&T) -> &[Diagnostic],
    ) -> Result<T, Failure> {
        match outcome {
            Ok(compiled) => match diagnostics::print(diagnostics_of(&compiled), self.format) {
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

/// Calls `work` with `compiler`. If that takes long and standard error is a terminal, a progress
/// bar is shown meanwhile.
pub fn with_progress<'a, T>(compiler: Compiler<'a>, work: impl FnOnce(&Compiler<'a>) -> T) -> T {
    with_progress_bar(|on_progress| work(&compiler.on_progress(on_progress)))
}

/// What moves a progress bar.
type OnProgress = Box<dyn Fn(Progress<'_>) + Send + Sync>;

/// Runs `work`, and shows the progress that it reports if it takes long.
pub fn with_progress_bar<T>(work: impl FnOnce(OnProgress) -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} [{bar:30}] {pos}/{len} {wide_msg}")
        .expect("a valid template");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
    let callback_bar = bar.clone();
    let on_progress: OnProgress = Box::new(move |progress| {
        callback_bar.set_length(progress.total as u64);
        callback_bar.set_position(progress.done as u64);
        callback_bar.set_message(printable(progress.subject).into_owned());
    });

    let outcome = std::thread::scope(|scope| {
        // Nothing is ever sent. The sender is dropped when the work ends, which wakes the thread.
        let (_sender, receiver) = mpsc::channel::<()>();
        let bar = &bar;
        scope.spawn(move || {
            if receiver.recv_timeout(PROGRESS_DELAY) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
        work(on_progress)
    });
    bar.finish_and_clear();
    outcome
}
