/// Gives items in rising order, and sorts only as many as are taken, give or take a factor.
pub(crate) struct Rising<T> {
    items: Vec<T>,
    taken: usize,
    sorted: usize,
}

impl<T: Ord + Copy> Rising<T> {
    const FIRST_BATCH: usize = 28;

    pub fn new(items: Vec<T>) -> Self {
        Self {
            items,
            taken: 0,
            sorted: 0,
        }
    }
}

impl<T: Ord + Copy> Iterator for Rising<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        if self.taken == self.sorted {
            let rest = &mut self.items[self.sorted..];
            let batch = self
                .sorted
                .saturating_mul(7)
                .max(Self::FIRST_BATCH)
                .min(rest.len());
            if batch < rest.len() {
                rest.select_nth_unstable(batch);
            }
            rest[..batch].sort_unstable();
            self.sorted += batch;
        }
        let item = self.items.get(self.taken).copied()?;
        self.taken += 1;
        Some(item)
    }
}
