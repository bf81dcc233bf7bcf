//! Splits a table's records into columns, and encodes the table's blocks of the data file.

use std::collections::HashMap;

use lorepack_format::blocks::{KeyHash, KeyIndex, Lists, Rows, Slot, Strings, TableDef, Values};
use lorepack_format::{BlockWriter, FileWriter, Kind, NodeDef};

use super::language::TextColumn;
use super::{numbers, substring};
use crate::cell::{Cell, all_elements, field_column};
use crate::layout::TableLayout;
use crate::link::LinkedTables;

pub(super) struct EncodedTable {
    /// The table's definition, with the slot of each node filled in.
    pub def: TableDef,
    pub blocks: FileWriter,
    /// The table's texts, which go into the language files.
    pub text_columns: Vec<TextColumn>,
    /// The table's strings at which search paths end, except those in ASCII.
    pub searched_strings: Vec<String>,
}

pub(super) fn encode_table(linked: &LinkedTables, table: usize) -> EncodedTable {
    let layout = &linked.tables[table];
    let mut encoder = TableEncoder {
        table: table as u16,
        layout,
        blocks: FileWriter::default(),
        text_columns: Vec::new(),
        searched_strings: Vec::new(),
        slots: HashMap::new(),
    };
    encoder.encode_rows(&layout.def.root, linked.records[table].iter().collect());

    let mut def = layout.def.clone();
    set_slots(&mut def.root, &encoder.slots);
    EncodedTable {
        def,
        blocks: encoder.blocks,
        text_columns: encoder.text_columns,
        searched_strings: encoder.searched_strings,
    }
}

fn set_slots(node: &mut NodeDef, slots: &HashMap<u16, Slot>) {
    node.slot = slots.get(&node.number).copied().unwrap_or_default();
    for child in &mut node.children {
        set_slots(child, slots);
    }
}

/// One node's ordinal in each row, or `None` where it is null.
struct Column {
    node: u16,
    ordinals: Vec<Option<u64>>,
}

struct TableEncoder<'a> {
    table: u16,
    layout: &'a TableLayout,
    blocks: FileWriter,
    text_columns: Vec<TextColumn>,
    searched_strings: Vec<String>,
    /// Where each node's value lies within its row, by node number.
    slots: HashMap<u16, Slot>,
}

impl TableEncoder<'_> {
    /// Encodes a table's records or a list's elements as rows, with all that they contain.
    fn encode_rows(&mut self, node: &NodeDef, cells: Vec<&Cell>) {
        let row_count = cells.len() as u32;
        let mut columns = Vec::new();
        self.encode_node(node, cells, &mut columns);

        let ordinals: Vec<_> = columns
            .iter()
            .map(|column| column.ordinals.as_slice())
            .collect();
        let (block, slots) = Rows::encode(row_count, node.nodes_in_row(), &ordinals);
        self.add_block(node, block);
        for (column, slot) in columns.iter().zip(slots) {
            self.slots.insert(column.node, slot);
        }
    }

    /// Encodes the blocks of `node` and its descendants, given the node's cell in each row. The
    /// nodes that are stored in those same rows add their ordinals to `columns`.
    fn encode_node(&mut self, node: &NodeDef, cells: Vec<&Cell>, columns: &mut Vec<Column>) {
        let indexed = !self.layout.unindexed.contains(&node.number);
        let ordinals: Vec<Option<u64>> = match node.kind {
            Kind::Text { column } => {
                self.text_columns.push(TextColumn {
                    number: column,
                    indexed,
                    is_searched: self.layout.searched.contains(&node.number),
                    is_label: self.layout.labels.contains(&node.number),
                    alias_of: self.layout.aliased_column(node.number),
                    readings: self.layout.reading_column(node.number),
                    texts: cells.iter().map(|cell| cell.text_id()).collect(),
                });
                return;
            }
            Kind::String | Kind::Json => self.encode_strings(node, &cells, indexed),
            Kind::Struct | Kind::Union { .. } | Kind::List { .. } => {
                cells.iter().map(|cell| container_ordinal(cell)).collect()
            }
            Kind::Bool
            | Kind::Int(_)
            | Kind::F32
            | Kind::F64
            | Kind::Enum { .. }
            | Kind::Ref { .. }
            | Kind::Unknown => cells.iter().map(|cell| cell.ordinal()).collect(),
        };

        if self.is_only_key_field(node)
            && let Some(block) = encode_key_index(&cells)
        {
            self.add_block(&self.layout.def.root, block);
        }

        if node.kind.is_number() && self.layout.searched.contains(&node.number) {
            for block in numbers::encode_as_texts(&node.kind, &ordinals, indexed) {
                self.add_block(node, block);
            }
        }

        // A filter can only ask whether a container is null, so one without nulls needs no index.
        let is_list = matches!(node.kind, Kind::List { .. });
        let is_container = is_list || node.kind.has_fields();
        if indexed && (!is_container || ordinals.contains(&None)) {
            let is_ref = matches!(node.kind, Kind::Ref { .. });
            self.add_block(node, Values::encode(&ordinals, is_ref));
        }
        columns.push(Column {
            node: node.number,
            ordinals,
        });

        if is_list {
            self.encode_lists(node, cells);
        } else {
            for (position, field) in node.children.iter().enumerate() {
                self.encode_node(field, field_column(&cells, position), columns);
            }
        }
    }

    /// Encodes the length of each list, and then the elements of all the lists as rows.
    fn encode_lists(&mut self, node: &NodeDef, lists: Vec<&Cell>) {
        let lengths: Vec<usize> = lists.iter().map(|list| list.children().len()).collect();
        self.add_block(node, Lists::encode(&lengths));
        self.encode_rows(&node.children[0], all_elements(&lists));
    }

    /// Encodes a field's distinct strings in sorted order, and returns each row's index among them.
    fn encode_strings(
        &mut self,
        node: &NodeDef,
        cells: &[&Cell],
        indexed: bool,
    ) -> Vec<Option<u64>> {
        let mut sorted_rows: Vec<(&str, usize)> = Vec::with_capacity(cells.len());
        for (row, cell) in cells.iter().enumerate() {
            if let Some(string) = cell.as_str() {
                sorted_rows.push((string, row));
            }
        }
        sorted_rows.sort_unstable_by_key(|&(string, _)| string);

        let mut distinct: Vec<&str> = Vec::new();
        let mut ordinals = vec![None; cells.len()];
        for (string, row) in sorted_rows {
            if distinct.last() != Some(&string) {
                distinct.push(string);
            }
            ordinals[row] = Some(distinct.len() as u64 - 1);
        }

        self.add_block(node, Strings::encode(&distinct));
        let is_searched = self.layout.searched.contains(&node.number);
        if is_searched {
            let strings = distinct.iter().filter(|string| !string.is_ascii());
            self.searched_strings
                .extend(strings.map(ToString::to_string));
        }
        if indexed {
            for block in substring::encode_index(&distinct, None, is_searched) {
                self.add_block(node, block);
            }
        }
        ordinals
    }

    fn is_only_key_field(&self, node: &NodeDef) -> bool {
        let def = &self.layout.def;
        match def.key[..] {
            [position] => def.root.children[usize::from(position)].number == node.number,
            _ => false,
        }
    }

    fn add_block(&mut self, node: &NodeDef, block: BlockWriter) {
        let owner = NodeDef::owner(self.table, node.number);
        self.blocks.add(owner, block);
    }
}

/// A struct, a union or a list has no value of its own, so its ordinal only says if it is null.
fn container_ordinal(cell: &Cell) -> Option<u64> {
    match cell {
        Cell::Null => None,
        _ => Some(0),
    }
}

/// Encodes the block that maps sorted one-field keys to their rows. It is a direct index if the
/// keys allow one, and otherwise a perfect hash. Consecutive keys need neither.
fn encode_key_index(keys: &[&Cell]) -> Option<BlockWriter> {
    let ordinals: Vec<u64> = keys.iter().filter_map(|key| key.ordinal()).collect();
    if ordinals.len() > 1 && ordinals.windows(2).all(|pair| pair[0] + 1 == pair[1]) {
        return None;
    }
    if let Some(block) = KeyIndex::encode(&ordinals) {
        return Some(block);
    }
    let mut hashes = Vec::with_capacity(keys.len());
    for key in keys {
        match key {
            Cell::String(string) => hashes.push(KeyHash::of_string(string.as_bytes())),
            Cell::Ordinal(ordinal) => hashes.push(KeyHash::of_ordinal(*ordinal)),
            _ => {}
        }
    }
    KeyHash::encode(&hashes)
}
