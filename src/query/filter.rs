//! A filter's syntax tree, and the calls that build one without text.

use std::ops::Not;
use std::str::FromStr;

use crate::error::Snippet;
use crate::{Error, Path, Result, Scalar};

/// A condition on records, parsed from text or built with [`field`].
///
/// ```
/// use lorepack::{Filter, field};
///
/// let text = r#"level >= 20 and drops[item.name ~ "amber" and not quest_only = true]"#;
/// let parsed: Filter = text.parse()?;
///
/// // The same filter, built from calls.
/// let amber = field("item.name").contains("amber").and(!field("quest_only").eq(true));
/// let built = field("level").ge(20).and(field("drops").any(amber));
/// # Ok::<(), lorepack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Filter(pub(super) Expr);

/// A filter whose paths are still text.
#[derive(Clone, Debug)]
pub(super) enum Expr {
    /// True if the operator holds between any value at the path and any of the operands.
    Test {
        path: Snippet,
        operator: Operator,
        operands: Vec<Operand>,
    },
    /// `path[inner]`: true if one element at the path meets all of `inner`.
    Any {
        path: Snippet,
        inner: Box<Expr>,
    },
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
}

/// `!=` is not here, since it is `not` around `=`. Nor is `in`, which is `=` with several operands.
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
    pub(super) kind: OperandKind,
    /// Where it is in the filter's text, if it was parsed from one.
    pub(super) place: Option<Snippet>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum OperandKind {
    Literal(Scalar<'static>),
    /// Numbered from 1.
    Parameter(usize),
}

impl Operand {
    /// An error that points at this operand, or at the `path` of its test if it was not parsed.
    pub(super) fn error(&self, path: &Path, message: impl Into<String>) -> Error {
        let place = self.place.as_ref().unwrap_or(&path.text);
        place.error(message)
    }

    /// The operand as a filter would spell it.
    pub(super) fn spelling(&self) -> String {
        match &self.kind {
            OperandKind::Literal(value) => value.to_string(),
            OperandKind::Parameter(number) => format!("?{number}"),
        }
    }
}

impl<'a, T: Into<Scalar<'a>>> From<T> for Operand {
    fn from(value: T) -> Self {
        Self {
            kind: OperandKind::Literal(value.into().into_owned()),
            place: None,
        }
    }
}

/// The parameter written `?number`, counted from 1. [`Query::bind`](crate::Query::bind) gives it
/// its value.
pub fn param(number: usize) -> Operand {
    Operand {
        kind: OperandKind::Parameter(number),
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
    /// `path = value`. The match is exact, also on texts.
    pub fn eq(self, value: impl Into<Operand>) -> Filter {
        self.one_of([value])
    }

    /// `path != value`, which is `not path = value`. So it is true for null, and on a list it is
    /// true if no element is equal.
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

    /// `path ~ text`: the value contains `text`, whatever the case and accents.
    pub fn contains(self, text: impl Into<Operand>) -> Filter {
        self.test(Operator::Contains, [text])
    }

    /// `path starts text`: the value starts with `text`, whatever the case and accents.
    pub fn starts_with(self, text: impl Into<Operand>) -> Filter {
        self.test(Operator::Starts, [text])
    }

    /// `path[filter]`: one and the same element meets all of `filter`, whose paths start at that
    /// element.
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
    /// A filter that matches the records that both filters match.
    pub fn and(self, other: Self) -> Self {
        // Extending the list keeps a long chain of calls from nesting too deep.
        let mut terms = match self.0 {
            Expr::And(terms) => terms,
            first => vec![first],
        };
        terms.push(other.0);
        Self(Expr::And(terms))
    }

    /// A filter that matches the records that either filter matches.
    pub fn or(self, other: Self) -> Self {
        // Extending the list keeps a long chain of calls from nesting too deep.
        let mut terms = match self.0 {
            Expr::Or(terms) => terms,
            first => vec![first],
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
