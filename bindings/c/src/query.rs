//! Filters, sorts and counts.

use lorepack::Spot;

use crate::arguments::{Str, changed, required};
use crate::builder::Builder;
use crate::call::{call, give};
use crate::owned::{Hold, own};
use crate::status::{Result, Status};
use crate::table::Table;
use crate::value::{Value, scalars};

/// A query being put together. A mistake in its filter or its paths is reported when it runs.
pub struct Query(Builder<lorepack::Query<'static>>);

/// The records that a query found, to be freed with `lorepack_free`.
#[repr(C)]
pub struct Rows {
    /// Their positions, for `lorepack_table_at`.
    pub positions: *const u32,
    /// Their number.
    pub len: usize,
}

/// A value, and how many records have it.
#[repr(C)]
pub struct Tally {
    /// The value.
    pub value: Value,
    /// The name of the records' table.
    pub table: Str,
    /// Their number.
    pub count: usize,
}

/// Tallies, the commonest value first and null last, to be freed with `lorepack_free`.
#[repr(C)]
pub struct Tallies {
    /// The first.
    pub items: *const Tally,
    /// Their number.
    pub len: usize,
}

impl Tallies {
    pub(crate) fn own(
        tallies: Vec<lorepack::Tally<'_>>,
        path: &str,
        pack: &Hold,
    ) -> Result<*mut Self> {
        let convert = |lorepack::Tally {
                           table,
                           value,
                           count,
                           ..
                       }| {
            let path = table.path(path)?;
            let value = Value::new(
                value,
                Spot {
                    field: path.field().innermost(),
                    ..Spot::of_table(table)
                },
            );
            Ok(Tally {
                value,
                table: Str::of(table.name()),
                count,
            })
        };
        let items = tallies
            .into_iter()
            .map(convert)
            .collect::<Result<Vec<_>>>()?;
        Ok(own(
            Self {
                items: items.as_ptr(),
                len: items.len(),
            },
            (items, pack.clone()),
        ))
    }
}

/// Starts a query for the records that match `filter`, or for all if it is empty. `parameters` are its `?1`, `?2` and
/// so on, which is how a player's text gets into a filter. Both are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_new(
    table: *const Table,
    filter: Str,
    parameters: *const Value,
    parameter_count: usize,
    out: *mut *mut Query,
) -> Status {
    unsafe {
        give(out, || {
            let (table, filter) = (Table::at(table)?, filter.read("filter")?);
            let pack = Hold::new(Spot::of_table(table).pack);
            let query = if filter.is_empty() {
                table.all()
            } else {
                table.filter(filter)
            };
            let query = scalars(parameters, parameter_count, "parameters")?
                .into_iter()
                .fold(query, |it, v| it.bind(v));
            Ok(own(Query(Builder::new(query, pack)), ()))
        })
    }
}

/// Sorts by a dotted path. A further call breaks ties. Nulls come last, and remaining ties go by key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_sort(
    query: *mut Query,
    path: Str,
    is_descending: bool,
) -> Status {
    call(|| {
        let (Query(query), path) = unsafe { (changed(query, "query")?, path.read("path")?) };
        query
            .change(|it| {
                if is_descending {
                    it.sort_desc(path)
                } else {
                    it.sort(path)
                }
            })
            .map(drop)
    })
}

/// Runs the query, skips `offset` records, and gives `limit` at most. `SIZE_MAX` gives all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_rows(
    query: *mut Query,
    offset: usize,
    limit: usize,
    out: *mut *mut Rows,
) -> Status {
    unsafe {
        give(out, || {
            let rows = changed(query, "query")?
                .0
                .change(|it| it.offset(offset).limit(limit))?
                .rows()?;
            Ok(own(
                Rows {
                    positions: rows.positions().as_ptr(),
                    len: rows.len(),
                },
                rows,
            ))
        })
    }
}

/// The number of records that match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_count(query: *const Query, out: *mut usize) -> Status {
    unsafe { give(out, || Ok(required(query, "query")?.0.get()?.count()?)) }
}

/// How many of them have each value at a dotted path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_count_by(
    query: *const Query,
    path: Str,
    out: *mut *mut Tallies,
) -> Status {
    unsafe {
        give(out, || {
            let (Query(query), path) = (required(query, "query")?, path.read("path")?);
            Tallies::own(query.get()?.count_by(path)?, path, &query.pack)
        })
    }
}
