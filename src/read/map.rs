//! Maps. A map is stored as a list of entries, sorted by key.

use std::fmt;

use lorepack_format::partition_point;

use super::locate;
use crate::{Error, FromValue, List, Record, Result, Scalar, Value};

/// The positions of an entry's two fields.
const KEY: usize = 0;
const VALUE: usize = 1;

/// A map's entries, in key order, read one at a time.
#[derive(Clone)]
pub struct Map<'p> {
    pub(crate) entries: List<'p>,
}

impl<'p> Map<'p> {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The value for `key` as a `T`, which is chosen as for [`Record::get`].
    pub fn get<'k, T: FromValue<'p>>(&self, key: impl Into<Scalar<'k>>) -> Result<Option<T>> {
        let Some(row) = self.find(&key.into())? else {
            return Ok(None);
        };
        let entry = self.entries.read(row)?;
        read_member(entry, VALUE).map(Some)
    }

    /// The row of the entry with this key, found by binary search.
    pub(crate) fn find(&self, key: &Scalar<'_>) -> Result<Option<u32>> {
        let key_field = &self.entries.field.innermost().fields()[KEY];
        let wrong_key = |problem| Error::WrongKey {
            owner: self.entries.field.name().to_owned(),
            problem,
        };
        let wanted = locate(self.entries.pack, key_field, key)
            .map_err(|error| error.into_error(wrong_key))?;

        // Only a damaged pack has a null key, which counts as less than all others.
        let ordinal_at = |row| -> lorepack_format::Result<i128> {
            Ok(key_field.ordinal(row)?.map_or(-1, i128::from))
        };
        let rows = &self.entries.elements;
        let row = partition_point(rows.clone(), |row| {
            ordinal_at(row).map(|ordinal| ordinal < wanted.start)
        })?;
        if rows.contains(&row) && wanted.contains(&ordinal_at(row)?) {
            Ok(Some(row))
        } else {
            Ok(None)
        }
    }

    /// The keys as `K`s and their values as `T`s, which are chosen as for [`Record::get`].
    pub fn iter<K: FromValue<'p>, T: FromValue<'p>>(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<(K, T)>> + use<'p, K, T> {
        self.entries.iter().map(|entry| {
            let entry = entry?;
            let key = read_member(entry, KEY)?;
            let value = read_member(entry, VALUE)?;
            Ok((key, value))
        })
    }
}

fn read_member<'p, T: FromValue<'p>>(entry: Record<'p>, position: usize) -> Result<T> {
    entry.get(&entry.node().fields()[position])
}

impl fmt::Debug for Map<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.iter::<Value<'_>, Value<'_>>())
            .finish()
    }
}
