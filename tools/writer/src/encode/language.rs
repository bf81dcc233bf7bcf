//! Encodes one language's file: its texts, their sort order, and their substring indexes.

use std::sync::Arc;

use lorepack_encode::{
    ColumnBlocks, Indexes, MessageBlocks, encode_index, encode_messages, encode_ranked_texts,
    language_file,
};
use lorepack_format::blocks::{LanguageInfo, PairingHash, TextEntry, TextState};
use lorepack_format::fold::{self, Markup};
use lorepack_format::{BlockWriter, FileWriter};
use rayon::prelude::*;

use super::collation::{Collation, KeyedText};
use super::fallback::TextChooser;
use super::messages::CatalogRules;
use super::shared_order::{self, LabelColumn};
use super::spellings::{self, Script};
use crate::schema::Schema;
use crate::texts::{TextId, Translations};

/// One text field of a table.
pub(super) struct TextColumn {
    pub number: u32,
    pub indexed: bool,
    /// Whether a search path ends at it, or at the text whose aliases it holds.
    pub is_searched: bool,
    /// Whether a table's label ends at it.
    pub is_label: bool,
    /// If it holds aliases or readings, the number of the column that they stand for.
    pub alias_of: Option<u32>,
    /// The number of the column that holds its readings, if there is one.
    pub readings: Option<u32>,
    /// The text in each row, or `None` where it is null.
    pub texts: Vec<Option<TextId>>,
}

pub(super) fn encode_file(
    schema: &Schema,
    tag: &str,
    fallback_chain: Vec<Arc<Translations>>,
    pairing_hash: PairingHash,
    columns: &[TextColumn],
    searched_strings: &[String],
) -> FileWriter {
    let has_fallbacks = fallback_chain.len() > 1;
    let chooser = TextChooser {
        chain: fallback_chain,
        columns,
    };
    let encoder = LanguageEncoder {
        collation: Collation::new(schema, tag),
        chooser: &chooser,
        catalog_rules: CatalogRules::new(&chooser),
        markup: &schema.markup,
    };
    let encoded_columns: Vec<EncodedColumn<'_>> = columns
        .par_iter()
        .map(|column| encoder.encode_column(column))
        .collect();

    let info = LanguageInfo {
        tag: tag.to_owned(),
        folding_version: fold::VERSION,
        shape: pairing_hash,
        markup: schema.markup.clone(),
    };
    let mut blocks = Vec::new();
    let mut labels = Vec::new();
    for encoded in encoded_columns {
        blocks.push(encoded.blocks);
        labels.extend(encoded.label);
    }
    let mut about_file = Vec::new();
    if has_fallbacks || blocks.iter().any(|column| column.messages.is_some()) {
        about_file.push(encoder.catalog_rules.locales(schema, tag).encode());
    }
    if let Some(script) = Script::of_language(schema, tag) {
        about_file.extend(encoder.encode_spellings(script, columns, searched_strings));
    }
    let shared_orders = shared_order::encode(&encoder.collation, labels);
    language_file(&info, about_file, blocks, shared_orders)
}

struct EncodedColumn<'t> {
    blocks: ColumnBlocks,
    /// If the column is a label, its texts, which are still to be ranked with the other labels.
    label: Option<LabelColumn<'t>>,
}

struct LanguageEncoder<'a> {
    collation: Collation<'a>,
    chooser: &'a TextChooser<'a>,
    catalog_rules: CatalogRules<'a>,
    markup: &'a Markup,
}

impl LanguageEncoder<'_> {
    fn encode_column(&self, column: &TextColumn) -> EncodedColumn<'_> {
        let entries: Vec<TextEntry<'_>> = (0..column.texts.len())
            .map(|row| self.chooser.entry(column, row))
            .collect();
        let texts: Vec<&str> = entries.iter().map(|entry| entry.text).collect();
        let encode_texts = || {
            let mut encoded = self.encode_texts(column, entries);
            encoded.blocks.messages = self.encode_messages(column, &texts);
            encoded
        };
        if !column.indexed {
            return encode_texts();
        }
        let (mut encoded, substring_blocks) = rayon::join(encode_texts, || {
            encode_index(&texts, Some(self.markup), column.is_searched)
        });
        encoded.blocks.texts.extend(substring_blocks);
        encoded
    }

    fn encode_messages(&self, column: &TextColumn, texts: &[&str]) -> Option<MessageBlocks> {
        let mut plurals = Vec::new();
        for (row, plural) in self.chooser.plurals(column) {
            plurals.push((row, self.catalog_rules.forms_of(plural)));
        }
        let indexes = Indexes {
            is_indexed: column.indexed,
            is_searched: column.is_searched,
        };
        encode_messages(texts, &plurals, self.markup, indexes)
    }

    /// Encodes the other spellings of all that a search in this language looks through.
    fn encode_spellings(
        &self,
        script: Script,
        columns: &[TextColumn],
        searched_strings: &[String],
    ) -> Option<BlockWriter> {
        let mut texts = Vec::new();
        for column in columns.iter().filter(|column| column.is_searched) {
            for row in 0..column.texts.len() {
                texts.push(self.chooser.entry(column, row).text);
            }
            for (_, plural) in self.chooser.plurals(column) {
                texts.extend(plural.forms().map(|(_, form)| form));
            }
        }
        spellings::encode(script, &texts, self.markup, searched_strings)
    }

    /// Encodes the texts with their ranks, and for an indexed column, the index of those ranks.
    fn encode_texts<'t>(
        &self,
        column: &TextColumn,
        mut entries: Vec<TextEntry<'t>>,
    ) -> EncodedColumn<'t> {
        let label = self.assign_ranks(column, &mut entries);
        let blocks = ColumnBlocks {
            texts: encode_ranked_texts(&entries, column.indexed),
            messages: None,
        };
        EncodedColumn { blocks, label }
    }

    /// Sets each text's rank in the language's order. If the column is a label, its collation keys
    /// are returned, so that they need not be made again.
    fn assign_ranks<'t>(
        &self,
        column: &TextColumn,
        entries: &mut [TextEntry<'t>],
    ) -> Option<LabelColumn<'t>> {
        let has_text = |row: &usize| entries[*row].state != TextState::Null;
        let rows: Vec<usize> = (0..entries.len()).filter(has_text).collect();
        let texts: Vec<KeyedText<'t>> = rows
            .par_iter()
            .map_init(Vec::new, |scratch, &row| {
                let reading = self.chooser.first_reading(column, row);
                self.collation.key_text(entries[row].text, reading, scratch)
            })
            .collect();

        let ranks = self.collation.ranks(&texts);
        for (&row, &rank) in rows.iter().zip(&ranks) {
            entries[row].rank = rank;
        }
        if !column.is_label {
            return None;
        }
        Some(LabelColumn::new(column.number, texts, &ranks))
    }
}
