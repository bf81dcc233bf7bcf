use lorepack_format::names::POSITION;
use lorepack_writer::Table;

use super::Manifest;
use super::field::{self, FieldSpec, Owner};
use super::settings::Settings;
use super::source::{self, SourceSpec};
use crate::files::Place;
use crate::node::Member;
use crate::report::Report;

/// Which of two rows with one key is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Duplicates {
    Error,
    First,
    Last,
}

impl Duplicates {
    pub(super) fn read(settings: &mut Settings<'_, '_>) -> Option<Self> {
        settings.choice(
            "duplicates",
            &[
                ("error", Self::Error),
                ("first", Self::First),
                ("last", Self::Last),
            ],
        )
    }
}

/// What a row can do to a value that it inherits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    /// Gives some of its dotted columns. No member names this one.
    Set,
    Multiply,
    Add,
    Append,
    Remove,
}

/// What the source calls the members by which its rows inherit.
pub(crate) struct Inherit {
    pub place: Place,
    pub parent: String,
    pub template: Option<String>,
    /// In the order in which they apply.
    pub operations: Vec<(Operation, String)>,
}

impl Inherit {
    fn read(settings: &mut Settings<'_, '_>) -> Self {
        use Operation::{Add, Append, Multiply, Remove};
        settings.require("from");
        let operations = [
            (Multiply, "multiply"),
            (Add, "add"),
            (Append, "append"),
            (Remove, "remove"),
        ];
        Self {
            place: settings.place,
            parent: settings.string("from").unwrap_or_default(),
            template: settings.string("template"),
            operations: operations
                .into_iter()
                .filter_map(|(it, name)| Some((it, settings.string(name)?)))
                .collect(),
        }
    }

    /// The paths that it reads in a table whose fields read `columns`.
    pub fn columns(&self, columns: &[String]) -> Vec<String> {
        let names = self.operations.iter().map(|(_, name)| name);
        let operands = names
            .clone()
            .flat_map(|name| columns.iter().map(move |column| format!("{name}.{column}")));
        [&self.parent]
            .into_iter()
            .chain(&self.template)
            .chain(names)
            .cloned()
            .chain(operands)
            .collect()
    }
}

pub(crate) struct TableSpec {
    pub name: String,
    pub sources: Vec<SourceSpec>,
    pub duplicates: Duplicates,
    pub inherit: Option<Inherit>,
    /// All but the backrefs, which no source gives.
    pub fields: Vec<FieldSpec>,
    /// The positions of the key's fields among `fields`. Empty if rows are keyed by position.
    pub key: Vec<usize>,
}

/// `manifest` has its types and catalogs already.
pub(super) fn read(
    member: &Member,
    manifest: &Manifest,
    report: &mut Report,
) -> (Table, TableSpec) {
    let name = &*member.name;
    Settings::read(&member.value, name, report, |settings| {
        ["source", "key", "fields"]
            .into_iter()
            .for_each(|required| settings.require(required));
        let mut sources = source::read_all(settings).unwrap_or_default();
        let duplicates = Duplicates::read(settings).unwrap_or(Duplicates::Error);
        let key = settings.strings("key");
        settings.only_if(
            "key",
            key.as_ref().is_none_or(|key| !key.is_empty()),
            "a field at least, or \"$row\"",
        );
        let key = key.filter(|key| key != &[POSITION]).unwrap_or_default();

        settings.only_if(
            "inherit",
            key.len() == 1,
            "a key of one field, by which a row names its parent",
        );
        let subject = format!("inherit of {name}");
        let inherit = settings
            .node("inherit")
            .map(|node| Settings::read(node, &subject, settings.report, Inherit::read));

        let owner = Some(Owner {
            key: &key,
            duplicates,
        });
        let fields = settings
            .node("fields")
            .map(|node| field::read_all(node, name, manifest, owner, settings.report));
        let (fields, specs) = fields.unwrap_or_default();
        let is_position =
            |field: &FieldSpec| key.contains(&field.name) && field.paths() == [POSITION];
        settings.only_if(
            "inherit",
            !specs.iter().any(is_position),
            "a key that is written in the rows, not \"$row\"",
        );
        let mut table = Table::new(name, key.iter().map(String::as_str), fields);
        for field in &mut table.fields {
            let spec = specs.iter().find(|spec| spec.name == field.name);
            field.is_position =
                spec.is_some_and(|spec| spec.paths().iter().any(|path| path == POSITION));
        }
        table.search = settings.strings("search");
        table.only = settings.strings("only");
        let key: Vec<usize> = key
            .iter()
            .filter_map(|name| specs.iter().position(|field| field.name == *name))
            .collect();
        for source in &mut sources {
            source.key_paths = key
                .iter()
                .flat_map(|&field| specs[field].paths())
                .cloned()
                .collect();
        }
        (
            table,
            TableSpec {
                name: name.to_owned(),
                sources,
                duplicates,
                inherit,
                fields: specs,
                key,
            },
        )
    })
}
