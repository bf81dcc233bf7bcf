//! What is learnt about a field while its rows are read, and reported after the last.

use foldhash::HashMap;
use lorepack_format::names::MAP_ENTRY;
use lorepack_suggest::suggest;

use super::plan::{Content, FieldPlan};
use crate::files::Place;
use crate::manifest::{LANGUAGE_MARK, Manifest};
use crate::node::{ANY_NAME, ITSELF, quoted};
use crate::problem::{Allowed, Problem, ProblemKind};
use crate::report::Report;
use crate::scalar::Identity;
use crate::source::loosely;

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
    /// Once a text has been looked up: whether any row had the path that `context` names.
    pub has_context: Option<bool>,
    /// For `unique`: each value with its language, and where it first stood.
    pub seen: HashMap<(usize, Identity), Place>,
}

impl FieldPlan<'_> {
    pub(super) fn note_languages(&self, supplied: impl ExactSizeIterator<Item = bool>) {
        let so_far = &mut self.tally.borrow_mut().languages_supplied;
        so_far.resize(supplied.len(), false);
        so_far
            .iter_mut()
            .zip(supplied)
            .for_each(|(so_far, is_supplied)| *so_far |= is_supplied);
    }

    /// Reports what only shows once every row is read. `unread` has the paths that nothing reads, from where the
    /// field's own paths start.
    pub fn conclude(&self, manifest: &Manifest, unread: &[String], report: &mut Report) {
        let tally = self.tally.borrow();
        let label = &self.label;
        self.report_lacking_values(manifest, unread, report);
        self.report_lacking_languages(manifest, unread, report);
        let context = self
            .spec
            .lookup
            .as_ref()
            .and_then(|lookup| lookup.context.as_ref());
        if let Some(path) = context.filter(|_| tally.has_context == Some(false)) {
            let message = format!("{label}: no row has `{path}`, which `context` names");
            let problem = Problem::new(ProblemKind::Unsupplied, label, self.spec.place, message);
            report_unsupplied(problem, unread, self.spec.allowed, report);
        }
        if let Some(first) = tally.dropped.iter().min() {
            let what = if self.spec.join.is_some() {
                "ref(s) or row(s)"
            } else {
                "ref(s)"
            };
            let message = format!("{label}: left out {} dangling {what}", tally.dropped.len());
            let problem = Problem::new(ProblemKind::Dangling, label, self.spec.place, message);
            report.note(problem.with_related(*first, "the first of them"));
        }
        let unread_within = self.unread_within(unread);
        for child in self.children() {
            child.conclude(manifest, &unread_within, report);
        }
    }

    fn report_lacking_values(&self, manifest: &Manifest, unread: &[String], report: &mut Report) {
        let tally = self.tally.borrow();
        let label = &self.label;
        let Some((row, present)) = tally.first_absence.as_ref().filter(|_| !tally.is_supplied)
        else {
            let message = format!(
                "{label}: found nothing, expected {}",
                self.expectation(manifest)
            );
            for place in &tally.missing {
                report.value_error(label, *place, &message);
            }
            return;
        };
        let paths = &self.own_paths;
        let advice = self.pattern_of_languages(present, manifest).map_or_else(
            || suggest(&paths[0], present.iter().map(String::as_str)),
            |pattern| {
                format!(
                    "for a column in each language, set `from = {}`",
                    quoted(&pattern)
                )
            },
        );
        let message = format!("{label}: no row has `{}`; {advice}", paths.join("` or `"));
        let errors_before = report.error_count();
        if tally.missing.is_empty() {
            let problem = Problem::new(ProblemKind::Unsupplied, label, self.spec.place, message);
            report_unsupplied(
                problem.with_related(*row, "the first row"),
                unread,
                self.spec.allowed,
                report,
            );
        } else {
            report.conflict(self.spec.place, message, *row, "the first row");
        }
        if report.error_count() > errors_before {
            report.retract(ProblemKind::NearName, &paths[0], row.file());
        }
    }

    fn report_lacking_languages(
        &self,
        manifest: &Manifest,
        unread: &[String],
        report: &mut Report,
    ) {
        let tally = self.tally.borrow();
        if !tally.is_supplied {
            return;
        }
        let has_catalog = self.spec.lookup.is_some() || manifest.overlay.is_some();
        // The columns that would be this field's, if a language had another code.
        let fits_a_path = |column: &&String| {
            self.spec
                .paths()
                .iter()
                .any(|path| fits_pattern(column, path))
        };
        let candidates: Vec<String> = unread.iter().filter(fits_a_path).cloned().collect();
        let languages = manifest
            .schema
            .languages
            .iter()
            .zip(self.translated_paths.iter().flatten());
        for ((language, paths), is_supplied) in languages.zip(&tally.languages_supplied) {
            if *is_supplied || language.fallback.is_some() || has_catalog {
                continue;
            }
            let message = format!(
                "{}: no row has `{}`, so it is not translated into {}; check the language's `code`, or give it a \
                 `fallback`",
                self.label, paths[0], language.tag
            );
            let problem = Problem::new(
                ProblemKind::Untranslated,
                &language.tag,
                self.spec.place,
                message,
            );
            report_unsupplied(problem, &candidates, self.spec.allowed, report);
        }
    }

    /// Those of the `unread` paths that lie within this field's value, from where its children's paths start.
    fn unread_within(&self, unread: &[String]) -> Vec<String> {
        if self.reads_whole_row() || self.spec.paths() == [ITSELF] {
            return unread.to_vec();
        }
        let mut within = Vec::new();
        for own_path in self.spec.paths() {
            let prefix = loosely(own_path) + ".";
            within.extend(
                unread
                    .iter()
                    .filter_map(|path| loosely(path).strip_prefix(&prefix).map(str::to_owned)),
            );
        }
        if matches!(self.content, Content::Map(_)) {
            return within
                .iter()
                .map(|path| path.replacen(ANY_NAME, MAP_ENTRY[1], 1))
                .collect();
        }
        within
    }

    /// `name_{lang}`, if this is a text `name` and `name_fr` is `present`.
    fn pattern_of_languages(&self, present: &[String], manifest: &Manifest) -> Option<String> {
        let stem = self
            .own_paths
            .first()
            .filter(|_| matches!(self.content, Content::Text))?;
        let is_separator =
            |between: &&str| between.len() == 1 && !between.contains(char::is_alphanumeric);
        present.iter().find_map(|path| {
            let rest = path.strip_prefix(stem.as_str())?;
            let between = manifest
                .codes
                .iter()
                .find_map(|it| rest.strip_suffix(&it.code).filter(is_separator))?;
            Some(format!("{stem}{between}{LANGUAGE_MARK}"))
        })
    }
}

/// Reports something that the manifest names and no row has. If the rows have `unread` paths, it may be one of those
/// under another name, and its values would be lost. If not, there is nothing to lose.
pub(super) fn report_unsupplied(
    mut problem: Problem,
    unread: &[String],
    allowed: Allowed,
    report: &mut Report,
) {
    const LISTED: usize = 5;
    if unread.is_empty() {
        return report.warn(problem, allowed);
    }
    let more = if unread.len() > LISTED { ", …" } else { "" };
    problem.add_clause(&format!(
        "nothing reads `{}`{more}",
        unread[..unread.len().min(LISTED)].join("`, `")
    ));
    report.refuse_unless_allowed(problem, allowed, "that is meant");
}

/// Whether `column` is `pattern` with something in place of `{lang}`.
fn fits_pattern(column: &str, pattern: &str) -> bool {
    let Some((before, after)) = pattern.split_once(LANGUAGE_MARK) else {
        return false;
    };
    let column = loosely(column);
    column.starts_with(&loosely(before)) && column.ends_with(&loosely(after))
}
