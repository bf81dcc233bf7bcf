use crate::{Blobs, Block, BlockReader, BlockWriter, Ints, Result, Tag};

/// Where a row's text comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextState {
    /// There is none.
    #[default]
    Null = 0,
    /// This language.
    Own = 1,
    /// A language that this one falls back on.
    Fallback = 2,
}

/// One row's text, for [`Texts::encode`].
#[derive(Clone, Copy, Debug, Default)]
pub struct TextEntry<'a> {
    /// Where it comes from.
    pub state: TextState,
    /// The text as written.
    pub text: &'a str,
    /// Its place in the language's order. Texts that collate alike share one.
    pub rank: u32,
}

/// One text field in one language.
pub struct Texts {
    states: Ints,
    ranks: Ints,
    /// Each row's text as written, empty for null.
    pub written: Blobs,
}

impl Texts {
    /// Encodes the block.
    pub fn encode(entries: &[TextEntry<'_>]) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        Ints::encode(&mut block, entries.iter().map(|entry| entry.state as u8));
        Ints::encode(&mut block, entries.iter().map(|entry| entry.rank));
        Blobs::encode(
            &mut block,
            &entries.iter().map(|entry| entry.text).collect::<Vec<_>>(),
        );
        block
    }

    /// Where the text of `row` comes from.
    #[inline]
    pub fn state(&self, row: u32) -> Result<TextState> {
        const STATES: [TextState; 3] = [TextState::Null, TextState::Own, TextState::Fallback];
        Ok(STATES[self.states.id(row, STATES.len() as u32)? as usize])
    }

    /// The rank of the text of `row`, which is its ordinal, or `None` for null.
    #[inline]
    pub fn rank(&self, row: u32) -> Result<Option<u64>> {
        (self.state(row)? != TextState::Null)
            .then(|| self.ranks.get(row))
            .transpose()
    }

    /// The same for many rows.
    pub fn ranks(&self, rows: &[u32]) -> Result<Vec<Option<u64>>> {
        let mut ranks = self.ranks.gather(rows, |_, rank| Some(rank))?;
        // A null has rank 0.
        for (rank, &row) in ranks
            .iter_mut()
            .zip(rows)
            .filter(|(rank, _)| **rank == Some(0))
        {
            *rank = self.rank(row)?;
        }
        Ok(ranks)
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
            written: Blobs::decode_exactly(block, row_count)?,
        })
    }
}
