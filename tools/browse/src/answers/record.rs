//! One record, whole.

use lorepack::{Pack, Result, Scalar};
use serde_json::{Value as Json, json};

use super::Question;
use super::referrers::referrers;
use super::values::{Describer, link};

/// How much of each list is shown at first, and on request.
const FEW: usize = 30;
const MANY: usize = 10_000;

pub(super) fn record(pack: &Pack, question: &Question) -> Result<Json> {
    let table = question.table(pack)?;
    let record = table
        .require(&Vec::from_iter(question.all("key").map(|part| Scalar::Input(part.into())))[..])?;
    let fields = record.entries().map(|entry| {
        let (field, value) = entry?;
        let most = if question.all("whole").any(|name| name == field.name()) { MANY } else { FEW };
        Ok(json!({ "name": field.name(), "type": field.type_name(), "value": Describer::full(most).value(value)? }))
    });
    let neighbour = |position: Option<u32>| {
        position
            .map_or(Ok(None), |it| table.at(it))?
            .map(link)
            .transpose()
    };
    Ok(json!({
        "link": link(record)?,
        "previous": neighbour(record.position().checked_sub(1))?,
        "next": neighbour(record.position().checked_add(1))?,
        "fields": fields.collect::<Result<Json>>()?,
        "referrers": referrers(pack, table, record)?,
    }))
}
