//! XLIFF as a catalog, and an export that is merged into it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::merge_into_xliff(bytes));
