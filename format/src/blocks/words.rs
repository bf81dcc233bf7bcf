use std::ops::Range;

use super::{Gram, Grams};
use crate::arrays::gallop;
use crate::{Blobs, Block, BlockReader, BlockWriter, PostingLists, Result, Tag};

/// The distinct words of a field's folded copies. A needle without a space lies within a word, so it is enough to
/// find the few words that contain it.
pub struct Words {
    /// The words, in byte order.
    pub words: Blobs,
    /// For each word, the documents that have it.
    pub documents: PostingLists,
    /// For each run of three characters, the words that contain it.
    pub trigrams: Grams,
}

impl Words {
    /// Encodes the block from sorted words with their documents, and sorted trigrams with their words.
    pub fn encode(
        words: &[(&str, Vec<u32>)],
        trigrams: &[(Gram, Vec<u32>)],
        document_count: u32,
    ) -> BlockWriter {
        let mut block = BlockWriter::new(Self::TAG);
        Blobs::encode(
            &mut block,
            &words.iter().map(|(word, _)| word).collect::<Vec<_>>(),
        );
        PostingLists::encode(
            &mut block,
            words.iter().map(|(_, documents)| documents.as_slice()),
            document_count,
        );
        Grams::encode_into(&mut block, trigrams, words.len() as u32);
        block
    }

    /// The words that start with `prefix`.
    pub fn starting_with(&self, prefix: &[u8]) -> Result<Range<u32>> {
        let start = self.words.equal_range(prefix)?.start;
        Ok(start..gallop(start..self.words.count(), |word| {
            Ok(self.words.get(word)?.starts_with(prefix))
        })?)
    }
}

impl Block for Words {
    const TAG: Tag = Tag(*b"WORD");
    /// The number of documents.
    type Context = u32;

    fn decode(block: &mut BlockReader<'_>, document_count: u32) -> Result<Self> {
        let words = Blobs::decode_distinct(block)?;
        let documents = PostingLists::decode(block, words.count(), document_count)?;
        Ok(Self {
            trigrams: Grams::decode(block, words.count())?,
            documents,
            words,
        })
    }
}
