//! Reads a field that was bound, with no lookup and no check of its type.

#![allow(missing_docs, reason = "only generated code names these")]

use std::fmt;

use lorepack_format::blocks::Row as Bytes;

use super::bind::Node;
use super::binding::Binding;
use crate::read::FromOrdinal;
use crate::{FromValue, Key, Record, Result, Value};

/// A Rust type that fields can be read as.
pub trait Typed<'p>: Sized {
    fn read(place: Place<'p>) -> Result<Self>;

    #[inline]
    fn read_optional(place: Place<'p>) -> Result<Option<Self>> {
        place.ordinal().map(|_| Self::read(place)).transpose()
    }
}

/// A table's record.
pub trait Row<'p>: Copy {
    /// Its table's place in the contract.
    const POSITION: usize;
    type Key<'k>: Key<'k>;

    fn at(place: Place<'p>) -> Self;
}

/// A field in one row. For a struct or a record, that is all that it holds.
#[derive(Clone, Copy)]
pub struct Place<'p> {
    pub(super) binding: &'p Binding,
    pub(super) node: &'p Node,
    pub(super) row: Bytes<'p>,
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

    /// The place of an enum's value among those that the code knows.
    #[inline]
    pub fn choice(self) -> Option<usize> {
        let (ordinal, choices) = (self.row.get_present(&self.node.slot), &self.node.choices);
        choices
            .binary_search_by_key(&ordinal, |(known, _)| *known)
            .ok()
            .map(|found| choices[found].1)
    }

    /// Likewise for a union's variant, with its struct.
    #[inline]
    pub fn variant(self) -> Option<(usize, Self)> {
        self.child(0)
            .choice()
            .map(|variant| (variant, self.child(1 + variant)))
    }

    /// The record that a ref points to.
    #[inline]
    pub fn follow<T: Row<'p>>(self) -> Result<T> {
        let root = &self.binding.roots[T::POSITION];
        let (rows, target) = (root.field.rows(), self.row.get_present(&self.node.slot));
        Ok(T::at(Self {
            node: root,
            row: rows.get(self.node.field.as_id(target, rows.count())?)?,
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
        T::from_value(
            Value::read(&self.binding.pack, &self.node.field, self.row)?,
            &self.node.field,
        )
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
                Ok(place.ordinal().map(|ordinal| Self::from_ordinal(ordinal, place.node.field.stored_kind())))
            }
        }
    )*};
}

numbers!(bool, u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

impl<'p> Typed<'p> for &'p str {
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

impl<'p, T: Typed<'p>> Typed<'p> for Option<T> {
    #[inline]
    fn read(place: Place<'p>) -> Result<Self> {
        T::read_optional(place)
    }
}
