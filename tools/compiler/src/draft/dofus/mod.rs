//! Drafts for the files of Dofus, which declare their types and keys.

mod fields;
mod texts;

use lorepack_writer::{IntType, Type};
pub(super) use texts::{LANGUAGE, add_texts, own_language};

use super::scan::attempt;
use super::{Field, Table, names, render};
use crate::files::View;
use crate::node::Node;
use crate::problem::ProblemKind;
use crate::scalar::Identity;
use crate::source::dofus::d2o::{self, D2o};
use crate::source::{ID, Loader, ROW_NAME, Row};

/// The table of a `.d2o` file, still to be named.
pub(super) fn read_d2o(loader: &Loader<'_>, file: &str) -> Result<Table, String> {
    let parsed = attempt(loader, file, |_, path, report| {
        let bytes = report
            .files
            .read_bytes(&path)
            .map_err(|error| error.to_string())?;
        let parsed = d2o::parse(&bytes, report.files.start(&path, View::Bytes));
        parsed
            .map_err(|error| report.syntax_error(error))
            .map_err(|()| String::new())
    });
    let D2o { classes, rows } = parsed??;
    let mut fields =
        fields::of_records(&classes, &Vec::from_iter(rows.iter().map(|row| &row.node)))?;

    // Most records repeat their key as `id`, but some have none, and some an `id` that means something else.
    let is_key = |row: &Row| {
        row.find(ID).value().map(Node::text) == row.find(ROW_NAME).value().map(Node::text)
    };
    let repeated = fields.iter().position(|field| {
        field.from == ID && matches!(field.ty, Type::Int(_)) && field.text_ids.is_none()
    });
    let name = match repeated.filter(|_| rows.iter().all(is_key)) {
        Some(position) => fields.remove(position).name,
        None => names::claim(
            &mut fields.iter().map(|field| field.name.clone()).collect(),
            &["key".to_owned()],
        ),
    };
    let values = integers(rows.iter().filter_map(|row| row.name.as_deref()));
    fields.insert(
        0,
        Field {
            name,
            values,
            ..Field::new(ROW_NAME, Type::Int(IntType::I32))
        },
    );
    let mut source = vec![("path", render::string(file))];
    if rows.is_empty() {
        source.push(render::allow_setting([ProblemKind::NoRows]));
    }
    Ok(Table {
        key: vec![0],
        dofus_file: Some(file.into()),
        ..Table::new(source, fields)
    })
}

fn integers<'n>(nodes: impl Iterator<Item = &'n Node>) -> foldhash::HashSet<Identity> {
    nodes
        .filter_map(|node| node.text()?.parse().ok())
        .map(Identity::Number)
        .collect()
}
