//! Unpacks a bundle in memory, as `lorepack-unpack.wasm` in the JavaScript package.
//!
//! It is apart from the reader's module, so that only a page that loads a bundle downloads the
//! encoders. `bindings/js/src/unpack.ts` is its caller, and supplies the functions that it imports.

#![cfg(any(target_family = "wasm", clippy))]
#![allow(unsafe_code, reason = "it exports a function, and calls JavaScript")]

use lorepack_patch::{Bundle, Error};

// These have the values of `LorepackStatus` in the C library.
const BAD_FILE: u32 = 5;
const NEWER_FORMAT: u32 = 6;
const INTERNAL: u32 = 14;

// Each function uses only the bytes that it is given, and only until it returns.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn read_bundle(into: *mut u8);
    fn on_file(name: *const u8, name_len: usize, bytes: *const u8, len: usize);
    fn on_error(status: u32, message: *const u8, message_len: usize);
}

/// Gets a bundle of `len` bytes from `read_bundle`, and passes each of its files to `on_file`. If
/// that fails, it calls `on_error`.
#[unsafe(no_mangle)]
pub extern "C" fn lorepack_unpack(len: usize) {
    if let Err(error) = unpack(len) {
        let message = error.to_string();
        unsafe { on_error(status_of(&error), message.as_ptr(), message.len()) };
    }
}

fn unpack(len: usize) -> Result<(), Error> {
    let mut bytes = vec![0; len];
    unsafe { read_bundle(bytes.as_mut_ptr()) };
    let bundle = Bundle::from_bytes(&bytes)?;
    for file in bundle.unpack() {
        let (name, bytes) = file?;
        unsafe { on_file(name.as_ptr(), name.len(), bytes.as_ptr(), bytes.len()) };
    }
    Ok(())
}

fn status_of(error: &Error) -> u32 {
    match error {
        Error::NotABundle | Error::Damaged => BAD_FILE,
        Error::UnknownVersion { .. } | Error::UnknownRecipe { .. } | Error::OtherUnicode { .. } => {
            NEWER_FORMAT
        }
        _ => INTERNAL,
    }
}
