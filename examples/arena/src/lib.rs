//! A last-one-standing bomb game for 2 to 4 players. `README.md` has the tour.

pub mod bot;
pub mod client;
pub mod data;
pub mod game;
pub mod protocol;
pub mod server;
