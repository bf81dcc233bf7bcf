//! The model: what the manual says a query means, worked out one record at a time.

use std::cmp::Ordering;

use icu_collator::{Collator, CollatorBorrowed};
use lorepack_format::fold::{Markup, fold};
use lorepack_writer::{Type, Value};
use serde_json::{Value as Json, json};

use crate::filters::{Filter, Request};
use crate::games::{Game, LANGUAGES, Ty, VARIANTS, parts};

pub struct Scan<'g> {
    pub game: &'g Game,
    language: usize,
    collator: CollatorBorrowed<'static>,
    markup: Markup,
}

/// A value, with as much of its type as is needed to go on from it.
#[derive(Clone, Copy)]
enum At<'g> {
    Null,
    Value(&'g Ty, &'g Value),
    Record(usize, usize),
}

pub fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Int(a), Value::Float(b)) => (*a as f64).total_cmp(b),
        (Value::Float(a), Value::Float(b)) => a.total_cmp(b),
        (Value::String(a), Value::String(b)) => a.cmp(b),
        (Value::List(a), Value::List(b)) => a
            .iter()
            .zip(b)
            .fold(Ordering::Equal, |it, (a, b)| it.then(compare(a, b))),
        _ => panic!("{a} and {b} do not compare"),
    }
}

impl<'g> Scan<'g> {
    pub fn new(game: &'g Game, language: usize) -> Self {
        let locale: icu_locale_core::Locale = LANGUAGES[language].parse().unwrap();
        let collator = Collator::try_new(locale.into(), Default::default()).unwrap();
        Self {
            game,
            language,
            collator,
            markup: Markup::default(),
        }
    }

    fn text<'v>(&self, value: &'v Value) -> Option<&'v str> {
        let Value::Text(texts) = value else {
            return None;
        };
        texts[..=self.language]
            .iter()
            .rev()
            .map(|(_, text)| text.as_str())
            .find(|text| !text.is_empty())
    }

    fn at(&self, ty: &'g Ty, value: &'g Value) -> At<'g> {
        match (ty, value) {
            (_, Value::Null) => At::Null,
            (_, Value::Text(_)) if self.text(value).is_none() => At::Null,
            (Ty::Optional(inner), _) => self.at(inner, value),
            (Ty::Ref(table) | Ty::Backref(table, _), Value::Int(row)) => {
                At::Record(*table, *row as usize)
            }
            _ => At::Value(ty, value),
        }
    }

    fn elements(&self, at: At<'g>) -> Option<Vec<At<'g>>> {
        let (element, list) = match at {
            At::Value(Ty::List(element), list) => (&**element, list),
            At::Value(backref @ Ty::Backref(..), list) => (backref, list),
            _ => return None,
        };
        Some(
            parts(list)
                .iter()
                .map(|value| self.at(element, value))
                .collect(),
        )
    }

    fn flatten(&self, at: At<'g>) -> Vec<At<'g>> {
        self.elements(at).map_or_else(
            || vec![at],
            |all| all.into_iter().flat_map(|it| self.flatten(it)).collect(),
        )
    }

    fn fields(&self, at: At<'g>) -> Vec<(&'g str, At<'g>)> {
        let (fields, value) = match at {
            At::Value(Ty::Struct(fields), value) => (fields, value),
            At::Record(table, row) => (
                &self.game.tables[table].fields,
                &self.game.tables[table].rows[row],
            ),
            _ => return Vec::new(),
        };
        fields
            .iter()
            .zip(parts(value))
            .map(|((name, ty), value)| (name.as_str(), self.at(ty, value)))
            .collect()
    }

    fn field(&self, at: At<'g>, name: &str) -> At<'g> {
        self.fields(at)
            .into_iter()
            .find(|(it, _)| *it == name)
            .map_or(At::Null, |(_, value)| value)
    }

    /// Every value on a path, with lists opened.
    fn values(&self, from: At<'g>, path: &[String]) -> Vec<At<'g>> {
        path.iter().fold(vec![from], |all, name| {
            all.into_iter()
                .flat_map(|it| self.flatten(self.field(it, name)))
                .collect()
        })
    }

    /// What a value compares as. Enums are their numbers.
    fn comparable(&self, at: At<'g>) -> Value {
        match at {
            At::Null => Value::Null,
            At::Record(table, row) if self.game.tables[table].key_len == 0 => {
                Value::Int(row as i128)
            }
            At::Record(..) => self.comparable(self.fields(at)[0].1),
            At::Value(_, value) => self.text(value).map_or_else(|| value.clone(), Value::from),
        }
    }

    fn passes(&self, at: At<'g>, operator: &str, operand: &Value) -> bool {
        match (self.comparable(at), operand) {
            (value, Value::Null) => value == Value::Null,
            (Value::Null, _) => false,
            (Value::String(written), Value::String(typed))
                if matches!(operator, "~" | "starts") =>
            {
                let is_text = matches!(at, At::Value(Ty::Scalar(Type::Text), _));
                let (haystack, needle) = match fold(typed) {
                    needle if needle.is_empty() => (written, typed.clone()),
                    needle => (
                        if is_text {
                            self.markup.fold(&written)
                        } else {
                            fold(&written)
                        },
                        needle,
                    ),
                };
                if operator == "~" {
                    haystack.contains(&needle)
                } else {
                    haystack.starts_with(&needle)
                }
            }
            (number @ Value::Int(_), Value::String(name)) => {
                let operand = VARIANTS.iter().find(|(it, _)| it == name).unwrap().1.into();
                holds(compare(&number, &operand), operator)
            }
            (value, _) => holds(compare(&value, operand), operator),
        }
    }

    fn matches(&self, at: At<'g>, filter: &Filter) -> bool {
        match filter {
            Filter::And(terms) => terms.iter().all(|term| self.matches(at, term)),
            Filter::Or(terms) => terms.iter().any(|term| self.matches(at, term)),
            Filter::Not(inner) => !self.matches(at, inner),
            Filter::Any(path, inner) => self
                .values(at, path)
                .into_iter()
                .any(|it| !matches!(it, At::Null) && self.matches(it, inner)),
            Filter::Test(path, operator, operands) => {
                (self.values(at, path).into_iter()).any(|value| {
                    operands
                        .iter()
                        .any(|operand| self.passes(value, operator, operand))
                })
            }
        }
    }

    fn order(&self, a: At<'g>, b: At<'g>, is_descending: bool) -> Ordering {
        let rising = match (a, self.comparable(a), self.comparable(b)) {
            (_, a @ Value::Null, b) | (_, a, b @ Value::Null) => {
                return (a == Value::Null).cmp(&(b == Value::Null));
            }
            (At::Value(Ty::Scalar(Type::Text), _), Value::String(a), Value::String(b)) => {
                self.collator.compare(&a, &b)
            }
            (_, a, b) => compare(&a, &b),
        };
        if is_descending {
            rising.reverse()
        } else {
            rising
        }
    }

    /// All the rows that match, in order.
    pub fn answer(&self, table: usize, request: &Request) -> Vec<u32> {
        let is_match = |row: &usize| {
            request
                .filter
                .as_ref()
                .is_none_or(|it| self.matches(At::Record(table, *row), it))
        };
        let sort_values = |row| {
            request
                .order
                .iter()
                .map(|(path, _)| self.values(At::Record(table, row), path)[0])
                .collect()
        };
        let rows = (0..self.game.tables[table].rows.len()).filter(is_match);
        let mut rows: Vec<(u32, Vec<At>)> =
            rows.map(|row| (row as u32, sort_values(row))).collect();
        for (key, (_, is_descending)) in request.order.iter().enumerate().rev() {
            rows.sort_by(|a, b| self.order(a.1[key], b.1[key], *is_descending));
        }
        rows.into_iter().map(|(row, _)| row).collect()
    }

    /// The texts or strings on a path, each with whether it can have markup.
    pub fn texts(&self, table: usize, row: usize, path: &[String]) -> Vec<(String, bool)> {
        let text = |at| match self.comparable(at) {
            Value::String(text) => Some((text, matches!(at, At::Value(Ty::Scalar(Type::Text), _)))),
            _ => None,
        };
        self.values(At::Record(table, row), path)
            .into_iter()
            .filter_map(text)
            .collect()
    }

    /// How many of `rows` have each value on a path, in the order in which they are to be given.
    pub fn tally(&self, table: usize, rows: &[u32], path: &[String]) -> Vec<(Json, usize)> {
        let order = |a: &(At<'g>, u32), b: &(At<'g>, u32)| self.order(a.0, b.0, false);
        let values = |&row: &u32| {
            self.values(At::Record(table, row as usize), path)
                .into_iter()
                .map(move |it| (it, row))
        };
        let mut values: Vec<_> = rows.iter().flat_map(values).collect();
        values.sort_by(order);
        values.dedup_by(|a, b| a.1 == b.1 && order(a, b).is_eq());
        let mut counts: Vec<_> = values
            .chunk_by(|a, b| order(a, b).is_eq())
            .map(|it| (self.json(it[0].0), it.len()))
            .collect();
        counts.sort_by_key(|(value, count)| (value.is_null(), std::cmp::Reverse(*count)));
        counts
    }

    /// For each row of `target`, the rows of `source` whose path leads to it.
    pub fn backrefs(&self, source: usize, path: &[String], target: usize) -> Vec<Value> {
        let mut sources = vec![Vec::new(); self.game.tables[target].rows.len()];
        for row in 0..self.game.tables[source].rows.len() {
            for value in self.values(At::Record(source, row), path) {
                if let At::Record(_, target) = value {
                    sources[target].push(Value::Int(row as i128));
                    sources[target].dedup();
                }
            }
        }
        sources.into_iter().map(Value::List).collect()
    }

    fn json(&self, at: At<'g>) -> Json {
        let scalar = |value: &Value| match value {
            Value::Bool(value) => json!(value),
            Value::Int(value) => json!(value),
            Value::Float(value) => json!(value),
            Value::String(value) => json!(value),
            text => json!(self.text(text)),
        };
        match (at, self.elements(at)) {
            (_, Some(elements)) => elements
                .into_iter()
                .map(|element| self.json(element))
                .collect(),
            (At::Null, _) => Json::Null,
            (At::Record(table, row), _) => scalar(&self.game.key(table, row)[0]),
            (At::Value(Ty::Struct(_), _), _) => self.object(at),
            (At::Value(ty, value), _) => scalar(&self.game.written(ty, value)),
        }
    }

    fn object(&self, at: At<'g>) -> Json {
        self.fields(at)
            .into_iter()
            .map(|(name, value)| (name, self.json(value)))
            .collect()
    }

    pub fn record_json(&self, table: usize, row: usize) -> Json {
        self.object(At::Record(table, row))
    }

    pub fn selection_json(&self, table: usize, row: usize, path: &[String]) -> Json {
        let mut at = At::Record(table, row);
        for name in path {
            if self.elements(at).is_some() {
                return self
                    .values(At::Record(table, row), path)
                    .into_iter()
                    .map(|it| self.json(it))
                    .collect();
            }
            at = self.field(at, name);
        }
        self.json(at)
    }
}

fn holds(ordering: Ordering, operator: &str) -> bool {
    operator.contains(match ordering {
        Ordering::Less => '<',
        Ordering::Equal => '=',
        Ordering::Greater => '>',
    })
}
