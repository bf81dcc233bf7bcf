//! Arrays of numbers that each take whole bytes.
//!
//! Getting a record by its key is limited by the number of instructions, and such an array is read
//! in half as many as a bit-packed one. On disk it is a plain [`Ints`].

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::bits::width_of;
use super::{Coding, Ints};
use crate::span::load;
use crate::{BlockReader, BlockWriter, Error, Result};

pub(crate) struct AlignedInts {
    /// The array's length once all its pages are verified, if its codes are its numbers and take
    /// whole bytes. Otherwise it is 0, and reads go through `ints`.
    quick_len: AtomicU32,
    /// The size of a number in bytes.
    stride: u32,
    ints: Ints,
}

impl AlignedInts {
    pub fn encode(block: &mut BlockWriter, values: impl IntoIterator<Item = impl Into<u64>>) {
        let values: Vec<u64> = values.into_iter().map(Into::into).collect();
        let max = values.iter().copied().max().unwrap_or(0);
        let coding = Coding::new(width_of(max).next_multiple_of(8), 0, 0);
        Ints::encode_with(block, &values, coding);
    }

    pub fn decode(block: &mut BlockReader<'_>) -> Result<Self> {
        let ints = Ints::decode(block)?;
        Ok(Self {
            quick_len: AtomicU32::new(0),
            stride: u32::from(ints.coding.width / 8),
            ints,
        })
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.ints.count()
    }

    /// Number `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Result<u64> {
        if index >= self.quick_len.load(Relaxed) {
            return self.get_slowly(index);
        }
        let offset = index as usize * self.stride as usize;
        Ok(load(self.ints.codes.unverified(), offset) & self.ints.coding.mask)
    }

    #[cold]
    #[inline(never)]
    fn get_slowly(&self, index: u32) -> Result<u64> {
        let number = self.ints.get(index)?;
        let Coding {
            width, base, step, ..
        } = self.ints.coding;
        if width % 8 == 0 && base == 0 && step == 0 && self.ints.codes.is_all_checked() {
            self.quick_len.store(self.count(), Relaxed);
        }
        Ok(number)
    }

    #[cold]
    pub fn malformed(&self, what: &'static str) -> Error {
        self.ints.malformed(what)
    }
}
