use std::fmt;

use lorepack_format::partition_point;

use super::locate;
use crate::{Error, FromValue, List, Record, Result, Scalar, Value};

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
        self.find(&key.into())?
            .map(|entry| part(self.entries.read(entry)?, 1))
            .transpose()
    }

    pub(crate) fn find(&self, key: &Scalar<'_>) -> Result<Option<u32>> {
        let (entries, keys) = (
            self.entries.elements.clone(),
            &self.entries.field.innermost().fields()[0],
        );
        let wrong_key = |problem| Error::WrongKey {
            owner: self.entries.field.name().to_owned(),
            problem,
        };
        let equal =
            locate(self.entries.pack, keys, key).map_err(|error| error.into_error(wrong_key))?;
        let ordinal = |entry| {
            keys.ordinal(entry)
                .map(|ordinal| ordinal.map_or(-1, i128::from))
        };
        let entry = partition_point(entries.clone(), |entry| {
            ordinal(entry).map(|it| it < equal.start)
        })?;
        Ok((entries.contains(&entry) && equal.contains(&ordinal(entry)?)).then_some(entry))
    }

    /// The keys as `K`s and their values as `T`s, which are chosen as for [`Record::get`].
    pub fn iter<K: FromValue<'p>, T: FromValue<'p>>(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<(K, T)>> + use<'p, K, T> {
        self.entries
            .iter()
            .map(|entry| entry.and_then(|entry| Ok((part(entry, 0)?, part(entry, 1)?))))
    }
}

fn part<'p, T: FromValue<'p>>(entry: Record<'p>, position: usize) -> Result<T> {
    entry.get(&entry.node().fields()[position])
}

impl fmt::Debug for Map<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.iter::<Value<'_>, Value<'_>>())
            .finish()
    }
}
