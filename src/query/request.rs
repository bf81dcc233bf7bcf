use std::fmt;

use super::bind::{Binder, check_literals};
use super::explain::{Method, Trace};
use super::set::{IdSet, page_of};
use super::sort::{self, SortKey};
use super::step::{Op, Step};
use super::tally;
use crate::{Error, IntoFilter, IntoPath, Plan, Prepared, Record, Result, Scalar, Table, Tally};

impl<'p> Table<'p> {
    /// Starts a query for the records that match `filter`: its text, a [`Filter`](crate::Filter), or a [`Prepared`] one.
    #[inline]
    pub fn filter(&self, filter: impl IntoFilter) -> Query<'p> {
        match filter.resolve(*self) {
            Ok(filter) => Query {
                filter: Some(filter),
                ..self.all()
            },
            Err(error) => Query {
                mistake: Some(error.into()),
                ..self.all()
            },
        }
    }

    /// Starts a query for all the records.
    #[inline]
    pub fn all(&self) -> Query<'p> {
        let (parameters, order) = (Vec::new(), Vec::new());
        Query {
            table: *self,
            filter: None,
            parameters,
            order,
            is_unordered: false,
            offset: 0,
            limit: usize::MAX,
            mistake: None,
        }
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
    is_unordered: bool,
    offset: usize,
    limit: usize,
    mistake: Option<Box<Error>>,
}

impl<'p> Query<'p> {
    /// Gives the next parameter its value: first `?1`, then `?2`. This is how a player's text gets into a filter.
    #[inline]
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

    /// Lets the records come in whatever order is quickest, unless they are sorted. A range of values then needs no
    /// putting back in key order. The order is the same each time, so paging still works.
    #[inline]
    pub fn unordered(mut self) -> Self {
        self.is_unordered = true;
        self
    }

    /// Skips so many records.
    #[inline]
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Gives so many records at most.
    #[inline]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Runs the query.
    #[inline]
    pub fn rows(&self) -> Result<Rows<'p>> {
        Ok(Rows {
            table: self.table,
            positions: self.page(&mut Trace::new(None))?.into_iter(),
        })
    }

    /// The number of records that match, whatever the offset and the limit.
    pub fn count(&self) -> Result<usize> {
        let Some(step) = self.step()? else {
            return Ok(self.table.len());
        };
        let indexed = if let Op::Compare(comparison) = &step.op {
            comparison.indexed_count()
        } else {
            None
        };
        indexed.map_or_else(|| Ok(step.run(None, &mut Trace::new(None))?.len()), Ok)
    }

    /// How many of the matching records have each value at `path`, whatever the offset and the limit: the commonest value
    /// first, then in the values' order, and null last. Through a list, a record counts once for each distinct value.
    pub fn count_by(&self, path: impl IntoPath) -> Result<Vec<Tally<'p>>> {
        let path = path.resolve(self.table)?;
        tally(
            self.table,
            &self
                .matching_rows()?
                .unwrap_or_else(|| IdSet::all(self.table.row_count())),
            path,
        )
    }

    /// Runs the query, and tells how.
    pub fn explain(&self) -> Result<Plan> {
        let mut plan = Plan::default();
        self.page(&mut Trace::new(Some(&mut plan)))?;
        Ok(plan)
    }

    fn sort_by(mut self, path: impl IntoPath, is_descending: bool) -> Self {
        match path
            .resolve(self.table)
            .and_then(|path| SortKey::new(path, is_descending))
        {
            Ok(key) => self.order.push(key),
            Err(error) => self.mistake = self.mistake.or(Some(error.into())),
        }
        self
    }

    /// The rows that match, or `None` if there is no filter.
    pub(crate) fn matching_rows(&self) -> Result<Option<IdSet>> {
        Ok(self
            .step()?
            .map(|step| step.run(None, &mut Trace::new(None)))
            .transpose()?)
    }

    /// The filter with its values bound, if there is one.
    #[inline]
    fn step(&self) -> Result<Option<Step<'_>>> {
        if let Some(mistake) = &self.mistake {
            return Err(Error::clone(mistake));
        }
        let (expected, found) = (
            self.filter.as_ref().map_or(0, |it| it.0.parameter_count),
            self.parameters.len(),
        );
        if found != expected {
            return Err(Error::ParameterCount { expected, found });
        }
        let Some(filter) = &self.filter else {
            return Ok(None);
        };
        let binder = Binder {
            pack: self.table.pack,
            parameters: &self.parameters,
        };
        binder
            .bind(&filter.0.condition, self.table.row_count())
            .map(Some)
    }

    fn page(&self, trace: &mut Trace<'_>) -> Result<Vec<u32>> {
        let (positions, row_count) = (
            self.offset..self.offset.saturating_add(self.limit),
            self.table.row_count(),
        );
        let (rows, method) = match (&self.step()?, self.order.as_slice()) {
            (None, []) => (
                (0..row_count).skip(self.offset).take(self.limit).collect(),
                Method::KeyOrder,
            ),
            (None, keys) => sort::page(self.table, (IdSet::all(row_count), None), keys, positions)?,
            (Some(step), []) if self.is_unordered => {
                (page_of(step.as_found(trace)?, positions), Method::AsFound)
            }
            (Some(step), []) if self.limit == usize::MAX => (
                step.run(None, trace)?.into_page(positions),
                Method::KeyOrder,
            ),
            (Some(step), []) => (
                sort::page_by_key(step.narrow(trace)?, positions)?,
                Method::KeyOrder,
            ),
            (Some(step), keys) => sort::page(self.table, step.narrow(trace)?, keys, positions)?,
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
        f.debug_struct("Rows")
            .field("table", &self.table.name())
            .field("len", &self.len())
            .finish()
    }
}
