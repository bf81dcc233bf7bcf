//! Structs and unions: from an object by name, from an array by position, or from dotted columns.

use lorepack_writer::{Type, Value};

use super::plan::Content;
use super::{FieldPlan, Reader, Scope, all};
use crate::files::Place;
use crate::node::{Found, Node, Raw};
use crate::problem::{Problem, ProblemKind};

impl<'m> FieldPlan<'m> {
    /// The fields of a struct, or those that follow the `tag` of a union.
    pub(super) fn members(&self, tag: Option<&Value>) -> &[Self] {
        match (&self.content, tag) {
            (Content::Struct(members), _) => members,
            (Content::Union { variants, .. }, Some(Value::Int(variant))) => {
                &variants[*variant as usize]
            }
            _ => &[],
        }
    }

    pub(super) fn tag(&self) -> Option<&Self> {
        if let Content::Union { tag, .. } = &self.content {
            Some(tag)
        } else {
            None
        }
    }

    fn can_be_absent(&self) -> bool {
        let spec = self.spec;
        spec.default.is_some()
            || spec.ty.is_optional()
            || spec.is_collection()
            || self.needs_no_member()
    }

    fn needs_no_member(&self) -> bool {
        matches!(&self.content, Content::Struct(members) if members.iter().all(Self::can_be_absent))
    }
}

impl Reader<'_> {
    pub(super) fn structure(
        &mut self,
        plan: &FieldPlan<'_>,
        node: &Node,
        scope: Scope<'_>,
    ) -> Option<Value> {
        match &node.raw {
            Raw::Object(_) => self.members(plan, scope.within(node, "")),
            Raw::Array(elements) => self.by_position(plan, node, elements, scope),
            Raw::Cell(text) if text.trim_start().starts_with(['{', '[']) => {
                let parsed = self.json_in_cell(plan, node)?;
                self.structure(plan, &parsed, scope)
            }
            // A variant that needs no values can be its tag alone.
            _ if plan.tag().is_some() && node.text().is_some() => {
                self.by_position(plan, node, node.one_or_many(), scope)
            }
            _ => self.mismatch(plan, node, &plan.expectation(self.manifest)),
        }
    }

    fn by_position(
        &mut self,
        plan: &FieldPlan<'_>,
        node: &Node,
        elements: &[Node],
        scope: Scope<'_>,
    ) -> Option<Value> {
        let mut elements = elements.iter();
        let values = self.fields_of(plan, |reader, member| {
            member.tally.borrow_mut().is_supplied = true;
            match elements.next() {
                Some(element) => reader.given(member, &member.spec.ty, element, scope),
                None => reader.absent(member, &member.spec.ty, node.place, scope),
            }
        })?;
        if elements.len() > 0 {
            return self.mismatch(
                plan,
                node,
                &format!(
                    "{} at most, or {}",
                    values.len(),
                    plan.expectation(self.manifest)
                ),
            );
        }
        Some(Value::List(values))
    }

    pub(super) fn members(&mut self, plan: &FieldPlan<'_>, scope: Scope<'_>) -> Option<Value> {
        let values = self.fields_of(plan, |reader, member| {
            reader.field(member, &member.spec.ty, scope)
        })?;
        if let Some(tag) = plan.tag() {
            self.report_other_variants(plan, tag, plan.members(values.first()), scope);
        }
        Some(Value::List(values))
    }

    /// What `read` gives for a union's tag, and for each member in turn.
    fn fields_of(
        &mut self,
        plan: &FieldPlan<'_>,
        mut read: impl FnMut(&mut Self, &FieldPlan<'_>) -> Option<Value>,
    ) -> Option<Vec<Value>> {
        let tag = plan
            .tag()
            .map_or(Some(None), |tag| read(self, tag).map(Some))?;
        let members = plan.members(tag.as_ref()).iter().map(|member| {
            let value = read(self, member);
            if member.is_hidden {
                Some(Value::Null)
            } else {
                value
            }
        });
        all(tag.map(Some).into_iter().chain(members))
    }

    /// A value for a field of another variant is lost, and often means that the tag is wrong.
    fn report_other_variants(
        &mut self,
        plan: &FieldPlan<'_>,
        tag: &FieldPlan<'_>,
        members: &[FieldPlan<'_>],
        scope: Scope<'_>,
    ) {
        let is_within = |path: &str, outer: &str| {
            path.strip_prefix(outer)
                .is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        for path in plan.member_columns() {
            let Some(node) = scope.find_one(path).filled() else {
                continue;
            };
            let mut own = members.iter().chain([tag]).flat_map(FieldPlan::columns);
            if !own.any(|own| is_within(path, own) || is_within(own, path)) {
                let message = format!(
                    "{}: found {node} for `{path}`, which this `{}` does not have",
                    plan.label, tag.spec.name
                );
                let problem =
                    Problem::new(ProblemKind::OtherVariant, &plan.label, node.place, message);
                self.report.refuse_unless_allowed(
                    problem,
                    plan.spec.allowed,
                    "such values are to be left out",
                );
            }
        }
    }

    /// Reads a struct or a union that has no value of its own from columns such as `size.x`.
    pub(super) fn dotted_struct(
        &mut self,
        plan: &FieldPlan<'_>,
        ty: &Type,
        place: Place,
        scope: Scope<'_>,
    ) -> Option<Value> {
        let prefixes: Vec<String> = plan
            .spec
            .paths()
            .iter()
            .map(|path| scope.prefix_for(path))
            .collect();
        let (has_stand_in, mut empty) = (ty.is_optional() || plan.spec.default.is_some(), None);
        for inner in prefixes
            .iter()
            .map(|prefix| scope.within(scope.node, prefix))
        {
            let found = inner.find(plan.member_columns());
            plan.tally.borrow_mut().is_supplied |= !matches!(found, Found::Absent);
            match found {
                Found::Absent => {}
                Found::Empty(_) => empty = Some(inner),
                Found::Value(_) | Found::Twice(..) => return self.members(plan, inner),
            }
        }
        // With nothing given, a struct whose members can all do without a value is still a struct.
        match empty {
            _ if has_stand_in => self.absent(plan, ty, place, scope),
            Some(inner) => self.members(plan, inner),
            None if plan.needs_no_member() || plan.reads_in_place() => {
                self.members(plan, scope.within(scope.node, &prefixes[0]))
            }
            None => self.absent(plan, ty, place, scope),
        }
    }
}
