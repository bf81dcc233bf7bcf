//! Works out which tables, search paths and records a search looks through.

use std::collections::BTreeSet;
use std::sync::Arc;

use lorepack_suggest::suggest;

use super::filter_cache::FilterResult;
use super::path_searcher::PathSearcher;
use super::search_path::{SearchPath, TableState};
use crate::query::IdSet;
use crate::{Error, Query, Result, Table};

/// A table that the caller asked to search, with filters that have not been run yet.
#[derive(Clone, Debug)]
pub(super) struct TableRequest<'p> {
    pub table: Table<'p>,
    pub filters: Vec<Query<'p>>,
}

/// The part of one table that a search looks through.
pub(super) struct SearchScope<'p> {
    pub table: Table<'p>,
    pub paths: Vec<&'p SearchPath>,
    /// `None` if there is no filter.
    filter: Option<Arc<FilterResult>>,
}

impl<'p> SearchScope<'p> {
    /// Makes a scope for each table that its filters fit, and that has a path to search.
    /// `path_names` limits the search to those search paths.
    pub fn all_of(
        requests: &[TableRequest<'p>],
        path_names: Option<&[String]>,
    ) -> Result<Vec<Self>> {
        if let Some(path_names) = path_names {
            check_path_names(requests, path_names)?;
        }
        let mut scopes = map_fitting_tables(requests, |request| Self::new(request, path_names))?;
        scopes.retain(|scope| !scope.paths.is_empty());
        Ok(scopes)
    }

    /// Runs the filters of `request`, and picks its search paths.
    pub fn new(request: &TableRequest<'p>, path_names: Option<&[String]>) -> Result<Self> {
        let table = request.table;

        let state = TableState::of(table)?;
        let mut filter = None;
        if !request.filters.is_empty() {
            filter = Some(state.filters.get(table, &request.filters)?);
        }

        let mut paths = Vec::new();
        for path in &state.paths {
            let name = &table.search_paths()[path.index];
            if path_names.is_none_or(|names| names.contains(name)) {
                paths.push(path);
            }
        }
        Ok(Self {
            table,
            paths,
            filter,
        })
    }

    /// The records that pass every filter, or `None` if there is no filter.
    pub fn allowed_records(&self) -> Option<&IdSet> {
        self.filter.as_ref().map(|filter| &filter.records)
    }

    /// Makes the searcher for one of this scope's paths.
    pub fn searcher(&self, path: &'p SearchPath) -> Result<PathSearcher<'_, 'p>> {
        PathSearcher::new(self.table, path, self.filter.as_deref())
    }
}

/// Fails unless each of `names` is a search path of at least one of the tables.
fn check_path_names(requests: &[TableRequest<'_>], names: &[String]) -> Result<()> {
    let known_names = requests
        .iter()
        .flat_map(|request| request.table.search_paths())
        .map(String::as_str);
    for name in names {
        if !known_names.clone().any(|known| known == name) {
            let distinct_names: BTreeSet<&str> = known_names.collect();
            return Err(Error::UnknownSearchPath {
                name: name.clone(),
                suggestion: suggest(name, distinct_names),
            });
        }
    }
    Ok(())
}

/// Applies a filter or a path to each of `tables`, and leaves out those whose fields it does not
/// fit. Any other error, such as a damaged file, is returned at once.
///
/// If it fits no table, the caller has made a mistake. This then returns the error of the table
/// that was most likely meant, or of the first such table in a tie.
pub(super) fn map_fitting_tables<T, U>(
    tables: impl IntoIterator<Item = T>,
    apply: impl Fn(T) -> Result<U>,
) -> Result<Vec<U>> {
    let mut results = Vec::new();
    let mut best_error: Option<Error> = None;
    for table in tables {
        match apply(table) {
            Ok(result) => results.push(result),
            Err(error @ (Error::Query(_) | Error::ForeignHandle { .. })) => {
                let is_best = best_error
                    .as_ref()
                    .is_none_or(|best| relevance(&error) > relevance(best));
                if is_best {
                    best_error = Some(error);
                }
            }
            Err(error) => return Err(error),
        }
    }
    match best_error {
        Some(error) if results.is_empty() => Err(error),
        _ => Ok(results),
    }
}

/// How likely it is that the table which gave `error` was the one meant. The further into the
/// filter the mistake lies, the more of the filter fits the table. At the same position, a table
/// that has a name close to the one written wins.
fn relevance(error: &Error) -> (usize, bool) {
    match error {
        Error::Query(error) => (error.span().start, error.is_likely_typo),
        _ => (0, false),
    }
}
