//! A field made ready for reading, and what is learnt about it on the way.

use std::cell::RefCell;

use foldhash::HashMap;
use lorepack_format::names::POSITION;
use lorepack_format::spelling::suggest;
use lorepack_writer::Type;

use super::checks::Identity;
use super::scalar::ScalarType;
use crate::Severity;
use crate::files::Place;
use crate::manifest::{FieldSpec, LANGUAGE_MARK, Manifest};
use crate::report::Report;
use crate::source::ROW_NAME;

/// One place where a field is read. A struct's field has a plan for each use of the struct.
pub(crate) struct FieldPlan<'m> {
    pub spec: &'m FieldSpec,
    /// Its path from the table, such as `monster.drops.item`.
    pub label: String,
    /// What is inside all its lists.
    pub(super) content: Content<'m>,
    /// If its paths have `{lang}`, those of each language.
    pub(super) translated_paths: Option<Vec<Vec<String>>>,
    pub(super) tally: RefCell<Tally>,
}

pub(super) enum Content<'m> {
    Scalar(ScalarType<'m>),
    Text,
    Ref { table: usize, key: ScalarType<'m> },
    Struct(Vec<FieldPlan<'m>>),
}

#[derive(Default)]
pub(super) struct Tally {
    /// Whether any row has the field's column or member, even an empty one.
    pub is_supplied: bool,
    /// Likewise for each language, if its paths have `{lang}`.
    pub languages_supplied: Vec<bool>,
    /// The first row that lacks it, and what that row has instead.
    pub first_absence: Option<(Place, Vec<String>)>,
    /// Where a value was needed and there was none. If no row has any, one message stands for all.
    pub missing: Vec<Place>,
    pub dropped: Vec<Place>,
    /// For `unique`: each value with its language, and where it first stood.
    pub seen: HashMap<(usize, Identity), Place>,
}

impl<'m> FieldPlan<'m> {
    pub fn new(spec: &'m FieldSpec, parent: &str, manifest: &'m Manifest) -> Self {
        let label = format!("{parent}.{}", spec.name);
        let innermost = spec.ty.innermost();
        let content = match (innermost, ScalarType::of(innermost, manifest)) {
            (Type::Text, _) => Content::Text,
            (Type::Ref(table), Some(key)) => {
                Content::Ref { table: manifest.schema.table_position(table).expect("refs were checked"), key }
            }
            (_, Some(scalar)) => Content::Scalar(scalar),
            (structure, None) => {
                Content::Struct(Self::all(&manifest.structs[&structure.to_string()], &label, manifest))
            }
        };
        let translated_paths = spec.paths().iter().any(|path| path.contains(LANGUAGE_MARK)).then(|| {
            let paths_in = |code: &str| spec.paths().iter().map(|path| path.replace(LANGUAGE_MARK, code)).collect();
            manifest.codes.iter().map(|language| paths_in(&language.code)).collect()
        });
        Self { spec, label, content, translated_paths, tally: RefCell::default() }
    }

    pub fn all(specs: &'m [FieldSpec], parent: &str, manifest: &'m Manifest) -> Vec<Self> {
        specs.iter().map(|spec| Self::new(spec, parent, manifest)).collect()
    }

    pub(super) fn parent_label(&self) -> &str {
        &self.label[..self.label.len() - self.spec.name.len() - 1]
    }

    pub(super) fn members(&self) -> &[Self] {
        if let Content::Struct(members) = &self.content { members } else { &[] }
    }

    /// Whether it is a struct that reads a joined row as a whole.
    pub(super) fn reads_whole_row(&self) -> bool {
        let row_type = if let Type::List(element) = self.spec.ty.required() { element } else { &self.spec.ty };
        let is_struct = matches!((row_type.required(), &self.content), (Type::Named(_), Content::Struct(_)));
        is_struct && self.spec.join.is_some() && self.spec.from.is_none()
    }

    pub(super) fn holds_text(&self) -> bool {
        matches!(self.content, Content::Text | Content::Scalar(ScalarType::String))
    }

    pub(super) fn note_languages(&self, supplied: impl ExactSizeIterator<Item = bool>) {
        let so_far = &mut self.tally.borrow_mut().languages_supplied;
        so_far.resize(supplied.len(), false);
        so_far.iter_mut().zip(supplied).for_each(|(so_far, is_supplied)| *so_far |= is_supplied);
    }

    fn own_paths(&self) -> Vec<String> {
        self.translated_paths.as_ref().map_or_else(|| self.spec.paths().to_vec(), |paths| paths.concat())
    }

    /// Every column of a sheet that it could read.
    pub fn columns(&self) -> Vec<String> {
        let nested: Vec<String> = self.members().iter().flat_map(Self::columns).collect();
        if self.reads_whole_row() {
            return nested;
        }
        let mut columns = self.own_paths();
        columns.retain(|path| path != POSITION && path != ROW_NAME);
        let dotted = columns.iter().flat_map(|path| nested.iter().map(move |member| format!("{path}.{member}")));
        [columns.clone(), dotted.collect()].concat()
    }

    pub(super) fn expectation(&self, manifest: &Manifest) -> String {
        match &self.content {
            Content::Scalar(scalar) => scalar.expectation(""),
            Content::Text => format!("a text in {}", manifest.schema.default_language),
            Content::Ref { table, .. } => format!("a key of {}", manifest.tables[*table].name),
            Content::Struct(members) => {
                format!("an object with {}", members.iter().map(|it| &*it.spec.name).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// Reports what only shows once every row is read.
    pub fn conclude(&self, manifest: &Manifest, report: &mut Report) {
        let (tally, label) = (self.tally.borrow(), &self.label);
        match &tally.first_absence {
            Some((row, present)) if !tally.is_supplied => {
                let severity = if tally.missing.is_empty() { Severity::Warning } else { Severity::Error };
                let paths = self.own_paths();
                let advice = suggest(&paths[0], present.iter().map(String::as_str));
                let message = format!("{label}: no row has `{}`; {advice}", paths.join("` or `"));
                report.add(severity, self.spec.place, message, Some((*row, "the first row")));
            }
            _ => {
                let message = format!("{label}: found nothing, expected {}", self.expectation(manifest));
                tally.missing.iter().for_each(|place| report.error(*place, &message));
            }
        }
        let languages = manifest.schema.languages.iter().zip(self.translated_paths.iter().flatten());
        for ((language, paths), _) in languages.zip(&tally.languages_supplied).filter(|(_, supplied)| !**supplied) {
            if tally.is_supplied && language.fallback.is_none() {
                let message =
                    format!("{label}: no row has `{}`, so it is not translated into {}", paths[0], language.tag);
                report.warning(self.spec.place, message);
            }
        }
        if let Some(first) = tally.dropped.iter().min() {
            let message = format!("{label}: left out {} dangling value(s)", tally.dropped.len());
            report.add(Severity::Warning, self.spec.place, message, Some((*first, "the first of them")));
        }
        self.members().iter().for_each(|member| member.conclude(manifest, report));
    }
}
