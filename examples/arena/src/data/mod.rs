//! The game's packs. Both sides read theirs through the client's types, and the server reads its secrets through its own.

mod client;
pub mod server;

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::thread;

use anyhow::{Result, anyhow};
pub use client::*;
use lorepack_compiler::{Compiled, Compiler, Failure};

/// Builds the pack for `target` in `home`, and again whenever its `sources` change. It gives the pack's folder.
/// After each later build, `notices` gets what is wrong, or an empty text.
///
/// This suits a game in the making. One that ships has its packs built beforehand, and needs no compiler.
pub fn build_and_watch(
    sources: &Path,
    target: &'static str,
    home: &Path,
    notices: Sender<String>,
) -> Result<PathBuf> {
    let (sources, folder) = (sources.to_owned(), home.join(target));
    let destination = folder.clone();
    let write = move |outcome: Result<Compiled, Failure>| -> Result<()> {
        Ok(outcome
            .map_err(|failure| anyhow!("{failure}"))?
            .pack
            .write(&destination)?)
    };
    write(Compiler::new(&sources).target(target).compile())?;
    thread::spawn(move || {
        let compiler = Compiler::new(sources).target(target);
        let trouble = |outcome| {
            write(outcome)
                .err()
                .map(|error| error.to_string())
                .unwrap_or_default()
        };
        compiler
            .watch()
            .try_for_each(|outcome| notices.send(trouble(outcome)))
    });
    Ok(folder)
}
