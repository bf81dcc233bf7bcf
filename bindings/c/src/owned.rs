//! What the caller owns. Each such thing lies just after a header, so that one function frees them all.

use std::ffi::c_void;
use std::mem::offset_of;
use std::sync::atomic::{AtomicUsize, Ordering};

use lorepack::Pack;

#[repr(C, align(16))]
struct Header {
    /// The caller, and any [`Hold`]s.
    owners: AtomicUsize,
    destroy: unsafe fn(*mut Header),
}

#[repr(C)]
struct Owned<T, K> {
    header: Header,
    shown: T,
    kept: K,
}

/// Gives `shown` to the caller. `kept` is what it points into, and is dropped after it.
pub(crate) fn own<T, K>(shown: T, kept: K) -> *mut T {
    unsafe fn destroy<T, K>(owned: *mut Header) {
        drop(unsafe { Box::from_raw(owned.cast::<Owned<T, K>>()) });
    }
    const { assert!(offset_of!(Owned<T, K>, shown) == size_of::<Header>()) };
    let header = Header {
        owners: AtomicUsize::new(1),
        destroy: destroy::<T, K>,
    };
    let owned = Box::into_raw(Box::new(Owned {
        header,
        shown,
        kept,
    }));
    owned.expose_provenance();
    unsafe { &raw mut (*owned).shown }
}

/// A pointer that has been a reference may not reach outside its target, so only its address is used.
fn header_of<T>(shown: *const T) -> *mut Header {
    std::ptr::with_exposed_provenance_mut(shown.addr() - size_of::<Header>())
}

/// Frees a pack, a file, a query, a search or a list of results, in any order. It does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_free(owned: *mut c_void) {
    if !owned.is_null() {
        let header = header_of(owned);
        if unsafe { &(*header).owners }.fetch_sub(1, Ordering::AcqRel) == 1 {
            unsafe { ((*header).destroy)(header) };
        }
    }
}

/// Keeps a pack alive, for what points into it.
pub(crate) struct Hold(*const Pack);

impl Hold {
    /// `pack` must be alive, and have come from [`own`].
    pub unsafe fn new(pack: *const Pack) -> Self {
        unsafe { &(*header_of(pack)).owners }.fetch_add(1, Ordering::Relaxed);
        Self(pack)
    }
}

impl Clone for Hold {
    fn clone(&self) -> Self {
        unsafe { Self::new(self.0) }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        unsafe { lorepack_free(self.0.cast_mut().cast()) };
    }
}
