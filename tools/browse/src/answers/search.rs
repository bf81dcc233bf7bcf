//! The search box.

use std::time::Instant;

use lorepack::{Hit, Pack, Result, Scalar, Selection, Value};
use serde_json::{Value as Json, json};

use super::values::link;
use super::{Params, microseconds_since};

const PAGE_LEN: usize = 30;

pub(super) fn search(pack: &Pack, params: &Params) -> Result<Json> {
    let input = params.text("q");
    let start = Instant::now();
    let mut search = pack.search(input);
    let counts = search.count_by_table()?;
    let table = params.text("table");
    if !table.is_empty() {
        search = search.tab(table);
    }
    if params.text("order") == "name" {
        search = search.sort("$label");
    }
    let count = search.count()?;
    let page = params.page(count, PAGE_LEN);
    let hits = search.offset(page * PAGE_LEN).limit(PAGE_LEN).hits()?;
    let microseconds = microseconds_since(start);

    let mut tables = Vec::new();
    for (table, count) in &counts {
        tables.push(json!({ "name": table.name(), "count": count }));
    }
    Ok(json!({
        "tables": tables,
        "count": count,
        "page": page + 1,
        "pageLength": PAGE_LEN,
        "microseconds": microseconds,
        "isNear": hits.iter().any(|hit| hit.is_near),
        "hits": hits.iter().map(describe).collect::<Result<Json>>()?,
        "byKey": by_key(pack, params)?,
    }))
}

fn describe(hit: &Hit<'_>) -> Result<Json> {
    // The text can belong to another record, which this one refers to.
    let source = if hit.source == hit.record {
        Json::Null
    } else {
        link(hit.source)?
    };
    Ok(json!({
        "link": link(hit.record)?,
        "path": hit.path,
        "isLabel": hit.table.label().is_some_and(|label| label.as_str() == hit.path),
        "source": source,
        "pieces": Json::from_iter(hit.pieces().map(|piece| json!(piece))),
        "isFallback": is_fallback(hit)?,
    }))
}

/// Whether the text that matched stands in for a missing translation.
fn is_fallback(hit: &Hit<'_>) -> Result<bool> {
    let path = hit.table.path(hit.path)?;
    let values = match hit.record.select(&path)? {
        Selection::One(value) => vec![value],
        Selection::Many(values) => values,
    };
    // The path can lead to several equal texts. The one that matched has the hit's address.
    Ok(values.iter().any(|value| match value {
        Value::Text(text) => text.is_fallback && std::ptr::eq(text.text, hit.text),
        _ => false,
    }))
}

/// Links to the records whose key is what was typed, since people also paste an id into the box.
fn by_key(pack: &Pack, params: &Params) -> Result<Json> {
    let key = Scalar::Input(params.text("q").trim().into());
    let wanted = params.text("table");
    let mut links = Vec::new();
    for table in pack.tables().flatten() {
        if !wanted.is_empty() && table.name() != wanted {
            continue;
        }
        // The lookup fails if the table's key has another type, and that is just no match.
        if let Ok(Some(record)) = table.get(key.clone()) {
            links.push(link(record)?);
        }
    }
    Ok(links.into())
}
