//! Groups a source's rows by the values that `where` tests, so that each of many tables that share
//! the source finds its rows without looking at all the others.

use std::cell::OnceCell;
use std::mem::discriminant;

use foldhash::HashMap;

use super::{Condition, Row, SourceSpec, typos};
use crate::node::{Found, Node};
use crate::scalar::same_scalar;

pub(super) struct Partition {
    pub rows: Vec<Row>,
    /// The positions of the rows that have the same values. `None` if some row has a list or the
    /// like to test, since `where` then has more to check.
    groups: OnceCell<Option<Vec<Vec<usize>>>>,
}

impl Partition {
    pub fn new(rows: Vec<Row>) -> Self {
        Self {
            rows,
            groups: OnceCell::new(),
        }
    }

    /// Copies the rows that the source's `where` has to see: those that it may keep or report, and
    /// one of every other group, to show what values there are. Every `source` that asks must test
    /// the same paths.
    pub fn candidates(&self, source: &SourceSpec) -> Vec<Row> {
        let conditions = &source.conditions;
        let Some(groups) = self.groups.get_or_init(|| group(&self.rows, conditions)) else {
            return self.rows.clone();
        };
        let mut positions = Vec::new();
        for group in groups {
            if may_matter(&self.rows[group[0]], conditions) {
                positions.extend_from_slice(group);
            } else {
                positions.push(group[0]);
            }
        }
        positions.sort_unstable();
        positions
            .iter()
            .map(|&row| self.rows[row].clone())
            .collect()
    }
}

fn group(rows: &[Row], conditions: &[Condition]) -> Option<Vec<Vec<usize>>> {
    let mut groups = HashMap::<_, Vec<usize>>::default();
    for (position, row) in rows.iter().enumerate() {
        let mut values = Vec::with_capacity(conditions.len());
        for condition in conditions {
            if row.node.can_have_several(&condition.path) {
                return None;
            }
            values.push(match row.find(&condition.path) {
                Found::Value(node) => Some((
                    discriminant(&node.raw),
                    node.text()?,
                    node.unformatted_text(),
                )),
                Found::Empty(_) | Found::Absent => None,
                Found::Twice(..) => return None,
            });
        }
        groups.entry(values).or_default().push(position);
    }
    Some(groups.into_values().collect())
}

/// Whether `row` meets the first condition, or misses any of them only by its case or its spaces.
/// A row that fails the first condition is not kept, whatever the others say.
fn may_matter(row: &Row, conditions: &[Condition]) -> bool {
    for (position, condition) in conditions.iter().enumerate() {
        let Found::Value(value) = row.find(&condition.path) else {
            return true;
        };
        let is_same = |listed: &Node| same_scalar(listed, value, row.decimal);
        let is_near =
            |listed: &Node| typos::has_same_letters(value.cell_text().trim(), listed.cell_text());
        let matters = if condition.allowed.iter().any(is_same) {
            position == 0
        } else {
            condition.allowed.iter().any(is_near)
        };
        if matters {
            return true;
        }
    }
    false
}
