use std::ops::Not;
use std::str::FromStr;

use crate::error::Snippet;
use crate::{Error, Result, Scalar};

/// A condition on records, parsed from text or built with [`field`].
///
/// ```
/// use lorepack::{Filter, field};
///
/// let parsed: Filter = r#"level >= 20 and drops[item.name ~ "ambre" and not quest_only = true]"#.parse()?;
/// let amber = field("item.name").contains("ambre").and(!field("quest_only").eq(true));
/// let built = field("level").ge(20).and(field("drops").any(amber));
/// # Ok::<(), lorepack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Filter(pub(super) Expr);

#[derive(Clone, Debug)]
pub(super) enum Expr {
    /// True if the operator holds between any value at the path and any of the operands.
    Test {
        path: Snippet,
        operator: Operator,
        operands: Vec<Operand>,
    },
    Any {
        path: Snippet,
        inner: Box<Expr>,
    },
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Equal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
    Starts,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Contains => "~",
            Self::Starts => "starts",
        }
    }

    pub fn is_substring(self) -> bool {
        matches!(self, Self::Contains | Self::Starts)
    }
}

/// What a field is compared with: any value that makes a [`Scalar`], or a [`param`].
#[derive(Clone, Debug)]
pub struct Operand {
    pub(super) term: Term,
    pub(super) place: Option<Snippet>,
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    Value(Scalar<'static>),
    /// Numbered from 1.
    Parameter(usize),
}

impl<'a, T: Into<Scalar<'a>>> From<T> for Operand {
    fn from(value: T) -> Self {
        Self {
            term: Term::Value(value.into().into_owned()),
            place: None,
        }
    }
}

/// The parameter written `?number`, counted from 1, whose value [`Query::bind`](crate::Query::bind) gives.
pub fn param(number: usize) -> Operand {
    Operand {
        term: Term::Parameter(number),
        place: None,
    }
}

/// Starts a filter on the field at `path`. Through a list, a test is true if any value passes it.
pub fn field(path: &str) -> FieldFilter {
    FieldFilter(Snippet::whole(path))
}

/// A path that awaits its test. Null fails every test but [`is_null`](Self::is_null).
#[derive(Clone, Debug)]
pub struct FieldFilter(Snippet);

impl FieldFilter {
    /// `path = value`. Exact, also on texts.
    pub fn eq(self, value: impl Into<Operand>) -> Filter {
        self.one_of([value])
    }

    /// `path != value`, which is `not path = value`: true for null, and on a list true if no element is equal.
    pub fn ne(self, value: impl Into<Operand>) -> Filter {
        !self.eq(value)
    }

    /// `path < value`.
    pub fn lt(self, value: impl Into<Operand>) -> Filter {
        self.test(Operator::Less, [value])
    }

    /// `path <= value`.
    pub fn le(self, value: impl Into<Operand>) -> Filter {
        self.test(Operator::AtMost, [value])
    }

    /// `path > value`.
    pub fn gt(self, value: impl Into<Operand>) -> Filter {
        self.test(Operator::Greater, [value])
    }

    /// `path >= value`.
    pub fn ge(self, value: impl Into<Operand>) -> Filter {
        self.test(Operator::AtLeast, [value])
    }

    /// `path in [values]`.
    pub fn one_of(self, values: impl IntoIterator<Item = impl Into<Operand>>) -> Filter {
        self.test(Operator::Equal, values)
    }

    /// `path = null`.
    pub fn is_null(self) -> Filter {
        self.eq(Scalar::Null)
    }

    /// `path ~ text`: contains it, whatever the case and accents.
    pub fn contains(self, text: impl Into<Operand>) -> Filter {
        self.test(Operator::Contains, [text])
    }

    /// `path starts text`: starts with it, whatever the case and accents.
    pub fn starts_with(self, text: impl Into<Operand>) -> Filter {
        self.test(Operator::Starts, [text])
    }

    /// `path[filter]`: one and the same element meets all of `filter`, whose paths start at that element.
    pub fn any(self, filter: Filter) -> Filter {
        Filter(Expr::Any {
            path: self.0,
            inner: Box::new(filter.0),
        })
    }

    fn test(
        self,
        operator: Operator,
        operands: impl IntoIterator<Item = impl Into<Operand>>,
    ) -> Filter {
        Filter(Expr::Test {
            path: self.0,
            operator,
            operands: operands.into_iter().map(Into::into).collect(),
        })
    }
}

impl Filter {
    /// True where both are.
    pub fn and(self, other: Self) -> Self {
        let mut terms = if let Expr::And(terms) = self.0 {
            terms
        } else {
            vec![self.0]
        };
        terms.push(other.0);
        Self(Expr::And(terms))
    }

    /// True where either is.
    pub fn or(self, other: Self) -> Self {
        let mut terms = if let Expr::Or(terms) = self.0 {
            terms
        } else {
            vec![self.0]
        };
        terms.push(other.0);
        Self(Expr::Or(terms))
    }
}

impl Not for Filter {
    type Output = Self;

    fn not(self) -> Self {
        Self(Expr::Not(Box::new(self.0)))
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        super::parse::parse(text).map(Self)
    }
}
