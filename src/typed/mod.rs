//! Typed tables, filters, lists and maps, on which the code from `lorepack gen rust` is built.
//!
//! A game starts from the generated `Tables`, whose methods return the types of this module.

mod bind;
mod binding;
mod collections;
#[doc(hidden)]
pub mod compatibility;
mod contract;
mod node;
mod path;
mod read;
mod table;

pub use collections::{Iter, List, Map};
pub use path::{Arity, Comparable, Condition, Entry, Many, One, Ordered, Path, Searchable};
pub use table::{Hit, Query, Search, Table};

/// The items that only generated code uses. Games commit that code, so these are as stable as the
/// rest of the API.
#[doc(hidden)]
pub mod support {
    pub use super::binding::Binding;
    pub use super::contract::{CONTRACT_HEADING, contract_word};
    pub use super::node::Node;
    pub use super::read::{Place, Row, Typed};
}
