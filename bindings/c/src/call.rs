//! The wrappers that turn the errors and panics of an exported function into a status.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::status::{Failure, Result, Status};

/// Runs `work` and returns its status. A panic is caught, since it must not unwind into C.
#[inline(always)]
pub(crate) fn call(work: impl FnOnce() -> Result<()>) -> Status {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(failure)) => failure.0,
        Err(payload) => panic_failure(payload).0,
    }
}

/// Like [`call`], and writes the result of `work` to `out`, or zeros if it fails.
///
/// `out` is written last, so the caller may also pass it as another argument.
#[inline(always)]
pub(crate) unsafe fn call_into<T>(out: *mut T, work: impl FnOnce() -> Result<T>) -> Status {
    unsafe {
        call_writing(out, || {
            out.write(work()?);
            Ok(())
        })
    }
}

/// Like [`call_into`], but `work` writes to `out` itself, which is not null.
///
/// This is for the calls of a lookup. A result that several branches return is put together on the
/// stack and then copied, and that copy stalls the processor for longer than a lookup takes.
#[inline(always)]
pub(crate) unsafe fn call_writing<T>(out: *mut T, work: impl FnOnce() -> Result<()>) -> Status {
    if out.is_null() {
        return Failure::invalid("out", "is null").0;
    }
    let status = call(work);
    if status != Status::Ok {
        unsafe { out.write_bytes(0, 1) };
    }
    status
}

#[cold]
fn panic_failure(payload: Box<dyn Any + Send>) -> Failure {
    let cause = if let Some(message) = payload.downcast_ref::<&str>() {
        message
    } else if let Some(message) = payload.downcast_ref::<String>() {
        message.as_str()
    } else {
        "unknown"
    };
    Failure::new(Status::Internal, &format!("a fault in lorepack: {cause}"))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::status::lorepack_last_error;

    #[test]
    fn a_panic_becomes_a_status() {
        let mut out = 7_u32;
        let status = unsafe { call_into(&raw mut out, || panic!("a{}b", '\0')) };
        assert_eq!(status, Status::Internal);
        assert_eq!(out, 0);
        let message = unsafe { CStr::from_ptr(lorepack_last_error()) };
        assert_eq!(message, c"a fault in lorepack: a\\0b");
    }
}
