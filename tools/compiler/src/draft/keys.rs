//! Chooses the columns that identify a table's rows.

use foldhash::HashSet;
use lorepack_writer::Type;

use super::model::{Field, Table};
use super::names;
use crate::node::Node;
use crate::source::ROW_NAME;

/// What a key is often called, the likeliest first.
const KEY_NAMES: [&str; 7] = ["id", "key", "slug", "identifier", "code", "uid", "guid"];
const MAX_KEY_FIELDS: usize = 4;

pub(super) fn is_key_name(name: &str) -> bool {
    KEY_NAMES.iter().any(|key| name.eq_ignore_ascii_case(key))
}

/// Sets the table's key to the first candidate that is unique, or to none.
pub(super) fn choose(table: &mut Table) {
    let fields = &table.fields;
    let id_field = fields
        .iter()
        .position(|field| field.from == ROW_NAME)
        .or_else(|| position_of(fields, "id"))
        .or_else(|| position_of(fields, &format!("{}_id", table.name)));

    let mut candidates: Vec<Vec<usize>> = Vec::new();
    if let Some(position) = id_field {
        candidates.push(vec![position]);
    }
    for name in KEY_NAMES {
        if let Some(position) = position_of(fields, name) {
            candidates.push(vec![position]);
        }
    }
    for leading_count in 1..=MAX_KEY_FIELDS.min(fields.len()) {
        candidates.push((0..leading_count).collect());
    }
    if let Some(position) = position_of(fields, "name") {
        candidates.push(vec![position]);
    }
    let key = candidates.into_iter().find(|key| is_unique(table, key));
    let key = key.unwrap_or_default();

    table.key_guess = match id_field {
        Some(id) if key == [id] => None,
        Some(id) => Some(format!(
            "`{}` is missing or repeated in some rows, or is no integer or string",
            fields[id].name
        )),
        None if key.is_empty() => Some("no column tells the rows apart".to_owned()),
        None => Some("it is in every row, and never repeats".to_owned()),
    };
    table.key = key;
}

/// Finds a field by its name, in any case and in the singular or the plural.
fn position_of(fields: &[Field], name: &str) -> Option<usize> {
    let words = names::words(name);
    fields
        .iter()
        .position(|field| names::words(&field.name) == words)
}

/// Whether the fields at the positions `key` can be a key, and differ in every row.
fn is_unique(table: &Table, key: &[usize]) -> bool {
    let fields: Vec<&Field> = key
        .iter()
        .map(|&position| &table.fields[position])
        .collect();
    let has_key_type = |field: &&Field| matches!(field.ty, Type::Int(_) | Type::String);
    if !fields.iter().all(has_key_type) {
        return false;
    }
    if let [field] = fields[..] {
        return field.values.len() == table.rows.len();
    }
    let mut seen = HashSet::default();
    for row in &table.rows {
        let values: Vec<Option<&str>> = fields
            .iter()
            .map(|field| row.find(&field.from).value().and_then(Node::tidy_text))
            .collect();
        if !seen.insert(values) {
            return false;
        }
    }
    true
}
