//! The rule that decides whether code that was written for one type can read a field.
//!
//! Generated code applies it when it binds to a pack, and `lorepack compat` applies it to each
//! field of two packs, so the two cannot disagree. The rule looks at one field. Its callers go on
//! to the members, elements and values within that field.

use crate::{Field, FieldKind, IntType};

/// The type that code expects a field to have, apart from null and from what is within the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "most variants are those of `FieldKind`")]
pub enum Expected<'a> {
    Bool,
    /// An integer type that holds all the values of the field's type.
    Int(IntType),
    /// Exactly this 64-bit type. JavaScript reads it as a `bigint`, and all others as a `number`.
    BigInt(IntType),
    F32,
    F64,
    String,
    Text,
    Json,
    /// A ref to the table with this name.
    Ref(&'a str),
    Enum,
    Struct,
    Union,
    List,
    Map,
    Unknown,
}

/// Why code cannot read a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    /// The field has another type.
    Type,
    /// The type is right, but the field is optional and the code does not expect null.
    Null,
}

impl<'a> Expected<'a> {
    /// What code in the strictest language expects, if it was written for `field`.
    pub fn of(field: &'a Field) -> Self {
        match field.kind() {
            FieldKind::Bool => Self::Bool,
            FieldKind::Int(int) if int.bits() == 64 => Self::BigInt(int),
            FieldKind::Int(int) => Self::Int(int),
            FieldKind::F32 => Self::F32,
            FieldKind::F64 => Self::F64,
            FieldKind::String => Self::String,
            FieldKind::Text => Self::Text,
            FieldKind::Json => Self::Json,
            FieldKind::Ref { table } => Self::Ref(table),
            FieldKind::Enum { .. } => Self::Enum,
            FieldKind::Struct { .. } => Self::Struct,
            FieldKind::Union { .. } => Self::Union,
            FieldKind::List { .. } => Self::List,
            FieldKind::Map { .. } => Self::Map,
            FieldKind::Unknown => Self::Unknown,
        }
    }
}

/// Checks that code which expects this type, and null if `allows_null`, can read `field`.
///
/// A number may be narrower than expected, and any other type must be the same. Strings, texts and
/// JSON are all read as `&str`, but do not replace each other: a text needs a language, and JSON
/// quotes its strings and cannot be filtered.
pub fn check_readable(
    field: &Field,
    expected: Expected<'_>,
    allows_null: bool,
) -> Result<(), Mismatch> {
    let type_fits = match (expected, field.kind()) {
        (Expected::Int(wide), FieldKind::Int(actual)) => {
            wide.range().contains(actual.range().start())
                && wide.range().contains(actual.range().end())
        }
        (Expected::F64, FieldKind::F32) => true,
        _ => expected == Expected::of(field),
    };
    if !type_fits {
        return Err(Mismatch::Type);
    }
    if field.is_optional() && !allows_null {
        return Err(Mismatch::Null);
    }
    Ok(())
}
