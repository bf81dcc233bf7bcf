//! Gives a prepared filter its parameters and its language, and turns its values into ordinals and needles.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use lorepack_format::Kind;
use smallvec::{SmallVec, smallvec};

use super::column::Column;
use super::filter::{Operand, Operator, Term};
use super::prepare::{Condition, Test};
use super::step::{Comparison, Op, Ordinals, Step};
use super::substring::TextSearch;
use crate::read::{Documents, Hop, LocateError, locate, mismatch, those_that_fit};
use crate::{Field, IntType, Pack, Path, Result, Scalar};

/// The floats that stand for several 64-bit integers.
const ROUNDED_INTEGERS: std::ops::RangeInclusive<f64> = (1_u64 << 53) as f64..=u64::MAX as f64;

const ANY_ORDINAL: RangeInclusive<u64> = 0..=u64::MAX;

pub(super) struct Binder<'a> {
    pub pack: &'a Pack,
    /// As many as the filter takes.
    pub parameters: &'a [Scalar<'static>],
}

impl<'a> Binder<'a> {
    pub fn bind(&self, condition: &'a Condition, universe: u32) -> Result<Step<'a>> {
        if let Some(comparison) = self.single_range(condition)? {
            return Ok(compare_step(comparison));
        }
        let op = match condition {
            Condition::Not(inner) => Op::Not(Box::new(self.bind(inner, universe)?)),
            Condition::And(terms) => Op::And(self.bind_joining_bounds(terms, universe)?),
            Condition::Or(terms) => Op::Or(
                terms
                    .iter()
                    .map(|it| self.bind(it, universe))
                    .collect::<Result<_>>()?,
            ),
            Condition::Test(test) => return self.test(test),
            Condition::Fork { path, branches } => return self.fork(path, branches),
            Condition::Any { path, inner } => {
                let count = path.end.rows().count();
                let mut step = self.bind(inner, count)?;
                // A null has no fields with which to meet the condition.
                if path.end.slot().has_nulls() {
                    let is_present = self.compare(&path.end, smallvec![ANY_ORDINAL], false)?;
                    step = Step::new(count, Op::And(vec![compare_step(is_present), step]));
                }
                return self.through(&path.hops, step, false);
            }
        };
        Ok(Step::new(universe, op))
    }

    /// In any row, all the branches but one at most are null. So they must all pass a test that null passes, and one
    /// must pass any other.
    fn fork(&self, path: &'a Path, branches: &'a [Condition]) -> Result<Step<'a>> {
        let count = path.end.rows().count();
        let is_null = |operand| matches!(self.value(operand), Scalar::Null);
        let wants_null =
            matches!(branches, [Condition::Test(test), ..] if test.operands.iter().any(is_null));
        let steps = branches.iter().map(|branch| self.bind(branch, count));
        let op = if wants_null {
            Op::And(steps.collect::<Result<_>>()?)
        } else {
            Op::Or(those_that_fit(steps)?)
        };
        self.through(&path.hops, Step::new(count, op), wants_null)
    }

    /// One comparison for all of `condition`, if it only sets bounds to one field. Such a lookup then allocates nothing
    /// but its result, which is most of its speed.
    #[inline]
    fn single_range(&self, condition: &'a Condition) -> Result<Option<Comparison<'a>>> {
        let terms = if let Condition::And(terms) = condition {
            terms
        } else {
            std::slice::from_ref(condition)
        };
        let mut tests = SmallVec::<[&Test; 2]>::new();
        for term in terms {
            match self.as_bound(term).filter(|test| {
                tests
                    .first()
                    .is_none_or(|it| it.path.end.is(&test.path.end))
            }) {
                Some(test) => tests.push(test),
                None => return Ok(None),
            }
        }
        if tests.is_empty() {
            Ok(None)
        } else {
            self.range(tests).map(Some)
        }
    }

    /// The terms of an `and`, with one step for all the bounds to a field. Each alone could match most rows.
    fn bind_joining_bounds(&self, terms: &'a [Condition], universe: u32) -> Result<Vec<Step<'a>>> {
        let (mut steps, mut bounds) = (Vec::new(), BTreeMap::<u32, SmallVec<_>>::new());
        for term in terms {
            match self.as_bound(term) {
                Some(test) => bounds.entry(test.path.end.owner()).or_default().push(test),
                None => steps.push(self.bind(term, universe)?),
            }
        }
        for tests in bounds.into_values() {
            steps.push(compare_step(self.range(tests)?));
        }
        Ok(steps)
    }

    /// The test, if it compares a field of the rows at hand with one value by order.
    #[inline]
    fn as_bound(&self, condition: &'a Condition) -> Option<&'a Test> {
        let Condition::Test(
            test @ Test {
                path,
                operator,
                operands,
            },
        ) = condition
        else {
            return None;
        };
        let is_ordered =
            !operator.is_substring() && !matches!(path.end.stored_kind(), Kind::Text { .. });
        let has_value =
            matches!(&operands[..], [operand] if !matches!(self.value(operand), Scalar::Null));
        (is_ordered && has_value && path.hops.is_empty()).then_some(test)
    }

    /// `tests` are bounds to one field, and there is one at least.
    #[inline(always)]
    fn range(&self, tests: SmallVec<[&'a Test; 2]>) -> Result<Comparison<'a>> {
        let mut within = Some(ANY_ORDINAL);
        for test in &tests {
            let operand = &test.operands[0];
            if let Sought::Ordinals(equal) =
                check_operand(self.pack, test, operand, self.value(operand))?
            {
                let both = within.zip(ordinals_where(test.operator, equal));
                within = both.map(|(a, b)| *a.start().max(b.start())..=*a.end().min(b.end()));
            }
        }
        let ordinals = within
            .filter(|it| !it.is_empty())
            .map_or_else(Ordinals::new, |it| Ordinals::from_buf([it]));
        let mut comparison = self.compare(&tests[0].path.end, ordinals, false)?;
        comparison.tests = tests;
        Ok(comparison)
    }

    fn test(&self, test: &'a Test) -> Result<Step<'a>> {
        let (field, operator) = (&test.path.end, test.operator);
        let is_searched =
            operator.is_substring() || matches!(field.stored_kind(), Kind::Text { .. });
        let (mut ordinals, mut wants_null, mut steps) = (Ordinals::new(), false, Vec::new());
        for operand in &test.operands {
            let value = self.value(operand);
            match check_operand(self.pack, test, operand, value)? {
                Sought::Null => wants_null = true,
                Sought::Ordinals(equal) => ordinals.extend(ordinals_where(operator, equal)),
                // Every text contains the empty string, and none is empty.
                Sought::Text("") => ordinals.extend(operator.is_substring().then_some(ANY_ORDINAL)),
                Sought::Text(typed) => steps.push(self.search(field, operator, typed)?),
            }
        }
        if !is_searched || wants_null || !ordinals.is_empty() {
            let mut comparison = self.compare(field, ordinals, wants_null)?;
            comparison.tests.push(test);
            steps.push(compare_step(comparison));
        }
        let step = if steps.len() == 1 {
            steps.remove(0)
        } else {
            Step::new(field.rows().count(), Op::Or(steps))
        };
        self.through(&test.path.hops, step, wants_null)
    }

    #[inline]
    fn value(&self, operand: &'a Operand) -> &'a Scalar<'static> {
        match &operand.term {
            Term::Value(value) => value,
            Term::Parameter(number) => &self.parameters[number - 1],
        }
    }

    #[inline(always)]
    fn compare(&self, field: &'a Field, ordinals: Ordinals, null: bool) -> Result<Comparison<'a>> {
        Ok(Comparison::new(
            field,
            Column::of(self.pack, field)?,
            ordinals,
            null,
        )?)
    }

    fn search(&self, field: &'a Field, operator: Operator, typed: &'a str) -> Result<Step<'a>> {
        let documents = Documents::of(self.pack, field)?;
        // Equality is exact, so it can do without the folded copies.
        let search = Op::Search(Box::new(TextSearch::new(field, documents, operator, typed)));
        let step = Step::new(documents.count(), search);
        Ok(match field.stored_kind() {
            Kind::Text { .. } => step,
            _ => Step::new(
                field.rows().count(),
                Op::Follow {
                    field,
                    inner: Box::new(step),
                },
            ),
        })
    }

    /// Wraps `step` in the hops that lead to it. A path through a null gives null, so a search for null also looks
    /// at each hop.
    fn through(&self, hops: &'a [Hop], step: Step<'a>, wants_null: bool) -> Result<Step<'a>> {
        hops.iter().rev().try_fold(step, |inner, hop| {
            let (field, inner) = (hop.field(), Box::new(inner));
            let op = match hop {
                Hop::Elements(_) => Op::Any { list: field, inner },
                Hop::Target { .. } => Op::Follow { field, inner },
            };
            let step = Step::new(field.rows().count(), op);
            if !(wants_null && field.slot().has_nulls()) {
                return Ok(step);
            }
            let is_null = compare_step(self.compare(field, Ordinals::new(), true)?);
            Ok(Step::new(step.universe, Op::Or(vec![is_null, step])))
        })
    }
}

fn compare_step(comparison: Comparison<'_>) -> Step<'_> {
    Step::new(comparison.field.rows().count(), Op::Compare(comparison))
}

/// An operand, once it is known to suit its field.
enum Sought<'a> {
    Null,
    /// The ordinals that equal it.
    Ordinals(Range<i128>),
    Text(&'a str),
}

#[inline]
fn check_operand<'a>(
    pack: &Pack,
    test: &Test,
    operand: &Operand,
    value: &'a Scalar<'_>,
) -> Result<Sought<'a>> {
    let (field, operator) = (&test.path.end, test.operator);
    let sought = match value {
        Scalar::Null if operator == Operator::Equal => Ok(Sought::Null),
        Scalar::Null => Err(LocateError::Mismatch(format!(
            "null takes = and !=, not `{}`",
            operator.symbol()
        ))),
        _ if operator.is_substring() || matches!(field.stored_kind(), Kind::Text { .. }) => value
            .as_str()
            .map(Sought::Text)
            .ok_or_else(|| mismatch(field, value)),
        Scalar::Float(number)
            if operator == Operator::Equal
                && ROUNDED_INTEGERS.contains(&number.abs())
                && matches!(
                    field.stored_kind(),
                    Kind::Int(IntType::I64 | IntType::U64) | Kind::Ref { .. }
                ) =>
        {
            Err(LocateError::Mismatch(format!(
                "{value} is a float, and may have been rounded; give an integer"
            )))
        }
        _ if operator == Operator::Equal
            && value.is_fraction()
            && matches!(field.stored_kind(), Kind::Int(_) | Kind::Ref { .. }) =>
        {
            Err(LocateError::Mismatch(format!(
                "`{}` has type {}, so it is never {value}",
                field.name(),
                field.type_name()
            )))
        }
        _ => locate(pack, field, value).map(Sought::Ordinals),
    };
    sought.map_err(|error| error.into_error(|problem| operand.error(&test.path, problem)))
}

/// Finds the mistakes in the values that a filter spells out, without waiting for its parameters.
pub(super) fn check_literals(pack: &Pack, condition: &Condition) -> Result<()> {
    match condition {
        Condition::Test(test) => test
            .operands
            .iter()
            .try_for_each(|operand| match &operand.term {
                Term::Value(value) => check_operand(pack, test, operand, value).map(drop),
                Term::Parameter(_) => Ok(()),
            }),
        Condition::Any { inner, .. } | Condition::Not(inner) => check_literals(pack, inner),
        Condition::Fork { branches, .. } => {
            those_that_fit(branches.iter().map(|it| check_literals(pack, it))).map(drop)
        }
        Condition::And(terms) | Condition::Or(terms) => {
            terms.iter().try_for_each(|term| check_literals(pack, term))
        }
    }
}

/// The ordinals that stand in the operator's relation to those that are `equal` to the operand, if any do.
#[inline]
fn ordinals_where(operator: Operator, equal: Range<i128>) -> Option<RangeInclusive<u64>> {
    let Range { start, end } = match operator {
        Operator::Less => 0..equal.start,
        Operator::AtMost => 0..equal.end,
        Operator::Greater => equal.end..i128::MAX,
        Operator::AtLeast => equal.start..i128::MAX,
        _ => equal,
    };
    let (first, last) = (start.max(0), end.saturating_sub(1).min(u64::MAX.into()));
    (first <= last).then_some(first as u64..=last as u64)
}
