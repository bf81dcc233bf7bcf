//! A worksheet's XML, in an archive that is sound.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::parse_rows(
    "xlsx",
    &lorepack_fuzz::workbook(bytes)
));
