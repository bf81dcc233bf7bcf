//! Runs steps, a whole set at a time, so that each takes one pass however many ways lead to a row.
//!
//! A step that is given candidates chooses, knowing how many there are, between testing them (forward, through the
//! records) and finding all its matches (backward, through the indexes).

use lorepack_format::Result;

use super::estimate::{in_running_order, prefers_seeking};
use super::explain::{Method, Trace};
use super::set::{Gather, IdSet};
use super::step::{Comparison, Op, Step};
use crate::Field;

impl Step<'_> {
    /// The rows that it picks among `candidates`, or among all.
    pub fn run(&self, candidates: Option<&IdSet>, trace: &mut Trace<'_>) -> Result<IdSet> {
        let line = trace.open(self);
        let everything = || candidates.cloned().unwrap_or_else(|| IdSet::all(self.universe));
        let (rows, method) = match &self.op {
            Op::Not(inner) => (everything().difference(&inner.run(candidates, trace)?), Method::Combine),
            Op::And(terms) => {
                let mut rows = None;
                for (_, term) in in_running_order(terms)? {
                    rows = Some(term.run(rows.as_ref().or(candidates), trace)?);
                }
                (rows.unwrap_or_else(everything), Method::Combine)
            }
            Op::Or(terms) => {
                let mut rows = Gather::dense(self.universe);
                for term in terms {
                    rows.insert_set(&term.run(candidates, trace)?);
                }
                (rows.finish(), Method::Combine)
            }
            Op::Compare(comparison) => self.choose(candidates, |tested| compare(comparison, tested))?,
            Op::Search(search) => self.choose(candidates, |tested| search.run(tested))?,
            Op::Any { list, inner } => self.choose(candidates, |tested| any(list, inner, tested, trace))?,
            Op::Follow { field, inner } => self.choose(candidates, |tested| follow(field, inner, tested, trace))?,
        };
        trace.close(line, method, &rows);
        Ok(rows)
    }

    /// Gives `run` the candidates if testing them is cheaper. If not, has it find all matches, and keeps those wanted.
    fn choose(&self, candidates: Option<&IdSet>, run: impl FnOnce(Option<&IdSet>) -> Outcome) -> Outcome {
        match candidates {
            Some(wanted) if !self.prefers_testing(wanted.len())? => {
                run(None).map(|(rows, method)| (rows.intersection(wanted), method))
            }
            _ => run(candidates),
        }
    }
}

type Outcome = Result<(IdSet, Method)>;

fn compare(comparison: &Comparison<'_>, candidates: Option<&IdSet>) -> Outcome {
    let test = |rows: &IdSet| rows.filter(|row| comparison.accepts(row));
    if let Some(candidates) = candidates {
        return Ok((test(candidates)?, Method::TestCandidates));
    }
    Ok(match comparison.look_up() {
        Some(rows) => (rows?, Method::ValueBlock),
        None => (test(&IdSet::all(comparison.field.rows().count()))?, Method::Scan),
    })
}

fn any(list: &Field, inner: &Step<'_>, candidates: Option<&IdSet>, trace: &mut Trace<'_>) -> Outcome {
    let Some(candidates) = candidates else {
        return Ok((parents(list, &inner.run(None, trace)?)?, Method::BackwardToParents));
    };
    let (mut ranges, mut elements) = (list.lists()?.elements.walk(), Gather::sparse(inner.universe));
    for row in candidates.iter() {
        ranges.get(row)?.for_each(|element| elements.insert(element));
    }
    Ok((parents(list, &inner.run(Some(&elements.finish()), trace)?)?, Method::Forward))
}

fn follow(field: &Field, inner: &Step<'_>, candidates: Option<&IdSet>, trace: &mut Trace<'_>) -> Outcome {
    if let Some(candidates) = candidates {
        let mut targets = Gather::new(inner.universe, candidates.len());
        for row in candidates.iter() {
            if let Some(target) = field.ordinal(row)? {
                targets.insert(field.as_id(target, inner.universe)?);
            }
        }
        return Ok((pointing_to(field, candidates, &inner.run(Some(&targets.finish()), trace)?)?, Method::Forward));
    }
    let (targets, row_count) = (inner.run(None, trace)?, field.rows().count());
    let Some(values) = field.values()?.filter(|_| prefers_seeking(targets.len() as f32, row_count as f32)) else {
        return Ok((pointing_to(field, &IdSet::all(row_count), &targets)?, Method::Scan));
    };
    let groups = targets.iter().filter_map(|target| values.ordinals.position(target.into()).transpose());
    let parts = groups.map(|group| values.groups.get(group?)).collect::<Result<Vec<_>>>()?;
    Ok((Gather::from_parts(&values.rows, &parts)?, Method::BackwardThroughValueBlock))
}

/// The rows whose `list` holds any of `elements`.
fn parents(list: &Field, elements: &IdSet) -> Result<IdSet> {
    let (lists, mut rows) = (list.lists()?, Gather::new(list.rows().count(), elements.len()));
    for element in elements.iter() {
        rows.insert(lists.parent(element)?);
    }
    Ok(rows.finish())
}

/// Those of `rows` whose ordinal in `field` is one of `targets`.
fn pointing_to(field: &Field, rows: &IdSet, targets: &IdSet) -> Result<IdSet> {
    let is_target = |ordinal: u64| u32::try_from(ordinal).is_ok_and(|target| targets.contains(target));
    rows.filter(|row| Ok(field.ordinal(row)?.is_some_and(is_target)))
}
