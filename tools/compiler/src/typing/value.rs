//! Nulls, defaults, scalars and refs.

use std::collections::hash_map::Entry;
use std::fmt::Display;

use lorepack_writer::{Type, Value};

use super::plan::Content;
use super::scalar::ScalarType;
use super::{FieldPlan, Reader, Scope, unity};
use crate::files::Place;
use crate::node::{Node, Raw};
use crate::scalar::{Identity, Mark, same_scalar};
use crate::source::{SyntaxError, json};

impl Reader<'_> {
    /// Reads what a row gives for a field.
    pub(super) fn given(
        &mut self,
        plan: &FieldPlan<'_>,
        ty: &Type,
        node: &Node,
        scope: Scope<'_>,
    ) -> Option<Value> {
        let has_stand_in = plan.spec.default.is_some() || plan.spec.is_collection();
        if is_blank(plan, node)
            || (is_null_as(ty, plan, node, scope) && !ty.is_optional() && has_stand_in)
        {
            return self.absent(plan, ty, node.place, scope);
        }
        self.value(plan, ty, node, scope)
    }

    /// The value of a field for which a row gives nothing.
    pub(super) fn absent(
        &mut self,
        plan: &FieldPlan<'_>,
        ty: &Type,
        place: Place,
        scope: Scope<'_>,
    ) -> Option<Value> {
        // A joined row gives one element of a list, and the default is for the list.
        match (
            plan.spec.default.as_ref().filter(|_| *ty == plan.spec.ty),
            ty,
        ) {
            // What a field with an id reads is part of the id, but its default is a text.
            (Some(_), _) if plan.spec.id_template().is_some() && *ty.required() == Type::Text => {
                self.translations(
                    plan,
                    ty,
                    &vec![None; self.manifest.codes.len()],
                    place,
                    scope,
                )
            }
            (Some(default), _) => self.value(plan, ty, default, scope),
            (None, Type::Optional(_)) => Some(Value::Null),
            (None, Type::List(_) | Type::Map(..)) => Some(Value::List(Vec::new())),
            (None, _) => {
                plan.tally.borrow_mut().missing.push(place);
                None
            }
        }
    }

    /// Reads `node` as a `ty`, which is the field's type or a part of it.
    pub(super) fn value(
        &mut self,
        plan: &FieldPlan<'_>,
        ty: &Type,
        node: &Node,
        scope: Scope<'_>,
    ) -> Option<Value> {
        let is_json_null = *ty == Type::Json && node.is_null();
        if (is_null_as(ty, plan, node, scope) && !is_json_null) || is_blank(plan, node) {
            let expected = || {
                format!(
                    "{}, as type {ty} has no null",
                    plan.expectation(self.manifest)
                )
            };
            return if ty.is_optional() {
                Some(Value::Null)
            } else {
                self.mismatch(plan, node, &expected())
            };
        }
        match (ty.required(), &plan.content) {
            (Type::List(element), _) => {
                let nodes = self.elements(plan, element, node, scope)?;
                self.list(plan, nodes.iter(), |reader, node| {
                    reader.value(plan, element, node, scope)
                })
            }
            (_, Content::Scalar(scalar)) => self.scalar(plan, *scalar, node, scope, 0),
            (_, Content::Text) => self.text_in_one_value(plan, ty, node, scope),
            (_, Content::Struct(_) | Content::Union { .. }) => self.structure(plan, node, scope),
            (_, Content::Map(entry)) => self.map(plan, entry, node, scope),
            (_, Content::Json) => self.json(plan, node, scope),
            (_, Content::Ref { table, key }) => {
                let key = self.scalar(plan, *key, node, scope, 0)?;
                let identity = [Identity::of(&key)?];
                if self
                    .keys
                    .get(*table)
                    .is_none_or(|keys| !keys.is_complete || keys.rows.contains_key(&identity[..]))
                {
                    return Some(key);
                }
                if !(plan.spec.drops_dangling && (ty.is_optional() || plan.spec.is_list())) {
                    return self.mismatch(
                        plan,
                        node,
                        &format!("{}, but none has it", plan.expectation(self.manifest)),
                    );
                }
                plan.tally.borrow_mut().dropped.push(node.place);
                Some(Value::Null)
            }
        }
    }

    /// Reads and checks a scalar. `language` keeps the texts of different languages from clashing under `unique`.
    pub(super) fn scalar(
        &mut self,
        plan: &FieldPlan<'_>,
        scalar: ScalarType<'_>,
        node: &Node,
        scope: Scope<'_>,
        language: usize,
    ) -> Option<Value> {
        if scalar.is_number() && unity::is_array_not_number(node, scope.row) {
            return self.mismatch(plan, node, unity::NOT_ONE_NUMBER);
        }
        let (value, mark) = match scalar.read(node, scope.row.decimal, plan.spec.units.as_ref()) {
            Ok(read) => read,
            Err(expected) => return self.mismatch(plan, node, &expected),
        };
        self.note_mark(plan, mark, node, scope);
        self.exposure.note_value(plan, node, scope);
        if !self.defers_checks {
            self.check(plan, &value, language, (node.place, node), scope)?;
        }
        Some(value)
    }

    pub(super) fn note_mark(
        &mut self,
        plan: &FieldPlan<'_>,
        mark: Mark,
        node: &Node,
        scope: Scope<'_>,
    ) {
        let doubt = || super::mismatch_message(plan, node, super::scalar::AMBIGUOUS);
        self.marks
            .note(mark, node.place, scope.row.has_semicolons, doubt);
    }

    /// Holds a scalar, which messages show as `found`, against the field's checks.
    pub(super) fn check(
        &mut self,
        plan: &FieldPlan<'_>,
        value: &Value,
        language: usize,
        (place, found): (Place, &dyn Display),
        scope: Scope<'_>,
    ) -> Option<()> {
        let is_f32 = matches!(plan.content, Content::Scalar(ScalarType::F32));
        if let Some(expected) = plan.spec.checks.objection(value, is_f32) {
            self.report.value_error(
                &plan.label,
                place,
                super::mismatch_message(plan, found, &expected),
            );
            return None;
        }
        if plan.spec.checks.unique {
            match plan
                .tally
                .borrow_mut()
                .seen
                .entry((language, Identity::of(value)?))
            {
                Entry::Vacant(first) => drop(first.insert(place)),
                Entry::Occupied(first) => {
                    let message = super::mismatch_message(plan, found, "a unique value");
                    // A default or an inherited value has one place however often it is used, so the row is shown.
                    let place = if place == *first.get() {
                        self.heir.unwrap_or(scope.node.place)
                    } else {
                        place
                    };
                    self.report
                        .conflict(place, message, *first.get(), "the same value");
                    return None;
                }
            }
        }
        Some(())
    }

    pub(super) fn json_in_cell(&mut self, plan: &FieldPlan<'_>, cell: &Node) -> Option<Node> {
        let refuse = |SyntaxError(_, problem)| {
            self.report.value_error(
                &plan.label,
                cell.place,
                format!("{}: found {cell}, which is {problem}", plan.label),
            )
        };
        json::parse_cell(cell).map_err(refuse).ok()
    }
}

pub(super) fn is_null(plan: &FieldPlan<'_>, node: &Node, scope: Scope<'_>) -> bool {
    node.is_null()
        || plan
            .spec
            .null
            .iter()
            .any(|null| same_scalar(null, node, scope.row.decimal))
}

/// Where a list's elements can be null, a lone `-1` is such an element, as it is in `5;-1`, and not a missing list.
fn is_null_as(ty: &Type, plan: &FieldPlan<'_>, node: &Node, scope: Scope<'_>) -> bool {
    let has_null_elements = matches!(ty.required(), Type::List(element) if element.is_optional());
    if has_null_elements {
        node.is_null()
    } else {
        is_null(plan, node, scope)
    }
}

/// A cell of spaces looks empty, and is, unless it is meant to hold text.
fn is_blank(plan: &FieldPlan<'_>, node: &Node) -> bool {
    // A format can hide a number, as `0;-0;;` hides 0. Only a field that takes what the cell shows then has nothing.
    if matches!(node.raw, Raw::Figure(_)) {
        return node.cell_text().is_empty() && plan.holds_text();
    }
    node.is_blank_cell()
        && (node.cell_text().is_empty() || plan.spec.is_list() || !plan.holds_text())
}
