//! Computes the fingerprints: hashes of the content that all targets share, as `SPEC.md` defines.

use blake3::Hasher;
use lorepack_format::blocks::{Fingerprint, Fingerprints};
use lorepack_format::{BlockWriter, Kind, NodeDef};
use rayon::prelude::*;

use super::hash_input::{content_projection, push_count, push_string, push_value};
use crate::layout::{TableLayout, lay_out};
use crate::link::LinkedTables;
use crate::projection::Projection;
use crate::schema::Schema;

/// BLAKE3 is several times quicker on this many bytes at once than on one record at a time.
const BATCH_LEN: usize = 64 << 10;

/// Encodes the fingerprint of the pack, and that of each table that all targets get.
pub(super) fn encode_fingerprints(schema: &Schema, linked: &LinkedTables) -> BlockWriter {
    let shared_schema = schema.shared_by(&schema.targets);
    let shared_tables = lay_out(&shared_schema);
    let hash_if_shared = |table: usize| {
        let position = shared_schema.table_position(&linked.tables[table].name)?;
        Some(hash_table(linked, table, &shared_tables[position]))
    };
    let table_fingerprints: Vec<Option<Fingerprint>> = (0..linked.tables.len())
        .into_par_iter()
        .map(hash_if_shared)
        .collect();

    let pack_fingerprint = hash_pack(&linked.tables, &table_fingerprints);
    Fingerprints::encode(pack_fingerprint, &table_fingerprints)
}

/// Hashes the names and fingerprints of the shared tables, in order of name.
fn hash_pack(tables: &[TableLayout], fingerprints: &[Option<Fingerprint>]) -> Fingerprint {
    let mut named_hashes = Vec::new();
    for (table, fingerprint) in tables.iter().zip(fingerprints) {
        if let Some(Fingerprint(hash)) = fingerprint {
            named_hashes.push((&table.name, hash));
        }
    }
    named_hashes.sort_unstable();

    let mut bytes = Vec::new();
    for (name, hash) in named_hashes {
        push_string(&mut bytes, name);
        bytes.extend(hash);
    }
    Fingerprint(blake3::hash(&bytes).into())
}

/// Hashes a table's key, outline and records. Only the fields that `shared` has are included.
fn hash_table(linked: &LinkedTables, table: usize, shared: &TableLayout) -> Fingerprint {
    let content = content_projection(&linked.tables[table].def.root, &shared.def.root);

    let mut bytes = Vec::new();
    push_count(&mut bytes, shared.def.key.len());
    for position in shared.key_positions() {
        push_string(&mut bytes, &shared.def.root.children[position].name);
    }
    push_outline(&mut bytes, linked, &content);

    let mut hasher = Hasher::new();
    for record in &linked.records[table] {
        push_value(&mut bytes, linked, &content, record);
        if bytes.len() >= BATCH_LEN {
            hasher.update(&bytes);
            bytes.clear();
        }
    }
    hasher.update(&bytes);
    Fingerprint(hasher.finalize().into())
}

/// Serializes the names of a node, its variants and their fields. They are sorted by name, so that
/// the order in which they were declared does not count.
fn push_outline(bytes: &mut Vec<u8>, linked: &LinkedTables, projection: &Projection<'_>) {
    let mut variants = Vec::new();
    for (variant, fields) in projection.variants.iter().enumerate() {
        variants.push((variant_name(linked, projection.node, variant), fields));
    }
    variants.sort_unstable_by_key(|(name, _)| *name);

    push_string(bytes, &projection.node.name);
    push_count(bytes, variants.len());
    for (name, fields) in variants {
        push_string(bytes, name);
        push_count(bytes, fields.len());
        for field in fields {
            push_outline(bytes, linked, field);
        }
    }
}

/// The name of a variant in an outline. A node that is not a union has one variant, which is named
/// after the referenced table for a ref, and has an empty name otherwise.
fn variant_name<'a>(linked: &'a LinkedTables, node: &'a NodeDef, variant: usize) -> &'a str {
    match &node.kind {
        Kind::Union { .. } => match &node.children[0].kind {
            Kind::Enum { values } => &values[variant].name,
            _ => unreachable!("a union's tag is an enum"),
        },
        Kind::Ref { table } => &linked.tables[usize::from(*table)].name,
        _ => "",
    }
}
