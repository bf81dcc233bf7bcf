//! Quantities such as `2 kg` and `1 h 30 min`.

use std::cmp::Reverse;

use super::decimal::Decimal;
use super::number::{Mark, Number, Refusal};
use crate::node::{Node, Raw};

/// Each unit's name, and how many of the field's own unit it is.
#[derive(Clone)]
pub(crate) struct Units(Vec<(Box<str>, Decimal)>);

impl Units {
    /// Reads the setting.
    pub fn new(node: &Node) -> Option<Self> {
        let Raw::Object(members) = &node.raw else {
            return None;
        };
        let units = members.iter().map(|unit| {
            let size = Number::from_literal(unit.value.text().filter(|_| unit.value.is_number())?)
                .ok()?
                .to_decimal()?;
            unit.name
                .starts_with(|first| !is_in_number(first))
                .then(|| (unit.name.clone(), size))
        });
        units
            .collect::<Option<_>>()
            .map(Self)
            .filter(|units| !units.0.is_empty())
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
        let (mut rest, mut parts, mut mark) = (text.trim(), Vec::new(), Mark::None);
        while !rest.is_empty() {
            let (amount, after) = rest.split_at(
                rest.find(|it| !is_in_number(it))
                    .ok_or(Refusal::NotANumber)?,
            );
            let units = self.0.iter().filter(|(name, _)| after.starts_with(&**name));
            let (name, size) = units
                .min_by_key(|(name, _)| Reverse(name.len()))
                .ok_or(Refusal::NotANumber)?;
            let amount = Number::from_cell(amount, decimal)?;
            mark = if amount.mark == Mark::None {
                mark
            } else {
                amount.mark
            };
            parts.push(amount.to_decimal().and_then(|amount| amount.times(*size)));
            rest = &after[name.len()..];
        }
        // In `-1 h 30 min`, the sign could be for the hour or for the whole.
        let is_clear = parts.len() == 1 || !text.contains(['-', '−', '－']);
        let total = parts
            .into_iter()
            .reduce(|total, part| total?.plus(part?))
            .flatten()
            .filter(|_| is_clear);
        total
            .map(|total| Number::from_decimal(total, mark))
            .ok_or(Refusal::NotANumber)
    }
}

fn is_in_number(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '0'..='9' | '＋'..='９' | '+' | '-' | '−' | '.' | ',' | '\'' | '’')
}
