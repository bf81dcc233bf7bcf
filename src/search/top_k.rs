//! Collects the best `k` records of one search path, and says when the search can stop.
//!
//! This is the receiving half of top-k with early termination, which [`rank`](super::rank)
//! explains. Documents must arrive in ascending order of rank, and of number within a rank. So the
//! first document that reaches a record is that record's best one, and no heap is needed.
//!
//! Records of equal rank are ordered by key. If the path goes through a ref or a string, a later
//! document can lead to an earlier key, so the collector goes on past `k` until the rank changes:
//!
//! ```text
//! k = 2   document 0, rank A -> records 7 and 9    k records are collected
//!         document 1, rank A -> record 3           it ties, so it is taken: the best are 3 and 7
//!         document 2, rank B                       it is worse, so the search stops
//! ```

use super::rank::Rank;
use super::restriction::Restriction;
use super::reverse_join::{ReverseStep, reverse_join};
use super::search_path::SearchPath;
use super::visited::VisitedSet;
use crate::Result;

/// The most records for which room is reserved in advance. A search without a limit has a huge `k`.
const MAX_RESERVED: usize = 64;

/// A record, with its best document.
#[derive(Clone, Copy)]
pub(super) struct RankedRecord {
    pub rank: Rank,
    /// The record's row in the table that is being searched.
    pub record: u32,
    pub document: u32,
    /// The row that the path's last ref leads to, if the path has a ref.
    pub source_row: Option<u32>,
}

/// Takes documents best first, and keeps the records that lead to them.
pub(super) struct TopKCollector<'a> {
    path: &'a SearchPath,
    /// The number of records that are wanted.
    k: usize,
    restriction: Option<&'a Restriction>,
    /// What every rank that arrives gets as its [`attempt`](Rank::attempt).
    attempt: u8,
    /// The records that this path or an earlier one has found. A record is a hit only once.
    found_records: &'a mut VisitedSet,
    /// Empty until the first document arrives, because making a step can scan a whole field.
    steps: Vec<ReverseStep<'a>>,
    /// In ascending order of rank.
    collected: Vec<RankedRecord>,
}

impl<'a> TopKCollector<'a> {
    pub fn new(
        path: &'a SearchPath,
        k: usize,
        restriction: Option<&'a Restriction>,
        found_records: &'a mut VisitedSet,
    ) -> Self {
        Self {
            path,
            k,
            restriction,
            attempt: 0,
            found_records,
            steps: Vec::new(),
            collected: Vec::with_capacity(k.min(MAX_RESERVED)),
        }
    }

    /// Goes on to another reading of the query, whose documents all rank after those so far.
    pub fn start_next_attempt(&mut self) {
        self.attempt += 1;
    }

    /// Whether the next document, if it has this rank, could still give one of the best `k`
    /// records. Once this is false, it is false for every later document too.
    #[inline]
    pub fn is_competitive(&self, rank: Rank) -> bool {
        if self.collected.len() < self.k {
            return true;
        }
        // A tie is won by the earlier key, which a later document can have only on some paths.
        let rank = rank.of_attempt(self.attempt);
        let is_tie = self.collected.last().is_some_and(|last| last.rank == rank);
        is_tie && !self.path.preserves_key_order()
    }

    /// Collects the records that lead to `document`, if they are allowed and are new.
    pub fn add(&mut self, rank: Rank, document: u32) -> Result<()> {
        let rank = rank.of_attempt(self.attempt);
        let restriction = self.restriction;
        if self.steps.is_empty() {
            self.steps = ReverseStep::all_of(self.path, restriction.map(|it| &it.ref_targets))?;
        }
        let mut on_record = |record, source_row| {
            let is_allowed = restriction.is_none_or(|it| it.records.contains(record));
            if is_allowed && self.found_records.insert(record) {
                self.collected.push(RankedRecord {
                    rank,
                    record,
                    document,
                    source_row,
                });
            }
        };
        reverse_join(&mut self.steps, document, None, &mut on_record)
    }

    /// Adds sorted `documents`, up to the first one that is not competitive.
    pub fn add_while_competitive(
        &mut self,
        documents: impl IntoIterator<Item = (Rank, u32)>,
    ) -> Result<()> {
        for (rank, document) in documents {
            if !self.is_competitive(rank) {
                break;
            }
            self.add(rank, document)?;
        }
        Ok(())
    }

    /// Returns the best `k` records, and perhaps more that tie with the last of them. They are in
    /// order of rank, and the caller must sort the ties by key.
    pub fn finish(self) -> Vec<RankedRecord> {
        self.collected
    }
}
