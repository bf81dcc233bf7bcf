//! Values of any type, and lists of them.

use std::fmt;
use std::ops::Range;

use lorepack_format::blocks::Row;
use lorepack_format::{EnumValue, Kind, ordinal};

use crate::{Field, Map, Pack, Record, Result, Text};

/// The value of a field, whatever its type. It borrows from the pack.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value<'p> {
    /// No value.
    Null,
    /// A `bool`.
    Bool(bool),
    /// An integer of any type.
    Int(i128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A `string`.
    String(&'p str),
    /// A `text`, in the pack's language.
    Text(Text<'p>),
    /// One of an enum's values.
    Enum(&'p EnumValue),
    /// The record that a ref points to.
    Ref(Record<'p>),
    /// A struct, or a union's value.
    Struct(Record<'p>),
    /// A list.
    List(List<'p>),
    /// A map.
    Map(Map<'p>),
    /// A `json` value, as JSON text.
    Json(&'p str),
    /// A value of a type from a later version of lorepack.
    Unknown,
}

impl<'p> Value<'p> {
    /// The value of `field` in `row`, which is one of the field's rows.
    #[inline]
    pub(crate) fn read(pack: &'p Pack, field: &'p Field, row: Row<'p>) -> Result<Self> {
        let Some(ordinal) = row.get(field.slot()) else {
            return Ok(Self::Null);
        };
        Ok(match field.stored_kind() {
            Kind::Bool => Self::Bool(ordinal != 0),
            Kind::Int(int) => Self::Int(i128::from(ordinal) - int.bias()),
            Kind::F32 => Self::F32(ordinal::to_f32(ordinal)),
            Kind::F64 => Self::F64(ordinal::to_f64(ordinal)),
            kind @ (Kind::String | Kind::Json) => {
                let strings = field.strings()?;
                let index = field.as_id(ordinal, strings.count())?;
                let string = strings.text(index)?;
                if matches!(kind, Kind::Json) {
                    Self::Json(string)
                } else {
                    Self::String(string)
                }
            }
            Kind::Text { column } => {
                let column = pack.texts()?.column(*column, field.rows().count())?;
                match Text::read(column, row.index())? {
                    Some(text) => Self::Text(text),
                    None => Self::Null,
                }
            }
            Kind::Enum { values } => {
                let number = ordinal::to_i64(ordinal);
                let Ok(index) = values.binary_search_by_key(&number, |value| value.number) else {
                    return Err(field.rows().malformed("an enum has no such value").into());
                };
                Self::Enum(&values[index])
            }
            Kind::Ref { table } => {
                let target = pack.table_at(*table)?;
                let target_row = field.as_id(ordinal, target.row_count())?;
                Self::Ref(target.record(target_row)?)
            }
            Kind::Struct | Kind::Union { .. } => Self::Struct(Record::new(pack, field, row, &[])),
            Kind::List { is_map, .. } => {
                let elements = field.lists()?.elements.get(row.index())?;
                let list = List {
                    pack,
                    field,
                    parent: row.index(),
                    elements,
                };
                if *is_map {
                    Self::Map(Map { entries: list })
                } else {
                    Self::List(list)
                }
            }
            Kind::Unknown => Self::Unknown,
        })
    }

    #[inline]
    pub(crate) fn read_at(pack: &'p Pack, field: &'p Field, row: u32) -> Result<Self> {
        Self::read(pack, field, field.rows().get(row)?)
    }
}

/// The elements of a list, read one at a time.
#[derive(Clone)]
pub struct List<'p> {
    pub(super) pack: &'p Pack,
    pub(super) field: &'p Field,
    /// The row that holds the list.
    parent: u32,
    /// The rows of its elements, among those of all the field's lists.
    pub(crate) elements: Range<u32>,
}

impl<'p> List<'p> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.elements.is_empty()
    }

    /// Element `index` as a `T`, which is chosen as for [`Record::get`], or `None` past the end.
    pub fn get<T: crate::FromValue<'p>>(&self, index: usize) -> Result<Option<T>> {
        match self.element_at(index) {
            Some(element) => self.read(element).map(Some),
            None => Ok(None),
        }
    }

    /// The row of element `index`, or `None` past the end.
    #[inline]
    pub(crate) fn element_at(&self, index: usize) -> Option<u32> {
        self.elements.clone().nth(index)
    }

    /// The elements as `T`s, which are chosen as for [`Record::get`].
    pub fn iter<T: crate::FromValue<'p>>(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<T>> + use<'p, T> {
        let list = self.clone();
        self.elements.clone().map(move |element| list.read(element))
    }

    pub(super) fn read<T: crate::FromValue<'p>>(&self, element: u32) -> Result<T> {
        let field = self.field.element().expect("a list has an element");
        super::convert::check::<T>(field)?;
        let value = Value::read(self.pack, field, self.row_of(element)?)?;
        T::from_value(value, field)
    }

    #[inline]
    pub(crate) fn row_of(&self, element: u32) -> Result<Row<'p>> {
        /// A list of up to this many elements that hold no lists is too little work to matter.
        const MAX_UNCHECKED_LEN: usize = 64;

        let field = self.field.element().expect("a list has an element");
        let rows = field.rows();
        // If a forged pack's lists could share elements, nested lists could be exponentially longer
        // than the file.
        let needs_check = field.has_lists() || self.elements.len() > MAX_UNCHECKED_LEN;
        if needs_check && self.field.lists()?.parent(element)? != self.parent {
            return Err(rows.malformed("an element is in two lists").into());
        }
        Ok(rows.get(element)?)
    }
}

impl fmt::Debug for List<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter::<Value<'_>>()).finish()
    }
}
