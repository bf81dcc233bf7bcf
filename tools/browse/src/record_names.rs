//! Finds records by the name that `texts status` gives them: their key's values, joined by commas.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use lorepack::{Record, Result, Scalar, Table};

use crate::answers::key_texts;

pub(crate) fn record_name(record: Record<'_>) -> Result<String> {
    Ok(key_texts(record)?.join(","))
}

type RecordsByName<'p> = HashMap<String, Vec<Record<'p>>>;

/// Looks names up in one pack.
#[derive(Default)]
pub(crate) struct RecordFinder<'p> {
    /// The tables that had to be scanned, so that none is scanned twice.
    scanned: HashMap<&'p str, RecordsByName<'p>>,
}

impl<'p> RecordFinder<'p> {
    /// Returns the records with this name. There can be several, since the keys `("a,b", "c")` and
    /// `("a", "b,c")` have the same one.
    pub fn find(&mut self, table: Table<'p>, name: &str) -> Result<Vec<Record<'p>>> {
        let key_len = table.key_fields().len();
        let parts: Vec<&str> = match key_len {
            1 => vec![name],
            _ => name.split(',').collect(),
        };
        if parts.len() == key_len {
            let key = Vec::from_iter(parts.into_iter().map(|part| Scalar::Input(part.into())));
            // The lookup fails if the key's type has changed since the build, which is no match.
            let record = table.get(key.as_slice()).unwrap_or_default();
            return Ok(Vec::from_iter(record));
        }

        // A value has a comma of its own, so the name does not tell where each value ends.
        let records = match self.scanned.entry(table.name()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(records_by_name(table)?),
        };
        Ok(records.get(name).cloned().unwrap_or_default())
    }
}

fn records_by_name(table: Table<'_>) -> Result<RecordsByName<'_>> {
    let mut records = RecordsByName::new();
    for record in table.iter() {
        let record = record?;
        let name = record_name(record)?;
        records.entry(name).or_default().push(record);
    }
    Ok(records)
}
