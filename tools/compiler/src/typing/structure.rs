//! Structs: from an object by name, from an array by position, or from dotted columns.

use lorepack_writer::{Type, Value};

use super::{FieldPlan, Reader, Scope, all};
use crate::files::Place;
use crate::node::{Found, Node, Raw};

impl Reader<'_> {
    pub(super) fn structure(&mut self, plan: &FieldPlan<'_>, node: &Node, scope: Scope<'_>) -> Option<Value> {
        match &node.raw {
            Raw::Object(_) => self.members(plan, scope.within(node, "")),
            Raw::Array(elements) if elements.len() <= plan.members().len() => {
                let members = plan.members().iter().enumerate().map(|(position, member)| {
                    member.tally.borrow_mut().is_supplied = true;
                    match elements.get(position) {
                        Some(element) => self.given(member, &member.spec.ty, element, scope),
                        None => self.absent(member, &member.spec.ty, node.place, scope),
                    }
                });
                all(members).map(Value::List)
            }
            Raw::Cell(text) if text.trim_start().starts_with(['{', '[']) => {
                let parsed = self.json_in_cell(plan, node, text)?;
                self.structure(plan, &parsed, scope)
            }
            _ => self.mismatch(plan, node, &plan.expectation(self.manifest)),
        }
    }

    pub(super) fn members(&mut self, plan: &FieldPlan<'_>, scope: Scope<'_>) -> Option<Value> {
        all(plan.members().iter().map(|member| self.field(member, &member.spec.ty, scope))).map(Value::List)
    }

    /// Reads a struct that has no value of its own from columns such as `size.x`.
    pub(super) fn dotted_struct(
        &mut self,
        plan: &FieldPlan<'_>,
        ty: &Type,
        place: Place,
        scope: Scope<'_>,
    ) -> Option<Value> {
        if matches!(ty.required(), Type::List(_)) {
            return self.absent(plan, ty, place, scope);
        }
        let columns: Vec<String> = plan.members().iter().flat_map(FieldPlan::columns).collect();
        let prefixes: Vec<String> = plan.spec.paths().iter().map(|path| format!("{}{path}.", scope.prefix)).collect();
        let mut empty = None;
        for inner in prefixes.iter().map(|prefix| scope.within(scope.node, prefix)) {
            let found = inner.find(&columns);
            plan.tally.borrow_mut().is_supplied |= !matches!(found, Found::Absent);
            match found {
                Found::Absent => {}
                Found::Empty(_) => empty = Some(inner),
                Found::Value(_) | Found::Twice(..) => return self.members(plan, inner),
            }
        }
        // With nothing given, a struct whose members can all do without a value is still a struct.
        let has_stand_in = ty.is_optional() || plan.spec.default.is_some();
        match empty {
            _ if has_stand_in => self.absent(plan, ty, place, scope),
            Some(inner) => self.members(plan, inner),
            None if plan.members().iter().all(can_be_absent) => {
                self.members(plan, scope.within(scope.node, &prefixes[0]))
            }
            None => self.absent(plan, ty, place, scope),
        }
    }
}

fn can_be_absent(plan: &FieldPlan<'_>) -> bool {
    let is_struct_of_such = !plan.members().is_empty() && plan.members().iter().all(can_be_absent);
    plan.spec.default.is_some() || plan.spec.ty.is_optional() || plan.spec.is_list() || is_struct_of_such
}
