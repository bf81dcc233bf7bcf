//! Incremental sorting, for a caller that does not know how many items it will need.
//!
//! Whenever the sorted items run out, quickselect moves the smallest of the remaining items to the
//! front, and only that batch is sorted.
//!
//! Invariant: `items[..sorted]` is in its final order, and no later item is smaller.
//!
//! Cost: each batch takes one pass over the remaining items and makes the sorted part eight times
//! as long. So taking `k` of `n` items costs O(n log k), with few passes in practice.
//!
//! ```text
//! With a first batch of 2:  [5 1 4 2 3]
//! the first `next` gives 1: [1 2|5 4 3]
//! the third `next` gives 3: [1 2 3 4 5]
//! ```

/// Enough for a usual page of results, with a few to spare for candidates that do not match.
const FIRST_BATCH: usize = 28;
/// Each later batch is this many times as long as all the earlier ones together.
const GROWTH: usize = 7;

/// Yields items in ascending order, and sorts them only as they are needed.
pub(crate) struct LazySorted<T> {
    items: Vec<T>,
    /// How many items have been yielded.
    taken: usize,
    /// How many items are in their final place.
    sorted: usize,
}

impl<T: Ord + Copy> LazySorted<T> {
    pub fn new(items: Vec<T>) -> Self {
        Self {
            items,
            taken: 0,
            sorted: 0,
        }
    }

    #[inline]
    fn sort_next_batch(&mut self) {
        let unsorted = &mut self.items[self.sorted..];
        let full_batch = self.sorted.saturating_mul(GROWTH).max(FIRST_BATCH);
        let batch = full_batch.min(unsorted.len());
        if batch < unsorted.len() {
            unsorted.select_nth_unstable(batch);
        }
        unsorted[..batch].sort_unstable();
        self.sorted += batch;
    }
}

impl<T: Ord + Copy> Iterator for LazySorted<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        if self.taken == self.sorted {
            self.sort_next_batch();
        }
        let item = *self.items.get(self.taken)?;
        self.taken += 1;
        Some(item)
    }
}
