//! Reads a field that was bound, with no lookup and no check of its type.

#![allow(missing_docs, reason = "only generated code names these")]

use std::fmt;

use lorepack_format::blocks::Row as RowBytes;

use super::binding::Binding;
use super::node::Node;
use crate::read::FromOrdinal;
use crate::{FromValue, Key, Record, Result, Text, Value};

/// A Rust type that fields can be read as.
pub trait Typed<'p>: Sized {
    fn read(place: Place<'p>) -> Result<Self>;

    #[inline]
    fn read_optional(place: Place<'p>) -> Result<Option<Self>> {
        if place.ordinal().is_none() {
            return Ok(None);
        }
        Self::read(place).map(Some)
    }
}

/// A table's record.
pub trait Row<'p>: Copy {
    /// The position of its table in the contract.
    const POSITION: usize;
    type Key<'k>: Key<'k>;

    fn at(place: Place<'p>) -> Self;
}

/// A field in one row. The generated type of a record or a struct wraps one.
#[derive(Clone, Copy)]
pub struct Place<'p> {
    pub(super) binding: &'p Binding,
    pub(super) node: &'p Node,
    pub(super) row: RowBytes<'p>,
}

impl<'p> Place<'p> {
    /// Reads the member at `position`.
    #[inline]
    pub fn get<T: Typed<'p>>(self, position: usize) -> Result<T> {
        T::read(self.child(position))
    }

    /// Reads a member that lies within the row, whose bytes were checked when the row was obtained.
    #[inline]
    pub fn inline<T: Typed<'p>>(self, position: usize) -> T {
        self.get(position).unwrap_or_else(|_| {
            unreachable!("numbers, enums, structs and unions lie within their row")
        })
    }

    /// The position in the contract of an enum's value, or `None` if the code does not know it.
    #[inline]
    pub fn choice(self) -> Option<usize> {
        let ordinal = self.row.get_present(&self.node.slot);
        let choices = &self.node.choices;
        let index = choices
            .binary_search_by_key(&ordinal, |(known, _)| *known)
            .ok()?;
        let (_, position) = choices[index];
        Some(position)
    }

    /// The position in the contract of a union's variant, with the variant's struct, or `None` if
    /// the code does not know it.
    #[inline]
    pub fn variant(self) -> Option<(usize, Self)> {
        // The tag is child 0, and the variants follow it.
        let position = self.child(0).choice()?;
        Some((position, self.child(1 + position)))
    }

    /// The record that a ref points to.
    #[inline]
    pub fn follow<T: Row<'p>>(self) -> Result<T> {
        let root = &self.binding.roots[T::POSITION];
        let rows = root.field.rows();
        let ordinal = self.row.get_present(&self.node.slot);
        let target = self.node.field.as_id(ordinal, rows.count())?;
        Ok(T::at(Self {
            node: root,
            row: rows.get(target)?,
            ..self
        }))
    }

    /// Its row's place in its table or among the elements of its lists.
    #[inline]
    pub fn position(self) -> u32 {
        self.row.index()
    }

    /// A table's record, with no types.
    pub fn record<T: Row<'p>>(self) -> Record<'p> {
        let table = self.binding.table::<T>().untyped();
        Record::new(table.pack, table.root(), self.row, table.key_fields())
    }

    #[inline]
    pub(super) fn child(self, position: usize) -> Self {
        Self {
            node: &self.node.children[position],
            ..self
        }
    }

    #[inline]
    pub(super) fn ordinal(self) -> Option<u64> {
        self.row.get(&self.node.slot)
    }

    #[inline]
    pub(super) fn value<T: FromValue<'p>>(self) -> Result<T> {
        let field = &self.node.field;
        let value = Value::read(&self.binding.pack, field, self.row)?;
        T::from_value(value, field)
    }
}

/// Two places are equal if they are one and the same, in whatever language.
impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node.field.is(&other.node.field) && self.position() == other.position()
    }
}

impl Eq for Place<'_> {}

impl fmt::Debug for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_map();
        for (position, member) in self.node.children.iter().enumerate() {
            match self.child(position).value::<Value<'_>>() {
                Ok(value) => fields.entry(&member.field.name(), &value),
                Err(error) => fields.entry(&member.field.name(), &error),
            };
        }
        fields.finish()
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl<'p> Typed<'p> for $number {
            #[inline]
            fn read(Place { node, row, .. }: Place<'p>) -> Result<Self> {
                Ok(Self::from_ordinal(row.get_present(&node.slot), node.field.stored_kind()))
            }

            #[inline]
            fn read_optional(place: Place<'p>) -> Result<Option<Self>> {
                let kind = place.node.field.stored_kind();
                Ok(place.ordinal().map(|ordinal| Self::from_ordinal(ordinal, kind)))
            }
        }
    )*};
}

numbers!(bool, u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

macro_rules! strings {
    ($($string:ty),*) => {$(
        impl<'p> Typed<'p> for $string {
            #[inline]
            fn read(place: Place<'p>) -> Result<Self> {
                place.value()
            }

            /// Whether a text is null is in its language's file, and not in the row.
            #[inline]
            fn read_optional(place: Place<'p>) -> Result<Option<Self>> {
                place.value()
            }
        }
    )*};
}

strings!(&'p str, Text<'p>);

impl<'p, T: Typed<'p>> Typed<'p> for Option<T> {
    #[inline]
    fn read(place: Place<'p>) -> Result<Self> {
        T::read_optional(place)
    }
}
