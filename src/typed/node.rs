//! The tree of fields through which generated code reads by position.

use lorepack_format::blocks::Slot;
use lorepack_format::ordinal;

use crate::{Field, Pack, Result};

/// A field that was bound to a contract. Its children are in the contract's order.
pub struct Node {
    pub(super) field: Field,
    /// A copy of the field's slot, which saves following a pointer at each read.
    pub(super) slot: Slot,
    /// A struct's members, a list's element, a map's entry, or a union's tag and then its variants.
    pub(super) children: Box<[Node]>,
    /// For an enum, the ordinal of each value that the contract knows, with the value's position in
    /// the contract. It is sorted by ordinal.
    pub(super) choices: Box<[(u64, usize)]>,
}

impl Node {
    pub(super) fn new(field: &Field, children: impl Into<Box<[Self]>>) -> Self {
        Self {
            field: field.clone(),
            slot: *field.slot(),
            children: children.into(),
            choices: Box::default(),
        }
    }

    /// Its field, borrowed from the `pack` that it was bound to.
    pub fn field<'p>(&self, pack: &'p Pack) -> Result<&'p Field> {
        self.field.within(pack)
    }

    /// The nodes of the fields within it.
    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// For an enum, the numbers that the pack has for the contract's values, in the contract's
    /// order.
    pub fn numbers(&self) -> Vec<i64> {
        let mut numbers = vec![0; self.choices.len()];
        for &(value_ordinal, position) in &self.choices {
            numbers[position] = ordinal::to_i64(value_ordinal);
        }
        numbers
    }
}
