//! A filter with its values bound, as a tree of steps. Each step picks a set out of `0..universe`.

use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};

use lorepack_format::blocks::Values;
use lorepack_format::{Ints, Result};

use super::column::Column;
use super::estimate::Estimate;
use super::prepare::Test;
use super::set::{Gather, IdSet};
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
        Self { universe, op, estimate: OnceCell::new() }
    }
}

/// Picks the rows whose ordinal is among those wanted.
pub(super) struct Comparison<'a> {
    pub field: &'a Field,
    /// The test that it stands for, unless it only looks for nulls on the way to one.
    pub test: Option<&'a Test>,
    column: Column<'a>,
    /// Sorted and disjoint.
    ordinals: Vec<RangeInclusive<u64>>,
    wants_null: bool,
    /// If the field is indexed, its value block's rows, and the parts of them that match.
    found: Option<(&'a Ints, Vec<Range<u32>>)>,
}

impl<'a> Comparison<'a> {
    /// Any two ranges of `ordinals` are equal or disjoint.
    pub fn new(
        field: &'a Field,
        column: Column<'a>,
        mut ordinals: Vec<RangeInclusive<u64>>,
        wants_null: bool,
    ) -> Result<Self> {
        ordinals.sort_unstable_by_key(|range| *range.start());
        ordinals.dedup();
        let look_up = |values: &'a Values| {
            let present = ordinals.iter().map(|range| values.groups.cover(values.groups_between(range)?));
            let null = wants_null.then(|| values.groups.get(values.null_group()));
            Ok((&values.rows, present.chain(null).collect::<Result<_>>()?))
        };
        let found = column.values()?.map(look_up).transpose()?;
        Ok(Self { field, test: None, column, ordinals, wants_null, found })
    }

    /// The number of rows that match, if the value block tells.
    pub fn indexed_count(&self) -> Option<usize> {
        self.found.as_ref().map(|(_, parts)| parts.iter().map(Range::len).fold(0, usize::saturating_add))
    }

    /// The rows that match, from the value block, if there is one.
    pub fn look_up(&self) -> Option<Result<IdSet>> {
        self.found.as_ref().map(|(rows, parts)| Gather::from_parts(rows, parts))
    }

    #[inline]
    pub fn accepts(&self, row: u32) -> Result<bool> {
        Ok(self.column.ordinal(row)?.map_or(self.wants_null, |ordinal| {
            let candidate = self.ordinals.partition_point(|range| *range.end() < ordinal);
            self.ordinals.get(candidate).is_some_and(|range| range.contains(&ordinal))
        }))
    }
}
