use lorepack_format::names::MAP_ENTRY;
use lorepack_writer::{Field, Type};
use regex::Regex;

use super::Manifest;
use super::catalog::{self, IdTemplate, Lookup};
use super::settings::{Settings, members, spelled_out, string};
use super::source::{self, SourceSpec};
use super::table::Duplicates;
use crate::files::Place;
use crate::node::{Member, Node};
use crate::problem::{self, Allowed};
use crate::report::Report;
use crate::scalar::{Checks, Units};

/// In `from`, what stands for each language's code.
pub(crate) const LANGUAGE_MARK: &str = "{lang}";

/// How a field is read and checked.
#[derive(Clone)]
pub(crate) struct FieldSpec {
    pub name: String,
    pub place: Place,
    pub ty: Type,
    /// The first of these paths that is present gives the value. With none, it is the field's name.
    pub from: Option<Vec<String>>,
    pub default: Option<Node>,
    /// Source values that mean null.
    pub null: Vec<Node>,
    pub separator: Option<String>,
    pub checks: Checks,
    pub drops_dangling: bool,
    pub join: Option<Join>,
    pub units: Option<Units>,
    pub lookup: Option<Lookup>,
    pub only: Option<Vec<String>>,
    pub allowed: Allowed,
    /// If it is a map or a list of maps, how their keys and values are read.
    pub entry: Option<Box<[FieldSpec; 2]>>,
}

/// A field whose value is in the rows of another source.
#[derive(Clone)]
pub(crate) struct Join {
    pub sources: Vec<SourceSpec>,
    /// The columns that hold the record's key, one for each of its fields.
    pub columns: Vec<String>,
    pub order: Option<String>,
    pub language: Option<String>,
    pub duplicates: Duplicates,
}

/// The table that some fields belong to.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub key: &'a [String],
    pub duplicates: Duplicates,
}

impl FieldSpec {
    /// A field with no settings.
    pub fn plain(name: &str, place: Place, ty: Type) -> Self {
        Self {
            name: name.to_owned(),
            place,
            ty,
            from: None,
            default: None,
            null: Vec::new(),
            separator: None,
            checks: Checks::default(),
            drops_dangling: false,
            join: None,
            units: None,
            lookup: None,
            only: None,
            allowed: Allowed::nothing(problem::Owner::Field),
            entry: None,
        }
    }

    pub fn paths(&self) -> &[String] {
        self.from
            .as_deref()
            .unwrap_or(std::slice::from_ref(&self.name))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.ty.required(), Type::List(_))
    }

    /// Whether it is a list or a map, which can be empty.
    pub fn is_collection(&self) -> bool {
        matches!(self.ty.required(), Type::List(_) | Type::Map(..))
    }

    pub fn id_template(&self) -> Option<&IdTemplate> {
        self.lookup.as_ref()?.id.as_ref()
    }

    /// Hands the settings that are about values on to the values of its map, if it has one.
    fn with_entry(mut self) -> Self {
        if let Type::Map(key, value) = self.ty.innermost().clone() {
            let [key, value] =
                [(MAP_ENTRY[0], key), (MAP_ENTRY[1], value)].map(|(name, ty)| Self {
                    drops_dangling: self.drops_dangling,
                    ..Self::plain(name, self.place, *ty)
                });
            let (checks, null) = (self.checks.clone(), self.null.clone());
            let value = Self {
                checks,
                null,
                units: self.units.take(),
                lookup: self.lookup.clone(),
                allowed: self.allowed,
                ..value
            };
            self.entry = Some(Box::new([key, value.with_entry()]));
        }
        self
    }
}

/// Reads the fields of a table, or of a struct if there is no `owner`. Backrefs have no spec.
pub(super) fn read_all(
    node: &Node,
    parent: &str,
    manifest: &Manifest,
    owner: Option<Owner<'_>>,
    report: &mut Report,
) -> (Vec<Field>, Vec<FieldSpec>) {
    let (mut fields, mut specs) = (Vec::new(), Vec::new());
    for Member { name, value, .. } in members(node, parent, report) {
        Settings::read(
            &spelled_out(value, "type"),
            &format!("{parent}.{name}"),
            report,
            |settings| {
                let only = settings.strings("only");
                let mut field = match settings.string("backref") {
                    Some(path) => Field::backref(name, &path),
                    None => {
                        specs.push(FieldSpec {
                            only: only.clone(),
                            ..read_spec(name, manifest, owner, settings)
                        });
                        Field::new(name, specs[specs.len() - 1].ty.clone())
                    }
                };
                field.indexed = settings.flag("index").unwrap_or(true);
                field.only = only;
                fields.push(field);
            },
        );
    }
    let strings = specs
        .iter()
        .filter(|spec: &&FieldSpec| *spec.ty.innermost() == Type::String);
    let string_paths: Vec<String> = strings.flat_map(FieldSpec::paths).cloned().collect();
    for template in specs
        .iter_mut()
        .filter_map(|spec| spec.lookup.as_mut()?.id.as_mut())
    {
        template.string_paths.clone_from(&string_paths);
    }
    (fields, specs)
}

fn read_spec(
    name: &str,
    manifest: &Manifest,
    owner: Option<Owner<'_>>,
    settings: &mut Settings<'_, '_>,
) -> FieldSpec {
    settings.require("type");
    let place = settings
        .node("type")
        .map_or(settings.place, |node| node.place);
    let ty = settings.string("type").and_then(|text| {
        text.parse()
            .map_err(|error| settings.error(place, error))
            .ok()
    });
    let is_type_known = ty.is_some();
    let mut spec = FieldSpec {
        from: settings.strings("from").filter(|paths| !paths.is_empty()),
        default: settings.node("default").cloned(),
        null: settings
            .values("null", "a number or a string", |it| {
                it.text().map(|_| it.clone())
            })
            .unwrap_or_default(),
        separator: settings.value("separator", "a string", |it| {
            string(it).filter(|it| !it.is_empty()).map(Into::into)
        }),
        checks: read_checks(settings),
        drops_dangling: settings
            .choice("dangling", &[("error", false), ("drop", true)])
            .unwrap_or(false),
        join: read_join(name, owner, settings),
        units: settings.value(
            "units",
            "a table of name = number, such as { g = 1, kg = 1000 }",
            Units::new,
        ),
        lookup: catalog::read_lookup(&manifest.catalogs, settings),
        allowed: settings.allowed(problem::Owner::Field),
        // Where the type is wrong, a string lets the rest of the manifest be checked without further complaints.
        ..FieldSpec::plain(name, settings.place, ty.unwrap_or(Type::String))
    };
    if let Some(template) = spec.lookup.as_mut().and_then(|lookup| lookup.id.as_mut()) {
        let id_path = vec![template.last_path().clone()];
        template.is_read_as_value = *spec.from.get_or_insert(id_path.clone()) == id_path;
    }
    if is_type_known {
        check_settings_suit_type(&spec, manifest, settings);
    }
    spec.with_entry()
}

fn read_checks(settings: &mut Settings<'_, '_>) -> Checks {
    let pattern = settings
        .node("pattern")
        .zip(settings.string("pattern"))
        .and_then(|(node, pattern)| {
            // A pattern that anchors neither end is meant for the whole value: else `[a-z]+` would pass almost anything.
            let is_anchored =
                pattern.starts_with('^') || (pattern.ends_with('$') && !pattern.ends_with("\\$"));
            let regex = Regex::new(&pattern).and_then(|it| {
                if is_anchored {
                    Ok(it)
                } else {
                    Regex::new(&format!("^(?:{it})$"))
                }
            });
            let explain = |error: regex::Error| {
                let error = error.to_string();
                let reason = error.rsplit("error: ").next().unwrap_or_default();
                settings.error(
                    node.place,
                    format!("found {node} for `pattern`, expected a regular expression: {reason}"),
                );
            };
            regex.map_err(explain).ok().map(|regex| (pattern, regex))
        });
    Checks {
        min: settings.value("min", "a number", Checks::bound),
        max: settings.value("max", "a number", Checks::bound),
        pattern,
        unique: settings.flag("unique").unwrap_or(false),
    }
}

fn read_join(
    name: &str,
    owner: Option<Owner<'_>>,
    settings: &mut Settings<'_, '_>,
) -> Option<Join> {
    let sources = source::read_all(settings);
    for setting in ["join", "order", "language", "duplicates"] {
        settings.only_if(setting, sources.is_some(), "a `source`");
    }
    settings.only_if(
        "source",
        owner.is_some(),
        "a field of a table, not of a struct",
    );
    let (mut sources, owner) = sources.zip(owner)?;
    settings.only_if(
        "source",
        !owner.key.iter().any(|field| field == name),
        "a field outside the key",
    );
    settings.require("join");
    let columns = settings.strings("join").unwrap_or_default();
    settings.only_if(
        "join",
        columns.len() == owner.key.len().max(1),
        "one column for each field of the key",
    );
    for source in &mut sources {
        source.key_paths.clone_from(&columns);
    }
    let (order, language) = (settings.string("order"), settings.string("language"));
    Some(Join {
        sources,
        columns,
        order,
        language,
        duplicates: Duplicates::read(settings).unwrap_or(owner.duplicates),
    })
}

/// A setting that would do nothing is more likely a mistake than a wish.
fn check_settings_suit_type(
    spec: &FieldSpec,
    manifest: &Manifest,
    settings: &mut Settings<'_, '_>,
) {
    let (innermost, mut leaf, mut has_ref_keys) = (spec.ty.innermost(), &spec.ty, false);
    while let Type::Map(key, value) = leaf.innermost() {
        (leaf, has_ref_keys) = (value, has_ref_keys || matches!(**key, Type::Ref(_)));
    }
    let can_be_dropped = matches!(
        (leaf, leaf.innermost()),
        (Type::List(_) | Type::Optional(_), Type::Ref(_))
    );
    let leaf = leaf.innermost();
    for setting in ["min", "max", "units"] {
        settings.only_if(
            setting,
            matches!(leaf, Type::Int(_) | Type::F32 | Type::F64),
            "a number field",
        );
    }
    settings.only_if("max", spec.checks.has_room(), "to be at least `min`");
    settings.only_if(
        "pattern",
        matches!(leaf, Type::String | Type::Text),
        "a string or a text",
    );
    let has_fields = matches!(leaf, Type::Named(name) if manifest.schema.find_enum(name).is_none());
    settings.only_if(
        "unique",
        !has_fields,
        "a field of the struct, not the struct itself",
    );
    settings.only_if("unique", *leaf != Type::Json, "a type other than json");
    settings.only_if("separator", spec.is_collection(), "a list or a map");
    settings.only_if("catalog", *leaf == Type::Text, "a text field");
    let has_own_text = spec
        .id_template()
        .is_some_and(|template| !template.is_read_as_value);
    settings.only_if(
        "from",
        !has_own_text || *spec.ty.required() == Type::Text,
        "a single text to go with `id`",
    );
    let is_translated = spec.paths().iter().any(|path| path.contains(LANGUAGE_MARK));
    settings.only_if(
        "from",
        !is_translated || *innermost == Type::Text,
        "a text field to use {lang}",
    );
    if let Some(join) = &spec.join {
        let is_nested =
            |element: &Type| matches!(element.required(), Type::List(_) | Type::Map(..));
        let is_flat = matches!(spec.ty.required(), Type::List(element) if !is_nested(element));
        settings.only_if(
            "separator",
            !is_flat,
            "cells to split; a joined list takes one element from each row",
        );
        settings.only_if("order", spec.is_list(), "a list");
        settings.only_if(
            "duplicates",
            !spec.is_list(),
            "a field that takes one row; a list takes them all",
        );
        settings.only_if(
            "language",
            *innermost == Type::Text && !is_translated,
            "a text field without {lang}",
        );
        settings.only_if("id", join.language.is_none(), "a field without `language`");
    } else if spec.drops_dangling {
        let needed = "an optional ref, a list of refs, a map with refs as keys, or a `source`";
        settings.only_if("dangling", can_be_dropped || has_ref_keys, needed);
    }
}
