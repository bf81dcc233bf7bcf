//! Bounds how much is copied out of the sources.
//!
//! A small source can stand for a huge pack, since every record that inherits a value or names a
//! text gets its own copy.

use crate::files::Place;
use crate::report::Report;

/// The copies can be this many times as large as the sources.
const MAX_GROWTH: usize = 64;
/// They can be this large whatever the size of the sources.
const MIN_LIMIT: usize = 128 << 20;

#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
    is_exhausted: bool,
}

impl Budget {
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// Counts `size` bytes for the value at `place`, and tells whether they may be copied. Only the
    /// first value past the limit is reported.
    pub fn spend(&mut self, size: usize, place: Place, report: &mut Report) -> bool {
        self.spent = self.spent.saturating_add(size);
        let limit = report.files.bytes_read.saturating_mul(MAX_GROWTH);
        let limit = limit.max(MIN_LIMIT);
        if self.spent > limit && !self.is_exhausted {
            let message = format!(
                "this is past the limit of {limit} bytes of text and lists, counting each use of a \
                 text and each inherited copy; keep a large value in one record, and refer to that"
            );
            report.error(place, message);
            self.is_exhausted = true;
        }
        !self.is_exhausted
    }
}
