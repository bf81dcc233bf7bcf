//! From values to Rust types. Whether a type fits depends on the field's type, not on the value at
//! hand, so a mistake shows on the first record rather than on a rare one.

use std::any::type_name;
use std::marker::PhantomData;

use lorepack_format::blocks::{Row, Slot};
use lorepack_format::{EnumValue, Kind, ordinal};

use crate::{Error, Field, List, Map, Record, Result, Text, Value};

/// A type that [`Record::get`] can return. This trait is sealed.
pub trait FromValue<'p>: Sized + sealed::Sealed {
    /// Whether every value of `field`, null aside, can become this type.
    #[doc(hidden)]
    fn fits(field: &Field) -> bool;

    /// Converts a value of a `field` that fits.
    #[doc(hidden)]
    fn from_value(value: Value<'p>, field: &Field) -> Result<Self>;
}

/// Fails unless `T` can hold every value of the field's type, null aside.
#[inline]
pub(super) fn check<'p, T: FromValue<'p>>(field: &Field) -> Result<()> {
    if T::fits(field) {
        Ok(())
    } else {
        Err(wrong_type::<T>(field))
    }
}

#[cold]
fn wrong_type<T>(field: &Field) -> Error {
    Error::wrong_type(field, type_name::<T>())
}

#[cold]
fn conversion_error<T>(value: &Value<'_>, field: &Field) -> Error {
    if let Value::Null = value {
        Error::Null {
            field: field.name().to_owned(),
        }
    } else {
        wrong_type::<T>(field)
    }
}

/// Implements `FromValue`. It takes the Rust type, a pattern for the kinds of field that fit it,
/// and the match arms that convert a `Value`.
macro_rules! from_value {
    ($target:ty, $kinds:pat $(if $fits:expr)?, $($value:pat => $converted:expr),+) => {
        impl<'p> sealed::Sealed for $target {}

        impl<'p> FromValue<'p> for $target {
            #[inline]
            fn fits(field: &Field) -> bool {
                matches!(field.stored_kind(), $kinds $(if $fits)?)
            }

            #[inline]
            fn from_value(value: Value<'p>, field: &Field) -> Result<Self> {
                match value {
                    $($value => Ok($converted),)+
                    other => Err(conversion_error::<Self>(&other, field)),
                }
            }
        }
    };
}

from_value!(bool, Kind::Bool, Value::Bool(value) => value);
from_value!(f32, Kind::F32, Value::F32(value) => value);
from_value!(
    f64,
    Kind::F32 | Kind::F64,
    Value::F32(value) => value.into(),
    Value::F64(value) => value
);
from_value!(Text<'p>, Kind::Text { .. }, Value::Text(text) => text);
from_value!(&'p EnumValue, Kind::Enum { .. }, Value::Enum(variant) => variant);
from_value!(
    Record<'p>,
    Kind::Struct | Kind::Union { .. } | Kind::Ref { .. },
    Value::Struct(record) | Value::Ref(record) => record
);
from_value!(
    List<'p>,
    Kind::List { .. },
    Value::List(list) => list,
    Value::Map(map) => map.entries
);
from_value!(Map<'p>, Kind::List { is_map: true, .. }, Value::Map(map) => map);
from_value!(
    &'p str,
    Kind::String | Kind::Text { .. } | Kind::Enum { .. } | Kind::Json,
    Value::String(text) | Value::Json(text) | Value::Text(Text { text, .. }) => text,
    Value::Enum(variant) => variant.name.as_str()
);

impl<'p> FromValue<'p> for String {
    fn fits(field: &Field) -> bool {
        <&str>::fits(field)
    }

    fn from_value(value: Value<'p>, field: &Field) -> Result<Self> {
        <&str>::from_value(value, field).map(Self::from)
    }
}

impl<'p> FromValue<'p> for Value<'p> {
    fn fits(_: &Field) -> bool {
        true
    }

    fn from_value(value: Self, _: &Field) -> Result<Self> {
        Ok(value)
    }
}

impl<'p, T: FromValue<'p>> FromValue<'p> for Option<T> {
    #[inline]
    fn fits(field: &Field) -> bool {
        T::fits(field)
    }

    #[inline]
    fn from_value(value: Value<'p>, field: &Field) -> Result<Self> {
        if let Value::Null = value {
            Ok(None)
        } else {
            T::from_value(value, field).map(Some)
        }
    }
}

impl<'p, T: FromValue<'p>> FromValue<'p> for Vec<T> {
    fn fits(field: &Field) -> bool {
        field.element().is_some_and(T::fits)
    }

    fn from_value(value: Value<'p>, field: &Field) -> Result<Self> {
        List::from_value(value, field)?.iter().collect()
    }
}

/// A type that a [`NumberField`] can return: an integer, a float, `bool`, or an `Option` of one.
pub trait Number: for<'p> FromValue<'p> + sealed::FromOrdinal {}

impl<T: for<'p> FromValue<'p> + sealed::FromOrdinal> Number for T {}

pub(crate) use sealed::FromOrdinal;

mod sealed {
    use lorepack_format::Kind;

    pub trait Sealed {}

    impl Sealed for String {}
    impl Sealed for crate::Value<'_> {}
    impl<T: Sealed> Sealed for Option<T> {}
    impl<T: Sealed> Sealed for Vec<T> {}

    /// A type that is decoded from an ordinal alone.
    pub trait FromOrdinal: Sized {
        /// What null reads as, if this type can hold it.
        const NULL: Option<Self> = None;

        fn from_ordinal(ordinal: u64, kind: &Kind) -> Self;
    }
}

/// Implements `FromOrdinal` for a type, from what looks like a closure.
macro_rules! from_ordinal {
    ($target:ty, |$ordinal:ident, $kind:pat_param| $converted:expr) => {
        impl sealed::FromOrdinal for $target {
            #[inline]
            fn from_ordinal($ordinal: u64, $kind: &Kind) -> Self {
                $converted
            }
        }
    };
}

from_ordinal!(bool, |ordinal, _| ordinal != 0);
from_ordinal!(f32, |ordinal, _| ordinal::to_f32(ordinal));
from_ordinal!(f64, |ordinal, kind| match kind {
    Kind::F32 => ordinal::to_f32(ordinal).into(),
    _ => ordinal::to_f64(ordinal),
});
from_ordinal!(i64, |ordinal, kind| match kind {
    Kind::Int(int) if int.is_signed() => ordinal::to_i64(ordinal),
    _ => ordinal as i64,
});

macro_rules! integers {
    ($($target:ty),*) => {$(
        from_value!(
            $target,
            Kind::Int(int) if *int.range().start() >= Self::MIN.into()
                && *int.range().end() <= Self::MAX.into(),
            Value::Int(value) => value as Self
        );
    )*};
}

/// Implements `FromOrdinal` as a cast. A signed number's ordinal differs from it only in bit 63.
/// The narrower types drop that bit, and a `u64` reads only unsigned fields.
macro_rules! truncated {
    ($($target:ty),*) => {$(from_ordinal!($target, |ordinal, _| ordinal as Self);)*};
}

integers!(u8, u16, u32, u64, i8, i16, i32, i64);
truncated!(u8, u16, u32, u64, i8, i16, i32);

impl<T: sealed::FromOrdinal> sealed::FromOrdinal for Option<T> {
    const NULL: Option<Self> = Some(None);

    #[inline]
    fn from_ordinal(ordinal: u64, kind: &Kind) -> Self {
        Some(T::from_ordinal(ordinal, kind))
    }
}

/// A handle through which [`Record::number`] reads a `T`, with no lookup, check or failure.
#[derive(Clone, Debug)]
pub struct NumberField<T> {
    field: Field,
    /// The struct or table whose records it reads.
    parent: Field,
    slot: Slot,
    output: PhantomData<fn() -> T>,
}

impl<T: Number> NumberField<T> {
    pub(super) fn new(parent: Field, field: Field) -> Result<Self> {
        // In a union, the variants that lack the field give null.
        let can_be_null = field.is_optional() || matches!(parent.stored_kind(), Kind::Union { .. });
        if !T::fits(&field) || (can_be_null && T::NULL.is_none()) {
            return Err(wrong_type::<T>(&field));
        }
        Ok(Self {
            slot: *field.slot(),
            field,
            parent,
            output: PhantomData,
        })
    }

    /// The field that it reads.
    #[inline]
    pub fn field(&self) -> &Field {
        &self.field
    }

    #[inline]
    pub(super) fn is_for(&self, parent: &Field) -> bool {
        self.parent.is(parent)
    }

    #[inline]
    pub(super) fn read(&self, row: Row<'_>) -> T {
        let kind = self.field.stored_kind();
        // `new` checked that the field is never null if `T` cannot hold null.
        let Some(null) = T::NULL else {
            return T::from_ordinal(row.get_present(&self.slot), kind);
        };
        match row.get(&self.slot) {
            Some(ordinal) => T::from_ordinal(ordinal, kind),
            None => null,
        }
    }
}
