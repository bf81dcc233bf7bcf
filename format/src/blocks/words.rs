//! The `WORD` block: a field's vocabulary, with a trigram index over it.

use std::ops::Range;

use super::{Gram, Grams};
use crate::arrays::gallop;
use crate::{Blobs, Block, BlockReader, BlockWriter, PostingLists, Result, Tag};

/// The distinct words of a field's folded copies.
///
/// A needle that has no space lies within one word. So a search only has to find the few words that
/// contain it, and take their documents.
pub struct Words {
    /// The words, in byte order.
    pub words: Blobs,
    /// For each word, the documents that have it.
    pub documents: PostingLists,
    /// For each trigram, the words that contain it.
    pub trigrams: Grams,
}

impl Words {
    /// Encodes the block from sorted words with their documents, and sorted trigrams with their
    /// words.
    pub fn encode(
        words: &[(&str, Vec<u32>)],
        trigrams: &[(Gram, Vec<u32>)],
        document_count: u32,
    ) -> BlockWriter {
        let spellings: Vec<&str> = words.iter().map(|(word, _)| *word).collect();
        let documents = words.iter().map(|(_, documents)| documents.as_slice());

        let mut block = BlockWriter::new(Self::TAG);
        Blobs::encode(&mut block, &spellings);
        PostingLists::encode(&mut block, documents, document_count);
        Grams::encode_into(&mut block, trigrams, words.len() as u32);
        block
    }

    /// The words that start with `prefix`.
    pub fn starting_with(&self, prefix: &[u8]) -> Result<Range<u32>> {
        let start = self.words.equal_range(prefix)?.start;
        let has_prefix = |word| Ok(self.words.get(word)?.starts_with(prefix));
        let end = gallop(start..self.words.count(), has_prefix)?;
        Ok(start..end)
    }
}

impl Block for Words {
    const TAG: Tag = Tag(*b"WORD");
    /// The number of documents.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, document_count: u32) -> Result<Self> {
        let words = Blobs::decode_distinct(block)?;
        let documents = PostingLists::decode(block, words.count(), document_count)?;
        let trigrams = Grams::decode(block, words.count())?;
        Ok(Self {
            words,
            documents,
            trigrams,
        })
    }
}
