//! Finds the rows in a document.

use std::fmt::Display;
use std::path::Path;

use lorepack_suggest::suggest;

use super::{Row, SyntaxError, json, slips, toml, yaml};
use crate::files::{Place, Text};
use crate::manifest::{Format, SourceSpec};
use crate::node::{Found, ITSELF, Member, Node, Raw, quoted};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;

/// In `rows`, a last step that makes a row of every value below, however deep.
pub(crate) const EVERY_VALUE: &str = "**";

/// The rows that the source's `rows` names. Without it, they are the top-level array, or the top-level object is one.
fn rows(document: Node, source: &SourceSpec, report: &mut Report) -> Result<Vec<Row>, SyntaxError> {
    let above_values = source
        .rows
        .as_deref()
        .and_then(|path| path.strip_suffix(EVERY_VALUE));
    let path = above_values
        .map(|path| path.trim_end_matches('.'))
        .or(source.rows.as_deref());
    let found = match path {
        None | Some(ITSELF | "") => document,
        Some(path) => {
            for member in document.members() {
                if *member.name != *path && slips::is_slip(&member.name, path) {
                    slips::refuse_near_name(&member.name, path, member.name_place, source, report);
                }
            }
            descend(&document, path)?.clone()
        }
    };
    let mut rows: Vec<Row> = match found.raw {
        _ if above_values.is_some() => return Ok(values_within(None, &found)),
        Raw::Array(elements) => elements.into_iter().map(Row::new).collect(),
        Raw::Object(members) if path.is_some() => members.into_iter().map(named).collect(),
        _ => vec![Row {
            is_whole_file: true,
            ..Row::new(found)
        }],
    };
    refuse(
        &mut rows,
        |row| row.name.is_none() && !is_object(row) && !is_placeholder(row),
        report,
    );
    Ok(rows)
}

/// Bare values by name, such as texts by id, can be a table's rows. One among objects is more likely a stray.
pub(super) fn refuse_strays(rows: &mut Vec<Row>, report: &mut Report) {
    if rows.iter().any(is_object) {
        refuse(rows, |row| row.name.is_some() && !is_object(row), report);
    }
}

fn refuse(rows: &mut Vec<Row>, is_refused: impl Fn(&Row) -> bool, report: &mut Report) {
    for Row { node, .. } in rows.extract_if(.., |row| is_refused(row)) {
        report.error(
            node.place,
            format!("found {node}, expected a row: an object of fields"),
        );
    }
}

fn is_object(row: &Row) -> bool {
    matches!(row.node.raw, Raw::Object(_))
}

/// Each scalar in `node` as a row, named by its dotted path from `name`.
pub(crate) fn values_within(name: Option<&Node>, node: &Node) -> Vec<Row> {
    let within = |place: Place, step: &dyn Display, value: &Node| {
        let path = name.map_or_else(
            || step.to_string(),
            |name| format!("{}.{step}", name.cell_text()),
        );
        values_within(Some(&Node::string(place, path)), value)
    };
    match &node.raw {
        Raw::Object(members) => members
            .iter()
            .flat_map(|it| within(it.name_place, &it.name, &it.value))
            .collect(),
        Raw::Array(elements) => elements
            .iter()
            .zip(0..)
            .flat_map(|(it, at)| within(it.place, &at, it))
            .collect(),
        _ => vec![Row {
            name: Some(Box::new(name.unwrap_or(node).clone())),
            ..Row::new(node.clone())
        }],
    }
}

/// Whether the row is a `null` or a `{}` that only keeps the others at their positions in an array.
pub(super) fn is_placeholder(row: &Row) -> bool {
    match &row.node.raw {
        Raw::Null => row.name.is_none(),
        Raw::Object(members) => row.name.is_none() && members.is_empty(),
        _ => false,
    }
}

fn named(member: Member) -> Row {
    Row {
        name: Some(Box::new(Node::string(member.name_place, member.name))),
        ..Row::new(member.value)
    }
}

fn descend<'a>(document: &'a Node, path: &str) -> Result<&'a Node, SyntaxError> {
    match document.find(path) {
        Found::Value(rows) => Ok(rows),
        Found::Twice(_, second) => Err(SyntaxError(
            second,
            format!("found `{path}` twice, expected it once"),
        )),
        Found::Absent | Found::Empty(_) => {
            let advice = suggest(path, document.paths().iter().map(String::as_str));
            Err(SyntaxError(
                document.place,
                format!("found no `{path}`, which `rows` names; {advice}"),
            ))
        }
    }
}

/// A file that is one row, and has nothing that is wanted, most likely holds its rows in a member.
pub(super) fn suggest_rows(
    source: &SourceSpec,
    rows: &[Row],
    wanted: &[String],
    report: &mut Report,
) {
    let Some(row) = rows
        .first()
        .filter(|row| row.is_whole_file && !wanted.is_empty())
    else {
        return;
    };
    let holder = row
        .node
        .members()
        .iter()
        .find(|member| member.value.text().is_none() && !member.value.is_null());
    if let Some(holder) = holder.filter(|_| {
        wanted
            .iter()
            .all(|path| row.node.find(path).value().is_none())
    }) {
        let message = format!(
            "this file is read as one row; for more, set `rows = {}` or `rows = \".\"`",
            quoted(&holder.name)
        );
        let problem = Problem::new(ProblemKind::NoRows, &source.path, row.node.place, message);
        report.refuse_unless_allowed(problem, source.allowed, "it is one row");
    }
}

pub(super) fn read(
    source: &SourceSpec,
    path: &Path,
    text: &Text,
    format: Format,
    report: &mut Report,
) -> Result<Vec<Row>, SyntaxError> {
    let documents = match format {
        Format::Yaml => yaml::parse(text, source, report),
        Format::Toml => toml::parse(&text.content, text.start).map(|document| vec![document]),
        _ => json::parse_file(text).map(|document| vec![document]),
    };
    // Pasted from a web page, these look like spaces, and no parser takes them as such.
    let explain = |SyntaxError(place, problem)| {
        let hint = if text.line_at(place).contains('\u{a0}') {
            "; this line has a no-break space"
        } else {
            ""
        };
        SyntaxError(place, problem + hint)
    };
    let (documents, mut rows) = (documents.map_err(explain)?, Vec::new());
    let is_alone = documents.len() == 1;
    for document in documents {
        rows.extend(self::rows(document, source, report)?);
    }
    if format == Format::Yaml && yaml::is_from_unity(text) {
        for row in &mut rows {
            row.is_from_unity = true;
        }
    }
    for row in rows.iter_mut().filter(|row| row.is_whole_file) {
        let name = || {
            Box::new(Node::string(
                text.start,
                path.file_stem().unwrap_or_default().to_string_lossy(),
            ))
        };
        (row.is_whole_file, row.name) = (is_alone, (is_alone && !row.node.is_null()).then(name));
    }
    Ok(rows)
}

/// A line that is wrong costs only itself.
pub(super) fn read_lines(source: &SourceSpec, text: &Text, report: &mut Report) -> Vec<Row> {
    let mut rows = Vec::new();
    for line in json::parse_lines(text) {
        match line.and_then(|line| self::rows(line, source, report)) {
            Ok(found) => rows.extend(found.into_iter().map(|row| Row {
                is_whole_file: false,
                ..row
            })),
            Err(error) => report.syntax_error(error),
        }
    }
    rows
}
