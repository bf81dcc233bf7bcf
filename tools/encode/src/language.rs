//! Encodes the blocks of a language file from texts whose order is known.

use lorepack_format::blocks::{LanguageInfo, TextEntry, TextState, Texts, Values};
use lorepack_format::{BlockWriter, FileWriter};

use crate::WHOLE_FILE;

/// Encodes a column's texts with their ranks, and if it `is_indexed`, the index of those ranks.
pub fn encode_ranked_texts(entries: &[TextEntry<'_>], is_indexed: bool) -> Vec<BlockWriter> {
    let mut blocks = vec![Texts::encode(entries)];
    if is_indexed {
        let ordinals: Vec<Option<u64>> = entries.iter().map(text_ordinal).collect();
        blocks.push(Values::encode(&ordinals, false));
    }
    blocks
}

/// A text's ordinal is its rank.
fn text_ordinal(entry: &TextEntry<'_>) -> Option<u64> {
    if entry.state == TextState::Null {
        None
    } else {
        Some(entry.rank.into())
    }
}

/// Lays out a language file. `columns` has the blocks of each column by number: those of its ranked
/// texts, and then those of its search index. Each of `shared_orders` comes with its column's number.
pub fn language_file(
    info: &LanguageInfo,
    spellings: Option<BlockWriter>,
    columns: Vec<Vec<BlockWriter>>,
    shared_orders: Vec<(u32, BlockWriter)>,
) -> FileWriter {
    let mut file = FileWriter::default();
    file.add(WHOLE_FILE, info.encode());
    if let Some(block) = spellings {
        file.add(WHOLE_FILE, block);
    }
    for (number, blocks) in (0..).zip(columns) {
        for block in blocks {
            file.add(number, block);
        }
    }
    for (number, block) in shared_orders {
        file.add(number, block);
    }
    file
}
