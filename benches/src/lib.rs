//! What the benchmarks share: the corpus, the needles and the contenders. `docs/performance.md` gives the method.

mod contenders;
mod corpus;
mod needles;

pub use contenders::{Contender, Decoding, Lorepack, Sqlite};
pub use corpus::Corpus;
pub use needles::{Class, classes};

/// A benchmark stops at its first error, whatever it is.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
