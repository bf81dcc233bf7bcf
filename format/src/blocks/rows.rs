//! The `ROWS` block: fixed-width rows that hold each field's ordinal.
//!
//! Each field has a [`Slot`], with a coding fitted to that field's values. The slots lie side by
//! side in a row, so reading one record's fields touches one place in the file.

use std::collections::HashSet;

use crate::arrays::Coding;
use crate::head::{HeadReader, HeadWriter};
use crate::span::Span;
use crate::{Block, BlockReader, BlockWriter, Error, Result, Tag};

/// A row takes at least one byte for this many nodes. Constant fields take no bytes of their own,
/// so without this minimum a tiny file could claim any number of values.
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
        if let Some(null) = self.null {
            head.number(null);
        }
    }

    pub(crate) fn decode(head: &mut HeadReader<'_>) -> Result<Self> {
        let offset = head.number()?;
        let coding = Coding::decode(head)?;
        let has_nulls = head.flag()?;
        let null = if has_nulls {
            Some(head.number()?)
        } else {
            None
        };
        Ok(Self {
            offset,
            coding,
            null,
        })
    }
}

/// The fixed-width part of a table's records, or of a list's elements.
#[derive(Clone)]
pub struct Rows {
    bytes: Span,
    count: u32,
    /// The size of one row in bytes.
    stride: u32,
}

impl Rows {
    /// Encodes `count` rows, which `node_count` nodes share. `columns` has the ordinals of those
    /// nodes that need a slot. Returns the block, and the slot of each column.
    pub fn encode(
        count: u32,
        node_count: u32,
        columns: &[&[Option<u64>]],
    ) -> (BlockWriter, Vec<Slot>) {
        let mut slots = Vec::with_capacity(columns.len());
        let mut offset = 0;
        // Scratch buffer, reused to avoid allocating.
        let mut ordinals = Vec::new();
        for column in columns {
            let null = if column.contains(&None) {
                Some(unused_ordinal(column))
            } else {
                None
            };
            ordinals.clear();
            ordinals.extend(column.iter().filter_map(|ordinal| ordinal.or(null)));
            let coding = Coding::fit(&ordinals);
            slots.push(Slot {
                offset,
                coding,
                null,
            });
            offset += u32::from(coding.width);
        }

        let stride = offset.max(node_count.div_ceil(NODES_PER_BYTE));
        let mut block = BlockWriter::new(Self::TAG);
        block.head.number(count);
        block.head.number(stride);
        // `Coding::push` needs eight spare bytes.
        block.body.reserve(count as usize * stride as usize + 8);
        for row in 0..count as usize {
            for (slot, column) in slots.iter().zip(columns) {
                let ordinal = column[row].or(slot.null).unwrap_or_default();
                slot.coding.push(&mut block.body, row, ordinal);
            }
            // Pad the row to the stride.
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
        let end = u64::from(slot.offset) + u64::from(slot.coding.width);
        if end > self.stride.into() {
            return Err(self.malformed("a field lies outside its row"));
        }
        Ok(())
    }

    /// Row `index`. Bounds and checksums are checked once, here, and not for each field.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Result<Row<'_>> {
        if index >= self.count {
            return Err(self.malformed("a row number is out of range"));
        }
        let stride = self.stride as usize;
        let start = index as usize * stride;
        let bytes = self.bytes.read_padded(start..start + stride)?;
        Ok(Row { bytes, index })
    }

    /// An error for a value in these rows that makes no sense.
    pub fn malformed(&self, what: &'static str) -> Error {
        self.bytes.malformed(what)
    }
}

/// An ordinal that `column` does not have, to stand for null. It is next to those in use, so that
/// null rarely widens the column.
fn unused_ordinal(column: &[Option<u64>]) -> u64 {
    let Some(&max) = column.iter().flatten().max() else {
        return 0;
    };
    if max < u64::MAX {
        return max + 1;
    }
    // There is no room above the largest ordinal, so take the highest free one below it.
    let used: HashSet<u64> = column.iter().flatten().copied().collect();
    (0..u64::MAX)
        .rfind(|ordinal| !used.contains(ordinal))
        .expect("a column is shorter than 2^64")
}

impl Block for Rows {
    const TAG: Tag = Tag(*b"ROWS");
    /// The number of nodes that share the rows, which is at least 1.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, node_count: u32) -> Result<Self> {
        let count: u32 = block.head.number()?;
        let stride: u32 = block.head.number()?;
        // With a minimum stride, the file's size bounds the count, and with it every loop and
        // allocation over rows.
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

/// One row, whose bounds and checksums are already checked.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    bytes: &'a [u8],
    index: u32,
}

impl Row<'_> {
    /// The row's position among the rows.
    #[inline]
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The ordinal in `slot`, or `None` for null.
    #[inline]
    pub fn get(&self, slot: &Slot) -> Option<u64> {
        let ordinal = self.get_present(slot);
        if slot.null == Some(ordinal) {
            return None;
        }
        Some(ordinal)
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
