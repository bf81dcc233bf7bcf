//! The check pass: holds a finished tree against the range of its type, and its field's `min`,
//! `max`, `pattern` and `unique`.

mod views;

use std::collections::HashSet;
use std::collections::hash_map::Entry;

use lorepack_format::names::split_aliases;
pub(super) use views::{View, views};

use super::plan::{Content, FieldPlan};
use super::tree::{Leaf, Origin, Text, Tree};
use crate::files::Place;
use crate::node::Node;
use crate::report::Report;
use crate::scalar::Scalar;

/// Checks one field of the record at `record`.
pub(super) fn field(plan: &FieldPlan<'_>, tree: &mut Tree<'_>, record: Place, report: &mut Report) {
    tree.visit_leaves(plan, &mut |plan, tree| {
        let passes = match tree {
            Tree::Leaf(_) if matches!(plan.content, Content::Json) => true,
            Tree::Leaf(leaf) => {
                fits_type(plan, leaf, report) && meets_checks(plan, leaf, 0, record, report)
            }
            Tree::Text(text) => text_meets_checks(plan, text, record, report),
            _ => true,
        };
        if !passes {
            *tree = Tree::Invalid;
        }
    });
}

/// A source's value was converted to its type, but an operation can take it out of range.
fn fits_type(plan: &FieldPlan<'_>, leaf: &Leaf<'_>, report: &mut Report) -> bool {
    let (Origin::Operation(place), Some(scalar_type)) = (leaf.origin, plan.scalar_type()) else {
        return true;
    };
    if scalar_type.holds(&leaf.value) {
        return true;
    }
    let message = plan.mismatch_message(&leaf.describe(), &scalar_type.expectation(""));
    report.value_error(&plan.label, place, message);
    false
}

fn text_meets_checks(
    plan: &FieldPlan<'_>,
    text: &Text<'_>,
    record: Place,
    report: &mut Report,
) -> bool {
    let mut passes = true;
    for (language, translation) in text.translations.iter().enumerate() {
        let Some(node) = translation else {
            continue;
        };
        if !plan.spec.is_alias() {
            passes &= meets_checks(plan, &string_leaf(node), language, record, report);
            continue;
        }
        // Each entry is checked by itself. The writer drops a repeat, so that is no clash.
        let mut seen = HashSet::new();
        for entry in split_aliases(node.cell_text()) {
            if seen.insert(entry) {
                let entry = Node::string(node.place, entry);
                passes &= meets_checks(plan, &string_leaf(&entry), language, record, report);
            }
        }
    }
    passes
}

fn string_leaf(node: &Node) -> Leaf<'_> {
    Leaf {
        value: Scalar::String(node.cell_text().into()),
        origin: Origin::Source(node),
    }
}

/// `language` keeps the texts of different languages from clashing under `unique`.
fn meets_checks(
    plan: &FieldPlan<'_>,
    leaf: &Leaf<'_>,
    language: usize,
    record: Place,
    report: &mut Report,
) -> bool {
    let checks = &plan.spec.checks;
    if let Some(expected) = checks.objection(&leaf.value) {
        let message = plan.mismatch_message(&leaf.describe(), &expected);
        report.value_error(&plan.label, leaf.place(), message);
        return false;
    }
    if !checks.unique {
        return true;
    }
    let mut stats = plan.stats.borrow_mut();
    let first = match stats.seen.entry((language, leaf.value.key_value())) {
        Entry::Occupied(first) => *first.get(),
        Entry::Vacant(entry) => {
            entry.insert(leaf.place());
            return true;
        }
    };
    // A default or an inherited value has one place however often it is used, so show the row.
    let place = if leaf.place() == first {
        record
    } else {
        leaf.place()
    };
    let message = plan.mismatch_message(&leaf.describe(), "a unique value");
    report.conflict(place, message, first, "the same value");
    false
}
