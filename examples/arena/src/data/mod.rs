//! The game's packs. Both sides read theirs through the client's types, and the server reads its
//! secrets through its own.

mod client;
pub mod server;

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::thread;

use anyhow::{Result, anyhow};
pub use client::*;
use lorepack_compiler::{Compiled, Compiler, Failure};

/// Builds the pack for `target` in `home`, and again whenever its `sources` change. It returns the
/// pack's folder. After each later build, `notices` gets what is wrong, or an empty text.
///
/// This suits a game in the making. One that ships has its packs built beforehand, and needs no
/// compiler.
pub fn build_and_watch(
    sources: &Path,
    target: &'static str,
    home: &Path,
    notices: Sender<String>,
) -> Result<PathBuf> {
    let folder = home.join(target);
    write_pack(Compiler::new(sources).target(target).compile(), &folder)?;

    let sources = sources.to_owned();
    let destination = folder.clone();
    thread::spawn(move || {
        let compiler = Compiler::new(sources).target(target);
        for outcome in compiler.watch() {
            let notice = match write_pack(outcome, &destination) {
                Ok(()) => String::new(),
                Err(error) => error.to_string(),
            };
            if notices.send(notice).is_err() {
                break;
            }
        }
    });
    Ok(folder)
}

fn write_pack(outcome: Result<Compiled, Failure>, folder: &Path) -> Result<()> {
    let compiled = outcome.map_err(|failure| anyhow!("{failure}"))?;
    compiled.pack.write(folder)?;
    Ok(())
}
