//! Catches a column that one of a table's sheets has under another name than the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::header::normalize_name;
use super::{Row, SourceSpec};
use crate::node::{Header, Raw};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;

/// Reports each sheet that lacks a `wanted` column which others have, and has an unread one which
/// those lack.
pub(super) fn check(rows: &[Row], wanted: &[String], sources: &[SourceSpec], report: &mut Report) {
    let headers = distinct_headers(rows);
    if headers.len() < 2 {
        return;
    }
    for path in wanted {
        let (with_it, without_it): (Vec<&Header>, Vec<&Header>) =
            headers.iter().partition(|header| header.has(path));
        if with_it.is_empty() || without_it.is_empty() {
            continue;
        }
        let beside_it: BTreeSet<String> = with_it
            .iter()
            .flat_map(|header| &header.names)
            .map(|name| normalize_name(name))
            .collect();
        for header in without_it {
            let read: BTreeSet<String> = header
                .read_columns
                .iter()
                .map(|&column| normalize_name(&header.names[column]))
                .collect();
            let could_be_it = |name: &str| {
                let is_ignored = sources.iter().any(|source| source.ignores(name));
                !name.is_empty()
                    && !is_ignored
                    && !read.contains(&normalize_name(name))
                    && !beside_it.contains(&normalize_name(name))
            };
            let Some(column) = header.names.iter().position(|name| could_be_it(name)) else {
                continue;
            };
            let message = format!(
                "found `{}`, which is not read, in a sheet that lacks the `{path}` of the others; \
                 add it to the field's `from`, or list it in the source's `ignore`",
                header.names[column]
            );
            report.refuse(Problem::new(
                ProblemKind::NearName,
                path,
                header.name_places[column],
                message,
            ));
        }
    }
}

/// The first header with each list of names.
fn distinct_headers(rows: &[Row]) -> Vec<&Header> {
    let mut by_names = BTreeMap::new();
    for in_one_file in rows.chunk_by(|a, b| a.node.place.file() == b.node.place.file()) {
        if let Raw::Row(header, _) = &in_one_file[0].node.raw {
            by_names.entry(&header.names).or_insert(&**header);
        }
    }
    by_names.into_values().collect()
}
