//! The `SEQS` block: each document's [folded](crate::fold) text, as the ids of its words.
//!
//! That takes a third of the room of the text, and a phrase can be sought by comparing numbers.

use std::ops::Range;

use super::Words;
use crate::arrays::gallop;
use crate::dictionary::Dictionary;
use crate::{
    Block, BlockReader, BlockWriter, Ints, RangeWalk, Ranges, Result, Tag, partition_point,
};

/// Folding makes no text longer by more than this factor. The record is 11, for U+FDFA.
const MAX_GROWTH: usize = 16;

/// The folded texts of a field's documents. A document is a row's text, or one of a string field's
/// distinct strings.
pub struct Folded {
    /// For each document, its range of `word_ids`.
    ranges: Ranges,
    word_ids: Ints,
    /// Every document once, in the byte order of the folded texts. The documents that share a
    /// prefix are therefore one range of this array.
    pub order: Ints,
    /// The number of code points in each original document, by which a search ranks it.
    pub lengths: Ints,
    /// The most bytes that all the folded texts can take together.
    max_total_len: usize,
}

impl Folded {
    /// Encodes the block for the dictionary of `originals`.
    pub fn encode(dictionary: &Dictionary<'_>, originals: &[&str]) -> BlockWriter {
        // A space sorts before every other folded character, so texts sort as their word ids do.
        let mut sorted = Vec::with_capacity(originals.len());
        for (document, ids) in (0_u32..).zip(dictionary.sequences()) {
            let id_at = |index: usize| ids.get(index).map_or(0, |&id| u64::from(id) + 1);
            // The first two words settle most comparisons, without following a pointer.
            let prefix = (id_at(0) << 32) | id_at(1);
            sorted.push((prefix, ids, document));
        }
        sorted.sort_unstable();
        let order = sorted.into_iter().map(|(.., document)| document);
        let lengths = originals
            .iter()
            .map(|original| original.chars().count() as u64);

        let mut block = BlockWriter::new(Self::TAG);
        let word_count = dictionary.entries.len() as u32;
        Ints::encode_for_search(&mut block, &dictionary.word_ids, word_count);
        Ranges::encode(&mut block, dictionary.sequences().map(<[u32]>::len));
        Ints::encode(&mut block, order);
        Ints::encode(&mut block, lengths);
        block
    }

    /// The mean number of words in a document.
    pub fn mean_word_count(&self) -> f32 {
        self.word_ids.count() as f32 / self.order.count().max(1) as f32
    }

    /// A reader for a loop that visits each document at most once.
    #[inline]
    pub fn walk<'a>(&'a self, words: &'a Words) -> FoldedWalk<'a> {
        FoldedWalk {
            folded: self,
            words,
            ranges: self.ranges.walk(),
            unread: self.max_total_len,
        }
    }

    /// Finds the documents whose folded text starts with `prefix`, which must be folded too.
    pub fn starting_with(&self, words: &Words, prefix: &[u8]) -> Result<PrefixMatches> {
        let count = self.order.count();
        let Some(prefix) = IdPrefix::new(words, prefix)? else {
            return Ok(PrefixMatches {
                equal: 0..0,
                longer: 0..0,
            });
        };
        let compare = |position| self.compare(position, &prefix);
        let is_before = |position| Ok(compare(position)? == Comparison::Before);
        let start = partition_point(0..count, is_before)?;
        let is_equal = |position| Ok(compare(position)? == Comparison::Equal);
        let middle = gallop(start..count, is_equal)?;
        let is_longer = |position| Ok(compare(position)? == Comparison::Longer);
        let end = gallop(middle..count, is_longer)?;
        Ok(PrefixMatches {
            equal: start..middle,
            longer: middle..end,
        })
    }

    /// Compares the document at `position` in `order` with `prefix`, one word at a time.
    #[inline]
    fn compare(&self, position: u32, prefix: &IdPrefix) -> Result<Comparison> {
        let document = self.order.id(position, self.order.count())?;
        let mut indexes = self.ranges.get(document)?;
        let mut is_equal = true;
        for wanted in &prefix.ids {
            let Some(index) = indexes.next() else {
                return Ok(Comparison::Before);
            };
            let id = self.word_ids.get(index)?;
            if id < wanted.start.into() {
                return Ok(Comparison::Before);
            }
            if id >= wanted.end.into() {
                return Ok(Comparison::After);
            }
            is_equal = prefix.ends_with_word && id == wanted.start.into();
        }
        if is_equal && indexes.is_empty() {
            return Ok(Comparison::Equal);
        }
        Ok(Comparison::Longer)
    }
}

/// A folded prefix as word ids.
struct IdPrefix {
    /// The id of each of its whole words, and then the ids of the words that start with its last
    /// piece.
    ids: Vec<Range<u32>>,
    /// Whether the first of those last words is the piece itself.
    ends_with_word: bool,
}

impl IdPrefix {
    /// Returns `None` if the words show that no text starts with `prefix`.
    fn new(words: &Words, prefix: &[u8]) -> Result<Option<Self>> {
        let mut ids = Vec::new();
        let mut ends_with_word = false;
        let mut pieces = prefix.split(|&byte| byte == b' ').peekable();
        while let Some(piece) = pieces.next().filter(|piece| !piece.is_empty()) {
            let wanted = match pieces.peek() {
                Some(_) => words.entries.equal_range(piece)?,
                None => words.starting_with(piece)?,
            };
            if wanted.is_empty() {
                return Ok(None);
            }
            ends_with_word = words.entries.get(wanted.start)?.len() == piece.len();
            ids.push(wanted);
        }
        Ok(Some(Self {
            ids,
            ends_with_word,
        }))
    }
}

/// Where a folded text sorts beside a prefix.
#[derive(PartialEq)]
enum Comparison {
    Before,
    Equal,
    /// The text starts with the prefix, and goes on.
    Longer,
    After,
}

/// The documents that start with a prefix, as two adjacent ranges of [`Folded::order`].
pub struct PrefixMatches {
    /// Those whose folded text equals the prefix.
    pub equal: Range<u32>,
    /// Those whose folded text goes on after it.
    pub longer: Range<u32>,
}

/// Reads folded texts, each at most once.
///
/// A forged file could repeat one long word without end. So reading fails once the texts add up to
/// more than their originals can fold to.
pub struct FoldedWalk<'a> {
    folded: &'a Folded,
    words: &'a Words,
    ranges: RangeWalk<'a>,
    /// How many more bytes may be read.
    unread: usize,
}

impl<'a> FoldedWalk<'a> {
    /// The words of `document`.
    #[inline(always)]
    pub fn words(&mut self, document: u32) -> Result<DocumentWords<'a>> {
        Ok(DocumentWords {
            word_ids: &self.folded.word_ids,
            word_count: self.words.count(),
            range: self.ranges.get(document)?,
        })
    }

    /// The folded text of `document`, which it puts together in `buffer`.
    pub fn text<'b>(&mut self, document: u32, buffer: &'b mut Vec<u8>) -> Result<&'b [u8]> {
        let word_ids = &self.folded.word_ids;
        let entries = &self.words.entries;
        let mut len = 0;
        for index in self.ranges.get(document)? {
            len += entries.copy_to(word_ids.id(index, entries.count())?, buffer, len)?;
            if len > self.unread {
                return Err(word_ids.malformed("the folded texts are too long"));
            }
            buffer[len] = b' ';
            len += 1;
        }
        let len = len.saturating_sub(1);
        self.unread -= len;
        Ok(&buffer[..len])
    }
}

/// The words of one document, each at a position from 0 on.
pub struct DocumentWords<'a> {
    word_ids: &'a Ints,
    word_count: u32,
    range: Range<u32>,
}

impl DocumentWords<'_> {
    /// The number of words in the document.
    #[inline]
    pub fn count(&self) -> usize {
        self.range.len()
    }

    /// The id of the word at `position`, which must be within the document.
    #[inline(always)]
    pub fn id(&self, position: u32) -> Result<u32> {
        self.word_ids
            .id(self.range.start + position, self.word_count)
    }

    /// Whether `test` passes for any position that has one of the words `ids`.
    #[inline]
    pub fn any_among(
        &self,
        ids: &Range<u32>,
        mut test: impl FnMut(u32) -> Result<bool>,
    ) -> Result<bool> {
        let range = self.range.clone();
        self.word_ids
            .any_among(range, ids, |index| test(index - self.range.start))
    }
}

impl Block for Folded {
    const TAG: Tag = Tag(*b"SEQS");
    /// The number of documents, and their total length in bytes.
    type Context = (u32, usize);

    fn decode(block: &mut BlockReader<'_>, (count, heap_len): (u32, usize)) -> Result<Self> {
        let max_total_len = heap_len.saturating_mul(MAX_GROWTH);
        let word_ids = Ints::decode(block)?;
        let ranges = Ranges::decode(block, word_ids.count())?;
        block.head.ensure(
            ranges.count() == count && word_ids.count() as usize <= max_total_len,
            "the folded texts do not match their originals",
        )?;
        Ok(Self {
            ranges,
            word_ids,
            order: Ints::decode_exactly(block, count)?,
            lengths: Ints::decode_exactly(block, count)?,
            max_total_len,
        })
    }
}
