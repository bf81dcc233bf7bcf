//! A scalar that has been read as its type, and the arithmetic on it.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use lorepack_format::ordinal;
use lorepack_writer::Value;

use super::{Decimal, Number};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Scalar<'a> {
    Bool(bool),
    /// An integer, or the number of an enum's value.
    Int(i128),
    Float(Float),
    String(Cow<'a, str>),
}

/// A number for an `f32` or an `f64`, which is not yet rounded to that type.
///
/// Two are equal if the pack would hold the same number for them.
#[derive(Clone, Copy)]
pub(crate) struct Float {
    nearest: f64,
    /// The result of a calculation, which can have more digits than `nearest` holds.
    exact: Option<Decimal>,
    is_f32: bool,
}

/// A scalar in a form that can be kept and sorted: a part of a key, or a value that must be unique.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum KeyValue {
    Number(i128),
    String(Box<str>),
}

#[derive(Clone, Copy)]
pub(crate) enum Arithmetic {
    Add,
    Multiply,
}

impl Scalar<'_> {
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(string) => Some(string),
            _ => None,
        }
    }

    pub fn key_value(&self) -> KeyValue {
        match self {
            Self::Bool(value) => KeyValue::Number((*value).into()),
            Self::Int(value) => KeyValue::Number(*value),
            Self::Float(value) => KeyValue::Number(value.ordinal().into()),
            Self::String(value) => KeyValue::String(value.as_ref().into()),
        }
    }

    /// The value as the writer takes it.
    pub fn into_value(self) -> Value {
        match self {
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::Float(value) => Value::Float(value.stored()),
            Self::String(value) => Value::String(value.into_owned()),
        }
    }

    /// This number after `arithmetic` with `operand`. An integer is cut toward zero. `None` if the
    /// result has too many digits, or this is no number.
    pub fn calculate(&self, arithmetic: Arithmetic, operand: &Number) -> Option<Self> {
        match self {
            Self::Int(value) => {
                let exact = arithmetic.apply(Decimal::from(*value), operand.to_decimal()?)?;
                let (whole, _) = exact.split()?;
                Some(Self::Int(whole))
            }
            Self::Float(value) => value.calculate(arithmetic, operand).map(Self::Float),
            Self::Bool(_) | Self::String(_) => None,
        }
    }
}

impl KeyValue {
    /// The key of an integer, an enum or a string as a ref holds it.
    pub fn to_scalar(&self) -> Scalar<'static> {
        match self {
            Self::Number(number) => Scalar::Int(*number),
            Self::String(string) => Scalar::String(string.to_string().into()),
        }
    }
}

impl Float {
    pub fn new(nearest: f64, is_f32: bool) -> Self {
        Self {
            nearest,
            exact: None,
            is_f32,
        }
    }

    /// The number that the pack holds for it.
    pub fn stored(self) -> f64 {
        self.rounded_alike(self.nearest)
    }

    /// Another number, rounded as this one's type would round it.
    pub fn rounded_alike(self, number: f64) -> f64 {
        if self.is_f32 {
            f64::from(number as f32)
        } else {
            number
        }
    }

    fn ordinal(self) -> u64 {
        // Adding zero turns -0.0 into 0.0.
        ordinal::from_f64(self.stored() + 0.0)
    }

    /// Works in decimal, so that 0.7 less 0.7 is 0, and 0.1 plus 0.2 is 0.3. Past the 38 digits of
    /// a [`Decimal`] it works in binary, whose error is then far below the last digit written.
    fn calculate(self, arithmetic: Arithmetic, operand: &Number) -> Option<Self> {
        let binary_operand = operand.to_float()?;
        // The shortest spelling of a float is the one that was written, up to 15 digits.
        let own = self
            .exact
            .or_else(|| Decimal::parse(&format!("{:e}", self.nearest)));
        let mut exact = None;
        if let (Some(own), Some(operand)) = (own, operand.to_decimal()) {
            exact = arithmetic.apply(own, operand);
        }
        let nearest = match (exact, arithmetic) {
            (Some(exact), _) => exact.to_string().parse().ok()?,
            (None, Arithmetic::Add) => self.nearest + binary_operand,
            (None, Arithmetic::Multiply) => self.nearest * binary_operand,
        };
        Some(Self {
            nearest,
            exact,
            is_f32: self.is_f32,
        })
    }
}

impl Arithmetic {
    fn apply(self, value: Decimal, operand: Decimal) -> Option<Decimal> {
        match self {
            Self::Add => value.plus(operand),
            Self::Multiply => value.times(operand),
        }
    }
}

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.ordinal() == other.ordinal()
    }
}

impl Eq for Float {}

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ordinal().hash(state);
    }
}

/// The value as a message shows it.
impl fmt::Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{:?}", value.nearest),
            Self::String(value) => write!(f, "{value:?}"),
        }
    }
}

impl fmt::Display for KeyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::String(string) => write!(f, "{string:?}"),
        }
    }
}
