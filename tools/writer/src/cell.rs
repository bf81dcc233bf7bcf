//! The form in which the builder holds values once they are checked against their types.

use lorepack_format::{Kind, ordinal};

use crate::texts::TextId;
use crate::value::Value;

/// A checked value, in one form however it was given. Keys of one type sort as their values do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cell {
    Null,
    /// A number, a bool or an enum, as a `u64` that sorts as the value does.
    ///
    /// A ref holds the key of the record that it refers to, as an `Ordinal` or a `String`. Linking
    /// replaces that key with an `Ordinal` of the record's row.
    Ordinal(u64),
    /// A string, or JSON text.
    String(Box<str>),
    /// A text. Its translations are in the builder's `TextStore`.
    Text(TextId),
    /// A list's elements, or the fields of a record, a struct or a union.
    Children(Box<[Cell]>),
}

impl Cell {
    /// The elements or fields. A scalar or a null has none.
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Children(children) => children,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Children(children) => children,
            _ => &mut [],
        }
    }

    /// A field of a struct. Every field of a null struct is null.
    pub fn field(&self, position: usize) -> &Self {
        self.children().get(position).unwrap_or(&Self::Null)
    }

    pub fn ordinal(&self) -> Option<u64> {
        match self {
            Self::Ordinal(ordinal) => Some(*ordinal),
            _ => None,
        }
    }

    pub fn text_id(&self) -> Option<TextId> {
        match self {
            Self::Text(id) => Some(*id),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(string) => Some(string),
            _ => None,
        }
    }

    /// Converts a key field or a union's tag back to a value: an integer, a string, or the name of
    /// an enum's value.
    pub fn to_key_value(&self, kind: &Kind) -> Value {
        match (self, kind) {
            (Self::Ordinal(ordinal), Kind::Int(int)) => {
                Value::Int(i128::from(*ordinal) - int.bias())
            }
            (Self::Ordinal(ordinal), Kind::Enum { values }) => {
                let number = ordinal::to_i64(*ordinal);
                match values.binary_search_by_key(&number, |value| value.number) {
                    Ok(position) => Value::String(values[position].name.clone()),
                    Err(_) => Value::Null,
                }
            }
            (Self::String(string), _) => Value::String(string.to_string()),
            _ => Value::Null,
        }
    }
}

/// The field at `position` of each struct.
pub(crate) fn field_column<'a>(structs: &[&'a Cell], position: usize) -> Vec<&'a Cell> {
    structs.iter().map(|cell| cell.field(position)).collect()
}

/// The elements of all the lists, end to end.
pub(crate) fn all_elements<'a>(lists: &[&'a Cell]) -> Vec<&'a Cell> {
    lists.iter().flat_map(|cell| cell.children()).collect()
}
