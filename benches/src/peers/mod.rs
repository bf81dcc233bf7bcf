//! The other contenders, each set up as well as we know how.

pub mod archive;
pub mod decoding;
pub mod dofus;
pub mod ib_matcher;
pub mod sqlite;
pub mod sqlite_game;
pub mod sqlite_search_box;
pub mod tantivy;
pub mod vector;
