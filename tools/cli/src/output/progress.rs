//! A progress bar on standard error, if that is a terminal.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::printable;

/// Work that is shorter than this shows no progress bar.
const DELAY: Duration = Duration::from_millis(300);

pub struct Bar(ProgressBar);

impl Bar {
    pub fn show_compiler(&self, step: lorepack_compiler::Progress<'_>) {
        self.show(step.done, step.total, step.subject);
    }

    pub fn show_launcher(&self, step: lorepack_patch::Progress<'_>) {
        self.show(step.done, step.total, step.file);
    }

    fn show(&self, done: usize, total: usize, subject: &str) {
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
        self.0.set_message(printable(subject).into_owned());
    }
}

/// Runs `work`, and shows the progress that it reports if it takes long.
pub fn with_progress_bar<T>(work: impl FnOnce(Bar) -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} [{bar:30}] {pos}/{len} {wide_msg}")
        .expect("a valid template");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));

    let outcome = std::thread::scope(|scope| {
        // Nothing is ever sent. The sender is dropped when the work ends, which wakes the thread.
        let (_sender, receiver) = mpsc::channel::<()>();
        let bar = &bar;
        let show_if_slow = move || {
            if receiver.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        };
        // Where no thread can be spawned, the work goes on without a bar.
        let _ = std::thread::Builder::new().spawn_scoped(scope, show_if_slow);
        work(Bar(bar.clone()))
    });
    bar.finish_and_clear();
    outcome
}
