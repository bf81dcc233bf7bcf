//! Ranks the documents of one search path, by top-k with early termination.
//!
//! A query of one letter matches most texts, but a page shows only `k` hits. So the matches are not
//! all scored and sorted. They are produced best first, until the [`TopKCollector`] has enough.
//!
//! Hits are compared by three things in turn, of which a [`Rank`] packs the first two into its
//! `distance`. The index gives the length, and the two best kinds, without reading a text.
//!
//! 1. **The [`MatchKind`].** Each kind is a tier, and tiers are searched one after the other. The
//!    index lists the folded texts in sorted order, so a binary search finds the first two tiers:
//!    those that equal the query, and those that start with it. The substring search for the other
//!    two tiers runs only if these do not fill the page.
//! 2. **Whether the text has the query's accents.** This needs the text. One that has other accents
//!    is set aside until the end of its tier.
//! 3. **The length.** The index stores it, so a tier is sorted by length unread, and lazily.
//!
//! **Invariant:** the collector gets documents in ascending order of rank, and then of number. So
//! when it turns one down, no later document can be on the page.
//!
//! **Cost:** each tier that is entered costs time in proportion to its candidates, to list them
//! with their lengths. Texts are read only until `k` records are found, which usually takes about
//! `k` of them. At worst, when few have the query's accents, every match is read. Without an index,
//! every text is folded and scanned.
//!
//! ```text
//! query "amber", k = 2
//! Equal     "Amber"                                    taken
//! Prefix    "Amber Ring", "Amber-Glazed Shield"        the shorter is taken, the other is not read
//! the rest  "Shard of Amber", "Chamber Key"            never looked for
//! ```

use std::ops::Range;

use lorepack_format::blocks::Folded;

use super::case::{lower_case, lower_case_latin};
use super::parsed_query::{MatchKind, ParsedQuery};
use super::path_searcher::PathSearcher;
use super::top_k::TopKCollector;
use crate::Result;
use crate::query::{IdSet, LazySorted};

/// From this many candidates on, the word index finds those that match at word starts more quickly
/// than reading them does.
const WORD_INDEX_THRESHOLD: usize = 1024;

/// How well a document answers the query, among those of one search path. Less is better, and the
/// fields are compared in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// How far the text is from the query. For an exact match this is its kind and then its
    /// accents, and for a fuzzy match the cost of its typos. A page never mixes the two.
    pub distance: u32,
    /// The number of code points in the original text.
    pub length: u32,
}

impl Rank {
    fn with_same_accents(kind: MatchKind, length: u32) -> Self {
        Self {
            distance: 2 * kind as u32,
            length,
        }
    }

    /// This comes after every text of its kind that has the same accents, and before the next kind.
    fn with_other_accents(kind: MatchKind, length: u32) -> Self {
        Self {
            distance: 2 * kind as u32 + 1,
            length,
        }
    }
}

/// Gives `collector` the documents that match `query`, best first, until it has enough.
pub(super) fn collect_matches(
    searcher: &PathSearcher<'_>,
    query: &ParsedQuery,
    collector: &mut TopKCollector<'_>,
) -> Result<()> {
    let mut ranker = Ranker {
        searcher,
        query,
        collector,
        lowered: Vec::new(),
    };
    let Some(index) = searcher.documents.index else {
        return ranker.collect_by_substring_search(&MatchKind::ALL);
    };
    ranker.collect_by_prefix_search(&index.folded)?;
    // A literal query folds to nothing, so the prefix search has already covered every document.
    if query.is_literal() {
        return Ok(());
    }
    ranker.collect_by_substring_search(&[MatchKind::WordStarts, MatchKind::Anywhere])
}

struct Ranker<'a, 'b> {
    searcher: &'a PathSearcher<'a>,
    query: &'a ParsedQuery,
    collector: &'a mut TopKCollector<'b>,
    /// Scratch buffer for one text in lower case, reused to avoid allocating.
    lowered: Vec<u8>,
}

impl Ranker<'_, '_> {
    /// Whether the best possible document of this kind could still be on the page.
    fn is_tier_competitive(&self, kind: MatchKind) -> bool {
        let best_possible = Rank::with_same_accents(kind, 0);
        self.collector.is_competitive(best_possible)
    }

    /// Collects the tiers `Equal` and `Prefix`, which are neighbours among the sorted folded texts.
    fn collect_by_prefix_search(&mut self, folded: &Folded) -> Result<()> {
        let searcher = self.searcher;
        let query = self.query;

        // Of the texts that start with the query, those that equal it sort first.
        let prefixed = folded.starting_with(query.folded.as_bytes())?;
        let equal = folded.leading(prefixed.clone(), |text| text.len() == query.folded.len())?;
        let longer = equal.end..prefixed.end;

        // Every text starts with a query that folds to nothing, so its words are sought separately.
        let mut literal_matches = None;
        if query.is_literal() && !query.words.is_empty() {
            literal_matches = Some(searcher.matching(query)?);
        }
        let allowed = literal_matches.as_ref().or(searcher.allowed_documents());

        self.collect_sorted_range(MatchKind::Equal, folded, equal, allowed)?;
        self.collect_sorted_range(MatchKind::Prefix, folded, longer, allowed)
    }

    /// Collects one tier: the `allowed` documents at `positions` among the sorted folded texts.
    fn collect_sorted_range(
        &mut self,
        kind: MatchKind,
        folded: &Folded,
        positions: Range<u32>,
        allowed: Option<&IdSet>,
    ) -> Result<()> {
        if positions.is_empty() || !self.is_tier_competitive(kind) {
            return Ok(());
        }
        let documents = self.searcher.documents;
        let mut candidates = Vec::new();
        folded
            .order
            .append_ids(positions, documents.count(), &mut candidates)?;
        if let Some(allowed) = allowed {
            candidates.retain(|&document| allowed.contains(document));
        }

        // A null is stored as an empty text, so only a query that folds to nothing can find one.
        let may_be_null = self.query.is_literal();
        let mut originals = documents.originals.walk();
        self.collect_tier(kind, &candidates, |document| {
            let is_null = may_be_null && documents.is_null(originals.get(document)?);
            Ok(!is_null)
        })
    }

    /// Finds all the matching documents, and collects the tiers `kinds` from them in turn. Any
    /// better tier must have been collected before.
    fn collect_by_substring_search(&mut self, kinds: &[MatchKind]) -> Result<()> {
        if !self.is_tier_competitive(kinds[0]) {
            return Ok(());
        }
        let searcher = self.searcher;
        let query = self.query;

        // The matches that may belong to a tier which has not been collected yet.
        let mut remaining = searcher.matching(query)?.into_page(0..usize::MAX);
        for &kind in kinds {
            if remaining.is_empty() || !self.is_tier_competitive(kind) {
                break;
            }
            let mut folded_texts = searcher.documents.folded_texts();

            if kind == MatchKind::WordStarts && remaining.len() >= WORD_INDEX_THRESHOLD {
                let all_remaining = IdSet::List(remaining.clone());
                if let Some(candidates) = searcher.matching_at_word_starts(query, all_remaining)? {
                    // `remaining` stays as it is. The next tier skips this one's documents by kind.
                    self.collect_tier(kind, &candidates.to_ids(), |document| {
                        Ok(query.match_kind(&folded_texts.get(document)?) == kind)
                    })?;
                    continue;
                }
            }

            // Read the candidates, and keep those of a worse kind for the next tier. If some are
            // left unread, the page is full and no further tier is collected.
            let candidates = std::mem::take(&mut remaining);
            self.collect_tier(kind, &candidates, |document| {
                let actual_kind = query.match_kind(&folded_texts.get(document)?);
                if actual_kind > kind {
                    remaining.push(document);
                }
                Ok(actual_kind == kind)
            })?;
        }
        Ok(())
    }

    /// Gives the collector those of the `candidates` that are in the tier `kind`, best first.
    /// `is_in_tier` may read a text, so it is called only while a candidate is competitive.
    fn collect_tier(
        &mut self,
        kind: MatchKind,
        candidates: &[u32],
        mut is_in_tier: impl FnMut(u32) -> Result<bool>,
    ) -> Result<()> {
        let documents = self.searcher.documents;
        let mut originals = documents.originals.walk();
        let mut with_other_accents = Vec::new();

        // Packs the length and the document into one `u64`, which sorts faster than a pair.
        let sort_keys = documents.with_lengths(candidates, |document, length| {
            (u64::from(length) << 32) | u64::from(document)
        })?;
        for sort_key in LazySorted::new(sort_keys) {
            let length = (sort_key >> 32) as u32;
            let document = sort_key as u32;

            let best_possible = Rank::with_same_accents(kind, length);
            if !self.collector.is_competitive(best_possible) {
                // The documents that were set aside rank lower still.
                return Ok(());
            }
            if !is_in_tier(document)? {
                continue;
            }
            if self.has_same_accents(document, originals.get(document)?)? {
                self.collector.add(best_possible, document)?;
            } else {
                with_other_accents.push((Rank::with_other_accents(kind, length), document));
            }
        }
        self.collector.add_while_competitive(with_other_accents)
    }

    /// Whether a document has every word of the query with the accents that were typed.
    #[inline]
    fn has_same_accents(&mut self, document: u32, original: &[u8]) -> Result<bool> {
        if self.query.is_literal() || self.query.is_verbatim_prefix_of(original) {
            return Ok(true);
        }
        if !lower_case_latin(original, &mut self.lowered) {
            let documents = self.searcher.documents;
            let visible = documents.visible_text(documents.originals.text(document)?);
            self.lowered = lower_case(&visible).into_bytes();
        }
        Ok(self.query.accented_words_are_in(&self.lowered))
    }
}
