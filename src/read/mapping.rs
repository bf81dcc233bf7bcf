//! Memory-mapped files. This is the reader's only `unsafe` code.

use std::fs::File;
use std::io;

use memmap2::{Mmap, MmapOptions};

/// A file, or part of one, mapped into memory. Give it to
/// [`Pack::from_bytes`](crate::Pack::from_bytes).
///
/// The file must not be overwritten or cut short in place while it is mapped: the reader could then
/// give wrong answers or crash. Replacing it by renaming another over it, as lorepack does, is
/// safe. Where other programs may write to the file, use [`Pack::read`](crate::Pack::read), which
/// copies it.
#[derive(Debug)]
pub struct Mapping(Mmap);

impl Mapping {
    /// Maps the whole of `file`.
    pub fn new(file: &File) -> io::Result<Self> {
        Self::map(file, &MmapOptions::new())
    }

    /// Maps `len` bytes of `file` from `offset`, which need not be aligned: an uncompressed asset
    /// in an APK, say.
    pub fn range(file: &File, offset: u64, len: u64) -> io::Result<Self> {
        // The system would map past the end of the file, and kill the process at the first read
        // there.
        let file_len = file.metadata()?.len();
        let fits = offset.checked_add(len).is_some_and(|end| end <= file_len);
        match usize::try_from(len) {
            Ok(len) if fits => Self::map(file, MmapOptions::new().offset(offset).len(len)),
            _ => {
                let message =
                    format!("{len} bytes from offset {offset} do not fit in a file of {file_len}");
                Err(io::Error::new(io::ErrorKind::InvalidInput, message))
            }
        }
    }

    #[allow(unsafe_code)]
    fn map(file: &File, options: &MmapOptions) -> io::Result<Self> {
        // SAFETY: sound as long as nothing changes the file in place, which no program can enforce.
        // That condition is part of this type's contract, and lorepack's writer keeps it by only
        // ever renaming new files over old ones.
        unsafe { options.map(file) }.map(Self)
    }
}

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
