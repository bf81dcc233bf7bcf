//! Filters that are prepared once, and run many times.

use lorepack::Prepared;

use crate::arguments::Str;
use crate::call::call_into;
use crate::owned::into_owned;
use crate::status::Status;
use crate::table::Table;

/// A filter that has been checked against a table, and is not parsed again when it runs. It serves every language of
/// its pack, and keeps the pack's data file open until it is freed.
pub struct Filter(pub(crate) Prepared);

/// Prepares a filter for `lorepack_query_new_prepared` and `lorepack_search_filter_prepared`, or reports its mistake.
/// Free it with `lorepack_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_filter_new(
    table: *const Table,
    filter: Str,
    out: *mut *mut Filter,
) -> Status {
    unsafe {
        call_into(out, || {
            let table = Table::resolve(table)?;
            let prepared = table.prepare(filter.read("filter")?)?;
            Ok(into_owned(Filter(prepared), ()))
        })
    }
}
