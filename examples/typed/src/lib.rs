//! The sample game's generated types.

/// What `build.rs` has generated.
pub mod data {
    include!(concat!(env!("OUT_DIR"), "/data.rs"));
}

/// Compiles the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/typed.md")]
struct Manual;
