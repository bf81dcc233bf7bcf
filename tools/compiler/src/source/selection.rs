//! A source's `where`. A slip in it would quietly empty a table, so it is checked against the rows.

use lorepack_suggest::suggest;

use super::{Row, slips};
use crate::manifest::{Condition, SourceSpec};
use crate::node::{Found, Node, Raw};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;
use crate::scalar::same_scalar;

/// The rows that meet the source's conditions.
pub(super) fn select(source: &SourceSpec, mut rows: Vec<Row>, report: &mut Report) -> Vec<Row> {
    let is_unknown = |path: &str| {
        rows.iter()
            .all(|row| matches!(row.find(path), Found::Absent))
    };
    if let (Some(first), Some(Condition { path, place, .. })) = (
        rows.first(),
        source
            .conditions
            .iter()
            .find(|condition| is_unknown(&condition.path)),
    ) {
        let advice = suggest(path, first.node.paths().iter().map(String::as_str));
        report.error(
            *place,
            format!("no row has `{path}`, which `where` names; {advice}"),
        );
        return Vec::new();
    }
    let paths: Vec<String> = source
        .conditions
        .iter()
        .map(|condition| condition.path.clone())
        .collect();
    let errors_before = report.error_count();
    slips::NameCheck::new(&rows, &paths, source).report_near_names(report);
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

/// Reports a value that is dropped only for its case or its spaces, and one among several listed that no row has.
fn check_values(
    Condition { path, allowed, .. }: &Condition,
    rows: &[Row],
    source: &SourceSpec,
    report: &mut Report,
) {
    let values = || {
        rows.iter()
            .filter_map(|row| row.find(path).value())
            .flat_map(Node::one_or_many)
    };
    let is_listed = |value: &&Node| {
        allowed
            .iter()
            .any(|it| same_scalar(it, value, source.decimal))
    };
    for value in values().filter(|value| !is_listed(value)) {
        let found = value.cell_text().trim();
        let is_meant = |listed: &&Node| {
            !listed.is_number() && slips::has_same_letters(found, listed.cell_text())
        };
        if let Some(meant) = allowed.iter().find(is_meant) {
            slips::refuse_near_name(found, meant.cell_text(), value.place, source, report);
        }
    }
    for listed in allowed
        .iter()
        .filter(|listed| allowed.len() > 1 && listed.text() != Some(""))
    {
        if !values().any(|value| same_scalar(listed, value, source.decimal)) {
            let message = format!("no row has {listed} for `{path}`");
            let problem = Problem::new(ProblemKind::Unsupplied, path, listed.place, message);
            report.refuse_unless_allowed(problem, source.allowed, "it is spelt right");
        }
    }
}

fn is_met(Condition { path, allowed, .. }: &Condition, row: &Row, report: &mut Report) -> bool {
    match row.find(path) {
        Found::Value(
            fault @ Node {
                raw: Raw::Fault(_), ..
            },
        ) => {
            report.error(
                fault.place,
                format!("found {fault} for `{path}`, expected a value for `where` to test"),
            );
            false
        }
        Found::Value(found) => found
            .one_or_many()
            .iter()
            .any(|value| allowed.iter().any(|it| same_scalar(it, value, row.decimal))),
        Found::Empty(_) | Found::Absent => allowed.iter().any(|it| it.text() == Some("")),
        Found::Twice(first, second) => {
            report.twice(path, first, second);
            false
        }
    }
}
