//! The manifest.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Its paths must stay in its folder.
    if !bytes.iter().any(|byte| b"/\\".contains(byte)) {
        lorepack_fuzz::compile(bytes, "empty.csv", b"");
    }
});
