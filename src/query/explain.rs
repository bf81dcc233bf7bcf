//! The record of how a query ran.

use std::fmt;

use lorepack_format::Kind;

use super::filter::Term;
use super::prepare::Test;
use super::sort::SortKey;
use super::step::{Op, Step};

/// What the planner did, from [`Query::explain`](crate::Query::explain). It prints as an indented tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The steps. Each is followed by those that it consists of, in the order in which they ran.
    pub steps: Vec<PlanStep>,
}

/// One line of a [`Plan`]. Its wording is for people, and may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanStep {
    /// How many steps it lies within.
    pub depth: usize,
    /// What it looked for.
    pub what: String,
    /// How it went about it.
    pub how: &'static str,
    /// How many records, elements or distinct strings it found.
    pub found: usize,
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(
            |PlanStep {
                 depth,
                 what,
                 how,
                 found,
             }| {
                writeln!(
                    f,
                    "{:indent$}{what}: {how}, {found} found",
                    "",
                    indent = 2 * depth
                )
            },
        )
    }
}

#[derive(Clone, Copy)]
pub(super) enum Method {
    ValueBlock,
    FoldedOrder,
    SubstringIndex,
    Narrow,
    Scan,
    TestCandidates,
    Forward,
    BackwardToParents,
    BackwardThroughValueBlock,
    Combine,
    AsFound,
    KeyOrder,
    WalkValueBlock,
    SortMatches,
}

impl Method {
    fn describe(self) -> &'static str {
        match self {
            Self::ValueBlock => "value block",
            Self::FoldedOrder => "sorted folded copies",
            Self::SubstringIndex => "substring index",
            Self::Narrow => "candidates, to be tested until the page is full",
            Self::Scan => "scan",
            Self::TestCandidates => "test the candidates",
            Self::Forward => "forward from the candidates",
            Self::BackwardToParents => "backward to the lists",
            Self::BackwardThroughValueBlock => "backward through the value block",
            Self::Combine => "combine",
            Self::AsFound => "as found",
            Self::KeyOrder => "as stored",
            Self::WalkValueBlock => "walk the value block",
            Self::SortMatches => "sort the matches",
        }
    }
}

/// Writes a plan as the steps run, if one is wanted.
pub(super) struct Trace<'a> {
    plan: Option<&'a mut Plan>,
    depth: usize,
}

impl<'a> Trace<'a> {
    pub fn new(plan: Option<&'a mut Plan>) -> Self {
        Self { plan, depth: 0 }
    }

    /// Starts the line for `step`, and gives its number.
    #[inline]
    pub fn open(&mut self, step: &Step<'_>) -> usize {
        let Some(plan) = &mut self.plan else { return 0 };
        plan.steps.push(PlanStep {
            depth: self.depth,
            what: describe(step),
            how: "",
            found: 0,
        });
        self.depth += 1;
        plan.steps.len() - 1
    }

    #[inline]
    pub fn close(&mut self, line: usize, method: Method, count: impl FnOnce() -> usize) {
        let Some(plan) = &mut self.plan else { return };
        (plan.steps[line].how, plan.steps[line].found) = (method.describe(), count());
        self.depth -= 1;
    }

    #[inline]
    pub fn page(&mut self, keys: &[SortKey], method: Method, found: usize) {
        let Some(plan) = &mut self.plan else { return };
        let name = |key: &SortKey| {
            format!(
                "{}{}",
                key.path.as_str(),
                if key.is_descending { ":desc" } else { "" }
            )
        };
        let what = match (method, keys) {
            (Method::AsFound, _) => "any order".to_owned(),
            (_, []) => "order by key".to_owned(),
            _ => format!(
                "order by {}",
                keys.iter().map(name).collect::<Vec<_>>().join(", ")
            ),
        };
        plan.steps.push(PlanStep {
            depth: 0,
            what,
            how: method.describe(),
            found,
        });
    }
}

fn describe(step: &Step<'_>) -> String {
    match &step.op {
        Op::Compare(comparison) => match comparison.tests.as_slice() {
            [] => format!("whether {} is null", comparison.field.name()),
            tests => tests
                .iter()
                .copied()
                .map(describe_test)
                .collect::<Vec<_>>()
                .join(" and "),
        },
        Op::Search(search) => format!(
            "{} {} {:?}",
            search.field.name(),
            search.operator.symbol(),
            search.typed
        ),
        Op::Any { list, .. } => format!("any of {}", list.name()),
        Op::Follow { field, .. } if *field.stored_kind() == Kind::String => {
            format!("strings of {}", field.name())
        }
        Op::Follow { field, .. } => format!("target of {}", field.name()),
        Op::Not(_) => "not".to_owned(),
        Op::And(_) => "and".to_owned(),
        Op::Or(_) => "or".to_owned(),
    }
}

fn describe_test(test: &Test) -> String {
    let describe_term = |term: &Term| match term {
        Term::Value(value) => value.to_string(),
        Term::Parameter(number) => format!("?{number}"),
    };
    let name = test.path.end.name();
    match test
        .operands
        .iter()
        .map(|operand| describe_term(&operand.term))
        .collect::<Vec<_>>()
        .as_slice()
    {
        [operand] => format!("{name} {} {operand}", test.operator.symbol()),
        operands => format!("{name} in [{}]", operands.join(", ")),
    }
}
