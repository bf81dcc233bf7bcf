//! Semi-joins: each takes a set of rows through a list or a ref, forward or backward, in one pass.

use lorepack_format::blocks::Values;
use lorepack_format::{RangeWalk, Result};

use super::cost::prefers_seeking;
use super::explain::Method;
use super::set::IdSet;
use crate::Field;
use crate::read::Hop;

/// A guess at how many rows point to each target, used only to reserve memory.
const REFERRERS_PER_TARGET: usize = 4;
/// Up to this many rows are quicker to read one by one than in bulk.
const SMALL_GROUP: usize = 4;

impl Hop {
    /// The rows to which this hop leads from `rows`.
    pub(crate) fn forward(&self, rows: &IdSet) -> Result<IdSet> {
        match self {
            Self::Elements(list) => elements(list, rows),
            Self::Follow {
                reference,
                row_count,
            } => targets(reference, *row_count, rows),
        }
    }

    /// The rows from which this hop leads to any of `rows`.
    pub(crate) fn backward(&self, rows: &IdSet) -> Result<IdSet> {
        match self {
            Self::Elements(list) => parents(list, rows),
            Self::Follow { reference, .. } => {
                let (referrers, _method) = referrers(reference, rows)?;
                Ok(referrers)
            }
        }
    }
}

/// The elements of `list` in `rows`.
pub(super) fn elements(list: &Field, rows: &IdSet) -> Result<IdSet> {
    let mut element_ranges = list.lists()?.elements.walk();
    let mut elements = Vec::new();
    for row in rows.iter() {
        elements.extend(element_ranges.get(row)?);
    }
    let universe = list.element().map_or(0, |element| element.rows().count());
    Ok(IdSet::from_ids(universe, elements))
}

/// The rows whose `list` holds any of `elements`.
pub(super) fn parents(list: &Field, elements: &IdSet) -> Result<IdSet> {
    let parents = list.lists()?.parents(&elements.to_ids())?;
    Ok(IdSet::from_ids(list.rows().count(), parents))
}

/// The targets to which `field` points in `rows`. They are ids below `universe`.
pub(super) fn targets(field: &Field, universe: u32, rows: &IdSet) -> Result<IdSet> {
    let mut targets = Vec::with_capacity(rows.len());
    let mut highest = None;
    field
        .rows()
        .for_each(field.slot(), rows.iter(), |_, ordinal| {
            highest = highest.max(ordinal);
            targets.extend(ordinal.map(|ordinal| ordinal as u32));
        })?;
    if let Some(highest) = highest {
        field.as_id(highest, universe)?;
    }
    Ok(IdSet::from_ids(universe, targets))
}

/// All the rows whose `field` points to one of `targets`, and how they were found.
pub(super) fn referrers(field: &Field, targets: &IdSet) -> Result<(IdSet, Method)> {
    let target_count = targets.len();
    let row_count = field.rows().count();
    match field.values()? {
        Some(values) if prefers_seeking(target_count as f32, row_count as f32) => {
            let rows = seek_referrers(values, &targets.to_ids(), row_count)?;
            Ok((rows, Method::BackwardThroughValueBlock))
        }
        _ => {
            let rows = pointing_to(field, &IdSet::all(row_count), targets)?;
            Ok((rows, Method::Scan))
        }
    }
}

/// Looks each of `targets` up in a value block, and gathers the rows of its group.
fn seek_referrers(values: &Values, targets: &[u32], row_count: u32) -> Result<IdSet> {
    let mut rows = Vec::with_capacity(REFERRERS_PER_TARGET * targets.len());
    append_referrers(values, targets, &mut values.groups.walk(), &mut rows)?;
    Ok(IdSet::from_ids(row_count, rows))
}

/// Appends the rows that point to each of `targets`. `groups` must walk the groups of `values`.
#[inline]
pub(super) fn append_referrers(
    values: &Values,
    targets: &[u32],
    groups: &mut RangeWalk<'_>,
    rows: &mut Vec<u32>,
) -> Result<()> {
    let row_count = values.rows.count();
    for &target in targets {
        let Some(group) = values.ordinals.position(target.into())? else {
            continue;
        };
        let positions = groups.get(group)?;
        if positions.len() > SMALL_GROUP {
            values.rows.append_ids(positions, row_count, rows)?;
            continue;
        }
        for position in positions {
            rows.push(values.rows.id(position, row_count)?);
        }
    }
    Ok(())
}

/// Those of `rows` whose `field` points to one of `targets`.
pub(super) fn pointing_to(field: &Field, rows: &IdSet, targets: &IdSet) -> Result<IdSet> {
    let targets = targets.for_lookups(rows.len());
    rows.filter(|row| {
        let Some(ordinal) = field.ordinal(row)? else {
            return Ok(false);
        };
        Ok(u32::try_from(ordinal).is_ok_and(|target| targets.contains(target)))
    })
}
