//! Opening packs, and reading their records in place.

mod convert;
mod documents;
mod field;
mod fingerprints;
mod folder;
mod key;
mod kind;
mod language;
mod languages;
mod locate;
mod map;
mod mapping;
mod pack;
mod path;
mod quote;
mod record;
mod scalar;
mod select;
#[cfg(feature = "serde")]
mod serialize;
mod sizes;
mod spot;
mod table;
mod value;
mod verify;

use std::sync::OnceLock;

pub(crate) use convert::FromOrdinal;
pub use convert::{FromValue, Number, NumberField};
pub(crate) use documents::{DocumentCache, Documents, SubstringIndex, may_have_markup};
pub use field::Field;
pub use fingerprints::Fingerprints;
pub use key::Key;
pub use kind::FieldKind;
pub(crate) use language::TextColumn;
pub(crate) use locate::{LocateError, locate, mismatch};
pub use map::Map;
pub use mapping::Mapping;
pub use pack::Pack;
pub use path::Path;
pub(crate) use path::{Hop, those_that_fit};
pub use quote::quote_name;
pub use record::{FieldName, Record};
pub use scalar::Scalar;
pub use select::Selection;
pub use sizes::FileSizes;
pub use spot::Spot;
pub use table::Table;
pub use value::{List, Text, Value};

/// What is in `cell`, loading it at first use. A failure is not kept, and threads that race both load.
#[inline]
pub(crate) fn lazily<T, E>(cell: &Lazy<T>, load: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    #[cold]
    fn fill<T, E>(cell: &Lazy<T>, load: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
        let loaded = Box::new(load()?);
        Ok(cell.get_or_init(|| loaded))
    }
    cell.get()
        .map_or_else(|| fill(cell, load), |loaded| Ok(loaded))
}

/// Boxed, so that what is never used takes little room.
pub(crate) type Lazy<T> = OnceLock<Box<T>>;

/// Numbered things, each loaded at first use.
type Shelf<T> = Vec<Lazy<T>>;

fn shelf<T>(len: u32) -> Shelf<T> {
    (0..len).map(|_| OnceLock::new()).collect()
}
