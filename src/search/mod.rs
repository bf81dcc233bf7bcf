//! The search box: from what a player typed to ranked hits, completions and counts.
//!
//! Each of a table's search paths is a [`Route`] to some documents. Those that match are taken best first, and followed
//! back to their records until the page is full, so most are never read.

mod case;
mod climb;
mod complete;
mod highlight;
mod hit;
mod lane;
mod near;
mod rank;
mod request;
mod route;
mod run;
mod segment;
mod typed;
mod vocabulary;

pub use complete::Completion;
pub use hit::Hit;
pub use request::Search;
pub(crate) use route::Route;
pub(crate) use vocabulary::Vocabulary;
