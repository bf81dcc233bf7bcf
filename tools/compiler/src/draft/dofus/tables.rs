//! Makes a table of each `.d2o` file.

use std::path::Path;

use foldhash::HashSet;
use lorepack_writer::{IntType, Type};

use super::fields;
use crate::draft::model::{Field, Namespace, Search, Table, field_names};
use crate::draft::names;
use crate::draft::probe::{Probe, Reason};
use crate::draft::source::Source;
use crate::draft::tables::DeclaredTables;
use crate::files::View;
use crate::manifest::Format;
use crate::node::Node;
use crate::problem::ProblemKind;
use crate::source::dofus::d2o::{self, D2o};
use crate::source::{ID, ROW_NAME, Row};

/// Takes the `.d2o` files out of `files`, and reads them.
pub(in crate::draft) fn take_tables(files: &mut Vec<String>, probe: &Probe<'_>) -> DeclaredTables {
    let is_d2o = |file: &mut String| Format::of(Path::new(file)) == Some(Format::D2o);
    let mut tables = Vec::new();
    let mut short_names = HashSet::default();
    let mut reserved_names = HashSet::default();
    for file in files.extract_if(.., is_d2o) {
        // If several versions have this file, each table is named after its folder, also the first.
        let short_name = names::table(&names::file_stem(&file));
        if !short_names.insert(short_name.clone()) {
            reserved_names.insert(short_name);
        }
        let outcome = read_table(probe, &file);
        tables.push((file, outcome));
    }
    DeclaredTables {
        tables,
        reserved_names,
    }
}

fn read_table(probe: &Probe<'_>, file: &str) -> Result<Table, Reason> {
    let D2o { classes, rows } = parse(probe, file)?;
    let records: Vec<&Node> = rows.iter().map(|row| &row.node).collect();
    let mut fields = fields::of_records(&classes, &records)?;

    let mut key = Field::new(ROW_NAME, Type::Int(IntType::I32));
    key.values = fields::distinct_integers(rows.iter().filter_map(|row| row.name.as_deref()));
    key.name = match repeated_key_position(&fields, &rows) {
        Some(position) => fields.remove(position).name,
        None => names::claim(&mut field_names(&fields), "key"),
    };
    fields.insert(0, key);

    let mut source = Source::new(file);
    if rows.is_empty() {
        source.allowed.insert(ProblemKind::NoRows);
    }
    // Each folder is one version of the game, whose tables refer only to each other.
    let namespace = Path::new(file).parent().map(|folder| Namespace {
        folder: folder.to_owned(),
        local_name: names::file_stem(file).into_owned(),
    });
    Ok(Table {
        sources: vec![source],
        key: vec![0],
        fields,
        declared_in: Some(file.into()),
        namespace,
        search: Search::AllTexts,
        ..Table::default()
    })
}

fn parse(probe: &Probe<'_>, file: &str) -> Result<D2o, Reason> {
    probe.read(&Source::new(file), |_, path, report| {
        let bytes = report.files.read_bytes(&path);
        let bytes = bytes.map_err(|error| Reason::new(error.to_string()))?;
        let start = report.files.start(&path, View::Bytes);
        d2o::parse(&bytes, start).map_err(|error| {
            // The probe returns the reported error in place of this empty reason.
            report.syntax_error(error);
            Reason::default()
        })
    })?
}

/// The position of the field `id`, if it only repeats each record's key. Most do, but some classes
/// have no `id`, and some have one that means something else.
fn repeated_key_position(fields: &[Field], rows: &[Row]) -> Option<usize> {
    for row in rows {
        let id = row.find(ID).value().map(Node::text);
        let key = row.find(ROW_NAME).value().map(Node::text);
        if id != key {
            return None;
        }
    }
    fields.iter().position(|field| {
        field.path() == ID && matches!(field.ty, Type::Int(_)) && field.text_ids.is_none()
    })
}
