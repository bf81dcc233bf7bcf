//! Sets of row numbers: a sorted list when they are few, and a bitmap when they are many.

use std::ops::Range;

use lorepack_format::{Ints, PostingList, Result};

/// Below one id in this many, sorting a list is quicker than clearing and reading a bitmap.
const DENSITY: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum IdSet {
    /// Rising strictly.
    List(Vec<u32>),
    /// No bit past the universe is set.
    Bitmap(Vec<u64>),
}

impl IdSet {
    pub fn all(universe: u32) -> Self {
        let mut words = vec![u64::MAX; universe.div_ceil(64) as usize];
        clear_spare_bits(&mut words, universe);
        Self::Bitmap(words)
    }

    /// The ids that are in any of `lists`.
    pub fn from_postings(universe: u32, lists: &[PostingList<'_>]) -> Result<Self> {
        let mut ids = match lists {
            [list] if list.bitmap().is_none() => {
                let mut ids = Vec::with_capacity(list.count() as usize);
                list.for_each(|id| ids.push(id))?;
                return Ok(Self::List(ids));
            }
            _ => Gather::new(universe, lists.iter().map(|list| list.count() as usize).fold(0, usize::saturating_add)),
        };
        lists.iter().try_for_each(|list| ids.insert_postings(list))?;
        Ok(ids.finish())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::List(ids) => ids.len(),
            Self::Bitmap(words) => words.iter().map(|word| word.count_ones() as usize).sum(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        match self {
            Self::List(ids) => ids.binary_search(&id).is_ok(),
            Self::Bitmap(words) => words.get(id as usize / 64).is_some_and(|word| word >> (id % 64) & 1 == 1),
        }
    }

    /// The ids, in rising order.
    #[inline]
    pub fn iter(&self) -> Ids<'_> {
        match self {
            Self::List(ids) => Ids { listed: ids.iter(), words: [].iter(), word: 0, next_base: 0 },
            Self::Bitmap(words) => Ids { listed: [].iter(), words: words.iter(), word: 0, next_base: 0 },
        }
    }

    /// The ids at `positions` in rising order, as far as there are any.
    pub fn into_page(self, positions: Range<usize>) -> Vec<u32> {
        let words = match self {
            Self::List(mut ids) => {
                ids.truncate(positions.end);
                ids.drain(..positions.start.min(ids.len()));
                return ids;
            }
            Self::Bitmap(ref words) if positions.start == 0 && positions.end >= 64 * words.len() => words,
            Self::Bitmap(_) => return self.iter().take(positions.end).skip(positions.start).collect(),
        };
        let mut ids = Vec::with_capacity(self.len());
        for (base, &(mut word)) in (0..).step_by(64).zip(words) {
            // A counted run lets `extend` skip its check for room on every id.
            ids.extend((0..word.count_ones()).map(|_| base + take_lowest_bit(&mut word)));
        }
        ids
    }

    #[inline]
    pub fn filter(&self, mut keep: impl FnMut(u32) -> Result<bool>) -> Result<Self> {
        let mut kept = Vec::new();
        for id in self.iter() {
            if keep(id)? {
                kept.push(id);
            }
        }
        Ok(Self::List(kept))
    }

    pub fn intersection(self, other: &Self) -> Self {
        match (self, other) {
            (Self::Bitmap(mut words), Self::Bitmap(others)) => {
                words.iter_mut().zip(others).for_each(|(word, other)| *word &= other);
                Self::Bitmap(words)
            }
            (bitmap @ Self::Bitmap(_), Self::List(ids)) => Self::List(ids.clone()).intersection(&bitmap),
            (Self::List(ids), _) => Self::List(retain(ids, other, true)),
        }
    }

    pub fn difference(self, other: &Self) -> Self {
        match (self, other) {
            (Self::Bitmap(mut words), Self::Bitmap(others)) => {
                words.iter_mut().zip(others).for_each(|(word, other)| *word &= !other);
                Self::Bitmap(words)
            }
            (Self::Bitmap(mut words), Self::List(ids)) => {
                ids.iter().for_each(|id| words[*id as usize / 64] &= !(1 << (id % 64)));
                Self::Bitmap(words)
            }
            (Self::List(ids), _) => Self::List(retain(ids, other, false)),
        }
    }
}

/// Those of `ids` for which being in `other` equals `wanted`.
fn retain(mut ids: Vec<u32>, other: &IdSet, wanted: bool) -> Vec<u32> {
    match other {
        IdSet::List(others) if others.len() < 16 * ids.len() => {
            let mut others = others.iter().peekable();
            ids.retain(|id| {
                while others.next_if(|other| *other < id).is_some() {}
                (others.peek() == Some(&id)) == wanted
            });
        }
        _ => ids.retain(|&id| other.contains(id) == wanted),
    }
    ids
}

#[inline]
fn take_lowest_bit(word: &mut u64) -> u32 {
    let bit = word.trailing_zeros();
    *word &= word.wrapping_sub(1);
    bit
}

fn clear_spare_bits(words: &mut [u64], universe: u32) {
    if let Some(last) = words.get_mut(universe as usize / 64) {
        *last &= (1 << (universe % 64)) - 1;
    }
}

/// One of the two sources is always empty.
pub(crate) struct Ids<'a> {
    listed: std::slice::Iter<'a, u32>,
    words: std::slice::Iter<'a, u64>,
    word: u64,
    next_base: u32,
}

impl Iterator for Ids<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        while self.word == 0 {
            let Some(word) = self.words.next() else { return self.listed.next().copied() };
            (self.word, self.next_base) = (*word, self.next_base + 64);
        }
        Some(self.next_base - 64 + take_lowest_bit(&mut self.word))
    }
}

/// Collects ids below its universe, in any order and with repeats.
pub(crate) struct Gather {
    universe: u32,
    /// A list is not sorted until the end.
    ids: IdSet,
}

impl Gather {
    pub fn new(universe: u32, expected: usize) -> Self {
        if expected > universe as usize / DENSITY {
            return Self::dense(universe);
        }
        Self { universe, ids: IdSet::List(Vec::with_capacity(expected)) }
    }

    /// For ids that will come in order, however many.
    pub fn sparse() -> Self {
        Self::new(u32::MAX, 0)
    }

    pub fn dense(universe: u32) -> Self {
        Self { universe, ids: IdSet::Bitmap(vec![0; universe.div_ceil(64) as usize]) }
    }

    /// The ids in disjoint `parts` of an array that lists every id once.
    pub fn from_parts(ids: &Ints, parts: &[Range<u32>]) -> Result<IdSet> {
        let (universe, total) = (ids.count(), parts.iter().map(Range::len).fold(0, usize::saturating_add));
        if total > universe as usize {
            return Err(ids.malformed("ranges overlap"));
        }
        let mut set = Self::new(universe, total);
        parts.iter().try_for_each(|part| ids.for_each_id(part.clone(), universe, |id| set.insert(id)))?;
        Ok(set.finish())
    }

    #[inline]
    pub fn insert(&mut self, id: u32) {
        match &mut self.ids {
            IdSet::List(ids) => ids.push(id),
            IdSet::Bitmap(words) => words[id as usize / 64] |= 1 << (id % 64),
        }
    }

    pub fn insert_set(&mut self, set: &IdSet) {
        match (&mut self.ids, set) {
            (IdSet::Bitmap(words), IdSet::Bitmap(others)) => {
                words.iter_mut().zip(others).for_each(|(word, other)| *word |= other);
            }
            _ => set.iter().for_each(|id| self.insert(id)),
        }
    }

    fn insert_postings(&mut self, list: &PostingList<'_>) -> Result<()> {
        match (&mut self.ids, list.bitmap()) {
            (IdSet::Bitmap(words), Some(bytes)) => {
                let as_word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
                let whole = bytes.chunks_exact(8);
                if let Some(last) = words.get_mut(whole.len()) {
                    *last |= as_word(whole.remainder());
                }
                for (word, bytes) in words.iter_mut().zip(whole) {
                    *word |= u64::from_le_bytes(bytes.try_into().expect("chunks are eight bytes long"));
                }
                clear_spare_bits(words, self.universe);
                Ok(())
            }
            (IdSet::Bitmap(words), None) => list.for_each(|id| words[id as usize / 64] |= 1 << (id % 64)),
            (IdSet::List(ids), _) => list.for_each(|id| ids.push(id)),
        }
    }

    pub fn finish(mut self) -> IdSet {
        if let IdSet::List(ids) = &mut self.ids {
            ids.sort_unstable();
            ids.dedup();
        }
        self.ids
    }
}

/// The ids below a universe that have been met so far.
pub(crate) struct Seen(Gather);

impl Seen {
    /// Looking through this many ids is quicker than clearing a bitmap.
    const LISTED: usize = 32;

    pub fn new(universe: u32) -> Self {
        Self(Gather { universe, ids: IdSet::List(Vec::with_capacity(Self::LISTED)) })
    }

    pub fn of(universe: u32, ids: &IdSet) -> Self {
        let mut seen = Gather::dense(universe);
        seen.insert_set(ids);
        Self(seen)
    }

    /// Notes `id`, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, id: u32) -> bool {
        let is_new = match &self.0.ids {
            IdSet::List(ids) if ids.len() == Self::LISTED => {
                *self = Self::of(self.0.universe, &self.0.ids);
                !self.0.ids.contains(id)
            }
            IdSet::List(ids) => !ids.contains(&id),
            bitmap => !bitmap.contains(id),
        };
        if is_new {
            self.0.insert(id);
        }
        is_new
    }

    pub fn finish(self) -> IdSet {
        self.0.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIVERSE: u32 = 1000;

    fn both_forms(step: usize) -> [IdSet; 2] {
        [Gather::sparse(), Gather::dense(UNIVERSE)].map(|mut set| {
            (0..UNIVERSE).rev().step_by(step).flat_map(|id| [id, id]).for_each(|id| set.insert(id));
            set.finish()
        })
    }

    #[test]
    fn lists_and_bitmaps_give_the_same_answers() {
        for (a_step, b_step) in [(2, 3), (1, 70), (70, 1), (999, 2)] {
            let is_in = |step: usize, id: &u32| (UNIVERSE - 1 - id) as usize % step == 0;
            let (shared, apart): (Vec<u32>, Vec<u32>) =
                (0..UNIVERSE).filter(|id| is_in(a_step, id)).partition(|id| is_in(b_step, id));
            for a in both_forms(a_step) {
                for b in both_forms(b_step) {
                    assert_eq!(a.clone().intersection(&b).into_page(0..usize::MAX), shared);
                    assert_eq!(a.clone().difference(&b).into_page(0..usize::MAX), apart);
                }
            }
        }
    }

    #[test]
    fn pages_stop_at_the_end() {
        for set in both_forms(333) {
            assert_eq!(set.clone().into_page(1..3), [333, 666]);
            assert_eq!(set.clone().into_page(3..9), [999]);
            assert_eq!(set.into_page(7..9), []);
        }
        assert_eq!([0, 64, 65].map(|universe| IdSet::all(universe).len()), [0, 64, 65]);
    }
}
