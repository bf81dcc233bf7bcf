//! Counts records by a field's values.

use std::cmp::Reverse;

use lorepack_format::Kind;
use lorepack_format::blocks::Values;

use super::column::Column;
use super::set::IdSet;
use crate::read::Hop;
use crate::{Path, Result, Table, Value};

/// Reading and sorting one record's value costs about as much as passing this many rows in a value block.
const READ_COST: usize = 8;

/// A value, and how many records have it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tally<'p> {
    /// The table of those records.
    pub table: Table<'p>,
    /// The value. Texts that sort alike are one.
    pub value: Value<'p>,
    /// The number of records.
    pub count: usize,
}

/// A value's ordinal and one of the rows that hold it, or `None` for null.
type Sample = Option<(u64, u32)>;

pub(crate) fn tally<'p>(
    table: Table<'p>,
    records: &IdSet,
    mut path: Path,
) -> Result<Vec<Tally<'p>>> {
    path.check_one_type()?;
    path.enter_lists();
    let field = path.end.within(table.pack)?;
    let column = match field.stored_kind() {
        Kind::Struct | Kind::Union { .. } => {
            return Err(path.text.error("this has fields; count by one of them"));
        }
        Kind::Json => return Err(path.text.error("a `json` value cannot be counted by")),
        Kind::Unknown => return Err(path.text.error("this reader cannot count by that type")),
        _ => Column::of(table.pack, field)?,
    };
    let is_walk_short = |values: &&Values| {
        path.hops.is_empty()
            && table.len() + values.groups.count() as usize <= READ_COST * records.len()
    };
    let mut counts = match column.values()?.filter(is_walk_short) {
        Some(values) => walk(values, records)?,
        None => read(&path.hops, column, records)?,
    };
    counts.sort_unstable_by_key(|&(sample, count)| (sample.is_none(), Reverse(count), sample));
    let value = |sample: Sample| {
        sample.map_or(Ok(Value::Null), |(_, row)| {
            Value::read_at(table.pack, field, row)
        })
    };
    counts
        .into_iter()
        .map(|(sample, count)| {
            Ok(Tally {
                table,
                value: value(sample)?,
                count,
            })
        })
        .collect()
}

/// Counts the records in each group of the field's value block.
fn walk(values: &Values, records: &IdSet) -> Result<Vec<(Sample, usize)>> {
    let (mut groups, row_count, mut counts) =
        (values.groups.walk(), values.rows.count(), Vec::new());
    for group in 0..values.groups.count() {
        let (positions, mut count) = (groups.get(group)?, 0);
        values
            .rows
            .for_each_id(positions.clone(), row_count, |row| {
                count += usize::from(records.contains(row))
            })?;
        if count > 0 && group == values.null_group() {
            counts.push((None, count));
        } else if count > 0 {
            counts.push((
                Some((
                    values.ordinals.get(group)?,
                    values.rows.id(positions.start, row_count)?,
                )),
                count,
            ));
        }
    }
    Ok(counts)
}

/// Follows the path from each record.
fn read(hops: &[Hop], column: Column<'_>, records: &IdSet) -> Result<Vec<(Sample, usize)>> {
    let (mut counts, mut samples) = (std::collections::BTreeMap::new(), Vec::<Sample>::new());
    for record in records.iter() {
        let mut rows = IdSet::List(vec![record]);
        for hop in hops {
            for row in rows.iter().filter(|_| hop.field().slot().has_nulls()) {
                samples.extend(hop.field().ordinal(row)?.is_none().then_some(None));
            }
            rows = hop.forward(&rows)?;
        }
        for row in rows.iter() {
            samples.push(column.ordinal(row)?.map(|ordinal| (ordinal, row)));
        }
        let ordinal_of = |sample: &Sample| sample.map(|(ordinal, _)| ordinal);
        samples.sort_unstable();
        samples.dedup_by_key(|sample| ordinal_of(sample));
        samples
            .drain(..)
            .for_each(|sample| counts.entry(ordinal_of(&sample)).or_insert((sample, 0)).1 += 1);
    }
    Ok(counts.into_values().collect())
}
