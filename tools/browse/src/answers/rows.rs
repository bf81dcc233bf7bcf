//! A page of a table.

use std::time::Instant;

use lorepack::{Field, FieldKind, Pack, Path, Query, Record, Result, Selection, Table, quote_name};
use serde_json::{Value as Json, json};

use super::values::{Describer, link};
use super::{Params, describe_error, microseconds_since};

const PAGE_LEN: usize = 50;

/// A field of the table, or of a struct within it.
struct Column {
    path: Path,
    /// The path to sort by, if the field has one value.
    sort: Option<String>,
}

pub(super) fn rows(pack: &Pack, params: &Params) -> Result<Json> {
    let table = params.table(pack)?;
    let mut columns = Vec::new();
    // `$row` is the only key that is not among the fields.
    let position_key = table
        .key_fields()
        .iter()
        .filter(|key| table.field(key.name()).is_err());
    for field in position_key.chain(table.fields()) {
        add_columns(pack, table, field, quote_name(field.name()), &mut columns)?;
    }
    let headings: Json = columns
        .iter()
        .map(|column| heading(table, column))
        .collect();

    // A wrong sort is tried alone and reported apart, and the rows are then shown unsorted.
    let sort = params.text("sort");
    let mut query = table.filter(params.text("filter"));
    let mut sort_error = Json::Null;
    match sorted(table.all().limit(0), sort).rows() {
        Ok(_) => query = sorted(query, sort),
        Err(error) => sort_error = describe_error(&error)["error"].take(),
    }

    // The page keeps its headings and its filter's box when that filter is wrong.
    let found = page(query, &columns, params).unwrap_or_else(|error| describe_error(&error));
    Ok(json!({
        "columns": headings,
        "total": table.len(),
        "found": found,
        "unsorted": sort_error,
    }))
}

fn heading(table: Table<'_>, column: &Column) -> Json {
    let path = column.path.as_str();
    let field = column.path.field();
    let is_number = matches!(
        field.kind(),
        FieldKind::Int(_) | FieldKind::F32 | FieldKind::F64
    );
    let is_key = table
        .key_fields()
        .iter()
        .any(|key| quote_name(key.name()) == path);
    json!({
        "path": path,
        "type": field.type_name(),
        "sort": column.sort,
        "isNumber": is_number,
        "isKey": is_key,
    })
}

fn sorted<'p>(query: Query<'p>, sort: &str) -> Query<'p> {
    match sort.strip_suffix(":desc") {
        Some(path) => query.sort_desc(path),
        None if sort.is_empty() => query,
        None => query.sort(sort),
    }
}

/// Adds a column for `field`, which is at `path`, or if it is a struct, one for each of its fields.
fn add_columns(
    pack: &Pack,
    table: Table<'_>,
    field: &Field,
    path: String,
    columns: &mut Vec<Column>,
) -> Result<()> {
    // Aliases are there to be searched, and would crowd the table. A record's own page shows them.
    if table.text_of_alias(field).is_some() {
        return Ok(());
    }
    let sort = match field.kind() {
        FieldKind::Struct { fields, .. } if !fields.is_empty() => {
            for child in fields {
                let child_path = format!("{path}.{}", quote_name(child.name()));
                add_columns(pack, table, child, child_path, columns)?;
            }
            return Ok(());
        }
        // A ref shows its target's label, so that is the order to expect.
        FieldKind::Ref { table: target } => match pack.table(target)?.label() {
            Some(label) => Some(format!("{path}.{}", label.as_str())),
            None => Some(path.clone()),
        },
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

fn page(query: Query<'_>, columns: &[Column], params: &Params) -> Result<Json> {
    let start = Instant::now();
    let count = query.count()?;
    let page = params.page(count, PAGE_LEN);
    let records = query.offset(page * PAGE_LEN).limit(PAGE_LEN).rows()?;
    let microseconds = microseconds_since(start);

    let mut rows = Vec::new();
    for record in records {
        rows.push(row(record?, columns)?);
    }
    Ok(json!({
        "count": count,
        "page": page + 1,
        "pageLength": PAGE_LEN,
        "microseconds": microseconds,
        "rows": rows,
    }))
}

fn row(record: Record<'_>, columns: &[Column]) -> Result<Json> {
    let mut cells = Vec::new();
    for column in columns {
        let Selection::One(value) = record.select(&column.path)? else {
            unreachable!("a column's path crosses no list");
        };
        cells.push(Describer::brief().value(value)?);
    }
    Ok(json!({ "link": link(record)?, "cells": cells }))
}
