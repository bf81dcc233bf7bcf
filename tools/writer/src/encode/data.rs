//! Splits a table's records into columns, and encodes its blocks of the data file.

use std::collections::HashMap;

use lorepack_format::blocks::{KeyHash, KeyIndex, Lists, Rows, Slot, Strings, TableDef, Values};
use lorepack_format::fold::fold;
use lorepack_format::{BlockWriter, FileWriter, Kind, NodeDef};

use super::language::TextColumn;
use super::substring;
use crate::cell::Cell;
use crate::layout::TableLayout;
use crate::link::Linked;

pub(super) struct EncodedTable<'a> {
    pub def: TableDef,
    pub blocks: FileWriter,
    /// Left for the language files.
    pub text_columns: Vec<TextColumn<'a>>,
}

pub(super) fn table(linked: &Linked, number: usize) -> EncodedTable<'_> {
    let layout = &linked.tables[number];
    let mut encoder = Encoder {
        table: number as u16,
        layout,
        blocks: FileWriter::default(),
        text_columns: Vec::new(),
        slots: HashMap::new(),
    };
    encoder.rows(&layout.def.root, linked.records[number].iter().collect());
    let mut def = layout.def.clone();
    set_slots(&mut def.root, &encoder.slots);
    EncodedTable {
        def,
        blocks: encoder.blocks,
        text_columns: encoder.text_columns,
    }
}

fn set_slots(node: &mut NodeDef, slots: &HashMap<u16, Slot>) {
    node.slot = slots.get(&node.number).copied().unwrap_or_default();
    node.children
        .iter_mut()
        .for_each(|child| set_slots(child, slots));
}

/// The block that leads from these one-field keys, in order, to their rows.
fn key_index(keys: &[&Cell]) -> Option<BlockWriter> {
    let hash = |key: &&Cell| match key {
        Cell::String(string) => Some(KeyHash::of_string(string.as_bytes())),
        other => other.ordinal().map(KeyHash::of_ordinal),
    };
    let direct = KeyIndex::encode(
        &keys
            .iter()
            .filter_map(|key| key.ordinal())
            .collect::<Vec<_>>(),
    );
    direct.or_else(|| KeyHash::encode(&keys.iter().filter_map(hash).collect::<Vec<_>>()))
}

/// One node's ordinal in each row.
struct Column {
    node: u16,
    ordinals: Vec<Option<u64>>,
}

struct Encoder<'a> {
    table: u16,
    layout: &'a TableLayout,
    blocks: FileWriter,
    text_columns: Vec<TextColumn<'a>>,
    slots: HashMap<u16, Slot>,
}

impl<'a> Encoder<'a> {
    /// Encodes a table's records or a list's elements, and all that they contain.
    fn rows(&mut self, node: &NodeDef, cells: Vec<&'a Cell>) {
        let (count, mut columns) = (cells.len() as u32, Vec::new());
        self.split(node, cells, &mut columns);
        let ordinals: Vec<_> = columns
            .iter()
            .map(|column| column.ordinals.as_slice())
            .collect();
        let (block, slots) = Rows::encode(count, node.nodes_in_row(), &ordinals);
        self.add(node, block);
        self.slots
            .extend(columns.iter().map(|column| column.node).zip(slots));
    }

    fn split(&mut self, node: &NodeDef, cells: Vec<&'a Cell>, columns: &mut Vec<Column>) {
        let indexed = !self.layout.unindexed.contains(&node.number);
        let is_container = node.kind.has_fields() || matches!(node.kind, Kind::List { .. });
        let ordinals: Vec<Option<u64>> = match node.kind {
            Kind::Text { column } => {
                return self.text_columns.push(TextColumn {
                    number: column,
                    indexed,
                    cells,
                });
            }
            Kind::String | Kind::Json => self.strings(node, &cells, indexed),
            Kind::Struct | Kind::Union { .. } | Kind::List { .. } => cells
                .iter()
                .map(|cell| (**cell != Cell::Null).then_some(0))
                .collect(),
            Kind::Bool
            | Kind::Int(_)
            | Kind::F32
            | Kind::F64
            | Kind::Enum { .. }
            | Kind::Ref { .. }
            | Kind::Unknown => cells.iter().map(|cell| cell.ordinal()).collect(),
        };
        if let Some(block) = self.is_whole_key(node).then(|| key_index(&cells)).flatten() {
            self.add(&self.layout.def.root, block);
        }
        // All that can be asked of a container itself is whether it is null.
        if indexed && (!is_container || ordinals.contains(&None)) {
            self.add(
                node,
                Values::encode(&ordinals, matches!(node.kind, Kind::Ref { .. })),
            );
        }
        columns.push(Column {
            node: node.number,
            ordinals,
        });

        if let Kind::List { .. } = node.kind {
            self.add(
                node,
                Lists::encode(
                    &cells
                        .iter()
                        .map(|cell| cell.parts().len())
                        .collect::<Vec<_>>(),
                ),
            );
            self.rows(
                &node.children[0],
                cells.into_iter().flat_map(Cell::parts).collect(),
            );
        } else {
            for (position, field) in node.children.iter().enumerate() {
                self.split(
                    field,
                    cells.iter().map(|cell| cell.field(position)).collect(),
                    columns,
                );
            }
        }
    }

    /// Encodes a string field's distinct values, and gives each row's index among them.
    fn strings(&mut self, node: &NodeDef, cells: &[&Cell], indexed: bool) -> Vec<Option<u64>> {
        let strings = || {
            cells.iter().map(|cell| {
                if let Cell::String(string) = cell {
                    Some(&**string)
                } else {
                    None
                }
            })
        };
        let mut distinct: Vec<&str> = strings().flatten().collect();
        distinct.sort_unstable();
        distinct.dedup();
        self.add(node, Strings::encode(&distinct));
        if indexed {
            substring::blocks(&distinct, fold)
                .into_iter()
                .for_each(|block| self.add(node, block));
        }
        strings()
            .map(|string| Some(distinct.binary_search(&string?).ok()? as u64))
            .collect()
    }

    fn is_whole_key(&self, node: &NodeDef) -> bool {
        let def = &self.layout.def;
        matches!(def.key[..], [key] if def.root.children[usize::from(key)].number == node.number)
    }

    fn add(&mut self, node: &NodeDef, block: BlockWriter) {
        self.blocks
            .add(NodeDef::owner(self.table, node.number), block);
    }
}
