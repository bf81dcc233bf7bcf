//! Expands a checked schema into the format's trees of nodes, one tree for each table.

use std::collections::HashSet;

use lorepack_format::blocks::{AliasPair, Slot, TableDef};
use lorepack_format::{IntType, Kind, NodeDef, Variant};

use crate::schema::{
    Enum, Field, PathStep, Schema, Table, Type, Union, map_entry_fields, resolve_path,
};

/// A table's definition, and what the encoders need to know about it besides.
pub(crate) struct TableLayout {
    pub name: String,
    /// The slots in it are placeholders. They are chosen when the rows are encoded.
    pub def: TableDef,
    /// The numbers of the nodes that get no indexes.
    pub unindexed: HashSet<u16>,
    /// The numbers of the nodes at which a search path of any table ends, and of their aliases.
    pub searched: HashSet<u16>,
    /// The numbers of the nodes at which the label of any table ends.
    pub labels: HashSet<u16>,
    /// The table's alias fields, at any depth.
    pub aliases: Vec<AliasLayout>,
    /// The fields that only hold a record's position in its source, as indexes into the root's
    /// children.
    pub position_fields: Vec<usize>,
}

/// An alias field, and the text that it stands for.
#[derive(Clone, Copy)]
pub(crate) struct AliasLayout {
    pub nodes: AliasPair,
    pub text_column: u32,
    pub alias_column: u32,
    pub is_reading: bool,
}

impl TableLayout {
    /// Whether the node with this number is an alias field.
    pub fn is_alias(&self, node: u16) -> bool {
        self.aliased_column(node).is_some()
    }

    /// If the node with this number is an alias field, the column of the text that it stands for.
    pub fn aliased_column(&self, node: u16) -> Option<u32> {
        let mut aliases = self.aliases.iter();
        let alias = aliases.find(|alias| alias.nodes.alias == node)?;
        Some(alias.text_column)
    }

    /// The column of the readings of the text whose node has this number, if it has one.
    pub fn reading_column(&self, node: u16) -> Option<u32> {
        let mut aliases = self.aliases.iter();
        let reading = aliases.find(|alias| alias.is_reading && alias.nodes.text == node)?;
        Some(reading.alias_column)
    }

    /// Notes that a search path ends at the node with this number, and so covers its aliases.
    fn mark_searched(&mut self, node: u16) {
        self.searched.insert(node);
        for alias in &self.aliases {
            if alias.nodes.text == node {
                self.searched.insert(alias.nodes.alias);
            }
        }
    }

    /// Whether a record's key changes when the records are put in another order.
    pub fn is_positional(&self) -> bool {
        let is_position_field = |field| self.position_fields.contains(&field);
        self.def.key.is_empty() || self.key_positions().any(is_position_field)
    }

    /// The fields of the key, as indexes into the root's children.
    pub fn key_positions(&self) -> impl Iterator<Item = usize> + Clone {
        self.def.key.iter().map(|&position| position.into())
    }
}

/// The kind in which a caller gives values of `kind`. A ref is given as the key of the record that
/// it refers to, and that key can be a ref in turn. Any other kind is given as itself.
pub(crate) fn input_kind<'a>(tables: &'a [TableLayout], kind: &'a Kind) -> &'a Kind {
    let Kind::Ref { table } = kind else {
        return kind;
    };
    let referenced = &tables[usize::from(*table)];
    match referenced.key_positions().next() {
        Some(key) => input_kind(tables, &referenced.def.root.children[key].kind),
        // A table without a key is keyed by position.
        None => &Kind::Int(IntType::U32),
    }
}

/// The positions among a union's children of its tag, which is first, and of a variant's fields.
pub(crate) fn variant_positions(variant: &Variant) -> impl Iterator<Item = usize> + Clone {
    let fields = variant.fields.iter().map(|&position| usize::from(position));
    std::iter::once(0).chain(fields)
}

/// Lays out every table. The schema must have no problems.
pub(crate) fn lay_out(schema: &Schema) -> Vec<TableLayout> {
    let mut expander = TypeExpander {
        schema,
        next_node: 0,
        next_text_column: 0,
        unindexed: HashSet::new(),
        aliases: Vec::new(),
    };
    let mut layouts = Vec::new();
    for table in &schema.tables {
        layouts.push(expander.expand_table(table));
    }
    for (start, table) in schema.tables.iter().enumerate() {
        let mut paths = Vec::new();
        for path in search_paths(table) {
            paths.push(resolve_path(schema, table, &path).expect("the schema was checked"));
        }
        for steps in &paths {
            let (end, node) = end_of_path(&layouts, start, steps);
            layouts[end].mark_searched(node);
        }
        if let Some(steps) = label_path(&paths) {
            let (end, node) = end_of_path(&layouts, start, steps);
            layouts[end].labels.insert(node);
        }
    }
    layouts
}

/// The search path that the reader's `Table::label` chooses: the first that does not end at a
/// number, unless it has a list or a map on it.
fn label_path(paths: &[Vec<PathStep>]) -> Option<&[PathStep]> {
    let is_number = |step: &PathStep| step.field.ty.innermost().is_number();
    let steps = paths
        .iter()
        .find(|steps| !steps.last().is_some_and(is_number))?;
    for step in steps {
        if let Type::List(_) | Type::Map(..) = step.field.ty.required() {
            return None;
        }
    }
    Some(steps)
}

/// The table and the number of the node that `steps` lead to from `table`, through lists and refs.
fn end_of_path(layouts: &[TableLayout], mut table: usize, steps: &[PathStep]) -> (usize, u16) {
    let mut node = &layouts[table].def.root;
    for step in steps {
        if let Kind::Ref { table: target } = node.kind {
            table = target.into();
            node = &layouts[table].def.root;
        }
        node = &node.children[step.position];
        while let Kind::List { .. } = node.kind {
            node = &node.children[0];
        }
    }
    (table, node.number)
}

/// Turns types into nodes. Nodes are numbered in preorder, so a parent is made before its children.
struct TypeExpander<'s> {
    schema: &'s Schema,
    /// Node numbers start again from 0 in each table.
    next_node: u16,
    /// Text columns are numbered across the whole pack.
    next_text_column: u32,
    /// The nodes of the current table that get no indexes.
    unindexed: HashSet<u16>,
    /// The alias fields of the current table.
    aliases: Vec<AliasLayout>,
}

impl TypeExpander<'_> {
    fn expand_table(&mut self, table: &Table) -> TableLayout {
        self.next_node = 0;
        let root = self.expand_struct(&table.name, &table.fields, true);

        let mut key = Vec::new();
        for name in &table.key {
            if let Some(position) = table.fields.iter().position(|field| field.name == *name) {
                key.push(position as u16);
            }
        }
        let mut position_fields = Vec::new();
        for (position, field) in table.fields.iter().enumerate() {
            if field.is_position {
                position_fields.push(position);
            }
        }
        let search = search_paths(table);
        let mut aliases = std::mem::take(&mut self.aliases);
        aliases.sort_by_key(|alias| alias.nodes);
        // The variants of a union can share a pair.
        aliases.dedup_by_key(|alias| alias.nodes);
        TableLayout {
            name: table.name.clone(),
            def: TableDef {
                key,
                search,
                root,
                aliases: aliases.iter().map(|alias| alias.nodes).collect(),
            },
            unindexed: std::mem::take(&mut self.unindexed),
            searched: HashSet::new(),
            labels: HashSet::new(),
            aliases,
            position_fields,
        }
    }

    fn expand_field(&mut self, field: &Field, parent_indexed: bool) -> NodeDef {
        let mut node = self.expand_type(&field.ty, parent_indexed && field.indexed);
        node.name = field.name.clone();
        if let Kind::List { backref, .. } = &mut node.kind {
            backref.clone_from(&field.backref);
        }
        node
    }

    fn expand_type(&mut self, ty: &Type, indexed: bool) -> NodeDef {
        match ty {
            Type::Bool => self.new_node(Kind::Bool, "", indexed),
            Type::Int(int) => self.new_node(Kind::Int(*int), "", indexed),
            Type::F32 => self.new_node(Kind::F32, "", indexed),
            Type::F64 => self.new_node(Kind::F64, "", indexed),
            Type::String => self.new_node(Kind::String, "", indexed),
            // JSON is stored, but never indexed.
            Type::Json => self.new_node(Kind::Json, "", false),
            Type::Text => {
                let column = self.next_text_column;
                self.next_text_column += 1;
                self.new_node(Kind::Text { column }, "", indexed)
            }
            Type::Ref(name) => {
                let table = self.schema.table_position(name).expect("refs were checked") as u16;
                self.new_node(Kind::Ref { table }, name, indexed)
            }
            Type::Named(name) => self.expand_named(name, indexed),
            Type::List(element) => {
                let kind = Kind::List {
                    backref: None,
                    is_map: false,
                };
                let mut list = self.new_node(kind, "", indexed);
                list.children.push(self.expand_type(element, indexed));
                list
            }
            Type::Map(key, value) => {
                let kind = Kind::List {
                    backref: None,
                    is_map: true,
                };
                let mut map = self.new_node(kind, "", indexed);
                let entry = self.expand_struct("", &map_entry_fields(key, value), indexed);
                map.children.push(entry);
                map
            }
            Type::Optional(inner) => {
                let mut node = self.expand_type(inner, indexed);
                node.optional = true;
                node
            }
        }
    }

    fn expand_named(&mut self, name: &str, indexed: bool) -> NodeDef {
        let schema = self.schema;
        if let Some(structure) = schema.find_struct(name) {
            self.expand_struct(name, &structure.fields, indexed)
        } else if let Some(union) = schema.find_union(name) {
            self.expand_union(union, indexed)
        } else {
            let enumeration = schema.find_enum(name).expect("type names were checked");
            self.expand_enum(enumeration, indexed)
        }
    }

    fn expand_struct(&mut self, name: &str, fields: &[Field], indexed: bool) -> NodeDef {
        let mut node = self.new_node(Kind::Struct, name, indexed);
        for field in fields {
            node.children.push(self.expand_field(field, indexed));
        }
        self.add_aliases(fields, &Vec::from_iter(&node.children));
        node
    }

    fn expand_union(&mut self, union: &Union, indexed: bool) -> NodeDef {
        let (fields, variants) = union.merge_variants(self.schema);
        let kind = Kind::Union {
            variants: variants.clone(),
        };
        let mut node = self.new_node(kind, &union.name, indexed);

        let mut tag = self.expand_enum(&union.tags(), indexed);
        tag.name = union.tag.clone();
        node.children.push(tag);
        for field in &fields {
            node.children.push(self.expand_field(field, indexed));
        }
        // Two variants can give one name to different texts, so each variant is paired by itself.
        for variant in &variants {
            let structure = self.schema.find_struct(&variant.structure);
            let own_fields = &structure.expect("variants were checked").fields;
            let mut own_nodes = Vec::new();
            for &position in &variant.fields {
                own_nodes.push(&node.children[usize::from(position)]);
            }
            self.add_aliases(own_fields, &own_nodes);
        }
        node
    }

    /// Pairs each alias field among `fields` with its text. `nodes` has the node of each field.
    fn add_aliases(&mut self, fields: &[Field], nodes: &[&NodeDef]) {
        for (field, node) in fields.iter().zip(nodes) {
            let Some(alias) = &field.alias else {
                continue;
            };
            let text = nodes.iter().find(|sibling| sibling.name == alias.text);
            let text = text.expect("aliases were checked");
            self.aliases.push(AliasLayout {
                nodes: AliasPair {
                    text: text.number,
                    alias: node.number,
                },
                text_column: column_of(text),
                alias_column: column_of(node),
                is_reading: alias.is_reading,
            });
        }
    }

    fn expand_enum(&mut self, enumeration: &Enum, indexed: bool) -> NodeDef {
        let mut values = enumeration.values.clone();
        values.sort_by_key(|value| value.number);
        self.new_node(Kind::Enum { values }, &enumeration.name, indexed)
    }

    /// A node with the next number, and with no name or children yet.
    fn new_node(&mut self, kind: Kind, type_name: &str, indexed: bool) -> NodeDef {
        let number = self.next_node;
        self.next_node += 1;
        if !indexed {
            self.unindexed.insert(number);
        }
        NodeDef {
            number,
            name: String::new(),
            type_name: type_name.to_owned(),
            kind,
            optional: false,
            slot: Slot::default(),
            children: Vec::new(),
        }
    }
}

fn column_of(text: &NodeDef) -> u32 {
    match text.kind {
        Kind::Text { column } => column,
        _ => unreachable!("an alias field and its text are both texts"),
    }
}

/// The paths that a search looks through: those that the table lists, or else its own text fields.
/// An alias field is not one of them, since it is searched along with its text.
fn search_paths(table: &Table) -> Vec<String> {
    if let Some(paths) = &table.search {
        return paths.clone();
    }
    let mut paths = Vec::new();
    for field in &table.fields {
        if *field.ty.innermost() == Type::Text && field.alias.is_none() {
            paths.push(field.name.clone());
        }
    }
    paths
}
