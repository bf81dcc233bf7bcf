//! A typed operation on an inherited value: what `convert` hands to `inherit`.

use super::plan::FieldPlan;
use super::tree::{MapEntry, Tree};
use crate::files::Place;
use crate::node::Node;
use crate::scalar::{Arithmetic, Number};

pub(super) struct Edit<'a> {
    /// The field that it changes.
    pub plan: &'a FieldPlan<'a>,
    pub place: Place,
    pub change: Change<'a>,
}

pub(super) enum Change<'a> {
    /// Also what a wrong operation gives, with an invalid tree.
    Replace(Tree<'a>),
    Calculate {
        arithmetic: Arithmetic,
        operand: Number,
        written: &'a Node,
    },
    AppendElements(Vec<Tree<'a>>),
    RemoveElements(Vec<Tree<'a>>),
    InsertEntries(Vec<MapEntry<'a>>),
    RemoveKeys(Vec<Tree<'a>>),
    /// Edits of a map's values, each with its key.
    Values(Vec<(Tree<'a>, Edit<'a>)>),
    /// Edits of a struct's fields, each with the field's position.
    Fields(Vec<(usize, Edit<'a>)>),
}
