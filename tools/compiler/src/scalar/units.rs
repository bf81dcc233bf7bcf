//! Quantities such as `2 kg` and `1 h 30 min`.

use std::cmp::Reverse;

use super::decimal::Decimal;
use super::number::{Mark, Number, Refusal};
use crate::node::{Node, Raw};

/// Each unit's name, and how many of the field's own unit it is.
#[derive(Clone)]
pub(crate) struct Units(Vec<(Box<str>, Decimal)>);

impl Units {
    /// Reads the setting `units`. `None` unless it is an object of one or more names and numbers.
    pub fn new(node: &Node) -> Option<Self> {
        let Raw::Object(members) = &node.raw else {
            return None;
        };
        let mut units = Vec::new();
        for unit in members {
            if !unit.value.is_number() || !unit.name.starts_with(|first| !is_in_number(first)) {
                return None;
            }
            let size = Number::from_literal(unit.value.text()?).ok()?;
            units.push((unit.name.as_str().into(), size.to_decimal()?));
        }
        if units.is_empty() {
            return None;
        }
        Some(Self(units))
    }

    pub(crate) fn names(&self) -> String {
        self.0
            .iter()
            .map(|(name, _)| &**name)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Reads one or more numbers, each followed by a unit, and adds them up.
    pub(crate) fn read(&self, text: &str, decimal: Option<char>) -> Result<Number, Refusal> {
        let mut rest = text.trim();
        let mut parts = Vec::new();
        let mut mark = Mark::None;
        while !rest.is_empty() {
            let amount_len = rest
                .find(|character| !is_in_number(character))
                .ok_or(Refusal::NotANumber)?;
            let (amount, after) = rest.split_at(amount_len);
            // The longest name wins, so that `min` is not read as `m`.
            let units = self.0.iter().filter(|(name, _)| after.starts_with(&**name));
            let (name, size) = units
                .min_by_key(|(name, _)| Reverse(name.len()))
                .ok_or(Refusal::NotANumber)?;
            let amount = Number::from_cell(amount, decimal)?;
            if amount.mark != Mark::None {
                mark = amount.mark;
            }
            parts.push(amount.to_decimal().and_then(|amount| amount.times(*size)));
            rest = &after[name.len()..];
        }
        // In `-1 h 30 min`, the sign could be for the hour or for the whole.
        if parts.len() > 1 && text.contains(['-', '−', '－']) {
            return Err(Refusal::NotANumber);
        }
        let total = parts.into_iter().reduce(|total, part| total?.plus(part?));
        match total.flatten() {
            Some(total) => Ok(Number::from_decimal(total, mark)),
            None => Err(Refusal::NotANumber),
        }
    }
}

fn is_in_number(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '0'..='9' | '＋'..='９' | '+' | '-' | '−' | '.' | ',' | '\'' | '’')
}
