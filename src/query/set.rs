//! Sets of row numbers: a sorted list when they are few, and a bitmap when they are many.

use std::borrow::Cow;
use std::convert::Infallible;
use std::ops::Range;
use std::result;

use lorepack_format::{Ints, PostingList, Result};

use super::bitmap::{self, clear_spare_bits, take_lowest_bit};

/// Below one id in this many, sorting a list is quicker than clearing and reading a bitmap.
const DENSITY: usize = 512;
/// Short lists are decoded together up to this many ids, so that setting their bits is one loop.
const BATCH: usize = 2048;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum IdSet {
    /// Rising strictly.
    List(Vec<u32>),
    /// No bit past the universe is set.
    Bitmap(Vec<u64>),
}

impl IdSet {
    pub const EMPTY: Self = Self::List(Vec::new());

    pub fn all(universe: u32) -> Self {
        let mut words = vec![u64::MAX; universe.div_ceil(64) as usize];
        clear_spare_bits(&mut words, universe);
        Self::Bitmap(words)
    }

    /// The ids that are in any of `lists`.
    pub fn from_postings(universe: u32, lists: &[PostingList<'_>]) -> Result<Self> {
        let total = lists
            .iter()
            .map(|list| list.count() as usize)
            .fold(0, usize::saturating_add);
        let is_gaps = |list: &PostingList<'_>| list.bitmap().is_none();
        if (lists.len() == 1 || total <= universe as usize / DENSITY) && lists.iter().all(is_gaps) {
            let mut ids = Vec::with_capacity(total);
            lists.iter().try_for_each(|list| list.append_to(&mut ids))?;
            return Ok(if lists.len() == 1 {
                Self::List(ids)
            } else {
                Self::sorted(ids)
            });
        }
        let (mut words, mut batch) = (
            bitmap::empty(universe),
            Vec::with_capacity(total.min(BATCH)),
        );
        for list in lists {
            match list.bitmap() {
                Some(bytes) => bitmap::insert_stored(&mut words, bytes, universe),
                None => list.append_to(&mut batch)?,
            }
            if batch.len() >= BATCH {
                batch
                    .drain(..)
                    .for_each(|id| bitmap::insert(&mut words, id));
            }
        }
        batch
            .into_iter()
            .for_each(|id| bitmap::insert(&mut words, id));
        Ok(Self::Bitmap(words))
    }

    /// The ids in disjoint `parts` of an array that lists every id once.
    pub fn from_parts(array: &Ints, parts: &[Range<u32>]) -> Result<Self> {
        Ok(Self::from_ids(array.count(), ids_in_parts(array, parts)?))
    }

    /// From ids below `universe`, in any order and with repeats.
    pub fn from_ids(universe: u32, ids: Vec<u32>) -> Self {
        if ids.len() <= universe as usize / DENSITY
            || (ids.len() <= universe as usize / 64 && ids.is_sorted())
        {
            return Self::sorted(ids);
        }
        Self::Bitmap(bitmap::of(universe, &ids))
    }

    fn sorted(mut ids: Vec<u32>) -> Self {
        ids.sort_unstable();
        ids.dedup();
        Self::List(ids)
    }

    pub fn into_bitmap(self, universe: u32) -> Vec<u64> {
        match self {
            Self::Bitmap(words) => words,
            Self::List(ids) => bitmap::of(universe, &ids),
        }
    }

    /// The ids, in rising order.
    pub fn to_ids(&self) -> Cow<'_, [u32]> {
        match self {
            Self::List(ids) => ids.into(),
            Self::Bitmap(words) => bitmap::to_ids(words).into(),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::List(ids) => ids.len(),
            Self::Bitmap(words) => bitmap::count(words),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        match self {
            Self::List(ids) => ids.binary_search(&id).is_ok(),
            Self::Bitmap(words) => bitmap::contains(words, id),
        }
    }

    /// The ids, in rising order.
    #[inline]
    pub fn iter(&self) -> Ids<'_> {
        match self {
            Self::List(ids) => Ids {
                listed: ids.iter(),
                words: [].iter(),
                word: 0,
                next_base: 0,
            },
            Self::Bitmap(words) => Ids {
                listed: [].iter(),
                words: words.iter(),
                word: 0,
                next_base: 0,
            },
        }
    }

    /// The ids at `positions` in rising order, as far as there are any.
    pub fn into_page(self, positions: Range<usize>) -> Vec<u32> {
        match self {
            Self::List(ids) => page_of(ids, positions),
            // From one id a word, taking them all in bulk is quicker than stopping early.
            Self::Bitmap(words) if positions.end >= words.len() => {
                page_of(bitmap::to_ids(&words), positions)
            }
            bitmap => bitmap
                .iter()
                .take(positions.end)
                .skip(positions.start)
                .collect(),
        }
    }

    #[inline]
    pub fn filter(&self, keep: impl FnMut(u32) -> Result<bool>) -> Result<Self> {
        try_compact(self.to_ids().into_owned(), keep).map(Self::List)
    }

    pub fn intersection(self, other: &Self) -> Self {
        match (self, other) {
            (Self::Bitmap(mut words), Self::Bitmap(others)) => {
                words
                    .iter_mut()
                    .zip(others)
                    .for_each(|(word, other)| *word &= other);
                Self::Bitmap(words)
            }
            (bitmap @ Self::Bitmap(_), Self::List(ids)) => {
                Self::List(ids.clone()).intersection(&bitmap)
            }
            (Self::List(ids), Self::List(others)) if others.len() < ids.len() => {
                Self::List(retain(others.clone(), &Self::List(ids), true))
            }
            (Self::List(ids), _) => Self::List(retain(ids, other, true)),
        }
    }

    /// The ids in either, which are below `universe`.
    pub fn union(self, other: Self, universe: u32) -> Self {
        match (self, other) {
            (set, Self::List(ids)) | (Self::List(ids), set) if ids.is_empty() => set,
            (Self::List(mut ids), Self::List(others)) => {
                ids.extend(others);
                Self::from_ids(universe, ids)
            }
            (Self::Bitmap(mut words), Self::List(ids))
            | (Self::List(ids), Self::Bitmap(mut words)) => {
                ids.into_iter()
                    .for_each(|id| bitmap::insert(&mut words, id));
                Self::Bitmap(words)
            }
            (Self::Bitmap(mut words), Self::Bitmap(others)) => {
                words
                    .iter_mut()
                    .zip(others)
                    .for_each(|(word, other)| *word |= other);
                Self::Bitmap(words)
            }
        }
    }

    pub fn difference(self, other: &Self) -> Self {
        match (self, other) {
            (Self::Bitmap(mut words), Self::Bitmap(others)) => {
                words
                    .iter_mut()
                    .zip(others)
                    .for_each(|(word, other)| *word &= !other);
                Self::Bitmap(words)
            }
            (Self::Bitmap(mut words), Self::List(ids)) => {
                ids.iter()
                    .for_each(|id| words[*id as usize / 64] &= !(1 << (id % 64)));
                Self::Bitmap(words)
            }
            (Self::List(ids), _) => Self::List(retain(ids, other, false)),
        }
    }
}

pub(super) fn page_of(mut ids: Vec<u32>, positions: Range<usize>) -> Vec<u32> {
    ids.truncate(positions.end);
    if positions.start > 0 {
        ids.drain(..positions.start.min(ids.len()));
    }
    ids
}

/// The ids in disjoint `parts` of an array that lists every id once, as they stand.
#[inline]
pub(super) fn ids_in_parts(array: &Ints, parts: &[Range<u32>]) -> Result<Vec<u32>> {
    let total = parts.iter().map(Range::len).fold(0, usize::saturating_add);
    if total > array.count() as usize {
        return Err(array.malformed("ranges overlap"));
    }
    let mut ids = Vec::with_capacity(total);
    parts
        .iter()
        .try_for_each(|part| array.append_ids(part.clone(), array.count(), &mut ids))?;
    Ok(ids)
}

/// Those of `ids` for which being in `other` equals `wanted`.
fn retain(ids: Vec<u32>, other: &IdSet, wanted: bool) -> Vec<u32> {
    /// Comparing an id with this many at once is quicker than finding its place among them.
    const WINDOW: usize = 16;
    match other {
        IdSet::Bitmap(words) => compact(ids, |id| bitmap::contains(words, id) == wanted),
        IdSet::List(others) if others.len() > 8 * WINDOW * ids.len() => {
            compact(ids, |id| other.contains(id) == wanted)
        }
        IdSet::List(others) => {
            let mut rest = others.as_slice();
            compact(ids, |id| {
                while rest.get(WINDOW).is_some_and(|&next| next <= id) {
                    rest = &rest[WINDOW..];
                }
                let has = |window: &[u32; WINDOW]| {
                    window.iter().fold(false, |has, &other| has | (other == id))
                };
                rest.first_chunk().map_or_else(|| rest.contains(&id), has) == wanted
            })
        }
    }
}

/// `Vec::retain`, with no branch on what is kept.
#[inline]
fn try_compact<E>(
    mut ids: Vec<u32>,
    mut keep: impl FnMut(u32) -> result::Result<bool, E>,
) -> result::Result<Vec<u32>, E> {
    let mut len = 0;
    for at in 0..ids.len() {
        ids[len] = ids[at];
        len += usize::from(keep(ids[at])?);
    }
    ids.truncate(len);
    Ok(ids)
}

#[inline]
fn compact(ids: Vec<u32>, mut keep: impl FnMut(u32) -> bool) -> Vec<u32> {
    let Ok(kept) = try_compact::<Infallible>(ids, |id| Ok(keep(id)));
    kept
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
            let Some(word) = self.words.next() else {
                return self.listed.next().copied();
            };
            (self.word, self.next_base) = (*word, self.next_base + 64);
        }
        Some(self.next_base - 64 + take_lowest_bit(&mut self.word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIVERSE: u32 = 1000;

    fn both_forms(step: usize) -> [IdSet; 2] {
        let list = IdSet::sorted(
            (0..UNIVERSE)
                .rev()
                .step_by(step)
                .flat_map(|id| [id, id])
                .collect(),
        );
        [list.clone(), IdSet::Bitmap(list.into_bitmap(UNIVERSE))]
    }

    #[test]
    fn lists_and_bitmaps_give_the_same_answers() {
        for (a_step, b_step) in [(2, 3), (1, 70), (70, 1), (999, 2)] {
            let is_in = |step: usize, id: &u32| (UNIVERSE - 1 - id) as usize % step == 0;
            let (shared, apart): (Vec<u32>, Vec<u32>) = (0..UNIVERSE)
                .filter(|id| is_in(a_step, id))
                .partition(|id| is_in(b_step, id));
            for a in both_forms(a_step) {
                for b in both_forms(b_step) {
                    assert_eq!(a.clone().intersection(&b).into_page(0..usize::MAX), shared);
                    assert_eq!(
                        a.clone().union(b.clone(), UNIVERSE).len(),
                        apart.len() + b.len()
                    );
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
            assert!(set.into_page(7..9).is_empty());
        }
        assert_eq!(
            [0, 64, 65].map(|universe| IdSet::all(universe).len()),
            [0, 64, 65]
        );
    }
}
