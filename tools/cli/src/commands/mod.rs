//! One module for each subcommand.

mod build;
mod check;
mod get;
mod info;
mod query;
mod verify;

pub use build::Build;
pub use check::Check;
pub use get::Get;
pub use info::Info;
pub use query::Query;
pub use verify::Verify;
