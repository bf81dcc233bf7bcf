//! Runs a search over all its tables, and gives a page of hits, every hit's record, or completions.

use std::ops::Range;

use super::complete::Completer;
use super::fuzzy::{FuzzyMatcher, FuzzyMatches};
use super::highlight::Highlighter;
use super::parsed_query::ParsedQuery;
use super::path_searcher::PathSearcher;
use super::rank;
use super::scope::SearchScope;
use super::search_path::SearchPath;
use super::top_k::{RankedRecord, TopKCollector};
use super::visited::VisitedSet;
use crate::query::IdSet;
use crate::{Completion, Hit, Result, Table};

/// A search path of one of the tables that are being searched.
struct ScopedPath<'p> {
    /// The index of the table's scope.
    scope: usize,
    path: &'p SearchPath,
}

/// Lists every table's first search path, then every table's second one, and so on.
fn paths_by_priority<'p>(scopes: &[SearchScope<'p>]) -> Vec<ScopedPath<'p>> {
    let mut paths = Vec::new();
    for (index, scope) in scopes.iter().enumerate() {
        for &path in &scope.paths {
            paths.push(ScopedPath { scope: index, path });
        }
    }
    // The sort is stable, so the tables stay in the order of their names.
    paths.sort_by_key(|scoped| scoped.path.index);
    paths
}

fn have_same_priority(a: &ScopedPath<'_>, b: &ScopedPath<'_>) -> bool {
    a.path.index == b.path.index
}

/// The hits at a range of positions.
pub(super) struct Page<'p> {
    pub hits: Vec<Hit<'p>>,
    /// The number of hits up to the end of the page, including those that the offset skipped.
    pub found_count: usize,
}

/// Returns the hits at `positions`: those of `fuzzy_matcher` if there is one, or else exact ones.
///
/// Paths of the same priority compete by rank. Each gives its own best records, and these are
/// merged. Paths of the next priority are searched only if the page still has room.
pub(super) fn page<'p>(
    scopes: &[SearchScope<'p>],
    query: &ParsedQuery,
    fuzzy_matcher: Option<&FuzzyMatcher>,
    positions: Range<usize>,
) -> Result<Page<'p>> {
    // For each table, the records that a path has found, so that a later path does not repeat them.
    let mut found_records: Vec<VisitedSet> = scopes
        .iter()
        .map(|scope| VisitedSet::new(scope.table.row_count()))
        .collect();
    let mut highlighter = Highlighter::new(query);
    let mut hits = Vec::new();
    let mut found_count = 0;

    for group in paths_by_priority(scopes).chunk_by(have_same_priority) {
        let wanted_count = positions.end - found_count;
        let mut searched_paths = Vec::new();
        // The best records of each path, with that path's index in `searched_paths`.
        let mut best: Vec<(usize, RankedRecord)> = Vec::new();

        for (index, scoped) in group.iter().enumerate() {
            let scope = &scopes[scoped.scope];
            let mut collector = TopKCollector::new(
                scoped.path,
                wanted_count,
                scope.allowed_records(),
                &mut found_records[scoped.scope],
            );
            let searched = search_path(scope, scoped.path, query, fuzzy_matcher, &mut collector)?;
            searched_paths.push(searched);
            best.extend(collector.finish().into_iter().map(|ranked| (index, ranked)));
        }

        // Order by rank, then by table name, then by key.
        best.sort_unstable_by_key(|(index, ranked)| (ranked.rank, *index, ranked.record));
        best.truncate(wanted_count);

        // Records before the offset are counted, but not read or highlighted.
        let skipped_count = positions.start.saturating_sub(found_count);
        hits.reserve(best.len());
        for (index, ranked) in best.iter().skip(skipped_count) {
            hits.push(searched_paths[*index].hit(ranked, &mut highlighter)?);
        }

        found_count += best.len();
        if found_count >= positions.end {
            break;
        }
    }
    Ok(Page { hits, found_count })
}

/// Gives `collector` the best documents of one path.
fn search_path<'a, 'p: 'a>(
    scope: &'a SearchScope<'p>,
    path: &'p SearchPath,
    query: &ParsedQuery,
    fuzzy_matcher: Option<&'a FuzzyMatcher>,
    collector: &mut TopKCollector<'_>,
) -> Result<SearchedPath<'a, 'p>> {
    let searcher = scope.searcher(path)?;
    let mut fuzzy_matches = None;
    if let Some(fuzzy_matcher) = fuzzy_matcher {
        let matches = fuzzy_matcher.matches(&searcher)?;
        collector.add_while_competitive(matches.ranked(&searcher)?)?;
        fuzzy_matches = Some(matches);
    } else {
        rank::collect_matches(&searcher, query, collector)?;
    }
    Ok(SearchedPath {
        table: scope.table,
        searcher,
        fuzzy_matches,
    })
}

/// What is kept from the search of one path, to turn its best records into hits.
struct SearchedPath<'a, 'p> {
    table: Table<'p>,
    searcher: PathSearcher<'a, 'p>,
    fuzzy_matches: Option<FuzzyMatches<'a>>,
}

impl<'p> SearchedPath<'_, 'p> {
    #[inline]
    fn hit(&self, ranked: &RankedRecord, highlighter: &mut Highlighter<'_>) -> Result<Hit<'p>> {
        let table = self.table;
        let path = self.searcher.path;
        let documents = self.searcher.documents;
        let fuzzy_matches = self.fuzzy_matches.as_ref();

        let record = table.record(ranked.record)?;
        let text = documents.originals.text(ranked.document)?;
        let source = match (path.source_table(), ranked.source_row) {
            (Some(number), Some(row)) => table.pack.table_at(number)?.record(row)?,
            _ => record,
        };
        let ranges = highlighter.ranges(documents, ranked.document, text, fuzzy_matches)?;
        Ok(Hit {
            table,
            record,
            path: &table.search_paths()[path.index],
            source,
            text,
            ranges,
            is_near: fuzzy_matches.is_some(),
        })
    }
}

/// Returns, for each table, the records that pass the filter and lead to a document which
/// `find_documents` gives. Nothing is ranked.
pub(super) fn records<'p>(
    scopes: &[SearchScope<'p>],
    find_documents: impl Fn(&PathSearcher<'_, 'p>) -> Result<IdSet>,
) -> Result<Vec<(Table<'p>, IdSet)>> {
    let mut records_by_table = Vec::with_capacity(scopes.len());
    for scope in scopes {
        let mut records = IdSet::EMPTY;
        for path in &scope.paths {
            let documents = find_documents(&scope.searcher(path)?)?;
            records = records.union(path.records_of(documents)?, scope.table.row_count());
        }
        // A record that fails the filter can share a document with one that passes it.
        if let Some(allowed) = scope.allowed_records() {
            records = records.intersection(allowed);
        }
        records_by_table.push((scope.table, records));
    }
    Ok(records_by_table)
}

/// Returns the completions of `query` at `positions`.
pub(super) fn completions<'p>(
    scopes: &[SearchScope<'p>],
    query: &str,
    positions: Range<usize>,
) -> Result<Vec<Completion<'p>>> {
    let Some(mut completer) = Completer::new(query) else {
        return Ok(Vec::new());
    };
    for group in paths_by_priority(scopes).chunk_by(have_same_priority) {
        for scoped in group {
            let searcher = scopes[scoped.scope].searcher(scoped.path)?;
            completer.add_words_of(&searcher)?;
        }
        // The words of later paths would all come after those that are already found.
        if completer.len() >= positions.end {
            break;
        }
    }
    completer.finish(positions)
}
