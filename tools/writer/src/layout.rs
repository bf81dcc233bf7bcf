//! A checked schema, written out as the format's trees of nodes.

use std::collections::HashSet;

use lorepack_format::blocks::{Slot, TableDef};
use lorepack_format::{IntType, Kind, NodeDef};

use crate::schema::entry_fields;
use crate::{Enum, Field, Schema, Table, Type, Union};

/// A table's definition, with its slots still to be chosen.
pub(crate) struct TableLayout {
    pub name: String,
    pub def: TableDef,
    /// The numbers of the nodes that get no search blocks.
    pub unindexed: HashSet<u16>,
    /// The fields that only hold a record's position in its source, by their place among the root's children.
    pub position_fields: Vec<usize>,
}

impl TableLayout {
    /// Whether a record's key changes when the records are put in another order.
    pub fn is_positional(&self) -> bool {
        self.def.key.is_empty()
            || self
                .key_positions()
                .any(|field| self.position_fields.contains(&field))
    }

    pub fn key_positions(&self) -> impl Iterator<Item = usize> + Clone {
        self.def.key.iter().map(|&position| position.into())
    }
}

/// The kind in which values of `kind` are given: itself, or for a ref that of the key it leads to.
pub(crate) fn written_kind<'a>(tables: &'a [TableLayout], kind: &'a Kind) -> &'a Kind {
    let Kind::Ref { table } = kind else {
        return kind;
    };
    let target = &tables[usize::from(*table)];
    match target.key_positions().next() {
        Some(key) => written_kind(tables, &target.def.root.children[key].kind),
        None => &Kind::Int(IntType::U32),
    }
}

/// `schema` must have no problems.
pub(crate) fn lay_out(schema: &Schema) -> Vec<TableLayout> {
    let mut expander = Expander {
        schema,
        next_node: 0,
        next_column: 0,
        unindexed: HashSet::new(),
    };
    schema
        .tables
        .iter()
        .map(|table| expander.table(table))
        .collect()
}

struct Expander<'s> {
    schema: &'s Schema,
    next_node: u16,
    next_column: u32,
    unindexed: HashSet<u16>,
}

impl Expander<'_> {
    fn table(&mut self, table: &Table) -> TableLayout {
        self.next_node = 0;
        let root = self.structure(&table.name, &table.fields, true);

        let position = |name: &String| table.fields.iter().position(|field| field.name == *name);
        let key = table
            .key
            .iter()
            .filter_map(position)
            .map(|position| position as u16)
            .collect();
        let own_texts = table
            .fields
            .iter()
            .filter(|field| *field.ty.innermost() == Type::Text);
        let search = table
            .search
            .clone()
            .unwrap_or_else(|| own_texts.map(|field| field.name.clone()).collect());
        let unindexed = std::mem::take(&mut self.unindexed);
        let position_fields = (0..table.fields.len())
            .filter(|&field| table.fields[field].is_position)
            .collect();
        TableLayout {
            name: table.name.clone(),
            def: TableDef { key, search, root },
            unindexed,
            position_fields,
        }
    }

    fn fields(&mut self, fields: &[Field], indexed: bool) -> Vec<NodeDef> {
        let expand = |field: &Field| {
            let mut node = NodeDef {
                name: field.name.clone(),
                ..self.node(&field.ty, indexed && field.indexed)
            };
            if let Kind::List { backref, .. } = &mut node.kind {
                backref.clone_from(&field.backref);
            }
            node
        };
        fields.iter().map(expand).collect()
    }

    fn node(&mut self, ty: &Type, indexed: bool) -> NodeDef {
        let schema = self.schema;
        match ty {
            Type::Bool => self.blank(Kind::Bool, "", indexed),
            Type::Int(int) => self.blank(Kind::Int(*int), "", indexed),
            Type::F32 => self.blank(Kind::F32, "", indexed),
            Type::F64 => self.blank(Kind::F64, "", indexed),
            Type::String => self.blank(Kind::String, "", indexed),
            Type::Text => {
                self.next_column += 1;
                self.blank(
                    Kind::Text {
                        column: self.next_column - 1,
                    },
                    "",
                    indexed,
                )
            }
            Type::Ref(name) => {
                let table = schema.table_position(name).expect("refs were checked") as u16;
                self.blank(Kind::Ref { table }, name, indexed)
            }
            Type::Json => self.blank(Kind::Json, "", false),
            Type::Named(name) => match (schema.find_struct(name), schema.find_union(name)) {
                (Some(structure), _) => self.structure(name, &structure.fields, indexed),
                (_, Some(union)) => self.union(union, indexed),
                _ => self.enumeration(
                    schema
                        .find_enum(name)
                        .expect("type names were checked")
                        .clone(),
                    indexed,
                ),
            },
            Type::List(element) => {
                let node = self.blank(
                    Kind::List {
                        backref: None,
                        is_map: false,
                    },
                    "",
                    indexed,
                );
                NodeDef {
                    children: vec![self.node(element, indexed)],
                    ..node
                }
            }
            Type::Map(key, value) => {
                let node = self.blank(
                    Kind::List {
                        backref: None,
                        is_map: true,
                    },
                    "",
                    indexed,
                );
                NodeDef {
                    children: vec![self.structure("", &entry_fields(key, value), indexed)],
                    ..node
                }
            }
            Type::Optional(inner) => NodeDef {
                optional: true,
                ..self.node(inner, indexed)
            },
        }
    }

    fn structure(&mut self, name: &str, fields: &[Field], indexed: bool) -> NodeDef {
        let node = self.blank(Kind::Struct, name, indexed);
        NodeDef {
            children: self.fields(fields, indexed),
            ..node
        }
    }

    fn union(&mut self, union: &Union, indexed: bool) -> NodeDef {
        let (fields, variants) = union.merge(self.schema);
        let node = self.blank(Kind::Union { variants }, &union.name, indexed);
        let tag = NodeDef {
            name: union.tag.clone(),
            ..self.enumeration(union.tags(), indexed)
        };
        NodeDef {
            children: [tag]
                .into_iter()
                .chain(self.fields(&fields, indexed))
                .collect(),
            ..node
        }
    }

    fn enumeration(&mut self, Enum { name, mut values }: Enum, indexed: bool) -> NodeDef {
        values.sort_by_key(|it| it.number);
        self.blank(Kind::Enum { values }, &name, indexed)
    }

    fn blank(&mut self, kind: Kind, type_name: &str, indexed: bool) -> NodeDef {
        let number = self.next_node;
        self.next_node += 1;
        if !indexed {
            self.unindexed.insert(number);
        }
        let (name, type_name) = (String::new(), type_name.to_owned());
        NodeDef {
            number,
            name,
            type_name,
            kind,
            optional: false,
            slot: Slot::default(),
            children: Vec::new(),
        }
    }
}
