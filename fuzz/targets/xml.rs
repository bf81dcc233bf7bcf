//! XML as a source, which includes Android's strings.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    lorepack_fuzz::parse_rows("xml", bytes);
    lorepack_fuzz::read_every_value("values.xml", bytes);
});
