//! Finds catalogs: files that are named after a language and hold texts by id.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashSet;

use super::languages::Language;
use super::names;
use super::probe::try_read;
use super::toml::{self, Settings};
use crate::catalog::provenance::{REVISION, SOURCE, WHERE};
use crate::manifest::LANGUAGE_MARK;
use crate::node::{Found, Node, Raw};
use crate::problem::ProblemKind;
use crate::scalar::KeyValue;
use crate::source::{CONTEXT, FUZZY, ID, Loader, Row, TEXT, values_within};

/// The columns that a catalog can have. A file with any other column is a table.
const COLUMNS: [&str; 9] = [
    ID, TEXT, CONTEXT, FUZZY, SOURCE, WHERE, REVISION, "comment", "notes",
];

pub(super) struct Catalog {
    pub name: String,
    /// The path of its files, with `{lang}` for the language.
    pub path: String,
    /// There is at least one.
    pub files: Vec<CatalogFile>,
    /// The problems that its files need to have allowed.
    pub allowed: BTreeSet<ProblemKind>,
    /// Whether its format is only ever a catalog, whose uses the tables declare.
    pub is_declared: bool,
}

/// A catalog's file in one language.
pub(super) struct CatalogFile {
    pub language: Language,
    /// The ids that it has a text for.
    pub translated: HashSet<KeyValue>,
    pub has_contexts: bool,
    /// Whether it is one object of texts by id, and not rows.
    pub is_object: bool,
    /// Whether that object has its texts under the language's code, as in `{ "fr": { … } }`.
    pub is_under_code: bool,
}

/// Takes the catalogs out of `files`.
///
/// For a file whose format is only ever a catalog, `declared_language` gives the language that it
/// is in unless its path names one.
pub(super) fn take_from(
    files: &mut Vec<String>,
    loader: &Loader<'_>,
    declared_language: fn(&str) -> Option<Language>,
) -> Vec<Catalog> {
    let mut by_path = BTreeMap::<String, Vec<CatalogFile>>::new();
    for file in files.iter() {
        let declared = declared_language(file);
        let is_declared = declared.is_some();
        let found = language_in_path(file).or_else(|| Some((declared?, file.clone())));
        if let Some((language, path)) = found
            && let Some(catalog_file) = read(loader, file, language, is_declared)
        {
            by_path.entry(path).or_default().push(catalog_file);
        }
    }
    // `hi_potion.json` alone is not in Hindi, but `hi.json` is.
    by_path.retain(|path, files| {
        let is_whole_name = path.split(['/', '.']).any(|part| part == LANGUAGE_MARK);
        files.len() > 1 || !files[0].is_object || is_whole_name
    });

    let mut taken_files = HashSet::default();
    let mut compiled_paths = Vec::new();
    for (path, catalog_files) in &by_path {
        for file in catalog_files {
            taken_files.insert(path.replace(LANGUAGE_MARK, &file.language.code));
        }
        if let Some(stem) = path.strip_suffix(".po") {
            compiled_paths.push(format!("{stem}.mo"));
        }
    }
    files.retain(|file| !taken_files.contains(file));
    // An MO file beside a PO file is that file compiled, and a template has no texts.
    by_path.retain(|path, _| !compiled_paths.contains(path));
    if !by_path.is_empty() {
        files.retain(|file| !file.ends_with(".pot"));
    }

    let mut taken_names = HashSet::default();
    let mut catalogs = Vec::new();
    for (path, files) in by_path {
        catalogs.push(Catalog {
            name: names::claim(&mut taken_names, &name_of(&path)),
            is_declared: declared_language(&path).is_some(),
            path,
            files,
            allowed: BTreeSet::new(),
        });
    }
    catalogs
}

/// A catalog is named after the last part of its path that is more than the language.
fn name_of(path: &str) -> String {
    let without_extension = Path::new(path).with_extension("");
    let bare_path = without_extension
        .to_string_lossy()
        .replace(LANGUAGE_MARK, "");
    let last_part = bare_path
        .rsplit('/')
        .map(|part| part.trim_matches(['_', '-', '.']))
        .find(|part| !part.is_empty());
    names::table(last_part.unwrap_or("texts"))
}

/// The language that a file or a folder above it is named after, and the file's path with `{lang}`
/// in its place.
fn language_in_path(file: &str) -> Option<(Language, String)> {
    let (path, extension) = file.rsplit_once('.')?;
    let mut parts: Vec<String> = path.split('/').map(str::to_owned).collect();
    for position in (0..parts.len()).rev() {
        if let Some((language, pattern)) = Language::find_in(&parts[position]) {
            parts[position] = pattern;
            return Some((language, format!("{}.{extension}", parts.join("/"))));
        }
    }
    None
}

/// `None` unless the file is one object of strings, or rows with only a catalog's columns.
fn read(
    loader: &Loader<'_>,
    file: &str,
    language: Language,
    is_declared: bool,
) -> Option<CatalogFile> {
    let wanted = [ID, TEXT, CONTEXT].map(str::to_owned);
    let rows = try_read(loader, file, |mut source, path, report| {
        source.allowed = source.allowed.with(ProblemKind::ShortRow);
        loader.read(&source, &[path], &wanted, false, report)
    })
    .ok()?;

    let mut under_code = None;
    if let Some(row) = rows.first()
        && row.is_whole_file
        && let [only] = row.node.members()
        && *only.name == language.code
    {
        under_code = Some(&only.value);
    }
    let mut catalog_file = CatalogFile {
        language,
        translated: HashSet::default(),
        has_contexts: false,
        is_object: rows.iter().any(|row| row.is_whole_file),
        is_under_code: under_code.is_some(),
    };
    for row in &rows {
        if row.is_whole_file {
            for entry in values_within(None, under_code.unwrap_or(&row.node)) {
                if !matches!(entry.node.raw, Raw::String(_)) {
                    return None;
                }
                catalog_file.add(entry.name.as_deref()?, &entry.node);
            }
        } else if is_declared || has_catalog_columns(row) {
            let id = row.find(ID).value()?;
            if let Some(text) = row.find(TEXT).value() {
                catalog_file.add(id, text);
            }
            catalog_file.has_contexts |= row.find(CONTEXT).is_given();
        } else {
            return None;
        }
    }
    Some(catalog_file)
}

fn has_catalog_columns(row: &Row) -> bool {
    let is_known = |name: &String| {
        name.is_empty() || COLUMNS.iter().any(|known| name.eq_ignore_ascii_case(known))
    };
    let has_text = !matches!(row.find(TEXT), Found::Absent);
    has_text && row.node.paths().iter().all(is_known)
}

impl CatalogFile {
    fn add(&mut self, id: &Node, text: &Node) {
        if !text.cell_text().is_empty() {
            let id = KeyValue::String(id.cell_text().into());
            self.translated.insert(id);
        }
    }

    /// How many of `ids` it has a text for.
    pub fn count_translated(&self, ids: &HashSet<KeyValue>) -> usize {
        ids.iter().filter(|id| self.translates(id)).count()
    }

    fn translates(&self, id: &KeyValue) -> bool {
        // A catalog's ids are all kept as strings.
        if let KeyValue::Number(number) = id {
            let digits = KeyValue::String(number.to_string().into());
            return self.translated.contains(&digits);
        }
        self.translated.contains(id)
    }
}

impl Catalog {
    pub fn path_of(&self, file: &CatalogFile) -> String {
        self.path.replace(LANGUAGE_MARK, &file.language.code)
    }

    /// Its file in the language `tag`, unless that has no texts.
    pub fn file_with_texts(&self, tag: &str) -> Option<&CatalogFile> {
        self.files
            .iter()
            .find(|file| file.language.tag == tag && !file.translated.is_empty())
    }

    /// The languages in which it has a text for any of `ids`.
    pub fn languages_of(&self, ids: &HashSet<KeyValue>) -> BTreeSet<Language> {
        self.files
            .iter()
            .filter(|file| file.count_translated(ids) > 0)
            .map(|file| file.language.clone())
            .collect()
    }

    /// The settings that say where its texts are.
    pub fn source(&self) -> Settings {
        let mut settings = vec![("path", toml::string(&self.path))];
        if self.files.iter().all(|file| file.is_under_code) {
            settings.push(("rows", toml::string(LANGUAGE_MARK)));
        }
        settings
    }
}
