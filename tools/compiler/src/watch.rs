//! Compiling again whenever the sources change.

use std::thread;
use std::time::{Duration, Instant};

use crate::snapshot::Snapshot;
use crate::{Compiled, Compiler, Failure};

/// The pause between two looks. A file must stay as it is for as long, so that one being saved is not read in part.
const PAUSE: Duration = Duration::from_millis(150);
/// With many files, the pause grows so that looking takes no more than one part in this many of a core.
const REST: u32 = 10;

impl Compiler<'_> {
    /// Compiles at once, and then waits for a change to the manifest or a source before each further item. It never
    /// ends, and goes on after errors.
    ///
    /// It polls the very files and globs that were read. Unlike notifications, that works on network drives and
    /// through every editor's way of saving, and is not set off by the pack being written beside them.
    pub fn watch(&self) -> impl Iterator<Item = Result<Compiled, Failure>> {
        let mut last: Option<Snapshot> = None;
        std::iter::repeat_with(move || {
            loop {
                last.iter().for_each(wait_for_change);
                let (outcome, inputs) = self.compile_noting_inputs();
                // What was read while a file changed may be half old and half new.
                if inputs.retake() == *last.insert(inputs) {
                    return outcome;
                }
            }
        })
    }
}

fn wait_for_change(before: &Snapshot) {
    let (mut previous, mut pause) = (None, PAUSE);
    loop {
        thread::sleep(pause);
        let (start, now) = (Instant::now(), before.retake());
        pause = PAUSE.max(start.elapsed() * REST);
        if previous.as_ref() == Some(&now) {
            return;
        }
        previous = (previous.is_some() || now != *before).then_some(now);
    }
}
