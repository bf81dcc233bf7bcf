//! Takes a set of rows through a list or a ref, forward or backward, in one pass.

use lorepack_format::Result;

use super::estimate::prefers_seeking;
use super::explain::Method;
use super::set::IdSet;
use crate::Field;
use crate::read::Hop;

impl Hop {
    /// The rows to which it leads from `rows`.
    pub(crate) fn forward(&self, rows: &IdSet) -> Result<IdSet> {
        match self {
            Self::Elements(list) => elements(list, rows),
            Self::Target {
                reference,
                row_count,
            } => targets(reference, *row_count, rows),
        }
    }

    /// The rows from which it leads to `rows`.
    pub(crate) fn backward(&self, rows: &IdSet) -> Result<IdSet> {
        match self {
            Self::Elements(list) => parents(list, rows),
            Self::Target { reference, .. } => referrers(reference, rows).map(|(rows, _)| rows),
        }
    }
}

/// The elements of `list` in `rows`.
pub(super) fn elements(list: &Field, rows: &IdSet) -> Result<IdSet> {
    let (mut ranges, mut elements) = (list.lists()?.elements.walk(), Vec::new());
    for row in rows.iter() {
        elements.extend(ranges.get(row)?);
    }
    Ok(IdSet::from_ids(
        list.element().map_or(0, |element| element.rows().count()),
        elements,
    ))
}

/// The rows whose `list` holds any of `elements`.
pub(super) fn parents(list: &Field, elements: &IdSet) -> Result<IdSet> {
    Ok(IdSet::from_ids(
        list.rows().count(),
        list.lists()?.parents(&elements.to_ids())?,
    ))
}

/// The ordinals of `field` in `rows`, which are ids below `universe`.
pub(super) fn targets(field: &Field, universe: u32, rows: &IdSet) -> Result<IdSet> {
    let mut targets = Vec::with_capacity(rows.len());
    for row in rows.iter() {
        if let Some(target) = field.ordinal(row)? {
            targets.push(field.as_id(target, universe)?);
        }
    }
    Ok(IdSet::from_ids(universe, targets))
}

/// All the rows whose ordinal in `field` is one of `targets`.
pub(super) fn referrers(field: &Field, targets: &IdSet) -> Result<(IdSet, Method)> {
    let (count, row_count) = (targets.len(), field.rows().count());
    let Some(values) = field
        .values()?
        .filter(|_| prefers_seeking(count as f32, row_count as f32))
    else {
        return Ok((
            pointing_to(field, &IdSet::all(row_count), targets)?,
            Method::Scan,
        ));
    };
    let (mut groups, mut positions) = (values.groups.walk(), Vec::with_capacity(4 * count));
    for &target in targets.to_ids().iter() {
        if let Some(group) = values.ordinals.position(target.into())? {
            positions.extend(groups.get(group)?);
        }
    }
    Ok((
        IdSet::from_ids(row_count, values.rows.ids_at(&positions, row_count)?),
        Method::BackwardThroughValueBlock,
    ))
}

/// Those of `rows` whose ordinal in `field` is one of `targets`.
pub(super) fn pointing_to(field: &Field, rows: &IdSet, targets: &IdSet) -> Result<IdSet> {
    let is_target =
        |ordinal: u64| u32::try_from(ordinal).is_ok_and(|target| targets.contains(target));
    rows.filter(|row| Ok(field.ordinal(row)?.is_some_and(is_target)))
}
