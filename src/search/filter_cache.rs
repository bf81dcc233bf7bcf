//! Keeps the results of a table's latest search filters.
//!
//! A search box asks again at each keystroke, and its filter seldom changes. Running the filter can
//! cost many times as much as the search. A pack never changes, so a result stays right for as long
//! as its filter, its parameters and its language are the same.

use std::iter::zip;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::search_path::SearchPath;
use crate::query::{FilterKey, IdSet};
use crate::read::{Language, Lazy, get_or_load};
use crate::{Query, Result, Table};

/// This is enough for a screen that counts the hits of several tabs. Each result takes a bit for
/// each record, and for each document of a path that was searched.
const CAPACITY: usize = 8;

/// What passes all the filters of one search in one table.
pub(super) struct FilterResult {
    keys: Vec<FilterKey>,
    /// The language in which texts were compared. This does not keep its file open.
    language: Option<Weak<Language>>,
    pub records: IdSet,
    /// For each search path, the documents that the records lead to.
    documents: Vec<Lazy<IdSet>>,
}

impl FilterResult {
    fn compute(table: Table<'_>, filters: &[Query<'_>]) -> Result<Self> {
        let mut records = IdSet::all(table.row_count());
        for filter in filters {
            if let Some(rows) = filter.matching_rows()? {
                records = records.intersection(&rows);
            }
        }
        Ok(Self {
            keys: filters.iter().map(Query::filter_key).collect(),
            language: table.pack.language_file().map(Arc::downgrade),
            records: records.into_lookup_form(table.row_count()),
            documents: table.search_paths().iter().map(|_| Lazy::new()).collect(),
        })
    }

    fn is_of(&self, table: Table<'_>, filters: &[Query<'_>]) -> bool {
        let language = table.pack.language_file().map(Arc::as_ptr);
        self.language.as_ref().map(Weak::as_ptr) == language
            && self.keys.len() == filters.len()
            && zip(filters, &self.keys).all(|(filter, key)| filter.has_filter(key))
    }

    /// The documents of `path` that the records lead to.
    pub fn documents(&self, path: &SearchPath) -> Result<&IdSet> {
        if path.hops.is_empty() {
            return Ok(&self.records);
        }
        get_or_load(&self.documents[path.index], || {
            path.documents_of(self.records.clone())
        })
    }
}

/// A table's latest results, the most recently used first.
#[derive(Default)]
pub(super) struct FilterCache(Mutex<Vec<Arc<FilterResult>>>);

impl FilterCache {
    /// Returns the result of `filters`, and runs them unless it is kept. A failure is not kept.
    pub fn get(&self, table: Table<'_>, filters: &[Query<'_>]) -> Result<Arc<FilterResult>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut results = lock();
        if let Some(index) = results.iter().position(|it| it.is_of(table, filters)) {
            results[..=index].rotate_right(1);
            return Ok(Arc::clone(&results[0]));
        }

        // Other threads must not have to wait while the filters run.
        drop(results);
        let result = Arc::new(FilterResult::compute(table, filters)?);
        let mut results = lock();
        results.insert(0, Arc::clone(&result));
        results.truncate(CAPACITY);
        Ok(result)
    }
}
