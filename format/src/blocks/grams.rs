//! The `NGRM` block: an inverted index from short runs of characters to the documents that contain
//! them.
//!
//! It has every run up to some length that neither starts nor ends with a space. So a needle of
//! that length is answered by one lookup in a perfect hash, and one posting list.

use crate::arrays::{PerfectHash, Placement, mix};
use crate::{Block, BlockReader, BlockWriter, Ints, PostingList, PostingLists, Result, Tag};

/// A run of one to three characters of folded text, packed into a number.
///
/// Each character takes 21 bits, and the last one is lowest. Folded text has no NUL, so runs of
/// different lengths are never the same number, and none is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gram(u64);

impl Gram {
    /// The most characters that a gram can have.
    pub const MAX_LEN: usize = 3;
    const CHAR_BITS: u32 = 21;
    const CHAR_MASK: u64 = (1 << Self::CHAR_BITS) - 1;

    /// The gram of `chars`, which must be [`MAX_LEN`](Self::MAX_LEN) at most.
    #[inline]
    pub fn new(chars: impl IntoIterator<Item = char>) -> Self {
        let mut number = 0;
        for character in chars {
            number = (number << Self::CHAR_BITS) | u64::from(character);
        }
        Self(number)
    }

    /// Calls `visit` with every run of `word` that has up to `max_len` characters.
    #[inline]
    pub fn for_each_in(word: &str, max_len: usize, mut visit: impl FnMut(Self)) {
        let mut window = 0;
        for (index, character) in word.chars().enumerate() {
            window = (window << Self::CHAR_BITS) | u64::from(character);
            for len in 1..=max_len.min(index + 1) as u32 {
                visit(Self(window & ((1 << (len * Self::CHAR_BITS)) - 1)));
            }
        }
    }

    /// The code points of its characters, from the last one back, and then zeros.
    #[inline]
    fn code_points(self) -> [u64; Self::MAX_LEN] {
        [0, 1, 2].map(|index| (self.0 >> (index * Self::CHAR_BITS)) & Self::CHAR_MASK)
    }

    /// The gram with only `char_bits` for each character, or `None` if one does not fit.
    #[inline]
    fn narrowed(self, char_bits: u32) -> Option<u64> {
        let [last, middle, first] = self.code_points();
        if (first | middle | last) >> char_bits != 0 {
            return None;
        }
        Some((((first << char_bits) | middle) << char_bits) | last)
    }

    #[inline]
    fn hash(self) -> u64 {
        mix(mix(self.0))
    }
}

/// An inverted index from grams to documents.
pub struct Grams {
    /// The number of characters in the longest grams.
    pub max_len: usize,
    /// The number of bits that each character takes in `keys`.
    char_bits: u32,
    hash: PerfectHash,
    /// The gram in each slot of the hash, or 0.
    keys: Ints,
    /// For each slot, the documents that contain its gram.
    pub postings: PostingLists,
}

impl Grams {
    /// Encodes the block from distinct grams, each with its documents as
    /// [`PostingLists::encode_list`] wrote them. Returns `None` if they have no perfect hash.
    pub fn encode(entries: &[(Gram, Vec<u8>)], max_len: usize) -> Option<BlockWriter> {
        let hashes: Vec<u64> = entries.iter().map(|(gram, _)| gram.hash()).collect();
        let placement = Placement::new(&hashes)?;
        let code_points = entries.iter().flat_map(|(gram, _)| gram.code_points());
        let char_bits = code_points.max()?.ilog2() + 1;

        let mut keys = vec![0; placement.slots.len()];
        let mut lengths = vec![0; placement.slots.len()];
        let mut heap = Vec::new();
        for (slot, index) in placement.slots.iter().enumerate() {
            if let Some(index) = index {
                let (gram, list) = &entries[*index as usize];
                keys[slot] = gram.narrowed(char_bits)?;
                lengths[slot] = list.len();
                heap.extend_from_slice(list);
            }
        }

        let mut block = BlockWriter::new(Self::TAG);
        block.head.number(max_len as u64);
        block.head.number(char_bits);
        placement.encode(&mut block);
        Ints::encode(&mut block, keys);
        PostingLists::encode_heap(&mut block, &heap, lengths);
        Some(block)
    }

    /// The gram of a folded `text`, unless that is empty or longer than the grams.
    #[inline]
    pub fn gram_of(&self, text: &str) -> Option<Gram> {
        let mut chars = text.chars();
        let gram = Gram::new(chars.by_ref().take(self.max_len));
        if text.is_empty() || !chars.as_str().is_empty() {
            return None;
        }
        Some(gram)
    }

    /// The documents that contain `gram`, or `None` if there are none. It must be no longer than
    /// [`max_len`](Self::max_len).
    #[inline]
    pub fn get(&self, gram: Gram) -> Result<Option<PostingList<'_>>> {
        let slot = self.hash.slot(gram.hash(), self.keys.count())?;
        if gram.narrowed(self.char_bits) != Some(self.keys.get(slot)?) {
            return Ok(None);
        }
        Ok(Some(self.postings.get(slot)?))
    }
}

impl Block for Grams {
    const TAG: Tag = Tag(*b"NGRM");
    /// The number of documents.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, universe: u32) -> Result<Self> {
        let max_len = block.head.number()?;
        let char_bits = block.head.number()?;
        block.head.ensure(
            max_len <= Gram::MAX_LEN && char_bits <= Gram::CHAR_BITS,
            "the grams are too long",
        )?;
        let hash = PerfectHash::decode(block)?;
        let keys = Ints::decode(block)?;
        let postings = PostingLists::decode(block, keys.count(), universe)?;
        // Few slots are spare, and the list of any other takes at least a byte.
        block.head.ensure(
            keys.count() as usize / 2 <= postings.heap_len(),
            "there are more grams than bytes",
        )?;
        Ok(Self {
            max_len,
            char_bits,
            hash,
            keys,
            postings,
        })
    }
}
