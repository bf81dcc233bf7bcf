//! Applies a source's `where`. A typo in it would quietly empty a table, so it is first checked
//! against the rows.

use lorepack_suggest::suggest;

use super::{Condition, Row, SourceSpec, typos};
use crate::node::{Found, Node, Raw};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;
use crate::scalar::same_scalar;

/// The rows that meet the source's conditions.
pub(super) fn select(source: &SourceSpec, mut rows: Vec<Row>, report: &mut Report) -> Vec<Row> {
    for Condition { path, place, .. } in &source.conditions {
        if let Some(first_row) = rows.first()
            && rows
                .iter()
                .all(|row| matches!(row.find(path), Found::Absent))
        {
            let advice = suggest(path, first_row.node.paths().iter().map(String::as_str));
            let message = format!("no row has `{path}`, which `where` names; {advice}");
            report.error(*place, message);
            return Vec::new();
        }
    }
    let paths: Vec<String> = source
        .conditions
        .iter()
        .map(|condition| condition.path.clone())
        .collect();
    let errors_before = report.error_count();
    typos::NameCheck::new(&rows, &paths, source).report_near_names(report);
    for condition in &source.conditions {
        check_values(condition, &rows, source, report);
    }
    let had_rows = !rows.is_empty();
    rows.retain(|row| {
        source
            .conditions
            .iter()
            .all(|condition| is_met(condition, row, report))
    });
    if had_rows && rows.is_empty() && report.error_count() == errors_before {
        let message = format!("{} has no row that `where` keeps", source.path);
        let problem = Problem::new(ProblemKind::NoRows, &source.path, source.place, message);
        report.refuse_unless_allowed(problem, source.allowed, "that is meant");
    }
    rows
}

/// Reports a row's value that differs from a listed one only in case or spaces. If several values
/// are listed, also reports each that no row has.
fn check_values(condition: &Condition, rows: &[Row], source: &SourceSpec, report: &mut Report) {
    let path = &condition.path;
    let row_values = || {
        rows.iter()
            .flat_map(|row| row.find_each(path))
            .flat_map(Node::one_or_many)
    };
    for value in row_values() {
        if is_listed(condition, value, source.decimal) {
            continue;
        }
        let found = value.cell_text().trim();
        let is_meant = |listed: &&Node| {
            !listed.is_number() && typos::has_same_letters(found, listed.cell_text())
        };
        if let Some(meant) = condition.allowed.iter().find(is_meant) {
            typos::refuse_near_name(found, meant.cell_text(), value.place, source, report);
        }
    }

    if condition.allowed.len() < 2 {
        return;
    }
    for listed in &condition.allowed {
        let is_listed_value = |value| same_scalar(listed, value, source.decimal);
        if !stands_for_no_value(listed) && !row_values().any(is_listed_value) {
            let message = format!("no row has {listed} for `{path}`");
            let problem = Problem::new(ProblemKind::Unsupplied, path, listed.place, message);
            report.refuse_unless_allowed(problem, source.allowed, "it is spelt right");
        }
    }
}

fn is_listed(condition: &Condition, value: &Node, decimal_mark: Option<char>) -> bool {
    let mut listed_values = condition.allowed.iter();
    listed_values.any(|listed| same_scalar(listed, value, decimal_mark))
}

/// In `where`, an empty string keeps the rows that have no value.
fn stands_for_no_value(listed: &Node) -> bool {
    listed.text() == Some("")
}

fn is_met(condition: &Condition, row: &Row, report: &mut Report) -> bool {
    let path = &condition.path;
    match row.find(path) {
        Found::Value(_) => has_listed_value(condition, row, report),
        Found::Empty(_) | Found::Absent => condition.allowed.iter().any(stands_for_no_value),
        Found::Twice(first, second) => {
            report.twice(path, first, second);
            false
        }
    }
}

/// Whether any of the values that the condition's path leads to is a listed one.
fn has_listed_value(condition: &Condition, row: &Row, report: &mut Report) -> bool {
    let path = &condition.path;
    let mut has_listed = false;
    for node in row.find_each(path) {
        if matches!(node.raw, Raw::Error(_)) {
            let message =
                format!("found {node} for `{path}`, expected a value for `where` to test");
            report.error(node.place, message);
            return false;
        }
        let mut values = node.one_or_many().iter();
        has_listed |= values.any(|value| is_listed(condition, value, row.decimal));
    }
    has_listed
}
