//! The members by which rows inherit. One that is misspelt or has the wrong shape would otherwise do nothing.

use foldhash::HashSet;

use super::Scope;
use super::tally::report_unsupplied;
use crate::files::Place;
use crate::manifest::{Inherit, SourceSpec, TableSpec};
use crate::node::{Found, Node, Raw};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;
use crate::scalar::parse_bool;
use crate::source::{Row, Rows, slips};

/// What a row gives as the name of a parent or a template, unless that is null or empty.
pub(super) fn name_at<'r>(row: &'r Row, path: &str) -> Option<&'r Node> {
    row.find(path)
        .filled()
        .filter(|name| name.text() != Some(""))
}

/// The name of a row that only serves as a parent.
pub(crate) fn template_name<'r>(inherit: &Inherit, row: &'r Row) -> Option<&'r Node> {
    name_at(row, inherit.template.as_ref()?)
}

/// `columns` are the paths that the table's fields read.
pub(crate) fn check_members(
    table: &TableSpec,
    inherit: &Inherit,
    columns: &[String],
    rows: &Rows,
    report: &mut Report,
) {
    rows.rows
        .iter()
        .for_each(|row| check_shapes(table, inherit, row, report));
    if !rows.is_complete || rows.rows.is_empty() {
        return;
    }
    let allowed = SourceSpec::allowed_by_any(&table.sources);
    if rows
        .rows
        .iter()
        .all(|row| matches!(row.find(&inherit.parent), Found::Absent))
    {
        let message = format!(
            "{}: no row has `{}`, so none inherits",
            table.name, inherit.parent
        );
        report_unsupplied(
            Problem::new(ProblemKind::Unsupplied, &table.name, inherit.place, message),
            &rows.unread,
            allowed,
            report,
        );
    }
    // An operation on a member that is only not read is as harmless as that member. One on an unknown name is a slip.
    let first_step = |path: &str| path.split('.').next().unwrap_or_default().to_lowercase();
    let mut known: HashSet<String> = table
        .sources
        .iter()
        .flat_map(|it| &it.ignored)
        .chain(columns)
        .map(|it| first_step(it))
        .collect();
    known.extend(
        table
            .fields
            .iter()
            .filter(|field| field.join.is_some())
            .map(|field| first_step(&field.name)),
    );
    let mut operands = Vec::new();
    for (name, place) in distinct_names(&rows.rows) {
        known.insert(first_step(&name));
        let operand = inherit
            .operations
            .iter()
            .find_map(|(_, operation)| name.strip_prefix(operation)?.strip_prefix('.'));
        operands.extend(operand.map(|operand| (operand.to_owned(), place)));
    }
    let is_near = |operand: &str| columns.iter().any(|column| slips::is_slip(operand, column));
    for (operand, place) in operands
        .iter()
        .filter(|(it, _)| !known.contains(&first_step(it)) && !is_near(it))
    {
        let message = format!(
            "{}: found an operation on `{operand}`, which no row has and no field reads",
            table.name
        );
        let problem = Problem::new(ProblemKind::IdleOperation, &table.name, *place, message);
        report.refuse_unless_allowed(problem, allowed, "it is spelt right");
    }
}

/// The columns, and the members down to the second level, each with the first row that has it.
fn distinct_names(rows: &[Row]) -> Vec<(String, Place)> {
    let (mut names, mut seen, mut last_file) = (Vec::new(), HashSet::default(), None);
    for Row { node, .. } in rows {
        let is_same_sheet = matches!(node.raw, Raw::Row(..))
            && last_file.replace(node.place.file()) == Some(node.place.file());
        if !is_same_sheet {
            names.extend(
                node.paths()
                    .into_iter()
                    .filter(|name| seen.insert(name.clone()))
                    .map(|name| (name, node.place)),
            );
        }
    }
    names
}

fn check_shapes(table: &TableSpec, inherit: &Inherit, row: &Row, report: &mut Report) {
    let operations = inherit.operations.iter().map(|(_, name)| name);
    for name in [&inherit.parent]
        .into_iter()
        .chain(&inherit.template)
        .chain(operations.clone())
    {
        if let Found::Twice(first, second) = row.find(name) {
            report.twice(name, first, second);
        }
    }
    let mut refuse = |node: &Node, name: &str, expected: &str| {
        report.error(
            node.place,
            format!(
                "{}: found {node} for `{name}`, expected {expected}",
                table.name
            ),
        );
    };
    for name in operations {
        if let Some(node) = name_at(row, name).filter(|node| !matches!(node.raw, Raw::Object(_))) {
            refuse(
                node,
                name,
                &format!("an object of fields, or columns such as `{name}.FIELD`"),
            );
        }
    }
    // A column of yes and no would make a template of every row, and leave them all out.
    let has_key = Scope::new(row, None)
        .find(table.fields[table.key[0]].paths())
        .is_given();
    let is_name = |node: &Node| {
        node.as_bool().is_none()
            && node
                .text()
                .is_some_and(|text| !has_key || parse_bool(text).is_none())
    };
    if let Some((name, node)) = inherit
        .template
        .as_ref()
        .zip(template_name(inherit, row))
        .filter(|(_, node)| !is_name(node))
    {
        refuse(node, name, "the template's name, or nothing");
    }
}
