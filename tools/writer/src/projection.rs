//! From a table's nodes to those of a part of it.

use std::collections::HashMap;

use lorepack_format::{Kind, NodeDef, ordinal};

use crate::cell::Cell;

/// Where each field of a part lies in the whole.
pub(crate) struct Projection<'a> {
    pub whole: &'a NodeDef,
    /// Its position among its siblings in the whole.
    pub from: usize,
    /// Its position among them in the part.
    to: usize,
    /// The number of its children in the part.
    width: usize,
    /// For each of a union's variants, its tag and its fields, by name. A struct has one variant, and so has a list.
    pub variants: Vec<Vec<Projection<'a>>>,
}

impl<'a> Projection<'a> {
    pub fn new(whole: &'a NodeDef, part: &NodeDef) -> Self {
        let pair_up = |(in_whole, in_part): (Vec<usize>, Vec<usize>)| {
            let positions: HashMap<_, _> = in_whole
                .into_iter()
                .map(|it| (&whole.children[it].name, it))
                .collect();
            let project = |to: usize| {
                let from = positions[&part.children[to].name];
                Self {
                    from,
                    to,
                    ..Self::new(&whole.children[from], &part.children[to])
                }
            };
            let mut fields: Vec<Self> = in_part.into_iter().map(project).collect();
            fields.sort_unstable_by_key(|field| &field.whole.name);
            fields
        };
        let variants = children_by_variant(whole)
            .into_iter()
            .zip(children_by_variant(part))
            .map(pair_up)
            .collect();
        Self {
            whole,
            from: 0,
            to: 0,
            width: part.children.len(),
            variants,
        }
    }

    /// The fields that a struct or a union's `value` has.
    pub fn fields_of(&self, value: &Cell) -> &[Self] {
        let tag = matches!(self.whole.kind, Kind::Union { .. })
            .then(|| value.field(0).ordinal())
            .flatten();
        &self.variants[tag.map_or(0, ordinal::to_i64) as usize]
    }

    /// For a list only.
    pub fn element(&self) -> &Self {
        &self.variants[0][0]
    }

    /// Turns a value of the whole into one of the part.
    pub fn apply(&self, value: &mut Cell) {
        if let Kind::List { .. } = self.whole.kind {
            value
                .parts_mut()
                .iter_mut()
                .for_each(|element| self.element().apply(element));
        } else if let Cell::Parts(_) = value {
            let mut kept = vec![Cell::Null; self.width];
            for field in self.fields_of(value) {
                std::mem::swap(&mut kept[field.to], &mut value.parts_mut()[field.from]);
                field.apply(&mut kept[field.to]);
            }
            *value = Cell::Parts(kept.into());
        }
    }
}

fn children_by_variant(node: &NodeDef) -> Vec<Vec<usize>> {
    match &node.kind {
        Kind::Union { variants } => variants
            .iter()
            .map(|it| {
                [0].iter()
                    .chain(&it.fields)
                    .map(|&field| field.into())
                    .collect()
            })
            .collect(),
        _ => vec![(0..node.children.len()).collect()],
    }
}
