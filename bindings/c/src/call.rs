//! The frame around every function that can fail.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::status::{Failure, Result, Status};

/// Runs `work`, which no panic leaves.
#[inline(always)]
pub(crate) fn call(work: impl FnOnce() -> Result<()>) -> Status {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(failure)) => failure.0,
        Err(panic) => {
            let cause = panic
                .downcast_ref::<&str>()
                .copied()
                .or(panic.downcast_ref::<String>().map(String::as_str));
            Failure::new(
                Status::Internal,
                &format!("a fault in lorepack: {}", cause.unwrap_or("unknown")),
            )
            .0
        }
    }
}

/// Puts what `work` gives in `out`, or zeros if it fails. `out` is written last, so it can also be an argument.
#[inline(always)]
pub(crate) unsafe fn give<T>(out: *mut T, work: impl FnOnce() -> Result<T>) -> Status {
    if out.is_null() {
        return Failure::invalid("out", "is null").0;
    }
    let status = call(|| work().map(|result| unsafe { out.write(result) }));
    if status != Status::Ok {
        unsafe { out.write_bytes(0, 1) };
    }
    status
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::status::lorepack_last_error;

    #[test]
    fn a_panic_becomes_a_status() {
        let mut out = 7_u32;
        assert_eq!(
            (unsafe { give(&raw mut out, || panic!("a{}b", '\0')) }, out),
            (Status::Internal, 0)
        );
        assert_eq!(
            unsafe { CStr::from_ptr(lorepack_last_error()) },
            c"a fault in lorepack: a\\0b"
        );
    }
}
