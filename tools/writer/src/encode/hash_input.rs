//! Serializes names and values as the bytes that fingerprints and the pairing hash are computed
//! from. `SPEC.md` defines these bytes.

use lorepack_format::{Kind, NodeDef, ordinal};

use crate::cell::Cell;
use crate::layout::input_kind;
use crate::link::LinkedTables;
use crate::projection::Projection;
use crate::value::Value;

pub(super) fn push_count(bytes: &mut Vec<u8>, count: usize) {
    bytes.extend((count as u32).to_le_bytes());
}

pub(super) fn push_string(bytes: &mut Vec<u8>, string: &str) {
    push_count(bytes, string.len());
    bytes.extend(string.as_bytes());
}

/// Whether the values of `node` are hashed. Texts are not, since they depend on the language. Nor
/// are backrefs, which only repeat what refs say.
pub(super) fn is_content(node: &NodeDef) -> bool {
    match &node.kind {
        Kind::Text { .. } => false,
        Kind::List { backref, .. } => backref.is_none() && is_content(&node.children[0]),
        _ => true,
    }
}

/// Projects `full` onto the fields of `subset` that are [content](is_content), at any depth.
pub(super) fn content_projection<'a>(full: &'a NodeDef, subset: &NodeDef) -> Projection<'a> {
    let mut projection = Projection::new(full, subset);
    retain_content(&mut projection);
    projection
}

fn retain_content(projection: &mut Projection<'_>) {
    for fields in &mut projection.variants {
        fields.retain(|field| is_content(field.node));
        for field in fields {
            retain_content(field);
        }
    }
}

/// Serializes the parts of `value` that `projection` keeps.
pub(super) fn push_value(
    bytes: &mut Vec<u8>,
    linked: &LinkedTables,
    projection: &Projection<'_>,
    value: &Cell,
) {
    let node = projection.node;
    match (&node.kind, value) {
        (Kind::List { .. }, Cell::Children(elements)) => {
            bytes.push(b'L');
            push_count(bytes, elements.len());
            for element in elements {
                push_value(bytes, linked, projection.element(), element);
            }
        }
        (Kind::Union { .. }, Cell::Children(cells)) => {
            bytes.push(b'R');
            // A tag's number is only its position in the manifest, so its name is hashed instead.
            if let Value::String(tag) = cells[0].to_key_value(&node.children[0].kind) {
                push_string(bytes, &tag);
            }
            for field in projection.fields_of(value) {
                let is_tag = field.full_position == 0;
                if !is_tag {
                    push_value(bytes, linked, field, &cells[field.full_position]);
                }
            }
        }
        (_, Cell::Children(cells)) => {
            bytes.push(b'R');
            for field in projection.fields_of(value) {
                push_value(bytes, linked, field, &cells[field.full_position]);
            }
        }
        // A row number changes when other records are added, so a ref is hashed as its key.
        (Kind::Ref { table }, Cell::Ordinal(row)) => {
            let key_kind = input_kind(&linked.tables, &node.kind);
            push_scalar(bytes, key_kind, linked.referenced_key(*table, *row));
        }
        (kind, _) => push_scalar(bytes, kind, value),
    }
}

fn push_scalar(bytes: &mut Vec<u8>, kind: &Kind, value: &Cell) {
    match (kind, value) {
        (Kind::Bool, Cell::Ordinal(bit)) => push_marked(bytes, b'B', *bit),
        (Kind::Int(int), Cell::Ordinal(ordinal)) => {
            let number = i128::from(*ordinal) - int.bias();
            let sign = if number < 0 { b'-' } else { b'+' };
            push_marked(bytes, sign, number.unsigned_abs() as u64);
        }
        (Kind::F32, Cell::Ordinal(ordinal)) => {
            let number = f64::from(ordinal::to_f32(*ordinal));
            push_marked(bytes, b'F', number.to_bits());
        }
        (Kind::F64, Cell::Ordinal(ordinal)) => {
            let number = ordinal::to_f64(*ordinal);
            push_marked(bytes, b'F', number.to_bits());
        }
        (Kind::Enum { values }, Cell::Ordinal(ordinal)) => {
            push_marked(bytes, b'E', *ordinal);
            let number = ordinal::to_i64(*ordinal);
            let position = values.partition_point(|value| value.number < number);
            push_string(bytes, &values[position].name);
        }
        (Kind::Json, Cell::String(json)) => {
            bytes.push(b'J');
            push_string(bytes, json);
        }
        (_, Cell::String(string)) => {
            bytes.push(b'S');
            push_string(bytes, string);
        }
        (_, Cell::Null) => bytes.push(b'N'),
        _ => unreachable!("no other scalar is content"),
    }
}

/// Pushes a byte that marks the type, and then 64 bits.
fn push_marked(bytes: &mut Vec<u8>, mark: u8, bits: u64) {
    bytes.push(mark);
    bytes.extend(bits.to_le_bytes());
}
