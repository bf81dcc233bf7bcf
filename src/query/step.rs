//! A filter with its values bound, as a tree of steps.

use std::cell::OnceCell;

use super::comparison::Comparison;
use super::cost::Estimate;
use super::set::IdSet;
use super::substring::TextSearch;
use crate::Field;

/// Selects a set of ids out of `0..universe`. The ids number a table's records, a list's elements
/// or a string field's distinct values, and are all called rows here.
pub(super) struct Step<'a> {
    pub universe: u32,
    pub op: Op<'a>,
    /// Computed only when the planner has a choice to make.
    pub cached_estimate: OnceCell<Estimate>,
}

pub(super) enum Op<'a> {
    Compare(Comparison<'a>),
    Search(Box<TextSearch<'a>>),
    /// The rows of a set that is known already.
    Among(&'a IdSet),
    /// The rows whose list has an element that `inner` selects.
    Any {
        list: &'a Field,
        inner: Box<Step<'a>>,
    },
    /// The rows whose `field` points to a row that `inner` selects. A ref points to a record of
    /// its target table, and a string to one of the field's distinct values.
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
            cached_estimate: OnceCell::new(),
        }
    }

    pub fn from_comparison(comparison: Comparison<'a>) -> Self {
        Self::new(comparison.field.rows().count(), Op::Compare(comparison))
    }

    /// The step's comparison, if that is all it is.
    #[inline]
    pub fn as_comparison(&self) -> Option<&Comparison<'a>> {
        match &self.op {
            Op::Compare(comparison) => Some(comparison),
            _ => None,
        }
    }
}
