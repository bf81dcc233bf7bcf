//! From located values to checked ones. Every source format comes through here.
//!
//! A function that gives `None` has reported why. Siblings are still read, so that one run finds every problem.

mod exposure;
mod inherit;
mod inherit_members;
mod join;
mod joined;
mod json;
mod lineage;
mod list;
mod lookup;
mod map;
mod marks;
mod operation;
mod plan;
mod scalar;
mod scope;
mod secrets;
mod structure;
mod tally;
mod text;
mod unity;
mod value;

use std::fmt::Display;

use exposure::Exposure;
use foldhash::HashMap;
pub(crate) use inherit_members::{check_members, template_name};
pub(crate) use lineage::Lineage;
pub(crate) use lookup::id_part;
use lorepack_writer::{Type, Value};
use marks::Marks;
use plan::Content;
pub(crate) use plan::FieldPlan;
pub(crate) use scalar::ScalarType;
pub(crate) use scope::Scope;
pub(crate) use secrets::views;

use crate::catalog::Catalog;
use crate::files::Place;
use crate::manifest::Manifest;
use crate::node::{Fault, Found, Node, Raw};
use crate::report::Report;
use crate::scalar::Identity;
use crate::source::{Loader, Row};
use crate::texts::Use;

/// What every table is read with.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub manifest: &'a Manifest,
    pub loader: &'a Loader<'a>,
    pub catalogs: &'a [Catalog],
}

/// The keys of a table's records, each with the position of its row.
pub(crate) struct Keys {
    pub rows: HashMap<Box<[Identity]>, usize>,
    /// False if errors hid some keys. A ref that seems to dangle may then be right.
    pub is_complete: bool,
}

pub(crate) struct Reader<'a> {
    pub manifest: &'a Manifest,
    pub report: &'a mut Report,
    /// If texts are surveyed, each one so far.
    pub survey: Option<Vec<Use>>,
    /// The key of the record being read, if its texts are surveyed or looked up by it.
    pub record: Option<String>,
    pub exposure: Exposure,
    loader: &'a Loader<'a>,
    catalogs: &'a [Catalog],
    /// By table. Empty while the keys themselves are read, and refs are then not checked.
    keys: &'a [Keys],
    /// The default language's fallback chain, with which every other chain ends.
    last_resort: Vec<usize>,
    /// By language, whether any text in it was found.
    has_texts: Vec<bool>,
    /// The bytes of all the texts so far, unless another reader counts them.
    text_len: Option<usize>,
    marks: Marks,
    /// While a value is inherited, the row that it is for.
    heir: Option<Place>,
    /// Whether values are read for operations to change, and checked only after that.
    defers_checks: bool,
}

impl<'a> Reader<'a> {
    pub fn new(
        Inputs {
            manifest,
            loader,
            catalogs,
        }: Inputs<'a>,
        keys: &'a [Keys],
        report: &'a mut Report,
    ) -> Self {
        let last_resort = manifest
            .schema
            .fallback_chain(&manifest.schema.default_language);
        Self {
            manifest,
            report,
            survey: None,
            record: None,
            exposure: Exposure::default(),
            loader,
            catalogs,
            keys,
            last_resort,
            has_texts: vec![false; manifest.codes.len()],
            text_len: Some(0),
            marks: Marks::default(),
            heir: None,
            defers_checks: false,
        }
    }

    /// Another reader of the same inputs.
    pub fn with_report<'r>(&self, report: &'r mut Report) -> Reader<'r>
    where
        'a: 'r,
    {
        let inputs = Inputs {
            manifest: self.manifest,
            loader: self.loader,
            catalogs: self.catalogs,
        };
        Reader {
            text_len: None,
            ..Reader::new(inputs, self.keys, report)
        }
    }

    /// Reads a field from the row or object that has it.
    pub fn field(&mut self, plan: &FieldPlan<'_>, ty: &Type, scope: Scope<'_>) -> Option<Value> {
        self.exposure.note_paths(plan, scope);
        if let Some(paths) = &plan.translated_paths {
            let found: Vec<_> = paths
                .iter()
                .map(|paths| self.find(plan, paths, scope))
                .collect();
            plan.note_languages(
                paths
                    .iter()
                    .map(|paths| !matches!(scope.find(paths), Found::Absent)),
            );
            let place = found[self.last_resort[0]].map_or(scope.node.place, |(_, place)| place);
            let nodes: Option<Vec<_>> = found.into_iter().map(|found| Some(found?.0)).collect();
            return self.translations(plan, ty, &nodes?, place, scope);
        }
        if plan.reads_whole_row() {
            return self.members(plan, scope);
        }
        if plan.reads_in_place() {
            return self.dotted_struct(plan, ty, scope.node.place, scope);
        }
        let id = plan.spec.id_template();
        // In a struct, an id can be made of the row's values alone.
        let is_outside = id.is_some_and(|id| {
            id.is_read_as_value && matches!(scope.find_one(id.last_path()), Found::Absent)
        });
        let (node, place) = self.find(
            plan,
            plan.spec.paths(),
            if is_outside { scope.at_row() } else { scope },
        )?;
        match (
            node.filter(|node| plan.holds_scalars() || !node.is_blank_cell()),
            ty.required(),
            &plan.content,
        ) {
            (None, ..) if id.is_some_and(|id| !id.is_read_as_value) => self.translations(
                plan,
                ty,
                &vec![None; self.manifest.codes.len()],
                place,
                scope,
            ),
            (Some(node), ..) => {
                self.refuse_columns_beside(plan, node, scope)?;
                self.given(plan, ty, node, scope)
            }
            (None, Type::Named(_), _) if plan.has_fields() => {
                self.dotted_struct(plan, ty, place, scope)
            }
            (None, Type::Map(..), Content::Map(entry)) => match map::dotted_map(plan, entry, scope)
            {
                Some(columns) => self.map(plan, entry, &columns, scope),
                None => self.absent(plan, ty, place, scope),
            },
            (None, ..) => self.absent(plan, ty, place, scope),
        }
    }

    /// A struct or a map that is in one `cell` would hide its dotted columns.
    fn refuse_columns_beside(
        &mut self,
        plan: &FieldPlan<'_>,
        cell: &Node,
        scope: Scope<'_>,
    ) -> Option<()> {
        if plan.holds_scalars() || !matches!(scope.node.raw, Raw::Row(..)) {
            return Some(());
        }
        let column = |path: &String| {
            scope
                .within(scope.node, &scope.prefix_for(path))
                .find(plan.member_columns())
                .filled()
                .map(|it| it.place)
        };
        let Some(place) = plan.spec.paths().iter().find_map(column) else {
            return Some(());
        };
        let message = format!(
            "{}: found it both in one cell and in columns of its own, expected one or the other",
            plan.label
        );
        self.report.conflict(place, message, cell.place, "the cell");
        None
    }

    /// Reads the defaults of a field and its members, so that a wrong one shows even if no row needs it.
    pub fn check_defaults(&mut self, plan: &FieldPlan<'_>) {
        if let Some(default) = &plan.spec.default {
            let row = Row::new(default.clone());
            let (trial, has_texts) = (
                FieldPlan::new(plan.spec, plan.parent_label(), self.manifest),
                self.has_texts.clone(),
            );
            self.absent(&trial, &plan.spec.ty, default.place, Scope::new(&row, None));
            self.has_texts = has_texts;
        }
        plan.children()
            .iter()
            .for_each(|child| self.check_defaults(child));
    }

    /// Reports what only shows once every table is read, and gives the survey.
    pub fn conclude(self) -> Vec<Use> {
        self.marks.conclude(self.report);
        self.exposure.finish(self.manifest, self.report);
        // A survey is how a new language starts, so there it can have no text. And what an error cost is not missed.
        if self.survey.is_some() || self.catalogs.iter().any(|catalog| !catalog.is_complete) {
            return self.survey.unwrap_or_default();
        }
        let languages = self
            .manifest
            .schema
            .languages
            .iter()
            .zip(&self.manifest.codes)
            .zip(&self.has_texts);
        for ((language, code), _) in languages.filter(|(_, has_texts)| !**has_texts) {
            if language.fallback.is_none() && self.has_texts.contains(&true) {
                let advice = "check its `code` and where {lang} stands; if nothing is translated yet, give it a `fallback`";
                let message = format!(
                    "language {}: found no text under `{}`; {advice}",
                    language.tag, code.code
                );
                self.report.error(code.place, message);
            }
        }
        Vec::new()
    }

    /// The value at the first of `paths` that has one, and the place of the value or of its lack.
    fn find<'n>(
        &mut self,
        plan: &FieldPlan<'_>,
        paths: &[String],
        scope: Scope<'n>,
    ) -> Option<(Option<&'n Node>, Place)> {
        let (found, mut tally) = (scope.find(paths), plan.tally.borrow_mut());
        tally.is_supplied |= !matches!(found, Found::Absent);
        match found {
            Found::Value(node) => Some((Some(node), node.place)),
            Found::Empty(place) => Some((None, place)),
            Found::Absent => {
                if !tally.is_supplied && tally.first_absence.is_none() {
                    let present = scope.node.paths();
                    let within = present
                        .iter()
                        .filter_map(|path| path.strip_prefix(scope.prefix).map(str::to_owned));
                    tally.first_absence = Some((scope.node.place, within.collect()));
                }
                Some((None, scope.node.place))
            }
            Found::Twice(first, second) => self.twice(plan, first, second),
        }
    }

    fn twice<T>(&mut self, plan: &FieldPlan<'_>, first: Place, second: Place) -> Option<T> {
        let message = format!("{}: found this member twice, expected it once", plan.label);
        self.report.conflict(second, message, first, "the first");
        None
    }

    fn mismatch<T>(&mut self, plan: &FieldPlan<'_>, node: &Node, expected: &str) -> Option<T> {
        let message = match node.raw {
            // Its description says what to do, whatever the field's type.
            Raw::Fault(Fault::Unclear(_)) => format!("{}: found {node}", plan.label),
            _ => mismatch_message(plan, node, expected),
        };
        self.report.value_error(&plan.label, node.place, message);
        None
    }
}

fn mismatch_message(plan: &FieldPlan<'_>, found: &dyn Display, expected: &str) -> String {
    format!("{}: found {found}, expected {expected}", plan.label)
}

/// All the values, if none is missing. Unlike `collect`, it goes on after a failure, so that the others are reported.
pub(crate) fn all<T>(values: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    values.collect::<Vec<_>>().into_iter().collect()
}
