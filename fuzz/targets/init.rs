//! Drafting a manifest for one file. The first byte picks its format.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    const NAMES: [&str; 5] = ["rows.csv", "rows.json", "rows.yaml", "rows.toml", "en.po"];
    let Some((&format, bytes)) = input.split_first() else { return };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(NAMES[usize::from(format) % NAMES.len()]), bytes).unwrap();
    if let Ok(draft) = lorepack_compiler::draft(folder.path()) {
        std::fs::write(folder.path().join("lorepack.toml"), draft.manifest).unwrap();
        lorepack_compiler::Compiler::new(&folder).survey_texts().expect("a draft has no errors");
    }
});
