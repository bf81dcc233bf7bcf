//! Data for tests and benchmarks: the sample game in `game/`, and a seeded generator of larger ones.
//!
//! The same seed gives the same files on every machine.

mod game;
mod prose;

use std::path::{Path, PathBuf};

pub use game::write_game;
pub use prose::{Prose, Script};

/// Compiles and runs the manual's Rust examples.
#[cfg(doctest)]
#[doc = concat!(include_str!("../../README.md"), include_str!("../../docs/rust.md"), include_str!("../../docs/pipelines.md"))]
struct Manual;

/// The folder of the sample game.
pub fn sample_game() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("game")
}
