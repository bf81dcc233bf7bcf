//! Writes names and values as the bytes that fingerprints and the pairing hash are computed from.

use lorepack_format::{Kind, NodeDef, ordinal};

use crate::Value;
use crate::cell::Cell;
use crate::layout::written_kind;
use crate::link::Linked;
use crate::projection::Projection;

pub(super) fn push_count(bytes: &mut Vec<u8>, count: usize) {
    bytes.extend((count as u32).to_le_bytes());
}

pub(super) fn push_name(bytes: &mut Vec<u8>, name: &str) {
    push_count(bytes, name.len());
    bytes.extend(name.as_bytes());
}

/// False for texts, which depend on the language, and for backrefs, which only repeat refs.
pub(super) fn is_content(node: &NodeDef) -> bool {
    match &node.kind {
        Kind::List { backref, .. } => backref.is_none() && is_content(&node.children[0]),
        kind => !matches!(kind, Kind::Text { .. }),
    }
}

/// Drops the fields that are not [content](is_content), at any depth.
pub(super) fn keep_content(node: &mut Projection<'_>) {
    for fields in &mut node.variants {
        fields.retain(|field| is_content(field.whole));
        for field in fields {
            keep_content(field);
        }
    }
}

pub(super) fn push_value(
    bytes: &mut Vec<u8>,
    linked: &Linked,
    node: &Projection<'_>,
    value: &Cell,
) {
    match (&node.whole.kind, value) {
        (Kind::List { .. }, Cell::Parts(elements)) => {
            bytes.push(b'L');
            push_count(bytes, elements.len());
            elements
                .iter()
                .for_each(|element| push_value(bytes, linked, node.element(), element));
        }
        (kind, Cell::Parts(parts)) => {
            // A tag's number is only its place in the manifest, so the name stands for it.
            let is_union = matches!(kind, Kind::Union { .. });
            bytes.push(b'R');
            if is_union
                && let Value::String(tag) = parts[0].to_key_value(&node.whole.children[0].kind)
            {
                push_name(bytes, &tag);
            }
            let fields = node
                .fields_of(value)
                .iter()
                .filter(|field| !(is_union && field.from == 0));
            fields.for_each(|field| push_value(bytes, linked, field, &parts[field.from]));
        }
        (kind @ Kind::Ref { table }, Cell::Ordinal(row)) => {
            push_scalar(
                bytes,
                written_kind(&linked.tables, kind),
                linked.only_key(*table, *row),
            );
        }
        (kind, _) => push_scalar(bytes, kind, value),
    }
}

fn push_scalar(bytes: &mut Vec<u8>, kind: &Kind, value: &Cell) {
    let mut push = |mark: u8, bits: u64| {
        bytes.push(mark);
        bytes.extend(bits.to_le_bytes());
    };
    match (kind, value) {
        (Kind::Bool, Cell::Ordinal(bit)) => push(b'B', *bit),
        (Kind::Int(int), Cell::Ordinal(ordinal)) => {
            let number = i128::from(*ordinal) - int.bias();
            push(
                if number < 0 { b'-' } else { b'+' },
                number.unsigned_abs() as u64,
            );
        }
        (Kind::F32, Cell::Ordinal(ordinal)) => {
            push(b'F', f64::from(ordinal::to_f32(*ordinal)).to_bits())
        }
        (Kind::F64, Cell::Ordinal(ordinal)) => push(b'F', ordinal::to_f64(*ordinal).to_bits()),
        (Kind::Enum { values }, Cell::Ordinal(ordinal)) => {
            push(b'E', *ordinal);
            let position = values.partition_point(|it| it.number < ordinal::to_i64(*ordinal));
            push_name(bytes, &values[position].name);
        }
        (kind, Cell::String(string)) => {
            bytes.push(if *kind == Kind::Json { b'J' } else { b'S' });
            push_name(bytes, string);
        }
        _ => bytes.push(b'N'),
    }
}
