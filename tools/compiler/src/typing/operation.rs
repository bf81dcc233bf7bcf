//! What `multiply`, `add`, `append` and `remove` do to a value.

use foldhash::{HashMap, HashSet};
use lorepack_writer::{Type, Value};

use super::map::dotted_map;
use super::plan::Content;
use super::scalar::ScalarType;
use super::{FieldPlan, Reader, Scope, all};
use crate::files::Place;
use crate::manifest::Operation;
use crate::node::{Node, Raw};
use crate::problem::{Problem, ProblemKind};
use crate::scalar::{Decimal, Identity};

impl Reader<'_> {
    /// Changes a field's `value` by the operand that `scope` has for it, if it has one.
    pub(super) fn operate(
        &mut self,
        operation: Operation,
        plan: &FieldPlan<'_>,
        value: &mut Value,
        scope: Scope<'_>,
    ) -> Option<()> {
        let Some(place) = plan.mention(scope) else {
            return Some(());
        };
        if operation == Operation::Set && (*value == Value::Null || !plan.is_given_in_part(scope)) {
            return self
                .field(plan, &plan.spec.ty, scope)
                .map(|own| *value = own);
        }
        let is_arithmetic = matches!(operation, Operation::Multiply | Operation::Add);
        let operand = self
            .find(plan, plan.spec.paths(), scope)?
            .0
            .filter(|_| !plan.reads_in_place());
        match (plan.spec.ty.required(), &plan.content, operand) {
            (Type::List(_), ..) if !is_arithmetic => {
                self.change_list(operation, plan, value, scope)
            }
            (Type::Map(..), Content::Map(entry), _) => {
                let operand = operand.cloned().or_else(|| dotted_map(plan, entry, scope));
                operand.map_or(Some(()), |operand| {
                    self.change_map(operation, plan, entry, value, &operand, scope)
                })
            }
            (
                Type::Named(_),
                Content::Struct(_) | Content::Union { .. },
                None
                | Some(Node {
                    raw: Raw::Object(_),
                    ..
                }),
            ) => {
                let Value::List(values) = value else {
                    return self.idle(plan, place);
                };
                let (members, skipped) = (
                    plan.members(values.first()),
                    usize::from(plan.tag().is_some()),
                );
                for prefix in plan.spec.paths().iter().map(|path| scope.prefix_for(path)) {
                    let inner = scope.within(scope.node, &prefix);
                    all(members
                        .iter()
                        .zip(&mut values[skipped..])
                        .map(|(it, value)| self.operate(operation, it, value, inner)))?;
                }
                Some(())
            }
            (.., Some(operand)) => self.calculate(operation, plan, value, operand, scope),
            (.., None) => self.misfit(plan, place),
        }
    }

    fn calculate(
        &mut self,
        operation: Operation,
        plan: &FieldPlan<'_>,
        value: &mut Value,
        operand: &Node,
        scope: Scope<'_>,
    ) -> Option<()> {
        let is_number = matches!(
            plan.spec.ty.required(),
            Type::Int(_) | Type::F32 | Type::F64
        );
        let units = match operation {
            Operation::Multiply if is_number => None,
            Operation::Add if is_number => plan.spec.units.as_ref(),
            _ => return self.misfit(plan, operand.place),
        };
        let number = ScalarType::F64.number(operand, scope.row.decimal, units);
        let (number, _) =
            number.map_or_else(|expected| self.mismatch(plan, operand, &expected), Some)?;
        self.note_mark(plan, number.mark, operand, scope);
        self.exposure.note_value(plan, operand, scope);
        let is_sum = operation == Operation::Add;
        let result = match *value {
            Value::Int(base) => {
                let exact = number.to_decimal().and_then(|it| {
                    if is_sum {
                        it.plus(base.into())
                    } else {
                        it.times(base.into())
                    }
                });
                exact
                    .and_then(Decimal::split)
                    .map(|(whole, _)| Value::Int(whole))
            }
            Value::Float(base) => number
                .to_float()
                .map(|it| Value::Float(if is_sum { base + it } else { base * it })),
            _ => return self.idle(plan, operand.place),
        };
        *value = result.or_else(|| self.mismatch(plan, operand, "a number with fewer digits"))?;
        Some(())
    }

    fn change_list(
        &mut self,
        operation: Operation,
        plan: &FieldPlan<'_>,
        value: &mut Value,
        scope: Scope<'_>,
    ) -> Option<()> {
        // Values hold floats, and so have no hash. Their spelling does.
        let spelling = |element: &Value| format!("{element:?}");
        let Value::List(operands) = self.field(plan, &plan.spec.ty, scope)? else {
            return Some(());
        };
        let Some(elements) = elements_of(value, operation) else {
            return Some(());
        };
        if operation == Operation::Append {
            let mut present: HashSet<String> = elements.iter().map(spelling).collect();
            elements.extend(
                operands
                    .into_iter()
                    .filter(|operand| present.insert(spelling(operand))),
            );
        } else {
            let removed: HashSet<String> = operands.iter().map(spelling).collect();
            elements.retain(|element| !removed.contains(&spelling(element)));
        }
        Some(())
    }

    fn change_map(
        &mut self,
        operation: Operation,
        plan: &FieldPlan<'_>,
        entry @ [key_plan, value_plan]: &[FieldPlan<'_>; 2],
        value: &mut Value,
        operand: &Node,
        scope: Scope<'_>,
    ) -> Option<()> {
        let key_of = |entry: &Value| {
            if let Value::List(pair) = entry {
                Identity::of(&pair[0])
            } else {
                None
            }
        };
        let mut none = Vec::new();
        let entries = elements_of(value, operation).unwrap_or(&mut none);
        let (removed, added): (HashSet<Option<Identity>>, _) = match operation {
            Operation::Set | Operation::Append => {
                let Value::List(added) = self.map(plan, entry, operand, scope)? else {
                    return Some(());
                };
                (added.iter().map(key_of).collect(), added)
            }
            Operation::Remove => {
                let keys = self.elements(key_plan, &key_plan.spec.ty, operand, scope)?;
                let keys = all(keys
                    .iter()
                    .map(|key| self.value(key_plan, &key_plan.spec.ty, key, scope)))?;
                (keys.iter().map(Identity::of).collect(), Vec::new())
            }
            Operation::Multiply | Operation::Add => {
                let mut by_key: HashMap<_, _> = entries
                    .iter_mut()
                    .map(|entry| (key_of(entry), entry))
                    .collect();
                let changes = self
                    .pairs(plan, operand)?
                    .into_iter()
                    .map(|[key, operand]| {
                        match by_key.get_mut(&Identity::of(&self.value(
                            key_plan,
                            &key_plan.spec.ty,
                            &key,
                            scope,
                        )?)) {
                            Some(Value::List(pair)) => {
                                self.calculate(operation, value_plan, &mut pair[1], &operand, scope)
                            }
                            _ => self.idle(plan, operand.place),
                        }
                    });
                return all(changes).map(drop);
            }
        };
        entries.retain(|entry| !removed.contains(&key_of(entry)));
        entries.extend(added);
        Some(())
    }

    fn idle(&mut self, plan: &FieldPlan<'_>, place: Place) -> Option<()> {
        let message = format!(
            "{}: this changes nothing, as there is no value to change",
            plan.label
        );
        let problem = Problem::new(ProblemKind::IdleOperation, &plan.label, place, message);
        self.report
            .refuse_unless_allowed(problem, plan.spec.allowed, "it is meant to be left out");
        Some(())
    }

    fn misfit(&mut self, plan: &FieldPlan<'_>, place: Place) -> Option<()> {
        let rule = "`multiply` and `add` are for numbers, and `append` and `remove` for lists; a struct takes an object";
        self.report.error(
            place,
            format!(
                "{}: this operation does not apply to type {}; {rule}",
                plan.label, plan.spec.ty
            ),
        );
        None
    }
}

/// The elements of a list or a map. Appending to null starts an empty one.
fn elements_of(value: &mut Value, operation: Operation) -> Option<&mut Vec<Value>> {
    if *value == Value::Null && operation == Operation::Append {
        *value = Value::List(Vec::new());
    }
    if let Value::List(elements) = value {
        Some(elements)
    } else {
        None
    }
}
