//! Exact decimal arithmetic, for units and for operations on inherited numbers.

use std::fmt;

/// An exact number: `digits` times ten to the `exponent`. An operation gives `None` past 38 digits.
#[derive(Clone, Copy)]
pub(crate) struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    /// Reads an optional sign, digits, a point and an exponent.
    pub fn parse(plain: &str) -> Option<Self> {
        let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((plain, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let digits = format!("{whole}{fraction}0").parse::<i128>().ok()? / 10;
        Some(Self {
            digits,
            exponent: exponent
                .parse::<i32>()
                .ok()?
                .checked_sub(fraction.len().try_into().ok()?)?,
        })
    }

    pub fn times(self, other: Self) -> Option<Self> {
        Some(Self {
            digits: self.digits.checked_mul(other.digits)?,
            exponent: self.exponent.checked_add(other.exponent)?,
        })
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        let scaled = |term: Self| {
            term.digits
                .checked_mul(10_i128.checked_pow(term.exponent.abs_diff(exponent))?)
        };
        Some(Self {
            digits: scaled(self)?.checked_add(scaled(other)?)?,
            exponent,
        })
    }

    /// Its whole part, and whether it has no fraction.
    pub fn split(self) -> Option<(i128, bool)> {
        let scale = 10_i128.checked_pow(self.exponent.unsigned_abs());
        if self.exponent >= 0 {
            return Some((self.digits.checked_mul(scale?)?, true));
        }
        match scale {
            Some(scale) => Some((self.digits / scale, self.digits % scale == 0)),
            // The scale is larger than any `digits`.
            None => Some((0, self.digits == 0)),
        }
    }
}

impl From<i128> for Decimal {
    fn from(digits: i128) -> Self {
        Self {
            digits,
            exponent: 0,
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}e{}", self.digits, self.exponent)
    }
}
