//! The entries that go to a translator.

use std::collections::{BTreeSet, HashMap};

use super::{State, Survey, Translation, Use, position_in};
use crate::Failure;
use crate::catalog::provenance::use_line;
use crate::node::quoted;

/// How many of the records that share an entry are named with it.
const NAMED_USES: usize = 10;

/// Which texts are exported. By default, all are.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ExportOptions<'a> {
    only_missing: bool,
    catalog: Option<&'a str>,
}

impl<'a> ExportOptions<'a> {
    /// Whether to take only those that are missing or fuzzy.
    pub fn missing(self, only_missing: bool) -> Self {
        Self {
            only_missing,
            ..self
        }
    }

    /// Takes only those that are looked up in this catalog.
    pub fn catalog(self, name: &'a str) -> Self {
        Self {
            catalog: Some(name),
            ..self
        }
    }
}

/// A catalog for one language, to be filled in.
pub struct Export<'a> {
    pub(super) survey: &'a Survey,
    pub(super) language: usize,
    pub(super) entries: Vec<Entry<'a>>,
}

/// The texts that share an id and a context.
pub(super) struct Entry<'a> {
    pub first: &'a Use,
    pub translation: &'a Translation,
    uses: Vec<&'a Use>,
}

impl Survey {
    /// The texts in the language `tag`, each once and in the sources' order.
    ///
    /// # Errors
    ///
    /// If the manifest lacks that language or the chosen catalog, or has targets and the survey is not of one.
    pub fn export(&self, tag: &str, options: ExportOptions<'_>) -> Result<Export<'_>, Failure> {
        if !self.unchosen_targets.is_empty() {
            return Err(Failure::unplaced(format!(
                "the pack has targets, so an export must name the one whose texts it hands out: {}",
                self.unchosen_targets.join(" or ")
            )));
        }
        let language = self.language(tag)?;
        let catalog = options
            .catalog
            .map(|name| position_in(&self.catalogs, name, "catalog"))
            .transpose()?;
        let is_selected = |text: &&Use| {
            let is_translated = matches!(text.languages[language].state, State::Translated(..));
            (catalog.is_none() || text.catalog == catalog)
                && !(options.only_missing && is_translated)
        };
        let (mut entries, mut positions) = (Vec::<Entry<'_>>::new(), HashMap::new());
        for text in self.texts.iter().filter(is_selected) {
            let translation = &text.languages[language];
            let position = *positions.entry(&text.address).or_insert(entries.len());
            let Some(entry) = entries.get_mut(position) else {
                entries.push(Entry {
                    first: text,
                    translation,
                    uses: vec![text],
                });
                continue;
            };
            if entry.first.catalog != text.catalog && entry.first.source != text.source {
                let (id, fields) = (
                    quoted(&text.address.id),
                    format!("{} and {}", entry.first.field, text.field),
                );
                return Err(Failure::unplaced(format!(
                    "{fields} use the id {id} for different texts; export one catalog at a time"
                )));
            }
            if let State::Missing = entry.translation.state {
                entry.translation = translation;
            }
            entry.uses.push(text);
        }
        Ok(Export {
            survey: self,
            language,
            entries,
        })
    }
}

impl Export<'_> {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The catalogs in which its entries are looked up. The filled-in file belongs in each.
    pub fn catalogs(&self) -> Vec<&str> {
        let used: BTreeSet<usize> = self
            .entries
            .iter()
            .flat_map(|entry| &entry.uses)
            .filter_map(|text| text.catalog)
            .collect();
        used.into_iter()
            .map(|catalog| self.survey.catalogs[catalog].as_str())
            .collect()
    }

    /// How many of its entries a build would not look up yet, since neither their field nor the pack names a catalog.
    pub fn without_catalog(&self) -> usize {
        self.entries
            .iter()
            .filter(|entry| entry.first.catalog.is_none())
            .count()
    }
}

impl Entry<'_> {
    /// What a later build needs to tell what has changed. Empty if there is nothing to say.
    pub fn revision(&self) -> String {
        let mut revision = self.translation.revision.clone();
        let sources: BTreeSet<&String> = self.uses.iter().map(|text| &text.source).collect();
        for source in sources
            .into_iter()
            .filter(|source| **source != self.first.source)
        {
            revision.add_other_source(source);
        }
        revision.to_string()
    }

    /// Where the text is used, such as `item.name of 12`.
    pub fn uses(&self) -> Vec<String> {
        let named = self
            .uses
            .iter()
            .take(NAMED_USES)
            .map(|text| use_line(&text.field, &text.record));
        named
            .chain(
                (self.uses.len() > NAMED_USES)
                    .then(|| format!("and {} more", self.uses.len() - NAMED_USES)),
            )
            .collect()
    }
}
