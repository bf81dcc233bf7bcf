//! What the benchmarks share: the corpus, the needles and the contenders. `docs/performance.md` gives the method.

mod contenders;
mod corpus;
mod keystrokes;
mod needles;
mod sqlite_search_box;

pub use contenders::{Contender, Decoding, Lorepack, Sqlite};
pub use corpus::Corpus;
pub use keystrokes::Keystrokes;
pub use needles::{Class, classes};
pub use sqlite_search_box::SqliteSearchBox;

/// A benchmark stops at its first error, whatever it is.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
