//! Infers the type of values that are neither lists nor objects.

use std::collections::BTreeSet;

use lorepack_writer::{IntType, Type};

use super::model::{Field, optional};
use super::{names, toml};
use crate::node::{Node, Raw};
use crate::scalar::KeyValue;
use crate::scalar::{Scalar, ScalarType};
use crate::source::json;

/// What people write for null in a column of numbers.
const NULL_WORDS: [&str; 9] = [
    "null", "none", "nil", "nan", "n/a", "na", "-", "\\n", "#n/a",
];
/// Wide types cost nothing, since a pack stores numbers in the bytes that their values need.
const INTEGER_TYPES: [IntType; 4] = [IntType::U32, IntType::I32, IntType::U64, IntType::I64];
/// An `f64` holds every integer with this many digits exactly.
const MAX_EXACT_DIGITS: usize = 15;

pub(super) fn is_null_word(text: &str) -> bool {
    let text = text.trim();
    NULL_WORDS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
}

/// A type that takes all `values`. The settings, distinct values and guess that go with it are put
/// in `field`.
pub(super) fn scalar_type(field: &mut Field, values: &[&Node]) -> Type {
    let mut null_words = BTreeSet::new();
    let mut others = Vec::new();
    for &value in values {
        if let Some(word) = value.spelling()
            && is_null_word(word)
        {
            null_words.insert(toml::string(word));
        } else {
            others.push(value);
        }
    }
    if let Some(ty) = number_or_bool(field, &others) {
        if null_words.is_empty() {
            return ty;
        }
        let words = Vec::from_iter(null_words).join(", ");
        field.settings.push(("null", format!("[{words}]")));
        field.guess = Some(format!("{words} means null"));
        return optional(&ty);
    }
    if let Some(list) = separated_list(field, values) {
        return list;
    }
    field.values = values
        .iter()
        .filter_map(|value| Some(KeyValue::String(value.text()?.into())))
        .collect();
    field.guess = why_not_numbers(values);
    Type::String
}

/// For a column of strings that was probably meant to hold numbers, says what keeps it from that.
fn why_not_numbers(values: &[&Node]) -> Option<String> {
    let is_number = |value: &Node, decimal_mark| {
        let is_quoted = matches!(value.raw, Raw::String(_));
        !is_quoted && ScalarType::F64.read(value, decimal_mark, None).is_ok()
    };
    let words: Vec<_> = values
        .iter()
        .filter(|value| !is_number(value, Some('.')) && !is_number(value, Some(',')))
        .collect();
    if let Some(word) = words.first() {
        if 2 * words.len() >= values.len() {
            return None;
        }
        return Some(format!("most of its values are numbers, but not {word}"));
    }
    let ambiguous = values.iter().find(|value| !is_number(value, None))?;
    Some(format!(
        "{ambiguous} has two readings; for numbers, give it their type and set the source's \
         `decimal`"
    ))
}

fn number_or_bool(field: &mut Field, values: &[&Node]) -> Option<Type> {
    if values.is_empty() || values.iter().any(|value| is_written_as_string(value)) {
        return None;
    }

    // 0 and 1 are numbers, unless the field has a name such as `is_rare`.
    let has_word = values
        .iter()
        .any(|value| value.cell_text().starts_with(char::is_alphabetic));
    if (has_word || is_question(&field.name)) && read_all(values, ScalarType::Bool).is_some() {
        field.guess = if has_word {
            None
        } else {
            Some("0 and 1 are false and true".to_owned())
        };
        return Some(Type::Bool);
    }

    let ty = number_type(field, values)?;
    let respelled = values.iter().find(|value| would_lose_spelling(value));
    field.guess = respelled
        .map(|value| format!("{value} is a number; as a string, it would keep its spelling"));
    Some(ty)
}

fn number_type(field: &mut Field, values: &[&Node]) -> Option<Type> {
    // An id is never a float, even if a spreadsheet saved it as `12.0`.
    let is_id = names::ends_with_any(&field.name, &["id"]);
    if !is_id && values.iter().any(|value| has_fraction(value)) {
        let is_exact = |value: &&Node| {
            has_fraction(value) || value.cell_text().trim().len() <= MAX_EXACT_DIGITS
        };
        if values.iter().all(is_exact) && read_all(values, ScalarType::F64).is_some() {
            return Some(Type::F64);
        }
        return None;
    }
    for int_type in INTEGER_TYPES {
        if let Some(numbers) = read_all(values, ScalarType::Int(int_type)) {
            field.values = numbers.iter().map(Scalar::key_value).collect();
            return Some(Type::Int(int_type));
        }
    }
    None
}

/// `None` unless every value can be read as `ty`.
fn read_all<'n>(values: &[&'n Node], ty: ScalarType<'_>) -> Option<Vec<Scalar<'n>>> {
    let mut converted = Vec::with_capacity(values.len());
    for value in values {
        converted.push(ty.read(value, None, None).ok()?.0);
    }
    Some(converted)
}

/// A document's quotes say that a value is a string, and so do the leading zeros of `007`.
fn is_written_as_string(value: &Node) -> bool {
    let text = value.cell_text().trim();
    let has_leading_zero = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    has_leading_zero || matches!(value.raw, Raw::String(_))
}

fn is_question(name: &str) -> bool {
    let words = names::words(name);
    ["is", "has", "can"]
        .iter()
        .any(|verb| words.starts_with(&names::words(verb)))
}

fn has_fraction(value: &Node) -> bool {
    let text = value.unformatted_text().unwrap_or_default();
    text.contains(['.', ',', 'e', 'E'])
}

/// Whether a cell such as `+1`, `1e3` or `1.10` says something that its number does not.
fn would_lose_spelling(value: &Node) -> bool {
    let Raw::Cell(text) = &value.raw else {
        return false;
    };
    let text = text.trim();
    let has_trailing_zero = text.contains('.') && text.ends_with('0') && !text.ends_with(".0");
    text.starts_with('+') || text.contains(['e', 'E']) || has_trailing_zero
}

fn is_cell(value: &&Node) -> bool {
    matches!(value.raw, Raw::Cell(_) | Raw::SheetNumber(_))
}

/// The parsed values, if every one is a cell that holds a JSON array or object.
pub(super) fn json_in_cells(values: &[&Node]) -> Option<Vec<Node>> {
    let is_bracketed = |value: &&Node| {
        let text = value.cell_text().trim();
        text.starts_with(['[', '{']) && text.ends_with([']', '}'])
    };
    // A workbook's number is a number, even if its format puts brackets around it.
    let is_text_cell = |value: &&Node| matches!(value.raw, Raw::Cell(_));
    if !values.iter().all(is_bracketed) || !values.iter().all(is_text_cell) {
        return None;
    }
    let parsed = values.iter().map(|cell| json::parse_cell(cell).ok());
    parsed.collect()
}

/// The type of cells that hold lists such as `1;2;3`, if that is what `values` are.
fn separated_list(field: &mut Field, values: &[&Node]) -> Option<Type> {
    if !values.iter().all(is_cell) {
        return None;
    }
    let is_used = |separator: &&str| {
        let mut cells = values.iter();
        cells.any(|cell| cell.cell_text().contains(*separator))
    };
    let separator = [";", "|"].into_iter().find(is_used)?;

    let is_word_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    let mut elements = Vec::new();
    for cell in values {
        for piece in cell.cell_text().split(separator).map(str::trim) {
            // Prose has semicolons too.
            if !piece.bytes().all(is_word_byte) {
                return None;
            }
            if !piece.is_empty() {
                elements.push(Node::cell(cell.place, piece));
            }
        }
    }
    if elements.is_empty() {
        return None;
    }
    let element_type = scalar_type(field, &Vec::from_iter(&elements));
    if separator != ";" {
        field.settings.push(("separator", toml::string(separator)));
    }
    field.guess = Some(format!("{separator} separates a list"));
    Some(Type::List(element_type.into()))
}
