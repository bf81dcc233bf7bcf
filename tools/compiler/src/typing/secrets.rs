//! A value that is only for some targets must not show in what the others get.
//!
//! The writer leaves out its field, but in a source it can also decide whether a struct is there, which column is read,
//! or what is inherited. So each field that hides something is read again without it, and must come out the same.

use lorepack_writer::{Type, Value};

use super::plan::Content;
use super::{FieldPlan, Reader};
use crate::files::Place;
use crate::manifest::{Manifest, TableSpec};
use crate::node::ITSELF;

/// A table's field, as it is for a target that gets only a part of it.
pub(crate) struct View<'m> {
    /// Its position in the table.
    pub field: usize,
    pub plan: FieldPlan<'m>,
    target: &'m str,
}

/// The views of `table`.
pub(crate) fn views<'m>(table: &'m TableSpec, manifest: &'m Manifest) -> Vec<View<'m>> {
    let schema = &manifest.schema;
    let only = schema
        .table_position(&table.name)
        .and_then(|position| schema.tables[position].only.as_ref());
    let mut views = Vec::new();
    for target in only.unwrap_or(&schema.targets) {
        let mut seen = FieldPlan::all(&table.fields, &table.name, manifest);
        let is_cut: Vec<bool> = seen
            .iter_mut()
            .map(|plan| plan.hide_from(target) && !plan.is_hidden)
            .collect();
        let cut = seen
            .into_iter()
            .enumerate()
            .filter(|(field, _)| is_cut[*field]);
        views.extend(cut.map(|(field, plan)| View {
            field,
            plan,
            target,
        }));
    }
    views
}

impl FieldPlan<'_> {
    /// Hides what `target` does not get, and tells whether there is any.
    fn hide_from(&mut self, target: &str) -> bool {
        if self
            .spec
            .only
            .as_ref()
            .is_some_and(|only| only.iter().all(|it| it != target))
        {
            (self.is_hidden, self.own_paths) = (true, Vec::new());
            return true;
        }
        let children: Vec<&mut Self> = match &mut self.content {
            Content::Struct(members) => members.iter_mut().collect(),
            Content::Union { variants, .. } => variants.iter_mut().flatten().collect(),
            Content::Map(entry) => entry.iter_mut().collect(),
            _ => Vec::new(),
        };
        children
            .into_iter()
            .fold(false, |hides, child| child.hide_from(target) | hides)
    }

    /// Whether only hidden fields read the column at `path` within one of its values.
    pub(super) fn hides(&self, path: &str) -> bool {
        let is_hidden_by = |child: &Self| {
            child.spec.paths().iter().find_map(|own| {
                let within = if own == ITSELF {
                    path
                } else {
                    path.strip_prefix(own)?
                };
                let within = if own == ITSELF || within.is_empty() {
                    within
                } else {
                    within.strip_prefix('.')?
                };
                Some(child.is_hidden || child.hides(within))
            })
        };
        self.children()
            .into_iter()
            .filter_map(is_hidden_by)
            .reduce(|a, b| a && b)
            .unwrap_or(false)
    }

    /// The innermost field in which two values of type `ty` differ, hidden ones aside.
    fn difference(&self, ty: &Type, values: [&Value; 2]) -> Option<&Self> {
        let [Value::List(whole), Value::List(seen)] = values else {
            return (!self.is_hidden && values[0] != values[1]).then_some(self);
        };
        let mut pairs = whole.iter().zip(seen).map(<[_; 2]>::from);
        let in_field = |(plan, pair): (_, _)| Self::difference(plan, &plan.spec.ty, pair);
        match (ty.required(), &self.content) {
            _ if whole.len() != seen.len() => Some(self),
            (Type::List(element), _) => pairs.find_map(|pair| self.difference(element, pair)),
            (_, Content::Map(entry)) => pairs.find_map(|entries| {
                let [Value::List(whole), Value::List(seen)] = entries else {
                    return Some(self);
                };
                entry
                    .iter()
                    .zip(whole.iter().zip(seen).map(<[_; 2]>::from))
                    .find_map(in_field)
            }),
            _ => self
                .tag()
                .into_iter()
                .chain(self.members(whole.first()))
                .zip(pairs)
                .find_map(in_field),
        }
    }
}

impl Reader<'_> {
    /// Reports the `row` unless what was `seen` of a field in `view` is just a part of the `whole`.
    pub fn check_view(&mut self, view: &View<'_>, whole: &Value, seen: Option<Value>, row: Place) {
        let View { plan, target, .. } = view;
        if let Some(field) = seen.map_or(Some(plan), |seen| {
            plan.difference(&plan.spec.ty, [whole, &seen])
        }) {
            let problem = format!(
                "what `{target}` gets of it here depends on values that are kept from `{target}`"
            );
            let advice =
                "give a value that it gets beside those, or give the whole field an `only`";
            self.report
                .error(row, format!("{}: {problem}; {advice}", field.label));
        }
    }
}
