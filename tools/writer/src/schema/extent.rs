//! How large types are once the structs and unions in them are written out.

use std::collections::HashMap;

use lorepack_format::MAX_DEPTH;

use super::{Field, Schema, Subject, Type, Union};

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub nodes: usize,
    pub depth: usize,
}

impl Extent {
    const LEAF: Self = Self { nodes: 1, depth: 0 };

    fn with_child(self, child: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(child.nodes),
            depth: self.depth.max(child.depth + 1),
        }
    }
}

pub(super) struct Ruler<'s> {
    schema: &'s Schema,
    /// By type. `None` while that type is being measured, which is how a cycle shows.
    extents: HashMap<String, Option<Extent>>,
    /// The types that contain themselves.
    pub recursive: Vec<Subject>,
}

impl<'s> Ruler<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        Self {
            schema,
            extents: HashMap::new(),
            recursive: Vec::new(),
        }
    }

    /// `above` is the number of levels that lie above them.
    pub fn fields(&mut self, fields: &[Field], above: usize) -> Extent {
        fields.iter().fold(Extent::LEAF, |total, field| {
            total.with_child(self.measure(&field.ty, above + 1))
        })
    }

    fn measure(&mut self, ty: &Type, above: usize) -> Extent {
        match ty.required() {
            _ if above > MAX_DEPTH => Extent {
                nodes: 1,
                depth: MAX_DEPTH,
            },
            Type::List(element) => Extent::LEAF.with_child(self.measure(element, above + 1)),
            Type::Map(_, value) => {
                let entry = Extent::LEAF
                    .with_child(Extent::LEAF)
                    .with_child(self.measure(value, above + 2));
                Extent::LEAF.with_child(entry)
            }
            Type::Named(name) => self.named(name, above),
            _ => Extent::LEAF,
        }
    }

    /// Shared fields count once for each variant, since that is how often they are checked.
    fn variants(&mut self, union: &Union, above: usize) -> Extent {
        union.variants.iter().fold(
            Extent::LEAF.with_child(Extent::LEAF),
            |total, (_, structure)| {
                let variant = if self.schema.find_struct(structure).is_some() {
                    self.named(structure, above)
                } else {
                    Extent::LEAF
                };
                Extent {
                    nodes: total.nodes.saturating_add(variant.nodes),
                    depth: total.depth.max(variant.depth),
                }
            },
        )
    }

    pub fn named(&mut self, name: &str, above: usize) -> Extent {
        let (structure, union) = (self.schema.find_struct(name), self.schema.find_union(name));
        let extent = match self.extents.get(name) {
            Some(Some(extent)) => *extent,
            Some(None) => {
                let subject = if union.is_some() {
                    Subject::Union
                } else {
                    Subject::Struct
                };
                self.recursive.push(subject(name.to_owned()));
                Extent::LEAF
            }
            None => {
                self.extents.insert(name.to_owned(), None);
                match (structure, union) {
                    (Some(structure), _) => self.fields(&structure.fields, above),
                    (_, Some(union)) => self.variants(union, above),
                    _ => Extent::LEAF,
                }
            }
        };
        self.extents.insert(name.to_owned(), Some(extent));
        extent
    }
}
