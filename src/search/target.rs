//! Which tables, paths and records a search looks through.

use lorepack_suggest::suggest;

use super::Route;
use super::lane::Lane;
use crate::query::IdSet;
use crate::{Error, Query, Result, Table};

/// A table to be searched, as the caller has narrowed it so far.
#[derive(Clone, Debug)]
pub(super) struct Request<'p> {
    pub table: Table<'p>,
    pub filters: Vec<Query<'p>>,
}

/// A table being searched.
pub(super) struct Target<'p> {
    pub table: Table<'p>,
    pub routes: Vec<&'p Route>,
    /// The records that pass the filter, if there is one.
    pub allowed: Option<IdSet>,
}

impl<'p> Target<'p> {
    /// Runs the filters, and keeps the tables that they fit and that have one of the `paths`, if any are given.
    pub fn all_of(requests: &[Request<'p>], paths: Option<&[String]>) -> Result<Vec<Self>> {
        let known = || {
            requests
                .iter()
                .flat_map(|it| it.table.search_paths())
                .map(String::as_str)
        };
        if let Some(name) = paths
            .into_iter()
            .flatten()
            .find(|name| known().all(|path| path != *name))
        {
            let suggestion = suggest(name, std::collections::BTreeSet::from_iter(known()));
            return Err(Error::UnknownSearchPath {
                name: name.clone(),
                suggestion,
            });
        }
        let mut targets = where_it_fits(requests, |request| Self::new(request, paths))?;
        targets.retain(|target| !target.routes.is_empty());
        Ok(targets)
    }

    pub fn new(Request { table, filters }: &Request<'p>, paths: Option<&[String]>) -> Result<Self> {
        let is_wanted = |route: &&Route| {
            paths.is_none_or(|paths| paths.contains(&table.search_paths()[route.number]))
        };
        let sets = filters
            .iter()
            .filter_map(|filter| filter.matching_rows().transpose());
        let allowed = sets
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .reduce(|a, b| a.intersection(&b));
        Ok(Self {
            table: *table,
            routes: table.routes()?.iter().filter(is_wanted).collect(),
            allowed,
        })
    }

    pub fn lane(&self, route: &'p Route) -> Result<Lane<'p>> {
        Lane::new(self.table, route, self.allowed.as_ref())
    }
}

/// The results of `apply` for the tables whose fields it fits. If it fits none, the mistake that got furthest.
pub(super) fn where_it_fits<T, U>(
    tables: impl IntoIterator<Item = T>,
    apply: impl Fn(T) -> Result<U>,
) -> Result<Vec<U>> {
    let (mut results, mut mistakes) = (Vec::new(), Vec::new());
    for outcome in tables.into_iter().map(apply) {
        match outcome {
            Err(mistake @ (Error::Query(_) | Error::ForeignHandle { .. })) => {
                mistakes.push(mistake)
            }
            outcome => results.push(outcome?),
        }
    }
    let progress = |mistake: &Error| match mistake {
        Error::Query(mistake) => (mistake.span().start, mistake.has_suggestion()),
        _ => (0, false),
    };
    match mistakes.into_iter().rev().max_by_key(progress) {
        Some(mistake) if results.is_empty() => Err(mistake),
        _ => Ok(results),
    }
}
