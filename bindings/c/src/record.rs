//! Reading fields, elements and entries.

use lorepack::{Field, FieldKind, FromValue, List, Pack, Spot};

use crate::arguments::{Str, required};
use crate::call::give;
use crate::status::{Failure, Result, Status};
use crate::value::Value;

/// A table's record, or a struct or a union within one. Copy it freely: it owns nothing, and lasts as long as its pack.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Record {
    /// The pack that it is read from.
    pub pack: *const Pack,
    /// Its type, which for a table's record is the table's `field`.
    pub field: *const Field,
    /// Its place in its table's key order, or among the elements of its field's lists.
    pub position: u32,
}

impl From<Spot<'_>> for Record {
    #[inline(always)]
    fn from(Spot { pack, field, row }: Spot<'_>) -> Self {
        Self {
            pack,
            field,
            position: row,
        }
    }
}

impl Record {
    pub(crate) const NONE: Self = Self {
        pack: std::ptr::null(),
        field: std::ptr::null(),
        position: 0,
    };

    #[inline(always)]
    unsafe fn spot<'p>(self, name: &str) -> Result<Spot<'p>> {
        let (Some(pack), Some(field)) = (unsafe { (self.pack.as_ref(), self.field.as_ref()) })
        else {
            return Err(Failure::invalid(
                name,
                "is blank: the call that gave it failed, or gave another kind of value",
            ));
        };
        let spot = Spot::new(pack, field, self.position)?;
        if spot.exists() {
            Ok(spot)
        } else {
            Err(Failure::new(
                Status::OutOfRange,
                "nothing is at that position",
            ))
        }
    }

    #[inline(always)]
    unsafe fn at<'p>(record: *const Self) -> Result<Spot<'p>> {
        let spot = unsafe { required(record, "record")?.spot("record") }?;
        if spot.has_members() {
            Ok(spot)
        } else {
            Err(wrong_type(spot.field, "a record"))
        }
    }

    pub(crate) unsafe fn key<'p>(&self, index: usize) -> Result<Spot<'p>> {
        let spot = unsafe { Self::at(self) }?;
        let table = spot.table()?;
        let fields = if std::ptr::eq(Spot::of_table(table).field, spot.field) {
            table.key_fields()
        } else {
            &[]
        };
        let field = fields
            .get(index)
            .ok_or_else(|| Failure::out_of_range(index, fields.len()))?;
        Ok(Spot { field, ..spot }.key()?)
    }
}

#[cold]
fn wrong_type(field: &Field, wanted: &'static str) -> Failure {
    lorepack::Error::wrong_type(field, wanted).into()
}

/// Reads the field `name`, whatever its type. In a union, a field of another variant is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_get(
    record: *const Record,
    name: Str,
    out: *mut Value,
) -> Status {
    unsafe {
        give(out, || {
            Value::at(Record::at(record)?.member(name.read("name")?)?)
        })
    }
}

/// Likewise, and quicker, with a field from `lorepack_table_field`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_read(
    record: *const Record,
    field: *const Field,
    out: *mut Value,
) -> Status {
    unsafe {
        give(out, || {
            Value::at(Record::at(record)?.member(required(field, "field")?)?)
        })
    }
}

/// The field `name`, whose type must be one that `fits`.
unsafe fn checked(
    record: *const Record,
    name: Str,
    wanted: &'static str,
    fits: fn(FieldKind) -> bool,
) -> Result<Value> {
    let spot = unsafe { Record::at(record)?.member(name.read("name")?) }?;
    match spot.value()? {
        _ if !fits(spot.field.kind()) => Err(wrong_type(spot.field, wanted)),
        lorepack::Value::Null => Err(Failure::new(
            Status::IsNull,
            &format!("`{}` is null", spot.field.name()),
        )),
        value => Ok(Value::new(value, spot)),
    }
}

/// Reads a bool. Here and in the next five, a null or another type is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_get_bool(
    record: *const Record,
    name: Str,
    out: *mut bool,
) -> Status {
    let fits = |kind: FieldKind| matches!(kind, FieldKind::Bool);
    unsafe {
        give(out, || {
            Ok(checked(record, name, "a bool", fits)?.integer != 0)
        })
    }
}

/// Reads an integer of any type but `u64`, or an enum's number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_get_int(
    record: *const Record,
    name: Str,
    out: *mut i64,
) -> Status {
    let fits = |kind: FieldKind| match kind {
        FieldKind::Int(int) => int != lorepack::IntType::U64,
        _ => matches!(kind, FieldKind::Enum { .. }),
    };
    unsafe {
        give(out, || {
            Ok(checked(record, name, "an int64_t", fits)?.integer)
        })
    }
}

/// Reads an integer of any unsigned type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_get_uint64(
    record: *const Record,
    name: Str,
    out: *mut u64,
) -> Status {
    let fits = |kind: FieldKind| matches!(kind, FieldKind::Int(int) if !int.is_signed());
    unsafe {
        give(out, || {
            Ok(checked(record, name, "a uint64_t", fits)?.integer as u64)
        })
    }
}

/// Reads an `f32` or an `f64`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_get_float(
    record: *const Record,
    name: Str,
    out: *mut f64,
) -> Status {
    let fits = |kind: FieldKind| matches!(kind, FieldKind::F32 | FieldKind::F64);
    unsafe { give(out, || Ok(checked(record, name, "a double", fits)?.real)) }
}

/// Reads a string, a text, JSON or an enum's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_get_string(
    record: *const Record,
    name: Str,
    out: *mut Str,
) -> Status {
    let fits = |kind: FieldKind| {
        matches!(
            kind,
            FieldKind::String | FieldKind::Text | FieldKind::Json | FieldKind::Enum { .. }
        )
    };
    unsafe { give(out, || Ok(checked(record, name, "a string", fits)?.string)) }
}

/// Reads a struct or a union, or follows a ref.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_get_record(
    record: *const Record,
    name: Str,
    out: *mut Record,
) -> Status {
    let fits = |kind: FieldKind| {
        matches!(
            kind,
            FieldKind::Struct { .. } | FieldKind::Union { .. } | FieldKind::Ref { .. }
        )
    };
    unsafe { give(out, || Ok(checked(record, name, "a record", fits)?.record)) }
}

/// Reads a part of the key of a table's record. A ref is given as its target's key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_key(
    record: *const Record,
    index: usize,
    out: *mut Value,
) -> Status {
    unsafe { give(out, || Value::at(required(record, "record")?.key(index)?)) }
}

/// Its number of fields. A union has its tag and its variant's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_field_count(
    record: *const Record,
    out: *mut usize,
) -> Status {
    unsafe { give(out, || Ok(Record::at(record)?.members()?.len())) }
}

/// One of those fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_field_at(
    record: *const Record,
    index: usize,
    out: *mut *const Field,
) -> Status {
    unsafe {
        give(out, || {
            let mut members = Record::at(record)?.members()?;
            let len = members.len();
            Ok(members
                .nth(index)
                .ok_or_else(|| Failure::out_of_range(index, len))?
                .field)
        })
    }
}

/// Reads an element of a list, or an entry of a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_list_at(
    list: *const Value,
    index: usize,
    out: *mut Value,
) -> Status {
    unsafe {
        give(out, || {
            let spot = required(list, "list")?.record.spot("list")?;
            let list = List::from_value(spot.value()?, spot.field)
                .map_err(|_| wrong_type(spot.field, "a list"))?;
            Value::at(
                Spot::element(&list, index)?
                    .ok_or_else(|| Failure::out_of_range(index, list.len()))?,
            )
        })
    }
}

/// Reads the value for `key` in a map, or returns `LOREPACK_STATUS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_map_get(
    map: *const Value,
    key: *const Value,
    out: *mut Value,
) -> Status {
    unsafe {
        give(out, || {
            let spot = required(map, "map")?.record.spot("map")?;
            let lorepack::Value::Map(map) = spot.value()? else {
                return Err(wrong_type(spot.field, "a map"));
            };
            Value::at(
                Spot::in_map(&map, &required(key, "key")?.scalar("key")?)?
                    .ok_or_else(Failure::not_found)?,
            )
        })
    }
}
