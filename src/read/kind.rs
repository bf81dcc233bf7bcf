//! The public description of a field's type.

use std::fmt;

use crate::{EnumValue, Field, IntType, Variant};

/// What a field holds. It prints as a manifest writes it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum FieldKind<'a> {
    /// True or false.
    Bool,
    /// An integer.
    Int(IntType),
    /// A 32-bit float.
    F32,
    /// A 64-bit float.
    F64,
    /// A string that is the same in every language.
    String,
    /// A translated text.
    Text,
    /// One of a fixed set of names.
    Enum {
        /// The enum's name.
        name: &'a str,
        /// Its values, by ascending number.
        values: &'a [EnumValue],
    },
    /// A record of some table.
    Ref {
        /// That table's name.
        table: &'a str,
    },
    /// Named fields.
    Struct {
        /// The struct's name.
        name: &'a str,
        /// Its fields, in order.
        fields: &'a [Field],
    },
    /// Any number of elements of one type.
    List {
        /// What it holds.
        element: &'a Field,
        /// For a backref, the path that it reverses.
        backref: Option<&'a str>,
    },
    /// Values by key. Paths see it as a list of `key` and `value`.
    Map {
        /// Its keys.
        key: &'a Field,
        /// Its values.
        value: &'a Field,
    },
    /// One of several structs.
    Union {
        /// The union's name.
        name: &'a str,
        /// The tag, which is an enum, and then the variants' fields. Variants share a field that
        /// has the same name and type in each.
        fields: &'a [Field],
        /// What each of the tag's values holds, in the same order.
        variants: &'a [Variant],
    },
    /// Any JSON value.
    Json,
    /// A type from a later version of lorepack.
    Unknown,
}

impl fmt::Display for FieldKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Int(int) => int.fmt(f),
            Self::F32 => f.write_str("f32"),
            Self::F64 => f.write_str("f64"),
            Self::String => f.write_str("string"),
            Self::Text => f.write_str("text"),
            Self::Enum { name, .. } | Self::Struct { name, .. } | Self::Union { name, .. } => {
                f.write_str(name)
            }
            Self::Ref { table } => write!(f, "ref<{table}>"),
            Self::List { element, .. } => write!(f, "list<{}>", element.type_name()),
            Self::Map { key, value } => {
                write!(f, "map<{}, {}>", key.type_name(), value.type_name())
            }
            Self::Json => f.write_str("json"),
            Self::Unknown => f.write_str("unknown"),
        }
    }
}
