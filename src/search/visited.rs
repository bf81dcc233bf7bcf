//! A set of ids that grows one id at a time.

use crate::query::IdSet;

/// The length at which the list becomes a bitmap. Scanning a shorter list is quicker than
/// allocating and clearing a bitmap, and most searches stop after a few ids.
const MAX_LIST_LEN: usize = 32;

/// The ids that have been visited so far: in a list while they are few, and then in a bitmap.
pub(super) struct VisitedSet {
    /// Every id is less than this.
    universe: u32,
    /// In use while `bitmap` is empty. It is unsorted, and may hold an id twice.
    list: Vec<u32>,
    bitmap: Vec<u64>,
}

impl VisitedSet {
    /// Makes an empty set for ids below `universe`.
    pub fn new(universe: u32) -> Self {
        Self {
            universe,
            list: Vec::with_capacity(MAX_LIST_LEN),
            bitmap: Vec::new(),
        }
    }

    /// Makes a set that starts with `ids`.
    pub fn from_set(universe: u32, ids: IdSet) -> Self {
        Self {
            universe,
            list: Vec::new(),
            bitmap: ids.into_bitmap(universe),
        }
    }

    /// Adds `id`, and returns whether it is new.
    #[inline]
    pub fn insert(&mut self, id: u32) -> bool {
        if let Some(word) = self.bitmap.get_mut(id as usize / 64) {
            let bit = 1 << (id % 64);
            let is_new = *word & bit == 0;
            *word |= bit;
            return is_new;
        }
        let is_new = !self.list.contains(&id);
        self.list.push(id);
        if self.list.len() == MAX_LIST_LEN {
            let ids = IdSet::from_ids(self.universe, std::mem::take(&mut self.list));
            self.bitmap = ids.into_bitmap(self.universe);
        }
        is_new
    }

    pub fn into_set(self) -> IdSet {
        if self.bitmap.is_empty() {
            IdSet::from_ids(self.universe, self.list)
        } else {
            IdSet::Bitmap(self.bitmap)
        }
    }
}
