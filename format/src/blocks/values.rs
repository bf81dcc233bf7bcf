use std::ops::{Range, RangeInclusive};

use crate::{Block, BlockReader, BlockWriter, Ints, Ranges, Result, Tag};

/// A field's distinct ordinals in rising order, each with the rows that hold it.
pub struct Values {
    /// The distinct ordinals.
    pub ordinals: Ints,
    /// For each ordinal, and then for null, its part of `rows`.
    pub groups: Ranges,
    /// Every row once: by ordinal, nulls last, and by rising number within a group.
    pub rows: Ints,
}

impl Values {
    /// Encodes the block from each row's ordinal.
    pub fn encode(column: &[Option<u64>]) -> BlockWriter {
        let numbered = || column.iter().zip(0_u32..);
        let mut present: Vec<(u64, u32)> = numbered().filter_map(|(ordinal, row)| Some(((*ordinal)?, row))).collect();
        present.sort_unstable();
        let nulls = numbered().filter_map(|(ordinal, row)| ordinal.is_none().then_some(row));
        let groups = || present.chunk_by(|a, b| a.0 == b.0);

        let mut block = BlockWriter::new(Self::TAG);
        Ints::encode(&mut block, groups().map(|group| group[0].0));
        Ranges::encode(&mut block, groups().map(<[_]>::len).chain([column.len() - present.len()]));
        Ints::encode(&mut block, present.iter().map(|(_, row)| *row).chain(nulls));
        block
    }

    /// The groups whose ordinals lie in `ordinals`.
    pub fn groups_between(&self, ordinals: &RangeInclusive<u64>) -> Result<Range<u32>> {
        let start = self.ordinals.lower_bound(*ordinals.start())?;
        let end = if ordinals.start() == ordinals.end() {
            start + u32::from(start < self.ordinals.count() && self.ordinals.get(start)? == *ordinals.end())
        } else {
            ordinals.end().checked_add(1).map_or(Ok(self.ordinals.count()), |past| self.ordinals.lower_bound(past))?
        };
        Ok(start..end.max(start))
    }

    /// The group of the rows that hold null.
    pub fn null_group(&self) -> u32 {
        self.ordinals.count()
    }
}

impl Block for Values {
    const TAG: Tag = Tag(*b"VALS");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        let (ordinals, groups) = (Ints::decode(block)?, Ranges::decode(block, row_count)?);
        let is_consistent = ordinals.count() <= row_count && groups.count().checked_sub(1) == Some(ordinals.count());
        block.head.ensure(is_consistent, "there is not one group to each value")?;
        Ok(Self { ordinals, groups, rows: Ints::decode_exactly(block, row_count)? })
    }
}
