//! Serves the web page of `lorepack browse`, to a browser on this machine that was given its address.
//!
//! The page is in `page/`. It asks the questions in `answers/`, about whatever pack was last put on the [`Stage`].
//! This crate is internal to the command, and can change in any release.

mod answers;
mod server;
mod stage;
mod token;

pub use server::Server;
pub use stage::{Problem, Stage};
