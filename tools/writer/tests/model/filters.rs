//! Random requests that suit a game.

use lorepack::Scalar;
use lorepack_writer::{IntType, Type, Value};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::Random;
use crate::games::{self, Game, Ty, VARIANTS};
use crate::scan::Scan;

pub enum Filter {
    /// `in` is `=` with any number of operands.
    Test(Vec<String>, &'static str, Vec<Value>),
    Any(Vec<String>, Box<Filter>),
    Not(Box<Filter>),
    And(Vec<Filter>),
    Or(Vec<Filter>),
}

pub struct Request {
    pub filter: Option<Filter>,
    pub text: String,
    pub parameters: Vec<Scalar<'static>>,
    /// Paths, and whether they are descending.
    pub order: Vec<(Vec<String>, bool)>,
    pub offset: usize,
    pub limit: usize,
    pub select: Vec<String>,
}

pub struct Path {
    pub names: Vec<String>,
    pub end: Ty,
    pub has_list: bool,
    pub has_backref: bool,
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

/// The fields that a path can go on to.
fn fields_within<'g>(game: &'g Game, ty: &'g Ty) -> Option<&'g [(String, Ty)]> {
    match ty.innermost() {
        Ty::Struct(fields) => Some(fields),
        Ty::Ref(table) | Ty::Backref(table, _) => Some(&game.tables[*table].fields),
        _ => None,
    }
}

pub fn random_path<'g>(
    game: &'g Game,
    mut fields: &'g [(String, Ty)],
    can_end_at_struct: bool,
    random: &mut Random,
) -> Path {
    let mut path = Path {
        names: Vec::new(),
        end: Ty::Enum,
        has_list: false,
        has_backref: false,
    };
    loop {
        let (name, ty) = fields.choose(random).unwrap();
        path.names.push(name.clone());
        path.has_backref |= matches!(ty, Ty::Backref(..));
        path.has_list |= path.has_backref
            || matches!(
                if let Ty::Optional(inner) = ty {
                    inner
                } else {
                    ty
                },
                Ty::List(_)
            );
        let must_go_on = !can_end_at_struct && matches!(ty.innermost(), Ty::Struct(_));
        match fields_within(game, ty) {
            Some(inner) if must_go_on || (path.names.len() < 3 && random.random_bool(0.6)) => {
                fields = inner
            }
            _ => {
                return Path {
                    end: ty.clone(),
                    ..path
                };
            }
        }
    }
}

/// The type that a path's values compare as: for a ref, that of its target's key.
pub fn compared_type(game: &Game, ty: &Ty) -> Ty {
    match ty.innermost() {
        Ty::Ref(table) | Ty::Backref(table, _) if game.tables[*table].key_len == 1 => {
            compared_type(game, &game.tables[*table].fields[0].1)
        }
        Ty::Ref(_) | Ty::Backref(..) => Ty::Scalar(Type::Int(IntType::U32)),
        ty => ty.clone(),
    }
}

fn needle(random: &mut Random) -> Value {
    let letters: Vec<char> = games::phrase(random).chars().collect();
    let start = if random.random_bool(0.4) {
        0
    } else {
        random.random_range(0..letters.len())
    };
    let needle: String = letters[start..]
        .iter()
        .take(
            *[0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 9, 30]
                .choose(random)
                .unwrap(),
        )
        .collect();
    if random.random_bool(0.2) {
        needle.to_uppercase()
    } else {
        needle
    }
    .into()
}

fn random_test(game: &Game, path: Path, random: &mut Random) -> Filter {
    const ORDERED: [&str; 6] = ["=", "=", "<", "<=", ">", ">="];
    let ty = compared_type(game, &path.end);
    let operators: &[&str] = match &ty {
        Ty::Scalar(Type::Text) => &["=", "~", "~", "~", "starts"],
        Ty::Scalar(Type::String) => &["=", "<", ">=", "~", "~", "starts"],
        Ty::Scalar(Type::Bool) | Ty::Struct(_) => &["="],
        _ => &ORDERED,
    };
    let operator = *operators.choose(random).unwrap();
    let operand = |random: &mut Random| match &ty {
        _ if matches!(operator, "~" | "starts") => needle(random),
        _ if operator == "=" && random.random_bool(0.2) => Value::Null,
        Ty::Scalar(Type::Int(_)) if operator != "=" && random.random_bool(0.1) => Value::Float(2.5),
        Ty::Scalar(Type::Int(_)) if random.random_bool(0.1) => {
            Value::Int(*[-1 << 70, -1, 1 << 64].choose(random).unwrap())
        }
        Ty::Scalar(ty) => games::scalar(ty, random),
        Ty::Enum => VARIANTS.choose(random).unwrap().0.into(),
        _ => Value::Null,
    };
    let count = if operator == "=" {
        *[0, 1, 1, 1, 1, 2, 8].choose(random).unwrap()
    } else {
        1
    };
    Filter::Test(
        path.names,
        operator,
        (0..count).map(|_| operand(random)).collect(),
    )
}

fn random_filter(game: &Game, fields: &[(String, Ty)], depth: u32, random: &mut Random) -> Filter {
    let terms = |random: &mut Random| {
        (0..random.random_range(2..=3))
            .map(|_| random_filter(game, fields, depth + 1, random))
            .collect()
    };
    match random.random_range(if depth < 3 { 0 } else { 4 }..10) {
        0..=1 => Filter::And(terms(random)),
        2 => Filter::Or(terms(random)),
        3 => Filter::Not(Box::new(random_filter(game, fields, depth + 1, random))),
        _ => {
            let path = random_path(game, fields, true, random);
            match fields_within(game, &path.end) {
                Some(inner) if depth < 2 && random.random_bool(0.7) => Filter::Any(
                    path.names.clone(),
                    Box::new(random_filter(game, inner, depth + 1, random)),
                ),
                _ => random_test(game, path, random),
            }
        }
    }
}

/// Writes a filter, with some of its values as parameters.
fn write(filter: &Filter, parameters: &mut Vec<Scalar<'static>>, random: &mut Random) -> String {
    let mut join = |terms: &[Filter], keyword| {
        format!(
            "({})",
            terms
                .iter()
                .map(|term| write(term, parameters, random))
                .collect::<Vec<_>>()
                .join(keyword)
        )
    };
    match filter {
        Filter::And(terms) => join(terms, " and "),
        Filter::Or(terms) => join(terms, " or "),
        Filter::Not(inner) => format!("not {}", write(inner, parameters, random)),
        Filter::Any(path, inner) => {
            format!("{}[{}]", path.join("."), write(inner, parameters, random))
        }
        Filter::Test(path, operator, operands) => {
            let write_operand = |operand: &Value| match operand {
                _ if random.random_bool(0.3) => {
                    parameters.push(to_scalar(operand));
                    format!("?{}", parameters.len())
                }
                Value::String(text) => serde_json::json!(text).to_string(),
                other => other.to_string(),
            };
            match &operands.iter().map(write_operand).collect::<Vec<_>>()[..] {
                [operand] => format!("{} {operator} {operand}", path.join(".")),
                operands => format!("{} in [{}]", path.join("."), operands.join(", ")),
            }
        }
    }
}

impl Request {
    pub fn random(scan: &Scan, table: usize, random: &mut Random) -> Self {
        let (game, fields) = (scan.game, &scan.game.tables[table].fields);
        let filter = random
            .random_bool(0.93)
            .then(|| random_filter(game, fields, 0, random));
        let mut parameters = Vec::new();
        let text = filter
            .as_ref()
            .map(|filter| write(filter, &mut parameters, random))
            .unwrap_or_default();
        let mut sort_key = |_| {
            Some(random_path(game, fields, false, random))
                .filter(|it| !it.has_list)
                .map(|it| it.names)
        };
        let paths: Vec<_> = (0..3).filter_map(&mut sort_key).collect();
        let key_count = *[0, 0, 1, 1, 2].choose(random).unwrap();
        Self {
            order: paths
                .into_iter()
                .take(key_count)
                .map(|path| (path, random.random_bool(0.5)))
                .collect(),
            offset: *[0, 0, 0, 1, 7].choose(random).unwrap(),
            limit: *[usize::MAX, usize::MAX, 0, 1, 5, 20]
                .choose(random)
                .unwrap(),
            select: random_path(game, fields, true, random).names,
            filter,
            text,
            parameters,
        }
    }

    pub fn describe(&self) -> String {
        format!(
            "{} with {:?}, by {:?}, selecting {:?}",
            self.text, self.parameters, self.order, self.select
        )
    }
}
