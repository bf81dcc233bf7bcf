//! A typed operation on an inherited value: what `convert` hands to `inherit`.

use super::plan::FieldPlan;
use super::scope::Scope;
use super::tree::Tree;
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
    /// Replaces the whole value. An operation with an error replaces it with `Tree::Invalid`.
    Replace(Tree<'a>),
    Calculate {
        arithmetic: Arithmetic,
        operand: Number,
        written: &'a Node,
    },
    /// The tree is the list of elements to append.
    AppendElements(Tree<'a>),
    /// The tree is the list of elements to remove.
    RemoveElements(Tree<'a>),
    /// The tree is the map of entries to insert.
    InsertEntries(Tree<'a>),
    RemoveKeys(Vec<Tree<'a>>),
    /// Edits of a map's values, each with its key.
    Values(Vec<(Tree<'a>, Edit<'a>)>),
    /// The operation is for a struct's members, whose operands are in these scopes. Each member is
    /// converted and edited in turn, since one edit can change what the next one means.
    Members(Vec<Scope<'a>>),
}

impl<'a> Edit<'a> {
    /// Each tree in the edit, with the plan that it was converted by.
    pub fn operands(&mut self) -> Vec<(&'a FieldPlan<'a>, &mut Tree<'a>)> {
        let plan = self.plan;
        let key_plan = || &plan.map_entry()[0];
        match &mut self.change {
            Change::Replace(tree)
            | Change::AppendElements(tree)
            | Change::RemoveElements(tree)
            | Change::InsertEntries(tree) => vec![(plan, tree)],
            Change::RemoveKeys(keys) => keys.iter_mut().map(|key| (key_plan(), key)).collect(),
            Change::Values(edits) => edits.iter_mut().map(|(key, _)| (key_plan(), key)).collect(),
            Change::Calculate { .. } | Change::Members(_) => Vec::new(),
        }
    }
}
