//! Encodes one language's file.

use icu_collator::{Collator, CollatorBorrowed};
use icu_locale_core::Locale;
use lorepack_format::blocks::{LanguageInfo, Shape, TextEntry, TextState, Texts, Values};
use lorepack_format::fold::{self, Markup};
use lorepack_format::{BlockWriter, FileWriter};
use rayon::prelude::*;

use super::substring;
use crate::Schema;
use crate::cell::Cell;

/// A text field's cell in each row.
pub(super) struct TextColumn<'a> {
    pub number: u32,
    pub indexed: bool,
    pub cells: Vec<&'a Cell>,
}

pub(super) fn file(
    schema: &Schema,
    tag: &str,
    shape: Shape,
    columns: &[TextColumn<'_>],
) -> FileWriter {
    let locale: Locale = tag.parse().expect("tags were checked");
    let collator = Collator::try_new(locale.into(), Default::default())
        .expect("the root order serves any language");
    let chain = schema.fallback_chain(tag);
    let encode = |column: &TextColumn<'_>| {
        let entries: Vec<TextEntry<'_>> = column
            .cells
            .iter()
            .map(|cell| choose_text(cell, &chain))
            .collect();
        let (mut blocks, search_blocks) = rayon::join(
            || ranked_blocks(entries.clone(), &collator, column.indexed),
            || {
                if column.indexed {
                    search_blocks(&entries, &schema.markup)
                } else {
                    Vec::new()
                }
            },
        );
        blocks.extend(search_blocks);
        blocks
    };

    let mut file = FileWriter::default();
    let markup = schema.markup.clone();
    file.add(
        0,
        LanguageInfo {
            tag: tag.to_owned(),
            folding_version: fold::VERSION,
            shape,
            markup,
        }
        .encode(),
    );
    for (column, blocks) in columns
        .iter()
        .zip(columns.par_iter().map(encode).collect::<Vec<_>>())
    {
        blocks
            .into_iter()
            .for_each(|block| file.add(column.number, block));
    }
    file
}

/// The first text along the fallback `chain`.
fn choose_text<'a>(cell: &'a Cell, chain: &[usize]) -> TextEntry<'a> {
    let Cell::Text(texts) = cell else {
        return TextEntry::default();
    };
    let found = chain
        .iter()
        .map(|&language| &*texts[language])
        .enumerate()
        .find(|(_, text)| !text.is_empty());
    found.map_or_else(TextEntry::default, |(step, text)| TextEntry {
        state: if step == 0 {
            TextState::Own
        } else {
            TextState::Fallback
        },
        text,
        rank: 0,
    })
}

fn ranked_blocks(
    mut entries: Vec<TextEntry<'_>>,
    collator: &CollatorBorrowed<'_>,
    indexed: bool,
) -> Vec<BlockWriter> {
    let is_present = |entry: &TextEntry<'_>| entry.state != TextState::Null;
    // A key for each text is quicker than collating each pair that the sort compares.
    let sort_key = |(row, entry): (usize, &TextEntry<'_>)| {
        let mut key = Vec::with_capacity(2 * entry.text.len());
        let Ok(()) = collator.write_sort_key_to(entry.text, &mut key);
        (key, row)
    };
    let mut order: Vec<_> = entries
        .par_iter()
        .enumerate()
        .filter(|(_, entry)| is_present(entry))
        .map(sort_key)
        .collect();
    order.par_sort_unstable();
    for (rank, alike) in (0..).zip(order.chunk_by(|a, b| a.0 == b.0)) {
        alike.iter().for_each(|&(_, row)| entries[row].rank = rank);
    }

    let mut blocks = vec![Texts::encode(&entries)];
    if indexed {
        let ranks: Vec<_> = entries
            .iter()
            .map(|entry| is_present(entry).then_some(entry.rank.into()))
            .collect();
        blocks.push(Values::encode(&ranks, false));
    }
    blocks
}

fn search_blocks(entries: &[TextEntry<'_>], markup: &Markup) -> Vec<BlockWriter> {
    substring::blocks(
        &entries.iter().map(|entry| entry.text).collect::<Vec<_>>(),
        |text| markup.fold(text),
    )
}
