//! Allocations that the caller owns.
//!
//! Each one has a hidden header just before the value that the caller points to. The header holds a
//! reference count and a destructor, so the one function `lorepack_free` can free any of them.

use std::ffi::c_void;
use std::mem::offset_of;
use std::sync::atomic::{AtomicUsize, Ordering};

use lorepack::Pack;

#[repr(C, align(16))]
struct Header {
    /// The reference count: one for the caller, and one for each [`PackGuard`].
    owners: AtomicUsize,
    destroy: unsafe fn(*mut Header),
}

#[repr(C)]
struct Owned<T, S> {
    header: Header,
    /// What the caller sees.
    value: T,
    /// What `value` points into. It is declared last, so it is dropped last.
    storage: S,
}

/// Hands `value` to the caller, who must pass it to `lorepack_free`. `storage` is whatever `value`
/// points into, and is kept alive as long as it is.
pub(crate) fn into_owned<T, S>(value: T, storage: S) -> *mut T {
    // `header_of` relies on there being no padding between the header and the value.
    const { assert!(offset_of!(Owned<T, S>, value) == size_of::<Header>()) };
    let header = Header {
        owners: AtomicUsize::new(1),
        destroy: destroy::<T, S>,
    };
    let owned = Box::into_raw(Box::new(Owned {
        header,
        value,
        storage,
    }));
    owned.expose_provenance();
    unsafe { &raw mut (*owned).value }
}

/// Drops the `Owned<T, S>` that starts with `header`.
unsafe fn destroy<T, S>(header: *mut Header) {
    drop(unsafe { Box::from_raw(header.cast::<Owned<T, S>>()) });
}

/// The header of a value that came from [`into_owned`].
///
/// `value` may have been through a reference, and then has no right to reach outside its target. So
/// only its address is used, with the provenance that `into_owned` exposed.
fn header_of<T>(value: *const T) -> *mut Header {
    std::ptr::with_exposed_provenance_mut(value.addr() - size_of::<Header>())
}

/// Frees a pack, a file, a record set, a filter, a query, a search or a list of results, in any order. It does nothing
/// with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_free(owned: *mut c_void) {
    if owned.is_null() {
        return;
    }
    let header = header_of(owned);
    let previous_owners = unsafe { (*header).owners.fetch_sub(1, Ordering::AcqRel) };
    if previous_owners == 1 {
        unsafe { ((*header).destroy)(header) };
    }
}

/// A counted reference to a pack. It keeps the pack alive for a query, a search or a result that
/// points into it, so that the caller can free them in any order.
pub(crate) struct PackGuard(*const Pack);

impl PackGuard {
    /// `pack` must be alive, and must have come from [`into_owned`].
    pub unsafe fn new(pack: *const Pack) -> Self {
        let header = header_of(pack);
        unsafe { (*header).owners.fetch_add(1, Ordering::Relaxed) };
        Self(pack)
    }
}

impl Clone for PackGuard {
    fn clone(&self) -> Self {
        unsafe { Self::new(self.0) }
    }
}

impl Drop for PackGuard {
    fn drop(&mut self) {
        unsafe { lorepack_free(self.0.cast_mut().cast()) };
    }
}
