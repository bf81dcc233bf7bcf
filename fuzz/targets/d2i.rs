//! Dofus's texts, in both layouts.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lorepack_fuzz::draft("i18n_fr.d2i", bytes));
