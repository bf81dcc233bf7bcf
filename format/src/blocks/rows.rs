use std::collections::HashSet;

use crate::arrays::Coding;
use crate::head::{HeadReader, HeadWriter};
use crate::span::Span;
use crate::{Block, BlockReader, BlockWriter, Error, Result, Tag};

/// Constant fields take no bytes, but a row takes one for this many nodes, so that a file's size bounds its values.
const NODES_PER_BYTE: u32 = 16;

/// Where a node's ordinal lies in a row. The default takes no bytes and is never null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    offset: u32,
    coding: Coding,
    /// An ordinal that no value has, and that stands for null.
    null: Option<u64>,
}

impl Slot {
    /// The slot that gives each row its own position.
    pub const POSITION: Self = Self {
        offset: 0,
        coding: Coding::POSITION,
        null: None,
    };

    /// Whether any row can hold null here.
    pub fn has_nulls(&self) -> bool {
        self.null.is_some()
    }

    pub(crate) fn encode(&self, head: &mut HeadWriter) {
        head.number(self.offset);
        self.coding.encode(head);
        head.number(self.null.is_some());
        self.null.into_iter().for_each(|null| head.number(null));
    }

    pub(crate) fn decode(head: &mut HeadReader<'_>) -> Result<Self> {
        let (offset, coding) = (head.number()?, Coding::decode(head)?);
        Ok(Self {
            offset,
            coding,
            null: if head.flag()? {
                Some(head.number()?)
            } else {
                None
            },
        })
    }
}

/// The fixed-width part of a table's records, or of a list's elements.
#[derive(Clone)]
pub struct Rows {
    bytes: Span,
    count: u32,
    stride: u32,
}

impl Rows {
    /// Encodes `count` rows for `node_count` nodes from the columns of those that have a slot, and gives their slots.
    pub fn encode(
        count: u32,
        node_count: u32,
        columns: &[&[Option<u64>]],
    ) -> (BlockWriter, Vec<Slot>) {
        let (mut used, mut ordinals) = (0, Vec::new());
        let mut place = |column: &[Option<u64>]| {
            let null = column.contains(&None).then(|| unused_ordinal(column));
            ordinals.clear();
            ordinals.extend(column.iter().filter_map(|ordinal| ordinal.or(null)));
            let slot = Slot {
                offset: used,
                coding: Coding::fit(&ordinals),
                null,
            };
            used += u32::from(slot.coding.width);
            slot
        };
        let slots: Vec<Slot> = columns.iter().map(|column| place(column)).collect();

        let stride = used.max(node_count.div_ceil(NODES_PER_BYTE));
        let mut block = BlockWriter::new(Self::TAG);
        block.head.number(count);
        block.head.number(stride);
        block.body.reserve(count as usize * stride as usize + 8);
        for row in 0..count as usize {
            for (slot, column) in slots.iter().zip(columns) {
                slot.coding.push(
                    &mut block.body,
                    row,
                    column[row].or(slot.null).unwrap_or_default(),
                );
            }
            block.body.resize((row + 1) * stride as usize, 0);
        }
        (block, slots)
    }

    /// The number of rows.
    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Checks that `slot` lies within a row, as it must before it is given to [`Row::get`].
    pub fn check_slot(&self, slot: &Slot) -> Result<()> {
        let fits = u64::from(slot.offset) + u64::from(slot.coding.width) <= self.stride.into();
        if fits {
            Ok(())
        } else {
            Err(self.malformed("a field lies outside its row"))
        }
    }

    /// Row `index`, checked as a whole.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Result<Row<'_>> {
        if index >= self.count {
            return Err(self.malformed("a row number is out of range"));
        }
        let start = index as usize * self.stride as usize;
        Ok(Row {
            bytes: self
                .bytes
                .read_padded(start..start + self.stride as usize)?,
            index,
        })
    }

    /// An error for a value in these rows that makes no sense.
    pub fn malformed(&self, what: &'static str) -> Error {
        self.bytes.malformed(what)
    }
}

/// An ordinal next to those in use, so that null rarely widens the column.
fn unused_ordinal(column: &[Option<u64>]) -> u64 {
    let used = || column.iter().flatten().copied();
    used()
        .max()
        .map_or(Some(0), |max| max.checked_add(1))
        .unwrap_or_else(|| {
            let used: HashSet<u64> = used().collect();
            (0..u64::MAX)
                .rfind(|ordinal| !used.contains(ordinal))
                .expect("a column is shorter than 2^64")
        })
}

impl Block for Rows {
    const TAG: Tag = Tag(*b"ROWS");
    /// The number of nodes that share the rows, which is 1 at least.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, node_count: u32) -> Result<Self> {
        let (count, stride): (u32, u32) = (block.head.number()?, block.head.number()?);
        // So the file's size bounds the count, and with it every loop and allocation over rows.
        block.head.ensure(
            stride >= node_count.div_ceil(NODES_PER_BYTE),
            "a row is too short for its fields",
        )?;
        Ok(Self {
            bytes: block.take(u64::from(count) * u64::from(stride))?,
            count,
            stride,
        })
    }
}

/// One checked row.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    bytes: &'a [u8],
    index: u32,
}

impl Row<'_> {
    /// Its position among the rows.
    #[inline]
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The ordinal in `slot`, or `None` for null.
    #[inline]
    pub fn get(&self, slot: &Slot) -> Option<u64> {
        Some(self.get_present(slot)).filter(|&ordinal| Some(ordinal) != slot.null)
    }

    /// The ordinal in a slot that is known not to be null.
    #[inline]
    pub fn get_present(&self, slot: &Slot) -> u64 {
        slot.coding
            .read(self.bytes, slot.offset as usize, self.index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn null_finds_room_in_a_column_that_spans_all_ordinals() {
        assert_eq!(unused_ordinal(&[Some(3), None, Some(9)]), 10);
        assert_eq!(
            unused_ordinal(&[Some(0), Some(u64::MAX), Some(u64::MAX - 1), None]),
            u64::MAX - 2
        );
    }
}
