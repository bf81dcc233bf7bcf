//! xls workbooks. The compiler catches calamine's panics, so only those that get past it count.

#![no_main]

libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |bytes: &[u8]| lorepack_fuzz::parse_rows("xls", bytes));
