//! Encodes the other spellings of a language's searched texts: pinyin and variants for Chinese, and
//! romaji for Japanese.
//!
//! Only the characters that the texts have are listed, so the reader carries no tables of its own.

mod chinese;
mod japanese;

use std::collections::BTreeMap;

use foldhash::HashSet;
use lorepack_format::BlockWriter;
use lorepack_format::blocks::{Spelling, Spellings};
use lorepack_format::fold::{Markup, fold};
use rayon::prelude::*;

use crate::schema::Schema;
use crate::schema::tags::cldr_locale;

/// A writing system whose characters are typed in other ways than they are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    Chinese,
    Japanese,
}

impl Script {
    /// The script of the first language that has one, along the fallback chain of `tag`. So a name
    /// that has not been translated from Chinese is still found by its pinyin.
    pub fn of_language(schema: &Schema, tag: &str) -> Option<Self> {
        for language in schema.fallback_chain(tag) {
            let locale = cldr_locale(&schema.languages[language].tag);
            match locale.id.language.as_str() {
                "zh" | "cmn" | "yue" => return Some(Self::Chinese),
                "ja" => return Some(Self::Japanese),
                _ => {}
            }
        }
        None
    }
}

/// Encodes the block for a language's `texts`, which have `markup`, and for the data's `strings`.
/// Returns `None` if they have nothing to respell.
pub(super) fn encode(
    script: Script,
    texts: &[&str],
    markup: &Markup,
    strings: &[String],
) -> Option<BlockWriter> {
    let other_than_ascii = texts.par_iter().filter(|text| !text.is_ascii());
    let folded_texts = other_than_ascii.map(|text| markup.fold(text));
    let folded_strings = strings.par_iter().map(|string| fold(string));
    let units = folded_texts
        .chain(folded_strings)
        .fold(HashSet::default, |mut units, folded| {
            add_units(script, &folded, &mut units);
            units
        })
        .reduce(HashSet::default, |mut units, others| {
            units.extend(others);
            units
        });

    let mut table = SpellingTable::default();
    for unit in &units {
        match script {
            Script::Chinese => chinese::spell(unit, &mut table),
            Script::Japanese => japanese::spell(unit, &mut table),
        }
    }
    table.encode(script == Script::Chinese)
}

/// Adds each unit that `folded` has, at any position, to `units`.
fn add_units(script: Script, folded: &str, units: &mut HashSet<String>) {
    let mut add = |unit: &str| {
        if !units.contains(unit) {
            units.insert(unit.to_owned());
        }
    };
    for (start, character) in folded.char_indices() {
        let rest = &folded[start..];
        match script {
            _ if character.is_ascii() => {}
            Script::Chinese => add(&rest[..character.len_utf8()]),
            Script::Japanese => japanese::for_each_unit_at(rest, &mut add),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Common,
    Rare,
}

/// The usage of each pair of a unit and what is typed for it.
#[derive(Default)]
struct SpellingTable(BTreeMap<(String, String), Usage>);

impl SpellingTable {
    /// If the pair is given more than once, its commonest usage counts.
    fn add(&mut self, unit: &str, typed: &str, usage: Usage) {
        let typed = fold(typed);
        if typed.is_empty() || typed == unit {
            return;
        }
        let known = self.0.entry((unit.to_owned(), typed)).or_insert(usage);
        *known = usage.min(*known);
    }

    fn encode(&self, has_initials: bool) -> Option<BlockWriter> {
        let mut spellings = Vec::with_capacity(self.0.len());
        for ((unit, typed), usage) in &self.0 {
            spellings.push(Spelling {
                unit,
                typed,
                is_rare: *usage == Usage::Rare,
            });
        }
        if spellings.is_empty() {
            return None;
        }
        Some(Spellings::encode(&spellings, has_initials))
    }
}
