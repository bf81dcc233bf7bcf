//! JavaScript has no memory that the library can see, so it borrows some.

use std::ffi::c_void;

use crate::owned::{lorepack_free, own};

/// Room for `len` bytes, aligned for any argument, or null if memory has run out.
#[repr(C)]
pub struct Room {
    pub bytes: *mut u64,
}

/// Free it with `lorepack_free`.
#[unsafe(no_mangle)]
pub extern "C" fn lorepack_room_new(len: usize) -> *mut Room {
    let mut words = Vec::new();
    match words.try_reserve_exact(len.div_ceil(size_of::<u64>())) {
        Ok(()) => own(
            Room {
                bytes: words.as_mut_ptr(),
            },
            words,
        ),
        Err(_) => std::ptr::null_mut(),
    }
}

/// What `lorepack_file_borrow` takes as `release`, with the room as its context.
#[unsafe(no_mangle)]
pub extern "C" fn lorepack_room_release() -> unsafe extern "C" fn(*mut c_void) {
    lorepack_free
}
