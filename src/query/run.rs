//! Runs steps, a whole set at a time, so that each takes one pass however many ways lead to a row.
//!
//! A step that is given candidates chooses, knowing how many there are, between testing them (forward, through the
//! records) and finding all its matches (backward, through the indexes).

use lorepack_format::Result;

use super::estimate::in_running_order;
use super::explain::{Method, Trace};
use super::hop::{elements, parents, pointing_to, referrers, targets};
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
            Some(wanted) if !self.estimate()?.prefers_testing(wanted.len()) => {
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
    Ok((parents(list, &inner.run(Some(&elements(list, candidates)?), trace)?)?, Method::Forward))
}

fn follow(field: &Field, inner: &Step<'_>, candidates: Option<&IdSet>, trace: &mut Trace<'_>) -> Outcome {
    if let Some(candidates) = candidates {
        let targets = inner.run(Some(&targets(field, inner.universe, candidates)?), trace)?;
        return Ok((pointing_to(field, candidates, &targets)?, Method::Forward));
    }
    referrers(field, &inner.run(None, trace)?)
}
