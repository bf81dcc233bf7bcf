//! From values to ordinals, and from keys to rows.

use std::ops::Range;

use lorepack_format::names::suggest;
use lorepack_format::{Kind, MAX_DEPTH, Variant, ordinal, partition_point};

use crate::{Error, Field, Pack, Result, Scalar, Table};

/// What [`Table::get`] takes: a value, a tuple of values, or a slice of [`Scalar`]s.
pub trait Key<'a> {
    /// Calls `find` with one value for each field of the key.
    fn with_fields<R>(self, find: impl FnOnce(&[Scalar<'a>]) -> R) -> R;
}

impl<'a, T: Into<Scalar<'a>>> Key<'a> for T {
    #[inline]
    fn with_fields<R>(self, find: impl FnOnce(&[Scalar<'a>]) -> R) -> R {
        find(&[self.into()])
    }
}

impl<'a> Key<'a> for &[Scalar<'a>] {
    fn with_fields<R>(self, find: impl FnOnce(&[Scalar<'a>]) -> R) -> R {
        find(self)
    }
}

macro_rules! tuple_key {
    ($($part:ident $position:tt),*) => {
        impl<'a, $($part: Into<Scalar<'a>>),*> Key<'a> for ($($part,)*) {
            fn with_fields<R>(self, find: impl FnOnce(&[Scalar<'a>]) -> R) -> R {
                find(&[$(self.$position.into()),*])
            }
        }
    };
}

tuple_key!(A 0, B 1);
tuple_key!(A 0, B 1, C 2);
tuple_key!(A 0, B 1, C 2, D 3);

#[inline]
pub(super) fn find_row(table: Table<'_>, key: &[Scalar<'_>]) -> Result<Option<u32>> {
    if let ([field], [Scalar::Int(value)], Some(index)) = (table.key_fields(), key, table.key_index()) {
        if let Kind::Int(int) = field.kind() {
            return u64::try_from(value.saturating_add(int.bias())).map_or(Ok(None), |ordinal| Ok(index.row(ordinal)?));
        }
    }
    search_row(table, key)
}

fn search_row(table: Table<'_>, key: &[Scalar<'_>]) -> Result<Option<u32>> {
    let wrong_key = |problem| Error::WrongKey { table: table.name().to_owned(), problem };
    let fields = table.key_fields();
    if key.len() != fields.len() {
        let names: Vec<&str> = fields.iter().map(Field::name).collect();
        return Err(wrong_key(format!("found {} value(s), expected {}", key.len(), names.join(" and "))));
    }
    let mut rows = 0..table.row_count();
    for (field, value) in fields.iter().zip(key) {
        let ordinals = locate(table.pack, field, value)?.map_err(|Mismatch(problem)| wrong_key(problem))?;
        rows = match (table.key_index(), u64::try_from(ordinals.start)) {
            (Some(index), Ok(ordinal)) if !ordinals.is_empty() => index.row(ordinal)?.map_or(0..0, |row| row..row + 1),
            _ => rows_between(field, rows, &ordinals)?,
        };
    }
    Ok(rows.next())
}

/// Among `rows`, which are sorted by `field`, those whose ordinal lies in `ordinals`.
fn rows_between(field: &Field, rows: Range<u32>, ordinals: &Range<i128>) -> Result<Range<u32>> {
    let is_below = |bound: i128| move |row| field.ordinal(row).map(|ordinal| ordinal.map(i128::from) < Some(bound));
    let start = partition_point(rows.clone(), is_below(ordinals.start))?;
    Ok(start..partition_point(start..rows.end, is_below(ordinals.end))?)
}

/// Why a value cannot be compared with a field.
pub(crate) struct Mismatch(pub String);

/// The ordinals of `field` that equal `value`. All before the range are less and all after it greater, so an empty
/// range still says where the value would stand.
pub(crate) fn locate(pack: &Pack, field: &Field, value: &Scalar<'_>) -> Result<Result<Range<i128>, Mismatch>> {
    locate_within(pack, field, value, MAX_DEPTH)
}

fn locate_within(
    pack: &Pack,
    field: &Field,
    value: &Scalar<'_>,
    refs_left: usize,
) -> Result<Result<Range<i128>, Mismatch>> {
    let widen = |ids: Range<u32>| ids.start.into()..ids.end.into();
    match (field.kind(), value.as_str()) {
        (Kind::Ref { table }, _) => {
            let refs_left = refs_left.checked_sub(1).ok_or_else(|| field.rows().malformed("keys refer in a circle"))?;
            let target = pack.table_at(*table)?;
            let key = &target.key_fields()[0];
            Ok(match locate_within(pack, key, value, refs_left)? {
                Ok(keys) => Ok(widen(rows_between(key, 0..target.row_count(), &keys)?)),
                Err(Mismatch(problem)) => {
                    Err(Mismatch(format!("`{}` holds keys of {}: {problem}", field.name(), target.name())))
                }
            })
        }
        (Kind::String, Some(string)) => Ok(Ok(widen(field.strings()?.equal_range(string.as_bytes())?))),
        (kind, _) => Ok(locate_number(kind, value).ok_or_else(|| Mismatch::new(field, value))),
    }
}

fn locate_number(kind: &Kind, value: &Scalar<'_>) -> Option<Range<i128>> {
    let exactly = |ordinal: u64| i128::from(ordinal)..i128::from(ordinal) + 1;
    let variant = |variants: &[Variant], is_it: &dyn Fn(&Variant) -> bool| {
        variants.iter().find(|variant| is_it(variant)).map(|variant| exactly(ordinal::from_i64(variant.number)))
    };
    if let (Kind::Enum { variants }, Some(name)) = (kind, value.as_str()) {
        if let Some(found) = variant(variants, &|variant| variant.name == name) {
            return Some(found);
        }
    }
    Some(match (kind, value) {
        (_, Scalar::Input(typed)) => locate_number(kind, &Scalar::parse(typed.trim())?)?,
        (_, Scalar::Float(number)) if number.is_nan() => return None,
        (Kind::Bool, Scalar::Bool(value)) => exactly((*value).into()),
        (Kind::Int(int), Scalar::Int(value)) => value.saturating_add(int.bias())..value.saturating_add(int.bias() + 1),
        (Kind::Int(int), Scalar::Float(value)) => {
            (value.ceil() as i128).saturating_add(int.bias())..(value.floor() as i128).saturating_add(int.bias() + 1)
        }
        // Rounded as the field's own values were, so that `chance = 0.1` finds them.
        (Kind::F32, Scalar::Int(value)) => exactly(ordinal::from_f32(*value as f32)),
        (Kind::F32, Scalar::Float(value)) => exactly(ordinal::from_f32(*value as f32)),
        (Kind::F64, Scalar::Int(value)) => exactly(ordinal::from_f64(*value as f64)),
        (Kind::F64, Scalar::Float(value)) => exactly(ordinal::from_f64(*value)),
        (Kind::Enum { variants }, Scalar::Int(number)) => variant(variants, &|it| i128::from(it.number) == *number)?,
        _ => return None,
    })
}

impl Mismatch {
    #[cold]
    pub fn new(field: &Field, value: &Scalar<'_>) -> Self {
        let advice = match field.kind() {
            Kind::Enum { variants } => {
                suggest(value.as_str().unwrap_or_default(), variants.iter().map(|variant| variant.name.as_str()))
            }
            Kind::Bool => "expected true or false".to_owned(),
            Kind::Int(_) | Kind::F32 | Kind::F64 => "expected a number".to_owned(),
            Kind::String | Kind::Text { .. } => "expected a string in double quotes".to_owned(),
            Kind::Struct => format!("name one of its fields: {}", suggest("", field.fields().iter().map(Field::name))),
            _ => "this reader cannot compare that type".to_owned(),
        };
        Self(format!("`{}` is a {} and cannot be compared with {value}; {advice}", field.name(), field.type_name()))
    }
}
