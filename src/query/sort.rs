//! Puts matching rows in the order asked for. Nulls come last and ties go by key, in both directions.

use std::ops::Range;

use lorepack_format::Kind;
use lorepack_format::blocks::Values;

use super::column::Column;
use super::explain::Method;
use super::set::IdSet;
use crate::{Pack, Path, Result, Table};

/// Sorting a row costs about as much as passing this many in a value block.
const SORT_COST: u128 = 4;

#[derive(Clone, Debug)]
pub(super) struct SortKey {
    pub path: Path,
    pub is_descending: bool,
}

/// What [`Query::sort`](crate::Query::sort) takes: a path's text, or a [`Path`] that was resolved once.
pub trait IntoPath {
    /// Resolves it against `table`.
    fn resolve(self, table: Table<'_>) -> Result<Path>;
}

impl IntoPath for &str {
    fn resolve(self, table: Table<'_>) -> Result<Path> {
        table.path(self)
    }
}

impl IntoPath for &String {
    fn resolve(self, table: Table<'_>) -> Result<Path> {
        table.path(self)
    }
}

impl IntoPath for &Path {
    fn resolve(self, table: Table<'_>) -> Result<Path> {
        self.check_start(table.root()).map(|()| self.clone())
    }
}

impl SortKey {
    pub fn new(path: Path, is_descending: bool) -> Result<Self> {
        let problem = match path.end.stored_kind() {
            _ if path.crosses_list() => "this path goes through a list, so a record has no one value to sort by",
            Kind::List { .. } => "this is a list, so a record has no one value to sort by",
            Kind::Struct => "this is a struct; sort by one of its fields",
            Kind::Unknown => "this reader cannot sort that type",
            _ => return Ok(Self { path, is_descending }),
        };
        Err(path.text.error(problem))
    }

    /// For each of `rows`, a number that rises in the order asked for.
    fn ranks(&self, pack: &Pack, rows: &[u32]) -> Result<Vec<u128>> {
        let column = Column::of(pack, &self.path.end)?;
        let rank = |&row: &u32| {
            let ordinal = Path::follow_refs(&self.path.hops, row)?.map_or(Ok(None), |(row, _)| column.ordinal(row))?;
            Ok(ordinal.map_or(u128::MAX, |ordinal| if self.is_descending { !ordinal } else { ordinal }.into()))
        };
        rows.iter().map(rank).collect()
    }
}

/// The rows at `positions` once `matches` are sorted by `keys`, of which there is one at least.
pub(super) fn page(
    table: Table<'_>,
    matches: IdSet,
    keys: &[SortKey],
    positions: Range<usize>,
) -> Result<(Vec<u32>, Method)> {
    let count = matches.len();
    let wanted = positions.end.min(count);
    // Walking the value block stops once the page is full: soon, if many rows match.
    let is_walk_short = wanted as u128 * table.len() as u128 <= SORT_COST * (count as u128).pow(2);
    let values = match keys {
        [key] if key.path.hops.is_empty() && is_walk_short => Column::of(table.pack, &key.path.end)?.values()?,
        _ => None,
    };
    let (mut rows, method) = match values {
        Some(values) => (walk(values, keys[0].is_descending, &matches, wanted)?, Method::WalkValueBlock),
        None => (sort(table.pack, &matches.into_page(0..usize::MAX), keys, wanted)?, Method::SortMatches),
    };
    rows.drain(..positions.start.min(rows.len()));
    Ok((rows, method))
}

fn walk(values: &Values, is_descending: bool, matches: &IdSet, wanted: usize) -> Result<Vec<u32>> {
    let (row_count, nulls) = (values.rows.count(), values.null_group());
    let mut rows = Vec::with_capacity(wanted);
    let mut take = |positions: Range<u32>| -> lorepack_format::Result<bool> {
        for position in positions {
            if rows.len() == wanted {
                return Ok(false);
            }
            let row = values.rows.id(position, row_count)?;
            if matches.contains(row) {
                rows.push(row);
            }
        }
        Ok(true)
    };
    if is_descending {
        let mut groups = values.groups.walk();
        for group in (0..nulls).rev().chain([nulls]) {
            if !take(groups.get(group)?)? {
                break;
            }
        }
    } else {
        take(0..row_count)?;
    }
    Ok(rows)
}

fn sort(pack: &Pack, rows: &[u32], keys: &[SortKey], wanted: usize) -> Result<Vec<u32>> {
    let tie_breakers: Vec<Vec<u128>> = keys[1..].iter().map(|key| key.ranks(pack, rows)).collect::<Result<_>>()?;
    let mut entries: Vec<(u128, usize)> = keys[0].ranks(pack, rows)?.into_iter().zip(0..).collect();
    let compare = |a: &(u128, usize), b: &(u128, usize)| {
        let later_ranks = |position: usize| tie_breakers.iter().map(move |ranks| ranks[position]);
        a.0.cmp(&b.0).then_with(|| later_ranks(a.1).cmp(later_ranks(b.1))).then(a.1.cmp(&b.1))
    };
    if wanted < entries.len() {
        entries.select_nth_unstable_by(wanted, compare);
        entries.truncate(wanted);
    }
    entries.sort_unstable_by(compare);
    Ok(entries.into_iter().map(|(_, position)| rows[position]).collect())
}
