use crate::query::IdSet;

/// Looking through this many ids is quicker than clearing a bitmap.
const LISTED: usize = 32;

/// The ids below a universe that have been met so far: in a list while they are few, and then in a bitmap.
pub(super) struct Seen {
    universe: u32,
    listed: Vec<u32>,
    bitmap: Vec<u64>,
}

impl Seen {
    pub fn new(universe: u32) -> Self {
        Self {
            universe,
            listed: Vec::with_capacity(LISTED),
            bitmap: Vec::new(),
        }
    }

    pub fn of(universe: u32, ids: IdSet) -> Self {
        Self {
            universe,
            listed: Vec::new(),
            bitmap: ids.into_bitmap(universe),
        }
    }

    /// Notes `id`, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, id: u32) -> bool {
        if let Some(word) = self.bitmap.get_mut(id as usize / 64) {
            let bit = 1 << (id % 64);
            return std::mem::replace(word, *word | bit) & bit == 0;
        }
        let is_new = !self.listed.contains(&id);
        self.listed.push(id);
        if self.listed.len() == LISTED {
            *self = Self::of(
                self.universe,
                IdSet::from_ids(self.universe, std::mem::take(&mut self.listed)),
            );
        }
        is_new
    }

    pub fn finish(self) -> IdSet {
        if self.bitmap.is_empty() {
            IdSet::from_ids(self.universe, self.listed)
        } else {
            IdSet::Bitmap(self.bitmap)
        }
    }
}
