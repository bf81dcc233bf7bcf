//! The search box.

use lorepack::{Hit, Pack, Result, Scalar, Selection, Table, Value};
use serde_json::{Value as Json, json};

use super::values::link;
use super::{Question, timed};

const PAGE_LEN: usize = 30;

pub(super) fn search(pack: &Pack, question: &Question) -> Result<Json> {
    let typed = question.text("q");
    let ((counts, count, page, hits), microseconds) = timed(|| {
        let everywhere = pack.search(typed);
        let counts = everywhere.count_by_table()?;
        let search = match question.text("table") {
            "" => everywhere,
            table if everywhere.is_near()? => pack.search_in([table], typed),
            // Another table may have the exact hits, and this one's tab must list what its count says.
            table => pack.search_in([table], typed).exact(),
        };
        let count = search.count()?;
        let page = question.page(count, PAGE_LEN);
        Ok((
            counts,
            count,
            page,
            search.offset(page * PAGE_LEN).limit(PAGE_LEN).hits()?,
        ))
    })?;
    Ok(json!({
        "tables": Json::from_iter(counts.iter().map(|(table, count)| json!({ "name": table.name(), "count": count }))),
        "count": count,
        "page": page + 1,
        "pageLength": PAGE_LEN,
        "microseconds": microseconds,
        "isNear": hits.iter().any(|hit| hit.is_near),
        "hits": hits.iter().map(describe).collect::<Result<Json>>()?,
        "byKey": by_key(pack, question)?,
    }))
}

fn describe(hit: &Hit<'_>) -> Result<Json> {
    Ok(json!({
        "link": link(hit.record)?,
        "path": hit.path,
        "isLabel": hit.table.label().is_some_and(|label| label.as_str() == hit.path),
        "source": (hit.source != hit.record).then(|| link(hit.source)).transpose()?,
        "pieces": Json::from_iter(hit.pieces().map(|piece| json!(piece))),
        "isFallback": is_fallback(hit)?,
    }))
}

fn is_fallback(hit: &Hit<'_>) -> Result<bool> {
    let values = match hit.record.select(&hit.table.path(hit.path)?)? {
        Selection::One(value) => vec![value],
        Selection::Many(values) => values,
    };
    Ok(values.iter().any(|value| matches!(value, Value::Text(it) if it.is_fallback && std::ptr::eq(it.text, hit.text))))
}

/// People also paste an id into the box.
fn by_key(pack: &Pack, question: &Question) -> Result<Json> {
    let (key, wanted) = (
        Scalar::Input(question.text("q").trim().into()),
        question.text("table"),
    );
    let is_wanted = |table: &Table<'_>| wanted.is_empty() || table.name() == wanted;
    let tables = pack.tables().flatten().filter(is_wanted);
    tables
        .filter_map(|table| Some(link(table.get(key.clone()).ok()??)))
        .collect()
}
