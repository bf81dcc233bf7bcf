//! From pointers to references. The caller vouches for their lifetimes.

use std::ffi::c_char;

use crate::status::{Failure, Result};

/// UTF-8, with its length in bytes. One that the library gives has no NUL at its end, and can have some within.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Str {
    /// Its first byte. It can be null if `len` is 0.
    pub data: *const c_char,
    /// Its number of bytes.
    pub len: usize,
}

impl Str {
    pub(crate) const EMPTY: Self = Self::of("");

    #[inline]
    pub(crate) const fn of(text: &str) -> Self {
        // Rust's empty strings point nowhere, which C's functions do not allow.
        Self {
            data: if text.is_empty() {
                c"".as_ptr()
            } else {
                text.as_ptr().cast()
            },
            len: text.len(),
        }
    }

    #[inline]
    pub(crate) unsafe fn read<'a>(self, name: &str) -> Result<&'a str> {
        let bytes = unsafe { array(self.data.cast::<u8>(), self.len, name) }?;
        std::str::from_utf8(bytes).map_err(|_| Failure::invalid(name, "is not UTF-8"))
    }
}

#[inline]
pub(crate) unsafe fn required<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| Failure::invalid(name, "is null"))
}

pub(crate) unsafe fn changed<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    unsafe { pointer.as_mut() }.ok_or_else(|| Failure::invalid(name, "is null"))
}

#[inline]
pub(crate) unsafe fn array<'a, T>(first: *const T, len: usize, name: &str) -> Result<&'a [T]> {
    match len {
        0 => Ok(&[]),
        _ if first.is_null() => Err(Failure::invalid(name, "is null")),
        // A negative length comes as one of these.
        _ if len > isize::MAX as usize / size_of::<T>() => {
            Err(Failure::invalid(name, "has an impossible length"))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(first, len) }),
    }
}

pub(crate) unsafe fn strings<'a>(
    first: *const Str,
    len: usize,
    name: &str,
) -> Result<Vec<&'a str>> {
    unsafe {
        array(first, len, name)?
            .iter()
            .map(|string| string.read(name))
            .collect()
    }
}
