//! `min`, `max`, `pattern` and `unique`.

use std::cmp::Ordering;

use regex::Regex;

use super::{Float, Number, Scalar};
use crate::node::{Node, Raw};

/// What a field's scalars must satisfy besides their type.
#[derive(Clone, Default)]
pub(crate) struct Checks {
    pub min: Option<Scalar<'static>>,
    pub max: Option<Scalar<'static>>,
    /// As written, and compiled.
    pub pattern: Option<(String, Regex)>,
    pub unique: bool,
}

impl Checks {
    /// Reads `min` or `max`.
    pub fn bound(node: &Node) -> Option<Scalar<'static>> {
        let Raw::Number(text) = &node.raw else {
            return None;
        };
        let number = Number::from_literal(text).ok()?;
        match number.to_integer() {
            Some(integer) => Some(Scalar::Int(integer)),
            None => Some(Scalar::Float(Float::new(number.to_float()?, false))),
        }
    }

    /// Whether any number lies between `min` and `max`.
    pub fn has_room(&self) -> bool {
        match (&self.min, &self.max) {
            (Some(min), Some(max)) => compare(min, max) != Some(Ordering::Greater),
            _ => true,
        }
    }

    /// What was expected, if `value` fails a check that looks at it alone.
    pub fn objection(&self, value: &Scalar<'_>) -> Option<String> {
        if let Some(min) = &self.min
            && compare(value, min) == Some(Ordering::Less)
        {
            return Some(format!("at least {min}"));
        }
        if let Some(max) = &self.max
            && compare(value, max) == Some(Ordering::Greater)
        {
            return Some(format!("at most {max}"));
        }
        if let (Some((pattern, regex)), Scalar::String(text)) = (&self.pattern, value)
            && !regex.is_match(text)
        {
            return Some(format!("a match for the pattern {pattern}"));
        }
        None
    }
}

/// `None` unless both are numbers.
fn compare(value: &Scalar<'_>, bound: &Scalar<'_>) -> Option<Ordering> {
    let float_bound = match bound {
        Scalar::Int(bound) => *bound as f64,
        Scalar::Float(bound) => bound.stored(),
        _ => return None,
    };
    match (value, bound) {
        (Scalar::Int(value), Scalar::Int(bound)) => Some(value.cmp(bound)),
        (Scalar::Int(value), _) => (*value as f64).partial_cmp(&float_bound),
        // The bound is rounded as the value is, so that `max = 0.1` admits an `f32` of 0.1.
        (Scalar::Float(value), _) => value
            .stored()
            .partial_cmp(&value.rounded_alike(float_bound)),
        _ => None,
    }
}
