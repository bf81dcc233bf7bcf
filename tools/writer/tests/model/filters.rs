//! Random requests that suit a game.

use lorepack::Scalar;
use lorepack_writer::{IntType, Type, Value};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::games::{FieldType, Game, ModelField, Role, VARIANTS, random_scalar};
use crate::scan::Scan;
use crate::words::random_phrase;
use crate::{Random, pick};

pub enum Filter {
    /// `path operator operand`. With `=` and any other number of operands, it is `path in [..]`.
    Comparison {
        path: Vec<String>,
        operator: &'static str,
        operands: Vec<Value>,
    },
    /// `path[filter]`.
    Any(Vec<String>, Box<Filter>),
    Not(Box<Filter>),
    And(Vec<Filter>),
    Or(Vec<Filter>),
}

#[derive(Debug)]
pub struct SortKey {
    pub path: Vec<String>,
    pub is_descending: bool,
}

/// Everything that one query asks for.
pub struct Request {
    /// The filter as the model takes it.
    pub filter: Option<Filter>,
    /// The same filter as the reader takes it, with `parameters` for its `?1`, `?2` and so on.
    pub filter_text: String,
    pub parameters: Vec<Scalar<'static>>,
    pub sort_keys: Vec<SortKey>,
    pub offset: usize,
    pub limit: usize,
    /// A path to read from the records that are found.
    pub selected_path: Vec<String>,
}

impl Request {
    pub fn random(scan: &Scan, table: usize, random: &mut Random) -> Self {
        let game = scan.game;
        let fields = &game.tables[table].fields;

        let mut filter = None;
        let mut filter_text = String::new();
        let mut parameters = Vec::new();
        if random.random_bool(0.93) {
            let drawn = random_filter(game, fields, 0, random);
            filter_text = write_filter(&drawn, &mut parameters, random);
            filter = Some(drawn);
        }
        Self {
            filter,
            filter_text,
            parameters,
            sort_keys: random_sort_keys(game, fields, random),
            offset: pick(&[0, 0, 0, 1, 7], random),
            limit: pick(&[usize::MAX, usize::MAX, 0, 1, 5, 20], random),
            selected_path: random_path(game, fields, true, random).names,
        }
    }

    pub fn describe(&self) -> String {
        format!(
            "{} with {:?}, by {:?}, selecting {:?}",
            self.filter_text, self.parameters, self.sort_keys, self.selected_path
        )
    }
}

pub struct Path {
    pub names: Vec<String>,
    /// The type of the last field.
    pub end: FieldType,
    pub has_list: bool,
    pub has_backref: bool,
    pub ends_at_alias: bool,
}

pub fn to_scalar(value: &Value) -> Scalar<'static> {
    match value {
        Value::Bool(value) => Scalar::Bool(*value),
        Value::Int(value) => Scalar::Int(*value),
        Value::Float(value) => Scalar::Float(*value),
        Value::String(value) => value.clone().into(),
        _ => Scalar::Null,
    }
}

/// The fields that a path can continue with after a field of this type.
pub fn fields_within<'g>(game: &'g Game, ty: &'g FieldType) -> Option<&'g [ModelField]> {
    match ty.innermost() {
        FieldType::Struct(fields) => Some(fields),
        FieldType::Ref(table) | FieldType::Backref { table, .. } => {
            Some(&game.tables[*table].fields)
        }
        _ => None,
    }
}

/// Draws a path that starts at one of `fields`.
pub fn random_path<'g>(
    game: &'g Game,
    mut fields: &'g [ModelField],
    can_end_at_struct: bool,
    random: &mut Random,
) -> Path {
    let mut names = Vec::new();
    let mut has_list = false;
    let mut has_backref = false;
    let end = loop {
        let field = fields.choose(random).unwrap();
        names.push(field.name.clone());
        has_list |= field.ty.is_list();
        has_backref |= field.ty.is_backref();

        let Some(inner_fields) = fields_within(game, &field.ty) else {
            break field;
        };
        let is_struct = matches!(field.ty.innermost(), FieldType::Struct(_));
        let must_continue = is_struct && !can_end_at_struct;
        let continues = must_continue || (names.len() < 3 && random.random_bool(0.6));
        if !continues {
            break field;
        }
        fields = inner_fields;
    };
    Path {
        names,
        end: end.ty.clone(),
        has_list,
        has_backref,
        ends_at_alias: end.role != Role::Plain,
    }
}

pub fn random_sort_keys(game: &Game, fields: &[ModelField], random: &mut Random) -> Vec<SortKey> {
    let mut paths = Vec::new();
    for _ in 0..3 {
        let path = random_path(game, fields, false, random);
        if !path.has_list {
            paths.push(path.names);
        }
    }
    paths.truncate(pick(&[0, 0, 1, 1, 2], random));

    let mut keys = Vec::new();
    for path in paths {
        keys.push(SortKey {
            path,
            is_descending: random.random_bool(0.5),
        });
    }
    keys
}

fn random_filter(game: &Game, fields: &[ModelField], depth: u32, random: &mut Random) -> Filter {
    // The choices below 4 are `and`, `or` and `not`, which nest three deep at most.
    let first_choice = if depth < 3 { 0 } else { 4 };
    match random.random_range(first_choice..10) {
        0..=1 => Filter::And(random_terms(game, fields, depth + 1, random)),
        2 => Filter::Or(random_terms(game, fields, depth + 1, random)),
        3 => Filter::Not(Box::new(random_filter(game, fields, depth + 1, random))),
        _ => {
            let path = random_path(game, fields, true, random);
            match fields_within(game, &path.end) {
                Some(inner_fields) if depth < 2 && random.random_bool(0.7) => {
                    let inner = random_filter(game, inner_fields, depth + 1, random);
                    Filter::Any(path.names, Box::new(inner))
                }
                _ => random_comparison(game, path, random),
            }
        }
    }
}

fn random_terms(
    game: &Game,
    fields: &[ModelField],
    depth: u32,
    random: &mut Random,
) -> Vec<Filter> {
    let mut terms = Vec::new();
    for _ in 0..random.random_range(2..=3) {
        terms.push(random_filter(game, fields, depth, random));
    }
    terms
}

fn random_comparison(game: &Game, path: Path, random: &mut Random) -> Filter {
    let ty = compared_type(game, &path.end);
    let operators: &[&str] = match &ty {
        FieldType::Scalar(Type::Text) => &["=", "~", "~", "~", "starts"],
        FieldType::Scalar(Type::String) => &["=", "<", ">=", "~", "~", "starts"],
        FieldType::Scalar(Type::Bool) | FieldType::Struct(_) => &["="],
        _ => &["=", "=", "<", "<=", ">", ">="],
    };
    let operator = pick(operators, random);
    let operand_count = if operator == "=" {
        pick(&[0, 1, 1, 1, 1, 2, 8], random)
    } else {
        1
    };
    let mut operands = Vec::new();
    for _ in 0..operand_count {
        operands.push(random_operand(&ty, operator, random));
    }
    Filter::Comparison {
        path: path.names,
        operator,
        operands,
    }
}

/// The type that a field's values compare as. A ref compares as its target's key.
fn compared_type(game: &Game, ty: &FieldType) -> FieldType {
    match ty.innermost() {
        FieldType::Ref(table) | FieldType::Backref { table, .. } => {
            match game.tables[*table].key_fields() {
                [key] => compared_type(game, &key.ty),
                _ => FieldType::Scalar(Type::Int(IntType::U32)),
            }
        }
        other => other.clone(),
    }
}

fn random_operand(ty: &FieldType, operator: &str, random: &mut Random) -> Value {
    if matches!(operator, "~" | "starts") {
        return random_needle(random).into();
    }
    if operator == "=" && random.random_bool(0.2) {
        return Value::Null;
    }
    // An integer is sometimes compared with a number that its type cannot hold.
    if let FieldType::Scalar(Type::Int(_)) = ty {
        if operator != "=" && random.random_bool(0.1) {
            return Value::Float(2.5);
        }
        if random.random_bool(0.1) {
            return Value::Int(pick(&[-1 << 70, -1, 1 << 64], random));
        }
    }
    match ty {
        FieldType::Scalar(scalar) => random_scalar(scalar, random),
        FieldType::Enum => {
            let (name, _) = pick(&VARIANTS, random);
            name.into()
        }
        _ => Value::Null,
    }
}

/// Draws a part of a phrase, sometimes in upper case.
fn random_needle(random: &mut Random) -> String {
    let characters: Vec<char> = random_phrase(random).chars().collect();
    let start = if random.random_bool(0.4) {
        0
    } else {
        random.random_range(0..characters.len())
    };
    let len = pick(&[0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 9, 30], random);
    let needle: String = characters[start..].iter().take(len).collect();
    if random.random_bool(0.2) {
        needle.to_uppercase()
    } else {
        needle
    }
}

/// Writes a filter as text. Some of its operands are added to `parameters` instead.
fn write_filter(
    filter: &Filter,
    parameters: &mut Vec<Scalar<'static>>,
    random: &mut Random,
) -> String {
    match filter {
        Filter::And(terms) => write_terms(terms, " and ", parameters, random),
        Filter::Or(terms) => write_terms(terms, " or ", parameters, random),
        Filter::Not(inner) => format!("not {}", write_filter(inner, parameters, random)),
        Filter::Any(path, inner) => {
            let inner = write_filter(inner, parameters, random);
            format!("{}[{inner}]", path.join("."))
        }
        Filter::Comparison {
            path,
            operator,
            operands,
        } => {
            let path = path.join(".");
            let mut written = Vec::new();
            for operand in operands {
                written.push(write_operand(operand, parameters, random));
            }
            match written.as_slice() {
                [operand] => format!("{path} {operator} {operand}"),
                _ => format!("{path} in [{}]", written.join(", ")),
            }
        }
    }
}

fn write_terms(
    terms: &[Filter],
    separator: &str,
    parameters: &mut Vec<Scalar<'static>>,
    random: &mut Random,
) -> String {
    let mut written = Vec::new();
    for term in terms {
        written.push(write_filter(term, parameters, random));
    }
    format!("({})", written.join(separator))
}

fn write_operand(
    operand: &Value,
    parameters: &mut Vec<Scalar<'static>>,
    random: &mut Random,
) -> String {
    if random.random_bool(0.3) {
        parameters.push(to_scalar(operand));
        return format!("?{}", parameters.len());
    }
    match operand {
        Value::String(text) => serde_json::json!(text).to_string(),
        other => other.to_string(),
    }
}
