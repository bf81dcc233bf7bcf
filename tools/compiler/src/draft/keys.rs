//! The columns that identify a table's rows.

use foldhash::HashSet;
use lorepack_writer::Type;

use super::{Table, names};
use crate::node::Node;
use crate::source::{ROW_NAME, Row};

/// What a key is often called, the surest first.
pub(super) const NAMES: [&str; 7] = ["id", "key", "slug", "identifier", "code", "uid", "guid"];
const MAX_KEY_FIELDS: usize = 4;

pub(super) fn choose(table: &mut Table) {
    let Table {
        fields, rows, name, ..
    } = &*table;
    let can_be_key = |&field: &usize| matches!(fields[field].ty, Type::Int(_) | Type::String);
    let is_unique = |key: &Vec<usize>| match key[..] {
        [field] => can_be_key(&field) && fields[field].values.len() == rows.len(),
        _ => {
            let mut seen = HashSet::default();
            let key_of = |row| {
                Vec::from_iter(key.iter().map(|&it| {
                    Row::find(row, &fields[it].from)
                        .value()
                        .and_then(Node::tidy_text)
                }))
            };
            key.iter().all(can_be_key) && rows.iter().all(|row| seen.insert(key_of(row)))
        }
    };
    let named = |name: &str| {
        fields
            .iter()
            .position(|field| names::words(&field.name) == names::words(name))
    };
    let own_id = fields
        .iter()
        .position(|field| field.from == ROW_NAME)
        .or_else(|| named("id"))
        .or_else(|| named(&format!("{name}_id")));

    let by_name = NAMES.iter().filter_map(|name| named(name));
    let leading = (1..=MAX_KEY_FIELDS.min(fields.len())).map(|len| (0..len).collect());
    let mut candidates = own_id
        .into_iter()
        .chain(by_name)
        .map(|field| vec![field])
        .chain(leading)
        .chain(named("name").map(|it| vec![it]));
    let key = candidates.find(is_unique).unwrap_or_default();
    table.key_guess = match own_id {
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
