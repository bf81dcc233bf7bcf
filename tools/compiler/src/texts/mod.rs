//! For translators: what is translated and what is not, and files to fill in.
//!
//! ```no_run
//! use lorepack_compiler::Compiler;
//! use lorepack_compiler::texts::ExportOptions;
//!
//! let survey = Compiler::new("game").survey_texts()?;
//! let missing = survey.export("de", ExportOptions::default().missing(true))?;
//! std::fs::write("de.po", missing.to_po())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod export;
mod placeholders;
mod po;
mod po_update;
mod status;
mod update;
mod xlsx;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

pub use export::{Export, ExportOptions};
use lorepack_suggest::suggest;
pub use status::{Finding, FindingKind, Tally};

use crate::catalog::provenance::{Revision, use_line};
use crate::catalog::{Address, Catalog, CatalogFile, Entry};
use crate::files::Place;
use crate::manifest::Manifest;
use crate::node::Node;
use crate::report::Report;
use crate::{Diagnostic, Failure, Location};

/// Every text of a game, with its translations. [`Compiler::survey_texts`](crate::Compiler::survey_texts) makes one.
pub struct Survey {
    /// The warnings and notes from reading the sources.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read.
    pub inputs: Vec<PathBuf>,
    pack_name: String,
    languages: Vec<String>,
    default_language: usize,
    catalogs: Vec<String>,
    catalog_files: Vec<CatalogFile>,
    /// The pack's targets, if it has any and the survey is of them all.
    unchosen_targets: Vec<String>,
    texts: Vec<Use>,
    unused: Vec<Unused>,
    locations: BTreeMap<Place, Location>,
}

/// One text of one record.
pub(crate) struct Use {
    /// Its path from its table, such as `item.name`.
    pub field: String,
    pub record: String,
    pub place: Place,
    /// The catalog in which it is looked up, if there is one.
    pub catalog: Option<usize>,
    pub address: Address,
    /// What it says in the default language.
    pub source: String,
    pub languages: Vec<Translation>,
    /// For each of the pack's targets, whether it gets this text.
    pub targets: Vec<bool>,
}

/// A text in one language.
pub(crate) struct Translation {
    pub state: State,
    pub revision: Revision,
}

/// What a language has of a text, before any fallback.
pub(crate) enum State {
    Missing,
    Fuzzy(Place, String),
    Translated(Place, String),
}

impl State {
    pub fn new(text: Option<&Node>, draft: Option<&Node>) -> Self {
        match (text, draft) {
            (Some(text), _) => Self::Translated(text.place, text.cell_text().to_owned()),
            (None, Some(draft)) => Self::Fuzzy(draft.place, draft.cell_text().to_owned()),
            (None, None) => Self::Missing,
        }
    }

    /// The translation or the draft, and else nothing.
    fn text(&self) -> &str {
        if let Self::Fuzzy(_, text) | Self::Translated(_, text) = self {
            text
        } else {
            ""
        }
    }

    fn place(&self) -> Option<Place> {
        if let Self::Fuzzy(place, _) | Self::Translated(place, _) = self {
            Some(*place)
        } else {
            None
        }
    }
}

/// A catalog's entry that no text looks up.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Unused {
    language: usize,
    catalog: usize,
    place: Place,
    address: Address,
}

impl Unused {
    fn all(catalogs: &[Catalog]) -> Vec<Self> {
        let languages = catalogs
            .iter()
            .enumerate()
            .flat_map(|(catalog, it)| it.languages.iter().enumerate().map(move |it| (catalog, it)));
        let entries = languages.flat_map(|(catalog, (language, entries))| {
            entries.iter().map(move |it| (catalog, language, it))
        });
        // Catalogs can share a file, and an entry there is of use if it is to any of them.
        let used = entries
            .clone()
            .filter(|(.., (_, entry))| entry.is_used.get());
        let mut seen: HashSet<(usize, Place)> = used
            .map(|(_, language, (_, entry))| (language, entry.place))
            .collect();
        let mut unused = Vec::new();
        for (catalog, language, (address, entry)) in entries {
            if (entry.text.is_some() || entry.draft.is_some())
                && seen.insert((language, entry.place))
            {
                unused.push(Self {
                    language,
                    catalog,
                    place: entry.place,
                    address: address.clone(),
                });
            }
        }
        unused.sort_unstable();
        unused
    }
}

/// An entry that is found by its source text is lost when that text changes. Its export says which record it was for,
/// so it becomes the fuzzy translation of that record's new text.
fn offer_outdated_entries(texts: &mut [Use], catalogs: &[Catalog]) {
    let mut outdated = HashMap::<(usize, usize, &str), Vec<&Entry>>::new();
    for (position, catalog) in catalogs.iter().enumerate() {
        for (language, entries) in catalog.languages.iter().enumerate() {
            for (_, entry) in entries
                .iter()
                .filter(|(_, entry)| !entry.is_used.get() && entry.text.is_some())
            {
                for line in entry
                    .provenance
                    .iter()
                    .flat_map(|provenance| &provenance.uses)
                {
                    outdated
                        .entry((position, language, line))
                        .or_default()
                        .push(entry);
                }
            }
        }
    }
    if outdated.is_empty() {
        return;
    }
    for text in texts {
        let Some(catalog) = text.catalog else {
            continue;
        };
        let line = use_line(&text.field, &text.record);
        for (language, translation) in text.languages.iter_mut().enumerate() {
            let candidates = outdated.get(&(catalog, language, line.as_str()));
            // A file gains its new entries at the end, so the last is the latest.
            let latest =
                candidates.and_then(|entries| entries.iter().max_by_key(|entry| entry.place));
            if let (State::Missing, Some(entry)) = (&translation.state, latest) {
                translation.state = State::new(None, entry.text.as_ref());
            }
        }
    }
}

impl Survey {
    pub(crate) fn new(
        manifest: &Manifest,
        target: Option<&str>,
        mut texts: Vec<Use>,
        catalogs: &[Catalog],
        report: &Report,
    ) -> Self {
        let targets = &manifest.schema.targets;
        if let Some(position) = targets
            .iter()
            .position(|name| Some(name.as_str()) == target)
        {
            texts.retain(|text| text.targets[position]);
        }
        offer_outdated_entries(&mut texts, catalogs);
        let unused = Unused::all(catalogs);
        let translations = texts
            .iter()
            .flat_map(|text| text.languages.iter().filter_map(|it| it.state.place()));
        let places = texts
            .iter()
            .map(|text| text.place)
            .chain(translations)
            .chain(unused.iter().map(|it| it.place));
        let schema = &manifest.schema;
        Self {
            diagnostics: report.diagnostics(),
            inputs: report.files.inputs.paths(),
            pack_name: schema.name.clone(),
            languages: schema
                .languages
                .iter()
                .map(|language| language.tag.clone())
                .collect(),
            default_language: schema
                .language_position(&schema.default_language)
                .expect("languages were checked"),
            catalogs: manifest
                .catalogs
                .iter()
                .map(|catalog| catalog.name.clone())
                .collect(),
            catalog_files: catalogs
                .iter()
                .flat_map(|catalog| catalog.files.clone())
                .collect(),
            unchosen_targets: if target.is_none() {
                targets.clone()
            } else {
                Vec::new()
            },
            locations: report.files.locate(places),
            texts,
            unused,
        }
    }

    fn language(&self, tag: &str) -> Result<usize, Failure> {
        position_in(&self.languages, tag, "language")
    }
}

fn position_in(names: &[String], name: &str, what: &str) -> Result<usize, Failure> {
    let position = names
        .iter()
        .position(|it| it == name)
        .or_else(|| names.iter().position(|it| it.eq_ignore_ascii_case(name)));
    let advice = || suggest(name, names.iter().map(String::as_str));
    position.ok_or_else(|| {
        Failure::unplaced(format!("the manifest has no {what} `{name}`; {}", advice()))
    })
}
