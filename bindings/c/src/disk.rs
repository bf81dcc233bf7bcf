//! The functions that need a file system, which WebAssembly lacks.

use std::ffi::c_int;
use std::{fs, io};

use lorepack::{Mapping, Pack};

use crate::arguments::{Str, required};
use crate::call::call_into;
use crate::file::File;
use crate::owned::into_owned;
use crate::status::{Failure, Result, Status};

/// Maps the pack in `folder`, in its default language. No program may overwrite its files in place while it is open;
/// lorepack's own tools never do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_open(folder: Str, out: *mut *mut Pack) -> Status {
    unsafe {
        call_into(out, || {
            let pack = Pack::open(folder.read("folder")?)?;
            Ok(into_owned(pack, ()))
        })
    }
}

/// Like `lorepack_pack_open`, but copies the files into memory, where no other program can change them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_read(folder: Str, out: *mut *mut Pack) -> Status {
    unsafe {
        call_into(out, || {
            let pack = Pack::read(folder.read("folder")?)?;
            Ok(into_owned(pack, ()))
        })
    }
}

/// The pack that is in this one's folder now, if a build or a patch has changed it, and else null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_newer(pack: *const Pack, out: *mut *mut Pack) -> Status {
    unsafe {
        call_into(out, || {
            let pack = required(pack, "pack")?;
            match pack.newer()? {
                Some(newer) => Ok(into_owned(newer, ())),
                None => Ok(std::ptr::null_mut()),
            }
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
        call_into(out, || {
            let path = path.read("path")?;
            map_file(path, fs::File::open(path), offset, len)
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
    unsafe {
        call_into(out, || {
            let name = format!("descriptor {descriptor}");
            map_file(&name, duplicate(descriptor), offset, len)
        })
    }
}

/// Opens the same file as `descriptor`, which stays the caller's to close.
unsafe fn duplicate(descriptor: c_int) -> io::Result<fs::File> {
    match descriptor {
        #[cfg(unix)]
        0.. => {
            let borrowed = unsafe { std::os::fd::BorrowedFd::borrow_raw(descriptor) };
            Ok(borrowed.try_clone_to_owned()?.into())
        }
        _ => Err(io::ErrorKind::InvalidInput.into()),
    }
}

/// Maps a range of `file` for the caller. A failure to open or to map it is reported under `name`.
fn map_file(name: &str, file: io::Result<fs::File>, offset: u64, len: u64) -> Result<*mut File> {
    match file.and_then(|file| map_range(&file, offset, len)) {
        Ok(mapping) => Ok(File::own(mapping)),
        Err(cause) => Err(Failure::new(
            Status::Io,
            &format!("cannot read {name}: {cause}"),
        )),
    }
}

/// A `len` of `u64::MAX` stands for the rest of the file.
fn map_range(file: &fs::File, offset: u64, mut len: u64) -> io::Result<Mapping> {
    if len == u64::MAX {
        len = file.metadata()?.len().saturating_sub(offset);
    }
    Mapping::range(file, offset, len)
}
