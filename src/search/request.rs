use std::ops::Range;

use super::near::Respeller;
use super::run::{self, Target};
use super::typed::Typed;
use crate::query::{IdSet, tally};
use crate::read::Documents;
use crate::{Completion, Error, Hit, IntoFilter, IntoPath, Pack, Query, Result, Scalar, Table, Tally};

impl Pack {
    /// Starts a search of all the tables for what a player typed.
    pub fn search(&self, typed: &str) -> Search<'_> {
        let has_paths = |table: &Result<Table<'_>>| !table.as_ref().is_ok_and(|it| it.search_paths().is_empty());
        let by_name = self.tables().filter(has_paths).collect::<Result<Vec<_>>>().map(|mut tables| {
            tables.sort_by_key(Table::name);
            tables
        });
        Search::new(typed, by_name)
    }

    /// Gathers the words of all that is searched in this language, which would otherwise delay the first completion or
    /// near spelling. Call it while loading, or on a clone in another thread.
    pub fn warm_up_search(&self) -> Result<()> {
        for table in self.tables() {
            for route in table?.routes()? {
                route.reach()?;
                Documents::of(self, &route.field)?.searchable()?.vocabulary()?;
            }
        }
        Ok(())
    }
}

impl<'p> Table<'p> {
    /// Starts a search of its [search paths](Self::search_paths) for what a player typed.
    pub fn search(&self, typed: &str) -> Search<'p> {
        let nothing = || Error::NothingToSearch { table: self.name().to_owned() };
        Search::new(typed, self.search_paths().first().map(|_| vec![*self]).ok_or_else(nothing))
    }
}

/// A search being put together. Any text is a valid query, and a mistake in any other part is reported when it runs.
///
/// A record is a hit if one of the texts on its search paths has every word of the query, in any order, whatever the case
/// and accents. If no record is, near spellings are tried.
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
#[derive(Clone, Debug)]
#[must_use = "a search does nothing until it is asked for hits, counts or completions"]
pub struct Search<'p> {
    typed: String,
    /// Each table with its filters, in the order of their names.
    tables: Result<Vec<(Table<'p>, Vec<Query<'p>>)>>,
    offset: usize,
    limit: usize,
    tries_near: bool,
}

impl<'p> Search<'p> {
    fn new(typed: &str, tables: Result<Vec<Table<'p>>>) -> Self {
        let tables = tables.map(|tables| tables.into_iter().map(|table| (table, Vec::new())).collect());
        Self { typed: typed.to_owned(), tables, offset: 0, limit: usize::MAX, tries_near: true }
    }

    /// Keeps only the records that match `filter`, and any earlier one. A search of all tables leaves out those that
    /// lack its fields.
    pub fn filter(self, filter: impl IntoFilter + Clone) -> Self {
        let add = |(table, mut filters): (Table<'p>, Vec<Query<'p>>)| {
            filters.push(table.filter(&filter.clone().resolve(table)?));
            Ok((table, filters))
        };
        Self { tables: self.tables.and_then(|tables| where_it_fits(tables, add)), ..self }
    }

    /// Gives the last filter's next parameter its value, as [`Query::bind`] does.
    pub fn bind<'a>(mut self, value: impl Into<Scalar<'a>>) -> Self {
        let value = value.into();
        for (table, filters) in self.tables.iter_mut().flatten() {
            let last = filters.pop().unwrap_or_else(|| table.all());
            filters.push(last.bind(value.clone()));
        }
        self
    }

    /// Never tries near spellings.
    pub fn exact(self) -> Self {
        Self { tries_near: false, ..self }
    }

    /// Skips so many hits or completions.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Gives so many hits or completions at most. The fewer, the quicker.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// The hits, best first.
    pub fn hits(&self) -> Result<Vec<Hit<'p>>> {
        let (targets, typed) = (self.targets()?, Typed::new(&self.typed));
        if let Some(hits) = run::hits(&targets, &typed, None, self.positions())? {
            return Ok(hits);
        }
        let Some(respeller) = self.respeller(&typed) else { return Ok(Vec::new()) };
        Ok(run::hits(&targets, &typed, Some(&respeller), self.positions())?.unwrap_or_default())
    }

    /// Whether the hits, and so the counts, are of near spellings.
    pub fn is_near(&self) -> Result<bool> {
        Ok(self.clone().offset(0).limit(1).hits()?.iter().any(|hit| hit.is_near))
    }

    /// The number of hits, whatever the offset and the limit.
    pub fn count(&self) -> Result<usize> {
        Ok(self.records()?.iter().map(|(_, records)| records.len()).sum())
    }

    /// The number of hits in each table that has any, the largest first.
    pub fn count_by_table(&self) -> Result<Vec<(Table<'p>, usize)>> {
        let counts = self.records()?.into_iter().map(|(table, records)| (table, records.len()));
        let mut counts: Vec<_> = counts.filter(|(_, count)| *count > 0).collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        Ok(counts)
    }

    /// How many hits have each value at `path`, as [`Query::count_by`] gives them, for each table that has the path.
    pub fn count_by(&self, path: impl IntoPath + Clone) -> Result<Vec<Tally<'p>>> {
        let count = |(table, records)| tally(table, &records, path.clone().resolve(table)?);
        Ok(where_it_fits(self.records()?, count)?.concat())
    }

    /// The words that can finish the one being typed, if there is one: those of earlier search paths first, then those
    /// in the most texts. Only texts that have the other words, in records that pass the filter, count.
    pub fn completions(&self) -> Result<Vec<Completion<'p>>> {
        run::completions(&self.targets()?, &self.typed, self.positions())
    }

    fn positions(&self) -> Range<usize> {
        self.offset..self.offset.saturating_add(self.limit)
    }

    fn targets(&self) -> Result<Vec<Target<'p>>> {
        let target = |(table, filters): &(Table<'p>, Vec<Query<'p>>)| {
            let sets = filters.iter().filter_map(|filter| filter.matching_rows().transpose());
            let allowed = sets.collect::<Result<Vec<_>>>()?.into_iter().reduce(|a, b| a.intersection(&b));
            Ok(Target { table: *table, allowed })
        };
        self.tables.as_ref().map_err(Error::clone)?.iter().map(target).collect()
    }

    fn respeller<'t>(&self, typed: &'t Typed) -> Option<Respeller<'t>> {
        self.tries_near.then(|| Respeller::new(typed)).flatten()
    }

    /// All the hits' records.
    fn records(&self) -> Result<Vec<(Table<'p>, IdSet)>> {
        let (targets, typed) = (self.targets()?, Typed::new(&self.typed));
        let exact = run::records(&targets, |lane| lane.matching(&typed))?;
        match self.respeller(&typed).filter(|_| exact.iter().all(|(_, records)| records.is_empty())) {
            Some(respeller) => run::records(&targets, |lane| Ok(respeller.matches(lane)?.documents)),
            None => Ok(exact),
        }
    }
}

/// The results of `apply` for the tables that have the fields it names. If none does, the mistake that got furthest.
fn where_it_fits<T, U>(tables: Vec<T>, apply: impl Fn(T) -> Result<U>) -> Result<Vec<U>> {
    let (mut results, mut mistakes) = (Vec::new(), Vec::new());
    for outcome in tables.into_iter().map(apply) {
        match outcome {
            Err(mistake @ (Error::Query(_) | Error::ForeignHandle { .. })) => mistakes.push(mistake),
            outcome => results.push(outcome?),
        }
    }
    let progress = |mistake: &Error| match mistake {
        Error::Query(mistake) => (mistake.span().start, mistake.has_suggestion()),
        _ => (0, false),
    };
    mistakes.into_iter().rev().max_by_key(progress).filter(|_| results.is_empty()).map_or(Ok(results), Err)
}
