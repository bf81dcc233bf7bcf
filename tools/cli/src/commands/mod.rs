//! One module for each subcommand.

mod build;
mod check;
mod get;
mod info;
mod init;
mod query;
mod schema;
mod search;
mod texts;
mod verify;

pub use build::Build;
pub use check::Check;
pub use get::Get;
pub use info::Info;
pub use init::Init;
pub use query::Query;
pub use schema::Schema;
pub use search::Search;
pub use texts::Texts;
pub use verify::Verify;
