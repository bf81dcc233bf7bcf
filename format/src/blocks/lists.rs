//! The `LIST` block, which says which elements belong to which row.

use std::iter;

use crate::{Block, BlockReader, BlockWriter, Ints, Ranges, Result, Tag};

/// Ties the elements of a list field to the rows that hold them, in both directions.
pub struct Lists {
    /// For each parent row, its elements.
    pub elements: Ranges,
    /// For each element, its parent row.
    parents: Ints,
}

impl Lists {
    /// Encodes the block from the length of each parent's list.
    pub fn encode(lengths: &[usize]) -> BlockWriter {
        let parents = lengths
            .iter()
            .enumerate()
            .flat_map(|(parent, &len)| iter::repeat_n(parent as u32, len));
        let mut block = BlockWriter::new(Self::TAG);
        Ranges::encode_sequence(&mut block, lengths.iter().copied());
        Ints::encode_sequence(&mut block, parents);
        block
    }

    /// The row that holds `element`.
    #[inline]
    pub fn parent(&self, element: u32) -> Result<u32> {
        self.parents.id(element, self.elements.count())
    }

    /// The row that holds each of `elements`.
    pub fn parents(&self, elements: &[u32]) -> Result<Vec<u32>> {
        self.parents.ids_at(elements, self.elements.count())
    }
}

impl Block for Lists {
    const TAG: Tag = Tag(*b"LIST");
    /// The numbers of parents and of elements.
    type Context = (u32, u32);

    fn decode(
        block: &mut BlockReader<'_>,
        (parent_count, element_count): (u32, u32),
    ) -> Result<Self> {
        let elements = Ranges::decode_sequence(block, element_count)?;
        block.head.ensure(
            elements.count() == parent_count,
            "there is not one list to each row",
        )?;
        let parents = Ints::decode_sequence(block)?.with_len(element_count)?;
        Ok(Self { elements, parents })
    }
}
