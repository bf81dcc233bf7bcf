//! Dofus's tables. Whatever can be read is drafted too.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::draft("rows.d2o", bytes));
