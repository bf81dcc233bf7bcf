//! Compiles the draft, and changes or leaves out whatever does not build.

use std::collections::BTreeMap;
use std::path::Path;

use lorepack_writer::Type;

use super::catalogs::Catalog;
use super::model::{Field, Game, Table, optional};
use super::probe::Reason;
use super::{render, toml};
use crate::compiler::check_text;
use crate::manifest::LANGUAGE_MARK;
use crate::node::Raw;
use crate::problem::ProblemKind;
use crate::source::normalize_name;
use crate::{Diagnostic, Failure, Severity};

/// The problems that a drafted catalog may allow, since they would cost it all its texts.
const ALLOWABLE_IN_CATALOGS: [ProblemKind; 4] = [
    ProblemKind::OtherLanguage,
    ProblemKind::Overridden,
    ProblemKind::RepeatedId,
    ProblemKind::ShortRow,
];

/// Makes the draft build, and gives up as little as it can. Fails if no table is left.
pub(super) fn repair(game: &mut Game, folder: &Path) -> Result<(), Failure> {
    choose_language_codes(game);
    if !game.tables.is_empty() {
        let Err(failure) = check_whole_draft(game, folder) else {
            return Ok(());
        };
        let has_changed = allow_in_catalogs(game, &failure, folder);
        if has_changed && check_whole_draft(game, folder).is_ok() {
            return Ok(());
        }
    }

    let mut failed_tables = Vec::new();
    for position in 0..game.tables.len() {
        let mut repairer = TableRepairer {
            game,
            position,
            folder,
        };
        repairer.repair();
        let table = &game.tables[position];
        if table.problem.is_some() {
            failed_tables.push(table.name.clone());
        }
    }
    if failed_tables.len() == game.tables.len() {
        return Err(no_table_failure(game, folder));
    }
    remove_refs(game, |target| failed_tables.contains(target));
    leave_out_joins_of_failed_tables(game);

    // Each table builds alone now, so only refs and joins can still fail.
    let Err(failure) = check_whole_draft(game, folder) else {
        return Ok(());
    };
    remove_refs(game, |_| true);
    let reason = Reason::first_error(&failure.diagnostics, folder);
    for field in joined_fields(game) {
        field.problem = Some(reason.to_string());
    }
    check_whole_draft(game, folder)
}

fn check_whole_draft(game: &Game, folder: &Path) -> Result<(), Failure> {
    check_text(folder, &render::draft(game).manifest, false)
}

fn no_table_failure(game: &Game, folder: &Path) -> Failure {
    let omissions = render::draft(game).omissions;
    let details = if omissions.is_empty() {
        "expected CSV, TSV, xlsx, xls, JSON, YAML, TOML, PO, d2o or d2i files".to_owned()
    } else {
        omissions.join("; ")
    };
    Failure::unplaced(format!("found no table in {}; {details}", folder.display()))
}

/// Has each catalog allow the problems that `failure` found in it, and says so in a note. Returns
/// whether anything changed.
fn allow_in_catalogs(game: &mut Game, failure: &Failure, folder: &Path) -> bool {
    let mut errors = Vec::new();
    for diagnostic in &failure.diagnostics {
        if diagnostic.severity == Severity::Error {
            errors.push(diagnostic);
            errors.extend(&diagnostic.repeats);
        }
    }

    let mut has_changed = false;
    for error in errors {
        let mut kinds = ALLOWABLE_IN_CATALOGS.into_iter();
        let Some(kind) = kinds.find(|kind| Some(kind.name()) == error.kind) else {
            continue;
        };
        for catalog in &mut game.catalogs {
            if is_in_catalog(error, catalog, folder) && catalog.allowed.insert(kind) {
                let reason = Reason::first_error(std::slice::from_ref(error), folder);
                game.notes.push(format!(
                    "the catalog {} allows `{}`, because of {reason}",
                    catalog.name,
                    kind.name()
                ));
                has_changed = true;
            }
        }
    }
    has_changed
}

/// Whether the error's place or its related place is in one of the catalog's files.
fn is_in_catalog(error: &Diagnostic, catalog: &Catalog, folder: &Path) -> bool {
    let related = error.related.as_ref().map(|related| &related.location);
    for location in error.location.iter().chain(related) {
        for file in &catalog.files {
            if is_same_path(&location.file, &folder.join(catalog.path_of(file))) {
                return true;
            }
        }
    }
    false
}

fn is_same_path(a: &Path, b: &Path) -> bool {
    a.strip_prefix(".").unwrap_or(a) == b.strip_prefix(".").unwrap_or(b)
}

fn joined_fields(game: &mut Game) -> impl Iterator<Item = &mut Field> {
    let fields = game.tables.iter_mut().flat_map(|table| &mut table.fields);
    fields.filter(|field| field.is_joined)
}

/// A field that joins the file of a table which does not build would fail in the same way.
fn leave_out_joins_of_failed_tables(game: &mut Game) {
    let mut problems_by_source = BTreeMap::new();
    for table in &game.tables {
        if let Some(problem) = &table.problem {
            problems_by_source.insert(toml::value_or_table(&table.source), problem.clone());
        }
    }
    for field in joined_fields(game) {
        if let Some((_, source)) = field.settings.iter().find(|(name, _)| *name == "source")
            && let Some(problem) = problems_by_source.get(source)
        {
            field.problem = Some(problem.clone());
        }
    }
}

/// Turns refs back into plain values, if `is_removed` holds for their target's name.
fn remove_refs(game: &mut Game, is_removed: impl Fn(&String) -> bool) {
    for table in &mut game.tables {
        table.visit_fields(&mut |field| {
            if field.target.as_ref().is_some_and(&is_removed) {
                field.target = None;
                field.guess = None;
            }
        });
    }
}

/// Gives each language the first code that a field uses for it. A language has only one code, so a
/// field that spells it otherwise would find nothing, and is left out.
fn choose_language_codes(game: &mut Game) {
    let codes = &mut game.codes;
    for table in &mut game.tables {
        let first_row = table.rows.first();
        let is_sheet = first_row.is_some_and(|row| matches!(row.node.raw, Raw::Row(..)));
        table.visit_fields(&mut |field| {
            if let Some(conflict) = code_conflict(field, is_sheet, codes) {
                field.problem = Some(conflict);
                return;
            }
            for language in &field.languages {
                if !codes.contains_key(&language.tag) {
                    codes.insert(language.tag.clone(), language.code.clone());
                }
            }
        });
    }
}

/// Describes the first language that `field` spells otherwise than `codes` do.
fn code_conflict(
    field: &Field,
    is_sheet: bool,
    codes: &BTreeMap<String, String>,
) -> Option<String> {
    let is_column = is_sheet && field.catalog.is_none() && !field.is_joined;
    for language in &field.languages {
        let Some(chosen) = codes.get(&language.tag) else {
            continue;
        };
        // A sheet's columns match in any case, and with `-` for `_`.
        let matches_loosely = is_column && normalize_name(chosen) == normalize_name(&language.code);
        if *chosen != language.code && !matches_loosely {
            return Some(format!(
                "it calls {} `{}`, and other sources `{chosen}`",
                language.tag, language.code
            ));
        }
    }
    None
}

/// Repairs one table by compiling it alone, with some of its fields at a time. Fields are given by
/// their positions in the table.
struct TableRepairer<'a> {
    game: &'a mut Game,
    position: usize,
    folder: &'a Path,
}

impl TableRepairer<'_> {
    fn table(&self) -> &Table {
        &self.game.tables[self.position]
    }

    fn table_mut(&mut self) -> &mut Table {
        &mut self.game.tables[self.position]
    }

    fn check(&self, fields: &[usize]) -> Result<(), Reason> {
        let manifest = render::one_table(self.game, self.table(), fields);
        check_text(self.folder, &manifest, true)
            .map_err(|failure| Reason::first_error(&failure.diagnostics, self.folder))
    }

    fn check_with_key(&self, fields: &[usize]) -> Result<(), Reason> {
        self.check(&[&self.table().key, fields].concat())
    }

    /// The fields that read the table's own source, and are not left out.
    fn working_fields(&self) -> Vec<usize> {
        let mut positions = Vec::new();
        for (position, field) in self.table().fields.iter().enumerate() {
            if !field.is_joined && field.problem.is_none() {
                positions.push(position);
            }
        }
        positions
    }

    fn repair(&mut self) {
        let fields = self.working_fields();
        if self.check(&fields).is_ok() {
            return;
        }
        // If the key fails alone, the rows are numbered instead.
        if !self.table().key.is_empty()
            && let Err(reason) = self.check_with_key(&[])
        {
            self.table_mut().key.clear();
            self.table_mut().key_guess = Some(reason.to_string());
        }

        let mut outside_key = fields.clone();
        outside_key.retain(|field| !self.table().key.contains(field));
        // If two fields each meet the very same error, the fault is in the file.
        if let [first, .., last] = outside_key[..]
            && let Err(reason) = self.check_with_key(&[first])
            && self.check_with_key(&[last]).err().as_ref() == Some(&reason)
        {
            self.table_mut().problem = Some(reason.to_string());
            return;
        }
        for (field, reason) in self.failing_fields(&outside_key) {
            self.repair_field(field, &reason);
        }

        // With no field left, check them all again to get a reason for the table.
        let mut remaining = self.working_fields();
        if remaining.is_empty() {
            remaining = fields;
        }
        let reason = self.check(&remaining).err();
        self.table_mut().problem = reason.map(|reason| reason.to_string());
    }

    /// Finds the fields that fail alone. Each check reads the file again, so this bisects: a half
    /// that builds is not looked into, and `k` failures among `n` fields cost `O(k log n)` checks.
    fn failing_fields(&self, fields: &[usize]) -> Vec<(usize, Reason)> {
        if fields.is_empty() {
            return Vec::new();
        }
        let Err(reason) = self.check_with_key(fields) else {
            return Vec::new();
        };
        if let [field] = fields {
            return vec![(*field, reason)];
        }
        let (left, right) = fields.split_at(fields.len().div_ceil(2));
        let mut failing = self.failing_fields(left);
        failing.extend(self.failing_fields(right));
        failing
    }

    /// Keeps a failing field as `string?` or `json?` if that builds, and otherwise leaves it out.
    fn repair_field(&mut self, position: usize, reason: &Reason) {
        let mut original = self.table().fields[position].clone();
        let has_one_column = !original.from.contains(LANGUAGE_MARK) && !original.is_lookup;
        if has_one_column {
            for ty in [Type::String, Type::Json] {
                self.table_mut().fields[position] = Field {
                    name: original.name.clone(),
                    guess: Some(format!("kept as it is written, because {reason}")),
                    ..Field::new(&original.from, optional(&ty))
                };
                if self.check_with_key(&[position]).is_ok() {
                    return;
                }
            }
        }
        original.problem = Some(reason.to_string());
        self.table_mut().fields[position] = original;
    }
}
