use crate::{Block, BlockReader, BlockWriter, Ints, PostingList, PostingLists, Result, Tag};

/// One to three characters of folded text, as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gram(u64);

impl Gram {
    const CHAR_BITS: usize = 21;

    /// The runs of `N` characters in `chars`. Folded text has no NUL, so runs of different lengths never coincide.
    #[inline]
    pub fn runs<const N: usize>(
        chars: impl IntoIterator<Item = char>,
    ) -> impl Iterator<Item = Self> {
        const { assert!(1 <= N && N <= 3) };
        let mut window = 0;
        let slide = move |next: char| {
            window =
                (window << Self::CHAR_BITS | u64::from(next)) & ((1 << (N * Self::CHAR_BITS)) - 1);
            Self(window)
        };
        chars.into_iter().map(slide).skip(N - 1)
    }

    /// Whether it is a pair with a space.
    #[inline]
    pub fn has_space(self) -> bool {
        self.0 >> Self::CHAR_BITS & ((1 << Self::CHAR_BITS) - 1) == u64::from(b' ')
    }

    /// Each two neighbours in folded `text`, with the space between them if there is one.
    #[inline]
    pub fn pairs(text: &str) -> impl Iterator<Item = Self> {
        let mut before = 0;
        text.chars().filter_map(move |next| {
            let pair = before << Self::CHAR_BITS | u64::from(next);
            let is_pair = before != 0 && next != ' ';
            before = if next == ' ' { pair } else { next.into() };
            is_pair.then_some(Self(pair))
        })
    }
}

/// Leads from grams to what contains them. As a block, from every character and [pair](Gram::pairs), and
/// the commonest runs of three, to their documents.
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

    pub(crate) fn encode_into(
        block: &mut BlockWriter,
        entries: &[(Gram, Vec<u32>)],
        universe: u32,
    ) {
        assert!(entries.is_sorted_by(|a, b| a.0 < b.0), "grams must rise");
        Ints::encode(block, entries.iter().map(|(gram, _)| gram.0));
        PostingLists::encode(
            block,
            entries.iter().map(|(_, ids)| ids.as_slice()),
            universe,
        );
    }

    /// What contains `gram`, or `None` if nothing does.
    #[inline]
    pub fn get(&self, gram: Gram) -> Result<Option<PostingList<'_>>> {
        self.keys
            .position(gram.0)?
            .map(|index| self.postings.get(index))
            .transpose()
    }
}

impl Block for Grams {
    const TAG: Tag = Tag(*b"GRAM");
    /// The number of documents.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, universe: u32) -> Result<Self> {
        let keys = Ints::decode(block)?;
        Ok(Self {
            postings: PostingLists::decode(block, keys.count(), universe)?,
            keys,
        })
    }
}
