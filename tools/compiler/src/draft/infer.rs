//! Infers fields from rows: for each column or member, a type that takes all its values.

use foldhash::{HashMap, HashSet};
use lorepack_writer::Type;

use super::model::{Field, optional};
use super::{infer_scalar, keys, names, translations};
use crate::node::{Found, Header, Node, Raw};
use crate::source::{ROW_NAME, Row};
use crate::value_path::ITSELF;

/// What is nested deeper than this is kept as `json`.
pub(super) const MAX_DEPTH: usize = 6;
/// An object with more distinct members than this is not a struct.
pub(super) const MAX_MEMBERS: usize = 200;

/// A field for each column or member of `rows`, of which there must be at least one.
pub(super) fn fields(rows: &[Row]) -> Vec<Field> {
    let nodes: Vec<&Node> = rows.iter().map(|row| &row.node).collect();
    let mut fields = match &rows[0].node.raw {
        Raw::Row(header, _) => column_fields(header, &nodes),
        Raw::Object(_) => member_fields(values_by_member(&nodes), rows.len(), 0),
        _ => {
            let mut value = infer_field(ITSELF, nodes, rows.len(), 0);
            value.name = "value".to_owned();
            vec![value]
        }
    };
    // A file's name is its record's key only if there are several files, and they have no other.
    let has_key = fields.iter().any(|field| keys::is_key_name(&field.name));
    let is_name_needless = rows[0].is_whole_file && (has_key || rows.len() == 1);
    if rows[0].name.is_some() && !is_name_needless {
        let row_names = rows.iter().filter_map(|row| row.name.as_deref()).collect();
        fields.insert(0, infer_field(ROW_NAME, row_names, rows.len(), 0));
    }
    finish(fields)
}

fn column_fields(header: &Header, rows: &[&Node]) -> Vec<Field> {
    let mut fields = Vec::new();
    let mut seen = HashSet::default();
    for name in &header.names {
        if !seen.insert(name) || matches!(rows[0].find(name), Found::Absent) {
            continue;
        }
        let values: Vec<&Node> = rows
            .iter()
            .filter_map(|row| row.find(name).value())
            .collect();
        let is_padding = values.is_empty() && (name.is_empty() || name.starts_with("##"));
        if !is_padding {
            fields.push(infer_field(name, values, rows.len(), 0));
        }
    }
    fields
}

fn member_fields(
    members: Vec<(&str, Vec<&Node>)>,
    object_count: usize,
    depth: usize,
) -> Vec<Field> {
    members
        .into_iter()
        .map(|(name, values)| infer_field(name, values, object_count, depth))
        .collect()
}

/// Merges the columns that are one text's languages, and makes the names distinct.
fn finish(fields: Vec<Field>) -> Vec<Field> {
    let mut fields = translations::merge_language_columns(fields);
    let mut taken = HashSet::default();
    for field in &mut fields {
        field.name = names::claim(&mut taken, &field.name);
    }
    fields
}

/// The name and the values of each member of `objects`, in the order of first appearance.
fn values_by_member<'n>(objects: &[&'n Node]) -> Vec<(&'n str, Vec<&'n Node>)> {
    let mut members: Vec<(&str, Vec<&Node>)> = Vec::new();
    let mut positions = HashMap::default();
    for member in objects.iter().flat_map(|object| object.members()) {
        let position = *positions.entry(&member.name).or_insert(members.len());
        if position == members.len() {
            members.push((&member.name, Vec::new()));
        }
        let (_, values) = &mut members[position];
        values.push(&member.value);
    }
    members
}

/// `values` are what some of `record_count` rows or objects have at `from`.
fn infer_field(from: &str, mut values: Vec<&Node>, record_count: usize, depth: usize) -> Field {
    values.retain(|value| !value.is_null() && !value.is_blank_cell());
    let mut field = Field::new(from, Type::String);
    field.ty = infer_type(&mut field, &values, depth);
    // A missing list or map is read as an empty one.
    let can_be_empty = matches!(field.ty, Type::List(_) | Type::Map(..));
    if values.len() < record_count && !can_be_empty {
        field.ty = optional(&field.ty);
    }
    field
}

/// The type of a list's elements or a map's values, which is optional if any is null.
fn element_type(field: &mut Field, mut values: Vec<&Node>, depth: usize) -> Box<Type> {
    let has_nulls = values.iter().any(|value| value.is_null());
    values.retain(|value| !value.is_null());
    let ty = infer_type(field, &values, depth + 1);
    Box::new(if has_nulls { optional(&ty) } else { ty })
}

/// A type that takes all `values`. The settings, members and guess that go with it are put in
/// `field`.
fn infer_type(field: &mut Field, values: &[&Node], depth: usize) -> Type {
    let is_array = |node: &&Node| matches!(node.raw, Raw::Array(_));
    let is_object = |node: &&Node| matches!(node.raw, Raw::Object(_));
    if values.is_empty() {
        field.guess = Some("it has no value to tell its type by".to_owned());
        return Type::String;
    }
    if !values.iter().any(is_array) && !values.iter().any(is_object) {
        if let Some(parsed) = infer_scalar::json_in_cells(values) {
            return json_cell_type(field, &parsed);
        }
        return infer_scalar::scalar_type(field, values);
    }
    if depth >= MAX_DEPTH {
        return Type::Json;
    }
    if values.iter().all(is_object) {
        return object_type(field, values, depth);
    }
    // A scalar among lists of scalars is a list of one.
    let elements: Vec<&Node> = values.iter().flat_map(|node| node.one_or_many()).collect();
    if values.iter().all(is_array) || elements.iter().all(|node| node.text().is_some()) {
        return Type::List(element_type(field, elements, depth));
    }
    field.guess = Some(
        "its values have several shapes; with a type of its own, it could be searched".to_owned(),
    );
    Type::Json
}

/// The type of cells that hold JSON, which is `json` unless they are all lists of numbers.
fn json_cell_type(field: &mut Field, parsed: &[Node]) -> Type {
    field.guess = Some("its cells hold JSON".to_owned());
    let is_list_of_numbers = |node: &Node| match &node.raw {
        Raw::Array(elements) => elements.iter().all(Node::is_number),
        _ => false,
    };
    if parsed.iter().all(is_list_of_numbers) {
        infer_type(field, &Vec::from_iter(parsed), 1)
    } else {
        Type::Json
    }
}

fn object_type(field: &mut Field, objects: &[&Node], depth: usize) -> Type {
    let members = values_by_member(objects);
    if members.is_empty() {
        return Type::Json;
    }
    if let Some(text) = translations::text_of_members(field, &members, objects.len()) {
        return text;
    }

    let mut values: Vec<&Node> = Vec::new();
    for (_, member_values) in &members {
        values.extend(member_values);
    }
    let is_numbered = members.iter().all(|(name, _)| name.parse::<i64>().is_ok());
    // There are many names, and the average object has under a quarter of them.
    let is_sparse = members.len() > 8 && 4 * values.len() < members.len() * objects.len();
    let is_uniform = values.iter().all(|node| node.is_number())
        || values.iter().all(|node| matches!(node.raw, Raw::Object(_)));
    if is_numbered || members.len() > MAX_MEMBERS || (is_sparse && is_uniform) {
        let value_type = element_type(field, values, depth);
        field.guess = Some("its members' names look like data, so it is a map".to_owned());
        return Type::Map(Type::String.into(), value_type);
    }
    field.members = finish(member_fields(members, objects.len(), depth + 1));
    Type::Named(String::new())
}
