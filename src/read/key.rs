//! From keys to rows.

use lorepack_format::Kind;

use super::locate::{locate, rows_between};
use crate::{Error, Field, Result, Scalar, Table};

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
        if let Kind::Int(int) = field.stored_kind() {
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
        return Err(wrong_key(format!(
            "expected one value for {}, and found {}",
            names.join(" and one for "),
            key.len()
        )));
    }
    let mut rows = 0..table.row_count();
    for (field, value) in fields.iter().zip(key) {
        let ordinals = locate(table.pack, field, value).map_err(|error| error.into_error(wrong_key))?;
        rows = match (table.key_index(), u64::try_from(ordinals.start)) {
            (Some(index), Ok(ordinal)) if !ordinals.is_empty() => index.row(ordinal)?.map_or(0..0, |row| row..row + 1),
            _ => rows_between(field, rows, &ordinals)?,
        };
    }
    Ok(rows.next())
}
