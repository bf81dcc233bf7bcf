//! The end of a table's definition, which says which texts hold the aliases of which others.

use std::collections::HashMap;

use crate::head::{HeadReader, HeadWriter};
use crate::{Kind, NodeDef, Result};

/// A text, and a text beside it that holds its aliases or its readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AliasPair {
    /// The number of the text's node.
    pub text: u16,
    /// The number of the node that holds the aliases.
    pub alias: u16,
}

/// Writes the pairs, which must be sorted. An empty list takes no bytes.
pub(super) fn encode(head: &mut HeadWriter, pairs: &[AliasPair]) {
    if pairs.is_empty() {
        return;
    }
    head.list(pairs, |head, pair| {
        head.number(pair.text);
        head.number(pair.alias);
    });
}

/// Reads the pairs of the table whose nodes are under `root`. Each pair that is returned names two
/// different texts of one struct or union, so the two have the same rows.
pub(super) fn decode(head: &mut HeadReader<'_>, root: &NodeDef) -> Result<Vec<AliasPair>> {
    if head.is_at_end() {
        return Ok(Vec::new());
    }
    let listed = head.list(|head| {
        let text = head.number()?;
        let alias = head.number()?;
        Ok(AliasPair { text, alias })
    })?;
    let is_ascending = listed.is_sorted_by(|a, b| a < b);
    head.ensure(is_ascending, "the aliases are not in order")?;

    let mut texts = TextNodes::default();
    texts.add_children(root);
    let mut pairs = Vec::new();
    for pair in listed {
        if texts.are_siblings(pair) {
            pairs.push(pair);
        } else {
            // The pair may lie within a type from a later release, whose children were skipped.
            head.ensure(texts.has_unknown_node, "an alias is not beside its text")?;
        }
    }
    Ok(pairs)
}

/// Where the texts of a table are.
#[derive(Default)]
struct TextNodes {
    /// The number of each text's parent, by the number of the text.
    parents: HashMap<u16, u16>,
    has_unknown_node: bool,
}

impl TextNodes {
    fn add_children(&mut self, parent: &NodeDef) {
        for child in &parent.children {
            match child.kind {
                Kind::Text { .. } => {
                    self.parents.insert(child.number, parent.number);
                }
                Kind::Unknown => self.has_unknown_node = true,
                _ => self.add_children(child),
            }
        }
    }

    fn are_siblings(&self, pair: AliasPair) -> bool {
        let Some(parent) = self.parents.get(&pair.text) else {
            return false;
        };
        pair.text != pair.alias && self.parents.get(&pair.alias) == Some(parent)
    }
}
