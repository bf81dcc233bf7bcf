//! Finds where a value stands among a field's ordinals, so that keys and filters compare integers.

use std::ops::Range;

use lorepack_format::{IntType, Kind, MAX_DEPTH, ordinal, partition_point};
use lorepack_suggest::suggest;

use crate::{Error, Field, Pack, Scalar};

pub(crate) enum LocateError {
    /// Why the value cannot be compared with the field.
    Mismatch(String),
    /// The pack could not be read.
    Pack(Error),
}

impl<E: Into<Error>> From<E> for LocateError {
    fn from(error: E) -> Self {
        Self::Pack(error.into())
    }
}

impl LocateError {
    /// Converts to an [`Error`]. Only the caller knows whether the value came from a key or from a
    /// filter, so it passes the function that makes the error for a mismatch.
    pub fn into_error(self, mismatch: impl FnOnce(String) -> Error) -> Error {
        match self {
            Self::Mismatch(problem) => mismatch(problem),
            Self::Pack(error) => error,
        }
    }
}

/// The ordinals of `field` that equal `value`. All before the range are less and all after it
/// greater, so an empty range still says where the value would stand.
#[inline]
pub(crate) fn locate(
    pack: &Pack,
    field: &Field,
    value: &Scalar<'_>,
) -> Result<Range<i128>, LocateError> {
    match (field.stored_kind(), value) {
        (Kind::Int(int), Scalar::Int(value)) => Ok(locate_integer(*int, *value)),
        _ => locate_any(pack, field, value, MAX_DEPTH),
    }
}

#[inline]
fn locate_integer(int: IntType, value: i128) -> Range<i128> {
    let start = value.saturating_add(int.bias());
    let end = value.saturating_add(int.bias() + 1);
    start..end
}

/// Like [`locate`]. `refs_left` ends the recursion if a damaged pack's keys refer to each other.
fn locate_any(
    pack: &Pack,
    field: &Field,
    value: &Scalar<'_>,
    refs_left: usize,
) -> Result<Range<i128>, LocateError> {
    let ids = match (field.stored_kind(), value.as_str()) {
        // A ref's ordinal is its target's row, and the value is the target's key.
        (Kind::Ref { table }, _) => {
            if refs_left == 0 {
                return Err(field.rows().malformed("keys refer in a circle").into());
            }
            let target = pack.table_at(*table)?;
            let key = &target.key_fields()[0];
            let key_ordinals = match locate_any(pack, key, value, refs_left - 1) {
                Ok(ordinals) => ordinals,
                Err(LocateError::Mismatch(problem)) => {
                    return Err(LocateError::Mismatch(format!(
                        "`{}` holds keys of {}: {problem}",
                        field.name(),
                        target.name()
                    )));
                }
                Err(error) => return Err(error),
            };
            rows_between(key, 0..target.row_count(), &key_ordinals)?
        }
        (Kind::String, Some(string)) => field.strings()?.equal_range(string.as_bytes())?,
        (kind, _) => return locate_number(kind, value).ok_or_else(|| mismatch(field, value)),
    };
    Ok(ids.start.into()..ids.end.into())
}

/// Among `rows`, which are sorted by `field`, those whose ordinal lies in `ordinals`.
pub(super) fn rows_between(
    field: &Field,
    rows: Range<u32>,
    ordinals: &Range<i128>,
) -> lorepack_format::Result<Range<u32>> {
    let is_below = |row: u32, bound: i128| -> lorepack_format::Result<bool> {
        let ordinal = field.ordinal(row)?;
        Ok(ordinal.is_none_or(|ordinal| i128::from(ordinal) < bound))
    };
    let start = partition_point(rows.clone(), |row| is_below(row, ordinals.start))?;
    let end = partition_point(start..rows.end, |row| is_below(row, ordinals.end))?;
    Ok(start..end)
}

/// Like [`locate`], for a bool, a number or an enum. Returns `None` if `value` does not suit
/// `kind`.
fn locate_number(kind: &Kind, value: &Scalar<'_>) -> Option<Range<i128>> {
    if let (Kind::Enum { values }, Some(name)) = (kind, value.as_str()) {
        if let Some(found) = values.iter().find(|known| known.name == name) {
            return Some(only(ordinal::from_i64(found.number)));
        }
    }
    let ordinals = match (kind, value) {
        (_, Scalar::Input(input)) => locate_number(kind, &Scalar::parse(input.trim())?)?,
        (_, Scalar::Float(number)) if number.is_nan() => return None,
        (Kind::Bool, Scalar::Bool(value)) => only((*value).into()),
        (Kind::Int(int), Scalar::Int(value)) => locate_integer(*int, *value),
        // A fraction gives the empty range between its two neighbours.
        (Kind::Int(int), Scalar::Float(value)) => {
            let start = (value.ceil() as i128).saturating_add(int.bias());
            let end = (value.floor() as i128).saturating_add(int.bias() + 1);
            start..end
        }
        // The value is rounded as the field's own were, so that `chance = 0.1` finds them.
        (Kind::F32, Scalar::Int(value)) => only(ordinal::from_f32(*value as f32)),
        (Kind::F32, Scalar::Float(value)) => only(ordinal::from_f32(*value as f32)),
        (Kind::F64, Scalar::Int(value)) => only(ordinal::from_f64(*value as f64)),
        (Kind::F64, Scalar::Float(value)) => only(ordinal::from_f64(*value)),
        (Kind::Enum { values }, Scalar::Int(number)) => {
            let found = values
                .iter()
                .find(|known| i128::from(known.number) == *number)?;
            only(ordinal::from_i64(found.number))
        }
        _ => return None,
    };
    Some(ordinals)
}

/// The range that holds just this ordinal.
fn only(ordinal: u64) -> Range<i128> {
    let start = i128::from(ordinal);
    start..start + 1
}

/// The error for a value that cannot be compared with `field`, with advice on what can.
#[cold]
pub(crate) fn mismatch(field: &Field, value: &Scalar<'_>) -> LocateError {
    let advice = match field.stored_kind() {
        Kind::Enum { values } => suggest(
            value.as_str().unwrap_or_default(),
            values.iter().map(|known| known.name.as_str()),
        ),
        Kind::Bool => "expected true or false".to_owned(),
        Kind::Int(_) | Kind::F32 | Kind::F64 => "expected a number".to_owned(),
        Kind::String | Kind::Text { .. } => "expected a string in quotes".to_owned(),
        Kind::Json => "it is kept, but cannot be searched; only `= null` applies".to_owned(),
        Kind::Struct | Kind::Union { .. } => {
            format!(
                "name one of its fields: {}",
                suggest("", field.fields().iter().map(Field::name))
            )
        }
        Kind::Ref { .. } | Kind::List { .. } | Kind::Unknown => {
            "this reader cannot compare that type".to_owned()
        }
    };
    let name = field.name();
    let type_name = field.type_name();
    LocateError::Mismatch(format!(
        "`{name}` has type {type_name}, and cannot be compared with {value}; {advice}"
    ))
}
