//! The values that callers give as keys and in filters.

use std::borrow::Cow;
use std::fmt;

/// A value to look for: part of a key, or what a filter compares with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scalar<'a> {
    /// No value.
    Null,
    /// For a `bool`.
    Bool(bool),
    /// For any number, or an enum's number.
    Int(i128),
    /// For any number.
    Float(f64),
    /// For a string, a text or an enum's name.
    String(Cow<'a, str>),
    /// What someone typed, as on a command line, to be read as whatever type the field has.
    Input(Cow<'a, str>),
}

impl Scalar<'_> {
    /// The same value, borrowing nothing.
    #[inline]
    pub fn into_owned(self) -> Scalar<'static> {
        match self {
            Self::Null => Scalar::Null,
            Self::Bool(value) => Scalar::Bool(value),
            Self::Int(value) => Scalar::Int(value),
            Self::Float(value) => Scalar::Float(value),
            Self::String(value) => Scalar::String(value.into_owned().into()),
            Self::Input(value) => Scalar::Input(value.into_owned().into()),
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Self::String(string) | Self::Input(string) = self {
            Some(string)
        } else {
            None
        }
    }

    pub(crate) fn is_fraction(&self) -> bool {
        matches!(self, Self::Float(number) if number.fract() != 0.0)
    }

    /// Reads a number or a bool. Whole numbers do not pass through a float, which would round the
    /// large ones.
    pub(crate) fn parse(word: &str) -> Option<Scalar<'static>> {
        // `12.00` is a whole number too.
        let digits = match word.split_once('.') {
            Some((whole, decimals)) if decimals.bytes().all(|digit| digit == b'0') => whole,
            _ => word,
        };
        if let Ok(integer) = digits.parse() {
            return Some(Scalar::Int(integer));
        }
        match word.parse::<f64>() {
            Ok(float) if float.is_finite() => Some(Scalar::Float(float)),
            _ => word.parse().ok().map(Scalar::Bool),
        }
    }
}

impl fmt::Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::String(value) | Self::Input(value) => write!(f, "{value:?}"),
        }
    }
}

macro_rules! from {
    ($variant:ident: $($source:ty),*) => {$(
        impl<'a> From<$source> for Scalar<'a> {
            #[inline]
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from!(Bool: bool);
from!(Int: u8, u16, u32, u64, i8, i16, i32, i64);
from!(Float: f32, f64);
from!(String: &'a str, &'a String, String);

impl From<usize> for Scalar<'_> {
    fn from(value: usize) -> Self {
        Self::Int(value as i128)
    }
}

impl<T: Into<Self>> From<Option<T>> for Scalar<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
