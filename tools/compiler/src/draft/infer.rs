//! The type that takes every value of a column.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use lorepack_writer::{IntType, Type};

use super::render::string;
use super::{Field, keys, names, optional, translations};
use crate::node::{Found, ITSELF, Node, Raw};
use crate::scalar::Identity;
use crate::scalar::{Scalar, ScalarType};
use crate::source::{ROW_NAME, Row, json};

/// What is nested deeper is kept as `json`.
pub(super) const MAX_DEPTH: usize = 6;
/// An object with more distinct members is no struct.
pub(super) const MAX_MEMBERS: usize = 200;
/// What people write for null in a column of numbers.
const NULL_WORDS: [&str; 9] = [
    "null", "none", "nil", "nan", "n/a", "na", "-", "\\n", "#n/a",
];
/// Roomy ones, since a pack stores numbers in the bytes that their values need.
const INTEGERS: [IntType; 4] = [IntType::U32, IntType::I32, IntType::U64, IntType::I64];

/// A field for each column or member of `rows`, which are not empty.
pub(super) fn fields(rows: &[Row]) -> Vec<Field> {
    let nodes: Vec<&Node> = rows.iter().map(|row| &row.node).collect();
    let mut fields = match &nodes[0].raw {
        Raw::Row(header, _) => {
            let mut seen = HashSet::default();
            let column = |name: &str| {
                let values: Vec<&Node> = nodes
                    .iter()
                    .filter_map(|row| row.find(name).value())
                    .collect();
                let is_padding = values.is_empty() && (name.is_empty() || name.starts_with("##"));
                (!is_padding && !matches!(nodes[0].find(name), Found::Absent))
                    .then(|| field(name, values, rows.len(), 0))
            };
            header
                .names
                .iter()
                .map(|name| &**name)
                .filter(|name| seen.insert(*name))
                .filter_map(column)
                .collect()
        }
        Raw::Object(_) => members(&nodes)
            .into_iter()
            .map(|(name, values)| field(name, values, rows.len(), 0))
            .collect(),
        _ => vec![Field {
            name: "value".to_owned(),
            ..field(ITSELF, nodes, rows.len(), 0)
        }],
    };
    // A file's name is its record's key only if there are several, and they have no other.
    let has_key = fields.iter().any(|field| {
        keys::NAMES
            .iter()
            .any(|name| field.name.eq_ignore_ascii_case(name))
    });
    if rows[0].name.is_some() && !(rows[0].is_whole_file && (has_key || rows.len() == 1)) {
        let names = rows.iter().filter_map(|row| row.name.as_deref()).collect();
        fields.insert(0, field(ROW_NAME, names, rows.len(), 0));
    }
    finish(fields)
}

/// Joins the columns of one text, and makes the names distinct.
fn finish(fields: Vec<Field>) -> Vec<Field> {
    let (mut fields, mut taken) = (translations::join_columns(fields), HashSet::default());
    fields
        .iter_mut()
        .for_each(|field| field.name = names::claim(&mut taken, std::slice::from_ref(&field.name)));
    fields
}

/// The values of each member of `objects`, in the order in which the members first appear.
fn members<'n>(objects: &[&'n Node]) -> Vec<(&'n str, Vec<&'n Node>)> {
    let (mut found, mut positions) = (Vec::<(&str, Vec<&Node>)>::new(), HashMap::default());
    for member in objects.iter().flat_map(|object| object.members()) {
        let position = *positions.entry(&member.name).or_insert(found.len());
        found.extend((position == found.len()).then(|| (&*member.name, Vec::new())));
        found[position].1.push(&member.value);
    }
    found
}

/// `values` are what some of `count` rows or objects have at `from`.
fn field(from: &str, mut values: Vec<&Node>, count: usize, depth: usize) -> Field {
    values.retain(|value| !value.is_null() && !value.is_blank_cell());
    let mut field = Field::new(from, Type::String);
    let ty = type_of(&mut field, &values, depth);
    let can_be_empty = matches!(ty, Type::List(_) | Type::Map(..));
    Field {
        ty: if values.len() < count && !can_be_empty {
            optional(&ty)
        } else {
            ty
        },
        ..field
    }
}

/// What is inside a list or a map, where null is a value.
fn element_type(field: &mut Field, mut values: Vec<&Node>, depth: usize) -> Box<Type> {
    let count = values.len();
    values.retain(|value| !value.is_null());
    let ty = type_of(field, &values, depth + 1);
    Box::new(if values.len() < count {
        optional(&ty)
    } else {
        ty
    })
}

fn type_of(field: &mut Field, values: &[&Node], depth: usize) -> Type {
    let is_array = |node: &&Node| matches!(node.raw, Raw::Array(_));
    let is_object = |node: &&Node| matches!(node.raw, Raw::Object(_));
    if values.is_empty() {
        field.guess = Some("it has no value to tell its type by".to_owned());
        Type::String
    } else if !values.iter().any(|it| is_array(it) || is_object(it)) {
        scalar_type(field, values)
    } else if depth >= MAX_DEPTH {
        Type::Json
    } else if values.iter().all(is_object) {
        object_type(field, values, depth)
    } else if values.iter().all(is_array)
        || values
            .iter()
            .all(|it| it.one_or_many().iter().all(|it| it.text().is_some()))
    {
        Type::List(element_type(
            field,
            values.iter().flat_map(|it| it.one_or_many()).collect(),
            depth,
        ))
    } else {
        field.guess = Some(
            "its values have several shapes; with a type of its own, it could be searched"
                .to_owned(),
        );
        Type::Json
    }
}

fn object_type(field: &mut Field, objects: &[&Node], depth: usize) -> Type {
    let members = members(objects);
    if let Some(text) = translations::text_in_members(field, &members, objects.len()) {
        return text;
    }
    let given: usize = members.iter().map(|(_, values)| values.len()).sum();
    let is_sparse = members.len() > 8 && 4 * given < members.len() * objects.len();
    let is_numbered = members.iter().all(|(name, _)| name.parse::<i64>().is_ok());
    let values = || members.iter().flat_map(|(_, values)| values).copied();
    let is_uniform =
        values().all(Node::is_number) || values().all(|it| matches!(it.raw, Raw::Object(_)));
    if members.is_empty() {
        Type::Json
    } else if is_numbered || members.len() > MAX_MEMBERS || (is_sparse && is_uniform) {
        let value = element_type(field, values().collect(), depth);
        field.guess = Some("its members' names look like data, so it is a map".to_owned());
        Type::Map(Type::String.into(), value)
    } else {
        let member = |(name, values)| self::field(name, values, objects.len(), depth + 1);
        field.members = finish(members.into_iter().map(member).collect());
        Type::Named(String::new())
    }
}

pub(super) fn is_null_word(text: &str) -> bool {
    NULL_WORDS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text.trim()))
}

fn scalar_type(field: &mut Field, values: &[&Node]) -> Type {
    let null_word = |node: &Node| {
        node.spelling()
            .filter(|text| is_null_word(text))
            .map(string)
    };
    let others: Vec<&Node> = values
        .iter()
        .copied()
        .filter(|value| null_word(value).is_none())
        .collect();
    if let Some(ty) = number_or_bool(field, &others) {
        let words: BTreeSet<String> = values.iter().filter_map(|value| null_word(value)).collect();
        if words.is_empty() {
            return ty;
        }
        let words = Vec::from_iter(words).join(", ");
        field.settings.push(("null", format!("[{words}]")));
        field.guess = Some(format!("{words} means null"));
        return optional(&ty);
    }
    field.guess = None;
    if let Some(ty) = packed_in_cells(field, values) {
        return ty;
    }
    field.values = values
        .iter()
        .filter_map(|value| Some(Identity::String(value.text()?.into())))
        .collect();
    field.guess = why_not_numbers(values);
    Type::String
}

/// For a column of strings that was probably meant to hold numbers, what keeps it from that.
fn why_not_numbers(values: &[&Node]) -> Option<String> {
    let reads = |value: &Node, mark| {
        !matches!(value.raw, Raw::String(_)) && ScalarType::F64.read(value, mark, None).is_ok()
    };
    let words: Vec<_> = values
        .iter()
        .filter(|value| !reads(value, Some('.')) && !reads(value, Some(',')))
        .collect();
    match (
        words.first(),
        values.iter().find(|value| !reads(value, None)),
    ) {
        (Some(word), _) => (2 * words.len() < values.len())
            .then(|| format!("most of its values are numbers, but not {word}")),
        (None, Some(value)) => Some(format!(
            "{value} has two readings; for numbers, give it their type and set the source's `decimal`"
        )),
        (None, None) => None,
    }
}

fn number_or_bool(field: &mut Field, values: &[&Node]) -> Option<Type> {
    // A document's quotes say that it is a string, and so do the zeros of `007`.
    let is_padded = |digits: &str| {
        digits.starts_with('0') && digits[1..].starts_with(|it: char| it.is_ascii_digit())
    };
    if values.is_empty()
        || values
            .iter()
            .any(|it| matches!(it.raw, Raw::String(_)) || is_padded(it.cell_text().trim()))
    {
        return None;
    }
    let read_all = |scalar: ScalarType<'_>| {
        values
            .iter()
            .map(|it| Some(scalar.read(it, None, None).ok()?.0))
            .collect::<Option<Vec<_>>>()
    };
    let is_question = ["is", "has", "can"]
        .iter()
        .any(|verb| names::words(&field.name).starts_with(&names::words(verb)));
    let has_word = values
        .iter()
        .any(|value| value.cell_text().starts_with(char::is_alphabetic));
    if (has_word || is_question) && read_all(ScalarType::Bool).is_some() {
        field.guess = (!has_word).then(|| "0 and 1 are false and true".to_owned());
        return Some(Type::Bool);
    }
    let is_lost_spelling = |text: &str| {
        text.starts_with('+')
            || text.contains(['e', 'E'])
            || (text.contains('.') && text.ends_with('0') && !text.ends_with(".0"))
    };
    let spelled = values.iter().find(|value| {
        matches!(value.raw, Raw::Cell(_)) && is_lost_spelling(value.cell_text().trim())
    });
    field.guess = spelled
        .map(|value| format!("{value} is a number; as a string, it would keep its spelling"));
    let has_fraction = |value: &&Node| {
        value
            .unformatted_text()
            .is_some_and(|it| it.contains(['.', ',', 'e', 'E']))
    };
    if values.iter().any(has_fraction) && !names::ends_with_any(&field.name, &["id"]) {
        let is_exact = |value: &&Node| has_fraction(value) || value.cell_text().trim().len() <= 15;
        return read_all(ScalarType::F64)
            .filter(|_| values.iter().all(is_exact))
            .map(|_| Type::F64);
    }
    let (int, numbers): (_, Vec<Scalar<'_>>) = INTEGERS
        .into_iter()
        .find_map(|int| Some((int, read_all(ScalarType::Int(int))?)))?;
    field.values = numbers.iter().map(Scalar::key_value).collect();
    Some(Type::Int(int))
}

/// Cells that hold JSON, or lists such as `1;2;3`.
fn packed_in_cells(field: &mut Field, values: &[&Node]) -> Option<Type> {
    let cells = || values.iter().map(|value| value.cell_text().trim());
    if !values
        .iter()
        .all(|value| matches!(value.raw, Raw::Cell(_) | Raw::Figure(_)))
    {
        return None;
    }
    if cells().all(|cell| cell.starts_with(['[', '{']) && cell.ends_with([']', '}'])) {
        let parsed: Vec<Node> = values
            .iter()
            .map(|it| json::parse_cell(it).ok())
            .collect::<Option<_>>()?;
        let is_plain_list = |node: &Node| matches!(&node.raw, Raw::Array(elements) if elements.iter().all(Node::is_number));
        field.guess = Some("its cells hold JSON".to_owned());
        return Some(if parsed.iter().all(is_plain_list) {
            type_of(field, &Vec::from_iter(&parsed), 1)
        } else {
            Type::Json
        });
    }
    let separator = [";", "|"]
        .into_iter()
        .find(|separator| cells().any(|cell| cell.contains(separator)))?;
    let pieces = |cell: &Node| {
        cell.cell_text()
            .split(separator)
            .map(|it| Node::cell(cell.place, it.trim()))
            .collect::<Vec<_>>()
    };
    let pieces: Vec<Node> = values
        .iter()
        .flat_map(|cell| pieces(cell))
        .filter(|piece| !piece.is_blank_cell())
        .collect();
    let is_word = |piece: &Node| {
        piece
            .cell_text()
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "_-.".contains(it))
    };
    if pieces.is_empty() || !pieces.iter().all(is_word) {
        return None;
    }
    let element = scalar_type(field, &Vec::from_iter(&pieces));
    field
        .settings
        .extend((separator != ";").then(|| ("separator", string(separator))));
    field.guess = Some(format!("{separator} separates a list"));
    Some(Type::List(element.into()))
}
