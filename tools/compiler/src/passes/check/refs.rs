//! A ref must name a record, unless its field has `dangling = "drop"`.

use lorepack_writer::Type;

use crate::passes::bind::Keys;
use crate::passes::edit::{Change, Edit};
use crate::passes::plan::{Content, FieldPlan};
use crate::passes::tree::{Leaf, Tree, field_plans};
use crate::report::Report;

/// Checks the refs in `tree`, which has the type `ty`. A dropped ref leaves its list, takes its
/// entry out of a map, or becomes null. Tells whether `tree` is itself a dropped ref.
pub(super) fn check(
    plan: &FieldPlan<'_>,
    ty: &Type,
    tree: &mut Tree<'_>,
    all_keys: &[Keys],
    report: &mut Report,
) -> bool {
    match tree {
        Tree::Leaf(_) => {
            let can_be_left_out = ty.is_optional() || plan.spec.is_list();
            return check_leaf(plan, can_be_left_out, tree, all_keys, report);
        }
        Tree::List(elements) => {
            let Type::List(element_type) = ty.required() else {
                unreachable!("only a list type gives a list");
            };
            elements.retain_mut(|element| !check(plan, element_type, element, all_keys, report));
        }
        Tree::Map(entries) => {
            let [key_plan, value_plan] = plan.map_entry();
            entries.retain_mut(|entry| {
                let value_type = &value_plan.spec.ty;
                check(value_plan, value_type, &mut entry.value, all_keys, report);
                !check_leaf(key_plan, true, &mut entry.key, all_keys, report)
            });
        }
        Tree::Struct(fields) => {
            for (field_plan, field) in field_plans(plan, fields).zip(fields) {
                check(field_plan, &field_plan.spec.ty, field, all_keys, report);
            }
        }
        Tree::Invalid | Tree::Null | Tree::Text(_) => {}
    }
    false
}

/// Checks the refs that an edit removes. They never reach the finished tree, and a misspelt one
/// would silently remove nothing.
pub(crate) fn removed_refs(edit: &mut Edit<'_>, all_keys: &[Keys], report: &mut Report) {
    let plan = edit.plan;
    match &mut edit.change {
        Change::RemoveElements(elements) => {
            for element in elements {
                check_without_dropping(plan, element, all_keys, report);
            }
        }
        Change::RemoveKeys(keys) => {
            let [key_plan, _] = plan.map_entry();
            for key in keys {
                check_without_dropping(key_plan, key, all_keys, report);
            }
        }
        Change::Fields(edits) => {
            for (_, field_edit) in edits {
                removed_refs(field_edit, all_keys, report);
            }
        }
        _ => {}
    }
}

/// Reports the dangling refs in `tree` that could not be dropped, and leaves the others, so that
/// it still equals the inherited value that it is to remove.
fn check_without_dropping(
    plan: &FieldPlan<'_>,
    tree: &mut Tree<'_>,
    all_keys: &[Keys],
    report: &mut Report,
) {
    tree.visit_leaves(plan, &mut |plan, leaf| {
        if !plan.spec.drops_dangling {
            check_leaf(plan, false, leaf, all_keys, report);
        }
    });
}

/// Tells whether `tree` was a dangling ref that is now dropped.
fn check_leaf(
    plan: &FieldPlan<'_>,
    can_be_left_out: bool,
    tree: &mut Tree<'_>,
    all_keys: &[Keys],
    report: &mut Report,
) -> bool {
    let (Content::Ref { table, .. }, Tree::Leaf(leaf)) = (&plan.content, &*tree) else {
        return false;
    };
    if !is_dangling(leaf, &all_keys[*table]) {
        return false;
    }
    if plan.spec.drops_dangling && can_be_left_out {
        plan.stats.borrow_mut().dropped.push(leaf.place());
        *tree = Tree::Null;
        return true;
    }
    let expected = format!("a key of {}, but none has it", all_keys[*table].table);
    let message = plan.mismatch_message(&leaf.describe(), &expected);
    report.value_error(&plan.label, leaf.place(), message);
    *tree = Tree::Invalid;
    false
}

fn is_dangling(leaf: &Leaf<'_>, keys: &Keys) -> bool {
    // If errors hid some keys, this may be one of them.
    keys.is_complete && !keys.rows.contains_key(&[leaf.value.key_value()][..])
}
