//! The hash that pairs language files with data. It covers what decides which text goes with which row, and nothing
//! else, so that an edit to a number or to a text leaves it as it is.

use blake3::Hasher;
use lorepack_format::blocks::Shape;
use lorepack_format::{Kind, NodeDef};

use crate::Value;
use crate::cell::Cell;
use crate::link::Linked;

pub(super) fn hash(linked: &Linked) -> Shape {
    let mut hasher = Hasher::new();
    for (number, (table, records)) in linked.tables.iter().zip(&linked.records).enumerate() {
        if !holds_text(&table.def.root) {
            continue;
        }
        let mut bytes = Vec::new();
        push_name(&mut bytes, &table.name);
        push_count(&mut bytes, records.len());
        push_count(&mut bytes, table.def.key.len());
        for field in (0..records.len()).flat_map(|row| linked.key(number, row)) {
            match field {
                Value::String(name) => push_name(&mut bytes, &name),
                integer => push_name(&mut bytes, &integer.to_string()),
            }
        }
        push_node(&mut bytes, &table.def.root, &records.iter().collect::<Vec<_>>());
        hasher.update(&bytes);
    }
    Shape(hasher.finalize().into())
}

fn holds_text(node: &NodeDef) -> bool {
    matches!(node.kind, Kind::Text { .. }) || node.children.iter().any(holds_text)
}

fn push_node(bytes: &mut Vec<u8>, node: &NodeDef, cells: &[&Cell]) {
    push_name(bytes, &node.name);
    match node.kind {
        Kind::Struct | Kind::Union { .. } => {
            if node.kind != Kind::Struct {
                bytes.push(b'U');
                for cell in cells {
                    let tag = cell.field(0).to_key_value(&node.children[0].kind);
                    push_name(bytes, if let Value::String(name) = &tag { name } else { "" });
                }
            }
            bytes.push(b'S');
            let fields = || node.children.iter().enumerate().filter(|(_, field)| holds_text(field));
            push_count(bytes, fields().count());
            for (position, field) in fields() {
                push_node(bytes, field, &cells.iter().map(|cell| cell.field(position)).collect::<Vec<_>>());
            }
        }
        Kind::List { .. } => {
            bytes.push(b'L');
            cells.iter().for_each(|cell| push_count(bytes, cell.parts().len()));
            push_node(bytes, &node.children[0], &cells.iter().flat_map(|cell| cell.parts()).collect::<Vec<_>>());
        }
        Kind::Text { .. } => bytes.push(b'T'),
        _ => unreachable!("nothing else holds a text"),
    }
}

pub(super) fn push_count(bytes: &mut Vec<u8>, count: usize) {
    bytes.extend((count as u32).to_le_bytes());
}

pub(super) fn push_name(bytes: &mut Vec<u8>, name: &str) {
    push_count(bytes, name.len());
    bytes.extend(name.as_bytes());
}
