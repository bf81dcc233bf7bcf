//! What is missing, fuzzy, mismatched or unused.

use std::collections::HashMap;

use super::{State, Survey, Use, placeholders};
use crate::{Failure, Location};

/// What can be wrong with a translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindingKind {
    /// The language has no text of its own.
    Missing,
    /// It has one that is marked for review, or was made for another source text, and so is not used.
    Fuzzy,
    /// Its placeholders are not those of the default language's text.
    Placeholders,
    /// No text looks this entry up.
    Unused,
}

impl FindingKind {
    /// In lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Fuzzy => "fuzzy",
            Self::Placeholders => "placeholders",
            Self::Unused => "unused",
        }
    }
}

/// One thing for a translator to look at.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// The language's tag.
    pub language: &'a str,
    /// What is wrong.
    pub kind: FindingKind,
    /// The text's table. An unused entry has none, nor the next two.
    pub table: Option<&'a str>,
    /// Its path in that table.
    pub field: Option<&'a str>,
    /// Its record's key.
    pub key: Option<&'a str>,
    /// The text in the default language, or an unused entry's id.
    pub text: &'a str,
    /// The fuzzy translation, or how the placeholders differ, or an unused entry's context.
    pub detail: String,
    /// The translation if there is one, or else the text.
    pub location: &'a Location,
}

/// The numbers for one field in one language, or for the unused entries of one catalog.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tally<'a> {
    /// The language's tag.
    pub language: &'a str,
    /// The field's table. Unused entries have none.
    pub table: Option<&'a str>,
    /// Its path in that table.
    pub field: Option<&'a str>,
    /// The catalog, if the texts are looked up in one.
    pub catalog: Option<&'a str>,
    /// How many texts the field has in the default language.
    pub texts: usize,
    /// How many of them are [missing](FindingKind::Missing).
    pub missing: usize,
    /// How many are [fuzzy](FindingKind::Fuzzy).
    pub fuzzy: usize,
    /// How many have other [placeholders](FindingKind::Placeholders).
    pub placeholders: usize,
    /// How many entries are [unused](FindingKind::Unused).
    pub unused: usize,
}

impl Use {
    fn table_and_path(&self) -> (&str, &str) {
        self.field.split_once('.').unwrap_or_default()
    }

    fn fault(&self, language: usize) -> Option<(FindingKind, String)> {
        match &self.languages[language].state {
            State::Missing => Some((FindingKind::Missing, String::new())),
            State::Fuzzy(_, draft) => Some((FindingKind::Fuzzy, draft.clone())),
            State::Translated(_, text) => Some((
                FindingKind::Placeholders,
                placeholders::difference(&self.source, text)?,
            )),
        }
    }
}

impl Survey {
    /// The numbers by language, table and field, for the language `tag` or for all.
    pub fn tallies(&self, tag: Option<&str>) -> Result<Vec<Tally<'_>>, Failure> {
        let mut tallies = Vec::new();
        for language in self.chosen(tag)? {
            let blank = |catalog: Option<usize>| Tally {
                language: &self.languages[language],
                catalog: catalog.map(|catalog| self.catalogs[catalog].as_str()),
                ..Tally::default()
            };
            let mut positions = HashMap::new();
            for text in self.texts_to_translate(language) {
                let position = *positions.entry(&text.field).or_insert_with(|| {
                    let (table, field) = text.table_and_path();
                    tallies.push(Tally {
                        table: Some(table),
                        field: Some(field),
                        ..blank(text.catalog)
                    });
                    tallies.len() - 1
                });
                let (tally, kind) = (
                    &mut tallies[position],
                    text.fault(language).map(|(kind, _)| kind),
                );
                tally.texts += 1;
                tally.missing += usize::from(kind == Some(FindingKind::Missing));
                tally.fuzzy += usize::from(kind == Some(FindingKind::Fuzzy));
                tally.placeholders += usize::from(kind == Some(FindingKind::Placeholders));
            }
            let unused = self
                .unused
                .chunk_by(|a, b| (a.language, a.catalog) == (b.language, b.catalog));
            let unused = unused.filter(|entries| entries[0].language == language);
            tallies.extend(unused.map(|entries| Tally {
                unused: entries.len(),
                ..blank(Some(entries[0].catalog))
            }));
        }
        Ok(tallies)
    }

    /// Each thing that [`tallies`](Self::tallies) counts, by language and then in the sources' order.
    pub fn findings(&self, tag: Option<&str>) -> Result<Vec<Finding<'_>>, Failure> {
        let mut findings = Vec::new();
        for position in self.chosen(tag)? {
            let language = &self.languages[position];
            findings.extend(self.texts_to_translate(position).iter().filter_map(|text| {
                let ((kind, detail), (table, path)) =
                    (text.fault(position)?, text.table_and_path());
                let location =
                    &self.locations[&text.languages[position].state.place().unwrap_or(text.place)];
                Some(Finding {
                    language,
                    kind,
                    table: Some(table),
                    field: Some(path),
                    key: Some(&text.record),
                    text: &text.source,
                    detail,
                    location,
                })
            }));
            findings.extend(
                self.unused
                    .iter()
                    .filter(|entry| entry.language == position)
                    .map(|entry| Finding {
                        language,
                        kind: FindingKind::Unused,
                        table: None,
                        field: None,
                        key: None,
                        text: &entry.address.id,
                        detail: entry.address.context.clone(),
                        location: &self.locations[&entry.place],
                    }),
            );
        }
        Ok(findings)
    }

    fn chosen(&self, tag: Option<&str>) -> Result<Vec<usize>, Failure> {
        tag.map_or_else(
            || Ok((0..self.languages.len()).collect()),
            |tag| Ok(vec![self.language(tag)?]),
        )
    }

    fn texts_to_translate(&self, language: usize) -> &[Use] {
        if language == self.default_language {
            &[]
        } else {
            &self.texts
        }
    }
}
