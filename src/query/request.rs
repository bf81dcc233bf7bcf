use std::fmt;

use super::bind::{Binder, check_literals};
use super::explain::{Method, Trace};
use super::set::IdSet;
use super::sort::{self, SortKey};
use super::tally;
use crate::{Error, IntoFilter, IntoPath, Plan, Prepared, Record, Result, Scalar, Table, Tally};

impl<'p> Table<'p> {
    /// Starts a query for the records that match `filter`: its text, a [`Filter`](crate::Filter), or a [`Prepared`] one.
    pub fn filter(&self, filter: impl IntoFilter) -> Query<'p> {
        match filter.resolve(*self) {
            Ok(filter) => Query { filter: Some(filter), ..self.all() },
            Err(error) => Query { mistake: Some(error), ..self.all() },
        }
    }

    /// Starts a query for all the records.
    pub fn all(&self) -> Query<'p> {
        let (parameters, order) = (Vec::new(), Vec::new());
        Query { table: *self, filter: None, parameters, order, offset: 0, limit: usize::MAX, mistake: None }
    }

    /// Resolves and checks `filter` once, for [`filter`](Self::filter) to run many times.
    pub fn prepare(&self, filter: impl IntoFilter) -> Result<Prepared> {
        let prepared = filter.resolve(*self)?;
        check_literals(self.pack, &prepared.0.condition)?;
        Ok(prepared)
    }
}

/// A query being put together. A mistake in any part is reported when it runs.
#[derive(Clone, Debug)]
#[must_use = "a query does nothing until `rows` or `count` runs it"]
pub struct Query<'p> {
    table: Table<'p>,
    filter: Option<Prepared>,
    parameters: Vec<Scalar<'static>>,
    order: Vec<SortKey>,
    offset: usize,
    limit: usize,
    mistake: Option<Error>,
}

impl<'p> Query<'p> {
    /// Gives the next parameter its value: first `?1`, then `?2`. This is how a player's text gets into a filter.
    pub fn bind<'a>(mut self, value: impl Into<Scalar<'a>>) -> Self {
        self.parameters.push(value.into().into_owned());
        self
    }

    /// Sorts by `path`, rising; a further call breaks ties. Texts follow their language's order and strings their
    /// bytes. Nulls come last, and remaining ties go by key.
    pub fn sort(self, path: impl IntoPath) -> Self {
        self.sort_by(path, false)
    }

    /// Like [`sort`](Self::sort), but falling. Nulls still come last, and ties still go by rising key.
    pub fn sort_desc(self, path: impl IntoPath) -> Self {
        self.sort_by(path, true)
    }

    /// Skips so many records.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Gives so many records at most.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Runs the query.
    pub fn rows(&self) -> Result<Rows<'p>> {
        Ok(Rows { table: self.table, positions: self.page(&mut Trace::new(None))?.into_iter() })
    }

    /// The number of records that match, whatever the offset and the limit.
    pub fn count(&self) -> Result<usize> {
        Ok(self.matching_rows()?.map_or(self.table.len(), |matches| matches.len()))
    }

    /// How many of the matching records have each value at `path`, whatever the offset and the limit: the commonest value
    /// first, then in the values' order, and null last. Through a list, a record counts once for each distinct value.
    pub fn count_by(&self, path: impl IntoPath) -> Result<Vec<Tally<'p>>> {
        let path = path.resolve(self.table)?;
        tally(self.table, &self.matching_rows()?.unwrap_or_else(|| IdSet::all(self.table.row_count())), path)
    }

    /// Runs the query, and tells how.
    pub fn explain(&self) -> Result<Plan> {
        let mut plan = Plan::default();
        self.page(&mut Trace::new(Some(&mut plan)))?;
        Ok(plan)
    }

    fn sort_by(mut self, path: impl IntoPath, is_descending: bool) -> Self {
        match path.resolve(self.table).and_then(|path| SortKey::new(path, is_descending)) {
            Ok(key) => self.order.push(key),
            Err(error) => self.mistake = self.mistake.or(Some(error)),
        }
        self
    }

    /// The rows that match, or `None` if there is no filter.
    pub(crate) fn matching_rows(&self) -> Result<Option<IdSet>> {
        self.matches(&mut Trace::new(None))
    }

    fn matches(&self, trace: &mut Trace<'_>) -> Result<Option<IdSet>> {
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        let (expected, found) = (self.filter.as_ref().map_or(0, |it| it.0.parameter_count), self.parameters.len());
        if found != expected {
            return Err(Error::ParameterCount { expected, found });
        }
        let Some(filter) = &self.filter else { return Ok(None) };
        let binder = Binder { pack: self.table.pack, parameters: &self.parameters };
        Ok(Some(binder.bind(&filter.0.condition, self.table.row_count())?.run(None, trace)?))
    }

    fn page(&self, trace: &mut Trace<'_>) -> Result<Vec<u32>> {
        let positions = self.offset..self.offset.saturating_add(self.limit);
        let (rows, method) = match (self.matches(trace)?, self.order.is_empty()) {
            (None, true) => {
                ((0..self.table.row_count()).skip(self.offset).take(self.limit).collect(), Method::KeyOrder)
            }
            (Some(matches), true) => (matches.into_page(positions), Method::KeyOrder),
            (matches, false) => {
                let matches = matches.unwrap_or_else(|| IdSet::all(self.table.row_count()));
                sort::page(self.table, matches, &self.order, positions)?
            }
        };
        trace.page(&self.order, method, rows.len());
        Ok(rows)
    }
}

/// The records that a query found. Each is checked as the iterator reaches it.
#[derive(Clone)]
pub struct Rows<'p> {
    table: Table<'p>,
    positions: std::vec::IntoIter<u32>,
}

impl Rows<'_> {
    /// The [positions](Record::position) of the records still to come, without touching them.
    pub fn positions(&self) -> &[u32] {
        self.positions.as_slice()
    }
}

impl<'p> Iterator for Rows<'p> {
    type Item = Result<Record<'p>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.positions.next().map(|row| self.table.record(row))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl ExactSizeIterator for Rows<'_> {}

impl fmt::Debug for Rows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").field("table", &self.table.name()).field("len", &self.len()).finish()
    }
}
