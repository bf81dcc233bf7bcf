//! What a draft knows of a game: its tables, fields and catalogs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::HashSet;
use lorepack_writer::Type;

use super::catalogs::Catalog;
use super::languages::Language;
use super::names;
use super::toml::Settings;
use crate::scalar::KeyValue;
use crate::source::Row;

#[derive(Default)]
pub(super) struct Game {
    pub name: String,
    pub tables: Vec<Table>,
    pub catalogs: Vec<Catalog>,
    pub default_language: String,
    /// What the sources call each language, by tag.
    pub codes: BTreeMap<String, String>,
    /// The files that gave no table, each with the reason.
    pub skipped: Vec<String>,
    pub notes: Vec<String>,
}

impl Game {
    pub fn table_names(&self) -> HashSet<String> {
        self.tables.iter().map(|table| table.name.clone()).collect()
    }
}

#[derive(Default)]
pub(super) struct Table {
    pub name: String,
    /// The settings of its source. The first is `path`.
    pub source: Settings,
    /// Further sources, which have rows that the first one lacks.
    pub more_sources: Vec<Settings>,
    /// What was guessed about the source, for the comment beside it.
    pub source_guess: Option<String>,
    pub rows: Vec<Row>,
    /// Positions among `fields`. With none, the key is `$row`.
    pub key: Vec<usize>,
    pub key_guess: Option<String>,
    pub fields: Vec<Field>,
    /// Its file, if that declares the key, the types and the texts. None of those is then guessed.
    pub declared_in: Option<PathBuf>,
    pub namespace: Option<Namespace>,
    pub search: Search,
    /// Why the table is commented out.
    pub problem: Option<String>,
}

/// Places a table in a group of tables whose refs stay within the group.
#[derive(Clone)]
pub(super) struct Namespace {
    /// The folder that the group's files share.
    pub folder: PathBuf,
    /// What the table is called within the group. Its name in the draft may be longer.
    pub local_name: String,
}

/// Which fields a search of a table looks through.
#[derive(Clone, Copy, Default)]
pub(super) enum Search {
    /// The table's own texts, which needs no setting.
    #[default]
    OwnTexts,
    /// Its own texts and those in its structs.
    AllTexts,
    Nothing,
}

impl Table {
    pub fn is_declared(&self) -> bool {
        self.declared_in.is_some()
    }

    /// Calls `visit` for each field outside the key, and for every member within those.
    pub fn visit_outside_key(&mut self, visit: &mut impl FnMut(&mut Field)) {
        for (position, field) in self.fields.iter_mut().enumerate() {
            if !self.key.contains(&position) {
                field.visit(visit);
            }
        }
    }

    /// Calls `visit` for each field, and for every member within those.
    pub fn visit_fields(&mut self, visit: &mut impl FnMut(&mut Field)) {
        for field in &mut self.fields {
            field.visit(visit);
        }
    }
}

#[derive(Clone)]
pub(super) struct Field {
    pub name: String,
    /// The column or path that it reads.
    pub from: String,
    /// A struct has an empty name here. It is given one when the draft is written.
    pub ty: Type,
    /// The fields of its struct, or of all the variants of its union.
    pub members: Vec<Field>,
    pub union: Option<Union>,
    /// The table that it refers to. The ref takes the place of its innermost type.
    pub target: Option<String>,
    /// Its settings other than `type`, `from` and `catalog`.
    pub settings: Settings,
    /// What was guessed about it, for the comment beside it.
    pub guess: Option<String>,
    /// Why the field is commented out.
    pub problem: Option<String>,
    /// Its distinct integers or strings.
    pub values: HashSet<KeyValue>,
    /// Its distinct values, in place of `values`, if its file declares them to be ids of texts.
    pub text_ids: Option<HashSet<KeyValue>>,
    /// The languages in which it has some texts.
    pub languages: BTreeSet<Language>,
    /// The tags of the languages in which it has a text for every record.
    pub complete_languages: Vec<String>,
    /// A position among the game's catalogs.
    pub catalog: Option<usize>,
    /// Whether it reads the file of another table.
    pub is_joined: bool,
    /// Whether it has no column, and only looks up the ids that another field holds.
    pub is_lookup: bool,
}

#[derive(Clone)]
pub(super) struct Union {
    pub tag: String,
    /// What the source calls the tag.
    pub from: &'static str,
    pub variants: Vec<Variant>,
}

#[derive(Clone)]
pub(super) struct Variant {
    pub name: String,
    pub field_names: Vec<String>,
}

impl Field {
    /// A field that is named after the column that it reads.
    pub fn new(from: &str, ty: Type) -> Self {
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
            complete_languages: Vec::new(),
            catalog: None,
            is_joined: false,
            is_lookup: false,
        }
    }

    /// Whether it is a struct or a union, or holds them.
    pub fn has_members(&self) -> bool {
        !self.members.is_empty() || self.union.is_some()
    }

    /// This matters for texts: a string can be empty, but an empty text is a missing one.
    pub fn has_empty_string(&self) -> bool {
        self.values.contains(&KeyValue::String("".into()))
    }

    /// Calls `visit` for this field, and then for every member within it.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for member in &mut self.members {
            member.visit(visit);
        }
    }
}

pub(super) fn field_names(fields: &[Field]) -> HashSet<String> {
    fields.iter().map(|field| field.name.clone()).collect()
}

/// Replaces the type inside all the lists, maps and `?`s of `ty`.
pub(super) fn with_innermost(ty: &Type, innermost: Type) -> Type {
    match ty {
        Type::Optional(inner) => optional(&with_innermost(inner, innermost)),
        Type::List(element) => Type::List(with_innermost(element, innermost).into()),
        Type::Map(key, value) => Type::Map(key.clone(), with_innermost(value, innermost).into()),
        _ => innermost,
    }
}

/// Makes `ty` optional, unless it already is.
pub(super) fn optional(ty: &Type) -> Type {
    Type::Optional(ty.required().clone().into())
}
