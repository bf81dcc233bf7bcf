//! Compiling again whenever the sources change.

use std::thread;
use std::time::{Duration, Instant};

use crate::snapshot::Snapshot;
use crate::{Compiled, Compiler, Failure};

/// The pause between two looks. A file must stay as it is for as long, so that one being saved is
/// not read in part.
const PAUSE: Duration = Duration::from_millis(150);
/// With many files, the pause grows so that looking takes no more than one part in this many of a
/// core.
const PAUSE_PER_SCAN_TIME: u32 = 10;

impl Compiler<'_> {
    /// Compiles at once, and then waits for a change to the manifest or a source before each
    /// further item. It never ends, and goes on after errors.
    ///
    /// It polls the very files and globs that were read. Unlike notifications, that works on
    /// network drives and through every editor's way of saving, and is not set off by the pack
    /// being written beside them.
    pub fn watch(&self) -> impl Iterator<Item = Result<Compiled, Failure>> {
        let mut last: Option<Snapshot> = None;
        std::iter::repeat_with(move || {
            loop {
                if let Some(last) = &last {
                    wait_for_change(last);
                }
                let (outcome, inputs) = self.compile_noting_inputs();
                // What was read while a file changed may be half old and half new.
                let is_unchanged = inputs.retake() == inputs;
                last = Some(inputs);
                if is_unchanged {
                    return outcome;
                }
            }
        })
    }
}

/// Returns once the files have differed from `before`, and have then stayed the same for one pause.
fn wait_for_change(before: &Snapshot) {
    let mut previous = None;
    let mut pause = PAUSE;
    loop {
        thread::sleep(pause);
        let start = Instant::now();
        let now = before.retake();
        pause = PAUSE.max(start.elapsed() * PAUSE_PER_SCAN_TIME);
        if previous.as_ref() == Some(&now) {
            return;
        }
        if previous.is_some() || now != *before {
            previous = Some(now);
        }
    }
}
