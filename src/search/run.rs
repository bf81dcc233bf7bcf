//! Runs a search over its tables, path by path.

use std::ops::Range;

use super::climb::Best;
use super::complete::Completer;
use super::hit::Highlighter;
use super::lane::Lane;
use super::near::Respeller;
use super::typed::Typed;
use super::{Route, rank};
use crate::query::{Gather, IdSet, Seen};
use crate::{Completion, Hit, Result, Table};

/// A table being searched, with the records that pass the filter, if there is one.
pub(super) struct Target<'p> {
    pub table: Table<'p>,
    pub allowed: Option<IdSet>,
}

impl<'p> Target<'p> {
    fn lane(&self, route: &'p Route) -> Result<Lane<'p>> {
        Lane::new(self.table, route, self.allowed.as_ref())
    }
}

/// A route, and the index of its target.
type Leg<'p> = (usize, &'p Route);

/// Calls `search` with the tables' first paths, then with their second ones, for as long as it wants more.
fn by_path<'p>(targets: &[Target<'p>], mut search: impl FnMut(&[Leg<'p>]) -> Result<bool>) -> Result<()> {
    let mut legs = Vec::new();
    for (index, target) in targets.iter().enumerate() {
        legs.extend(target.table.routes()?.iter().map(|route| (index, route)));
    }
    legs.sort_by_key(|(_, route)| route.number);
    for legs in legs.chunk_by(|a, b| a.1.number == b.1.number) {
        if !search(legs)? {
            break;
        }
    }
    Ok(())
}

/// The hits at `positions`, or `None` if there is none at any. With a `respeller`, they are near spellings.
pub(super) fn hits<'p>(
    targets: &[Target<'p>],
    typed: &Typed,
    respeller: Option<&Respeller<'_>>,
    positions: Range<usize>,
) -> Result<Option<Vec<Hit<'p>>>> {
    let mut taken: Vec<Seen> = targets.iter().map(|target| Seen::new(target.table.row_count())).collect();
    let (mut hits, mut passed, mut highlighter) = (Vec::new(), 0, Highlighter::new(typed));
    by_path(targets, |legs| {
        let (wanted, mut lanes, mut found) = (positions.end - passed, Vec::new(), Vec::new());
        for &(index, route) in legs {
            let target = &targets[index];
            let (lane, allowed) = (target.lane(route)?, target.allowed.as_ref());
            let mut best = Best::new(route, wanted, allowed, &mut taken[index]);
            let near = respeller.map(|respeller| respeller.matches(&lane)).transpose()?;
            match &near {
                Some(near) => best.extend(near.ranked(&lane)?)?,
                None => rank::collect(&lane, typed, &mut best)?,
            }
            found.extend(best.finish().into_iter().map(|it| (it.rank, lanes.len(), it.record, it.document)));
            lanes.push((target.table, lane, near));
        }
        found.sort_unstable();
        found.truncate(wanted);
        hits.reserve(found.len());
        for &(_, lane, record, document) in found.iter().skip(positions.start.saturating_sub(passed)) {
            let (table, Lane { route, documents, .. }, near) = &lanes[lane];
            let (path, text) = (&table.search_paths()[route.number], documents.written.text(document)?);
            let ranges = highlighter.ranges(*documents, (document, text), near.as_ref())?;
            hits.push(Hit {
                table: *table,
                record: table.record(record)?,
                path,
                text,
                ranges,
                is_near: near.is_some(),
            });
        }
        passed += found.len();
        Ok(passed < positions.end)
    })?;
    Ok((passed > 0 || positions.end == 0).then_some(hits))
}

/// For each table, the records that lead to the documents that `find` gives.
pub(super) fn records<'p>(
    targets: &[Target<'p>],
    find: impl Fn(&Lane<'p>) -> Result<IdSet>,
) -> Result<Vec<(Table<'p>, IdSet)>> {
    let records_of = |target: &Target<'p>| {
        let mut records = Gather::dense(target.table.row_count());
        for route in target.table.routes()? {
            records.insert_set(&route.backward(find(&target.lane(route)?)?)?);
        }
        Ok((target.table, target.allowed.iter().fold(records.finish(), IdSet::intersection)))
    };
    targets.iter().map(records_of).collect()
}

/// The completions of `query` at `positions`.
pub(super) fn completions<'p>(
    targets: &[Target<'p>],
    query: &str,
    positions: Range<usize>,
) -> Result<Vec<Completion<'p>>> {
    let Some(mut completer) = Completer::new(query) else { return Ok(Vec::new()) };
    by_path(targets, |legs| {
        legs.iter().try_for_each(|&(index, route)| completer.add(&targets[index].lane(route)?))?;
        Ok(completer.len() < positions.end)
    })?;
    Ok(completer.finish(positions))
}
