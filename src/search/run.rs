//! Runs a search over its tables, path by path.

use std::ops::Range;

use super::climb::{Best, Found};
use super::complete::Completer;
use super::hit::Highlighter;
use super::lane::Lane;
use super::near::{NearMatches, Respeller};
use super::seen::Seen;
use super::target::Target;
use super::typed::Typed;
use super::{Route, rank};
use crate::query::IdSet;
use crate::{Completion, Hit, Result, Table};

/// Calls `search` with the tables' first paths, then with their second ones, for as long as it wants more. Each comes
/// with the index of its target.
fn by_path<'p>(
    targets: &[Target<'p>],
    mut search: impl FnMut(&[(usize, &'p Route)]) -> Result<bool>,
) -> Result<()> {
    let routes = targets
        .iter()
        .enumerate()
        .flat_map(|(index, it)| it.routes.iter().map(move |route| (index, *route)));
    let mut routes: Vec<_> = routes.collect();
    routes.sort_by_key(|(_, route)| route.number);
    for routes in routes.chunk_by(|a, b| a.1.number == b.1.number) {
        if !search(routes)? {
            break;
        }
    }
    Ok(())
}

/// The hits at some positions.
pub(super) struct Page<'p> {
    pub hits: Vec<Hit<'p>>,
    /// How many hits there are up to its end, those before it included.
    pub passed: usize,
}

/// With a `respeller`, the hits are near spellings.
pub(super) fn page<'p>(
    targets: &[Target<'p>],
    typed: &Typed,
    respeller: Option<&Respeller>,
    positions: Range<usize>,
) -> Result<Page<'p>> {
    let mut taken: Vec<Seen> = targets
        .iter()
        .map(|target| Seen::new(target.table.row_count()))
        .collect();
    let (mut page, mut highlighter) = (
        Page {
            hits: Vec::new(),
            passed: 0,
        },
        Highlighter::new(typed),
    );
    by_path(targets, |routes| {
        let (wanted, mut searched, mut found) =
            (positions.end - page.passed, Vec::new(), Vec::new());
        for &(index, route) in routes {
            let target = &targets[index];
            let mut best = Best::new(route, wanted, target.allowed.as_ref(), &mut taken[index]);
            searched.push(Searched::new(target, route, (typed, respeller), &mut best)?);
            found.extend(best.finish().into_iter().map(|it| (searched.len() - 1, it)));
        }
        found.sort_unstable_by_key(|(lane, it)| (it.rank, *lane, it.record));
        found.truncate(wanted);
        page.hits.reserve(found.len());
        for (lane, found) in found
            .iter()
            .skip(positions.start.saturating_sub(page.passed))
        {
            page.hits
                .push(searched[*lane].hit(found, &mut highlighter)?);
        }
        page.passed += found.len();
        Ok(page.passed < positions.end)
    })?;
    Ok(page)
}

/// A lane whose best records are known, with what it takes to show them.
struct Searched<'a, 'p> {
    table: Table<'p>,
    lane: Lane<'p>,
    near: Option<NearMatches<'a>>,
}

impl<'a, 'p: 'a> Searched<'a, 'p> {
    fn new(
        target: &Target<'p>,
        route: &'p Route,
        (typed, respeller): (&Typed, Option<&'a Respeller>),
        best: &mut Best<'_>,
    ) -> Result<Self> {
        let lane = target.lane(route)?;
        let near = respeller
            .map(|respeller| respeller.matches(&lane))
            .transpose()?;
        match &near {
            Some(near) => best.extend(near.ranked(&lane)?)?,
            None => rank::collect(&lane, typed, best)?,
        }
        Ok(Self {
            table: target.table,
            lane,
            near,
        })
    }

    #[inline]
    fn hit(&self, found: &Found, highlighter: &mut Highlighter<'_>) -> Result<Hit<'p>> {
        let Self {
            table,
            lane: Lane {
                route, documents, ..
            },
            near,
        } = self;
        let (record, text) = (
            table.record(found.record)?,
            documents.written.text(found.document)?,
        );
        let source = match found
            .source
            .and_then(|row| Some((route.source_table()?, row)))
        {
            Some((number, row)) => table.pack.table_at(number)?.record(row)?,
            None => record,
        };
        let ranges = highlighter.ranges(*documents, (found.document, text), near.as_ref())?;
        let path = &table.search_paths()[route.number];
        Ok(Hit {
            table: *table,
            record,
            path,
            source,
            text,
            ranges,
            is_near: near.is_some(),
        })
    }
}

/// For each table, the records that lead to the documents that `find` gives.
pub(super) fn records<'p>(
    targets: &[Target<'p>],
    find: impl Fn(&Lane<'p>) -> Result<IdSet>,
) -> Result<Vec<(Table<'p>, IdSet)>> {
    let records_of = |target: &Target<'p>| {
        let mut records = IdSet::EMPTY;
        for route in &target.routes {
            records = records.union(
                route.backward(find(&target.lane(route)?)?)?,
                target.table.row_count(),
            );
        }
        Ok((
            target.table,
            target.allowed.iter().fold(records, IdSet::intersection),
        ))
    };
    targets.iter().map(records_of).collect()
}

/// The completions of `query` at `positions`.
pub(super) fn completions<'p>(
    targets: &[Target<'p>],
    query: &str,
    positions: Range<usize>,
) -> Result<Vec<Completion<'p>>> {
    let Some(mut completer) = Completer::new(query) else {
        return Ok(Vec::new());
    };
    by_path(targets, |routes| {
        routes
            .iter()
            .try_for_each(|&(index, route)| completer.add(&targets[index].lane(route)?))?;
        Ok(completer.len() < positions.end)
    })?;
    Ok(completer.finish(positions))
}
