//! The hash that pairs language files with data, as "Pairing" in `SPEC.md` defines it.
//!
//! A language file stores its texts by row number, so the hash covers whatever identifies each row.
//! That is the key of a record or of a map's entry. A list's element has no key, and nor has a
//! record that is keyed by its position, so their other values identify them instead. An element
//! with no other values is identified by the lists that run parallel to its own. Texts are never
//! hashed, so editing a text does not change the data file.

use std::collections::{BTreeSet, HashSet};

use blake3::Hasher;
use lorepack_format::blocks::PairingHash;
use lorepack_format::{Kind, NodeDef};

use super::hash_input::{content_projection, is_content, push_count, push_string, push_value};
use crate::cell::{Cell, all_elements, field_column};
use crate::link::LinkedTables;
use crate::value::Value;

pub(super) fn pairing_hash(linked: &LinkedTables) -> PairingHash {
    let mut pairing = PairingHasher {
        linked,
        hasher: Hasher::new(),
        bytes: Vec::new(),
        identifying_tables: BTreeSet::new(),
    };
    for (table, layout) in linked.tables.iter().enumerate() {
        if holds_text(&layout.def.root) {
            pairing.push_text_table(table);
            pairing.flush();
        }
    }
    // A position does not identify a record, so the values of such records are hashed too.
    for table in pairing.identifying_tables.clone() {
        if linked.tables[table].is_positional() {
            pairing.push_positional_table(table);
            pairing.flush();
        }
    }
    PairingHash(pairing.hasher.finalize().into())
}

struct PairingHasher<'a> {
    linked: &'a LinkedTables,
    hasher: Hasher,
    /// Input that is yet to be hashed. BLAKE3 is much quicker on many bytes at once.
    bytes: Vec<u8>,
    /// The tables whose keys are in the hash, directly or through refs.
    identifying_tables: BTreeSet<usize>,
}

impl PairingHasher<'_> {
    fn flush(&mut self) {
        self.hasher.update(&self.bytes);
        self.bytes.clear();
    }

    /// Hashes the keys of a table that has texts, and what identifies the rows nested in it.
    fn push_text_table(&mut self, table: usize) {
        let layout = &self.linked.tables[table];
        let records: Vec<&Cell> = self.linked.records[table].iter().collect();
        push_string(&mut self.bytes, &layout.name);
        push_count(&mut self.bytes, records.len());
        push_count(&mut self.bytes, layout.def.key.len());
        for row in 0..records.len() {
            for key_field in self.linked.key_values(table, row) {
                match key_field {
                    Value::String(string) => push_string(&mut self.bytes, &string),
                    integer => push_string(&mut self.bytes, &integer.to_string()),
                }
            }
        }
        self.mark_identifying(table);
        self.push_node(&layout.def.root, &records, layout.is_positional());
        if !layout.is_positional() {
            self.push_parallel_lists(&layout.def.root, &records);
        }
    }

    /// Hashes what identifies the rows within a node that holds a text. `values_hashed` says that
    /// the node's values are in the hash already, as part of a row that contains them.
    fn push_node(&mut self, node: &NodeDef, cells: &[&Cell], values_hashed: bool) {
        push_string(&mut self.bytes, &node.name);
        match node.kind {
            Kind::Text { .. } => self.bytes.push(b'T'),
            Kind::Struct => self.push_fields(node, cells, values_hashed),
            Kind::Union { .. } => {
                self.push_tags(node, cells);
                self.push_fields(node, cells, values_hashed);
            }
            Kind::List { is_map, .. } => self.push_list(node, cells, is_map, values_hashed),
            _ => unreachable!("nothing else holds a text"),
        }
    }

    fn push_tags(&mut self, union: &NodeDef, cells: &[&Cell]) {
        self.bytes.push(b'U');
        for cell in cells {
            match cell.field(0).to_key_value(&union.children[0].kind) {
                Value::String(tag) => push_string(&mut self.bytes, &tag),
                _ => push_string(&mut self.bytes, ""),
            }
        }
    }

    fn push_fields(&mut self, node: &NodeDef, cells: &[&Cell], values_hashed: bool) {
        self.bytes.push(b'S');
        let text_fields = node.children.iter().filter(|field| holds_text(field));
        push_count(&mut self.bytes, text_fields.count());
        for (position, field) in node.children.iter().enumerate() {
            if holds_text(field) {
                self.push_node(field, &field_column(cells, position), values_hashed);
            }
        }
    }

    fn push_list(&mut self, list: &NodeDef, cells: &[&Cell], is_map: bool, values_hashed: bool) {
        self.bytes.push(b'L');
        for cell in cells {
            push_count(&mut self.bytes, cell.children().len());
        }
        let element = &list.children[0];
        let elements = all_elements(cells);
        if values_hashed {
            self.push_node(element, &elements, true);
        } else if is_map {
            // A map's entry is identified by its key, which is its first field.
            self.push_values(&element.children[0], &field_column(&elements, 0));
            self.push_node(element, &elements, false);
            self.push_parallel_lists(element, &elements);
        } else {
            // A list's element is identified by all its values.
            self.push_values(element, &elements);
            self.push_node(element, &elements, true);
        }
    }

    /// Hashes the lists that may run parallel to a list of bare texts, as `rewards` does to
    /// `choices`. These are the lists of the same length in the same record or map entry.
    fn push_parallel_lists(&mut self, row_node: &NodeDef, rows: &[&Cell]) {
        let mut lists = Vec::new();
        collect_lists(row_node, rows.to_vec(), &mut lists);
        let (text_lists, value_lists): (Vec<_>, Vec<_>) =
            lists.iter().partition(|list| has_only_texts(list.node));
        for list in value_lists {
            let mut parallel = Vec::new();
            for (row, cell) in list.cells.iter().enumerate() {
                let len = cell.children().len();
                let is_as_long = |texts: &&ListColumn| texts.cells[row].children().len() == len;
                // A single element cannot change places.
                if len > 1 && text_lists.iter().any(is_as_long) {
                    parallel.push(*cell);
                }
            }
            if !parallel.is_empty() {
                self.push_values(list.node, &parallel);
            }
        }
    }

    fn push_values(&mut self, node: &NodeDef, cells: &[&Cell]) {
        if !is_content(node) {
            return;
        }
        let content = content_projection(node, node);
        for cell in cells {
            push_value(&mut self.bytes, self.linked, &content, cell);
        }
        self.mark_referenced_tables(node);
    }

    /// Notes that the hash relies on this table's keys, and so on whatever identifies its records.
    fn mark_identifying(&mut self, table: usize) {
        if !self.identifying_tables.insert(table) {
            return;
        }
        let layout = &self.linked.tables[table];
        if layout.is_positional() {
            self.mark_referenced_tables(&layout.def.root);
            return;
        }
        for position in layout.key_positions() {
            self.mark_referenced_tables(&layout.def.root.children[position]);
        }
    }

    /// Marks as identifying each table that a ref within `node` refers to.
    fn mark_referenced_tables(&mut self, node: &NodeDef) {
        if let Kind::Ref { table } = node.kind {
            self.mark_identifying(table.into());
        }
        for child in &node.children {
            if is_content(child) {
                self.mark_referenced_tables(child);
            }
        }
    }

    /// Hashes the values of each record of a table that is keyed by position.
    fn push_positional_table(&mut self, table: usize) {
        let linked = self.linked;
        let layout = &linked.tables[table];
        let mut content = content_projection(&layout.def.root, &layout.def.root);
        // A field that holds the position would make all records look distinct.
        content.variants[0].retain(|field| !layout.position_fields.contains(&field.full_position));

        push_string(&mut self.bytes, &layout.name);
        let mut record_ranges = Vec::new();
        for record in &linked.records[table] {
            let start = self.bytes.len();
            push_value(&mut self.bytes, linked, &content, record);
            record_ranges.push(start..self.bytes.len());
        }

        // If two records with equal values change places, only the refs to them show it.
        let distinct: HashSet<&[u8]> = record_ranges
            .into_iter()
            .map(|range| &self.bytes[range])
            .collect();
        if distinct.len() < linked.records[table].len() {
            self.push_incoming_refs(table);
        }
    }

    /// Hashes the refs to `table` from every table.
    fn push_incoming_refs(&mut self, table: usize) {
        let linked = self.linked;
        for (source, records) in linked.tables.iter().zip(&linked.records) {
            let root = &source.def.root;
            let key_refers_to_table = source
                .key_positions()
                .any(|position| refers_to(&root.children[position], table));
            if key_refers_to_table {
                // These records are sorted by the ref, so they change places along with the records
                // that they refer to. Only their other values show the change.
                let content = content_projection(root, root);
                for record in records {
                    push_value(&mut self.bytes, linked, &content, record);
                }
            } else if refers_to(root, table) {
                let records: Vec<&Cell> = records.iter().collect();
                self.push_refs_to(table, root, &records);
            }
        }
    }

    /// Hashes the row numbers in the refs to `table` within `node`.
    fn push_refs_to(&mut self, table: usize, node: &NodeDef, cells: &[&Cell]) {
        match node.kind {
            Kind::Ref { .. } => {
                for row in cells.iter().filter_map(|cell| cell.ordinal()) {
                    push_count(&mut self.bytes, row as usize);
                }
            }
            Kind::List { .. } => self.push_refs_to(table, &node.children[0], &all_elements(cells)),
            _ => {
                for (position, field) in node.children.iter().enumerate() {
                    if refers_to(field, table) {
                        self.push_refs_to(table, field, &field_column(cells, position));
                    }
                }
            }
        }
    }
}

/// A list, and its value in each row.
struct ListColumn<'a> {
    node: &'a NodeDef,
    cells: Vec<&'a Cell>,
}

/// Collects the lists, other than maps, among the fields of `node` and of the structs within it.
fn collect_lists<'a>(node: &'a NodeDef, cells: Vec<&'a Cell>, lists: &mut Vec<ListColumn<'a>>) {
    match node.kind {
        Kind::List { is_map: false, .. } => lists.push(ListColumn { node, cells }),
        Kind::Struct | Kind::Union { .. } => {
            for (position, field) in node.children.iter().enumerate() {
                if !field.children.is_empty() {
                    collect_lists(field, field_column(&cells, position), lists);
                }
            }
        }
        _ => {}
    }
}

fn has_only_texts(node: &NodeDef) -> bool {
    match node.kind {
        Kind::Text { .. } => true,
        _ => !node.children.is_empty() && node.children.iter().all(has_only_texts),
    }
}

fn holds_text(node: &NodeDef) -> bool {
    matches!(node.kind, Kind::Text { .. }) || node.children.iter().any(holds_text)
}

/// Whether `node` is or contains a ref to `table`. Backrefs do not count.
fn refers_to(node: &NodeDef, table: usize) -> bool {
    match node.kind {
        Kind::Ref { table: target } => usize::from(target) == table,
        _ => is_content(node) && node.children.iter().any(|child| refers_to(child, table)),
    }
}
