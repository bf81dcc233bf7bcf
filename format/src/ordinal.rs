//! Ordinals: every number is stored as a `u64` that sorts as the number does.
//!
//! This is the usual order-preserving encoding. A signed integer has its sign bit flipped, which
//! puts negative numbers first. So does a positive float. A negative float has all its bits
//! flipped, because a larger magnitude must sort lower.

const SIGN_64: u64 = 1 << 63;
const SIGN_32: u32 = 1 << 31;

/// The ordinal of a signed integer or of an enum's number.
#[inline]
pub fn from_i64(value: i64) -> u64 {
    value as u64 ^ SIGN_64
}

/// The inverse of [`from_i64`].
#[inline]
pub fn to_i64(ordinal: u64) -> i64 {
    (ordinal ^ SIGN_64) as i64
}

/// The ordinal of an `f64`. Negative zero becomes zero, so that equal numbers have equal ordinals.
#[inline]
pub fn from_f64(value: f64) -> u64 {
    // Adding zero turns -0.0 into 0.0, and changes no other number.
    let bits = (value + 0.0).to_bits();
    let is_positive = bits & SIGN_64 == 0;
    if is_positive { bits ^ SIGN_64 } else { !bits }
}

/// The inverse of [`from_f64`].
#[inline]
pub fn to_f64(ordinal: u64) -> f64 {
    let is_negative = ordinal & SIGN_64 == 0;
    let bits = if is_negative {
        !ordinal
    } else {
        ordinal ^ SIGN_64
    };
    f64::from_bits(bits)
}

/// The ordinal of an `f32`, in 32 bits. Negative zero becomes zero.
#[inline]
pub fn from_f32(value: f32) -> u64 {
    let bits = (value + 0.0).to_bits();
    let is_positive = bits & SIGN_32 == 0;
    let ordinal = if is_positive { bits ^ SIGN_32 } else { !bits };
    u64::from(ordinal)
}

/// The inverse of [`from_f32`].
#[inline]
pub fn to_f32(ordinal: u64) -> f32 {
    let ordinal = ordinal as u32;
    let is_negative = ordinal & SIGN_32 == 0;
    let bits = if is_negative {
        !ordinal
    } else {
        ordinal ^ SIGN_32
    };
    f32::from_bits(bits)
}

/// The first eight bytes as a number that sorts as they do. A sort that compares this first rarely
/// has to follow a pointer to the bytes.
pub fn from_prefix(bytes: &[u8]) -> u64 {
    if let Some(prefix) = bytes.first_chunk() {
        return u64::from_be_bytes(*prefix);
    }
    let mut prefix = 0;
    for (index, &byte) in bytes.iter().enumerate() {
        prefix |= u64::from(byte) << (56 - 8 * index);
    }
    prefix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinals_keep_order_and_value() {
        let integers = [i64::MIN, -1, 0, 1, i64::MAX];
        assert!(integers.map(from_i64).is_sorted_by(|a, b| a < b));
        assert_eq!(integers.map(from_i64).map(to_i64), integers);

        let singles = [
            f32::MIN,
            -1.5,
            -f32::MIN_POSITIVE,
            0.0,
            1e-45,
            0.1,
            f32::MAX,
        ];
        assert!(singles.map(from_f32).is_sorted_by(|a, b| a < b));
        assert_eq!(singles.map(from_f32).map(to_f32), singles);

        let doubles = singles.map(f64::from);
        assert!(doubles.map(from_f64).is_sorted_by(|a, b| a < b));
        assert_eq!(doubles.map(from_f64).map(to_f64), doubles);
    }

    #[test]
    fn negative_zero_has_the_ordinal_of_zero() {
        assert_eq!(from_f64(-0.0), from_f64(0.0));
        assert_eq!(from_f32(-0.0), from_f32(0.0));
    }
}
