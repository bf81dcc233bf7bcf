use lorepack_format::names::POSITION;
use lorepack_writer::{Schema, Table};

use super::field::{self, FieldSpec, Owner};
use super::settings::Settings;
use super::source::{self, SourceSpec};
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
        settings.choice("duplicates", &[("error", Self::Error), ("first", Self::First), ("last", Self::Last)])
    }
}

pub(crate) struct TableSpec {
    pub name: String,
    pub sources: Vec<SourceSpec>,
    pub duplicates: Duplicates,
    /// All but the backrefs, which no source gives.
    pub fields: Vec<FieldSpec>,
    /// The positions of the key's fields among `fields`. Empty if rows are keyed by position.
    pub key: Vec<usize>,
}

/// `schema` has the enums already.
pub(super) fn read(member: &Member, schema: &Schema, report: &mut Report) -> (Table, TableSpec) {
    let name = &*member.name;
    Settings::read(&member.value, name, report, |settings| {
        settings.refuse(&["inherit", "only"]);
        ["source", "key", "fields"].into_iter().for_each(|required| settings.require(required));
        let sources = source::read_all(settings).unwrap_or_default();
        let duplicates = Duplicates::read(settings).unwrap_or(Duplicates::Error);
        let key = settings.strings("key");
        settings.only_if("key", key.as_ref().is_none_or(|key| !key.is_empty()), "a field at least, or \"$row\"");
        let key = key.filter(|key| key != &[POSITION]).unwrap_or_default();

        let owner = Some(Owner { key: &key, duplicates });
        let fields = settings.node("fields").map(|node| field::read_all(node, name, schema, owner, settings.report));
        let (fields, specs) = fields.unwrap_or_default();
        let mut table = Table::new(name, key.iter().map(String::as_str), fields);
        table.search = settings.strings("search");
        let key = key.iter().filter_map(|name| specs.iter().position(|field| field.name == *name)).collect();
        (table, TableSpec { name: name.to_owned(), sources, duplicates, fields: specs, key })
    })
}
