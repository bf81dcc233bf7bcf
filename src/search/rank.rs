//! Takes a lane's matching documents best first, and stops as soon as no more are wanted.

use std::cell::OnceCell;

use super::climb::Best;
use super::lane::Lane;
use super::typed::{Fit, Typed, lower_case};
use crate::Result;
use crate::query::IdSet;

/// A document's standing on its path. Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// How far it is from what was typed: by fit and accents, or for a near spelling by edits.
    pub distance: u32,
    pub length: u32,
}

impl Rank {
    fn new(fit: Fit, has_accents: bool, length: u32) -> Self {
        Self { distance: 2 * fit as u32 + u32::from(!has_accents), length }
    }
}

/// Gives `best` the documents that have every word.
pub(super) fn collect(lane: &Lane<'_>, typed: &Typed, best: &mut Best<'_>) -> Result<()> {
    let (documents, matching, mut lowered) = (lane.documents, OnceCell::new(), String::new());
    for fit in [Fit::Equal, Fit::Start, Fit::WordStarts, Fit::Anywhere] {
        if !best.wants(Rank::new(fit, true, 0)) {
            break;
        }
        let (mut copies, mut written, mut other_accents) = (documents.copies(), documents.written.walk(), Vec::new());
        for key in Rising::new(candidates(lane, typed, fit, &matching)?) {
            let (length, document) = ((key >> 32) as u32, key as u32);
            let rank = Rank::new(fit, true, length);
            if !best.wants(rank) {
                return Ok(());
            }
            if typed.fit(&copies.get(document)?) == fit {
                lowered = lower_case(&documents.shown(written.text(document)?), lowered);
                if typed.has_accents(&lowered) {
                    best.add(rank, document)?;
                } else {
                    other_accents.push((Rank::new(fit, false, length), document));
                }
            }
        }
        best.extend(other_accents)?;
    }
    Ok(())
}

/// Matching documents, among which are all that have `fit`, each below its length in one number.
fn candidates(lane: &Lane<'_>, typed: &Typed, fit: Fit, matching: &OnceCell<IdSet>) -> Result<Vec<u64>> {
    let (documents, query) = (lane.documents, typed.folded.as_bytes());
    let mut ids = Vec::new();
    match (documents.index.filter(|_| !typed.is_literal()), fit) {
        // The first letter typed is in most texts, but a page of those that start with it is all that is needed.
        (Some(index), Fit::Equal | Fit::Start) => {
            let part =
                if fit == Fit::Equal { index.folded.equal_to(query)? } else { index.folded.starting_with(query)? };
            let is_in_scope = |document: &u32| lane.scope.as_ref().is_none_or(|scope| scope.contains(*document));
            ids.reserve(part.len());
            index.folded.order.for_each_id(part, documents.count(), |it| ids.extend(Some(it).filter(is_in_scope)))?;
        }
        _ => {
            if matching.get().is_none() {
                let _ = matching.set(lane.matching(typed)?);
            }
            ids.extend(matching.get().into_iter().flat_map(IdSet::iter));
        }
    }
    ids.into_iter().map(|document| Ok(u64::from(documents.length(document)?) << 32 | u64::from(document))).collect()
}

/// Gives items in rising order, and sorts only as many as are taken, give or take a factor.
pub(super) struct Rising<T> {
    items: Vec<T>,
    taken: usize,
    sorted: usize,
}

impl<T: Ord + Copy> Rising<T> {
    const FIRST_BATCH: usize = 48;

    pub fn new(items: Vec<T>) -> Self {
        Self { items, taken: 0, sorted: 0 }
    }
}

impl<T: Ord + Copy> Iterator for Rising<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        if self.taken == self.sorted {
            let rest = &mut self.items[self.sorted..];
            let batch = self.sorted.saturating_mul(7).max(Self::FIRST_BATCH).min(rest.len());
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
