//! Cuts a page out of a query's rows.
//!
//! Checking a text for a substring is slow, and a page needs few rows. So when a filter is one text
//! search, its candidates are put in order first, and then tested only until the page is full.

use std::ops::Range;

use lorepack_format::Result;

use super::set::{IdSet, keep_positions};
use super::substring::TextSearch;

/// A limit can be far larger than the result, so no more rows than this are reserved in advance.
const MAX_RESERVED_ROWS: usize = 1024;

/// Rows that include every match of a filter.
pub(super) struct Candidates<'s, 'a> {
    pub rows: IdSet,
    /// The search that each row has yet to pass, or `None` if all the rows match.
    pub pending_search: Option<&'s TextSearch<'a>>,
}

impl Candidates<'_, '_> {
    /// Candidates that are all known to match.
    pub fn exact(rows: IdSet) -> Self {
        Self {
            rows,
            pending_search: None,
        }
    }

    /// The matches at `positions` in key order, which is the order of their row numbers.
    pub fn page_in_key_order(self, positions: Range<usize>) -> Result<Vec<u32>> {
        if self.pending_search.is_none() {
            return Ok(self.rows.into_page(positions));
        }
        let mut collector = page_collector(positions.end, self.pending_search);
        collector.offer(self.rows.iter())?;
        Ok(collector.into_page(positions))
    }
}

/// Is offered candidates in their final order, and keeps the first that match.
pub(super) struct PageCollector<F> {
    rows: Vec<u32>,
    /// How many rows to keep, including those that the offset skips.
    wanted: usize,
    /// Tells whether a candidate matches. `None` means that they all do.
    matcher: Option<F>,
}

/// A collector of the first `wanted` rows that pass `pending_search`.
pub(super) fn page_collector(
    wanted: usize,
    pending_search: Option<&TextSearch<'_>>,
) -> PageCollector<impl FnMut(u32) -> Result<bool>> {
    PageCollector {
        rows: Vec::with_capacity(wanted.min(MAX_RESERVED_ROWS)),
        wanted,
        matcher: pending_search.map(TextSearch::matcher),
    }
}

impl<F: FnMut(u32) -> Result<bool>> PageCollector<F> {
    pub fn is_full(&self) -> bool {
        self.rows.len() == self.wanted
    }

    /// Takes no more from `candidates` than it needs, since producing one can cost a sort.
    #[inline]
    pub fn offer(&mut self, mut candidates: impl Iterator<Item = u32>) -> Result<()> {
        while !self.is_full() {
            let Some(row) = candidates.next() else {
                break;
            };
            let is_match = match &mut self.matcher {
                Some(matcher) => matcher(row)?,
                None => true,
            };
            if is_match {
                self.rows.push(row);
            }
        }
        Ok(())
    }

    pub fn into_page(self, positions: Range<usize>) -> Vec<u32> {
        keep_positions(self.rows, positions)
    }
}
