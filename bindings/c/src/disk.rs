//! What needs a file system.

use std::ffi::c_int;
use std::{fs, io};

use lorepack::{Mapping, Pack};

use crate::arguments::{Str, required};
use crate::call::give;
use crate::file::File;
use crate::owned::own;
use crate::status::{Failure, Result, Status};

/// Maps the pack in `folder`, in its default language. No program may overwrite its files in place while it is open;
/// lorepack's own tools never do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_open(folder: Str, out: *mut *mut Pack) -> Status {
    unsafe { give(out, || Ok(own(Pack::open(folder.read("folder")?)?, ()))) }
}

/// Like `lorepack_pack_open`, but copies the files into memory, where no other program can change them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_read(folder: Str, out: *mut *mut Pack) -> Status {
    unsafe { give(out, || Ok(own(Pack::read(folder.read("folder")?)?, ()))) }
}

/// The pack that is in this one's folder now, if a build or a patch has changed it, and else null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_newer(pack: *const Pack, out: *mut *mut Pack) -> Status {
    unsafe {
        give(out, || {
            Ok(required(pack, "pack")?
                .newer()?
                .map_or(std::ptr::null_mut(), |newer| own(newer, ())))
        })
    }
}

/// Maps `len` bytes of a file from `offset`, such as an uncompressed entry of an archive. With `UINT64_MAX`, it
/// maps all the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_file_map(
    path: Str,
    offset: u64,
    len: u64,
    out: *mut *mut File,
) -> Status {
    unsafe {
        give(out, || {
            path.read("path")
                .and_then(|path| map(path, fs::File::open(path), offset, len))
        })
    }
}

/// Likewise for an open file, as Android gives for an asset. The descriptor stays the caller's, and can be closed at
/// once. On Windows, this fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_file_map_descriptor(
    descriptor: c_int,
    offset: u64,
    len: u64,
    out: *mut *mut File,
) -> Status {
    let duplicate = || match descriptor {
        #[cfg(unix)]
        0.. => unsafe { std::os::fd::BorrowedFd::borrow_raw(descriptor) }
            .try_clone_to_owned()
            .map(fs::File::from),
        _ => Err(io::ErrorKind::InvalidInput.into()),
    };
    unsafe {
        give(out, || {
            map(
                &format!("descriptor {descriptor}"),
                duplicate(),
                offset,
                len,
            )
        })
    }
}

fn map(name: &str, file: io::Result<fs::File>, offset: u64, len: u64) -> Result<*mut File> {
    let len = |file: &fs::File| {
        if len == u64::MAX {
            file.metadata().map(|it| it.len().saturating_sub(offset))
        } else {
            Ok(len)
        }
    };
    let mapping = file.and_then(|file| Mapping::range(&file, offset, len(&file)?));
    mapping
        .map(File::own)
        .map_err(|cause| Failure::new(Status::Io, &format!("cannot read {name}: {cause}")))
}
