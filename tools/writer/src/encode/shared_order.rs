//! Ranks the labels of all tables together, so that a reader can merge the records of several
//! tables by name without a collator.

use lorepack_format::BlockWriter;
use lorepack_format::blocks::SharedOrder;

use super::collation::{Collation, KeyedText};

/// A text column at which a table's label ends.
pub(super) struct LabelColumn<'t> {
    number: u32,
    /// One text for each of the column's ranks, in order.
    texts: Vec<KeyedText<'t>>,
}

impl<'t> LabelColumn<'t> {
    /// Keeps one of `texts` for each rank. `ranks` has the rank of each of them.
    pub fn new(number: u32, texts: Vec<KeyedText<'t>>, ranks: &[u32]) -> Self {
        let rank_count = ranks.iter().max().map_or(0, |last| last + 1);
        let mut by_rank = Vec::new();
        by_rank.resize_with(rank_count as usize, KeyedText::default);
        for (text, &rank) in texts.into_iter().zip(ranks) {
            by_rank[rank as usize] = text;
        }
        Self {
            number,
            texts: by_rank,
        }
    }
}

/// Encodes a block for each of `columns`, and gives it with the column's number. A single column
/// gets none, since its own ranks serve.
pub(super) fn encode(
    collation: &Collation<'_>,
    columns: Vec<LabelColumn<'_>>,
) -> Vec<(u32, BlockWriter)> {
    if columns.len() < 2 {
        return Vec::new();
    }
    let mut all_texts = Vec::new();
    let mut ranges = Vec::new();
    for column in columns {
        let start = all_texts.len();
        all_texts.extend(column.texts);
        ranges.push((column.number, start..all_texts.len()));
    }

    let shared_ranks = collation.ranks(&all_texts);
    let mut blocks = Vec::new();
    for (number, range) in ranges {
        blocks.push((number, SharedOrder::encode(&shared_ranks[range])));
    }
    blocks
}
