//! The hash that pairs language files with data, as "Pairing" in `SPEC.md` defines it.
//!
//! A language file stores its texts by row number, so the hash covers whatever says which thing each row is. That is
//! the key of a record or of a map's entry. A list's element has no key, and nor has a record that is keyed by its
//! position, so their other values stand in for one. Texts never count, so editing a text changes no data file.

use std::collections::{BTreeSet, HashSet};

use blake3::Hasher;
use lorepack_format::blocks::Shape;
use lorepack_format::{Kind, NodeDef};

use super::hash_input::{is_content, keep_content, push_count, push_name, push_value};
use crate::Value;
use crate::cell::Cell;
use crate::link::Linked;
use crate::projection::Projection;

pub(super) fn hash(linked: &Linked) -> Shape {
    let mut pairing = PairingHasher {
        linked,
        hasher: Hasher::new(),
        bytes: Vec::new(),
        identified_tables: BTreeSet::new(),
    };
    for (number, table) in linked.tables.iter().enumerate() {
        if holds_text(&table.def.root) {
            pairing.push_text_table(number);
            pairing.flush();
        }
    }
    for number in pairing.identified_tables.clone() {
        if linked.tables[number].is_positional() {
            pairing.push_positional_table(number);
            pairing.flush();
        }
    }
    Shape(pairing.hasher.finalize().into())
}

struct PairingHasher<'a> {
    linked: &'a Linked,
    hasher: Hasher,
    /// Input that is yet to be hashed. BLAKE3 is much quicker on many bytes at once.
    bytes: Vec<u8>,
    /// The tables whose keys are in the hash, directly or through refs.
    identified_tables: BTreeSet<usize>,
}

impl PairingHasher<'_> {
    fn flush(&mut self) {
        self.hasher.update(&self.bytes);
        self.bytes.clear();
    }

    fn push_text_table(&mut self, number: usize) {
        let table = &self.linked.tables[number];
        let records: Vec<&Cell> = self.linked.records[number].iter().collect();
        push_name(&mut self.bytes, &table.name);
        push_count(&mut self.bytes, records.len());
        push_count(&mut self.bytes, table.def.key.len());
        for row in 0..records.len() {
            for field in self.linked.key(number, row) {
                match field {
                    Value::String(name) => push_name(&mut self.bytes, &name),
                    integer => push_name(&mut self.bytes, &integer.to_string()),
                }
            }
        }
        self.note_table(number);
        self.push_node(&table.def.root, &records, table.is_positional());
    }

    /// `has_values` says that the values within `node` are in the hash already, as part of a row that contains it.
    fn push_node(&mut self, node: &NodeDef, cells: &[&Cell], has_values: bool) {
        push_name(&mut self.bytes, &node.name);
        match node.kind {
            Kind::Text { .. } => self.bytes.push(b'T'),
            Kind::Struct => self.push_fields(node, cells, has_values),
            Kind::Union { .. } => {
                self.push_tags(node, cells);
                self.push_fields(node, cells, has_values);
            }
            Kind::List { is_map, .. } => self.push_list(node, cells, is_map, has_values),
            _ => unreachable!("nothing else holds a text"),
        }
    }

    fn push_tags(&mut self, union: &NodeDef, cells: &[&Cell]) {
        self.bytes.push(b'U');
        for cell in cells {
            match cell.field(0).to_key_value(&union.children[0].kind) {
                Value::String(tag) => push_name(&mut self.bytes, &tag),
                _ => push_name(&mut self.bytes, ""),
            }
        }
    }

    fn push_fields(&mut self, node: &NodeDef, cells: &[&Cell], has_values: bool) {
        self.bytes.push(b'S');
        push_count(
            &mut self.bytes,
            node.children
                .iter()
                .filter(|field| holds_text(field))
                .count(),
        );
        for (position, field) in node.children.iter().enumerate() {
            if holds_text(field) {
                self.push_node(field, &column(cells, position), has_values);
            }
        }
    }

    fn push_list(&mut self, list: &NodeDef, cells: &[&Cell], is_map: bool, has_values: bool) {
        self.bytes.push(b'L');
        for cell in cells {
            push_count(&mut self.bytes, cell.parts().len());
        }
        let element = &list.children[0];
        let elements = elements_of(cells);
        if has_values {
            self.push_node(element, &elements, true);
        } else if is_map {
            self.push_values(&element.children[0], &column(&elements, 0));
            self.push_node(element, &elements, false);
        } else {
            self.push_values(element, &elements);
            self.push_node(element, &elements, true);
        }
    }

    fn push_values(&mut self, node: &NodeDef, cells: &[&Cell]) {
        if !is_content(node) {
            return;
        }
        let content = content_of(node);
        for cell in cells {
            push_value(&mut self.bytes, self.linked, &content, cell);
        }
        self.note_refs(node);
    }

    /// Notes that the hash relies on this table's keys, and so on whatever identifies its records.
    fn note_table(&mut self, number: usize) {
        if !self.identified_tables.insert(number) {
            return;
        }
        let table = &self.linked.tables[number];
        if table.is_positional() {
            self.note_refs(&table.def.root);
            return;
        }
        for position in table.key_positions() {
            self.note_refs(&table.def.root.children[position]);
        }
    }

    fn note_refs(&mut self, node: &NodeDef) {
        if let Kind::Ref { table } = node.kind {
            self.note_table(table.into());
        }
        for child in &node.children {
            if is_content(child) {
                self.note_refs(child);
            }
        }
    }

    fn push_positional_table(&mut self, number: usize) {
        let linked = self.linked;
        let table = &linked.tables[number];
        let mut content = content_of(&table.def.root);
        // A key that is the position would make all records look distinct.
        content.variants[0].retain(|field| !table.position_fields.contains(&field.from));

        push_name(&mut self.bytes, &table.name);
        let mut record_ranges = Vec::new();
        for record in &linked.records[number] {
            let start = self.bytes.len();
            push_value(&mut self.bytes, linked, &content, record);
            record_ranges.push(start..self.bytes.len());
        }

        // If records with equal values change places, the only sign of it in the data is that refs to them change.
        let distinct: HashSet<&[u8]> = record_ranges
            .into_iter()
            .map(|range| &self.bytes[range])
            .collect();
        if distinct.len() < linked.records[number].len() {
            for (source, records) in linked.tables.iter().zip(&linked.records) {
                let root = &source.def.root;
                let records = Vec::from_iter(records);
                // A record whose key is such a ref is known only by that position too, and is sorted by it.
                if source
                    .key_positions()
                    .any(|position| refers_to(&root.children[position], number))
                {
                    let content = content_of(root);
                    for record in records {
                        push_value(&mut self.bytes, linked, &content, record);
                    }
                } else if refers_to(root, number) {
                    self.push_refs_to(number, root, &records);
                }
            }
        }
    }

    fn push_refs_to(&mut self, table: usize, node: &NodeDef, cells: &[&Cell]) {
        match node.kind {
            Kind::Ref { .. } => {
                for row in cells.iter().filter_map(|cell| cell.ordinal()) {
                    push_count(&mut self.bytes, row as usize);
                }
            }
            Kind::List { .. } => self.push_refs_to(table, &node.children[0], &elements_of(cells)),
            _ => {
                for (position, field) in node.children.iter().enumerate() {
                    if refers_to(field, table) {
                        self.push_refs_to(table, field, &column(cells, position));
                    }
                }
            }
        }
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

fn content_of(node: &NodeDef) -> Projection<'_> {
    let mut content = Projection::new(node, node);
    keep_content(&mut content);
    content
}

/// The field at `position` of each struct.
fn column<'a>(structs: &[&'a Cell], position: usize) -> Vec<&'a Cell> {
    structs.iter().map(|cell| cell.field(position)).collect()
}

/// The elements of all the lists, end to end.
fn elements_of<'a>(lists: &[&'a Cell]) -> Vec<&'a Cell> {
    lists.iter().flat_map(|cell| cell.parts()).collect()
}
