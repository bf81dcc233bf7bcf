//! Nulls, defaults, scalars, refs and lists.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use lorepack_writer::{Type, Value};

use super::plan::Content;
use super::scalar::ScalarType;
use super::{FieldPlan, Identity, Reader, Scope, all, same_scalar};
use crate::files::Place;
use crate::node::{Node, Raw};
use crate::source::{SyntaxError, json};

const DEFAULT_SEPARATOR: &str = ";";

impl Reader<'_> {
    /// Reads what a row gives for a field.
    pub(super) fn given(&mut self, plan: &FieldPlan<'_>, ty: &Type, node: &Node, scope: Scope<'_>) -> Option<Value> {
        let has_stand_in = plan.spec.default.is_some() || plan.spec.is_list();
        if is_blank(plan, node) || (is_null(plan, node) && !ty.is_optional() && has_stand_in) {
            return self.absent(plan, ty, node.place, scope);
        }
        self.value(plan, ty, node, scope)
    }

    /// The value of a field for which a row gives nothing.
    pub(super) fn absent(&mut self, plan: &FieldPlan<'_>, ty: &Type, place: Place, scope: Scope<'_>) -> Option<Value> {
        // A joined row gives one element of a list, and the default is for the list.
        match (plan.spec.default.as_ref().filter(|_| *ty == plan.spec.ty), ty) {
            (Some(default), _) => self.value(plan, ty, default, scope),
            (None, Type::Optional(_)) => Some(Value::Null),
            (None, Type::List(_)) => Some(Value::List(Vec::new())),
            (None, _) => {
                plan.tally.borrow_mut().missing.push(place);
                None
            }
        }
    }

    /// Reads `node` as a `ty`, which is the field's type or a part of it.
    pub(super) fn value(&mut self, plan: &FieldPlan<'_>, ty: &Type, node: &Node, scope: Scope<'_>) -> Option<Value> {
        if is_null(plan, node) || is_blank(plan, node) {
            let expected = || format!("{}, as a {ty} cannot be null", plan.expectation(self.manifest));
            return if ty.is_optional() { Some(Value::Null) } else { self.mismatch(plan, node, &expected()) };
        }
        match (ty.required(), &plan.content) {
            (Type::List(element), _) => {
                let nodes = self.elements(plan, element, node, scope)?;
                let elements = all(nodes.iter().map(|node| self.value(plan, element, node, scope)))?;
                Some(list_of(element, elements))
            }
            (_, Content::Scalar(scalar)) => self.scalar(plan, *scalar, node, scope, 0),
            (_, Content::Text) => self.text_in_one_value(plan, ty, node, scope),
            (_, Content::Struct(_)) => self.structure(plan, node, scope),
            (_, Content::Ref { table, key }) => {
                let key = self.scalar(plan, *key, node, scope, 0)?;
                let identity = [Identity::of(&key)?];
                if self.keys.get(*table).is_none_or(|keys| !keys.is_complete || keys.rows.contains_key(&identity[..])) {
                    return Some(key);
                }
                if !(plan.spec.drops_dangling && (ty.is_optional() || plan.spec.is_list())) {
                    return self.mismatch(plan, node, &format!("{}, but none has it", plan.expectation(self.manifest)));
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
        let (value, mark) = match scalar.read(node, scope.row.decimal) {
            Ok(read) => read,
            Err(expected) => return self.mismatch(plan, node, &expected),
        };
        self.note_mark(plan, node, mark);
        if let Some(expected) = plan.spec.checks.objection(&value, matches!(scalar, ScalarType::F32)) {
            return self.mismatch(plan, node, &expected);
        }
        if plan.spec.checks.unique {
            match plan.tally.borrow_mut().seen.entry((language, Identity::of(&value)?)) {
                Entry::Vacant(first) => drop(first.insert(node.place)),
                Entry::Occupied(first) => {
                    let message = super::mismatch_message(plan, node, "a unique value");
                    self.report.conflict(node.place, message, *first.get(), "the same value");
                    return None;
                }
            }
        }
        Some(value)
    }

    /// The elements of an array, of a cell that holds one as JSON, or of text that is split at the separator.
    pub(super) fn elements<'n>(
        &mut self,
        plan: &FieldPlan<'_>,
        element: &Type,
        node: &'n Node,
        scope: Scope<'_>,
    ) -> Option<Cow<'n, [Node]>> {
        let is_scalar = !matches!(element.required(), Type::List(_)) && plan.members().is_empty();
        let text = match &node.raw {
            Raw::Array(elements) => return Some(Cow::Borrowed(elements)),
            Raw::Cell(text) => text,
            Raw::String(text) if plan.spec.separator.is_some() || text.is_empty() => text,
            Raw::Number(_) | Raw::String(_) | Raw::Bool(_) if is_scalar => {
                return Some(std::slice::from_ref(node).into());
            }
            _ => return self.mismatch(plan, node, "a list"),
        };
        // `[Rare] amulet` is text, but what starts like a JSON list of strings is meant as one.
        let inside = text.trim().strip_prefix('[').map(str::trim_start);
        let holds_text = matches!(plan.content, Content::Text | Content::Scalar(ScalarType::String));
        if inside.is_some_and(|inside| {
            !(is_scalar && holds_text) || inside.starts_with(['"', ']', '{']) || inside.starts_with("null")
        }) {
            let Raw::Array(elements) = self.json_in_cell(plan, node, text)?.raw else { return None };
            return Some(elements.into_vec().into());
        }
        if !is_scalar {
            return self.mismatch(plan, node, "a list in JSON");
        }

        let separator = plan.spec.separator.as_deref().unwrap_or(DEFAULT_SEPARATOR);
        let holds_numbers =
            matches!(plan.content, Content::Scalar(it) | Content::Ref { key: it, .. } if it.is_number());
        let is_settled = plan.spec.separator.is_some() || scope.row.decimal.is_some() || text.contains(separator);
        if holds_numbers && !is_settled && text.trim().contains([',', ' ']) {
            let advice = "set the field's `separator` if these are several, or the source's `decimal` if it is one";
            return self.mismatch(plan, node, &format!("numbers separated by `{separator}`; {advice}"));
        }
        let pieces = text.split(separator).map(str::trim).filter(|piece| element.is_optional() || !piece.is_empty());
        Some(pieces.map(|piece| Node { place: node.place, raw: Raw::Cell(piece.into()) }).collect())
    }

    /// Parses a cell. Quoting shifts its bytes, so all that is in it is located at the cell.
    pub(super) fn json_in_cell(&mut self, plan: &FieldPlan<'_>, cell: &Node, text: &str) -> Option<Node> {
        fn relocate(node: &mut Node, place: Place) {
            node.place = place;
            match &mut node.raw {
                Raw::Array(elements) => elements.iter_mut().for_each(|element| relocate(element, place)),
                Raw::Object(members) => members.iter_mut().for_each(|member| {
                    member.name_place = place;
                    relocate(&mut member.value, place);
                }),
                _ => {}
            }
        }
        match json::parse(text, cell.place) {
            Ok(mut node) => {
                relocate(&mut node, cell.place);
                Some(node)
            }
            Err(SyntaxError(_, problem)) => {
                self.report.error(cell.place, format!("{}: found {cell}, which is {problem}", plan.label));
                None
            }
        }
    }
}

/// A list of `elements`, without the refs that were dropped.
pub(super) fn list_of(element: &Type, mut elements: Vec<Value>) -> Value {
    if !element.is_optional() {
        elements.retain(|value| *value != Value::Null);
    }
    Value::List(elements)
}

pub(super) fn is_null(plan: &FieldPlan<'_>, node: &Node) -> bool {
    matches!(node.raw, Raw::Null) || plan.spec.null.iter().any(|null| same_scalar(null, node))
}

/// A cell of spaces looks empty, and is, unless it is meant to hold text.
fn is_blank(plan: &FieldPlan<'_>, node: &Node) -> bool {
    let holds_text =
        !plan.spec.is_list() && matches!(plan.content, Content::Text | Content::Scalar(ScalarType::String));
    matches!(&node.raw, Raw::Cell(text) if text.is_empty() || (!holds_text && text.trim().is_empty()))
}
