//! The bytes of one of a pack's files.

use std::ffi::c_void;
use std::sync::Arc;

use crate::arguments::array;
use crate::call::call_into;
use crate::owned::into_owned;
use crate::status::{Failure, Status};

/// The bytes of a `data.lore`, a `text.TAG.lore`, a bundle or a patch. Packs share them, so it can be freed as soon as
/// they are open.
#[derive(Clone)]
pub struct File(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl File {
    /// Hands `bytes` to the caller as a file.
    pub(crate) fn own(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> *mut Self {
        into_owned(Self(Arc::new(bytes)), ())
    }
}

impl AsRef<[u8]> for File {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

/// What is called when borrowed bytes are no longer needed.
pub type Release = Option<unsafe extern "C" fn(context: *mut c_void)>;

/// Bytes that the caller lends. Dropping this tells the caller that they are no longer needed.
struct BorrowedBytes {
    bytes: *const [u8],
    release: Release,
    context: *mut c_void,
}

// SAFETY: the lender promises that the bytes do not change, and that any thread may release them.
unsafe impl Send for BorrowedBytes {}
unsafe impl Sync for BorrowedBytes {}

impl AsRef<[u8]> for BorrowedBytes {
    fn as_ref(&self) -> &[u8] {
        unsafe { &*self.bytes }
    }
}

impl Drop for BorrowedBytes {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            unsafe { release(self.context) };
        }
    }
}

/// Copies bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_file_copy(
    bytes: *const c_void,
    len: usize,
    out: *mut *mut File,
) -> Status {
    unsafe {
        call_into(out, || {
            let bytes = array(bytes.cast::<u8>(), len, "bytes")?;
            let mut copy = Vec::new();
            if copy.try_reserve_exact(len).is_err() {
                return Err(Failure::invalid("len", "is more than there is memory for"));
            }
            copy.extend_from_slice(bytes);
            Ok(File::own(copy))
        })
    }
}

/// Uses bytes where they are, at any alignment. They must not change until `release` is called with `context`, in the
/// thread that frees the last file or pack to use them. It can be null, and is not called if this fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_file_borrow(
    bytes: *const c_void,
    len: usize,
    release: Release,
    context: *mut c_void,
    out: *mut *mut File,
) -> Status {
    unsafe {
        call_into(out, || {
            let bytes = array(bytes.cast::<u8>(), len, "bytes")?;
            Ok(File::own(BorrowedBytes {
                bytes,
                release,
                context,
            }))
        })
    }
}
