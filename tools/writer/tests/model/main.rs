//! Compares the reader with a model on random games. The model is a plain scan of the values that
//! went into the pack.
//!
//! - `games` draws a schema and its records from `words`, and `packs` builds them into packs.
//! - `filters` draws requests, `scan` answers them, and `queries` compares the reader's answers.
//! - `sets` draws record sets.
//! - `search` draws searches, answers them, and compares the reader's answers.
//!
//! A failure names its seed. `LOREPACK_SEEDS=10000 cargo test --release --test model` tries more of
//! them. A seed's cases depend on the order in which random numbers are drawn.

mod filters;
mod games;
mod packs;
mod queries;
mod scan;
mod search;
mod sets;
mod words;

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

type Random = ChaCha8Rng;

fn seeds() -> Range<u64> {
    match std::env::var("LOREPACK_SEEDS") {
        Ok(count) => 0..count.parse().unwrap(),
        Err(_) => 0..120,
    }
}

/// Draws one of `choices`. A choice that is listed twice is twice as likely.
fn pick<T: Copy>(choices: &[T], random: &mut Random) -> T {
    *choices.choose(random).unwrap()
}

/// The part of `all` that an offset and a limit leave.
fn page_of<T>(all: &[T], offset: usize, limit: usize) -> &[T] {
    let rest = &all[offset.min(all.len())..];
    &rest[..limit.min(rest.len())]
}
