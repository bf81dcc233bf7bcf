//! What changed between two packs, and whether a client that was built for the old one can read the
//! new one.
//!
//! ```no_run
//! let old = lorepack::Pack::open("1.0/pack")?;
//! let new = lorepack::Pack::open("1.1/pack")?;
//! for change in lorepack_compare::Comparison::new(&old, &new)?.changes()? {
//!     println!("{change}");
//! }
//!
//! let changes = lorepack_compare::schema_changes(&old, &new)?;
//! assert!(!changes.iter().any(|change| change.breaks_clients));
//! # Ok::<(), lorepack::Error>(())
//! ```

mod change;
mod datum;
mod pairs;
mod plural;
mod records;
mod schema;
mod values;

pub use change::{Change, Subject};
pub use datum::{Datum, Float};
pub use plural::Plural;
pub use records::Comparison;
pub use schema::schema_changes;
