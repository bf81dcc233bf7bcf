//! Godot's resources.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::parse_rows("tres", bytes));
