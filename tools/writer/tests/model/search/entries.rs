//! The list of everything that a search of a game can find.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::spelling::{Rules, SpelledText};
use super::text::Text;
use crate::scan::{Scan, ValueKind};

/// One text on one search path of one record.
pub struct Entry {
    pub table: usize,
    pub row: u32,
    /// A position among the table's search paths.
    pub path: usize,
    pub kind: ValueKind,
    /// A null text is only found by its aliases, and is shown as an empty one.
    pub is_null: bool,
    pub spelled: Rc<SpelledText>,
    /// Equal texts of different rows have different ids. Equal strings count as one, and have none.
    pub text_id: Option<*const u8>,
    pub aliases: Vec<Rc<SpelledText>>,
    pub readings: Vec<Rc<SpelledText>>,
    /// All the aliases as one text, and all the readings as another. Typos are sought in these, so
    /// the words of a near hit can be in two aliases, and the length of the whole list counts.
    pub alias_lists: Vec<Rc<SpelledText>>,
    /// The table and the row of each record that the path reached through a ref or a backref.
    pub refs: Vec<(usize, u32)>,
}

impl Entry {
    pub fn text(&self) -> &Text {
        &self.spelled.text
    }

    pub fn record(&self) -> (usize, u32) {
        (self.table, self.row)
    }

    /// The record that holds the text.
    pub fn source(&self) -> (usize, u32) {
        self.refs.last().copied().unwrap_or(self.record())
    }

    /// The text, and then its aliases and readings.
    pub fn names(&self) -> impl Iterator<Item = &SpelledText> {
        let aliases = self.aliases.iter().chain(&self.readings);
        std::iter::once(&self.spelled)
            .chain(aliases)
            .map(Rc::as_ref)
    }
}

/// The entries in the order of their tables, rows and paths.
pub fn searchable_entries(scan: &Scan, rules: &Rules) -> Vec<Entry> {
    // A text is slow to prepare, so entries with the same text share one.
    let mut prepared = BTreeMap::new();
    let mut prepare = |original: &str, kind: ValueKind| {
        let has_markup = kind == ValueKind::Text;
        let spelled = prepared
            .entry((original.to_owned(), has_markup))
            .or_insert_with(|| Rc::new(rules.spell(Text::new(original, has_markup))));
        Rc::clone(spelled)
    };

    let mut entries = Vec::new();
    for (table, model) in scan.game.tables.iter().enumerate() {
        for row in 0..model.rows.len() {
            for (path, names) in model.search_paths.iter().enumerate() {
                for value in scan.searched_values(table, row, names) {
                    let kind = value.kind;
                    let mut alias_lists = Vec::new();
                    for list in [&value.aliases, &value.readings] {
                        if !list.is_empty() {
                            alias_lists.push(prepare(&list.join(";"), kind));
                        }
                    }
                    entries.push(Entry {
                        table,
                        row: row as u32,
                        path,
                        kind,
                        text_id: value.text_id,
                        is_null: value.text.is_none(),
                        spelled: prepare(&value.text.unwrap_or_default(), kind),
                        alias_lists,
                        aliases: value.aliases.iter().map(|it| prepare(it, kind)).collect(),
                        readings: value.readings.iter().map(|it| prepare(it, kind)).collect(),
                        refs: value.refs,
                    });
                }
            }
        }
    }
    entries
}
