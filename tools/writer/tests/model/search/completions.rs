//! Which words can finish a query.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use lorepack_format::fold::Markup;
use lorepack_writer::Value;

use super::coverage::Feature;
use super::entries::Entry;
use super::query::{Query, QueryWord};
use super::spelling::{Rules, SpelledText};
use super::text::{Text, split_words};
use crate::games::Game;
use crate::scan::ValueKind;

/// Completions are sorted by the first three fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CompletionRank {
    /// Whether it needs another spelling, or another text of the record.
    pub is_loose: bool,
    pub path: usize,
    /// How many texts offer the word with this looseness, on paths at this position.
    pub text_count: Reverse<usize>,
    pub feature: Feature,
    /// Whether the reader may leave it out. A word is offered in its commonest form, so `baer` need
    /// not offer "Bär" in a game that also has "Bar".
    pub is_optional: bool,
}

/// The words of all a game's texts and strings, in all its languages.
pub struct Vocabulary<'r> {
    rules: &'r Rules,
    /// Each folded word, with the forms in which it is written.
    forms: BTreeMap<String, BTreeSet<String>>,
    /// The forms that have been prepared for matching, which is slow.
    prepared: RefCell<BTreeMap<String, SpelledText>>,
}

impl<'r> Vocabulary<'r> {
    pub fn new(game: &Game, rules: &'r Rules) -> Self {
        let mut shown_texts = BTreeSet::new();
        let markup = Markup::default();
        for row in game.tables.iter().flat_map(|table| &table.rows) {
            add_shown_texts(row, &markup, &mut shown_texts);
        }
        let mut forms: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for word in shown_texts.iter().flat_map(|shown| split_words(shown)) {
            forms.entry(word.folded).or_default().insert(word.original);
        }
        Self {
            rules,
            forms,
            prepared: RefCell::default(),
        }
    }

    /// For each form of a folded word, whether it starts with `typed` in some spelling.
    fn forms_start_with(&self, folded: &str, typed: &QueryWord) -> Vec<bool> {
        let mut prepared = self.prepared.borrow_mut();
        let mut answers = Vec::new();
        for form in &self.forms[folded] {
            let spelled = prepared
                .entry(form.clone())
                .or_insert_with(|| self.rules.spell(Text::new(form, false)));
            answers.push(
                spelled
                    .matches(typed)
                    .iter()
                    .any(|found| found.range.start == 0),
            );
        }
        answers
    }
}

fn add_shown_texts(value: &Value, markup: &Markup, shown_texts: &mut BTreeSet<String>) {
    match value {
        Value::String(string) => {
            shown_texts.insert(string.clone());
        }
        Value::Text(translations) => {
            for (_, text) in translations {
                shown_texts.insert(markup.visible_text(text).into_owned());
            }
        }
        Value::List(parts) => {
            for part in parts {
                add_shown_texts(part, markup, shown_texts);
            }
        }
        _ => {}
    }
}

/// Each folded word that can replace the query's last word, with its best rank.
pub fn completions(
    query: &Query,
    entries: &[&Entry],
    vocabulary: &Vocabulary,
) -> BTreeMap<String, CompletionRank> {
    let (last_word, other_words) = query.words.split_last().unwrap();
    let mut ranks = BTreeMap::new();
    let mut offering_texts: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for record in entries.chunk_by(|a, b| a.record() == b.record()) {
        if !other_words.iter().all(|word| record_has(record, word)) {
            continue;
        }
        for entry in record {
            if entry.kind == ValueKind::Number {
                continue;
            }
            let text = entry.text();
            let has_other_words = other_words
                .iter()
                .all(|word| text.folded.contains(&word.folded));
            for word in &text.words {
                let is_already_typed = other_words.iter().any(|other| other.folded == word.folded);
                let is_one_letter = matches!(word.folded.as_bytes(), [b'a'..=b'z']);
                if is_already_typed || is_one_letter {
                    continue;
                }
                let starts_as_typed = word.folded.starts_with(&last_word.folded);
                let forms_start = vocabulary.forms_start_with(&word.folded, last_word);
                let feature = if starts_as_typed && has_other_words {
                    Feature::CompletionAsTyped
                } else if starts_as_typed {
                    Feature::CompletionFromSeveralTexts
                } else if forms_start.contains(&true) {
                    Feature::RespelledCompletion
                } else {
                    continue;
                };
                let rank = CompletionRank {
                    is_loose: feature != Feature::CompletionAsTyped,
                    path: entry.path,
                    text_count: Reverse(0),
                    feature,
                    is_optional: forms_start.contains(&false),
                };
                let texts = offering_texts
                    .entry((word.folded.as_str(), rank.is_loose, rank.path))
                    .or_default();
                texts.insert((entry.table, entry.text_id, &text.original));
                let best = ranks.entry(word.folded.clone()).or_insert(rank);
                *best = rank.min(*best);
            }
        }
    }
    for (word, rank) in &mut ranks {
        rank.text_count = Reverse(offering_texts[&(word.as_str(), rank.is_loose, rank.path)].len());
    }
    ranks
}

fn record_has(record: &[&Entry], word: &QueryWord) -> bool {
    let alone = Query::of_words(std::slice::from_ref(word));
    record
        .iter()
        .flat_map(|entry| entry.names())
        .any(|name| name.has(&alone.words[0]))
}
