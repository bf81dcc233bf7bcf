//! Drafts for the files of Dofus, which declare their types, keys and texts.
//!
//! A `.d2o` file is a table, and a `.d2i` file is a catalog in one language. A folder can hold
//! several versions of the game side by side.

mod fields;
mod tables;
mod texts;

pub(super) use tables::take_tables;
pub(super) use texts::{add_texts, catalog_language, default_language};
