//! Frame-of-reference coding, with an optional linear model.
//!
//! Number `i` of a column is `base + step * i + code`, modulo 2⁶⁴, and only the codes are stored.
//! They all have the same width in bytes, so any number is read in constant time. Fitting a coding
//! takes a few passes over the column.
//!
//! ```text
//! 1000, 1255, 1001      base 1000, step 0     codes 0, 255, 1 in one byte each
//! 5, 1000, 2100, 3005   base 0,    step 1000  codes 5, 0, 100, 5 in one byte each
//! 10, 20, 30            base 10,   step 10    no codes at all
//! ```

use crate::Result;
use crate::head::{HeadReader, HeadWriter};
use crate::span::load;

/// How a column of numbers is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coding {
    /// The size of each code in bytes, from 0 to 8.
    pub width: u8,
    /// Keeps the low `width` bytes of a word.
    mask: u64,
    pub(super) base: u64,
    pub(super) step: u64,
}

impl Coding {
    /// Gives each element its own index.
    pub const POSITION: Self = Self::new(0, 0, 1);

    pub(super) const fn new(width: u8, base: u64, step: u64) -> Self {
        let mask = if width == 0 {
            0
        } else {
            u64::MAX >> (64 - 8 * width)
        };
        Self {
            width,
            mask,
            base,
            step,
        }
    }

    /// The narrowest coding of `values`. Constants and arithmetic progressions take no bytes.
    pub fn fit(values: &[u64]) -> Self {
        if let Some(exact) = Self::fit_progression(values) {
            return exact;
        }
        let flat = Self::fit_flat(values);

        // Numbers that grow at a steady rate, as keys and offsets do, stay near a line. There are
        // at least three values here, since any two are a progression.
        let last_index = values.len() - 1;
        let rise = values[last_index].saturating_sub(values[0]);
        let slope = (rise as f64 / last_index as f64).round();
        if slope > 0.0 && flat.width > 1 {
            let linear = Self::fit_linear(values, slope as u64);
            if linear.width < flat.width {
                return linear;
            }
        }
        flat
    }

    /// A coding of width 0, if all neighbours differ by the same amount.
    fn fit_progression(values: &[u64]) -> Option<Self> {
        let step = match values {
            [first, second, ..] => second.wrapping_sub(*first),
            _ => 0,
        };
        for pair in values.windows(2) {
            if pair[1].wrapping_sub(pair[0]) != step {
                return None;
            }
        }
        let base = values.first().copied().unwrap_or(0);
        Some(Self::new(0, base, step))
    }

    /// Codes each value as its distance from the smallest one. `values` must not be empty.
    fn fit_flat(values: &[u64]) -> Self {
        let mut min = u64::MAX;
        let mut max = 0;
        for &value in values {
            min = min.min(value);
            max = max.max(value);
        }
        let bits = u64::BITS - (max - min).leading_zeros();
        Self::new(bits.div_ceil(8) as u8, min, 0)
    }

    /// Codes each value as its height above the highest line of slope `step` that none is below.
    fn fit_linear(values: &[u64], step: u64) -> Self {
        let mut min = i128::MAX;
        let mut max = i128::MIN;
        for (index, &value) in values.iter().enumerate() {
            let residual = i128::from(value) - index as i128 * i128::from(step);
            min = min.min(residual);
            max = max.max(residual);
        }
        let bits = i128::BITS - (max - min).leading_zeros();
        let width = bits.div_ceil(8).min(8) as u8;
        // A negative base wraps around, which is right because decoding wraps too.
        Self::new(width, min as u64, step)
    }

    /// Appends the code of `value`, which was at `index` among the values given to `fit`.
    #[inline]
    pub fn push(&self, out: &mut Vec<u8>, index: usize, value: u64) {
        let code = value
            .wrapping_sub(self.base)
            .wrapping_sub(self.step.wrapping_mul(index as u64));
        // Writing eight bytes and dropping the excess avoids a copy of variable length.
        out.extend(code.to_le_bytes());
        out.truncate(out.len() - 8 + usize::from(self.width));
    }

    /// Decodes number `index`, whose code is at `offset` in `bytes`.
    #[inline]
    pub fn read(&self, bytes: &[u8], offset: usize, index: u32) -> u64 {
        let code = load(bytes, offset) & self.mask;
        code.wrapping_add(self.base)
            .wrapping_add(self.step.wrapping_mul(index.into()))
    }

    pub fn encode(&self, head: &mut HeadWriter) {
        head.number(self.width);
        head.number(self.base);
        head.number(self.step);
    }

    pub fn decode(head: &mut HeadReader<'_>) -> Result<Self> {
        let width = head.number()?;
        head.ensure(width <= 8, "a number is wider than eight bytes")?;
        let base = head.number()?;
        let step = head.number()?;
        Ok(Self::new(width, base, step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codings_are_as_narrow_as_they_can_be_and_lose_nothing() {
        let cases: [(&[u64], u8); 9] = [
            (&[5, 1000, 2100, 3005], 1),
            (&[0, u64::MAX / 2 + 9, u64::MAX], 1),
            (&[], 0),
            (&[7, 7, 7], 0),
            (&[30, 20, 10], 0),
            (&[1000, 1255, 1001], 1),
            (&[1000, 1256, 1001], 2),
            (&[0, 1 << 32, 1], 5),
            (&[u64::MAX, 0, 5], 8),
        ];
        for (values, width) in cases {
            let coding = Coding::fit(values);
            assert_eq!(coding.width, width, "{values:?}");
            let mut bytes = Vec::new();
            for (index, &value) in values.iter().enumerate() {
                coding.push(&mut bytes, index, value);
            }
            for (index, &value) in values.iter().enumerate() {
                let offset = index * usize::from(width);
                assert_eq!(coding.read(&bytes, offset, index as u32), value);
            }
        }
    }
}
