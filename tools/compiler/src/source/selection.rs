//! A source's `where`. A slip in it would quietly empty a table, so it is checked against the rows.

use lorepack_format::spelling::suggest;

use super::Row;
use crate::manifest::{Condition, SourceSpec};
use crate::node::{Found, Node, Raw};
use crate::report::Report;
use crate::typing::same_scalar;

/// The rows that meet the source's conditions.
pub(super) fn select(source: &SourceSpec, mut rows: Vec<Row>, report: &mut Report) -> Vec<Row> {
    let is_unknown = |path: &str| rows.iter().all(|row| matches!(row.find(path), Found::Absent));
    if let (Some(first), Some(Condition { path, place, .. })) =
        (rows.first(), source.conditions.iter().find(|condition| is_unknown(&condition.path)))
    {
        let advice = suggest(path, first.node.paths().iter().map(String::as_str));
        report.error(*place, format!("no row has `{path}`, which `where` names; {advice}"));
        return Vec::new();
    }
    let paths: Vec<String> = source.conditions.iter().map(|condition| condition.path.clone()).collect();
    super::slips::report(&rows, &paths, &source.ignored, report);
    rows.retain(|row| source.conditions.iter().all(|condition| is_met(condition, row, report)));
    rows
}

fn is_met(Condition { path, allowed, .. }: &Condition, row: &Row, report: &mut Report) -> bool {
    match row.find(path) {
        Found::Value(fault @ Node { raw: Raw::Fault(_), .. }) => {
            report.error(fault.place, format!("found {fault} for `{path}`, expected a value for `where` to test"));
            false
        }
        Found::Value(found) => {
            found.one_or_many().iter().any(|value| allowed.iter().any(|it| same_scalar(it, value, row.decimal)))
        }
        Found::Empty(_) | Found::Absent => allowed.iter().any(|it| it.text() == Some("")),
        Found::Twice(first, second) => {
            report.conflict(second, format!("found `{path}` twice, expected it once"), first, "the first");
            false
        }
    }
}
