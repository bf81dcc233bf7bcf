//! Java's properties as a catalog.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::parse_in_place_of(
    "{lang}.po",
    "properties",
    bytes
));
