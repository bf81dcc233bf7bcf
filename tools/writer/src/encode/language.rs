//! Encodes one language's file: its texts, their sort order, and their substring indexes.

use std::sync::Arc;

use icu_collator::{Collator, CollatorBorrowed};
use lorepack_format::blocks::{LanguageInfo, PairingHash, TextEntry, TextState, Texts, Values};
use lorepack_format::fold::{self, Markup};
use lorepack_format::{BlockWriter, FileWriter, ordinal};
use rayon::prelude::*;

use super::{WHOLE_FILE, substring};
use crate::schema::Schema;
use crate::schema::tags::collation_locale;
use crate::texts::{TextId, Translations};

/// One text field of a table.
pub(super) struct TextColumn {
    pub number: u32,
    pub indexed: bool,
    /// Whether a search path ends at it.
    pub is_searched: bool,
    /// The text in each row, or `None` where it is null.
    pub texts: Vec<Option<TextId>>,
}

pub(super) fn encode_file(
    schema: &Schema,
    tag: &str,
    fallback_chain: Vec<Arc<Translations>>,
    pairing_hash: PairingHash,
    columns: &[TextColumn],
) -> FileWriter {
    let collator = Collator::try_new(collation_locale(tag).into(), Default::default())
        .expect("the root order serves any language");
    let encoder = LanguageEncoder {
        collator,
        fallback_chain,
        markup: &schema.markup,
    };
    let blocks_by_column: Vec<Vec<BlockWriter>> = columns
        .par_iter()
        .map(|column| encoder.encode_column(column))
        .collect();

    let info = LanguageInfo {
        tag: tag.to_owned(),
        folding_version: fold::VERSION,
        shape: pairing_hash,
        markup: schema.markup.clone(),
    };
    let mut file = FileWriter::default();
    file.add(WHOLE_FILE, info.encode());
    for (column, blocks) in columns.iter().zip(blocks_by_column) {
        for block in blocks {
            file.add(column.number, block);
        }
    }
    file
}

/// A text's collation key.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    /// The start of `bytes`, which settles most comparisons.
    prefix: u64,
    bytes: Box<[u8]>,
}

struct LanguageEncoder<'a> {
    collator: CollatorBorrowed<'static>,
    /// The languages to take a text from, in order of preference. This language is the first.
    fallback_chain: Vec<Arc<Translations>>,
    markup: &'a Markup,
}

impl LanguageEncoder<'_> {
    fn encode_column(&self, column: &TextColumn) -> Vec<BlockWriter> {
        let entries: Vec<TextEntry<'_>> = column
            .texts
            .iter()
            .map(|&text| self.choose_translation(text))
            .collect();
        if !column.indexed {
            return self.encode_texts(entries, false);
        }

        let texts: Vec<&str> = entries.iter().map(|entry| entry.text).collect();
        let (mut blocks, substring_blocks) = rayon::join(
            || self.encode_texts(entries, true),
            || substring::encode_index(&texts, Some(self.markup), column.is_searched),
        );
        blocks.extend(substring_blocks);
        blocks
    }

    /// The first translation along the fallback chain, or a null entry if there is none.
    fn choose_translation(&self, id: Option<TextId>) -> TextEntry<'_> {
        let Some(id) = id else {
            return TextEntry::default();
        };
        let mut state = TextState::Own;
        for translations in &self.fallback_chain {
            let text = translations.get(id);
            if !text.is_empty() {
                return TextEntry {
                    state,
                    text,
                    rank: 0,
                };
            }
            state = TextState::Fallback;
        }
        TextEntry::default()
    }

    /// Encodes the texts with their ranks, and for an indexed column, the index of those ranks.
    fn encode_texts(&self, mut entries: Vec<TextEntry<'_>>, indexed: bool) -> Vec<BlockWriter> {
        self.assign_ranks(&mut entries);
        let mut blocks = vec![Texts::encode(&entries)];
        if indexed {
            let ordinals: Vec<Option<u64>> = entries.iter().map(text_ordinal).collect();
            blocks.push(Values::encode(&ordinals, false));
        }
        blocks
    }

    /// Sets each text's rank in the language's order. Texts that collate as equal share a rank.
    fn assign_ranks(&self, entries: &mut [TextEntry<'_>]) {
        // One sort key for each text is quicker than collating each pair that the sort compares.
        let mut keyed_rows: Vec<(SortKey, usize)> = entries
            .par_iter()
            .enumerate()
            .filter(|(_, entry)| entry.state != TextState::Null)
            .map_init(Vec::new, |scratch, (row, entry)| {
                (self.sort_key(entry.text, scratch), row)
            })
            .collect();
        keyed_rows.par_sort_unstable();

        for (rank, equal_rows) in keyed_rows.chunk_by(|a, b| a.0 == b.0).enumerate() {
            for &(_, row) in equal_rows {
                entries[row].rank = rank as u32;
            }
        }
    }

    /// The key is written to `scratch` first, so that its own allocation has no spare capacity.
    fn sort_key(&self, text: &str, scratch: &mut Vec<u8>) -> SortKey {
        scratch.clear();
        let Ok(()) = self.collator.write_sort_key_to(text, scratch);
        SortKey {
            prefix: ordinal::from_prefix(scratch),
            bytes: Box::from(scratch.as_slice()),
        }
    }
}

/// A text's ordinal is its rank.
fn text_ordinal(entry: &TextEntry<'_>) -> Option<u64> {
    if entry.state == TextState::Null {
        None
    } else {
        Some(entry.rank.into())
    }
}
