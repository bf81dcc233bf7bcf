//! Tables, queries and searches whose records have a known type.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::binding::Binding;
use super::node::Node;
use super::read::{Place, Row};
use super::{Comparable, Condition, Path};
use crate::{Filter, Record, RecordSet, Result};

/// A table of `T`s, in key order.
#[derive(Clone, Copy)]
pub struct Table<'p, T> {
    binding: &'p Binding,
    root: &'p Node,
    table: crate::Table<'p>,
    record: PhantomData<fn() -> T>,
}

impl<'p, T: Row<'p>> Table<'p, T> {
    #[inline]
    pub(super) fn new(binding: &'p Binding, root: &'p Node, table: crate::Table<'p>) -> Self {
        Self {
            binding,
            root,
            table,
            record: PhantomData,
        }
    }

    /// The number of records.
    pub fn len(self) -> usize {
        self.table.len()
    }

    /// Whether it has no records.
    pub fn is_empty(self) -> bool {
        self.table.is_empty()
    }

    /// The record with this key, if there is one.
    #[inline(always)]
    pub fn get(self, key: T::Key<'_>) -> Result<Option<T>> {
        Ok(self.table.get(key)?.map(|record| self.typed(record)))
    }

    /// Like [`get`](Self::get) for each of `keys` in turn, but quicker for many keys.
    #[inline]
    pub fn get_many<'k, K: IntoIterator<Item = T::Key<'k>>>(
        self,
        keys: K,
    ) -> Result<impl ExactSizeIterator<Item = Result<Option<T>>> + use<'p, T, K>> {
        let records = self.table.get_many(keys)?;
        Ok(records.map(move |record| Ok(record?.map(|record| self.typed(record)))))
    }

    /// The record with this key, which must be there: otherwise the error names the table and the
    /// key.
    pub fn require<'k>(self, key: T::Key<'k>) -> Result<T> {
        self.table.require(key).map(|record| self.typed(record))
    }

    /// The record of a table that must have just one, such as a game's settings.
    pub fn single(self) -> Result<T> {
        self.table.single().map(|record| self.typed(record))
    }

    /// All the records.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Result<T>> + use<'p, T> {
        self.table.iter().map(move |record| Ok(self.typed(record?)))
    }

    /// Starts a query for all the records.
    pub fn all(self) -> Query<'p, T> {
        Query {
            table: self,
            query: self.table.all(),
        }
    }

    /// Starts a query for the records that meet `condition`.
    pub fn filter(self, condition: Condition<T>) -> Query<'p, T> {
        Query {
            table: self,
            query: self.table.filter(Filter::from(condition)),
        }
    }

    /// Starts a search of its search paths for what a player typed.
    pub fn search(self, typed: &str) -> Search<'p, T> {
        Search {
            table: self,
            search: self.table.search(typed),
        }
    }

    /// This table's [tab](crate::Search::tab) of a search of several tables, with typed hits.
    pub fn tab_of(self, search: crate::Search<'p>) -> Search<'p, T> {
        Search {
            table: self,
            search: search.tab_of(self.table),
        }
    }

    /// The same table with fields by name, for prepared filters and all that has no typed form.
    pub fn untyped(self) -> crate::Table<'p> {
        self.table
    }

    /// One of its [untyped](Self::untyped) records as a `T`, or `None` if it is of another table or
    /// pack.
    pub fn cast(self, record: Record<'p>) -> Option<T> {
        if record.node().is(&self.root.field) {
            Some(self.typed(record))
        } else {
            None
        }
    }

    #[inline]
    fn typed(self, record: Record<'p>) -> T {
        T::at(Place {
            binding: self.binding,
            node: self.root,
            row: record.row(),
        })
    }
}

impl<T> fmt::Debug for Table<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.fmt(f)
    }
}

/// A [query](crate::Query) for `T`s.
#[derive(Clone, Debug)]
#[must_use = "a query does nothing until `rows` or `count` runs it"]
pub struct Query<'p, T> {
    table: Table<'p, T>,
    query: crate::Query<'p>,
}

impl<'p, T: Row<'p>> Query<'p, T> {
    /// Keeps only the records that are in `set`.
    pub fn within(self, set: &RecordSet) -> Self {
        Self {
            query: self.query.within(set),
            ..self
        }
    }

    /// Sorts by `path`, ascending, with nulls last. A further call breaks ties.
    pub fn sort<U: Comparable>(self, path: Path<T, U>) -> Self {
        Self {
            query: self.query.sort(&*path.text),
            ..self
        }
    }

    /// Like [`sort`](Self::sort), but descending.
    pub fn sort_desc<U: Comparable>(self, path: Path<T, U>) -> Self {
        Self {
            query: self.query.sort_desc(&*path.text),
            ..self
        }
    }

    /// Skips the first `offset` records.
    pub fn offset(self, offset: usize) -> Self {
        Self {
            query: self.query.offset(offset),
            ..self
        }
    }

    /// Returns at most `limit` records.
    pub fn limit(self, limit: usize) -> Self {
        Self {
            query: self.query.limit(limit),
            ..self
        }
    }

    /// Runs the query.
    pub fn rows(&self) -> Result<impl ExactSizeIterator<Item = Result<T>> + use<'p, T>> {
        let table = self.table;
        let rows = self.query.rows()?;
        Ok(rows.map(move |record| Ok(table.typed(record?))))
    }

    /// Runs the query, and gathers its records.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.rows()?.collect()
    }

    /// The number of records that match, whatever the offset and the limit.
    pub fn count(&self) -> Result<usize> {
        self.query.count()
    }

    /// The same query with fields by name, for counts by value and plans.
    pub fn untyped(&self) -> &crate::Query<'p> {
        &self.query
    }
}

/// A [search](crate::Search) for `T`s.
#[derive(Clone, Debug)]
#[must_use = "a search does nothing until it is asked for hits or a count"]
pub struct Search<'p, T> {
    table: Table<'p, T>,
    search: crate::Search<'p>,
}

impl<'p, T: Row<'p>> Search<'p, T> {
    /// Keeps only the records that meet `condition`, and any earlier one.
    pub fn filter(self, condition: Condition<T>) -> Self {
        Self {
            search: self.search.filter(Filter::from(condition)),
            ..self
        }
    }

    /// Searches only the records that are in `set`.
    pub fn within(self, set: &RecordSet) -> Self {
        Self {
            search: self.search.within(set),
            ..self
        }
    }

    /// Lets a search path follow a ref into the table of `set` only to the records in it.
    pub fn through(self, set: &RecordSet) -> Self {
        Self {
            search: self.search.through(set),
            ..self
        }
    }

    /// Sorts the hits by `path`, ascending, with nulls last. A further call breaks ties.
    pub fn sort<U: Comparable>(self, path: Path<T, U>) -> Self {
        Self {
            search: self.search.sort(&*path.text),
            ..self
        }
    }

    /// Like [`sort`](Self::sort), but descending.
    pub fn sort_desc<U: Comparable>(self, path: Path<T, U>) -> Self {
        Self {
            search: self.search.sort_desc(&*path.text),
            ..self
        }
    }

    /// Finds only what matches as typed, in one text.
    pub fn exact(self) -> Self {
        Self {
            search: self.search.exact(),
            ..self
        }
    }

    /// Skips the first `offset` hits.
    pub fn offset(self, offset: usize) -> Self {
        Self {
            search: self.search.offset(offset),
            ..self
        }
    }

    /// Returns at most `limit` hits. A lower limit makes the search quicker.
    pub fn limit(self, limit: usize) -> Self {
        Self {
            search: self.search.limit(limit),
            ..self
        }
    }

    /// The hits, best first unless they are sorted.
    pub fn hits(&self) -> Result<Vec<Hit<'p, T>>> {
        let untyped = self.search.hits()?;
        let mut hits = Vec::with_capacity(untyped.len());
        for hit in untyped {
            let record = self.table.typed(hit.record);
            hits.push(Hit { record, hit });
        }
        Ok(hits)
    }

    /// The number of hits, whatever the offset and the limit.
    pub fn count(&self) -> Result<usize> {
        self.search.count()
    }

    /// The same search with fields by name, for completions and counts by value.
    pub fn untyped(&self) -> &crate::Search<'p> {
        &self.search
    }
}

/// A `T` that a search found. It dereferences to the [untyped hit](crate::Hit).
#[derive(Clone, Debug)]
pub struct Hit<'p, T> {
    /// The record.
    pub record: T,
    hit: crate::Hit<'p>,
}

impl<'p, T> Deref for Hit<'p, T> {
    type Target = crate::Hit<'p>;

    fn deref(&self) -> &Self::Target {
        &self.hit
    }
}
