//! CSV, and all that a cell can hold.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::compile_rows("csv", bytes));
