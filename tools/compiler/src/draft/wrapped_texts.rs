//! Finds the texts in a field whose values are strings, or objects such as `{ "str": "wolf" }` that
//! wrap one.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::vocabulary::is_comment_name;
use crate::node::{Node, Raw};
use crate::scalar::KeyValue;

/// What the context of a text is called in an object that wraps it.
const CONTEXT_NAMES: [&str; 3] = ["ctxt", "context", "msgctxt"];

pub(super) struct Wrapped {
    /// The paths to try in turn.
    pub paths: Vec<String>,
    pub context: Option<String>,
    pub values: HashSet<KeyValue>,
}

impl Wrapped {
    /// For the `values` at `path`. Each object gives the string in its commonest member.
    pub fn of(values: Vec<&Node>, path: &str) -> Option<Self> {
        let mut counts = HashMap::<&str, usize>::default();
        for member in values.iter().flat_map(|value| value.members()) {
            if matches!(member.value.raw, Raw::String(_)) && !is_comment_name(&member.name) {
                *counts.entry(&member.name).or_default() += 1;
            }
        }
        let context = CONTEXT_NAMES
            .into_iter()
            .find(|name| counts.remove(name).is_some());
        let mut names: Vec<&str> = counts.keys().copied().collect();
        names.sort_unstable_by_key(|name| (Reverse(counts[name]), name.len(), *name));

        let mut is_needed = vec![false; names.len()];
        let mut has_bare_string = false;
        let mut texts = HashSet::default();
        for value in values {
            let text = if let Raw::String(text) = &value.raw {
                has_bare_string = true;
                text
            } else {
                let has = |name: &&str| value.find(name).value().is_some();
                let position = names.iter().position(has)?;
                is_needed[position] = true;
                value.find(names[position]).value()?.text()?
            };
            texts.insert(KeyValue::String(text.into()));
        }
        let needed = names
            .iter()
            .zip(is_needed)
            .filter(|(_, is_needed)| *is_needed);
        let mut paths: Vec<String> = needed.map(|(name, _)| format!("{path}.{name}")).collect();
        if has_bare_string {
            paths.push(path.to_owned());
        }
        Some(Self {
            paths,
            context: context.map(|name| format!("{path}.{name}")),
            values: texts,
        })
    }
}
