//! Measures how many nodes a type expands to and how deeply they nest, and finds recursive types.
//!
//! This is a memoized depth-first search. Each named type is measured once, so the cost is linear
//! in the size of the schema even where the expansion is exponential. A type is marked while it is
//! being measured, and reaching a marked type means that it contains itself.
//!
//! ```text
//! struct point { x: u8, y: u8 }               3 nodes, depth 1
//! struct line { from: point, to: point }      7 nodes, depth 2
//! struct tree { children: list<tree> }        recursive
//! ```

use std::collections::HashMap;

use lorepack_format::MAX_DEPTH;

use super::{Field, Schema, Subject, Type, Union};

/// The size of a type's tree of nodes, once the structs and unions in it are expanded.
#[derive(Clone, Copy)]
pub(super) struct TypeSize {
    pub nodes: usize,
    /// The number of levels below the tree's root.
    pub depth: usize,
}

impl TypeSize {
    const LEAF: Self = Self { nodes: 1, depth: 0 };

    fn with_child(self, child: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(child.nodes),
            depth: self.depth.max(child.depth + 1),
        }
    }
}

enum Measurement {
    InProgress,
    Done(TypeSize),
}

/// Measures types. In each method, `level` is the number of levels above the thing measured.
pub(super) struct TypeMeasurer<'s> {
    schema: &'s Schema,
    by_name: HashMap<String, Measurement>,
    /// The types that were found to contain themselves.
    pub recursive_types: Vec<Subject>,
}

impl<'s> TypeMeasurer<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        Self {
            schema,
            by_name: HashMap::new(),
            recursive_types: Vec::new(),
        }
    }

    /// Measures the table or struct that has these fields.
    pub fn measure_fields(&mut self, fields: &[Field], level: usize) -> TypeSize {
        let mut size = TypeSize::LEAF;
        for field in fields {
            size = size.with_child(self.measure_type(&field.ty, level + 1));
        }
        size
    }

    /// Measures a struct or a union. Any other name counts as one node.
    pub fn measure_named(&mut self, name: &str, level: usize) -> TypeSize {
        let schema = self.schema;
        let size = match self.by_name.get(name) {
            Some(Measurement::Done(size)) => return *size,
            Some(Measurement::InProgress) => {
                let subject = match schema.find_union(name) {
                    Some(_) => Subject::Union(name.to_owned()),
                    None => Subject::Struct(name.to_owned()),
                };
                self.recursive_types.push(subject);
                TypeSize::LEAF
            }
            None => {
                self.by_name
                    .insert(name.to_owned(), Measurement::InProgress);
                if let Some(structure) = schema.find_struct(name) {
                    self.measure_fields(&structure.fields, level)
                } else if let Some(union) = schema.find_union(name) {
                    self.measure_union(union, level)
                } else {
                    TypeSize::LEAF
                }
            }
        };
        self.by_name
            .insert(name.to_owned(), Measurement::Done(size));
        size
    }

    fn measure_type(&mut self, ty: &Type, level: usize) -> TypeSize {
        // The type is already too deep. Stop here, so that a long chain cannot overflow the stack.
        if level > MAX_DEPTH {
            return TypeSize {
                nodes: 1,
                depth: MAX_DEPTH,
            };
        }
        match ty.required() {
            Type::List(element) => TypeSize::LEAF.with_child(self.measure_type(element, level + 1)),
            Type::Map(_, value) => {
                let key_size = TypeSize::LEAF;
                let value_size = self.measure_type(value, level + 2);
                let entry_size = TypeSize::LEAF.with_child(key_size).with_child(value_size);
                TypeSize::LEAF.with_child(entry_size)
            }
            Type::Named(name) => self.measure_named(name, level),
            _ => TypeSize::LEAF,
        }
    }

    /// A field that variants share counts once for each variant, since it is checked that often.
    fn measure_union(&mut self, union: &Union, level: usize) -> TypeSize {
        let tag_size = TypeSize::LEAF;
        let mut size = TypeSize::LEAF.with_child(tag_size);
        for (_, struct_name) in &union.variants {
            let variant_size = match self.schema.find_struct(struct_name) {
                Some(_) => self.measure_named(struct_name, level),
                None => TypeSize::LEAF,
            };
            size.nodes = size.nodes.saturating_add(variant_size.nodes);
            size.depth = size.depth.max(variant_size.depth);
        }
        size
    }
}
