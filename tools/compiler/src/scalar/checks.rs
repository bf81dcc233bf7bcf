//! `min`, `max`, `pattern` and `unique`.

use std::cmp::Ordering;

use lorepack_writer::Value;
use regex::Regex;

use super::number::Number;
use crate::node::{Node, Raw};

/// What a field's scalars must satisfy besides their type.
#[derive(Clone, Default)]
pub(crate) struct Checks {
    pub min: Option<Value>,
    pub max: Option<Value>,
    /// As written, and compiled.
    pub pattern: Option<(String, Regex)>,
    pub unique: bool,
}

impl Checks {
    /// Reads `min` or `max`.
    pub fn bound(node: &Node) -> Option<Value> {
        let Raw::Number(text) = &node.raw else {
            return None;
        };
        let number = Number::from_literal(text).ok()?;
        number
            .to_integer()
            .map(Value::Int)
            .or_else(|| number.to_float().map(Value::Float))
    }

    /// Whether any number lies between `min` and `max`.
    pub fn has_room(&self) -> bool {
        self.min
            .as_ref()
            .zip(self.max.as_ref())
            .is_none_or(|(min, max)| compare(min, max, false) != Some(Ordering::Greater))
    }

    /// What was expected, if `value` fails a check that looks at it alone.
    pub(crate) fn objection(&self, value: &Value, is_f32: bool) -> Option<String> {
        let is_beyond = |bound: &&Value, side| compare(value, bound, is_f32) == Some(side);
        let too_low = self
            .min
            .as_ref()
            .filter(|min| is_beyond(min, Ordering::Less));
        let too_high = self
            .max
            .as_ref()
            .filter(|max| is_beyond(max, Ordering::Greater));
        match (too_low, too_high, &self.pattern, value) {
            (Some(min), ..) => Some(format!("at least {min}")),
            (_, Some(max), ..) => Some(format!("at most {max}")),
            (.., Some((pattern, regex)), Value::String(text)) if !regex.is_match(text) => {
                Some(format!("a match for the pattern {pattern}"))
            }
            _ => None,
        }
    }
}

fn compare(value: &Value, bound: &Value, is_f32: bool) -> Option<Ordering> {
    // The bound is rounded as the value was, so that `max = 0.1` admits 0.1.
    let as_float = |number: &Value| match *number {
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    };
    let rounded = |number: f64| {
        if is_f32 {
            (number as f32).into()
        } else {
            number
        }
    };
    match (value, bound) {
        (Value::Int(value), Value::Int(bound)) => Some(value.cmp(bound)),
        _ => as_float(value)?.partial_cmp(&rounded(as_float(bound)?)),
    }
}

/// A scalar that can be hashed: part of a key, or a value that must be unique.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Number(i128),
    String(Box<str>),
}

impl Identity {
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Bool(value) => Self::Number((*value).into()),
            Value::Int(value) => Self::Number(*value),
            Value::Float(value) => Self::Number(lorepack_format::ordinal::from_f64(*value).into()),
            Value::String(value) => Self::String(value.as_str().into()),
            _ => return None,
        })
    }
}
