//! The record of how a query ran.

use std::fmt;

use lorepack_format::Kind;

use super::filter::Operand;
use super::prepare::Test;
use super::sort_key::SortKey;
use super::step::{Op, Step};

/// What the planner did, from [`Query::explain`](crate::Query::explain). It prints as an indented
/// tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The steps, in the order in which they started. Each is followed by its inner steps.
    pub steps: Vec<PlanStep>,
}

/// One line of a [`Plan`]. Its wording is for people, and may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanStep {
    /// How many steps enclose this one.
    pub depth: usize,
    /// What the step looked for.
    pub what: String,
    /// The method that the step used.
    pub how: &'static str,
    /// How many records, elements or distinct strings it found.
    pub found: usize,
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in &self.steps {
            let indent = "  ".repeat(step.depth);
            writeln!(
                f,
                "{indent}{}: {}, {} found",
                step.what, step.how, step.found
            )?;
        }
        Ok(())
    }
}

/// How a step found its rows, or how a query put them in order.
#[derive(Clone, Copy)]
pub(super) enum Method {
    ValueBlock,
    FoldedOrder,
    SubstringIndex,
    DeferTesting,
    TestInOrder,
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
            Self::DeferTesting => "candidates, to be tested until the page is full",
            Self::TestInOrder => "test the records in order until the page is full",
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

/// Writes a plan as the steps run. Without a plan to write, its methods do nothing.
pub(super) struct Trace<'a> {
    plan: Option<&'a mut Plan>,
    /// How many steps are open.
    depth: usize,
}

impl<'a> Trace<'a> {
    pub fn new(plan: Option<&'a mut Plan>) -> Self {
        Self { plan, depth: 0 }
    }

    /// Starts the line for `step`, and returns its number, to be passed to `close`.
    #[inline]
    pub fn open(&mut self, step: &Step<'_>) -> usize {
        let Some(plan) = &mut self.plan else { return 0 };
        plan.steps.push(PlanStep {
            depth: self.depth,
            what: describe_step(step),
            how: "",
            found: 0,
        });
        self.depth += 1;
        plan.steps.len() - 1
    }

    /// Completes a line. Counting a set can take time, so `count` is called only for a plan.
    #[inline]
    pub fn close(&mut self, line: usize, method: Method, count: impl FnOnce() -> usize) {
        let Some(plan) = &mut self.plan else { return };
        plan.steps[line].how = method.describe();
        plan.steps[line].found = count();
        self.depth -= 1;
    }

    /// Adds the last line, which tells how the page was put in order.
    #[inline]
    pub fn record_order(&mut self, keys: &[SortKey], method: Method, found: usize) {
        let Some(plan) = &mut self.plan else { return };
        plan.steps.push(PlanStep {
            depth: 0,
            what: describe_order(keys, method),
            how: method.describe(),
            found,
        });
    }
}

fn describe_order(keys: &[SortKey], method: Method) -> String {
    if matches!(method, Method::AsFound) {
        return "any order".to_owned();
    }
    if keys.is_empty() {
        return "order by key".to_owned();
    }
    let mut names = Vec::new();
    for key in keys {
        let suffix = if key.is_descending { ":desc" } else { "" };
        names.push(format!("{}{suffix}", key.path.as_str()));
    }
    format!("order by {}", names.join(", "))
}

fn describe_step(step: &Step<'_>) -> String {
    match &step.op {
        Op::Compare(comparison) if comparison.tests.is_empty() => {
            format!("whether {} is null", comparison.field.name())
        }
        Op::Compare(comparison) => {
            let tests: Vec<String> = comparison
                .tests
                .iter()
                .copied()
                .map(describe_test)
                .collect();
            tests.join(" and ")
        }
        Op::Search(search) => {
            let name = search.field.name();
            format!("{name} {} {:?}", search.operator.symbol(), search.needle)
        }
        Op::Among(_) => "within a set".to_owned(),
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
    let name = test.path.end.name();
    let operands: Vec<String> = test.operands.iter().map(Operand::spelling).collect();
    match operands.as_slice() {
        [operand] => format!("{name} {} {operand}", test.operator.symbol()),
        _ => format!("{name} in [{}]", operands.join(", ")),
    }
}
