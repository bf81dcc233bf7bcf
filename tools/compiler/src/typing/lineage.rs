//! Which row of a table inherits from which.

use foldhash::HashMap;
use lorepack_writer::Value;

use super::inherit_members::{name_at, template_name};
use super::plan::Content;
use super::{FieldPlan, Scope};
use crate::manifest::{Duplicates, Inherit};
use crate::node::Node;
use crate::report::Report;
use crate::scalar::Identity;
use crate::source::{Row, Rows};

/// The most ancestors that a row can have.
const MAX_ANCESTORS: usize = 100;

#[derive(Clone, Copy)]
enum Parent {
    None,
    Row(usize),
    /// It names one that cannot be found, which has been reported.
    Lost,
}

pub(crate) struct Lineage {
    parents: Vec<Parent>,
}

/// A name as the `key` field would read it. Templates can have names that are no keys, such as words among numbers.
fn identity(key: &FieldPlan<'_>, name: &Node, row: &Row) -> Option<Identity> {
    let (Content::Scalar(scalar) | Content::Ref { key: scalar, .. }) = key.content else {
        return None;
    };
    let value = scalar
        .read(name, row.decimal, None)
        .map(|(value, _)| value)
        .ok();
    Identity::of(&value.or_else(|| name.text().map(Value::from))?)
}

impl Lineage {
    pub fn new(
        inherit: &Inherit,
        key: &FieldPlan<'_>,
        duplicates: Duplicates,
        rows: &Rows,
        report: &mut Report,
    ) -> Self {
        let table = key.parent_label();
        let name_of = |row| {
            template_name(inherit, row)
                .or_else(|| Scope::new(row, None).find(key.spec.paths()).value())
        };
        let mut named = HashMap::<Identity, Vec<usize>>::default();
        for (position, row) in rows.rows.iter().enumerate() {
            let Some(name) = name_of(row).and_then(|name| identity(key, name, row)) else {
                continue;
            };
            let namesakes = named.entry(name).or_default();
            let is_template = |row| template_name(inherit, row).is_some();
            if let Some(first) = namesakes.first().map(|&first| &rows.rows[first])
                && duplicates == Duplicates::Error
                && (is_template(first) || is_template(row))
            {
                let message = format!(
                    "{table}: found a template's name twice, expected it once; see `duplicates`"
                );
                report.conflict(
                    row.node.place,
                    message,
                    first.node.place,
                    "the first row with it",
                );
            }
            namesakes.push(position);
        }

        let parent_of = |(position, row): (usize, &Row)| {
            let Some(name) = name_at(row, &inherit.parent) else {
                return Parent::None;
            };
            let namesakes = identity(key, name, row)
                .and_then(|name| named.get(&name))
                .map_or(&[][..], Vec::as_slice);
            let found = match namesakes.binary_search(&position) {
                // A row that names itself amends the one that it overrides, as mods do.
                Ok(own) => Some(&namesakes[own.saturating_sub(1)]),
                Err(_) if duplicates == Duplicates::Last => namesakes.last(),
                Err(_) => namesakes.first(),
            };
            if found.is_none() && rows.is_complete {
                report.error(
                    name.place,
                    format!("{table}: found {name}, expected a row or a template to inherit from, but none has it"),
                );
            }
            found.map_or(Parent::Lost, |&parent| Parent::Row(parent))
        };
        let lineage = Self {
            parents: rows.rows.iter().enumerate().map(parent_of).collect(),
        };
        lineage.report_endless(
            table,
            &|row| name_of(&rows.rows[row]).unwrap_or(&rows.rows[row].node),
            report,
        );
        lineage
    }

    /// The row and its ancestors, as far as they can be followed within the limit.
    fn line(&self, row: usize) -> impl Iterator<Item = usize> {
        let parent = |&row: &usize| {
            if let Parent::Row(parent) = self.parents[row] {
                Some(parent)
            } else {
                None
            }
        };
        std::iter::successors(Some(row), parent).take(MAX_ANCESTORS + 1)
    }

    /// The row and then its ancestors. `None` if something is wrong with them.
    pub fn family(&self, row: usize) -> Option<Vec<usize>> {
        let family: Vec<usize> = self.line(row).collect();
        matches!(self.parents[*family.last()?], Parent::None).then_some(family)
    }

    fn report_endless<'r>(
        &self,
        table: &str,
        name_of: &dyn Fn(usize) -> &'r Node,
        report: &mut Report,
    ) {
        let (mut has_cycle, mut too_deep) = (false, None);
        for row in (0..self.parents.len()).filter(|&row| {
            self.line(row)
                .last()
                .is_some_and(|it| matches!(self.parents[it], Parent::Row(_)))
        }) {
            let Some(length) = self.line(row).skip(1).position(|ancestor| ancestor == row) else {
                too_deep = too_deep.or(Some(row));
                continue;
            };
            has_cycle = true;
            if self.line(row).all(|other| other >= row) {
                let names: Vec<String> = self
                    .line(row)
                    .take(length + 2)
                    .map(|row| name_of(row).to_string())
                    .collect();
                report.error(
                    name_of(row).place,
                    format!(
                        "{table}: found a row that inherits from itself: {}",
                        names.join(" from ")
                    ),
                );
            }
        }
        if let Some(row) = too_deep.filter(|_| !has_cycle) {
            let problem = format!("this row has more than the limit of {MAX_ANCESTORS} ancestors");
            report.error(name_of(row).place, format!("{table}: {problem}"));
        }
    }
}
