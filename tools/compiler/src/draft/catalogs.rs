//! Files that are named after a language and hold texts by id.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashSet;
use lorepack_writer::Type;

use super::languages::Language;
use super::render::string;
use super::scan::attempt;
use super::{Field, Game, Settings, Table, dofus, names};
use crate::catalog::provenance::{REVISION, SOURCE, WHERE};
use crate::manifest::{Format, LANGUAGE_MARK, SourceSpec};
use crate::node::{Found, Node, Raw};
use crate::problem::ProblemKind;
use crate::scalar::Identity;
use crate::source::{CONTEXT, EVERY_VALUE, FUZZY, ID, Loader, ROW_NAME, Row, TEXT, values_within};

/// The columns that a catalog can have. With any other, a file is a table.
const COLUMNS: [&str; 9] = [
    ID, TEXT, CONTEXT, FUZZY, SOURCE, WHERE, REVISION, "comment", "notes",
];

pub(super) struct Catalog {
    pub name: String,
    /// With `{lang}`.
    pub path: String,
    pub files: Vec<File>,
    /// What its files need to be allowed.
    pub allowed: BTreeSet<ProblemKind>,
}

pub(super) struct File {
    pub language: Language,
    /// The ids that it has a text for.
    pub translated: HashSet<Identity>,
    has_contexts: bool,
    /// Whether it is one object of texts by id, and not rows.
    is_flat: bool,
    /// Whether that object has its texts under the language's code.
    is_under_code: bool,
}

/// Takes the catalogs out of `files`.
pub(super) fn find(files: &mut Vec<String>, loader: &Loader<'_>) -> Vec<Catalog> {
    let mut by_path = BTreeMap::<String, Vec<File>>::new();
    for file in files.iter() {
        // With no language in its name, a catalog is in the default one.
        let unmarked =
            || Some((Language::parse(dofus::LANGUAGE)?, file.clone())).filter(|_| is_d2i(file));
        let found = language_of(file)
            .or_else(unmarked)
            .and_then(|(language, path)| Some((path, read(loader, file, language)?)));
        found
            .into_iter()
            .for_each(|(path, file)| by_path.entry(path).or_default().push(file));
    }
    // `hi_potion.json` alone is not in Hindi.
    let is_named_plainly = |path: &str| path.split(['/', '.']).any(|part| part == LANGUAGE_MARK);
    by_path.retain(|path, files| files.len() > 1 || !files[0].is_flat || is_named_plainly(path));
    let paths = by_path.iter().flat_map(|(path, files)| {
        files
            .iter()
            .map(|file| path.replace(LANGUAGE_MARK, &file.language.code))
    });
    let taken: HashSet<String> = paths.collect();
    files.retain(|file| !taken.contains(file));
    // An MO file is a PO file compiled, and a template has no texts.
    let compiled: Vec<String> = by_path
        .keys()
        .filter_map(|path| Some(format!("{}.mo", path.strip_suffix(".po")?)))
        .collect();
    by_path.retain(|path, _| !compiled.contains(path));
    files.retain(|file| by_path.is_empty() || !file.ends_with(".pot"));

    let mut taken = HashSet::default();
    let catalog = |(path, files): (String, _)| {
        let bare = Path::new(&path)
            .with_extension("")
            .to_string_lossy()
            .replace(LANGUAGE_MARK, "");
        let name = bare
            .rsplit('/')
            .map(|part| part.trim_matches(['_', '-', '.']))
            .find(|part| !part.is_empty())
            .unwrap_or("texts");
        Catalog {
            name: names::claim(&mut taken, &[names::table(name)]),
            path,
            files,
            allowed: BTreeSet::new(),
        }
    };
    by_path.into_iter().map(catalog).collect()
}

fn is_d2i(path: &str) -> bool {
    Format::of(Path::new(path)) == Some(Format::D2i)
}

/// The language that a file or a folder above it is named after, and the path with `{lang}` in its place.
fn language_of(file: &str) -> Option<(Language, String)> {
    let (path, extension) = file.rsplit_once('.')?;
    let mut parts: Vec<String> = path.split('/').map(str::to_owned).collect();
    let (position, (language, pattern)) = parts
        .iter()
        .enumerate()
        .rev()
        .find_map(|(at, part)| Some((at, Language::within(part)?)))?;
    parts[position] = pattern;
    Some((language, format!("{}.{extension}", parts.join("/"))))
}

/// `None` unless the file is one object of texts, or rows with an id, a text and nothing that a game would need.
fn read(loader: &Loader<'_>, file: &str, language: Language) -> Option<File> {
    let wanted = [ID, TEXT, CONTEXT].map(str::to_owned);
    let rows = attempt(loader, file, |source, path, report| {
        let source = SourceSpec {
            allowed: source.allowed.with(ProblemKind::ShortRow),
            ..source
        };
        loader.read(&source, &[path], &wanted, false, report)
    })
    .ok()?;
    let is_d2i = is_d2i(file);
    let under_code = rows.first().and_then(|row| match row.node.members() {
        [only] if row.is_whole_file && *only.name == language.code => Some(&only.value),
        _ => None,
    });
    let mut file = File {
        language,
        translated: HashSet::default(),
        has_contexts: false,
        is_flat: rows.iter().any(|row| row.is_whole_file),
        is_under_code: under_code.is_some(),
    };
    let is_known = |column: &String| {
        column.is_empty()
            || COLUMNS
                .iter()
                .any(|known| column.eq_ignore_ascii_case(known))
    };
    for row in &rows {
        let mut add = |id: &Node, text: Option<&Node>| {
            file.translated.extend(
                text.filter(|text| !text.cell_text().is_empty())
                    .map(|_| Identity::String(id.cell_text().into())),
            );
        };
        if row.is_whole_file {
            for Row { name, node, .. } in values_within(None, under_code.unwrap_or(&row.node)) {
                add(
                    name.as_deref()
                        .filter(|_| matches!(node.raw, Raw::String(_)))?,
                    Some(&node),
                );
            }
        } else if is_d2i
            || (!matches!(row.find(TEXT), Found::Absent) && row.node.paths().iter().all(is_known))
        {
            add(row.find(ID).value()?, row.find(TEXT).value());
            file.has_contexts |= row.find(CONTEXT).is_given();
        } else {
            return None;
        }
    }
    Some(file)
}

impl File {
    /// How many of `ids` it has a text for.
    pub fn known(&self, ids: &HashSet<Identity>) -> usize {
        let spelled = |value: &Identity| {
            if let Identity::Number(id) = value {
                Identity::String(id.to_string().into())
            } else {
                value.clone()
            }
        };
        ids.iter()
            .filter(|id| self.translated.contains(&spelled(id)))
            .count()
    }
}

impl Catalog {
    pub fn is_d2i(&self) -> bool {
        is_d2i(&self.path)
    }

    pub fn path_of(&self, file: &File) -> String {
        self.path.replace(LANGUAGE_MARK, &file.language.code)
    }

    pub fn has_texts_in(&self, tag: &str) -> bool {
        self.files
            .iter()
            .any(|file| file.language.tag == tag && !file.translated.is_empty())
    }

    pub fn source(&self) -> Settings {
        let rows = self
            .files
            .iter()
            .all(|file| file.is_under_code)
            .then(|| ("rows", string(LANGUAGE_MARK)));
        [("path", string(&self.path))]
            .into_iter()
            .chain(rows)
            .collect()
    }

    /// Makes `field`, which holds ids or texts in the default language, look them up here, if it seems meant to.
    fn adopt(&self, position: usize, field: &mut Field, default_language: &str) {
        let known = |file: &File| file.known(&field.values);
        let default = self
            .files
            .iter()
            .find(|file| file.language.tag == default_language);
        let is_by_id = default.is_some_and(|file| known(file) == field.values.len());
        let is_translated = self
            .files
            .iter()
            .any(|file| 3 * known(file) >= field.values.len());
        let is_named_as_text = names::words(&field.name)
            .iter()
            .any(|word| super::translations::is_text_name(word));
        let suits = match field.ty.innermost() {
            Type::String => is_translated,
            Type::Int(_) => is_by_id && is_named_as_text,
            _ => false,
        };
        if !suits || field.values.is_empty() || field.target.is_some() {
            return;
        }
        field.languages = self
            .files
            .iter()
            .filter(|file| known(file) > 0)
            .map(|file| file.language.clone())
            .collect();
        (field.ty, field.catalog) = (super::with_leaf(&field.ty, Type::Text), Some(position));
        field.guess = Some(format!(
            "its values are {} in the catalog",
            if is_by_id { "ids" } else { "translated" }
        ));
        if is_by_id {
            field
                .settings
                .push(("id", string(&format!("{{{}}}", field.from))));
            field.from.clone_from(&field.name);
        }
    }

    /// A table of all its texts, as an interface's strings would be.
    fn own_table(&self, position: usize, name: String, default_language: &str) -> Table {
        let default = self
            .files
            .iter()
            .find(|file| file.language.tag == default_language && !file.translated.is_empty());
        let file = default
            .or(self.files.iter().max_by_key(|file| file.translated.len()))
            .expect("a catalog has a file");
        let mut source = vec![("path", string(&self.path_of(file)))];
        let root = if file.is_under_code {
            format!("{}.", file.language.code)
        } else {
            String::new()
        };
        source.extend(
            file.is_flat
                .then(|| ("rows", string(&(root + EVERY_VALUE)))),
        );
        let id = if file.is_flat { ROW_NAME } else { ID };

        let mut fields = vec![Field {
            name: ID.to_owned(),
            ..Field::new(id, Type::String)
        }];
        let mut text = Field {
            name: TEXT.to_owned(),
            catalog: Some(position),
            ..Field::new(id, super::optional(&Type::Text))
        };
        text.languages = self
            .files
            .iter()
            .filter(|other| !other.translated.is_disjoint(&file.translated))
            .map(|file| file.language.clone())
            .collect();
        if default.is_some() {
            (text.from, text.settings) =
                (TEXT.to_owned(), vec![("id", string(&format!("{{{id}}}")))]);
        }
        if file.has_contexts {
            fields.push(Field {
                settings: vec![("default", string(""))],
                ..Field::new(CONTEXT, Type::String)
            });
            text.settings.push(("context", string(CONTEXT)));
        }
        let key = (0..fields.len()).collect();
        fields.push(text);
        let source_guess = Some("no column uses this catalog, so its texts are a table".to_owned());
        Table {
            name,
            source_guess,
            key,
            ..Table::new(source, fields)
        }
    }
}

/// Gives each catalog the fields that seem to use it, or else a table.
pub(super) fn put_to_use(game: &mut Game) {
    let mut taken = game.tables.iter().map(|table| table.name.clone()).collect();
    for (position, catalog) in game.catalogs.iter().enumerate() {
        let mut is_used = false;
        for table in &mut game.tables {
            let is_declared = table.dofus_file.is_some();
            table.each_outside_key(&mut |field| {
                if !is_declared {
                    catalog.adopt(position, field, &game.default_language);
                }
                is_used |= field.catalog == Some(position);
            });
        }
        if !is_used && !catalog.is_d2i() {
            let name = names::claim(&mut taken, std::slice::from_ref(&catalog.name));
            game.tables
                .push(catalog.own_table(position, name, &game.default_language));
        }
    }
}
