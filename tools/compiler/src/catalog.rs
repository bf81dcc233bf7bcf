//! Catalogues: in each language, texts by id.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry as Slot;
use std::path::PathBuf;

use foldhash::HashMap;

use crate::files::Place;
use crate::manifest::{CatalogSource, CatalogSpec, LANGUAGE_MARK, Manifest};
use crate::node::{Found, Node, Raw};
use crate::report::{Doubt, Report, quoted};
use crate::source::{CONTEXT, DRAFT, ID, Loader, ROW_NAME, Row, TEXT, paths};

/// What an entry is found by. An empty context is none.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Address {
    pub context: String,
    pub id: String,
}

pub(crate) struct Entry {
    pub place: Place,
    /// Never empty.
    pub text: Option<Node>,
    /// A fuzzy translation.
    pub draft: Option<Node>,
    pub is_used: Cell<bool>,
}

pub(crate) struct Catalog {
    /// By language.
    pub entries: Vec<HashMap<Address, Entry>>,
    /// By language: for an id that was saved as `12.0` or with spaces around it, the address that it has as written.
    written_as: Vec<HashMap<Address, Address>>,
    /// False if an error cost some entries.
    pub is_complete: bool,
}

impl Catalog {
    /// Reads the manifest's catalogue at `position`. While texts are only surveyed, it need not have a file yet.
    pub fn load(
        position: usize,
        manifest: &Manifest,
        loader: &Loader<'_>,
        is_survey: bool,
        report: &mut Report,
    ) -> Self {
        let (spec, errors_before) = (&manifest.catalogs[position], report.error_count());
        let mut catalog = Self {
            entries: manifest.codes.iter().map(|_| HashMap::default()).collect(),
            written_as: vec![HashMap::default(); manifest.codes.len()],
            is_complete: true,
        };
        let is_named = manifest.names_catalog(position);
        if !is_named && manifest.overlay != Some(position) {
            let message = format!(
                "catalog {}: no text is looked up in it; name it as `catalog` in a field or in [pack]",
                spec.name
            );
            report.warning(Doubt::UnusedCatalog, &spec.name, spec.place, message, None);
        }
        let mut has_file = vec![false; manifest.codes.len()];
        for source in &spec.sources {
            for (files, languages) in files_by_language(source, manifest, loader, report) {
                languages.iter().for_each(|&language| has_file[language] |= !files.is_empty());
                let text_path = |&language: &usize| {
                    (
                        language,
                        source.text.as_deref().unwrap_or(TEXT).replace(LANGUAGE_MARK, &manifest.codes[language].code),
                    )
                };
                catalog.read(source, &files, &languages.iter().map(text_path).collect::<Vec<_>>(), loader, report);
            }
        }
        // The pack's catalogue only adds to texts that are elsewhere, so it need not have every language.
        if !is_survey && (is_named || !has_file.contains(&true)) {
            report_missing_files(spec, &has_file, manifest, report);
        }
        Self { is_complete: report.error_count() == errors_before, ..catalog }
    }

    /// Finds an entry, and notes that it is of use.
    pub fn get(&self, language: usize, address: &Address) -> Option<&Entry> {
        let entries = &self.entries[language];
        let found = entries.get(address).or_else(|| entries.get(self.written_as[language].get(address)?));
        found.inspect(|entry| entry.is_used.set(true))
    }

    /// Reads `files`, which have each of some languages at a path.
    fn read(
        &mut self,
        source: &CatalogSource,
        files: &[PathBuf],
        texts: &[(usize, String)],
        loader: &Loader<'_>,
        report: &mut Report,
    ) {
        let (id, context) = (source.id.as_deref().unwrap_or(ID), source.context.as_deref().unwrap_or(CONTEXT));
        let wanted = [id].into_iter().chain(texts.iter().map(|(_, path)| path.as_str())).chain([context, DRAFT]);
        let rows = loader.read(&source.source, files, &wanted.map(str::to_owned).collect::<Vec<_>>(), report);
        let is_by_name =
            |row: &&Row| source.id.is_none() && source.text.is_none() && (row.is_whole_file || row.name.is_some());
        for row in rows.iter().filter(is_by_name) {
            texts.iter().for_each(|(language, _)| self.add_by_name(*language, row.name.as_deref(), &row.node, report));
        }
        let rows: Vec<&Row> = rows.iter().filter(|row| !is_by_name(row)).collect();
        let id = if source.id.is_none() && rows.iter().any(|row| row.name.is_some()) { ROW_NAME } else { id };
        let has = |path: &str| rows.iter().any(|row| !matches!(row.find(path), Found::Absent));
        for (setting, path) in
            [("id", id), ("text", texts.iter().map(|(_, it)| it).find(|it| has(it)).unwrap_or(&texts[0].1))]
        {
            if let Some(first) = rows.first().filter(|_| !has(path)) {
                let advice = format!("set the catalog's `{setting}` to one of {}", first.node.paths().join(", "));
                return report.error(first.node.place, format!("found no `{path}` in a catalog's rows; {advice}"));
            }
        }
        for row in rows {
            let Some(address) = address_in(row, id, context, report) else { continue };
            let tidy = row.find(id).value().and_then(tidy_text).filter(|tidy| *tidy != address.id);
            for (language, path) in texts {
                self.written_as[*language]
                    .extend(tidy.map(|id| (Address { id: id.to_owned(), ..address.clone() }, address.clone())));
                let (text, draft) = (part(row, path, report), part(row, DRAFT, report).filter(|_| texts.len() == 1));
                self.add(*language, address.clone(), Entry::new(row.node.place, text, draft), report);
            }
        }
    }

    /// Adds `{ "hello": "Salut" }`, or `{ "menu": { "quit": "Quitter" } }` as `menu.quit`.
    fn add_by_name(&mut self, language: usize, name: Option<&Node>, value: &Node, report: &mut Report) {
        let within = |place: Place, step: &dyn std::fmt::Display| {
            Node::string(place, name.map_or_else(|| step.to_string(), |name| format!("{}.{step}", name.cell_text())))
        };
        match (&value.raw, name) {
            (Raw::Object(members), _) => {
                members.iter().for_each(|it| {
                    self.add_by_name(language, Some(&within(it.name_place, &it.name)), &it.value, report)
                });
            }
            (Raw::Array(elements), _) => {
                elements
                    .iter()
                    .zip(0..)
                    .for_each(|(it, at)| self.add_by_name(language, Some(&within(it.place, &at)), it, report));
            }
            (_, name) => {
                let name = name.unwrap_or(value);
                let address = Address { context: String::new(), id: name.cell_text().to_owned() };
                self.add(language, address, Entry::new(name.place, Some(value), None), report);
            }
        }
    }

    fn add(&mut self, language: usize, address: Address, entry: Entry, report: &mut Report) {
        match self.entries[language].entry(address) {
            Slot::Vacant(slot) => drop(slot.insert(entry)),
            Slot::Occupied(first) if first.get().place.file() == entry.place.file() => {
                let message = format!("found the id {} again, and kept its first entry", quoted(&first.key().id));
                report.warning(Doubt::RepeatedId, "", entry.place, message, Some((first.get().place, "the first")));
            }
            Slot::Occupied(mut first) => {
                if first.get().text.is_none() && (entry.text.is_some() || first.get().draft.is_none()) {
                    first.insert(entry);
                }
            }
        }
    }
}

impl Entry {
    fn new(place: Place, text: Option<&Node>, draft: Option<&Node>) -> Self {
        let filled =
            |node: Option<&Node>| node.filter(|it| !matches!(it.raw, Raw::Null) && it.text() != Some("")).cloned();
        Self { place, text: filled(text), draft: filled(draft), is_used: Cell::new(false) }
    }
}

/// A scalar's text, less what saving a sheet can add to it: spaces, and for an integer `'` or `.0`.
pub(crate) fn tidy_text(node: &Node) -> Option<&str> {
    let (Raw::Cell(text) | Raw::Number(text)) = &node.raw else { return node.text() };
    let digits = text.trim().trim_start_matches('\'').trim_end_matches(".0");
    Some(if digits.parse::<i128>().is_ok() { digits } else { text.trim() })
}

fn part<'r>(row: &'r Row, path: &str, report: &mut Report) -> Option<&'r Node> {
    let found = row.find(path);
    if let Found::Twice(first, second) = found {
        report.conflict(second, format!("found `{path}` twice, expected it once"), first, "the first");
    }
    found.value().filter(|node| !matches!(node.raw, Raw::Null))
}

fn address_in(row: &Row, id: &str, context: &str, report: &mut Report) -> Option<Address> {
    let mut read = |path: &str| match part(row, path, report) {
        None => Some(String::new()),
        Some(node) => node.text().map(str::to_owned).or_else(|| {
            report.error(node.place, format!("found {node} for `{path}`, expected a string"));
            None
        }),
    };
    let address = Address { id: read(id)?, context: read(context)? };
    if address.id.is_empty() {
        report.error(row.node.place, format!("found nothing for `{id}`, expected the entry's id"));
    }
    Some(address)
}

/// The files of a source that exist, and the languages that they hold. A file with a column for each is read once.
fn files_by_language(
    source: &CatalogSource,
    manifest: &Manifest,
    loader: &Loader<'_>,
    report: &mut Report,
) -> Vec<(Vec<PathBuf>, Vec<usize>)> {
    let is_translated = source.text.iter().chain([&source.source.path]).any(|path| path.contains(LANGUAGE_MARK));
    let mut languages = BTreeMap::<String, Vec<usize>>::new();
    for (position, (language, code)) in manifest.schema.languages.iter().zip(&manifest.codes).enumerate() {
        if is_translated || language.tag == manifest.schema.default_language {
            languages.entry(source.source.path.replace(LANGUAGE_MARK, &code.code)).or_default().push(position);
        }
    }
    let existing = |(path, languages): (String, _)| {
        let files = paths::matching(loader.folder, &path, &mut report.files);
        let files = files.map_err(|problem| report.error(source.source.place, problem)).unwrap_or_default();
        (files.into_iter().filter(|file| file.exists()).collect(), languages)
    };
    languages.into_iter().map(existing).collect()
}

fn report_missing_files(spec: &CatalogSpec, has_file: &[bool], manifest: &Manifest, report: &mut Report) {
    for ((language, code), _) in manifest.schema.languages.iter().zip(&manifest.codes).zip(has_file).filter(|it| !it.1)
    {
        if language.tag == manifest.schema.default_language || language.fallback.is_some() {
            continue;
        }
        let paths: Vec<String> =
            spec.sources.iter().map(|it| it.source.path.replace(LANGUAGE_MARK, &code.code)).collect();
        let message = format!("catalog {}: found no file for {} at {}", spec.name, language.tag, paths.join(" or "));
        if has_file.contains(&true) {
            report.warning(Doubt::MissingCatalog, &language.tag, spec.place, message, None);
        } else {
            return report.error(spec.place, message + ", nor for any other language");
        }
    }
}
