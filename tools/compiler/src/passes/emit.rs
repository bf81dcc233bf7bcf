//! The emit pass: turns a finished tree into the writer's value. Only here is a string copied, or
//! a number rounded to its type.
//!
//! A small source can stand for a huge pack, since every record that inherits a value or names a
//! text gets its own copy. So this pass also counts what it copies, and stops at a limit.

use lorepack_writer::{Language, Value};

use super::tree::{Text, Tree};
use crate::files::Place;
use crate::report::Report;
use crate::scalar::Scalar;

/// The values can be this many times as large as the sources.
const MAX_GROWTH: usize = 64;
/// They can be this large whatever the size of the sources.
const MIN_LIMIT: usize = 128 << 20;
/// What each value in a list or a map counts for, besides its text.
const ELEMENT_SIZE: usize = 16;

pub(super) struct Emitter<'a> {
    languages: &'a [Language],
    /// The size of all the values so far.
    size: usize,
    is_past_limit: bool,
}

impl<'a> Emitter<'a> {
    pub fn new(languages: &'a [Language]) -> Self {
        Self {
            languages,
            size: 0,
            is_past_limit: false,
        }
    }

    pub fn is_past_limit(&self) -> bool {
        self.is_past_limit
    }

    /// The record in the row at `place`. `None` if a field is invalid, or it is past the limit.
    pub fn record(
        &mut self,
        fields: Vec<Tree<'_>>,
        place: Place,
        report: &mut Report,
    ) -> Option<Value> {
        for field in &fields {
            self.size += size(field, 0);
        }
        let limit = report.files.bytes_read.saturating_mul(MAX_GROWTH);
        let limit = limit.max(MIN_LIMIT);
        if self.size > limit {
            let message = format!(
                "this is past the limit of {limit} bytes of text and lists, counting each use of a \
                 text and each inherited copy; keep a large value in one record, and refer to that"
            );
            report.error(place, message);
            self.is_past_limit = true;
            return None;
        }
        self.list(fields)
    }

    fn value(&self, tree: Tree<'_>) -> Option<Value> {
        match tree {
            Tree::Invalid => None,
            Tree::Null => Some(Value::Null),
            Tree::Leaf(leaf) => Some(leaf.value.into_value()),
            Tree::Text(text) => Some(self.text(&text)),
            Tree::List(children) | Tree::Struct(children) => self.list(children),
            Tree::Map(entries) => {
                let mut pairs = Vec::with_capacity(entries.len());
                for entry in entries {
                    let key = self.value(entry.key)?;
                    let value = self.value(entry.value)?;
                    pairs.push(Value::List(vec![key, value]));
                }
                Some(Value::List(pairs))
            }
        }
    }

    fn list(&self, trees: Vec<Tree<'_>>) -> Option<Value> {
        let mut values = Vec::with_capacity(trees.len());
        for tree in trees {
            values.push(self.value(tree)?);
        }
        Some(Value::List(values))
    }

    fn text(&self, text: &Text<'_>) -> Value {
        let mut translations = Vec::with_capacity(text.translations.iter().flatten().count());
        for (language, translation) in self.languages.iter().zip(&text.translations) {
            if let Some(node) = translation {
                translations.push((language.tag.clone(), node.cell_text().to_owned()));
            }
        }
        Value::Text(translations)
    }
}

/// What `tree` counts for against the limit, where each value counts `per_value` besides its text.
fn size(tree: &Tree<'_>, per_value: usize) -> usize {
    let within = match tree {
        Tree::Invalid | Tree::Null => 0,
        Tree::Leaf(leaf) => match &leaf.value {
            Scalar::String(string) => string.len(),
            _ => 0,
        },
        Tree::Text(text) => {
            let translations = text.translations.iter().flatten();
            translations.map(|node| node.cell_text().len()).sum()
        }
        Tree::Struct(fields) => fields.iter().map(|field| size(field, per_value)).sum(),
        Tree::List(elements) => elements
            .iter()
            .map(|element| size(element, ELEMENT_SIZE))
            .sum(),
        Tree::Map(entries) => entries
            .iter()
            .map(|entry| size(&entry.key, ELEMENT_SIZE) + size(&entry.value, ELEMENT_SIZE))
            .sum(),
    };
    per_value + within
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::files::View;
    use crate::node::Node;
    use crate::scalar::Float;

    #[test]
    fn an_f32_is_rounded_and_an_invalid_field_costs_the_record() {
        let mut report = Report::default();
        let place = report.files.start(Path::new("t.csv"), View::Bytes);
        let node = Node::cell(place, "0.7");
        let weight = || Tree::leaf(Scalar::Float(Float::new(0.7, true)), &node);
        let mut emitter = Emitter::new(&[]);

        let record = emitter.record(vec![weight(), Tree::Null], place, &mut report);
        assert_eq!(record, Some(Value::List(vec![0.7_f32.into(), Value::Null])));
        let fields = vec![weight(), Tree::List(vec![Tree::Invalid])];
        assert_eq!(emitter.record(fields, place, &mut report), None);
    }
}
