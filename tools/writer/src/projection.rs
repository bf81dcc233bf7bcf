//! Projects records onto a subset of their fields, such as the fields that one target gets.

use std::collections::HashMap;

use lorepack_format::{Kind, NodeDef, ordinal};

use crate::cell::Cell;
use crate::layout::variant_positions;

/// Maps a node of the full table to the same node in a table that has a subset of its fields.
pub(crate) struct Projection<'a> {
    /// The node in the full table.
    pub node: &'a NodeDef,
    /// The node's position among its siblings in the full table.
    pub full_position: usize,
    /// The node's position among its siblings in the subset.
    subset_position: usize,
    /// The number of children that the node has in the subset.
    subset_child_count: usize,
    /// The children that are kept, for each variant, sorted by name. Each variant of a union has
    /// the tag and its own fields. Any other node counts as having one variant.
    pub variants: Vec<Vec<Projection<'a>>>,
}

impl<'a> Projection<'a> {
    pub fn new(full: &'a NodeDef, subset: &NodeDef) -> Self {
        let full_variants = children_by_variant(full);
        let subset_variants = children_by_variant(subset);

        let mut variants = Vec::new();
        for (full_children, subset_children) in full_variants.into_iter().zip(subset_variants) {
            // A name is unique within one variant, but not across a union's variants.
            let mut position_by_name = HashMap::new();
            for position in full_children {
                position_by_name.insert(&full.children[position].name, position);
            }

            let mut fields = Vec::new();
            for subset_position in subset_children {
                let subset_child = &subset.children[subset_position];
                let full_position = position_by_name[&subset_child.name];
                let mut field = Self::new(&full.children[full_position], subset_child);
                field.full_position = full_position;
                field.subset_position = subset_position;
                fields.push(field);
            }
            fields.sort_unstable_by_key(|field| &field.node.name);
            variants.push(fields);
        }
        Self {
            node: full,
            full_position: 0,
            subset_position: 0,
            subset_child_count: subset.children.len(),
            variants,
        }
    }

    /// The fields that are kept of a struct, or of the variant that a union's `value` has.
    pub fn fields_of(&self, value: &Cell) -> &[Self] {
        if let Kind::Union { .. } = self.node.kind
            && let Some(tag) = value.field(0).ordinal()
        {
            return &self.variants[ordinal::to_i64(tag) as usize];
        }
        &self.variants[0]
    }

    /// The projection of a list's elements.
    pub fn element(&self) -> &Self {
        &self.variants[0][0]
    }

    /// Removes from `value` the fields that the subset lacks, at any depth.
    pub fn apply(&self, value: &mut Cell) {
        if let Kind::List { .. } = self.node.kind {
            for element in value.children_mut() {
                self.element().apply(element);
            }
        } else if let Cell::Children(_) = value {
            let mut kept = vec![Cell::Null; self.subset_child_count];
            for field in self.fields_of(value) {
                let original = &mut value.children_mut()[field.full_position];
                let mut child = std::mem::replace(original, Cell::Null);
                field.apply(&mut child);
                kept[field.subset_position] = child;
            }
            *value = Cell::Children(kept.into());
        }
    }
}

/// For each variant of `node`, the positions of the children that the variant has.
fn children_by_variant(node: &NodeDef) -> Vec<Vec<usize>> {
    let Kind::Union { variants } = &node.kind else {
        return vec![(0..node.children.len()).collect()];
    };
    let mut children = Vec::new();
    for variant in variants {
        children.push(variant_positions(variant).collect());
    }
    children
}
