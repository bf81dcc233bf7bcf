//! Filters, from their text to the rows that match.
//!
//! A [`Filter`] is resolved against a table into a [`Prepared`] one. Each run binds its values into a tree of steps,
//! which yield sets of row numbers. No record is decoded on the way.

mod bind;
mod bitmap;
mod column;
mod estimate;
mod explain;
mod filter;
mod hop;
mod parse;
mod prepare;
mod request;
mod rising;
mod run;
mod set;
mod sort;
mod step;
mod substring;
mod tally;

pub use explain::{Plan, PlanStep};
pub use filter::{FieldFilter, Filter, Operand, field, param};
pub use prepare::{IntoFilter, Prepared};
pub use request::{Query, Rows};
pub(crate) use rising::Rising;
pub(crate) use set::IdSet;
pub use sort::IntoPath;
pub(crate) use substring::containing;
pub use tally::Tally;
pub(crate) use tally::tally;

/// The longest filter text, in bytes.
const MAX_FILTER_LEN: usize = 1 << 20;
/// How deep a filter can be, counting parentheses, brackets, `not`s, and the lists and refs that its paths go through.
const MAX_FILTER_DEPTH: usize = 100;

fn too_deep(place: &crate::error::Snippet) -> crate::Error {
    place.error(format!(
        "a filter can be nested {MAX_FILTER_DEPTH} deep at most"
    ))
}
