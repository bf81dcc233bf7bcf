//! JSON and JSON Lines.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for extension in ["json", "jsonl"] {
        lorepack_fuzz::parse_rows(extension, bytes);
    }
});
