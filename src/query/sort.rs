//! Puts matching rows in the order asked for. Nulls come last and ties go by key, in both directions.

use std::ops::Range;

use lorepack_format::Kind;
use lorepack_format::blocks::Values;

use super::bitmap;
use super::column::Column;
use super::explain::Method;
use super::rising::Rising;
use super::run::Narrowed;
use super::set::{IdSet, page_of};
use super::substring::TextSearch;
use crate::{Pack, Path, Result, Table};

/// Sorting a row costs about as much as passing this many in a value block.
const SORT_COST: usize = 4;
/// A walk reads this many rows at a time.
const STRIDE: u32 = 128;

#[derive(Clone, Debug)]
pub(super) struct SortKey {
    pub path: Path,
    pub is_descending: bool,
}

/// What [`Query::sort`](crate::Query::sort) takes: a path's text, or a [`Path`] that was resolved once.
pub trait IntoPath {
    /// Resolves it against `table`.
    #[doc(hidden)]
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
        path.check_one_type()?;
        let problem = match path.end.stored_kind() {
            _ if path.crosses_list() => {
                "this path goes through a list, so a record has no one value to sort by"
            }
            Kind::List { .. } => "this is a list, so a record has no one value to sort by",
            Kind::Struct | Kind::Union { .. } => "this has fields; sort by one of them",
            Kind::Json => "a `json` value has no order",
            Kind::Unknown => "this reader cannot sort that type",
            _ => {
                return Ok(Self {
                    path,
                    is_descending,
                });
            }
        };
        Err(path.text.error(problem))
    }

    /// For each of `rows`, a number that rises in the order asked for.
    fn ranks(&self, pack: &Pack, rows: &[u32]) -> Result<Vec<u128>> {
        let column = Column::of(pack, &self.path.end)?;
        let rank = |&row: &u32| {
            let ordinal = Path::follow_refs(&self.path.hops, row)?
                .map_or(Ok(None), |(row, _)| column.ordinal(row))?;
            Ok(ordinal.map_or(u128::MAX, |ordinal| {
                if self.is_descending {
                    !ordinal
                } else {
                    ordinal
                }
                .into()
            }))
        };
        rows.iter().map(rank).collect()
    }
}

/// Takes the first rows that match, of those that it is offered.
struct Taker<F> {
    rows: Vec<u32>,
    wanted: usize,
    /// Unless all that are offered match.
    test: Option<F>,
}

fn taker(
    wanted: usize,
    search: Option<&TextSearch<'_>>,
) -> Taker<impl FnMut(u32) -> lorepack_format::Result<bool>> {
    Taker {
        rows: Vec::with_capacity(wanted.min(1024)),
        wanted,
        test: search.map(TextSearch::tester),
    }
}

impl<F: FnMut(u32) -> lorepack_format::Result<bool>> Taker<F> {
    fn is_full(&self) -> bool {
        self.rows.len() == self.wanted
    }

    #[inline]
    fn offer(&mut self, mut rows: impl Iterator<Item = u32>) -> Result<()> {
        while let Some(row) = (!self.is_full()).then(|| rows.next()).flatten() {
            if self.test.as_mut().map_or(Ok(true), |test| test(row))? {
                self.rows.push(row);
            }
        }
        Ok(())
    }
}

/// The matches at `positions` in key order.
pub(super) fn page_by_key(
    (rows, search): Narrowed<'_, '_>,
    positions: Range<usize>,
) -> Result<Vec<u32>> {
    if search.is_none() {
        return Ok(rows.into_page(positions));
    }
    let mut taker = taker(positions.end, search);
    taker.offer(rows.iter())?;
    Ok(page_of(taker.rows, positions))
}

/// The matches at `positions` once they are sorted by `keys`, of which there is one at least.
pub(super) fn page(
    table: Table<'_>,
    (mut rows, search): Narrowed<'_, '_>,
    keys: &[SortKey],
    positions: Range<usize>,
) -> Result<(Vec<u32>, Method)> {
    let count = rows.len();
    let wanted = positions.end.min(count);
    let SortKey {
        path,
        is_descending,
    } = &keys[0];
    if keys.len() == 1 && path.hops.is_empty() {
        let column = Column::of(table.pack, &path.end)?;
        // Walking the value block stops once the page is full: soon, if many rows match and they are spread evenly.
        let is_walk_short =
            wanted as u128 * table.len() as u128 <= SORT_COST as u128 * (count as u128).pow(2);
        if let Some(values) = if is_walk_short {
            column.values()?
        } else {
            None
        } {
            let (words, mut taker) = (rows.into_bitmap(table.row_count()), taker(wanted, search));
            if walk(
                values,
                *is_descending,
                &words,
                count.saturating_mul(3 * SORT_COST),
                &mut taker,
            )? {
                return Ok((page_of(taker.rows, positions), Method::WalkValueBlock));
            }
            rows = IdSet::Bitmap(words);
        }
        if let Some(keyed) = keyed(column, *is_descending, &rows.to_ids())? {
            let mut taker = taker(wanted, search);
            taker.offer(Rising::new(keyed).map(|key| key as u32))?;
            return Ok((page_of(taker.rows, positions), Method::SortMatches));
        }
    }
    let matches = page_by_key((rows, search), 0..usize::MAX)?;
    Ok((
        page_of(sort(table.pack, &matches, keys, wanted)?, positions),
        Method::SortMatches,
    ))
}

/// Offers the rows in the `bitmap` in the value block's order. Returns false if it gave up after passing `patience` rows.
fn walk(
    values: &Values,
    is_descending: bool,
    bitmap: &[u64],
    patience: usize,
    taker: &mut Taker<impl FnMut(u32) -> lorepack_format::Result<bool>>,
) -> Result<bool> {
    let (row_count, nulls, mut groups) = (
        values.rows.count(),
        values.null_group(),
        values.groups.walk(),
    );
    // Rising, the rows are in order as they stand. Falling, each group's still rise.
    let (whole, group_count) = if is_descending {
        (None, nulls as usize + 1)
    } else {
        (Some(Ok(0..row_count)), 0)
    };
    let falling = (0..nulls)
        .rev()
        .chain([nulls])
        .take(group_count)
        .map(|group| groups.get(group));
    let (mut rows, mut passed) = (Vec::with_capacity(STRIDE as usize), 0);
    for part in whole.into_iter().chain(falling) {
        let part = part?;
        for start in part.clone().step_by(STRIDE as usize) {
            if taker.is_full() || passed > patience {
                return Ok(taker.is_full());
            }
            values.rows.append_ids(
                start..part.end.min(start.saturating_add(STRIDE)),
                row_count,
                &mut rows,
            )?;
            passed += rows.len();
            taker.offer(rows.drain(..).filter(|&row| bitmap::contains(bitmap, row)))?;
        }
    }
    Ok(true)
}

/// Each row below its place in the order, in one number, if the ordinals lie close enough together for that.
fn keyed(column: Column<'_>, is_descending: bool, rows: &[u32]) -> Result<Option<Vec<u64>>> {
    const NULL: u64 = u32::MAX as u64;
    let ordinals = column.ordinals(rows)?;
    let (least, most) = ordinals
        .iter()
        .flatten()
        .fold((u64::MAX, 0), |(least, most), &it| {
            (least.min(it), most.max(it))
        });
    let place = |ordinal: u64| {
        if is_descending {
            most - ordinal
        } else {
            ordinal - least
        }
    };
    let keys = ordinals
        .iter()
        .zip(rows)
        .map(|(ordinal, &row)| ordinal.map_or(NULL, place) << 32 | u64::from(row));
    Ok((most.saturating_sub(least) < NULL).then(|| keys.collect()))
}

fn sort(pack: &Pack, rows: &[u32], keys: &[SortKey], wanted: usize) -> Result<Vec<u32>> {
    let tie_breakers: Vec<Vec<u128>> = keys[1..]
        .iter()
        .map(|key| key.ranks(pack, rows))
        .collect::<Result<_>>()?;
    let mut entries: Vec<(u128, usize)> = keys[0].ranks(pack, rows)?.into_iter().zip(0..).collect();
    let compare = |a: &(u128, usize), b: &(u128, usize)| {
        let later_ranks = |position: usize| tie_breakers.iter().map(move |ranks| ranks[position]);
        a.0.cmp(&b.0)
            .then_with(|| later_ranks(a.1).cmp(later_ranks(b.1)))
            .then(a.1.cmp(&b.1))
    };
    if wanted < entries.len() {
        entries.select_nth_unstable_by(wanted, compare);
        entries.truncate(wanted);
    }
    entries.sort_unstable_by(compare);
    Ok(entries
        .into_iter()
        .map(|(_, position)| rows[position])
        .collect())
}
