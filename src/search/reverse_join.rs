//! The reverse join: follows a search path backward, from one document to the records that lead to
//! it.
//!
//! For the path `drops.item.name`, it goes from an item's name to the drops that refer to that
//! item, and from each drop to the monster whose list holds it.
//!
//! Documents arrive best first, so a row that an earlier document has visited leads only to records
//! that were already reached with a text at least as good. Each step therefore skips the rows that
//! it has visited, and a whole search costs at most one visit for each row on the path.

use lorepack_format::blocks::{Lists, Values};

use super::search_path::SearchPath;
use super::visited::VisitedSet;
use crate::query::RecordSets;
use crate::read::Hop;
use crate::{Field, Result};

/// One hop of a search path, taken backward.
pub(super) struct ReverseStep<'a> {
    index: ReverseIndex<'a>,
    /// The table that the hop leads into. It is `None` for a list, and for a string's values.
    target_table: Option<u16>,
    /// The records to which a ref may be followed, or `None` for all of them.
    ref_targets: Option<&'a RecordSets>,
    /// The rows from which this step has already gone back.
    visited: VisitedSet,
    /// How many more rows may be read from a value block. Its groups hold each row once, but in a
    /// forged pack they could overlap and make the join quadratic.
    row_budget: usize,
}

/// Finds the rows that lead to a given row through one hop.
enum ReverseIndex<'a> {
    /// The hop enters a list, and each element has one parent.
    ListParents(&'a Lists),
    /// The hop follows a ref or a string, whose value block groups the rows by their target.
    ValueBlock(&'a Values),
    /// The field has no value block, so its `(target, row)` pairs were gathered and sorted.
    SortedPairs(Vec<(u64, u32)>),
}

impl<'a> ReverseStep<'a> {
    /// Makes a step for each hop of `path`, in the order of the hops.
    pub fn all_of(path: &'a SearchPath, ref_targets: Option<&'a RecordSets>) -> Result<Vec<Self>> {
        let hops = path.hops.iter();
        hops.map(|hop| Self::new(hop, ref_targets)).collect()
    }

    fn new(hop: &'a Hop, ref_targets: Option<&'a RecordSets>) -> Result<Self> {
        let field = hop.field();
        let index = match (hop, field.values()?) {
            (Hop::Elements(list), _) => ReverseIndex::ListParents(list.lists()?),
            (Hop::Follow { .. }, Some(values)) => ReverseIndex::ValueBlock(values),
            (Hop::Follow { .. }, None) => ReverseIndex::SortedPairs(sorted_pairs(field)?),
        };
        Ok(Self {
            index,
            target_table: hop.target_table(),
            ref_targets,
            visited: VisitedSet::new(hop.row_count()),
            row_budget: field.rows().count() as usize,
        })
    }
}

/// Scans `field`, and returns a sorted `(target, row)` pair for each row that is not null.
fn sorted_pairs(field: &Field) -> Result<Vec<(u64, u32)>> {
    let mut pairs = Vec::new();
    for row in 0..field.rows().count() {
        if let Some(target) = field.ordinal(row)? {
            pairs.push((target, row));
        }
    }
    pairs.sort_unstable();
    Ok(pairs)
}

/// Takes `steps` from last to first, starting at `row`, and calls `on_record` for each record that
/// it reaches.
///
/// `on_record` also gets the source row: the row that the path's last ref leads to, if the path has
/// a ref. The recursion carries it in `source_row`, so the first call passes `None`.
pub(super) fn reverse_join(
    steps: &mut [ReverseStep<'_>],
    row: u32,
    mut source_row: Option<u32>,
    on_record: &mut impl FnMut(u32, Option<u32>),
) -> Result<()> {
    let Some((step, earlier_steps)) = steps.split_last_mut() else {
        // No hop is left, so the row is a record of the table that is being searched.
        on_record(row, source_row);
        return Ok(());
    };
    if !step.visited.insert(row) {
        return Ok(());
    }
    if let Some(table) = step.target_table {
        if step
            .ref_targets
            .is_some_and(|sets| !sets.allows(table, row))
        {
            return Ok(());
        }
        // The first ref on the way back is the last ref of the path.
        source_row = source_row.or(Some(row));
    }

    match &step.index {
        ReverseIndex::ListParents(lists) => {
            let parent = lists.parent(row)?;
            reverse_join(earlier_steps, parent, source_row, on_record)?;
        }
        ReverseIndex::ValueBlock(values) => {
            let Some(group) = values.ordinals.position(row.into())? else {
                // Nothing refers to this row.
                return Ok(());
            };
            let positions = values.groups.get(group)?;
            if positions.len() > step.row_budget {
                return Err(values.rows.malformed("ranges overlap").into());
            }
            step.row_budget -= positions.len();
            for position in positions {
                let referrer = values.rows.id(position, values.rows.count())?;
                reverse_join(earlier_steps, referrer, source_row, on_record)?;
            }
        }
        ReverseIndex::SortedPairs(pairs) => {
            let wanted = u64::from(row);
            let first = pairs.partition_point(|&(target, _)| target < wanted);
            for &(target, referrer) in &pairs[first..] {
                if target != wanted {
                    break;
                }
                reverse_join(earlier_steps, referrer, source_row, on_record)?;
            }
        }
    }
    Ok(())
}
