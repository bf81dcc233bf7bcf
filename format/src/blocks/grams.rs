//! The `GRAM` block: an inverted index from character n-grams to the documents that contain them.

use crate::{Block, BlockReader, BlockWriter, Ints, PostingList, PostingLists, Result, Tag};

/// An n-gram of one to three characters of folded text, packed into a number.
///
/// Each character takes 21 bits, and the last one is lowest. Folded text has no NUL, so n-grams of
/// different lengths are never the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gram(u64);

impl Gram {
    const CHAR_BITS: usize = 21;
    const CHAR_MASK: u64 = (1 << Self::CHAR_BITS) - 1;

    /// Every run of `N` consecutive characters in `chars`.
    #[inline]
    pub fn runs<const N: usize>(
        chars: impl IntoIterator<Item = char>,
    ) -> impl Iterator<Item = Self> {
        const { assert!(1 <= N && N <= 3) };
        let mut window = 0;
        let slide = move |next: char| {
            window = (window << Self::CHAR_BITS) | u64::from(next);
            window &= (1 << (N * Self::CHAR_BITS)) - 1;
            Self(window)
        };
        // The window is only full from the `N`th character on.
        chars.into_iter().map(slide).skip(N - 1)
    }

    /// Whether this is one of the [`pairs`](Self::pairs) that have a space in the middle.
    #[inline]
    pub fn has_space(self) -> bool {
        let middle = (self.0 >> Self::CHAR_BITS) & Self::CHAR_MASK;
        middle == u64::from(b' ')
    }

    /// Every two neighbouring characters of folded `text`, with the space between them if there is
    /// one. The pairs of `ab c` are `ab` and `b c`.
    #[inline]
    pub fn pairs(text: &str) -> impl Iterator<Item = Self> {
        // The previous character, with the space after it if there was one. It is 0 at the start.
        let mut prefix = 0;
        text.chars().filter_map(move |next| {
            let extended = (prefix << Self::CHAR_BITS) | u64::from(next);
            if next == ' ' {
                prefix = extended;
                return None;
            }
            let is_first = prefix == 0;
            prefix = u64::from(next);
            if is_first { None } else { Some(Self(extended)) }
        })
    }
}

/// An inverted index from n-grams to ids.
///
/// As a block of its own, it leads to documents from every character, every [pair](Gram::pairs) and
/// the commonest trigrams. Within [`Words`](super::Words), it leads from trigrams to words.
pub struct Grams {
    /// The n-grams, in ascending order.
    keys: Ints,
    /// For each n-gram, the ids of what contains it.
    pub postings: PostingLists,
}

impl Grams {
    /// Encodes the block from sorted grams, each with its ids below `universe`.
    pub fn encode(entries: &[(Gram, Vec<u32>)], universe: u32) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        Self::encode_into(&mut block, entries, universe);
        block
    }

    /// Appends the index to a block that may have other arrays too.
    pub(crate) fn encode_into(
        block: &mut BlockWriter,
        entries: &[(Gram, Vec<u32>)],
        universe: u32,
    ) {
        assert!(entries.is_sorted_by(|a, b| a.0 < b.0), "grams must ascend");
        Ints::encode(block, entries.iter().map(|(gram, _)| gram.0));
        PostingLists::encode(
            block,
            entries.iter().map(|(_, ids)| ids.as_slice()),
            universe,
        );
    }

    /// The ids of what contains `gram`, or `None` if the index does not have it.
    #[inline]
    pub fn get(&self, gram: Gram) -> Result<Option<PostingList<'_>>> {
        match self.keys.position(gram.0)? {
            Some(index) => Ok(Some(self.postings.get(index)?)),
            None => Ok(None),
        }
    }
}

impl Block for Grams {
    const TAG: Tag = Tag(*b"GRAM");
    /// The number of documents.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, universe: u32) -> Result<Self> {
        let keys = Ints::decode(block)?;
        let postings = PostingLists::decode(block, keys.count(), universe)?;
        Ok(Self { keys, postings })
    }
}
