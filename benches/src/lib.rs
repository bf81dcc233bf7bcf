//! Benchmarks of lorepack beside its peers. `docs/performance.md` gives the method.

mod chart;
pub mod inputs;
mod options;
mod peers;
mod race;
mod report;
pub mod workloads;

pub use options::{Options, Workload};
pub use report::Report;

/// A benchmark stops at its first error, whatever it is.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
