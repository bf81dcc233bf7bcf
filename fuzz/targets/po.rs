//! PO catalogues, with their plural rules.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::compile(lorepack_fuzz::MANIFEST, "en.po", bytes));
