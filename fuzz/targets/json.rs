//! JSON and JSON Lines.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ["json", "jsonl"]
    .iter()
    .for_each(|it| lorepack_fuzz::parse_rows(it, bytes)));
