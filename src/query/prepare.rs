//! Resolves a filter's paths against a table, and checks that its operators suit their fields.

use std::fmt;
use std::sync::Arc;

use lorepack_format::{Kind, MAX_DEPTH};

use super::filter::{Expr, Operand, Operator, Term};
use super::{MAX_FILTER_DEPTH, too_deep};
use crate::error::Snippet;
use crate::read::those_that_fit;
use crate::{Error, Field, Filter, Pack, Path, Result, Table};

/// A filter resolved once by [`Table::prepare`], to be run many times, in any of the pack's languages.
#[derive(Clone)]
pub struct Prepared(pub(super) Arc<Resolved>);

pub(super) struct Resolved {
    root: Field,
    pub condition: Condition,
    pub parameter_count: usize,
}

pub(super) enum Condition {
    Test(Test),
    /// The path ends at the struct from which the inner paths start.
    Any {
        path: Path,
        inner: Box<Condition>,
    },
    /// The path ends at a union in which one name has several types, and there is a branch for each of them.
    Fork {
        path: Path,
        branches: Vec<Condition>,
    },
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
}

pub(super) struct Test {
    /// It does not end at a list.
    pub path: Path,
    pub operator: Operator,
    pub operands: Vec<Operand>,
}

/// What [`Table::filter`] takes: a filter's text, a [`Filter`], or a [`Prepared`] one.
pub trait IntoFilter {
    /// Resolves it against `table`.
    #[doc(hidden)]
    fn resolve(self, table: Table<'_>) -> Result<Prepared>;
}

impl IntoFilter for Filter {
    fn resolve(self, table: Table<'_>) -> Result<Prepared> {
        let mut resolver = Resolver {
            pack: table.pack,
            parameter_count: 0,
            is_in_fork: false,
        };
        let condition = resolver.resolve(self.0, table.root(), Some(table), 0)?;
        let (root, parameter_count) = (table.root().clone(), resolver.parameter_count);
        Ok(Prepared(Arc::new(Resolved {
            root,
            condition,
            parameter_count,
        })))
    }
}

impl IntoFilter for &str {
    fn resolve(self, table: Table<'_>) -> Result<Prepared> {
        self.parse::<Filter>()?.resolve(table)
    }
}

impl IntoFilter for &String {
    fn resolve(self, table: Table<'_>) -> Result<Prepared> {
        self.as_str().resolve(table)
    }
}

impl IntoFilter for &Prepared {
    fn resolve(self, table: Table<'_>) -> Result<Prepared> {
        let foreign = || Error::ForeignHandle {
            name: self.0.root.name().to_owned(),
        };
        self.0
            .root
            .is(table.root())
            .then(|| self.clone())
            .ok_or_else(foreign)
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared")
            .field("table", &self.0.root.name())
            .finish_non_exhaustive()
    }
}

struct Resolver<'p> {
    pack: &'p Pack,
    parameter_count: usize,
    is_in_fork: bool,
}

impl<'p> Resolver<'p> {
    fn resolve(
        &mut self,
        expr: Expr,
        scope: &Field,
        table: Option<Table<'p>>,
        depth: usize,
    ) -> Result<Condition> {
        if depth > MAX_FILTER_DEPTH {
            return Err(too_deep(&Snippet::whole("")));
        }
        let mut nested = |expr| self.resolve(expr, scope, table, depth + 1);
        Ok(match expr {
            Expr::Not(inner) => Condition::Not(Box::new(nested(*inner)?)),
            Expr::And(terms) => {
                Condition::And(terms.into_iter().map(nested).collect::<Result<_>>()?)
            }
            Expr::Or(terms) => Condition::Or(terms.into_iter().map(nested).collect::<Result<_>>()?),
            Expr::Any { path, inner } => {
                self.any(Path::resolve(self.pack, scope, table, path)?, *inner, depth)?
            }
            Expr::Test {
                path,
                operator,
                operands,
            } => self.test(
                Path::resolve(self.pack, scope, table, path)?,
                operator,
                operands,
                depth,
            )?,
        })
    }

    fn any(&mut self, mut path: Path, inner: Expr, depth: usize) -> Result<Condition> {
        if !path.branches.is_empty() {
            // Each fork within another would multiply the branches.
            if std::mem::replace(&mut self.is_in_fork, true) {
                return Err(path
                    .text
                    .error("brackets cannot be nested on fields that have several types"));
            }
            let fork = fork(path, depth, |branch, depth| {
                self.any(branch, inner.clone(), depth)
            });
            self.is_in_fork = false;
            return fork;
        }
        let table = path.enter(self.pack, &path.text.clone())?;
        let inner = self.resolve(inner, &path.end, table, depth + 1 + path.hops.len())?;
        Ok(Condition::Any {
            path,
            inner: Box::new(inner),
        })
    }

    fn test(
        &mut self,
        path: Path,
        operator: Operator,
        operands: Vec<Operand>,
        depth: usize,
    ) -> Result<Condition> {
        if !path.branches.is_empty() {
            return fork(path, depth, |branch, depth| {
                self.test(branch, operator, operands.clone(), depth)
            });
        }
        let path = self.tested_path(path, operator)?;
        if depth + path.hops.len() > MAX_FILTER_DEPTH {
            return Err(too_deep(&path.text));
        }
        for operand in &operands {
            match operand.term {
                Term::Parameter(0) => {
                    return Err(operand.error(&path, "parameters are numbered from ?1"));
                }
                Term::Parameter(number) => self.parameter_count = self.parameter_count.max(number),
                Term::Value(_) => {}
            }
        }
        Ok(Condition::Test(Test {
            path,
            operator,
            operands,
        }))
    }

    /// Extends `path` to the field whose values the operator looks at.
    fn tested_path(&self, mut path: Path, operator: Operator) -> Result<Path> {
        path.enter_lists();
        let (text, named) = (path.text.clone(), path.end.clone());
        // A ref compares as its target's key. For order, row numbers do as well; a substring needs the key itself.
        for _ in 0..MAX_DEPTH {
            if !(operator.is_substring() && matches!(path.end.stored_kind(), Kind::Ref { .. })) {
                break;
            }
            path.end = path
                .enter(self.pack, &text)?
                .expect("a ref leads to a table")
                .key_fields()[0]
                .clone();
        }
        let advice = match (path.end.stored_kind(), operator) {
            (_, Operator::Equal) | (Kind::String, _) => return Ok(path),
            (Kind::Text { .. }, _) if operator.is_substring() => return Ok(path),
            (Kind::Text { .. }, _) => "texts take =, ~ and starts",
            _ if operator.is_substring() && matches!(named.stored_kind(), Kind::Ref { .. }) => {
                "name one of its text fields"
            }
            (Kind::Struct | Kind::Union { .. }, _) => "name one of its fields",
            (Kind::Json, _) => "it is kept, but cannot be searched",
            _ if operator.is_substring() => "only texts and strings do",
            (Kind::Bool, _) => "use = or !=",
            _ => return Ok(path),
        };
        let (name, ty, symbol) = (named.name(), named.type_name(), operator.symbol());
        Err(text.error(format!(
            "`{name}` has type {ty}, which does not take `{symbol}`; {advice}"
        )))
    }
}

fn fork(
    mut path: Path,
    depth: usize,
    mut resolve: impl FnMut(Path, usize) -> Result<Condition>,
) -> Result<Condition> {
    let (branches, depth) = (
        std::mem::take(&mut path.branches),
        depth + 1 + path.hops.len(),
    );
    Ok(Condition::Fork {
        path,
        branches: those_that_fit(branches.into_iter().map(|it| resolve(it, depth)))?,
    })
}

impl Operand {
    pub(super) fn error(&self, path: &Path, message: impl Into<String>) -> Error {
        self.place.as_ref().unwrap_or(&path.text).error(message)
    }
}
