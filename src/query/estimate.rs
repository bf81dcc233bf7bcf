//! What the planner knows of a step before running it. Costs are in rough nanoseconds, and only steer choices:
//! every route gives the same answer.

use lorepack_format::Result;

use super::step::{Op, Step};

/// Taking a row number from an index and adding it to a set.
pub(super) const GATHER: f32 = 1.0;
/// Reading one field of one row.
pub(super) const PROBE: f32 = 4.0;
/// Finding one ordinal in a value block.
const SEEK: f32 = 15.0;

#[derive(Clone, Copy)]
pub(super) struct Estimate {
    /// How many rows it picks out of all.
    pub matches: f32,
    /// The cost of finding them all.
    pub cost_of_all: f32,
    /// The cost of testing one given row.
    pub cost_of_one: f32,
}

impl Estimate {
    /// Whether it is cheaper to test `count` given rows than to find all that match.
    pub fn prefers_testing(&self, count: usize) -> bool {
        count as f32 * self.cost_of_one <= self.cost_of_all
    }
}

impl Step<'_> {
    pub fn estimate(&self) -> Result<Estimate> {
        if let Some(estimate) = self.estimate.get() {
            return Ok(*estimate);
        }
        let estimate = self.work_out_estimate()?;
        Ok(*self.estimate.get_or_init(|| estimate))
    }

    fn work_out_estimate(&self) -> Result<Estimate> {
        let rows = self.universe as f32;
        let (matches, cost_of_all, cost_of_one) = match &self.op {
            Op::Compare(comparison) => match comparison.indexed_count() {
                Some(count) => (count as f32, count as f32 * GATHER, PROBE),
                None => (rows / 2.0, rows * PROBE, PROBE),
            },
            Op::Search(search) => return search.estimate(),
            Op::Any { inner, .. } => {
                let (elements, inner) = (inner.universe as f32, inner.estimate()?);
                let cost_of_one = PROBE + elements / rows.max(1.0) * inner.cost_of_one;
                (
                    inner.matches,
                    inner.cost_of_all + inner.matches * PROBE,
                    cost_of_one,
                )
            }
            Op::Follow { field, inner } => {
                let (targets, inner) = (inner.universe as f32, inner.estimate()?);
                let matches = inner.matches * rows / targets.max(1.0);
                let backward = if field.values()?.is_some() {
                    inner.matches * SEEK + matches * GATHER
                } else {
                    f32::MAX
                };
                (
                    matches,
                    inner.cost_of_all + backward.min(rows * PROBE),
                    2.0 * PROBE + inner.cost_of_one,
                )
            }
            Op::Not(inner) => {
                let inner = inner.estimate()?;
                (rows - inner.matches, inner.cost_of_all, inner.cost_of_one)
            }
            Op::Or(terms) => {
                terms
                    .iter()
                    .try_fold((0.0, 0.0, 0.0), |(matches, all, one), term| {
                        term.estimate().map(|term| {
                            (
                                matches + term.matches,
                                all + term.cost_of_all,
                                one + term.cost_of_one,
                            )
                        })
                    })?
            }
            Op::And(terms) => in_running_order(terms)?.iter().fold(
                (rows, 0.0, 0.0),
                |(matches, all, one), (term, _)| {
                    let cost = term.cost_of_all.min(matches * term.cost_of_one);
                    (
                        matches * term.matches / rows.max(1.0),
                        all + cost,
                        one + term.cost_of_one,
                    )
                },
            ),
        };
        Ok(Estimate {
            matches: matches.min(rows),
            cost_of_all,
            cost_of_one,
        })
    }
}

/// The terms of an `and`, starting with the one that is cheapest to run and leaves the others least to test.
pub(super) fn in_running_order<'s, 'a>(
    terms: &'s [Step<'a>],
) -> Result<Vec<(Estimate, &'s Step<'a>)>> {
    let mut terms: Vec<_> = terms
        .iter()
        .map(|term| Ok((term.estimate()?, term)))
        .collect::<Result<_>>()?;
    let burden = |estimate: &Estimate| estimate.cost_of_all + estimate.matches * PROBE;
    terms.sort_by(|a, b| burden(&a.0).total_cmp(&burden(&b.0)));
    Ok(terms)
}

/// Whether it is cheaper to seek so many `targets` in a value block than to read a field of all its `rows`.
pub(super) fn prefers_seeking(targets: f32, rows: f32) -> bool {
    // A handful of seeks is never worth avoiding.
    targets <= 8.0 || targets * SEEK < rows * PROBE
}
