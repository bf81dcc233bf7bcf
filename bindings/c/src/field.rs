//! What a pack says of its own types.

use lorepack::{Field, FieldKind};

use crate::arguments::{Str, required};
use crate::call::call_into;
use crate::owned::into_owned;
use crate::status::{Failure, Status};
use crate::value::Kind;

/// A field's name and type.
#[repr(C)]
pub struct FieldInfo {
    /// Its name. A list's element goes by the list's, and a table's `field` by the table's.
    pub name: Str,
    /// The name of its enum, struct or union, or of the table that it refers to.
    pub type_name: Str,
    /// The number of fields in its struct or in all its union's variants, or 1 for what a list or a map holds.
    pub child_count: usize,
    /// The kind of its values, null aside.
    pub kind: Kind,
    /// For a number, its width.
    pub bits: u8,
    /// Whether its type allows null.
    pub is_optional: bool,
}

/// One of an enum's values.
#[repr(C)]
pub struct EnumValue {
    /// Its number in this pack.
    pub number: i64,
    /// Its name, which lasts as long as the field.
    pub name: Str,
}

/// An enum's values, to be freed with `lorepack_free`.
#[repr(C)]
pub struct EnumValues {
    /// The first.
    pub items: *const EnumValue,
    /// Their number.
    pub len: usize,
}

/// The element of a list or a map, or else the fields of a struct or a union.
fn children(field: &Field) -> &[Field] {
    match field.element() {
        Some(element) => std::slice::from_ref(element),
        None => field.fields(),
    }
}

fn describe(field: &Field) -> FieldInfo {
    let type_name = match field.kind() {
        FieldKind::Enum { name, .. }
        | FieldKind::Struct { name, .. }
        | FieldKind::Union { name, .. } => name,
        FieldKind::Ref { table } => table,
        _ => "",
    };
    let (kind, bits) = Kind::of(field.kind());
    FieldInfo {
        name: Str::of(field.name()),
        type_name: Str::of(type_name),
        child_count: children(field).len(),
        kind,
        bits,
        is_optional: field.is_optional(),
    }
}

/// Describes a field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_field_info(field: *const Field, out: *mut FieldInfo) -> Status {
    unsafe { call_into(out, || required(field, "field").map(describe)) }
}

/// One of a field's children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_field_child(
    field: *const Field,
    index: usize,
    out: *mut *const Field,
) -> Status {
    unsafe {
        call_into(out, || {
            let children = children(required(field, "field")?);
            let Some(child) = children.get(index) else {
                return Err(Failure::out_of_range(index, children.len()));
            };
            Ok(child)
        })
    }
}

/// All the values that an enum field, or a list of enums, can have, in the order of their numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_field_enum_values(
    field: *const Field,
    out: *mut *mut EnumValues,
) -> Status {
    unsafe {
        call_into(out, || {
            let field = required(field, "field")?;
            let FieldKind::Enum { values, .. } = field.innermost().kind() else {
                return Err(lorepack::Error::wrong_type(field, "an enum").into());
            };
            let mut items = Vec::with_capacity(values.len());
            for value in values {
                items.push(EnumValue {
                    number: value.number,
                    name: Str::of(&value.name),
                });
            }
            let list = EnumValues {
                items: items.as_ptr(),
                len: items.len(),
            };
            Ok(into_owned(list, items))
        })
    }
}
