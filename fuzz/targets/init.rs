//! Drafting a manifest for one file. The first byte picks its format.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    const NAMES: [&str; 5] = ["rows.csv", "rows.json", "rows.yaml", "rows.toml", "en.po"];
    let Some((&format, bytes)) = input.split_first() else {
        return;
    };
    lorepack_fuzz::draft(NAMES[usize::from(format) % NAMES.len()], bytes);
});
