//! `lorepack.toml`: a schema for the writer, and beside it where each value comes from and how it is checked.

mod catalog;
mod field;
mod settings;
mod source;
mod table;
mod types;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) use catalog::{CatalogSource, CatalogSpec, IdTemplate};
pub(crate) use field::{FieldSpec, Join, LANGUAGE_MARK};
use lorepack_writer::{Language, Markup, Schema, Struct, Subject};
use settings::{Settings, string};
pub(crate) use source::{Condition, Format, Quotes, SourceSpec};
pub(crate) use table::{Duplicates, Inherit, Operation, TableSpec};

use crate::files::Place;
use crate::node::{Found, Member, Node, Raw};
use crate::problem::Owner;
use crate::report::Report;
use crate::scalar::EnumSpec;
use crate::source::{SyntaxError, toml};

pub(crate) struct Manifest {
    pub place: Place,
    pub targets_place: Option<Place>,
    /// What its paths are relative to.
    pub folder: PathBuf,
    pub schema: Schema,
    /// For each of the schema's languages, what the sources call it.
    pub codes: Vec<Code>,
    pub enums: HashMap<String, EnumSpec>,
    pub structs: HashMap<String, Vec<FieldSpec>>,
    /// By union, its tag as a field.
    pub tags: HashMap<String, FieldSpec>,
    pub catalogs: Vec<CatalogSpec>,
    /// The catalog for the texts that name none.
    pub overlay: Option<usize>,
    /// In the schema's order.
    pub tables: Vec<TableSpec>,
}

pub(crate) struct Code {
    pub code: String,
    pub place: Place,
}

impl Manifest {
    /// Gives `None` once it has reported all that is wrong.
    pub fn load(path: &Path, report: &mut Report) -> Option<Self> {
        let root = read_toml(path, report)
            .map_err(|(place, message)| report.error(place, message))
            .ok()?;
        let mut manifest = Self {
            place: root.place,
            targets_place: None,
            folder: path.parent().unwrap_or(path).to_owned(),
            schema: Schema::new("", "und"),
            codes: Vec::new(),
            enums: HashMap::new(),
            structs: HashMap::new(),
            tags: HashMap::new(),
            catalogs: Vec::new(),
            overlay: None,
            tables: Vec::new(),
        };
        Settings::read(&root, "manifest", report, |settings| {
            manifest.read_sections(settings)
        });
        for problem in manifest.schema.problems() {
            report.error(place_of(&root, &problem.subject), problem.to_string());
        }
        (!report.has_errors()).then_some(manifest)
    }

    fn read_sections(&mut self, settings: &mut Settings<'_, '_>) {
        self.catalogs = settings
            .members("catalogs")
            .iter()
            .map(|it| catalog::read(it, settings.report))
            .collect();
        settings.require("pack");
        if let Some(pack) = settings.node("pack") {
            Settings::read(pack, "pack", settings.report, |settings| {
                self.read_pack(settings)
            });
        }
        self.read_languages(settings.members("languages"), settings.report);
        self.read_types(settings);
        settings.require("tables");
        for member in settings.members("tables") {
            let (table, spec) = table::read(member, self, settings.report);
            self.schema.tables.push(table);
            self.tables.push(spec);
        }
    }

    fn read_pack(&mut self, settings: &mut Settings<'_, '_>) {
        settings.require("name");
        settings.require("default_language");
        let default_language = settings
            .string("default_language")
            .unwrap_or(self.schema.default_language.clone());
        self.schema = Schema::new(
            &settings.string("name").unwrap_or_default(),
            &default_language,
        );
        self.schema.targets = settings.strings("targets").unwrap_or_default();
        settings.only_if(
            "targets",
            !self.schema.targets.is_empty(),
            "a name at least",
        );
        self.targets_place = settings.node("targets").map(|node| node.place);
        self.overlay = catalog::read_name(&self.catalogs, settings);
        settings.report.allowed_warnings = Some(settings.allowed(Owner::Pack));
        let tag_name = |node| string(node).filter(|name| Markup::is_tag_name(name));
        if let Some(tags) = settings.values("markup", "a tag's name, such as \"color\"", tag_name) {
            self.schema.markup = Markup::new(tags);
        }
    }

    fn read_languages(&mut self, members: &[Member], report: &mut Report) {
        if members.is_empty() {
            return self.codes.push(Code {
                code: self.schema.default_language.clone(),
                place: self.place,
            });
        }
        self.schema.languages.clear();
        for Member {
            name: tag,
            name_place: place,
            value,
        } in members
        {
            Settings::read(value, &format!("language {tag}"), report, |settings| {
                let code = settings
                    .value("code", "a string", Node::text)
                    .unwrap_or(tag)
                    .to_owned();
                self.codes.push(Code {
                    code,
                    place: *place,
                });
                self.schema.languages.push(Language {
                    tag: tag.to_string(),
                    fallback: settings.string("fallback"),
                });
            });
        }
    }

    fn read_types(&mut self, settings: &mut Settings<'_, '_>) {
        for member in settings.members("enums") {
            let def = types::read_enum(member, settings.report);
            self.enums.insert(
                def.name.clone(),
                EnumSpec::new(&def, matches!(member.value.raw, Raw::Object(_))),
            );
            self.schema.enums.push(def);
        }
        for member in settings.members("unions") {
            let (union, tag) = types::read_union(member, settings.report);
            self.enums
                .insert(tag.ty.to_string(), EnumSpec::new(&union.tags(), false));
            self.tags.insert(union.name.clone(), tag);
            self.schema.unions.push(union);
        }
        for Member { name, value, .. } in settings.members("structs") {
            let (fields, specs) = field::read_all(value, name, self, None, settings.report);
            self.schema.structs.push(Struct {
                name: name.to_string(),
                fields,
            });
            self.structs.insert(name.to_string(), specs);
        }
    }

    /// Whether any field names this catalog.
    pub fn names_catalog(&self, catalog: usize) -> bool {
        let mut fields = self
            .tables
            .iter()
            .flat_map(|table| &table.fields)
            .chain(self.structs.values().flatten());
        fields.any(|field| {
            field
                .lookup
                .as_ref()
                .is_some_and(|it| it.catalog == catalog)
        })
    }
}

fn read_toml(path: &Path, report: &mut Report) -> Result<Node, (Option<Place>, String)> {
    if Format::of(path).is_some_and(|format| format != Format::Toml) {
        return Err((
            None,
            format!(
                "{} is not a manifest; `lorepack init` drafts one in its folder",
                path.display()
            ),
        ));
    }
    let text = report.files.read_text(path, encoding_rs::UTF_8);
    let text = text.map_err(|error| (None, format!("cannot read {}: {error}", path.display())))?;
    if text.undecodable.is_some() {
        return Err((
            text.undecodable,
            "found bytes that are not UTF-8; save the manifest as UTF-8".to_owned(),
        ));
    }
    toml::parse(&text.content, text.start)
        .map_err(|SyntaxError(place, message)| (Some(place), message))
}

/// Where the manifest writes what a problem of the schema is about, or failing that, the nearest setting above.
fn place_of(root: &Node, subject: &Subject) -> Place {
    let default_language = ["pack", "default_language"];
    let is_listed = matches!(root.find("languages"), Found::Value(_));
    let path: &[&str] = match subject {
        Subject::Language(tag) if is_listed => &["languages", tag],
        Subject::Language(_) | Subject::DefaultLanguage => &default_language,
        Subject::Targets => &["pack", "targets"],
        Subject::Enum(name) => &["enums", name],
        Subject::Union(name) => &["unions", name],
        Subject::Struct(name) => &["structs", name],
        Subject::StructField { structure, field } => &["structs", structure, field],
        Subject::Table(name) => &["tables", name],
        Subject::TableField { table, field } => &["tables", table, "fields", field],
        Subject::Key(table) => &["tables", table, "key"],
        Subject::Search(table) => &["tables", table, "search"],
        _ => &["pack"],
    };
    let descend = |node, name: &&str| {
        if let Found::Value(inner) = Node::find(node, name) {
            inner
        } else {
            node
        }
    };
    path.iter().fold(root, descend).place
}
