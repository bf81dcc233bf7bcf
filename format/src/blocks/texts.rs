//! The `TEXT` block: one text field's texts in one language, with their collation ranks.

use crate::{Blobs, Block, BlockReader, BlockWriter, Ints, Result, Tag};

/// Where a row's text comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextState {
    /// The row has no text.
    #[default]
    Null,
    /// The text is in the language at this position of the file's fallback chain. Its own is at 0.
    In(u16),
}

impl TextState {
    /// The text is in the file's own language.
    pub const OWN: Self = Self::In(0);

    /// The number that stands for it in a file.
    pub fn code(self) -> u32 {
        match self {
            Self::Null => 0,
            Self::In(position) => u32::from(position) + 1,
        }
    }

    /// The state that `code` stands for.
    #[inline]
    pub fn of_code(code: u16) -> Self {
        match code.checked_sub(1) {
            Some(position) => Self::In(position),
            None => Self::Null,
        }
    }
}

/// One row's text, for [`Texts::encode`].
#[derive(Clone, Copy, Debug, Default)]
pub struct TextEntry<'a> {
    /// Where the text comes from.
    pub state: TextState,
    /// The original text, with its markup.
    pub text: &'a str,
    /// The text's place in the language's collation order. Texts that collate alike share a rank.
    pub rank: u32,
}

/// One text field in one language.
pub struct Texts {
    states: Ints,
    ranks: Ints,
    /// Each row's original text, which is empty for null.
    pub originals: Blobs,
}

impl Texts {
    /// Encodes the block.
    pub fn encode(entries: &[TextEntry<'_>]) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        Ints::encode(&mut block, entries.iter().map(|entry| entry.state.code()));
        Ints::encode(&mut block, entries.iter().map(|entry| entry.rank));
        let texts: Vec<&str> = entries.iter().map(|entry| entry.text).collect();
        Blobs::encode(&mut block, &texts);
        block
    }

    /// Where the text of `row` comes from.
    #[inline(always)]
    pub fn state(&self, row: u32) -> Result<TextState> {
        let code = self.states.id(row, u16::MAX.into())?;
        Ok(TextState::of_code(code as u16))
    }

    /// The rank of the text of `row`, which is its ordinal, or `None` for null.
    #[inline(always)]
    pub fn rank(&self, row: u32) -> Result<Option<u64>> {
        let rank = self.ranks.get(row)?;
        // A null is stored with rank 0, so only those rows need their state read.
        if rank == 0 && self.state(row)? == TextState::Null {
            return Ok(None);
        }
        Ok(Some(rank))
    }
}

impl Block for Texts {
    const TAG: Tag = Tag(*b"TEXT");
    /// The number of rows.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, row_count: u32) -> Result<Self> {
        Ok(Self {
            states: Ints::decode_exactly(block, row_count)?,
            ranks: Ints::decode_exactly(block, row_count)?,
            originals: Blobs::decode_exactly(block, row_count)?,
        })
    }
}
