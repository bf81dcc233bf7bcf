//! Takes a lane's matching documents best first, and stops as soon as no more are wanted.

use lorepack_format::blocks::Folded;

use super::case::{lower_case, lower_case_latin};
use super::climb::Best;
use super::lane::Lane;
use super::typed::{Fit, Typed};
use crate::Result;
use crate::query::{IdSet, Rising};

/// A document's standing on its path. Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// How far it is from what was typed: by fit and accents, or for a near spelling by edits.
    pub distance: u32,
    pub length: u32,
}

impl Rank {
    fn new(fit: Fit, has_accents: bool, length: u32) -> Self {
        Self {
            distance: 2 * fit as u32 + u32::from(!has_accents),
            length,
        }
    }
}

/// Gives `best` the documents that have every word.
pub(super) fn collect(lane: &Lane<'_>, typed: &Typed, best: &mut Best<'_>) -> Result<()> {
    let mut ranker = Ranker {
        lane,
        typed,
        best,
        lowered: Vec::new(),
    };
    let Some(index) = lane.documents.index else {
        return ranker.take_matching(&[Fit::Equal, Fit::Start, Fit::WordStarts, Fit::Anywhere]);
    };
    ranker.take_starts(&index.folded)?;
    if typed.is_literal() {
        Ok(())
    } else {
        ranker.take_matching(&[Fit::WordStarts, Fit::Anywhere])
    }
}

struct Ranker<'a, 'b> {
    lane: &'a Lane<'a>,
    typed: &'a Typed,
    best: &'a mut Best<'b>,
    /// One text in lower case. It is kept for its room.
    lowered: Vec<u8>,
}

impl Ranker<'_, '_> {
    fn wants(&self, fit: Fit) -> bool {
        self.best.wants(Rank::new(fit, true, 0))
    }

    /// The first letter typed is in most texts, but a page of those that start with it is all that is needed.
    fn take_starts(&mut self, folded: &Folded) -> Result<()> {
        let (lane, typed) = (self.lane, self.typed);
        let starts = folded.starting_with(typed.folded.as_bytes())?;
        let equal = folded.leading(starts.clone(), |copy| copy.len() == typed.folded.len())?;
        // Every copy starts with a query that folds to nothing, a null's too.
        let literal = (typed.is_literal() && !typed.words.is_empty())
            .then(|| lane.matching(typed))
            .transpose()?;
        let mut written = lane.documents.written.walk();
        for (fit, part) in [
            (Fit::Equal, equal.clone()),
            (Fit::Start, equal.end..starts.end),
        ] {
            if !part.is_empty() && self.wants(fit) {
                let mut documents = Vec::new();
                folded
                    .order
                    .append_ids(part, lane.documents.count(), &mut documents)?;
                if let Some(scope) = literal.as_ref().or(lane.scope.as_deref()) {
                    documents.retain(|&document| scope.contains(document));
                }
                self.take(fit, &documents, |it| {
                    Ok(!typed.is_literal() || !lane.documents.is_null(written.get(it)?))
                })?;
            }
        }
        Ok(())
    }

    /// Takes the matching documents that have each of `fits` in turn. Those that fit better were taken before.
    fn take_matching(&mut self, fits: &[Fit]) -> Result<()> {
        /// From this many matches, the index tells those at word starts more quickly than reading them does.
        const MANY: usize = 1024;
        if !self.wants(fits[0]) {
            return Ok(());
        }
        let (lane, typed) = (self.lane, self.typed);
        let mut left = lane.matching(typed)?.into_page(0..usize::MAX);
        for &fit in fits {
            if left.is_empty() || !self.wants(fit) {
                break;
            }
            let mut copies = lane.documents.copies();
            let is_worth_narrowing = fit == Fit::WordStarts && left.len() >= MANY;
            let narrowed =
                is_worth_narrowing.then(|| lane.at_word_starts(typed, IdSet::List(left.clone())));
            if let Some(candidates) = narrowed.transpose()?.flatten() {
                self.take(fit, &candidates.to_ids(), |document| {
                    Ok(typed.fit(&copies.get(document)?) == fit)
                })?;
                continue;
            }
            let candidates = std::mem::take(&mut left);
            self.take(fit, &candidates, |document| {
                let found = typed.fit(&copies.get(document)?);
                if found > fit {
                    left.push(document);
                }
                Ok(found == fit)
            })?;
        }
        Ok(())
    }

    /// Gives `best` those of the `candidates` that have `fit`, shortest first, and reads no more than it must.
    fn take(
        &mut self,
        fit: Fit,
        candidates: &[u32],
        mut has_fit: impl FnMut(u32) -> Result<bool>,
    ) -> Result<()> {
        let documents = self.lane.documents;
        let (mut written, mut other_accents) = (documents.written.walk(), Vec::new());
        let keys = documents.with_lengths(candidates, |document, length| {
            u64::from(length) << 32 | u64::from(document)
        })?;
        for key in Rising::new(keys) {
            let (length, document) = ((key >> 32) as u32, key as u32);
            let rank = Rank::new(fit, true, length);
            if !self.best.wants(rank) {
                return Ok(());
            }
            if has_fit(document)? {
                if self.has_accents(document, written.get(document)?)? {
                    self.best.add(rank, document)?;
                } else {
                    other_accents.push((Rank::new(fit, false, length), document));
                }
            }
        }
        self.best.extend(other_accents)
    }

    /// Whether a document has every word with its accents as typed.
    #[inline]
    fn has_accents(&mut self, document: u32, written: &[u8]) -> Result<bool> {
        let (typed, documents) = (self.typed, self.lane.documents);
        if typed.is_literal() || typed.plainly_starts(written) {
            return Ok(true);
        }
        if !lower_case_latin(written, &mut self.lowered) {
            self.lowered = lower_case(&documents.shown(documents.written.text(document)?)).into();
        }
        Ok(typed.is_spelt_in(&self.lowered))
    }
}
