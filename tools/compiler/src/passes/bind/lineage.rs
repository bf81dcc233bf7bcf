//! Finds each row's parent, and reports cycles and chains that are too long.

use foldhash::HashMap;

use super::inherit_members::{name_at, template_name};
use crate::manifest::{Duplicates, Inherit};
use crate::node::Node;
use crate::passes::plan::FieldPlan;
use crate::passes::scope::Scope;
use crate::report::Report;
use crate::scalar::KeyValue;
use crate::source::{Row, Rows};

/// The most ancestors that a row can have.
const MAX_ANCESTORS: usize = 100;

#[derive(Clone, Copy)]
enum Parent {
    None,
    Row(usize),
    /// The row names one that cannot be found, which has been reported.
    Lost,
}

pub(super) struct Lineage {
    /// By row.
    parents: Vec<Parent>,
}

/// How the rows of one table are named.
struct Names<'a> {
    inherit: &'a Inherit,
    key: &'a FieldPlan<'a>,
}

impl Names<'_> {
    /// A template's name, or else the row's key.
    fn of<'r>(&self, row: &'r Row) -> Option<&'r Node> {
        template_name(self.inherit, row)
            .or_else(|| Scope::new(row, None).find(self.key.spec.paths()).value())
    }

    /// A name as the key field would read it. A template's name need not be a valid key: it can be
    /// a word among numbers.
    fn canonical(&self, name: &Node, row: &Row) -> Option<KeyValue> {
        match self.key.scalar_type()?.read(name, row.decimal, None) {
            Ok((value, _)) => Some(value.key_value()),
            Err(_) => Some(KeyValue::String(name.text()?.into())),
        }
    }

    /// The positions of the rows with each name, in order.
    fn index(
        &self,
        rows: &[Row],
        duplicates: Duplicates,
        report: &mut Report,
    ) -> HashMap<KeyValue, Vec<usize>> {
        let is_template = |row| template_name(self.inherit, row).is_some();
        let mut index = HashMap::<KeyValue, Vec<usize>>::default();
        for (position, row) in rows.iter().enumerate() {
            let Some(name) = self.of(row).and_then(|name| self.canonical(name, row)) else {
                continue;
            };
            let same_name = index.entry(name).or_default();
            // Two records with one key are reported with the keys.
            if let Some(&first) = same_name.first()
                && duplicates == Duplicates::Error
                && (is_template(&rows[first]) || is_template(row))
            {
                let message = format!(
                    "{}: found a template's name twice, expected it once; see `duplicates`",
                    self.key.parent_label()
                );
                let first = rows[first].node.place;
                report.conflict(row.node.place, message, first, "the first row with it");
            }
            same_name.push(position);
        }
        index
    }
}

impl Lineage {
    pub fn new(
        inherit: &Inherit,
        key: &FieldPlan<'_>,
        duplicates: Duplicates,
        source: &Rows,
        report: &mut Report,
    ) -> Self {
        let table = key.parent_label();
        let names = Names { inherit, key };
        let index = names.index(&source.rows, duplicates, report);

        let mut parents = Vec::with_capacity(source.rows.len());
        for (position, row) in source.rows.iter().enumerate() {
            let Some(name) = name_at(row, &inherit.parent) else {
                parents.push(Parent::None);
                continue;
            };
            let candidates = names.canonical(name, row).and_then(|name| index.get(&name));
            if let Some(candidates) = candidates {
                parents.push(Parent::Row(choose_parent(position, candidates, duplicates)));
                continue;
            }
            if source.is_complete {
                let message = format!(
                    "{table}: found {name}, expected a row or a template to inherit from, but \
                     none has it"
                );
                report.error(name.place, message);
            }
            parents.push(Parent::Lost);
        }

        let lineage = Self { parents };
        let name_of = |row: usize| {
            let row = &source.rows[row];
            names.of(row).unwrap_or(&row.node)
        };
        lineage.report_endless_chains(table, &name_of, report);
        lineage
    }

    /// The row and then its ancestors. `None` if something is wrong with them.
    pub fn row_and_ancestors(&self, row: usize) -> Option<Vec<usize>> {
        let chain = self.chain(row);
        match self.parent_of_last(&chain) {
            Parent::None => Some(chain),
            Parent::Row(_) | Parent::Lost => None,
        }
    }

    /// The row and its ancestors, as far as they can be followed within the limit.
    fn chain(&self, row: usize) -> Vec<usize> {
        let mut chain = vec![row];
        while chain.len() <= MAX_ANCESTORS
            && let Parent::Row(parent) = self.parent_of_last(&chain)
        {
            chain.push(parent);
        }
        chain
    }

    fn parent_of_last(&self, chain: &[usize]) -> Parent {
        self.parents[chain[chain.len() - 1]]
    }

    fn report_endless_chains<'r>(
        &self,
        table: &str,
        name_of: &dyn Fn(usize) -> &'r Node,
        report: &mut Report,
    ) {
        let mut has_cycle = false;
        let mut first_too_long = None;
        for row in 0..self.parents.len() {
            let chain = self.chain(row);
            if !matches!(self.parent_of_last(&chain), Parent::Row(_)) {
                continue;
            }
            let Some(steps) = chain[1..].iter().position(|&ancestor| ancestor == row) else {
                first_too_long.get_or_insert(row);
                continue;
            };
            has_cycle = true;
            // Each cycle is reported once, at its first row.
            let cycle = &chain[..steps + 2];
            if cycle.iter().all(|&other| other >= row) {
                let names: Vec<String> =
                    cycle.iter().map(|&row| name_of(row).to_string()).collect();
                let message = format!(
                    "{table}: found a row that inherits from itself: {}",
                    names.join(" from ")
                );
                report.error(name_of(row).place, message);
            }
        }
        // A chain that leads into a cycle is endless too, but the cycle is the cause.
        if let Some(row) = first_too_long
            && !has_cycle
        {
            let message =
                format!("{table}: this row has more than the limit of {MAX_ANCESTORS} ancestors");
            report.error(name_of(row).place, message);
        }
    }
}

/// Which of the `candidates`, which all have the name that the row at `child` gives, is its parent.
fn choose_parent(child: usize, candidates: &[usize], duplicates: Duplicates) -> usize {
    match candidates.binary_search(&child) {
        // The first row with a name has no earlier one to amend. It becomes its own parent, which
        // is then reported as a cycle.
        Ok(0) => child,
        // A later row that names itself amends the one that it overrides, as mods do.
        Ok(own) => candidates[own - 1],
        Err(_) if duplicates == Duplicates::Last => candidates[candidates.len() - 1],
        Err(_) => candidates[0],
    }
}
