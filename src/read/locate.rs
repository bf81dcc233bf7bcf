//! From values to ordinals.

use std::ops::Range;

use lorepack_format::{EnumValue, IntType, Kind, MAX_DEPTH, ordinal, partition_point};
use lorepack_suggest::suggest;

use crate::{Error, Field, Pack, Scalar};

pub(crate) enum LocateError {
    /// Why the value cannot be compared with the field.
    Mismatch(String),
    Pack(Error),
}

impl<E: Into<Error>> From<E> for LocateError {
    fn from(error: E) -> Self {
        Self::Pack(error.into())
    }
}

impl LocateError {
    /// The caller knows where the value came from, and so what kind of error a mismatch is.
    pub fn into_error(self, mismatch: impl FnOnce(String) -> Error) -> Error {
        match self {
            Self::Mismatch(problem) => mismatch(problem),
            Self::Pack(error) => error,
        }
    }
}

/// The ordinals of `field` that equal `value`. All before the range are less and all after it greater, so an empty
/// range still says where the value would stand.
#[inline]
pub(crate) fn locate(
    pack: &Pack,
    field: &Field,
    value: &Scalar<'_>,
) -> Result<Range<i128>, LocateError> {
    match (field.stored_kind(), value) {
        (Kind::Int(int), Scalar::Int(value)) => Ok(locate_integer(*int, *value)),
        _ => locate_within(pack, field, value, MAX_DEPTH),
    }
}

#[inline]
fn locate_integer(int: IntType, value: i128) -> Range<i128> {
    value.saturating_add(int.bias())..value.saturating_add(int.bias() + 1)
}

fn locate_within(
    pack: &Pack,
    field: &Field,
    value: &Scalar<'_>,
    refs_left: usize,
) -> Result<Range<i128>, LocateError> {
    let ids = match (field.stored_kind(), value.as_str()) {
        (Kind::Ref { table }, _) => {
            let refs_left = refs_left
                .checked_sub(1)
                .ok_or_else(|| field.rows().malformed("keys refer in a circle"))?;
            let target = pack.table_at(*table)?;
            let key = &target.key_fields()[0];
            let keys = locate_within(pack, key, value, refs_left).map_err(|error| match error {
                LocateError::Mismatch(problem) => LocateError::Mismatch(format!(
                    "`{}` holds keys of {}: {problem}",
                    field.name(),
                    target.name()
                )),
                other => other,
            })?;
            rows_between(key, 0..target.row_count(), &keys)?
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
    let is_below = |bound: i128| {
        move |row| {
            field
                .ordinal(row)
                .map(|ordinal| ordinal.map(i128::from) < Some(bound))
        }
    };
    let start = partition_point(rows.clone(), is_below(ordinals.start))?;
    Ok(start..partition_point(start..rows.end, is_below(ordinals.end))?)
}

fn locate_number(kind: &Kind, value: &Scalar<'_>) -> Option<Range<i128>> {
    let exactly = |ordinal: u64| i128::from(ordinal)..i128::from(ordinal) + 1;
    let of_value = |values: &[EnumValue], is_it: &dyn Fn(&EnumValue) -> bool| {
        values
            .iter()
            .find(|it| is_it(it))
            .map(|it| exactly(ordinal::from_i64(it.number)))
    };
    if let (Kind::Enum { values }, Some(name)) = (kind, value.as_str()) {
        if let Some(found) = of_value(values, &|it| it.name == name) {
            return Some(found);
        }
    }
    Some(match (kind, value) {
        (_, Scalar::Input(typed)) => locate_number(kind, &Scalar::parse(typed.trim())?)?,
        (_, Scalar::Float(number)) if number.is_nan() => return None,
        (Kind::Bool, Scalar::Bool(value)) => exactly((*value).into()),
        (Kind::Int(int), Scalar::Int(value)) => locate_integer(*int, *value),
        (Kind::Int(int), Scalar::Float(value)) => {
            (value.ceil() as i128).saturating_add(int.bias())
                ..(value.floor() as i128).saturating_add(int.bias() + 1)
        }
        // Rounded as the field's own values were, so that `chance = 0.1` finds them.
        (Kind::F32, Scalar::Int(value)) => exactly(ordinal::from_f32(*value as f32)),
        (Kind::F32, Scalar::Float(value)) => exactly(ordinal::from_f32(*value as f32)),
        (Kind::F64, Scalar::Int(value)) => exactly(ordinal::from_f64(*value as f64)),
        (Kind::F64, Scalar::Float(value)) => exactly(ordinal::from_f64(*value)),
        (Kind::Enum { values }, Scalar::Int(number)) => {
            of_value(values, &|it| i128::from(it.number) == *number)?
        }
        _ => return None,
    })
}

#[cold]
pub(crate) fn mismatch(field: &Field, value: &Scalar<'_>) -> LocateError {
    let advice = match field.stored_kind() {
        Kind::Enum { values } => suggest(
            value.as_str().unwrap_or_default(),
            values.iter().map(|it| it.name.as_str()),
        ),
        Kind::Bool => "expected true or false".to_owned(),
        Kind::Int(_) | Kind::F32 | Kind::F64 => "expected a number".to_owned(),
        Kind::String | Kind::Text { .. } => "expected a string in double quotes".to_owned(),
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
    let (name, ty) = (field.name(), field.type_name());
    LocateError::Mismatch(format!(
        "`{name}` has type {ty}, and cannot be compared with {value}; {advice}"
    ))
}
