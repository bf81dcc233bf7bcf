//! The search box.

use lorepack::{Pack, Spot};

use crate::arguments::{Str, changed, required, strings};
use crate::builder::Builder;
use crate::call::{call, give};
use crate::owned::{Hold, own};
use crate::query::Tallies;
use crate::record::Record;
use crate::status::Status;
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
    /// Its best text, as written.
    pub text: Str,
    /// What to highlight, in order. They are freed with the hits.
    pub ranges: *const Range,
    /// Their number.
    pub range_count: usize,
    /// Whether it was found by a near spelling, because nothing matched as typed.
    pub is_near: bool,
}

/// Hits, best first, to be freed with `lorepack_free`.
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

impl Hits {
    fn own(hits: &[lorepack::Hit<'_>], pack: &Hold) -> *mut Self {
        let mut ranges = Vec::with_capacity(hits.iter().map(|hit| hit.ranges.len()).sum());
        for hit in hits {
            // A file is under 2 GiB, so its texts' lengths fit.
            ranges.extend(
                hit.ranges
                    .iter()
                    .zip(hit.utf16_ranges())
                    .map(|(bytes, units)| Range {
                        start: bytes.start as u32,
                        end: bytes.end as u32,
                        utf16_start: units.start as u32,
                        utf16_end: units.end as u32,
                    }),
            );
        }
        let mut rest = ranges.as_slice();
        let items = Vec::from_iter(hits.iter().map(|hit| {
            let own_ranges;
            (own_ranges, rest) = rest.split_at(hit.ranges.len());
            Hit {
                table: Str::of(hit.table.name()),
                record: Spot::of_record(hit.record).into(),
                path: Str::of(hit.path),
                source: Spot::of_record(hit.source).into(),
                text: Str::of(hit.text),
                ranges: own_ranges.as_ptr(),
                range_count: own_ranges.len(),
                is_near: hit.is_near,
            }
        }));
        own(
            Self {
                items: items.as_ptr(),
                len: items.len(),
            },
            (items, ranges, pack.clone()),
        )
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
        give(out, || {
            let (pack, tables) = (
                required(pack, "pack")?,
                strings(tables, table_count, "tables")?,
            );
            let typed = typed.read("typed")?;
            let search = if tables.is_empty() {
                pack.search(typed)
            } else {
                pack.search_in(tables, typed)
            };
            Ok(own(Search(Builder::new(search, Hold::new(pack))), ()))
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
        let (Search(search), filter) =
            unsafe { (changed(search, "search")?, filter.read("filter")?) };
        let parameters = unsafe { scalars(parameters, parameter_count, "parameters") }?;
        search
            .change(|it| {
                parameters
                    .into_iter()
                    .fold(it.filter(filter), |it, value| it.bind(value))
            })
            .map(drop)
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
        let (Search(search), paths) = unsafe {
            (
                changed(search, "search")?,
                strings(paths, path_count, "paths")?,
            )
        };
        search.change(|it| it.paths(paths)).map(drop)
    })
}

/// Never tries near spellings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_exact(search: *mut Search) -> Status {
    call(|| {
        unsafe { changed(search, "search") }?
            .0
            .change(lorepack::Search::exact)
            .map(drop)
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
        give(out, || {
            let Search(search) = changed(search, "search")?;
            let hits = search.change(|it| it.offset(offset).limit(limit))?.hits()?;
            Ok(Hits::own(&hits, &search.pack))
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
        give(out, || {
            let Search(search) = changed(search, "search")?;
            let found = search
                .change(|it| it.offset(offset).limit(limit))?
                .completions()?;
            let items = found.iter().map(|it| Completion {
                word: Str::of(it.word),
                query: Str::of(&it.query),
            });
            let items = Vec::from_iter(items);
            Ok(own(
                Completions {
                    items: items.as_ptr(),
                    len: items.len(),
                },
                (items, found, search.pack.clone()),
            ))
        })
    }
}

/// The number of hits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_count(search: *const Search, out: *mut usize) -> Status {
    unsafe { give(out, || Ok(required(search, "search")?.0.get()?.count()?)) }
}

/// How many hits of each table that has a dotted path have each value there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_search_count_by(
    search: *const Search,
    path: Str,
    out: *mut *mut Tallies,
) -> Status {
    unsafe {
        give(out, || {
            let (Search(search), path) = (required(search, "search")?, path.read("path")?);
            Tallies::own(search.get()?.count_by(path)?, path, &search.pack)
        })
    }
}
