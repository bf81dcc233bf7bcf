//! Encounters in a plain `Vec`, with no index. Each job is one pass, which stops as soon as it can.

use std::collections::BinaryHeap;

use crate::inputs::Encounter;

pub const NAME: &str = "a Vec";

/// The positions of the first `limit` rows that pass `test`.
#[inline]
pub fn first_matches(
    rows: &[Encounter],
    limit: usize,
    test: impl Fn(&Encounter) -> bool,
) -> Vec<u32> {
    let mut page = Vec::with_capacity(limit);
    for (position, row) in (0..).zip(rows) {
        if test(row) {
            page.push(position);
            if page.len() == limit {
                break;
            }
        }
    }
    page
}

/// The positions of the `limit` rows with the lowest `rank`, through a bounded heap.
#[inline]
pub fn first_sorted(
    rows: &[Encounter],
    limit: usize,
    rank: impl Fn(&Encounter) -> u32,
) -> Vec<u32> {
    let mut best = BinaryHeap::with_capacity(limit + 1);
    let mut bound = u32::MAX;
    for (position, row) in (0..).zip(rows) {
        let rank = rank(row);
        if rank < bound {
            best.push((rank, position));
            if best.len() > limit {
                best.pop();
                bound = best.peek().map_or(bound, |worst| worst.0);
            }
        }
    }
    let sorted = best.into_sorted_vec();
    sorted.into_iter().map(|(_, position)| position).collect()
}

/// The positions of `limit` rows from `offset` on in the order of `rank`, through quickselect.
#[inline]
pub fn sorted_page(
    rows: &[Encounter],
    offset: usize,
    limit: usize,
    rank: impl Fn(&Encounter) -> u32,
) -> Vec<u32> {
    let mut entries = Vec::with_capacity(rows.len());
    for (position, row) in (0..).zip(rows) {
        entries.push((u64::from(rank(row)) << 32) | position);
    }
    entries.select_nth_unstable(offset);
    let rest = &mut entries[offset..];
    if limit < rest.len() {
        rest.select_nth_unstable(limit);
    }
    let page_len = limit.min(rest.len());
    let page = &mut rest[..page_len];
    page.sort_unstable();
    page.iter().map(|&entry| entry as u32).collect()
}

/// How many rows have each value below `value_count`, largest first and without the zeros.
#[inline]
pub fn counts(
    rows: &[Encounter],
    value_count: usize,
    value: impl Fn(&Encounter) -> Option<u32>,
) -> Vec<u32> {
    let mut counts = vec![0; value_count];
    for row in rows {
        if let Some(value) = value(row) {
            counts[value as usize] += 1;
        }
    }
    counts.retain(|&count| count > 0);
    counts.sort_unstable_by(|a, b| b.cmp(a));
    counts
}
