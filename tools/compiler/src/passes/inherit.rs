//! The inherit pass: applies a row's `multiply`, `add`, `append` and `remove`, or its own dotted
//! columns, to the value that it inherits.
//!
//! Nothing is checked here, because only the finished value has to be in range.

use foldhash::{HashMap, HashSet};

use super::edit::{Change, Edit};
use super::plan::FieldPlan;
use super::tree::{MapEntry, Origin, Tree, sort_entries};
use crate::files::Place;
use crate::node::Node;
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;
use crate::scalar::{Arithmetic, Number};

pub(super) fn apply<'a>(edit: Edit<'a>, tree: &mut Tree<'a>, report: &mut Report) {
    if matches!(tree, Tree::Invalid) {
        return;
    }
    let plan = edit.plan;
    match edit.change {
        Change::Replace(value) => *tree = value,
        Change::Calculate {
            arithmetic,
            operand,
            written,
        } => calculate(plan, arithmetic, &operand, written, tree, report),
        Change::AppendElements(Tree::List(added)) => append_elements(added, tree),
        Change::RemoveElements(Tree::List(removed)) => remove_elements(&removed, tree),
        Change::InsertEntries(Tree::Map(added)) => insert_entries(added, tree),
        Change::AppendElements(operand)
        | Change::RemoveElements(operand)
        | Change::InsertEntries(operand) => {
            // A null operand changes nothing.
            if operand == Tree::Invalid {
                *tree = Tree::Invalid;
            }
        }
        Change::RemoveKeys(keys) => remove_keys(&keys, tree),
        Change::Values(edits) => edit_values(plan, edits, tree, report),
        // A struct's members are edited one by one, so this is only reached if it is null.
        Change::Members(_) => report_idle(plan, edit.place, report),
    }
}

fn calculate(
    plan: &FieldPlan<'_>,
    arithmetic: Arithmetic,
    operand: &Number,
    written: &Node,
    tree: &mut Tree<'_>,
    report: &mut Report,
) {
    let Tree::Leaf(leaf) = tree else {
        return report_idle(plan, written.place, report);
    };
    if let Some(result) = leaf.value.calculate(arithmetic, operand) {
        leaf.value = result;
        leaf.origin = Origin::Operation(written.place);
    } else {
        plan.report_mismatch(written, "a number with fewer digits", report);
        *tree = Tree::Invalid;
    }
}

/// Skips what the list already has. Appending to null starts an empty list.
fn append_elements<'a>(added: Vec<Tree<'a>>, tree: &mut Tree<'a>) {
    if matches!(tree, Tree::Null) {
        *tree = Tree::List(Vec::new());
    }
    let Tree::List(elements) = tree else {
        return;
    };
    let mut present: HashSet<&Tree<'a>> = elements.iter().collect();
    let mut is_new = Vec::new();
    for element in &added {
        is_new.push(present.insert(element));
    }
    for (element, is_new) in added.into_iter().zip(is_new) {
        if is_new {
            elements.push(element);
        }
    }
}

fn remove_elements<'a>(removed: &[Tree<'a>], tree: &mut Tree<'a>) {
    if let Tree::List(elements) = tree {
        let removed: HashSet<&Tree<'a>> = removed.iter().collect();
        elements.retain(|element| !removed.contains(element));
    }
}

/// Replaces the entries that have the same keys. Inserting into null starts an empty map.
fn insert_entries<'a>(added: Vec<MapEntry<'a>>, tree: &mut Tree<'a>) {
    if matches!(tree, Tree::Null) {
        *tree = Tree::Map(Vec::new());
    }
    let Tree::Map(entries) = tree else {
        return;
    };
    let replaced: HashSet<&Tree<'a>> = added.iter().map(|entry| &entry.key).collect();
    entries.retain(|entry| !replaced.contains(&entry.key));
    entries.extend(added);
    sort_entries(entries);
}

fn remove_keys<'a>(keys: &[Tree<'a>], tree: &mut Tree<'a>) {
    if let Tree::Map(entries) = tree {
        let removed: HashSet<&Tree<'a>> = keys.iter().collect();
        entries.retain(|entry| !removed.contains(&entry.key));
    }
}

fn edit_values<'a>(
    plan: &FieldPlan<'_>,
    edits: Vec<(Tree<'a>, Edit<'a>)>,
    tree: &mut Tree<'a>,
    report: &mut Report,
) {
    let mut values = HashMap::default();
    if let Tree::Map(entries) = tree {
        for MapEntry { key, value } in entries {
            values.insert(key.key_value(), value);
        }
    }
    for (key, edit) in edits {
        match values.get_mut(&key.key_value()) {
            Some(value) => apply(edit, value, report),
            None if key.is_valid() => report_idle(plan, edit.place, report),
            None => {}
        }
    }
}

fn report_idle(plan: &FieldPlan<'_>, place: Place, report: &mut Report) {
    let label = &plan.label;
    let message = format!("{label}: this changes nothing, as there is no value to change");
    let problem = Problem::new(ProblemKind::IdleOperation, label, place, message);
    report.refuse_unless_allowed(problem, plan.spec.allowed, "it is meant to be left out");
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::files::{Files, View};
    use crate::scalar::{Float, Scalar};

    fn floats<'a>(values: &[f64], node: &'a Node) -> Vec<Tree<'a>> {
        let leaf = |&value: &f64| Tree::leaf(Scalar::Float(Float::new(value, true)), node);
        values.iter().map(leaf).collect()
    }

    #[test]
    fn elements_are_compared_as_the_pack_would_hold_them() {
        let place = Files::default().start(Path::new("t.csv"), View::Bytes);
        let node = Node::cell(place, "");
        let mut list = Tree::List(floats(&[0.0, 0.1], &node));

        append_elements(floats(&[0.100_000_000_1, 2.0, 2.0], &node), &mut list);
        remove_elements(&floats(&[-0.0], &node), &mut list);
        assert!(list == Tree::List(floats(&[0.1, 2.0], &node)));
    }
}
