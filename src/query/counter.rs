//! Adds up counts by ordinal.

/// An array of counts is used if it needs at most this many entries for each value that is added.
const ENTRIES_PER_ADDITION: usize = 8;

/// A value, and how many records have it.
#[derive(Clone, Copy)]
pub(super) struct ValueCount {
    pub ordinal: u64,
    /// The first row from which the value can be read. Texts that sort alike can differ by row.
    pub row: u32,
    pub count: u32,
}

/// The counts of a field's values.
#[derive(Default)]
pub(super) struct Counts {
    /// Each value once, and none with a count of 0.
    pub values: Vec<ValueCount>,
    pub null_count: u32,
}

/// Counts ordinals that lie close together in an array, and any others by sorting them.
pub(super) struct Counter {
    first_ordinal: u64,
    /// A count and a row for each ordinal from `first_ordinal` on.
    array: Vec<(u32, u32)>,
    others: Vec<ValueCount>,
    null_count: u32,
}

impl Counter {
    /// A counter for about `addition_count` additions of ordinals from a column's `extent`.
    pub fn new(extent: (u64, u64), addition_count: usize) -> Self {
        let (first_ordinal, last_index) = extent;
        let mut array = Vec::new();
        if last_index < addition_count.saturating_mul(ENTRIES_PER_ADDITION) as u64 {
            array = vec![(0, u32::MAX); last_index as usize + 1];
        }
        Self {
            first_ordinal,
            array,
            others: Vec::new(),
            null_count: 0,
        }
    }

    /// Adds `count` records that have the value of `row`. Counts wrap only in a forged pack.
    #[inline(always)]
    pub fn add(&mut self, row: u32, ordinal: Option<u64>, count: u32) {
        let Some(ordinal) = ordinal else {
            self.null_count = self.null_count.wrapping_add(count);
            return;
        };
        let index = ordinal.wrapping_sub(self.first_ordinal);
        if index < self.array.len() as u64 {
            let entry = &mut self.array[index as usize];
            *entry = (entry.0.wrapping_add(count), entry.1.min(row));
        } else {
            self.others.push(ValueCount {
                ordinal,
                row,
                count,
            });
        }
    }

    pub fn finish(self) -> Counts {
        let mut values = self.others;
        values.sort_unstable_by_key(|value| (value.ordinal, value.row));
        // `dedup_by` removes `next` when the closure returns true.
        values.dedup_by(|next, kept| {
            if next.ordinal == kept.ordinal {
                kept.count = kept.count.wrapping_add(next.count);
            }
            next.ordinal == kept.ordinal
        });
        for (index, &(count, row)) in (0..).zip(&self.array) {
            if count > 0 {
                values.push(ValueCount {
                    ordinal: self.first_ordinal.wrapping_add(index),
                    row,
                    count,
                });
            }
        }
        Counts {
            values,
            null_count: self.null_count,
        }
    }
}
