//! Filters, sorts and counts.

use lorepack::{FieldRef, Scalar};

use crate::arguments::{Str, required, required_mut};
use crate::builder::Builder;
use crate::call::{call, call_into};
use crate::filter::Filter;
use crate::owned::{PackGuard, into_owned};
use crate::record_set::RecordSet;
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

impl Query {
    /// Binds the `parameters` of a `query` of `table`, and hands it to the caller.
    unsafe fn own(
        table: lorepack::Table<'static>,
        mut query: lorepack::Query<'static>,
        parameters: Vec<Scalar<'_>>,
    ) -> *mut Self {
        for parameter in parameters {
            query = query.bind(parameter);
        }
        let pack = unsafe { PackGuard::new(FieldRef::of_table(table).pack) };
        into_owned(Self(Builder::new(query, pack)), ())
    }
}

impl Tallies {
    /// Hands the caller the `tallies` of the values at `path`.
    pub(crate) fn own(
        tallies: Vec<lorepack::Tally<'_>>,
        path: &str,
        pack: &PackGuard,
    ) -> Result<*mut Self> {
        let mut items = Vec::with_capacity(tallies.len());
        for tally in tallies {
            // The field gives the value its kind. A search counts several tables, so it can differ
            // from one tally to the next.
            let table_path = tally.table.path(path)?;
            let field_ref = FieldRef {
                field: table_path.field().innermost(),
                ..FieldRef::of_table(tally.table)
            };
            items.push(Tally {
                value: Value::new(tally.value, field_ref),
                table: Str::of(tally.table.name()),
                count: tally.count,
            });
        }
        Ok(Self::own_items(items, pack))
    }

    /// Hands `items` to the caller.
    pub(crate) fn own_items(items: Vec<Tally>, pack: &PackGuard) -> *mut Self {
        let list = Self {
            items: items.as_ptr(),
            len: items.len(),
        };
        into_owned(list, (items, pack.clone()))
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
        call_into(out, || {
            let table = Table::resolve(table)?;
            let filter = filter.read("filter")?;
            let query = if filter.is_empty() {
                table.all()
            } else {
                table.filter(filter)
            };
            let parameters = scalars(parameters, parameter_count, "parameters")?;
            Ok(Query::own(table, query, parameters))
        })
    }
}

/// Likewise, with a filter from `lorepack_filter_new`, which can be freed at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_new_prepared(
    table: *const Table,
    filter: *const Filter,
    parameters: *const Value,
    parameter_count: usize,
    out: *mut *mut Query,
) -> Status {
    unsafe {
        call_into(out, || {
            let table = Table::resolve(table)?;
            let Filter(filter) = required(filter, "filter")?;
            let parameters = scalars(parameters, parameter_count, "parameters")?;
            Ok(Query::own(table, table.filter(filter), parameters))
        })
    }
}

/// Keeps only the records that are in `set`, and in any earlier one. The set is not copied, yet changing or freeing it
/// later does not affect this query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_within(query: *mut Query, set: *const RecordSet) -> Status {
    call(|| {
        let Query(builder) = unsafe { required_mut(query, "query") }?;
        let RecordSet(set) = unsafe { required(set, "set") }?;
        builder.change(|query| query.within(set))?;
        Ok(())
    })
}

/// Sorts by a dotted path, or by `$label` for the records' names. A further call breaks ties. Nulls come last, and
/// remaining ties go by key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_sort(
    query: *mut Query,
    path: Str,
    is_descending: bool,
) -> Status {
    call(|| {
        let Query(builder) = unsafe { required_mut(query, "query") }?;
        let path = unsafe { path.read("path") }?;
        if is_descending {
            builder.change(|query| query.sort_desc(path))?;
        } else {
            builder.change(|query| query.sort(path))?;
        }
        Ok(())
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
        call_into(out, || {
            let Query(builder) = required_mut(query, "query")?;
            let query = builder.change(|query| query.offset(offset).limit(limit))?;
            let rows = query.rows()?;
            let list = Rows {
                positions: rows.positions().as_ptr(),
                len: rows.len(),
            };
            Ok(into_owned(list, rows))
        })
    }
}

/// The number of records that match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_count(query: *const Query, out: *mut usize) -> Status {
    unsafe {
        call_into(out, || {
            let Query(builder) = required(query, "query")?;
            Ok(builder.get()?.count()?)
        })
    }
}

/// How many of them have each value at a dotted path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_query_count_by(
    query: *const Query,
    path: Str,
    out: *mut *mut Tallies,
) -> Status {
    unsafe {
        call_into(out, || {
            let Query(builder) = required(query, "query")?;
            let path = path.read("path")?;
            let tallies = builder.get()?.count_by(path)?;
            Tallies::own(tallies, path, &builder.pack)
        })
    }
}
