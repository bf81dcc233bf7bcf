//! RON as a source.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::parse_rows("ron", bytes));
