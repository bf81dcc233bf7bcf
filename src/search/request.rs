use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::near::Respeller;
use super::run;
use super::target::{Request, Target, where_it_fits};
use super::typed::Typed;
use crate::query::{IdSet, tally};
use crate::read::Documents;
use crate::{
    Completion, Error, Hit, IntoFilter, IntoPath, Pack, Result, Scalar, Table, Tally, Value,
};

impl Pack {
    /// Starts a search of all the tables for what a player typed.
    pub fn search(&self, typed: &str) -> Search<'_> {
        let has_paths = |table: &Result<Table<'_>>| {
            !table.as_ref().is_ok_and(|it| it.search_paths().is_empty())
        };
        Search::new(typed, self.tables().filter(has_paths))
    }

    /// Starts a search of the tables with these names.
    pub fn search_in(
        &self,
        tables: impl IntoIterator<Item = impl AsRef<str>>,
        typed: &str,
    ) -> Search<'_> {
        Search::new(
            typed,
            tables.into_iter().map(|name| self.table(name.as_ref())),
        )
    }

    /// Gathers the words of all that is searched in this language, which would otherwise delay the first completion or
    /// near spelling. Call it while loading, or on a clone in another thread.
    pub fn warm_up_search(&self) -> Result<()> {
        for table in self.tables() {
            for route in table?.routes()? {
                route.reach()?;
                Documents::of(self, &route.field)?.vocabulary()?;
            }
        }
        Ok(())
    }
}

impl<'p> Table<'p> {
    /// Starts a search of its [search paths](Self::search_paths) for what a player typed.
    pub fn search(&self, typed: &str) -> Search<'p> {
        Search::new(typed, [Ok(*self)])
    }
}

/// A search being put together. Any text is a valid query, and a mistake in any other part is reported when it runs.
///
/// A record is a hit if one of the texts on its search paths has every word of the query, in any order, whatever the case
/// and accents. If no record is, even without the filter, near spellings are tried.
///
/// ```no_run
/// # let pack = lorepack::Pack::open("pack")?;
/// let search = pack.table("item")?.search("ambre").filter("level >= 20").limit(20);
/// for hit in search.hits()? {
///     println!("{}: {} {:?}", hit.path, hit.text, hit.ranges);
/// }
/// let kinds = search.count_by("kind")?;
/// # Ok::<(), lorepack::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "a search does nothing until it is asked for hits, counts or completions"]
pub struct Search<'p> {
    typed: String,
    /// In the order of their tables' names.
    requests: Result<Vec<Request<'p>>>,
    /// The tables as they were before the first filter, which can leave some out. Empty if there is no filter.
    unfiltered: Vec<Request<'p>>,
    paths: Option<Vec<String>>,
    offset: usize,
    limit: usize,
    tries_near: bool,
    /// A screen asks one search for hits, counts and completions, which share this work.
    targets: Memo<Target<'p>>,
    records: Memo<(Table<'p>, IdSet)>,
}

type Memo<T> = OnceLock<Result<Arc<Vec<T>>>>;

fn recall<T>(memo: &Memo<T>, work_out: impl FnOnce() -> Result<Vec<T>>) -> Result<&[T]> {
    memo.get_or_init(|| work_out().map(Arc::new))
        .as_deref()
        .map(Vec::as_slice)
        .map_err(Error::clone)
}

impl<'p> Search<'p> {
    fn new(typed: &str, tables: impl IntoIterator<Item = Result<Table<'p>>>) -> Self {
        let request = |table: Result<Table<'p>>| match table? {
            table if table.search_paths().is_empty() => Err(Error::NothingToSearch {
                table: table.name().to_owned(),
            }),
            table => Ok(Request {
                table,
                filters: Vec::new(),
            }),
        };
        let mut requests: Result<Vec<_>> = tables.into_iter().map(request).collect();
        if let Ok(requests) = &mut requests {
            requests.sort_by_key(|it| it.table.name());
            requests.dedup_by_key(|it| it.table.name());
        }
        Self {
            typed: typed.to_owned(),
            requests,
            unfiltered: Vec::new(),
            paths: None,
            offset: 0,
            limit: usize::MAX,
            tries_near: true,
            targets: Memo::new(),
            records: Memo::new(),
        }
    }

    /// Keeps only the records that match `filter`, and any earlier one. Of several tables, those whose fields it does
    /// not fit are left out. A filter only ever removes hits: it never makes the search try near spellings.
    pub fn filter(mut self, filter: impl IntoFilter + Clone) -> Self {
        if self.unfiltered.is_empty() {
            self.unfiltered = self.requests.clone().unwrap_or_default();
        }
        let add = |mut request: Request<'p>| {
            request.filters.push(
                request
                    .table
                    .filter(&filter.clone().resolve(request.table)?),
            );
            Ok(request)
        };
        Self {
            requests: self
                .requests
                .and_then(|requests| where_it_fits(requests, add)),
            ..self
        }
        .afresh()
    }

    /// Gives the last filter's next parameter its value, as [`Query::bind`](crate::Query::bind) does.
    pub fn bind<'a>(mut self, value: impl Into<Scalar<'a>>) -> Self {
        let value = value.into();
        for Request { table, filters } in self.requests.iter_mut().flatten() {
            let last = filters.pop().unwrap_or_else(|| table.all());
            filters.push(last.bind(value.clone()));
        }
        self.afresh()
    }

    /// Looks through only these of the [search paths](Table::search_paths), such as `["name"]`.
    pub fn paths(self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            paths: Some(paths.into_iter().map(Into::into).collect()),
            ..self
        }
        .afresh()
    }

    /// Never tries near spellings.
    pub fn exact(self) -> Self {
        Self {
            tries_near: false,
            records: Memo::new(),
            ..self
        }
    }

    /// Skips so many hits or completions.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Gives so many hits or completions at most. The fewer, the quicker.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// The tables that it looks through, by name.
    pub fn tables(&self) -> Result<Vec<Table<'p>>> {
        Ok(self.targets()?.iter().map(|target| target.table).collect())
    }

    /// The hits, best first.
    pub fn hits(&self) -> Result<Vec<Hit<'p>>> {
        self.hits_at(self.positions())
    }

    /// Whether the hits, and so the counts, are of near spellings.
    pub fn is_near(&self) -> Result<bool> {
        Ok(self.hits_at(0..1)?.iter().any(|hit| hit.is_near))
    }

    /// The number of hits, whatever the offset and the limit.
    pub fn count(&self) -> Result<usize> {
        Ok(self
            .records()?
            .iter()
            .map(|(_, records)| records.len())
            .sum())
    }

    /// The number of hits in each table that has any, the largest first.
    pub fn count_by_table(&self) -> Result<Vec<(Table<'p>, usize)>> {
        let counts = self
            .records()?
            .iter()
            .map(|(table, records)| (*table, records.len()));
        let mut counts: Vec<_> = counts.filter(|(_, count)| *count > 0).collect();
        counts.sort_by_key(|(_, count)| Reverse(*count));
        Ok(counts)
    }

    /// How many hits of each table that has `path` have each value there, the largest first and null last.
    pub fn count_by(&self, path: impl IntoPath + Clone) -> Result<Vec<Tally<'p>>> {
        let count = |(table, records): &(Table<'p>, IdSet)| {
            tally(*table, records, path.clone().resolve(*table)?)
        };
        let mut tallies = where_it_fits(self.records()?, count)?.concat();
        tallies.sort_by_key(|tally| (matches!(tally.value, Value::Null), Reverse(tally.count)));
        Ok(tallies)
    }

    /// The words that can finish the one being typed, if there is one: those of earlier search paths first, then those
    /// in the most texts. Only texts that have the other words, in records that pass the filter, count.
    pub fn completions(&self) -> Result<Vec<Completion<'p>>> {
        run::completions(self.targets()?, &self.typed, self.positions())
    }

    fn positions(&self) -> Range<usize> {
        self.offset..self.offset.saturating_add(self.limit)
    }

    fn afresh(self) -> Self {
        Self {
            targets: Memo::new(),
            records: Memo::new(),
            ..self
        }
    }

    fn targets(&self) -> Result<&[Target<'p>]> {
        recall(&self.targets, || {
            Target::all_of(
                self.requests.as_ref().map_err(Error::clone)?,
                self.paths.as_deref(),
            )
        })
    }

    /// What finds near spellings, if a search that has no exact hits should try them.
    ///
    /// This is decided without the filter. Otherwise a filtered tab would list hits that the counts of the unfiltered
    /// search deny.
    fn fallback(&self, typed: &Typed) -> Result<Option<Respeller>> {
        if !self.tries_near {
            return Ok(None);
        }
        let Some(respeller) = Respeller::new(typed) else {
            return Ok(None);
        };
        for request in &self.unfiltered {
            let target = Target::new(request, self.paths.as_deref())?;
            if run::page(&[target], typed, None, 0..1)?.passed > 0 {
                return Ok(None);
            }
        }
        Ok(Some(respeller))
    }

    fn hits_at(&self, positions: Range<usize>) -> Result<Vec<Hit<'p>>> {
        let targets = self.targets()?;
        let typed = Typed::new(&self.typed);
        let exact = run::page(targets, &typed, None, positions.clone())?;
        if exact.passed > 0 || positions.is_empty() {
            return Ok(exact.hits);
        }
        match self.fallback(&typed)? {
            Some(respeller) => Ok(run::page(targets, &typed, Some(&respeller), positions)?.hits),
            None => Ok(exact.hits),
        }
    }

    /// All the hits' records.
    fn records(&self) -> Result<&[(Table<'p>, IdSet)]> {
        recall(&self.records, || {
            let targets = self.targets()?;
            let typed = Typed::new(&self.typed);
            let exact = run::records(targets, |lane| lane.matching(&typed))?;
            if exact.iter().any(|(_, records)| !records.is_empty()) {
                return Ok(exact);
            }
            match self.fallback(&typed)? {
                Some(respeller) => {
                    run::records(targets, |lane| Ok(respeller.matches(lane)?.documents))
                }
                None => Ok(exact),
            }
        })
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("typed", &self.typed)
            .field("requests", &self.requests)
            .finish_non_exhaustive()
    }
}
