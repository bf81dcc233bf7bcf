//! The records and documents of one table that a search may find, if it may not find them all.

use super::search_path::SearchPath;
use crate::query::{IdSet, RecordSets};
use crate::read::{Lazy, get_or_load};
use crate::{Result, Table};

pub(super) struct Restriction {
    /// The records that may be hits.
    pub records: IdSet,
    /// The records to which a search path may follow a ref.
    pub ref_targets: RecordSets,
    /// For each search path, the documents that the records lead to.
    documents: Vec<Lazy<IdSet>>,
}

impl Restriction {
    pub fn new(table: Table<'_>, records: IdSet, ref_targets: RecordSets) -> Self {
        Self {
            records: records.into_lookup_form(table.row_count()),
            ref_targets,
            documents: table.search_paths().iter().map(|_| Lazy::new()).collect(),
        }
    }

    /// The documents of `path` that the records lead to.
    pub fn documents(&self, path: &SearchPath) -> Result<&IdSet> {
        if path.hops.is_empty() {
            return Ok(&self.records);
        }
        get_or_load(&self.documents[path.index], || {
            path.documents_of(self.records.clone(), &self.ref_targets)
        })
    }
}
