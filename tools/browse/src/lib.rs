//! Serves the web page of `lorepack browse`, to a browser on this machine that was given its
//! address.
//!
//! The page is in `page/`. Its requests are handled in `answers/`, from the pack that was last
//! given to the [`SharedState`]. This crate is internal to the command, and can change in any release.

mod answers;
mod record_names;
mod server;
mod shared_state;
mod token;
mod translations;

pub use server::Server;
pub use shared_state::{Problem, SharedState};
pub use translations::{FieldCounts, LanguageReport, Report, Surveyor, TextFinding};
