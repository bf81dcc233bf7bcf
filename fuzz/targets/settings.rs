//! The settings that change how a file is parsed. The first byte picks one.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    const SOURCES: [(&str, &str); 3] = [
        ("rows.json", "lenient = true"),
        ("rows.csv", "escapes = true, quotes = 'backslash'"),
        ("en.properties", "delimiter = '='"),
    ];
    let Some((&choice, bytes)) = input.split_first() else {
        return;
    };
    let (name, settings) = SOURCES[usize::from(choice) % SOURCES.len()];
    lorepack_fuzz::parse(name, &format!("{{ path = '{name}', {settings} }}"), bytes);
});
