//! Facet counts: how many records of a set have each value of a field.
//!
//! There are two ways to count. Scanning the field's value block passes over every row of the table
//! once, already grouped by value. Reading each record's value costs more for each record, so it
//! wins when the records are few. It is also the only way through a list or a ref.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lorepack_format::Kind;
use lorepack_format::blocks::Values;

use super::column::Column;
use super::set::IdSet;
use crate::read::Hop;
use crate::{Path, Result, Table, Value};

/// Reading and grouping one record's value costs about as much as passing over this many rows in a
/// value block.
const RECORD_COST: usize = 8;

/// A value, and how many records have it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tally<'p> {
    /// The table of those records.
    pub table: Table<'p>,
    /// The value. Texts that sort alike count as one value.
    pub value: Value<'p>,
    /// The number of records.
    pub count: usize,
}

/// A [`Tally`] whose value has not been decoded yet.
struct FacetCount {
    /// `None` stands for null.
    value: Option<StoredValue>,
    count: usize,
}

/// A value's ordinal, and one of the rows from which the value can be read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct StoredValue {
    ordinal: u64,
    row: u32,
}

/// Counts `records` by their values at `path`. The commonest value comes first, ties are in the
/// values' order, and null comes last.
pub(crate) fn count_facets<'p>(
    table: Table<'p>,
    records: &IdSet,
    mut path: Path,
) -> Result<Vec<Tally<'p>>> {
    path.check_one_type()?;
    path.enter_lists();
    let field = path.end.within(table.pack)?;
    if let Some(problem) = why_uncountable(field.stored_kind()) {
        return Err(path.text.error(problem));
    }

    let column = Column::of(table.pack, field)?;
    let mut facets = match column.values()? {
        Some(values) if path.hops.is_empty() && prefers_scan(table, values, records) => {
            count_by_scanning(values, records)?
        }
        _ => count_by_reading(&path.hops, column, records)?,
    };
    facets.sort_unstable_by_key(|facet| (facet.value.is_none(), Reverse(facet.count), facet.value));

    let mut tallies = Vec::with_capacity(facets.len());
    for facet in facets {
        let value = match facet.value {
            Some(stored) => Value::read_at(table.pack, field, stored.row)?,
            None => Value::Null,
        };
        tallies.push(Tally {
            table,
            value,
            count: facet.count,
        });
    }
    Ok(tallies)
}

fn why_uncountable(kind: &Kind) -> Option<&'static str> {
    match kind {
        Kind::Struct | Kind::Union { .. } => Some("this has fields; count by one of them"),
        Kind::Json => Some("a `json` value cannot be counted by"),
        Kind::Unknown => Some("this reader cannot count by that type"),
        _ => None,
    }
}

fn prefers_scan(table: Table<'_>, values: &Values, records: &IdSet) -> bool {
    let scan_cost = table.len() + values.groups.count() as usize;
    scan_cost <= RECORD_COST * records.len()
}

/// Counts the records in each group of the field's value block.
fn count_by_scanning(values: &Values, records: &IdSet) -> Result<Vec<FacetCount>> {
    let row_count = values.rows.count();
    let mut groups = values.groups.walk();
    let mut facets = Vec::new();
    for group in 0..values.groups.count() {
        let span = groups.get(group)?;
        let mut count = 0;
        values.rows.for_each_id(span.clone(), row_count, |row| {
            count += usize::from(records.contains(row));
        })?;
        if count == 0 {
            continue;
        }
        let value = if group == values.null_group() {
            None
        } else {
            Some(StoredValue {
                ordinal: values.ordinals.get(group)?,
                row: values.rows.id(span.start, row_count)?,
            })
        };
        facets.push(FacetCount { value, count });
    }
    Ok(facets)
}

/// Follows the path from each record, and counts the values at its end.
fn count_by_reading(hops: &[Hop], column: Column<'_>, records: &IdSet) -> Result<Vec<FacetCount>> {
    let mut facets_by_ordinal = BTreeMap::new();
    // Scratch buffer for one record's values, reused to avoid allocating.
    let mut values = Vec::new();
    for record in records.iter() {
        read_values(hops, column, record, &mut values)?;
        // A record counts once for each of its distinct values.
        values.sort_unstable();
        values.dedup_by_key(|value| ordinal_of(*value));
        for value in values.drain(..) {
            let facet = facets_by_ordinal
                .entry(ordinal_of(value))
                .or_insert(FacetCount { value, count: 0 });
            facet.count += 1;
        }
    }
    Ok(facets_by_ordinal.into_values().collect())
}

/// Appends to `values` all that one record has at the end of a path.
#[inline]
fn read_values(
    hops: &[Hop],
    column: Column<'_>,
    record: u32,
    values: &mut Vec<Option<StoredValue>>,
) -> Result<()> {
    let mut rows = IdSet::List(vec![record]);
    for hop in hops {
        // A path through a null gives null.
        if hop.field().slot().has_nulls() {
            for row in rows.iter() {
                if hop.field().ordinal(row)?.is_none() {
                    values.push(None);
                }
            }
        }
        rows = hop.forward(&rows)?;
    }
    for row in rows.iter() {
        let ordinal = column.ordinal(row)?;
        values.push(ordinal.map(|ordinal| StoredValue { ordinal, row }));
    }
    Ok(())
}

fn ordinal_of(value: Option<StoredValue>) -> Option<u64> {
    value.map(|value| value.ordinal)
}
