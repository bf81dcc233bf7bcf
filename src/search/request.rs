//! The public builder of a search, and the choice between exact and fuzzy matching.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::fuzzy::FuzzyMatcher;
use super::parsed_query::ParsedQuery;
use super::run;
use super::scope::{SearchScope, TableRequest, map_fitting_tables};
use super::search_path::SearchPath;
use crate::query::{IdSet, count_facets};
use crate::read::Documents;
use crate::{
    Completion, Error, Hit, IntoFilter, IntoPath, Pack, Result, Scalar, Table, Tally, Value,
};

impl Pack {
    /// Starts a search for what a player typed, in all the tables that have search paths.
    pub fn search(&self, typed: &str) -> Search<'_> {
        let searchable = self.tables().filter(|table| match table {
            Ok(table) => !table.search_paths().is_empty(),
            // Keep the error, so that it is reported when the search runs.
            Err(_) => true,
        });
        Search::new(typed, searchable)
    }

    /// Starts a search for what a player typed, in the tables with these names.
    pub fn search_in(
        &self,
        tables: impl IntoIterator<Item = impl AsRef<str>>,
        typed: &str,
    ) -> Search<'_> {
        let tables = tables.into_iter().map(|name| self.table(name.as_ref()));
        Search::new(typed, tables)
    }

    /// Does now what the first search would otherwise do. That matters only for a searched field
    /// that has no index, as in a pack of format 1, whose words must be gathered from its texts.
    ///
    /// # Errors
    ///
    /// Returns [`Error::NoLanguage`] if a search path ends at a text and the pack has no language,
    /// and [`Error::File`] if a file is damaged.
    pub fn warm_up_search(&self) -> Result<()> {
        for table in self.tables() {
            for path in SearchPath::all_of(table?)? {
                path.reachable_documents()?;
                Documents::of(self, &path.field)?.words()?;
            }
        }
        Ok(())
    }
}

impl<'p> Table<'p> {
    /// Starts a search for what a player typed, in the table's [search paths](Self::search_paths).
    pub fn search(&self, typed: &str) -> Search<'p> {
        Search::new(typed, [Ok(*self)])
    }
}

/// A search for what a player typed. [`Pack::search`], [`Pack::search_in`] and [`Table::search`]
/// start one, and it runs when it is asked for hits, counts or completions.
///
/// A record is a hit if one of the texts on its search paths has every word of the query, in any
/// order, whatever the case and accents. If no record is a hit, even without the filter, near
/// spellings are tried.
///
/// # Examples
///
/// Show the best 20 items, with the matching words in brackets:
///
/// ```no_run
/// let pack = lorepack::Pack::open("pack")?.with_language("en")?;
/// let items = pack.table("item")?;
///
/// let search = items.search("amber").filter("level >= 20").limit(20);
/// for hit in search.hits()? {
///     for (piece, is_highlighted) in hit.pieces() {
///         if is_highlighted {
///             print!("[{piece}]");
///         } else {
///             print!("{piece}");
///         }
///     }
///     println!();
/// }
/// println!("{} hits in all", search.count()?);
/// # Ok::<(), lorepack::Error>(())
/// ```
///
/// Search every table, and offer ways to finish the last word:
///
/// ```no_run
/// # let pack = lorepack::Pack::open("pack")?;
/// let search = pack.search("amber sh").limit(5);
/// for (table, count) in search.count_by_table()? {
///     println!("{}: {count}", table.name());
/// }
/// for completion in search.completions()? {
///     println!("{}", completion.query);
/// }
/// # Ok::<(), lorepack::Error>(())
/// ```
///
/// # Errors
///
/// Any text is a valid query, and the methods that build a search never fail. A mistake in them is
/// reported by each method that runs the search:
///
/// - [`Error::UnknownTable`] or [`Error::NothingToSearch`] if a table that was asked for does not
///   exist, or has no search paths.
/// - [`Error::UnknownSearchPath`] if no table has a name that was given to [`paths`](Self::paths).
/// - [`Error::Query`] if a filter is malformed or fits none of the tables, and
///   [`Error::ForeignHandle`] if it was prepared for another pack, or for none of the tables.
/// - [`Error::ParameterCount`] if a filter was given too few values or too many.
/// - [`Error::NoLanguage`] if a text must be read and the pack has no language.
/// - [`Error::File`] if a file is damaged.
#[derive(Clone)]
#[must_use = "a search does nothing until it is asked for hits, counts or completions"]
pub struct Search<'p> {
    query: String,
    /// The tables to search, in the order of their names, or the first mistake that was made.
    requests: Result<Vec<TableRequest<'p>>>,
    /// The tables as they were before the first filter, which can leave some of them out. It is
    /// empty if there is no filter.
    unfiltered_requests: Vec<TableRequest<'p>>,
    /// The search paths to look through, or `None` for all of them.
    path_names: Option<Vec<String>>,
    offset: usize,
    limit: usize,
    allows_fuzzy: bool,
    // A screen asks one search for hits, counts and completions, which share these two results.
    scopes: Cached<SearchScope<'p>>,
    records: Cached<(Table<'p>, IdSet)>,
}

/// A list that is computed at first use. A failure is kept too, and clones share the list.
type Cached<T> = OnceLock<Result<Arc<Vec<T>>>>;

fn get_or_compute<T>(cache: &Cached<T>, compute: impl FnOnce() -> Result<Vec<T>>) -> Result<&[T]> {
    match cache.get_or_init(|| compute().map(Arc::new)) {
        Ok(list) => Ok(list),
        Err(error) => Err(error.clone()),
    }
}

/// Makes a request for each distinct table, in the order of their names.
fn requests_for<'p>(
    tables: impl IntoIterator<Item = Result<Table<'p>>>,
) -> Result<Vec<TableRequest<'p>>> {
    let mut requests = Vec::new();
    for table in tables {
        let table = table?;
        if table.search_paths().is_empty() {
            return Err(Error::NothingToSearch {
                table: table.name().to_owned(),
            });
        }
        requests.push(TableRequest {
            table,
            filters: Vec::new(),
        });
    }
    requests.sort_by_key(|request| request.table.name());
    requests.dedup_by_key(|request| request.table.name());
    Ok(requests)
}

impl<'p> Search<'p> {
    fn new(query: &str, tables: impl IntoIterator<Item = Result<Table<'p>>>) -> Self {
        Self {
            query: query.to_owned(),
            requests: requests_for(tables),
            unfiltered_requests: Vec::new(),
            path_names: None,
            offset: 0,
            limit: usize::MAX,
            allows_fuzzy: true,
            scopes: Cached::new(),
            records: Cached::new(),
        }
    }

    /// Keeps only the records that match `filter`, as well as any earlier filter.
    ///
    /// If several tables are searched, those whose fields the filter does not fit are left out. A
    /// filter only ever removes hits: it never makes the search try near spellings.
    pub fn filter(mut self, filter: impl IntoFilter + Clone) -> Self {
        self.clear_caches();
        let Ok(requests) = self.requests else {
            return self;
        };
        if self.unfiltered_requests.is_empty() {
            self.unfiltered_requests = requests.clone();
        }
        self.requests = map_fitting_tables(requests, |mut request| {
            let prepared = filter.clone().resolve(request.table)?;
            request.filters.push(request.table.filter(&prepared));
            Ok(request)
        });
        self
    }

    /// Gives a value to the next parameter of the last filter, as
    /// [`Query::bind`](crate::Query::bind) does.
    pub fn bind<'a>(mut self, value: impl Into<Scalar<'a>>) -> Self {
        self.clear_caches();
        let value = value.into();
        if let Ok(requests) = &mut self.requests {
            for request in requests {
                // With no filter, bind to an empty one, so that the search fails with
                // `ParameterCount`.
                let last_filter = request.filters.pop().unwrap_or_else(|| request.table.all());
                request.filters.push(last_filter.bind(value.clone()));
            }
        }
        self
    }

    /// Looks through only these of the [search paths](Table::search_paths), such as `["name"]`.
    pub fn paths(mut self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.clear_caches();
        self.path_names = Some(paths.into_iter().map(Into::into).collect());
        self
    }

    /// Never tries near spellings.
    pub fn exact(mut self) -> Self {
        self.allows_fuzzy = false;
        self.records = Cached::new();
        self
    }

    /// Skips this many hits or completions.
    pub fn offset(mut self, offset: usize) -> Self {
        self.offset = offset;
        self
    }

    /// Returns at most this many hits or completions. A smaller limit makes the search quicker.
    pub fn limit(mut self, limit: usize) -> Self {
        self.limit = limit;
        self
    }

    /// Returns the tables that the search looks through, in the order of their names.
    ///
    /// # Errors
    ///
    /// See [the errors of a search](Self#errors).
    pub fn tables(&self) -> Result<Vec<Table<'p>>> {
        Ok(self.scopes()?.iter().map(|scope| scope.table).collect())
    }

    /// Returns the hits, best first.
    ///
    /// # Errors
    ///
    /// See [the errors of a search](Self#errors).
    pub fn hits(&self) -> Result<Vec<Hit<'p>>> {
        self.hits_at(self.positions())
    }

    /// Whether the hits, and so the counts, are of near spellings.
    ///
    /// # Errors
    ///
    /// See [the errors of a search](Self#errors).
    pub fn is_near(&self) -> Result<bool> {
        let hits = self.hits_at(0..1)?;
        Ok(hits.first().is_some_and(|hit| hit.is_near))
    }

    /// Returns the number of hits, whatever the offset and the limit.
    ///
    /// # Errors
    ///
    /// See [the errors of a search](Self#errors).
    pub fn count(&self) -> Result<usize> {
        let by_table = self.records()?;
        Ok(by_table.iter().map(|(_, records)| records.len()).sum())
    }

    /// Returns the number of hits in each table that has any, the largest number first.
    ///
    /// # Errors
    ///
    /// See [the errors of a search](Self#errors).
    pub fn count_by_table(&self) -> Result<Vec<(Table<'p>, usize)>> {
        let mut counts = Vec::new();
        for (table, records) in self.records()? {
            let count = records.len();
            if count > 0 {
                counts.push((*table, count));
            }
        }
        counts.sort_by_key(|(_, count)| Reverse(*count));
        Ok(counts)
    }

    /// Counts the hits by their value at `path`, separately for each table that has the path. The
    /// largest count comes first, and null comes last.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Query`] if no table has values at `path` that can be counted. See also
    /// [the errors of a search](Self#errors).
    pub fn count_by(&self, path: impl IntoPath + Clone) -> Result<Vec<Tally<'p>>> {
        let tallies_by_table = map_fitting_tables(self.records()?, |(table, records)| {
            let path = path.clone().resolve(*table)?;
            count_facets(*table, Some(records), path)
        })?;
        let mut tallies = tallies_by_table.concat();
        tallies.sort_by_key(|tally| {
            let is_null = matches!(tally.value, Value::Null);
            (is_null, Reverse(tally.count))
        });
        Ok(tallies)
    }

    /// Returns the words that can finish the last word of the query, unless a space or punctuation
    /// has ended it.
    ///
    /// Words from earlier search paths come first, and then those that are in the most texts. A
    /// text counts only if it has the query's other words and its record passes the filter.
    ///
    /// # Errors
    ///
    /// See [the errors of a search](Self#errors).
    pub fn completions(&self) -> Result<Vec<Completion<'p>>> {
        run::completions(self.scopes()?, &self.query, self.positions())
    }

    fn positions(&self) -> Range<usize> {
        self.offset..self.offset.saturating_add(self.limit)
    }

    fn clear_caches(&mut self) {
        self.scopes = Cached::new();
        self.records = Cached::new();
    }

    fn scopes(&self) -> Result<&[SearchScope<'p>]> {
        get_or_compute(&self.scopes, || {
            let requests = self.requests.as_ref().map_err(Error::clone)?;
            SearchScope::all_of(requests, self.path_names.as_deref())
        })
    }

    fn hits_at(&self, positions: Range<usize>) -> Result<Vec<Hit<'p>>> {
        let scopes = self.scopes()?;
        let query = ParsedQuery::new(&self.query);
        let exact = run::page(scopes, &query, None, positions.clone())?;
        // Fuzzy matching is only a fallback. A page past the last exact hit stays empty.
        if exact.found_count > 0 || positions.is_empty() {
            return Ok(exact.hits);
        }
        let Some(matcher) = self.fuzzy_fallback(&query)? else {
            return Ok(exact.hits);
        };
        let fuzzy = run::page(scopes, &query, Some(&matcher), positions)?;
        Ok(fuzzy.hits)
    }

    /// Returns the records of all the hits, by table.
    fn records(&self) -> Result<&[(Table<'p>, IdSet)]> {
        get_or_compute(&self.records, || {
            let scopes = self.scopes()?;
            let query = ParsedQuery::new(&self.query);
            let exact = run::records(scopes, |searcher| searcher.matching(&query))?;
            if exact.iter().any(|(_, records)| !records.is_empty()) {
                return Ok(exact);
            }
            let Some(matcher) = self.fuzzy_fallback(&query)? else {
                return Ok(exact);
            };
            run::records(scopes, |searcher| Ok(matcher.matches(searcher)?.documents))
        })
    }

    /// For a search that has no exact hits, returns the fuzzy matcher if one should be tried.
    ///
    /// It is not tried if there are exact hits that only the filter removed. Otherwise a filtered
    /// tab would list hits that the counts of the unfiltered search do not include.
    fn fuzzy_fallback(&self, query: &ParsedQuery) -> Result<Option<FuzzyMatcher>> {
        if !self.allows_fuzzy {
            return Ok(None);
        }
        let Some(matcher) = FuzzyMatcher::new(query) else {
            return Ok(None);
        };
        for request in &self.unfiltered_requests {
            let scope = SearchScope::new(request, self.path_names.as_deref())?;
            let first_hit = run::page(&[scope], query, None, 0..1)?;
            if first_hit.found_count > 0 {
                return Ok(None);
            }
        }
        Ok(Some(matcher))
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("typed", &self.query)
            .field("requests", &self.requests)
            .finish_non_exhaustive()
    }
}
