//! The XML of an OpenDocument spreadsheet, in an archive that is sound.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::parse_rows(
    "ods",
    &lorepack_fuzz::spreadsheet(bytes)
));
