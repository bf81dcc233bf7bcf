//! One record, whole.

use lorepack::{Pack, Result, Scalar, Table};
use serde_json::{Value as Json, json};

use super::Params;
use super::referrers::referrers;
use super::values::{Describer, link};

/// How many elements of a list are shown at first.
const PREVIEW_LEN: usize = 30;
/// How many are shown of a field that the parameter `whole` or `field` names.
const EXPANDED_LEN: usize = 10_000;

pub(super) fn record(pack: &Pack, params: &Params) -> Result<Json> {
    let table = params.table(pack)?;
    let key: Vec<Scalar<'_>> = params
        .all("key")
        .map(|part| Scalar::Input(part.into()))
        .collect();
    let record = table.require(key.as_slice())?;
    let own_link = link(record)?;
    let previous = link_at(table, record.position().checked_sub(1))?;
    let next = link_at(table, record.position().checked_add(1))?;

    let expanded: Vec<&str> = params.all("whole").chain(params.all("field")).collect();
    let mut fields = Vec::new();
    for entry in record.entries() {
        let (field, value) = entry?;
        let is_expanded = expanded.contains(&field.name());
        let max_elements = if is_expanded {
            EXPANDED_LEN
        } else {
            PREVIEW_LEN
        };
        fields.push(json!({
            "name": field.name(),
            "type": field.type_name(),
            "value": Describer::full(max_elements).value(value)?,
        }));
    }
    Ok(json!({
        "link": own_link,
        "previous": previous,
        "next": next,
        "fields": fields,
        "referrers": referrers(pack, table, record)?,
    }))
}

/// A link to the record at `position`, or null if there is none.
fn link_at(table: Table<'_>, position: Option<u32>) -> Result<Json> {
    let Some(position) = position else {
        return Ok(Json::Null);
    };
    match table.at(position)? {
        Some(record) => link(record),
        None => Ok(Json::Null),
    }
}
