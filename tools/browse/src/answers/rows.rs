//! A page of a table.

use lorepack::{Field, FieldKind, Pack, Path, Query, Record, Result, Selection, Table, quote_name};
use serde_json::{Value as Json, json};

use super::values::{Describer, link};
use super::{Question, mistake, timed};

const PAGE_LEN: usize = 50;

/// A field of the table, or of a struct within it.
struct Column {
    path: Path,
    /// The path to sort by, if the field has one value.
    sort: Option<String>,
}

pub(super) fn rows(pack: &Pack, question: &Question) -> Result<Json> {
    let (table, mut columns) = (question.table(pack)?, Vec::new());
    let own_key = table
        .key_fields()
        .iter()
        .filter(|key| table.field(key.name()).is_err());
    for field in own_key.chain(table.fields()) {
        add_columns(pack, table, (field, quote_name(field.name())), &mut columns)?;
    }
    let headings = columns.iter().map(|Column { path, sort }| {
        let is_number = matches!(path.field().kind(), FieldKind::Int(_) | FieldKind::F32 | FieldKind::F64);
        let is_key = table.key_fields().iter().any(|key| quote_name(key.name()) == path.as_str());
        json!({ "path": path.as_str(), "type": path.field().type_name(), "sort": sort, "isNumber": is_number, "isKey": is_key })
    });
    let sort = question.text("sort");
    let unsorted = sorted(table.all().limit(0), sort).rows().err();
    let query = sorted(
        table.filter(question.text("filter")),
        if unsorted.is_some() { "" } else { sort },
    );
    // The page keeps its headings and its filter's box when that filter is wrong.
    let found = page(query, &columns, question).unwrap_or_else(|error| mistake(&error));
    let unsorted = unsorted.map(|error| mistake(&error)["error"].take());
    Ok(
        json!({ "columns": Json::from_iter(headings), "total": table.len(), "found": found, "unsorted": unsorted }),
    )
}

fn sorted<'p>(query: Query<'p>, sort: &str) -> Query<'p> {
    match sort.strip_suffix(":desc") {
        Some(path) => query.sort_desc(path),
        None if sort.is_empty() => query,
        None => query.sort(sort),
    }
}

fn add_columns(
    pack: &Pack,
    table: Table<'_>,
    (field, path): (&Field, String),
    columns: &mut Vec<Column>,
) -> Result<()> {
    let sort = match field.kind() {
        FieldKind::Struct { fields, .. } if !fields.is_empty() => {
            let within = |field| (field, format!("{path}.{}", quote_name(Field::name(field))));
            return fields
                .iter()
                .try_for_each(|field| add_columns(pack, table, within(field), columns));
        }
        // A ref shows its target's label, so that is the order to expect.
        FieldKind::Ref { table } => Some(pack.table(table)?.label().map_or_else(
            || path.clone(),
            |label| format!("{path}.{}", label.as_str()),
        )),
        FieldKind::Union { fields, .. } => Some(format!("{path}.{}", quote_name(fields[0].name()))),
        FieldKind::List { .. }
        | FieldKind::Map { .. }
        | FieldKind::Struct { .. }
        | FieldKind::Json => None,
        _ => Some(path.clone()),
    };
    columns.push(Column {
        path: table.path(&path)?,
        sort,
    });
    Ok(())
}

fn page<'p>(query: Query<'p>, columns: &[Column], question: &Question) -> Result<Json> {
    let ((count, page, rows), microseconds) = timed(|| {
        let count = query.count()?;
        let page = question.page(count, PAGE_LEN);
        Ok((
            count,
            page,
            query.offset(page * PAGE_LEN).limit(PAGE_LEN).rows()?,
        ))
    })?;
    let cell = |record: Record<'p>, path: &Path| match record.select(path)? {
        Selection::One(value) => Describer::brief().value(value),
        Selection::Many(_) => unreachable!("a column's path crosses no list"),
    };
    let row = |record: Record<'p>| {
        let cells = columns
            .iter()
            .map(|column| cell(record, &column.path))
            .collect::<Result<Json>>()?;
        Ok(json!({ "link": link(record)?, "cells": cells }))
    };
    let rows = rows.map(|record| row(record?)).collect::<Result<Json>>()?;
    Ok(
        json!({ "count": count, "page": page + 1, "pageLength": PAGE_LEN, "microseconds": microseconds, "rows": rows }),
    )
}
