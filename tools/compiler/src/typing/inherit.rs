//! Reads a field of a row that has ancestors: from the nearest that gives it, as changed by those since.

use lorepack_format::names::POSITION;
use lorepack_writer::{Type, Value};

use super::join::JoinedRows;
use super::plan::Content;
use super::{FieldPlan, Reader, Scope, all};
use crate::files::Place;
use crate::manifest::{Inherit, Operation};
use crate::node::{Found, ITSELF, Raw};
use crate::source::ROW_NAME;

impl FieldPlan<'_> {
    /// Where its value or a part of it can stand. A text's context is not among them.
    fn value_paths(&self) -> &[String] {
        if self.holds_scalars() {
            &self.own_paths
        } else {
            self.columns()
        }
    }

    /// Whether the row at `scope` has a value of its own for the field, or for the member that the field is in.
    fn is_given(&self, scope: Scope<'_>) -> bool {
        if self
            .own_paths
            .iter()
            .any(|path| path == POSITION || path == ROW_NAME)
        {
            return scope.find(&self.own_paths).is_given();
        }
        let has_member = |path: &str| {
            matches!(scope.node.raw, Raw::Object(_))
                && scope
                    .find_one(path.split('.').next().unwrap_or(path))
                    .is_given()
        };
        self.value_paths()
            .iter()
            .any(|path| scope.find_one(path).is_given() || has_member(path))
    }

    /// Whether a sheet's row gives only dotted columns of the field, so that its empty cells are still inherited.
    pub(super) fn is_given_in_part(&self, scope: Scope<'_>) -> bool {
        let has_tag = |path: &String| {
            self.tag()
                .is_some_and(|tag| tag.is_given(scope.within(scope.node, &scope.prefix_for(path))))
        };
        let is_whole =
            |path: &String| (path != ITSELF && scope.find_one(path).is_given()) || has_tag(path);
        matches!(scope.node.raw, Raw::Row(..))
            && !self.holds_scalars()
            && !self.spec.is_list()
            && !self.spec.paths().iter().any(is_whole)
    }

    /// Where the operation at `scope` names the field or a member of it, if it does.
    pub(super) fn mention(&self, scope: Scope<'_>) -> Option<Place> {
        self.value_paths()
            .iter()
            .filter(|path| *path != ROW_NAME && *path != POSITION)
            .find_map(|path| match scope.find_one(path) {
                Found::Twice(_, second) => Some(second),
                found => Some(found.filled()?.place),
            })
    }
}

impl Reader<'_> {
    /// `family` is a row and then its ancestors, each with its position in the table.
    pub fn inherited(
        &mut self,
        plan: &FieldPlan<'_>,
        joined: Option<&JoinedRows>,
        inherit: &Inherit,
        family: &[(usize, Scope<'_>)],
    ) -> Option<Value> {
        self.heir = Some(family[0].1.node.place);
        let value = match joined {
            Some(joined) => {
                for (_, operation) in &inherit.operations {
                    if let Some(operand) = family[0]
                        .1
                        .find_one(&format!("{operation}.{}", plan.spec.name))
                        .filled()
                    {
                        let message = format!(
                            "{}: found an operation, but a field with a `source` takes none",
                            plan.label
                        );
                        self.report.error(operand.place, message);
                    }
                }
                let (owner, scope) = family
                    .iter()
                    .find(|(row, _)| joined.has_any(*row))
                    .unwrap_or(&family[0]);
                self.joined(plan, joined, *owner, *scope)
            }
            None => self.operated(plan, inherit, family),
        };
        self.heir = None;
        value
    }

    fn operated(
        &mut self,
        plan: &FieldPlan<'_>,
        inherit: &Inherit,
        family: &[(usize, Scope<'_>)],
    ) -> Option<Value> {
        let givers = (0..family.len()).filter(|&generation| plan.is_given(family[generation].1));
        let mut whole = givers
            .clone()
            .filter(|&generation| !plan.is_given_in_part(family[generation].1));
        let nearest = whole.clone().next();
        let owner = whole
            .find(|&it| self.has_entry(plan, family[it].1))
            .or(nearest)
            .or_else(|| givers.clone().next_back());
        let base = family[owner.unwrap_or(0)].1;

        let prefixes: Vec<_> = inherit
            .operations
            .iter()
            .map(|(operation, name)| (*operation, format!("{name}.")))
            .collect();
        let mut steps = Vec::new();
        for (generation, (_, row)) in family
            .iter()
            .enumerate()
            .take(owner.map_or(family.len(), |owner| owner + 1))
            .rev()
        {
            let own = (Some(generation) != owner && plan.is_given_in_part(*row))
                .then_some((Operation::Set, *row));
            let named = prefixes
                .iter()
                .map(|(operation, prefix)| (*operation, row.within(row.node, prefix)));
            steps.extend(
                own.into_iter()
                    .chain(named)
                    .filter_map(|(operation, scope)| {
                        Some((operation, scope, plan.mention(scope)?))
                    }),
            );
        }
        let Some(&(.., last_place)) = steps.last() else {
            return self.field(plan, &plan.spec.ty, base);
        };

        // Checks are for the finished value, not for those on the way to it.
        self.defers_checks = true;
        let value = self.field(plan, &plan.spec.ty, base).and_then(|mut value| {
            all(steps
                .iter()
                .map(|(operation, scope, _)| self.operate(*operation, plan, &mut value, *scope)))
            .map(|_| value)
        });
        self.defers_checks = false;
        self.finished(plan, &plan.spec.ty, value?, last_place, family[0].1)
    }

    /// Holds a value that operations made, the last of them at `place`, against its type's range and its checks.
    fn finished(
        &mut self,
        plan: &FieldPlan<'_>,
        ty: &Type,
        value: Value,
        place: Place,
        scope: Scope<'_>,
    ) -> Option<Value> {
        let (plans, values): (Vec<&FieldPlan<'_>>, _) = match (ty.required(), &plan.content, value)
        {
            (Type::List(element), _, Value::List(elements)) => {
                return all(elements
                    .into_iter()
                    .map(|it| self.finished(plan, element, it, place, scope)))
                .map(Value::List);
            }
            (_, Content::Map(entry), Value::List(entries)) => {
                let entries = entries.into_iter().map(|pair| match pair {
                    Value::List(pair) => {
                        self.all_finished(entry.iter().collect(), pair, place, scope)
                    }
                    other => Some(other),
                });
                return all(entries).map(Value::List);
            }
            (.., Value::List(values)) => (
                plan.tag()
                    .into_iter()
                    .chain(plan.members(values.first()))
                    .collect(),
                values,
            ),
            (.., Value::Text(texts)) => {
                for (tag, text) in &texts {
                    let (language, text) = (
                        self.manifest.schema.language_position(tag)?,
                        Value::from(text.as_str()),
                    );
                    self.check(plan, &text, language, (place, &text), scope)?;
                }
                return Some(Value::Text(texts));
            }
            (_, Content::Scalar(scalar) | Content::Ref { key: scalar, .. }, value)
                if value != Value::Null =>
            {
                let found = format!("{value} as the result");
                let Some(value) = scalar.fitted(value) else {
                    self.report.value_error(
                        &plan.label,
                        place,
                        super::mismatch_message(plan, &found, &scalar.expectation("")),
                    );
                    return None;
                };
                return self
                    .check(plan, &value, 0, (place, &found), scope)
                    .map(|()| value);
            }
            (.., value) => return Some(value),
        };
        self.all_finished(plans, values, place, scope)
    }

    fn all_finished(
        &mut self,
        plans: Vec<&FieldPlan<'_>>,
        values: Vec<Value>,
        place: Place,
        scope: Scope<'_>,
    ) -> Option<Value> {
        all(plans
            .into_iter()
            .zip(values)
            .map(|(plan, it)| self.finished(plan, &plan.spec.ty, it, place, scope)))
        .map(Value::List)
    }
}
