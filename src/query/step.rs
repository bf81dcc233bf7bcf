//! A filter with its values bound, as a tree of steps. Each step picks a set out of `0..universe`.

use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};

use lorepack_format::{Ints, Result};
use smallvec::SmallVec;

use super::column::Column;
use super::estimate::Estimate;
use super::prepare::Test;
use super::substring::TextSearch;
use crate::Field;

pub(super) struct Step<'a> {
    pub universe: u32,
    pub op: Op<'a>,
    /// Worked out only if there is a choice to make.
    pub estimate: OnceCell<Estimate>,
}

pub(super) enum Op<'a> {
    Compare(Comparison<'a>),
    Search(Box<TextSearch<'a>>),
    /// The rows whose list has an element that `inner` picks.
    Any {
        list: &'a Field,
        inner: Box<Step<'a>>,
    },
    /// The rows whose ordinal `inner` picks: among a ref's targets, or among a string field's distinct values.
    Follow {
        field: &'a Field,
        inner: Box<Step<'a>>,
    },
    Not(Box<Step<'a>>),
    And(Vec<Step<'a>>),
    Or(Vec<Step<'a>>),
}

impl<'a> Step<'a> {
    pub fn new(universe: u32, op: Op<'a>) -> Self {
        Self {
            universe,
            op,
            estimate: OnceCell::new(),
        }
    }
}

/// Most comparisons have one range, and so allocate nothing.
pub(super) type Ordinals = SmallVec<[RangeInclusive<u64>; 1]>;

/// Picks the rows whose ordinal is among those wanted.
pub(super) struct Comparison<'a> {
    pub field: &'a Field,
    /// The tests that it stands for. There is none if it only looks for nulls on the way to one.
    pub tests: SmallVec<[&'a Test; 2]>,
    column: Column<'a>,
    /// Sorted and disjoint.
    ordinals: Ordinals,
    wants_null: bool,
    found: Option<(&'a Ints, SmallVec<[Range<u32>; 2]>)>,
}

impl<'a> Comparison<'a> {
    /// Any two ranges of `ordinals` are equal or disjoint.
    #[inline(always)]
    pub fn new(
        field: &'a Field,
        column: Column<'a>,
        mut ordinals: Ordinals,
        wants_null: bool,
    ) -> Result<Self> {
        if ordinals.len() > 1 {
            ordinals.sort_unstable_by_key(|range| *range.start());
            ordinals.dedup();
        }
        let mut found = None;
        if let Some(values) = column.values()? {
            let (_, parts) = found.insert((&values.rows, SmallVec::new()));
            for range in &ordinals {
                parts.push(values.groups.cover(values.groups_between(range)?)?);
            }
            if wants_null {
                parts.push(values.groups.get(values.null_group())?);
            }
        }
        Ok(Self {
            field,
            tests: SmallVec::new(),
            column,
            ordinals,
            wants_null,
            found,
        })
    }

    /// The number of rows that match, if the value block tells.
    pub fn indexed_count(&self) -> Option<usize> {
        self.found
            .as_ref()
            .map(|(_, parts)| parts.iter().map(Range::len).fold(0, usize::saturating_add))
    }

    /// If the field is indexed, its value block's rows, and the parts of them that match.
    #[inline]
    pub fn found(&self) -> Option<(&Ints, &[Range<u32>])> {
        self.found
            .as_ref()
            .map(|(rows, parts)| (*rows, parts.as_slice()))
    }

    #[inline]
    pub fn accepts(&self, row: u32) -> Result<bool> {
        Ok(self
            .column
            .ordinal(row)?
            .map_or(self.wants_null, |ordinal| {
                let candidate = self
                    .ordinals
                    .partition_point(|range| *range.end() < ordinal);
                self.ordinals
                    .get(candidate)
                    .is_some_and(|range| range.contains(&ordinal))
            }))
    }
}
