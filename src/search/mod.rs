//! The search box: from what a player typed to ranked hits, completions and counts.
//!
//! A *target* is a table being searched. Each of its search paths is a [`Route`] to some documents, and a *lane* is a
//! route in one language and under the filter. A lane's matches are taken best first, and followed back to their records
//! until the page is full, so most are never read.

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
mod seen;
mod segment;
mod target;
mod typed;
mod vocabulary;

pub use complete::Completion;
pub use hit::Hit;
pub use request::Search;
pub(crate) use route::Route;
pub(crate) use vocabulary::Vocabulary;
