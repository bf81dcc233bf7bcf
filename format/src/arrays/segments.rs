//! Piecewise linear coding, for long arrays that are mostly ascending runs.
//!
//! The array is cut into segments of 64 numbers. Each segment has its own line, and stores only how
//! far each number is above that line, in as many bits as the furthest needs. The rows of a value
//! block and the parents of a list take about a third of their plain size in this way. Any number
//! is still read in constant time, but that takes four reads and not one.
//!
//! ```text
//! With segments of 4:  7 8 9 10 | 100 121 139 160
//! base 7, slope 1, no codes     | base 99, slope 20, codes 1 2 0 1 in 2 bits each
//! ```

use std::ops::Range;

use super::bits::{BitWriter, is_valid_width, load_bits, mask_of, unpack_64, width_of};
use crate::span::Span;
use crate::{BlockReader, BlockWriter, Ints, Result};

pub(super) const SEGMENT_LEN: u32 = 64;
/// Fewer numbers than this are quicker to read one by one than by unpacking their whole segment.
const MIN_UNPACKED_LEN: usize = 12;
/// A segment's line takes about this many bytes.
const LINE_SIZE: usize = 6;

/// Equally wide codes, and the line that they are added to.
pub(super) struct Segment<'a> {
    /// The codes, verified and followed by padding.
    pub bytes: &'a [u8],
    pub width: u8,
    pub base: u64,
    /// How much the line rises in [`SEGMENT_LEN`] steps.
    pub rise: u64,
}

impl Segment<'_> {
    /// The segment's number `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> u64 {
        let bit = u64::from(index) * u64::from(self.width);
        let code = load_bits(self.bytes, bit) & mask_of(self.width);
        self.base
            .wrapping_add(height(self.rise, index))
            .wrapping_add(code)
    }

    /// Puts the low 32 bits of the segment's numbers at `indexes` at the start of `numbers`. The
    /// rest of those become undefined.
    #[inline(always)]
    pub fn unpack(&self, indexes: Range<u32>, numbers: &mut [u32; SEGMENT_LEN as usize]) {
        if indexes.len() < MIN_UNPACKED_LEN {
            for (index, number) in indexes.zip(numbers) {
                *number = self.get(index) as u32;
            }
            return;
        }
        unpack_64(self.bytes, self.width, numbers);
        // With the whole part of the slope and its fraction apart, the loop needs only 32 bits for
        // each number, and becomes vector code.
        let whole = (self.rise / u64::from(SEGMENT_LEN)) as u32;
        let fraction = (self.rise % u64::from(SEGMENT_LEN)) as u32;
        for (index, number) in (0..SEGMENT_LEN).zip(numbers.iter_mut()) {
            let height = whole
                .wrapping_mul(index)
                .wrapping_add(fraction * index / SEGMENT_LEN);
            *number = number.wrapping_add(self.base as u32).wrapping_add(height);
        }
        if indexes.start > 0 {
            numbers.copy_within(indexes.start as usize.., 0);
        }
    }
}

/// How far a line has risen at `index`.
#[inline(always)]
fn height(rise: u64, index: u32) -> u64 {
    rise.wrapping_mul(index.into()) / u64::from(SEGMENT_LEN)
}

/// The lines of an array's segments.
pub(super) struct Lines {
    bases: Ints,
    rises: Ints,
    /// The sum of the widths of all earlier segments, and then of all. A segment takes one word for
    /// each bit of its width, so this is also where its codes start, in words.
    starts: Ints,
}

impl Lines {
    /// Returns the lines and the codes of an array of `len` numbers.
    pub fn decode(block: &mut BlockReader<'_>, len: u32) -> Result<(Self, Span)> {
        let count = len.div_ceil(SEGMENT_LEN);
        let word_count: u32 = block.head.number()?;
        let lines = Self {
            bases: Ints::decode_exactly(block, count)?,
            rises: Ints::decode_exactly(block, count)?,
            starts: Ints::decode_exactly(block, count + 1)?,
        };
        Ok((lines, block.take(8 * u64::from(word_count))?))
    }

    /// Segment `number` of the array that has these `codes`.
    #[inline(always)]
    pub fn segment<'a>(&self, codes: &'a Span, number: u32) -> Result<Segment<'a>> {
        let (start, end) = self.starts.pair(number)?;
        let width = end.wrapping_sub(start);
        if start > end || end > codes.len() as u64 / 8 || !is_valid_width(width) {
            return Err(codes.malformed("a segment is out of bounds"));
        }
        Ok(Segment {
            bytes: codes.read_padded(8 * start as usize..8 * end as usize)?,
            width: width as u8,
            base: self.bases.get(number)?,
            rise: self.rises.get(number)?,
        })
    }
}

/// The line and the width that the writer chose for one segment.
struct Fit {
    width: u8,
    base: u64,
    rise: u64,
}

impl Fit {
    /// The narrower of a level line, and one that is parallel to that through the segment's ends.
    fn new(values: &[u64]) -> Self {
        let level = Self::with_rise(values, 0);
        let last_index = values.len() - 1;
        let climb = values[last_index].saturating_sub(values[0]);
        // The bound keeps `height` from overflowing.
        if climb == 0 || climb >= 1 << 48 {
            return level;
        }
        let rise = climb * u64::from(SEGMENT_LEN) / last_index as u64;
        let sloped = Self::with_rise(values, rise);
        if sloped.width < level.width {
            sloped
        } else {
            level
        }
    }

    fn with_rise(values: &[u64], rise: u64) -> Self {
        let mut min = i128::MAX;
        let mut max = i128::MIN;
        for (index, &value) in (0..).zip(values) {
            let residual = i128::from(value) - i128::from(height(rise, index));
            min = min.min(residual);
            max = max.max(residual);
        }
        // A negative base would wrap around, and make all the bases 64 bits wide.
        if min < 0 {
            return Self::with_rise(values, 0);
        }
        Self {
            width: width_of((max - min) as u64),
            base: min as u64,
            rise,
        }
    }
}

/// An array as it would be written in segments.
pub(super) struct Segmented<'a> {
    values: &'a [u64],
    fits: Vec<Fit>,
}

impl<'a> Segmented<'a> {
    pub fn new(values: &'a [u64]) -> Self {
        let fits = values.chunks(SEGMENT_LEN as usize).map(Fit::new).collect();
        Self { values, fits }
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        8 * self.word_count() + LINE_SIZE * self.fits.len()
    }

    fn word_count(&self) -> usize {
        self.fits.iter().map(|fit| usize::from(fit.width)).sum()
    }

    pub fn encode(&self, block: &mut BlockWriter) {
        let mut starts = vec![0];
        for fit in &self.fits {
            starts.push(starts[starts.len() - 1] + u64::from(fit.width));
        }
        block.head.number(self.word_count() as u64);
        Ints::encode(block, self.fits.iter().map(|fit| fit.base));
        Ints::encode(block, self.fits.iter().map(|fit| fit.rise));
        Ints::encode(block, starts);

        let end = block.body.len() + 8 * self.word_count();
        let mut writer = BitWriter::new(&mut block.body);
        for (fit, values) in self
            .fits
            .iter()
            .zip(self.values.chunks(SEGMENT_LEN as usize))
        {
            for (index, &value) in (0..).zip(values) {
                writer.push(value - fit.base - height(fit.rise, index), fit.width);
            }
        }
        writer.finish();
        // The last segment takes its full room, however few numbers it has.
        block.body.resize(end, 0);
    }
}
