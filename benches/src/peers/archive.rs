//! Values archived with rkyv, mapped, and read without validation.

#![allow(
    unsafe_code,
    reason = "rkyv is quickest unchecked, and these files are ours"
)]

use std::fs::{self, File};
use std::marker::PhantomData;
use std::path::Path;

use memmap2::Mmap;
use rkyv::api::high::HighSerializer;
use rkyv::rancor::Error;
use rkyv::ser::allocator::ArenaHandle;
use rkyv::util::AlignedVec;

use crate::Result;

pub struct Archive<T>(Mmap, PhantomData<T>);

impl<T: for<'a> rkyv::Serialize<HighSerializer<AlignedVec, ArenaHandle<'a>, Error>>> Archive<T> {
    pub fn create(path: &Path, value: &T) -> Result<Self> {
        fs::write(path, rkyv::to_bytes::<Error>(value)?)?;
        Self::open(path)
    }

    /// The file must come from `create`, for the same type.
    pub fn open(path: &Path) -> Result<Self> {
        // SAFETY: the file is in a temporary folder of this process, which does not change it.
        Ok(Self(unsafe { Mmap::map(&File::open(path)?)? }, PhantomData))
    }

    #[inline]
    pub fn get(&self) -> &T::Archived {
        // SAFETY: `create` wrote these bytes from a `T`, and a mapping is aligned to a page.
        unsafe { rkyv::access_unchecked(&self.0) }
    }
}
