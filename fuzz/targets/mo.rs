//! MO catalogues.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::compile(
    lorepack_fuzz::MANIFEST.replace(".po", ".mo"),
    "en.mo",
    bytes
));
