//! Drafts a manifest from the files in a folder.
//!
//! Files are read as a build reads them, and the draft is compiled before it is handed over. Whatever fails is
//! commented out with its reason, so the rest builds as it is.

mod catalogs;
mod dofus;
mod infer;
mod joins;
mod keys;
mod languages;
mod names;
mod refs;
mod render;
mod scan;
mod sheets;
mod translations;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use lorepack_writer::Type;

use crate::Failure;
use crate::scalar::Identity;
use crate::source::{Loader, Row};

/// A first manifest.
#[derive(Debug)]
#[non_exhaustive]
pub struct Draft {
    /// The text of `lorepack.toml`.
    pub manifest: String,
    /// How many tables it has.
    pub tables: usize,
    /// How many of its lines are marked as guesses.
    pub guesses: usize,
    /// The files, tables and fields that it leaves out, each with the reason. It has these as comments too.
    pub omissions: Vec<String>,
    /// What else its reader should know.
    pub notes: Vec<String>,
}

/// Reads every row of the files in `folder` and below it, and drafts a manifest for them. Nothing is written.
pub fn draft(folder: impl AsRef<Path>) -> Result<Draft, Failure> {
    let folder = folder.as_ref();
    let unreadable =
        |error| Failure::unplaced(format!("cannot read {}: {error}", folder.display()));
    let name = folder
        .canonicalize()
        .map_err(unreadable)?
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let (loader, mut files) = (
        Loader::new(folder),
        scan::data_files(folder).map_err(unreadable)?,
    );

    let mut game = Game {
        name,
        catalogs: catalogs::find(&mut files, &loader),
        ..Game::default()
    };
    scan::read_tables(&mut game, &files, &loader);
    refs::link(&mut game.tables);
    dofus::add_texts(&mut game);
    translations::find(&mut game);
    trial::mend(&mut game, folder)?;
    Ok(render::draft(&game))
}

#[derive(Default)]
struct Game {
    name: String,
    tables: Vec<Table>,
    catalogs: Vec<catalogs::Catalog>,
    default_language: String,
    /// By tag, what the sources call each language.
    codes: BTreeMap<String, String>,
    /// The files that gave no table, each with the reason.
    skipped: Vec<String>,
    notes: Vec<String>,
}

/// Names and values, the values in TOML.
type Settings = Vec<(&'static str, String)>;

struct Table {
    name: String,
    /// The first is `path`.
    source: Settings,
    /// Those that have rows which the first lacks.
    more_sources: Vec<Settings>,
    source_guess: Option<String>,
    rows: Vec<Row>,
    /// Positions among `fields`. With none, the key is `$row`.
    key: Vec<usize>,
    key_guess: Option<String>,
    fields: Vec<Field>,
    /// Its file, if that is one of Dofus's. Those declare their keys, types and texts.
    dofus_file: Option<PathBuf>,
    is_searched: bool,
    /// Why it is commented out.
    problem: Option<String>,
}

impl Table {
    /// With no name and no key yet.
    fn new(source: Settings, fields: Vec<Field>) -> Self {
        let (name, more_sources, source_guess, rows, key, key_guess, problem) = Default::default();
        Self {
            name,
            source,
            source_guess,
            rows,
            key,
            key_guess,
            fields,
            more_sources,
            dofus_file: None,
            is_searched: true,
            problem,
        }
    }

    /// Calls `visit` for each field outside the key, and all within those.
    fn each_outside_key(&mut self, visit: &mut impl FnMut(&mut Field)) {
        for (_, field) in self
            .fields
            .iter_mut()
            .enumerate()
            .filter(|(position, _)| !self.key.contains(position))
        {
            Field::each(std::slice::from_mut(field), visit);
        }
    }
}

#[derive(Clone)]
struct Field {
    name: String,
    from: String,
    /// A struct has no name here. It is given one when it is written.
    ty: Type,
    /// The fields of its struct, or of all the variants of its union.
    members: Vec<Field>,
    union: Option<Union>,
    /// The table that it refers to, in place of its innermost type.
    target: Option<String>,
    settings: Settings,
    guess: Option<String>,
    problem: Option<String>,
    /// Its distinct integers or strings.
    values: HashSet<Identity>,
    /// In their place, if its file declares that they are ids of texts.
    text_ids: Option<HashSet<Identity>>,
    /// The languages in which it has texts.
    languages: BTreeSet<languages::Language>,
    /// The tags of those in which it has every one.
    whole_in: Vec<String>,
    catalog: Option<usize>,
    is_joined: bool,
}

#[derive(Clone)]
struct Union {
    tag: String,
    /// What the source calls the tag.
    from: &'static str,
    /// Each variant, with the names of its fields.
    variants: Vec<(String, Vec<String>)>,
}

impl Field {
    fn new(from: &str, ty: Type) -> Self {
        Self {
            name: names::field(from),
            from: from.to_owned(),
            ty,
            members: Vec::new(),
            union: None,
            target: None,
            settings: Vec::new(),
            guess: None,
            problem: None,
            values: HashSet::default(),
            text_ids: None,
            languages: BTreeSet::new(),
            whole_in: Vec::new(),
            catalog: None,
            is_joined: false,
        }
    }

    /// Whether it is a struct or a union, or holds them.
    fn has_members(&self) -> bool {
        !self.members.is_empty() || self.union.is_some()
    }

    /// A string can be empty, but an empty text is a missing one.
    fn has_empty_string(&self) -> bool {
        self.values.contains(&Identity::String("".into()))
    }

    /// Calls `visit` for each of `fields` and all within them.
    fn each(fields: &mut [Self], visit: &mut impl FnMut(&mut Self)) {
        for field in fields {
            visit(field);
            Self::each(&mut field.members, visit);
        }
    }
}

/// `ty` with `leaf` inside all its lists, maps and `?`s.
fn with_leaf(ty: &Type, leaf: Type) -> Type {
    match ty {
        Type::Optional(inner) => optional(&with_leaf(inner, leaf)),
        Type::List(inner) => Type::List(with_leaf(inner, leaf).into()),
        Type::Map(key, value) => Type::Map(key.clone(), with_leaf(value, leaf).into()),
        _ => leaf,
    }
}

fn optional(ty: &Type) -> Type {
    Type::Optional(ty.required().clone().into())
}
