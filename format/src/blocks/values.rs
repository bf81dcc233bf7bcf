use std::ops::{Range, RangeInclusive};

use crate::{Block, BlockReader, BlockWriter, Ints, Ranges, Result, Tag};

/// There are never more groups than this to each row.
const MAX_SPREAD: usize = 8;

/// A field's distinct ordinals in rising order, each with the rows that hold it.
pub struct Values {
    /// The distinct ordinals, and perhaps some that no row has.
    pub ordinals: Ints,
    /// For each ordinal, and then for null, its part of `rows`.
    pub groups: Ranges,
    /// Every row once: by ordinal, nulls last, and by rising number within a group.
    pub rows: Ints,
}

impl Values {
    /// Encodes the block from each row's ordinal. A ref's are sought many at a time, so more room goes to speeding that up.
    pub fn encode(column: &[Option<u64>], is_ref: bool) -> BlockWriter {
        let (rows, groups) = sorted_rows(column);
        let nulls = rows.len() - groups.iter().map(|(_, len)| len).sum::<usize>();
        let groups = filled(
            &groups,
            (groups.len() * if is_ref { MAX_SPREAD } else { 2 }).max(rows.len() / 8),
        )
        .unwrap_or(groups);

        let mut block = BlockWriter::new(Self::TAG);
        Ints::encode(&mut block, groups.iter().map(|(ordinal, _)| *ordinal));
        Ranges::encode(
            &mut block,
            groups.iter().map(|(_, len)| *len).chain([nulls]),
        );
        Ints::encode(&mut block, rows);
        block
    }

    /// The groups whose ordinals lie in `ordinals`.
    #[inline]
    pub fn groups_between(&self, ordinals: &RangeInclusive<u64>) -> Result<Range<u32>> {
        let start = self.ordinals.lower_bound(*ordinals.start())?;
        let end = if ordinals.start() == ordinals.end() {
            start
                + u32::from(
                    start < self.ordinals.count() && self.ordinals.get(start)? == *ordinals.end(),
                )
        } else {
            ordinals
                .end()
                .checked_add(1)
                .map_or(Ok(self.ordinals.count()), |past| {
                    self.ordinals.lower_bound(past)
                })?
        };
        Ok(start..end.max(start))
    }

    /// The group of the rows that hold null.
    pub fn null_group(&self) -> u32 {
        self.ordinals.count()
    }
}

/// The rows by ordinal, nulls last, and then by number; and each distinct ordinal with its number of rows.
fn sorted_rows(column: &[Option<u64>]) -> (Vec<u32>, Vec<(u64, usize)>) {
    let (least, most) = column
        .iter()
        .flatten()
        .fold((u64::MAX, 0), |(least, most), &it| {
            (least.min(it), most.max(it))
        });
    let spread = most.saturating_sub(least);
    if spread > 2 * column.len() as u64 {
        let mut keyed: Vec<_> = column
            .iter()
            .zip(0..)
            .map(|(ordinal, row)| (ordinal.is_none(), *ordinal, row))
            .collect();
        keyed.sort_unstable();
        let groups = keyed
            .chunk_by(|a, b| a.1 == b.1)
            .filter_map(|group| Some((group[0].1?, group.len())))
            .collect();
        return (keyed.into_iter().map(|(.., row)| row).collect(), groups);
    }
    // Ordinals this close together are quicker to count than to sort.
    let group =
        |ordinal: &Option<u64>| ordinal.map_or(spread + 1, |ordinal| ordinal - least) as usize;
    let (mut rows, mut starts) = (vec![0; column.len()], vec![0_u32; spread as usize + 3]);
    column
        .iter()
        .for_each(|ordinal| starts[group(ordinal) + 1] += 1);
    let groups = (least..=most)
        .zip(&starts[1..])
        .filter(|it| *it.1 > 0)
        .map(|(ordinal, len)| (ordinal, *len as usize))
        .collect();
    (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    for (row, ordinal) in (0..).zip(column) {
        rows[starts[group(ordinal)] as usize] = row;
        starts[group(ordinal)] += 1;
    }
    (rows, groups)
}

/// Ordinals and their numbers of rows, with the unused ordinals among them too, up to `most_groups`. Consecutive
/// ordinals take no bytes and need no search.
fn filled(groups: &[(u64, usize)], most_groups: usize) -> Option<Vec<(u64, usize)>> {
    const FEW: usize = 16;
    let (least, most) = (groups.first()?.0, groups.last()?.0);
    (groups.len() > FEW && most - least < most_groups as u64).then(|| {
        let mut all: Vec<_> = (least..=most).map(|ordinal| (ordinal, 0)).collect();
        groups
            .iter()
            .for_each(|&(ordinal, len)| all[(ordinal - least) as usize].1 = len);
        all
    })
}

impl Block for Values {
    const TAG: Tag = Tag(*b"VALS");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        let (ordinals, groups) = (Ints::decode(block)?, Ranges::decode(block, row_count)?);
        let is_consistent = ordinals.count() <= row_count.saturating_mul(MAX_SPREAD as u32)
            && groups.count().checked_sub(1) == Some(ordinals.count());
        block
            .head
            .ensure(is_consistent, "there is not one group to each value")?;
        Ok(Self {
            ordinals,
            groups,
            rows: Ints::decode_exactly(block, row_count)?,
        })
    }
}
