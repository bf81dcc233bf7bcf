//! CSV, and all that a cell can hold.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::parse_rows("csv", bytes));
