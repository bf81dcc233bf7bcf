//! The header is kept in the repository, so that using it needs no generator.

use std::{env, fs};

#[test]
fn the_header_is_up_to_date() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_src("src/lib.rs")
        .with_config(config)
        .generate()
        .unwrap()
        .write(&mut header);
    if env::var_os("UPDATE").is_some() {
        fs::write("include/lorepack.h", &header).unwrap();
    }
    let kept = fs::read_to_string("include/lorepack.h")
        .unwrap()
        .replace("\r\n", "\n");
    assert!(
        kept.as_bytes() == header,
        "run this test again with UPDATE=1"
    );
}
