use crate::{Block, BlockReader, BlockWriter, Ints, PostingList, PostingLists, Result, Tag};

/// One to three characters of folded text, as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gram(u64);

impl Gram {
    const CHAR_BITS: usize = 21;

    /// The runs of `N` characters in `chars`. Folded text has no NUL, so runs of different lengths never coincide.
    #[inline]
    pub fn runs<const N: usize>(chars: impl IntoIterator<Item = char>) -> impl Iterator<Item = Self> {
        const { assert!(1 <= N && N <= 3) };
        let mut window = 0;
        let slide = move |next: char| {
            window = (window << Self::CHAR_BITS | u64::from(next)) & ((1 << (N * Self::CHAR_BITS)) - 1);
            Self(window)
        };
        chars.into_iter().map(slide).skip(N - 1)
    }
}

/// Leads from grams to what contains them. As a block, from every run of one or two characters to its documents.
pub struct Grams {
    keys: Ints,
    /// For each gram, in order, what contains it.
    pub postings: PostingLists,
}

impl Grams {
    /// Encodes the block from sorted grams, each with its ids below `universe`.
    pub fn encode(entries: &[(Gram, Vec<u32>)], universe: u32) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        Self::encode_into(&mut block, entries, universe);
        block
    }

    pub(crate) fn encode_into(block: &mut BlockWriter, entries: &[(Gram, Vec<u32>)], universe: u32) {
        Ints::encode(block, entries.iter().map(|(gram, _)| gram.0));
        PostingLists::encode(block, entries.iter().map(|(_, ids)| ids.as_slice()), universe);
    }

    /// What contains `gram`, or `None` if nothing does.
    pub fn get(&self, gram: Gram) -> Result<Option<PostingList<'_>>> {
        self.keys.position(gram.0)?.map(|index| self.postings.get(index)).transpose()
    }
}

impl Block for Grams {
    const TAG: Tag = Tag(*b"GRAM");
    /// The number of documents.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, universe: u32) -> Result<Self> {
        let keys = Ints::decode(block)?;
        Ok(Self { postings: PostingLists::decode(block, keys.count(), universe)?, keys })
    }
}
