//! The `VALS` block: a field's rows, sorted and grouped by value.
//!
//! This is an inverted index in compressed sparse row layout. The rows of a range of values are one
//! range of `rows`, which two binary searches find. Reading all of `rows` sorts by the field.
//!
//! ```text
//! column    5, 3, null, 5
//! ordinals  3    5       (null)
//! rows      [1]  [0, 3]  [2]
//! ```

use std::ops::{Range, RangeInclusive};

use crate::{Block, BlockReader, BlockWriter, Ints, Ranges, Result, Tag};

/// A block never has more groups than this for each row. Readers refuse one that does.
const MAX_GROUPS_PER_ROW: usize = 8;

/// With this many distinct ordinals or fewer, a search is short, and no empty groups are added.
const FEW_GROUPS: usize = 16;

/// A field's distinct ordinals in ascending order, each with the rows that hold it.
pub struct Values {
    /// The distinct ordinals. There can also be some that no row has, whose groups are empty.
    pub ordinals: Ints,
    /// For each ordinal, and then for null, its range of `rows`.
    pub groups: Ranges,
    /// Every row once: by ordinal, with nulls last, and by ascending number within a group.
    pub rows: Ints,
}

impl Values {
    /// Encodes the block from each row's ordinal.
    ///
    /// Joins look up many ordinals of a ref at a time, so if `is_ref`, the block may take more
    /// space to make those lookups faster.
    pub fn encode(column: &[Option<u64>], is_ref: bool) -> BlockWriter {
        let SortedColumn { rows, groups } = SortedColumn::new(column);
        let non_null_count: usize = groups.iter().map(|group| group.len).sum();
        let null_count = rows.len() - non_null_count;

        // Empty groups are worth adding while they are few beside the groups or beside the rows.
        let growth = if is_ref { MAX_GROUPS_PER_ROW } else { 2 };
        let max_groups = (groups.len() * growth).max(rows.len() / 8);
        let groups = fill_gaps(groups, max_groups);

        let mut block = BlockWriter::new(Self::TAG);
        Ints::encode_sequence(&mut block, groups.iter().map(|group| group.ordinal));
        let lengths = groups.iter().map(|group| group.len);
        Ranges::encode_sequence(&mut block, lengths.chain([null_count]));
        Ints::encode_sequence(&mut block, rows);
        block
    }

    /// The groups whose ordinals lie in `ordinals`.
    #[inline]
    pub fn groups_between(&self, ordinals: &RangeInclusive<u64>) -> Result<Range<u32>> {
        let lowest = *ordinals.start();
        let highest = *ordinals.end();
        let start = self.ordinals.lower_bound(lowest)?;
        let end = if lowest == highest {
            // A single ordinal needs no second search.
            let is_present = start < self.ordinals.count() && self.ordinals.get(start)? == lowest;
            start + u32::from(is_present)
        } else if highest == u64::MAX {
            self.ordinals.count()
        } else {
            self.ordinals.lower_bound(highest + 1)?
        };
        Ok(start..end.max(start))
    }

    /// The group of the rows that hold null.
    pub fn null_group(&self) -> u32 {
        self.ordinals.count()
    }
}

/// An ordinal, and the number of rows that hold it.
struct Group {
    ordinal: u64,
    len: usize,
}

/// A column's rows in the order in which the block stores them.
struct SortedColumn {
    /// The rows by ordinal, with nulls last, and then by number.
    rows: Vec<u32>,
    /// The distinct ordinals in ascending order. Null has no group here.
    groups: Vec<Group>,
}

impl SortedColumn {
    fn new(column: &[Option<u64>]) -> Self {
        // If every row is null, `min` stays above `max`, and `min..=max` is empty.
        let mut min = u64::MAX;
        let mut max = 0;
        for &ordinal in column.iter().flatten() {
            min = min.min(ordinal);
            max = max.max(ordinal);
        }
        // Ordinals that are close together are faster to count than to compare.
        if max.saturating_sub(min) <= 2 * column.len() as u64 {
            Self::by_counting_sort(column, min, max)
        } else {
            Self::by_comparison_sort(column)
        }
    }

    fn by_comparison_sort(column: &[Option<u64>]) -> Self {
        // The leading flag sorts nulls last.
        let mut keyed = Vec::with_capacity(column.len());
        for (row, &ordinal) in column.iter().enumerate() {
            keyed.push((ordinal.is_none(), ordinal, row as u32));
        }
        keyed.sort_unstable();

        let mut groups = Vec::new();
        for run in keyed.chunk_by(|(_, a, _), (_, b, _)| a == b) {
            if let (_, Some(ordinal), _) = run[0] {
                groups.push(Group {
                    ordinal,
                    len: run.len(),
                });
            }
        }
        let rows = keyed.into_iter().map(|(_, _, row)| row).collect();
        Self { rows, groups }
    }

    fn by_counting_sort(column: &[Option<u64>], min: u64, max: u64) -> Self {
        // There is a bucket for each ordinal from `min` to `max`, and a last one for null.
        let null_bucket = max.saturating_sub(min) as usize + 1;
        let bucket_of = |ordinal: Option<u64>| match ordinal {
            Some(ordinal) => (ordinal - min) as usize,
            None => null_bucket,
        };
        let mut counts = vec![0_u32; null_bucket + 1];
        for &ordinal in column {
            counts[bucket_of(ordinal)] += 1;
        }

        let mut groups = Vec::new();
        for (ordinal, &count) in (min..=max).zip(&counts) {
            if count > 0 {
                groups.push(Group {
                    ordinal,
                    len: count as usize,
                });
            }
        }

        // Turn each bucket's count into the position of its first row.
        let mut next_positions = counts;
        let mut total = 0;
        for position in &mut next_positions {
            let count = *position;
            *position = total;
            total += count;
        }

        let mut rows = vec![0; column.len()];
        for (row, &ordinal) in column.iter().enumerate() {
            let position = &mut next_positions[bucket_of(ordinal)];
            rows[*position as usize] = row as u32;
            *position += 1;
        }
        Self { rows, groups }
    }
}

/// Adds an empty group for each unused ordinal between the first and the last, unless that would
/// make more than `max_groups`. Consecutive ordinals take no bytes and need no search.
fn fill_gaps(groups: Vec<Group>, max_groups: usize) -> Vec<Group> {
    if groups.len() <= FEW_GROUPS {
        return groups;
    }
    let min = groups[0].ordinal;
    let max = groups[groups.len() - 1].ordinal;
    if max - min >= max_groups as u64 {
        return groups;
    }
    let mut filled: Vec<Group> = (min..=max)
        .map(|ordinal| Group { ordinal, len: 0 })
        .collect();
    for group in groups {
        filled[(group.ordinal - min) as usize].len = group.len;
    }
    filled
}

impl Block for Values {
    const TAG: Tag = Tag(*b"VALS");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        let ordinals = Ints::decode_sequence(block)?;
        let groups = Ranges::decode_sequence(block, row_count)?;
        let max_ordinals = row_count.saturating_mul(MAX_GROUPS_PER_ROW as u32);
        // The one extra group is for null.
        let groups_match = groups.count().checked_sub(1) == Some(ordinals.count());
        block.head.ensure(
            ordinals.count() <= max_ordinals && groups_match,
            "there is not one group to each value",
        )?;
        let rows = Ints::decode_sequence(block)?.with_len(row_count)?;
        Ok(Self {
            ordinals,
            groups,
            rows,
        })
    }
}
