//! What the code from `lorepack gen rust` is made of: tables, filters, lists and maps that know their types.
//!
//! A game starts from the generated `Tables`, and meets the types here as what its methods give.

mod bind;
mod binding;
mod collections;
#[doc(hidden)]
pub mod compatibility;
mod contract;
mod path;
mod read;
mod table;

pub use collections::{Iter, List, Map};
pub use path::{Arity, Comparable, Condition, Entry, Many, One, Ordered, Path, Searchable};
pub use table::{Hit, Query, Search, Table};

/// What only generated code names. Games keep that code, so this is as stable as all else.
#[doc(hidden)]
pub mod support {
    pub use super::bind::Node;
    pub use super::binding::Binding;
    pub use super::contract::{CONTRACT_HEADING, contract_word};
    pub use super::read::{Place, Row, Typed};
}
