//! Runs steps, a whole set at a time, so that each takes one pass however many ways lead to a row.
//!
//! A step that is given candidates chooses, knowing how many there are, between testing them (forward, through the
//! records) and finding all its matches (backward, through the indexes).

use lorepack_format::Result;

use super::estimate::in_running_order;
use super::explain::{Method, Trace};
use super::hop::{elements, parents, pointing_to, referrers, targets};
use super::set::{IdSet, ids_in_parts};
use super::step::{Comparison, Op, Step};
use super::substring::TextSearch;
use crate::Field;

impl<'a> Step<'a> {
    /// The rows that it picks among `candidates`, or among all.
    pub fn run(&self, candidates: Option<&IdSet>, trace: &mut Trace<'_>) -> Result<IdSet> {
        let line = trace.open(self);
        let everything = || {
            candidates
                .cloned()
                .unwrap_or_else(|| IdSet::all(self.universe))
        };
        let (rows, method) = match &self.op {
            Op::Not(inner) => (
                everything().difference(&inner.run(candidates, trace)?),
                Method::Combine,
            ),
            Op::And(terms) => {
                let mut rows = None;
                for (_, term) in in_running_order(terms)? {
                    rows = Some(term.run(rows.as_ref().or(candidates), trace)?);
                }
                (rows.unwrap_or_else(everything), Method::Combine)
            }
            Op::Or(terms) => {
                let mut rows = IdSet::EMPTY;
                for term in terms {
                    rows = rows.union(term.run(candidates, trace)?, self.universe);
                }
                (rows, Method::Combine)
            }
            Op::Compare(comparison) => {
                self.choose(candidates, |tested| compare(comparison, tested))?
            }
            Op::Search(search) => self.choose(candidates, |tested| search.run(tested))?,
            Op::Any { list, inner } => {
                self.choose(candidates, |tested| any(list, inner, tested, trace))?
            }
            Op::Follow { field, inner } => {
                self.choose(candidates, |tested| follow(field, inner, tested, trace))?
            }
        };
        trace.close(line, method, || rows.len());
        Ok(rows)
    }

    /// The rows that it picks, in the order in which they are quickest to find.
    #[inline]
    pub fn as_found(&self, trace: &mut Trace<'_>) -> Result<Vec<u32>> {
        let found = if let Op::Compare(comparison) = &self.op {
            comparison.found()
        } else {
            None
        };
        let Some((array, parts)) = found else {
            return Ok(self.run(None, trace)?.into_page(0..usize::MAX));
        };
        let (line, rows) = (trace.open(self), ids_in_parts(array, parts)?);
        trace.close(line, Method::ValueBlock, || rows.len());
        Ok(rows)
    }

    /// Leaves a search's candidates untested, since a page needs few of them.
    pub fn narrow(&self, trace: &mut Trace<'_>) -> Result<Narrowed<'_, 'a>> {
        let Op::Search(search) = &self.op else {
            return Ok((self.run(None, trace)?, None));
        };
        let line = trace.open(self);
        let (rows, are_matches, method) = search.candidates()?;
        trace.close(
            line,
            if are_matches { method } else { Method::Narrow },
            || rows.len(),
        );
        Ok((rows, (!are_matches).then_some(&**search)))
    }

    /// Gives `run` the candidates if testing them is cheaper. If not, has it find all matches, and keeps those wanted.
    fn choose(
        &self,
        candidates: Option<&IdSet>,
        run: impl FnOnce(Option<&IdSet>) -> Outcome,
    ) -> Outcome {
        match candidates {
            Some(wanted) if !self.estimate()?.prefers_testing(wanted.len()) => {
                run(None).map(|(rows, method)| (rows.intersection(wanted), method))
            }
            _ => run(candidates),
        }
    }
}

/// Rows, and the search that has yet to test them, unless they all match.
pub(super) type Narrowed<'s, 'a> = (IdSet, Option<&'s TextSearch<'a>>);

type Outcome = Result<(IdSet, Method)>;

fn compare(comparison: &Comparison<'_>, candidates: Option<&IdSet>) -> Outcome {
    let test = |rows: &IdSet| rows.filter(|row| comparison.accepts(row));
    if let Some(candidates) = candidates {
        return Ok((test(candidates)?, Method::TestCandidates));
    }
    Ok(match comparison.found() {
        Some((rows, parts)) => (IdSet::from_parts(rows, parts)?, Method::ValueBlock),
        None => (
            test(&IdSet::all(comparison.field.rows().count()))?,
            Method::Scan,
        ),
    })
}

fn any(
    list: &Field,
    inner: &Step<'_>,
    candidates: Option<&IdSet>,
    trace: &mut Trace<'_>,
) -> Outcome {
    let Some(candidates) = candidates else {
        return Ok((
            parents(list, &inner.run(None, trace)?)?,
            Method::BackwardToParents,
        ));
    };
    Ok((
        parents(list, &inner.run(Some(&elements(list, candidates)?), trace)?)?,
        Method::Forward,
    ))
}

fn follow(
    field: &Field,
    inner: &Step<'_>,
    candidates: Option<&IdSet>,
    trace: &mut Trace<'_>,
) -> Outcome {
    if let Some(candidates) = candidates {
        let targets = inner.run(Some(&targets(field, inner.universe, candidates)?), trace)?;
        return Ok((pointing_to(field, candidates, &targets)?, Method::Forward));
    }
    referrers(field, &inner.run(None, trace)?)
}
