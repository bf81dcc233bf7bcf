//! A value that is only for some targets must not show in what the others get.
//!
//! The writer leaves out its field, but in a source it can also decide whether a struct is there,
//! which column is read, or what is inherited. So each field that hides a member from a target is
//! also read as that target sees it, and the two trees must agree in all that the target gets.

use crate::files::Place;
use crate::manifest::{Manifest, TableSpec};
use crate::passes::plan::FieldPlan;
use crate::passes::tree::{Tree, field_plans};
use crate::report::Report;

/// A table's field, as it is for a target that gets only a part of it.
pub(crate) struct View<'m> {
    /// The field's position in the table.
    pub(in crate::passes) field: usize,
    pub(in crate::passes) plan: FieldPlan<'m>,
    target: &'m str,
}

/// The views of all the fields of `table`.
pub(crate) fn views<'m>(table: &'m TableSpec, manifest: &'m Manifest) -> Vec<View<'m>> {
    let schema = &manifest.schema;
    let position = schema.table_position(&table.name);
    let only = position.and_then(|position| schema.tables[position].only.as_ref());
    let mut views = Vec::new();
    for target in only.unwrap_or(&schema.targets) {
        for (field, spec) in table.fields.iter().enumerate() {
            let mut plan = FieldPlan::new(spec, &table.name, manifest);
            let hides_something = plan.hide_from(target);
            if hides_something && !plan.is_hidden {
                views.push(View {
                    field,
                    plan,
                    target,
                });
            }
        }
    }
    views
}

impl View<'_> {
    /// Reports the record at `place`, unless what the target has `seen` is just a part of `whole`.
    pub(in crate::passes) fn compare<'a>(
        &self,
        whole: &Tree<'a>,
        seen: &Tree<'a>,
        place: Place,
        report: &mut Report,
    ) {
        if !whole.is_valid() {
            return;
        }
        let differing = if seen.is_valid() {
            difference(&self.plan, whole, seen)
        } else {
            Some(&self.plan)
        };
        if let Some(field) = differing {
            let target = self.target;
            let message = format!(
                "{}: what `{target}` gets of it here depends on values that are kept from \
                 `{target}`; give a value that it gets beside those, or give the whole field an \
                 `only`",
                field.label
            );
            report.error(place, message);
        }
    }
}

/// The innermost field in which two trees differ, hidden fields aside.
fn difference<'p, 'a>(
    plan: &'p FieldPlan<'p>,
    whole: &Tree<'a>,
    seen: &Tree<'a>,
) -> Option<&'p FieldPlan<'p>> {
    if plan.is_hidden {
        return None;
    }
    match (whole, seen) {
        (Tree::List(whole), Tree::List(seen)) if whole.len() == seen.len() => {
            let mut pairs = whole.iter().zip(seen);
            pairs.find_map(|(whole, seen)| difference(plan, whole, seen))
        }
        (Tree::Map(whole), Tree::Map(seen)) if whole.len() == seen.len() => {
            let [key_plan, value_plan] = plan.map_entry();
            whole.iter().zip(seen).find_map(|(whole, seen)| {
                difference(key_plan, &whole.key, &seen.key)
                    .or_else(|| difference(value_plan, &whole.value, &seen.value))
            })
        }
        (Tree::Struct(whole), Tree::Struct(seen)) if whole.len() == seen.len() => {
            let mut fields = field_plans(plan, whole).zip(whole.iter().zip(seen));
            fields.find_map(|(field_plan, (whole, seen))| difference(field_plan, whole, seen))
        }
        _ if whole == seen => None,
        _ => Some(plan),
    }
}
