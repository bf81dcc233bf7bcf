//! Fluent, with every text read.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::read_every_value("en.ftl", bytes));
