//! The search box.

use lorepack::{FieldRef, IntoFilter, Pack, Scalar};

use crate::arguments::{Str, required, required_mut, strings};
use crate::builder::Builder;
use crate::call::{call, call_into};
use crate::filter::Filter;
use crate::owned::{PackGuard, into_owned};
use crate::query::{Tallies, Tally};
use crate::record::Record;
use crate::record_set::RecordSet;
use crate::status::{Result, Status};
use crate::value::{Value, scalars};

/// A search being put together. A mistake in its tables, filters or paths is reported when it runs.
pub struct Search(Builder<lorepack::Search<'static>>);

/// A part of a text to highlight. It holds whole graphemes and no markup, and each end is past its last unit.
#[repr(C)]
pub struct Range {
    /// In bytes.
    pub start: u32,
    /// In bytes.
    pub end: u32,
    /// In UTF-16 units.
    pub utf16_start: u32,
    /// In UTF-16 units.
    pub utf16_end: u32,
}

/// A record that a search found, and why.
#[repr(C)]
pub struct Hit {
    /// The name of its table.
    pub table: Str,
    /// The record.
    pub record: Record,
    /// The search path that leads from it to the text.
    pub path: Str,
    /// The record that holds the text: the target of the last ref on the path, or else `record`.
    pub source: Record,
    /// Its best text, as written. If an alias matched, this is the text that it stands for.
    pub text: Str,
    /// What to highlight, in order. They are freed with the hits.
    pub ranges: *const Range,
    /// Their number.
    pub range_count: usize,
    /// Whether it was found by forgiving a typo or a word too many, because nothing matched.
    pub is_near: bool,
}

/// Hits, best first unless the search is sorted, to be freed with `lorepack_free`.
#[repr(C)]
pub struct Hits {
    /// The first.
    pub items: *const Hit,
    /// Their number.
    pub len: usize,
}

/// A way to finish the word being typed.
#[repr(C)]
pub struct Completion {
    /// The word, as the texts most often spell it.
    pub word: Str,
    /// What was typed, with that word in place of its last one. It is freed with the completions.
    pub query: Str,
}

/// Completions, best first, to be freed with `lorepack_free`.
#[repr(C)]
pub struct Completions {
    /// The first.
    pub items: *const Completion,
    /// Their number.
    pub len: usize,
}

impl Search {
    fn add_filter(
        &mut self,
        filter: impl IntoFilter + Clone,
        parameters: Vec<Scalar<'_>>,
    ) -> Result<()> {
        let Self(builder) = self;
        builder.change(|search| search.filter(filter))?;
        for parameter in parameters {
            builder.change(|search| search.bind(parameter))?;
        }
        Ok(())
    }
}

impl Hits {
    /// Hands `hits` to the caller.
    fn own(hits: &[lorepack::Hit<'_>], pack: &PackGuard) -> *mut Self {
        // All the hits' ranges share one array. It is filled first, so that it no longer moves once
        // the hits point into it.
        let range_count = hits.iter().map(|hit| hit.ranges.len()).sum();
        let mut ranges = Vec::with_capacity(range_count);
        for hit in hits {
            for (bytes, units) in hit.ranges.iter().zip(hit.utf16_ranges()) {
                // A file is under 2 GiB, so offsets in its texts fit in 32 bits.
                ranges.push(Range {
                    start: bytes.start as u32,
                    end: bytes.end as u32,
                    utf16_start: units.start as u32,
                    utf16_end: units.end as u32,
                });
            }
        }

        let mut items = Vec::with_capacity(hits.len());
        let mut first_range = 0;
        for hit in hits {
            let hit_ranges = &ranges[first_range..first_range + hit.ranges.len()];
            first_range += hit_ranges.len();
            items.push(Hit {
                table: Str::of(hit.table.name()),
                record: FieldRef::of_record(hit.record).into(),
                path: Str::of(hit.path),
                source: FieldRef::of_record(hit.source).into(),
                text: Str::of(hit.text),
                ranges: hit_ranges.as_ptr(),
                range_count: hit_ranges.len(),
                is_near: hit.is_near,
            });
        }
        let list = Self {
            items: items.as_ptr(),
            len: items.len(),
        };
        into_owned(list, (items, ranges, pack.clone()))
    }
}

impl Completions {
    /// Hands `completions` to the caller.
    fn own(completions: Vec<lorepack::Completion<'_>>, pack: &PackGuard) -> *mut Self {
        let mut items = Vec::with_capacity(completions.len());
        for completion in &completions {
            items.push(Completion {
                word: Str::of(completion.word),
                query: Str::of(&completion.query),
            });
        }
        let list = Self {
            items: items.as_ptr(),
            len: items.len(),
        };
        into_owned(list, (items, completions, pack.clone()))
    }
}

/// Starts a search for what a player typed, in the tables with these names, or in all if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_new(
    pack: *const Pack,
    tables: *const Str,
    table_count: usize,
    typed: Str,
    out: *mut *mut Search,
) -> Status {
    unsafe {
        call_into(out, || {
            let pack = required(pack, "pack")?;
            let tables = strings(tables, table_count, "tables")?;
            let typed = typed.read("typed")?;
            let search = if tables.is_empty() {
                pack.search(typed)
            } else {
                pack.search_in(tables, typed)
            };
            let builder = Builder::new(search, PackGuard::new(pack));
            Ok(into_owned(Search(builder), ()))
        })
    }
}

/// Keeps only the records that match `filter`, and any earlier one. Of several tables, those whose fields it does not
/// fit are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_filter(
    search: *mut Search,
    filter: Str,
    parameters: *const Value,
    parameter_count: usize,
) -> Status {
    call(|| {
        let search = unsafe { required_mut(search, "search") }?;
        let filter = unsafe { filter.read("filter") }?;
        let parameters = unsafe { scalars(parameters, parameter_count, "parameters") }?;
        search.add_filter(filter, parameters)
    })
}

/// Likewise, with a filter from `lorepack_filter_new`, which can be freed at once. It fits only its own table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_filter_prepared(
    search: *mut Search,
    filter: *const Filter,
    parameters: *const Value,
    parameter_count: usize,
) -> Status {
    call(|| {
        let search = unsafe { required_mut(search, "search") }?;
        let Filter(filter) = unsafe { required(filter, "filter") }?;
        let parameters = unsafe { scalars(parameters, parameter_count, "parameters") }?;
        search.add_filter(filter, parameters)
    })
}

/// Looks through only these of the tables' search paths.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_paths(
    search: *mut Search,
    paths: *const Str,
    path_count: usize,
) -> Status {
    call(|| {
        let Search(builder) = unsafe { required_mut(search, "search") }?;
        let paths = unsafe { strings(paths, path_count, "paths") }?;
        builder.change(|search| search.paths(paths))?;
        Ok(())
    })
}

/// Makes the set's table give only the hits that are in `set`, and in any earlier set of that table. Other tables are
/// not affected. The set is not copied, yet changing or freeing it later does not affect this search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_within(
    search: *mut Search,
    set: *const RecordSet,
) -> Status {
    call(|| {
        let Search(builder) = unsafe { required_mut(search, "search") }?;
        let RecordSet(set) = unsafe { required(set, "set") }?;
        builder.change(|search| search.within(set))?;
        Ok(())
    })
}

/// Makes search paths follow a ref into the set's table only to the records in `set`, so that undiscovered loot gives
/// no hit and no completion. The set is not copied, yet changing or freeing it later does not affect this search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_through(
    search: *mut Search,
    set: *const RecordSet,
) -> Status {
    call(|| {
        let Search(builder) = unsafe { required_mut(search, "search") }?;
        let RecordSet(set) = unsafe { required(set, "set") }?;
        builder.change(|search| search.through(set))?;
        Ok(())
    })
}

/// Orders the hits by a dotted path instead of by rank. A further call breaks ties. `$label` sorts by name, also
/// across tables. The hits of a table that lacks the path come last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_sort(
    search: *mut Search,
    path: Str,
    is_descending: bool,
) -> Status {
    call(|| {
        let Search(builder) = unsafe { required_mut(search, "search") }?;
        let path = unsafe { path.read("path") }?;
        if is_descending {
            builder.change(|search| search.sort_desc(path))?;
        } else {
            builder.change(|search| search.sort(path))?;
        }
        Ok(())
    })
}

/// Keeps only the hits of the table with this name. The whole search still decides whether hits are near, so the tab
/// lists as many as `lorepack_search_count_by_table` gave for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_tab(search: *mut Search, table: Str) -> Status {
    call(|| {
        let Search(builder) = unsafe { required_mut(search, "search") }?;
        let table = unsafe { table.read("table") }?;
        builder.change(|search| search.tab(table))?;
        Ok(())
    })
}

/// Finds only what matches as typed in one text. That leaves out other spellings, aliases, words from several texts of
/// a record, and near hits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_exact(search: *mut Search) -> Status {
    call(|| {
        let Search(builder) = unsafe { required_mut(search, "search") }?;
        builder.change(|search| search.exact())?;
        Ok(())
    })
}

/// Runs the search, skips `offset` hits, and gives `limit` at most. The fewer, the quicker; `SIZE_MAX` gives all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_hits(
    search: *mut Search,
    offset: usize,
    limit: usize,
    out: *mut *mut Hits,
) -> Status {
    unsafe {
        call_into(out, || {
            let Search(builder) = required_mut(search, "search")?;
            let search = builder.change(|search| search.offset(offset).limit(limit))?;
            let hits = search.hits()?;
            Ok(Hits::own(&hits, &builder.pack))
        })
    }
}

/// The words that can finish the one being typed, paged likewise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_completions(
    search: *mut Search,
    offset: usize,
    limit: usize,
    out: *mut *mut Completions,
) -> Status {
    unsafe {
        call_into(out, || {
            let Search(builder) = required_mut(search, "search")?;
            let search = builder.change(|search| search.offset(offset).limit(limit))?;
            let completions = search.completions()?;
            Ok(Completions::own(completions, &builder.pack))
        })
    }
}

/// The number of hits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_count(search: *const Search, out: *mut usize) -> Status {
    unsafe {
        call_into(out, || {
            let Search(builder) = required(search, "search")?;
            Ok(builder.get()?.count()?)
        })
    }
}

/// Whether the hits, and so the counts, are only near what was typed, because nothing matched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_is_near(search: *const Search, out: *mut bool) -> Status {
    unsafe {
        call_into(out, || {
            let Search(builder) = required(search, "search")?;
            Ok(builder.get()?.is_near()?)
        })
    }
}

/// The number of hits in each table that has any, the largest first. Each tally's `value` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_count_by_table(
    search: *const Search,
    out: *mut *mut Tallies,
) -> Status {
    unsafe {
        call_into(out, || {
            let Search(builder) = required(search, "search")?;
            let mut tallies = Vec::new();
            for (table, count) in builder.get()?.count_by_table()? {
                tallies.push(Tally {
                    value: Value::NULL,
                    table: Str::of(table.name()),
                    count,
                });
            }
            Ok(Tallies::own_items(tallies, &builder.pack))
        })
    }
}

/// How many hits of each table that has a dotted path have each value there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_count_by(
    search: *const Search,
    path: Str,
    out: *mut *mut Tallies,
) -> Status {
    unsafe {
        call_into(out, || {
            let Search(builder) = required(search, "search")?;
            let path = path.read("path")?;
            let tallies = builder.get()?.count_by(path)?;
            Tallies::own(tallies, path, &builder.pack)
        })
    }
}
