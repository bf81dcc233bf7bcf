//! Hashes the content that all targets share, as `SPEC.md` defines it.

use blake3::Hasher;
use lorepack_format::blocks::{Fingerprint, Fingerprints};
use lorepack_format::{BlockWriter, Kind};
use rayon::prelude::*;

use super::hash_input::{keep_content, push_count, push_name, push_value};
use crate::Schema;
use crate::layout::{TableLayout, lay_out};
use crate::link::Linked;
use crate::projection::Projection;

/// BLAKE3 is several times quicker on this many bytes at once than on one record's.
const BATCH_LEN: usize = 64 << 10;

pub(super) fn block(schema: &Schema, linked: &Linked) -> BlockWriter {
    let shared = schema.shared_by(&schema.targets);
    let parts = lay_out(&shared);
    let of_table = |(number, table): (usize, &TableLayout)| {
        Some(hash_table(
            linked,
            number,
            &parts[shared.table_position(&table.name)?],
        ))
    };
    let tables: Vec<_> = linked.tables.par_iter().enumerate().map(of_table).collect();

    let names = linked.tables.iter().map(|table| &table.name);
    let mut named: Vec<_> = names
        .zip(&tables)
        .filter_map(|(name, table)| Some((name, table.as_ref()?.0)))
        .collect();
    named.sort_unstable();
    let mut bytes = Vec::new();
    for (name, table) in named {
        push_name(&mut bytes, name);
        bytes.extend(table);
    }
    Fingerprints::encode(Fingerprint(blake3::hash(&bytes).into()), &tables)
}

fn hash_table(linked: &Linked, number: usize, shared: &TableLayout) -> Fingerprint {
    let mut root = Projection::new(&linked.tables[number].def.root, &shared.def.root);
    keep_content(&mut root);
    let (mut hasher, mut bytes) = (Hasher::new(), Vec::new());
    push_count(&mut bytes, shared.def.key.len());
    shared
        .key_positions()
        .for_each(|key| push_name(&mut bytes, &shared.def.root.children[key].name));
    push_outline(&mut bytes, linked, &root);
    for record in &linked.records[number] {
        push_value(&mut bytes, linked, &root, record);
        if bytes.len() >= BATCH_LEN {
            hasher.update(&bytes);
            bytes.clear();
        }
    }
    Fingerprint(hasher.update(&bytes).finalize().into())
}

fn push_outline(bytes: &mut Vec<u8>, linked: &Linked, node: &Projection<'_>) {
    let name_of = |variant: usize| match (
        &node.whole.kind,
        node.whole.children.first().map(|tag| &tag.kind),
    ) {
        (Kind::Union { .. }, Some(Kind::Enum { values })) => values[variant].name.as_str(),
        (Kind::Ref { table }, _) => &linked.tables[usize::from(*table)].name,
        _ => "",
    };
    let mut variants: Vec<_> = node
        .variants
        .iter()
        .enumerate()
        .map(|(at, fields)| (name_of(at), fields))
        .collect();
    variants.sort_unstable_by_key(|(name, _)| *name);
    push_name(bytes, &node.whole.name);
    push_count(bytes, variants.len());
    for (name, fields) in variants {
        push_name(bytes, name);
        push_count(bytes, fields.len());
        fields
            .iter()
            .for_each(|field| push_outline(bytes, linked, field));
    }
}
