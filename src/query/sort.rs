//! Top-k sorting: finds one page of the matching rows, in the order asked for.
//!
//! Invariant: nulls come last and ties go by ascending key, in both directions. So the order is
//! total, and these three strategies all give the same page:
//!
//! 1. An *index scan* reads the field's value block, which lists all the table's rows in order. It
//!    keeps the rows that match, and stops when the page is full.
//! 2. A *packed sort* puts each match's sort key and row in one `u64`, and sorts only as many of
//!    those as the page needs.
//! 3. A *general sort* selects the first rows with quickselect, and sorts them. It takes any number
//!    of keys and follows refs, where the other two need a single key in the table's own rows.
//!
//! # The cost model
//!
//! Say that `matches` of the table's `rows` match, and that the page ends at position `wanted`. The
//! unit of cost is passing over one row in a value block.
//!
//! - A sort reads the value of every match, so it costs `SORT_COST * matches`.
//! - If the matches are spread evenly through the order, a scan finds one in every
//!   `rows / matches`, so it costs `wanted * rows / matches`.
//!
//! The scan is chosen if it costs no more than the sort. For the first 20 of 100,000 rows:
//!
//! ```text
//! 10,000 matches: a scan costs    200 and a sort 40,000, so scan
//!    700 matches: a scan costs  2,857 and a sort  2,800, so sort
//!    100 matches: a scan costs 20,000 and a sort    400, so sort
//! ```
//!
//! The matches may not be spread evenly: those of `level > 190` all come last in the order by
//! level. So a scan has a budget of three times the cost of the sort, after which it gives up and
//! the sort runs. A wrong guess thus costs about four sorts at most.

use std::ops::Range;

use lorepack_format::blocks::Values;

use super::bitmap;
use super::column::Column;
use super::explain::Method;
use super::lazy_sorted::LazySorted;
use super::page::{Candidates, PageCollector, page_collector};
use super::set::{IdSet, keep_positions};
use super::sort_key::SortKey;
use crate::{Pack, Result, Table};

/// Sorting one row costs about as much as passing over this many rows in a value block.
const SORT_COST: usize = 4;
/// An index scan gives up once it has cost as much as this many sorts.
const SCAN_BUDGET_IN_SORTS: usize = 3;
/// An index scan decodes this many rows at a time.
const SCAN_BATCH: u32 = 128;

/// The matches at `positions` once they are sorted by `keys`, which must not be empty.
pub(super) fn sorted_page(
    table: Table<'_>,
    mut candidates: Candidates<'_, '_>,
    keys: &[SortKey],
    positions: Range<usize>,
) -> Result<(Vec<u32>, Method)> {
    // Candidates that have yet to be tested count as matches.
    let match_count = candidates.rows.len();
    let wanted = positions.end.min(match_count);
    let first_key = &keys[0];

    if keys.len() == 1 && first_key.path.hops.is_empty() {
        let column = Column::of(table.pack, &first_key.path.end)?;
        let is_descending = first_key.is_descending;

        if prefers_index_scan(wanted, match_count, table.len()) {
            if let Some(values) = column.values()? {
                let bitmap = candidates.rows.into_bitmap(table.row_count());
                let scan = IndexScan {
                    values,
                    is_descending,
                    candidates: &bitmap,
                    scan_budget: match_count.saturating_mul(SCAN_BUDGET_IN_SORTS * SORT_COST),
                };
                let mut collector = page_collector(wanted, candidates.pending_search);
                if scan.run(&mut collector)? == ScanOutcome::Finished {
                    return Ok((collector.into_page(positions), Method::WalkValueBlock));
                }
                candidates.rows = IdSet::Bitmap(bitmap);
            }
        }

        if let Some(packed) = pack_sort_keys(column, is_descending, &candidates.rows.to_ids())? {
            let mut collector = page_collector(wanted, candidates.pending_search);
            // The row is in the low 32 bits.
            collector.offer(LazySorted::new(packed).map(|entry| entry as u32))?;
            return Ok((collector.into_page(positions), Method::SortMatches));
        }
    }

    let matches = candidates.page_in_key_order(0..usize::MAX)?;
    let sorted = general_sort(table.pack, &matches, keys, wanted)?;
    Ok((keep_positions(sorted, positions), Method::SortMatches))
}

/// Compares the two costs of the model. Both are multiplied by `match_count`, to avoid dividing.
fn prefers_index_scan(wanted: usize, match_count: usize, row_count: usize) -> bool {
    let scan_cost = wanted as u128 * row_count as u128;
    let sort_cost = SORT_COST as u128 * (match_count as u128).pow(2);
    scan_cost <= sort_cost
}

/// Goes through a value block in sorted order, looking for the candidates.
struct IndexScan<'a> {
    values: &'a Values,
    is_descending: bool,
    /// A bitmap of rows.
    candidates: &'a [u64],
    /// How many rows it may pass over before it gives up.
    scan_budget: usize,
}

#[derive(PartialEq)]
enum ScanOutcome {
    /// The page is full, or there are no more rows.
    Finished,
    OverBudget,
}

impl IndexScan<'_> {
    fn run(
        &self,
        collector: &mut PageCollector<impl FnMut(u32) -> lorepack_format::Result<bool>>,
    ) -> Result<ScanOutcome> {
        let row_count = self.values.rows.count();
        let null_group = self.values.null_group();
        let mut groups = self.values.groups.walk();
        let mut batch = Vec::with_capacity(SCAN_BATCH as usize);
        let mut scanned = 0;

        // The block is stored in ascending order, so an ascending scan reads it as one span.
        // Reading it backward would reverse the ties and put nulls first. So a descending scan
        // takes the groups from last to first, reads each one forward, and ends with the nulls.
        let last_span = if self.is_descending { null_group } else { 0 };
        for span_number in 0..=last_span {
            let span = if !self.is_descending {
                0..row_count
            } else if span_number < null_group {
                groups.get(null_group - 1 - span_number)?
            } else {
                groups.get(null_group)?
            };

            for start in span.clone().step_by(SCAN_BATCH as usize) {
                if collector.is_full() {
                    return Ok(ScanOutcome::Finished);
                }
                if scanned > self.scan_budget {
                    return Ok(ScanOutcome::OverBudget);
                }
                let end = span.end.min(start.saturating_add(SCAN_BATCH));
                self.values
                    .rows
                    .append_ids(start..end, row_count, &mut batch)?;
                scanned += batch.len();
                let is_candidate = |row: &u32| bitmap::contains(self.candidates, *row);
                collector.offer(batch.drain(..).filter(is_candidate))?;
            }
        }
        Ok(ScanOutcome::Finished)
    }
}

/// Packs each row's sort key and the row into one `u64`, with the key in the high 32 bits. Sorting
/// those numbers then sorts by the key, and breaks ties by row.
///
/// The key is the distance from the ordinal that comes first. Returns `None` if the ordinals lie
/// too far apart for that to fit in 32 bits.
fn pack_sort_keys(
    column: Column<'_>,
    is_descending: bool,
    rows: &[u32],
) -> Result<Option<Vec<u64>>> {
    const NULL_KEY: u64 = u32::MAX as u64;

    let ordinals = column.ordinals(rows)?;
    let mut min = u64::MAX;
    let mut max = 0;
    for &ordinal in ordinals.iter().flatten() {
        min = min.min(ordinal);
        max = max.max(ordinal);
    }
    if max.saturating_sub(min) >= NULL_KEY {
        return Ok(None);
    }

    let packed = ordinals.iter().zip(rows).map(|(&ordinal, &row)| {
        let key = match ordinal {
            None => NULL_KEY,
            Some(ordinal) if is_descending => max - ordinal,
            Some(ordinal) => ordinal - min,
        };
        (key << 32) | u64::from(row)
    });
    Ok(Some(packed.collect()))
}

/// A row in the general sort. It carries its rank by the first key, which decides most comparisons.
struct SortEntry {
    first_rank: u128,
    /// Where the row is among those being sorted.
    index: usize,
}

/// The first `wanted` of `rows` in the order of `keys`. `rows` must be in ascending order.
fn general_sort(pack: &Pack, rows: &[u32], keys: &[SortKey], wanted: usize) -> Result<Vec<u32>> {
    let mut tie_breakers = Vec::new();
    for key in &keys[1..] {
        tie_breakers.push(key.ranks(pack, rows)?);
    }
    let first_ranks = keys[0].ranks(pack, rows)?;
    let mut entries = Vec::with_capacity(rows.len());
    for (index, first_rank) in first_ranks.into_iter().enumerate() {
        entries.push(SortEntry { first_rank, index });
    }

    let compare = |a: &SortEntry, b: &SortEntry| {
        if a.first_rank != b.first_rank {
            return a.first_rank.cmp(&b.first_rank);
        }
        for ranks in &tie_breakers {
            let order = ranks[a.index].cmp(&ranks[b.index]);
            if order.is_ne() {
                return order;
            }
        }
        a.index.cmp(&b.index)
    };
    if wanted < entries.len() {
        entries.select_nth_unstable_by(wanted, compare);
        entries.truncate(wanted);
    }
    entries.sort_unstable_by(compare);
    Ok(entries.into_iter().map(|entry| rows[entry.index]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cost_model_scans_for_many_matches_and_sorts_few() {
        assert!(prefers_index_scan(20, 10_000, 100_000));
        assert!(!prefers_index_scan(20, 700, 100_000));
        assert!(!prefers_index_scan(20, 100, 100_000));
    }
}
