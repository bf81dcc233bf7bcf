//! Finds, once, the fields of a pack that a contract names, and checks their types.

use std::fmt;

use lorepack_format::blocks::Slot;
use lorepack_format::ordinal;

use super::compatibility::{Expected, Mismatch, check_readable};
use super::contract::{Contract, Declaration, Line, Words};
use crate::{Error, Field, FieldKind, IntType, Pack, Result};

const MISSING: &str = "is missing";

/// A field, with what is within it in the order in which the contract lists that.
pub struct Node {
    pub(super) field: Field,
    pub(super) slot: Slot,
    /// A struct's members, a list's element, a map's entry, or a union's tag and then its variants.
    pub(super) children: Box<[Node]>,
    /// For an enum, the rising ordinals of the values that the contract knows, each with its place there.
    pub(super) choices: Box<[(u64, usize)]>,
}

impl Node {
    /// The root of each table in `contract`.
    pub fn bind(pack: &Pack, contract: &str) -> Result<Vec<Self>> {
        let contract = Contract::parse(contract).ok_or(Error::UnknownContract)?;
        contract
            .tables
            .iter()
            .map(|table| contract.table(pack, table))
            .collect()
    }

    /// The field that was found, borrowed from the `pack` in which it was.
    pub fn field<'p>(&self, pack: &'p Pack) -> Result<&'p Field> {
        self.field.within(pack)
    }

    /// What is within it.
    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// For an enum, the numbers that the pack has for the contract's values, in the contract's order.
    pub fn numbers(&self) -> Vec<i64> {
        let mut numbers = vec![0; self.choices.len()];
        self.choices
            .iter()
            .for_each(|&(known, place)| numbers[place] = ordinal::to_i64(known));
        numbers
    }

    fn new(field: &Field, children: impl Into<Box<[Self]>>) -> Self {
        Self {
            field: field.clone(),
            slot: *field.slot(),
            children: children.into(),
            choices: Box::default(),
        }
    }
}

type Bound<T = Node> = Result<T, Misfit>;

enum Misfit {
    /// With the names on the way to the field, the last first.
    Field {
        path: Vec<String>,
        problem: String,
    },
    Contract,
}

impl Misfit {
    fn new(problem: impl Into<String>) -> Self {
        Self::Field {
            path: Vec::new(),
            problem: problem.into(),
        }
    }

    fn expected(field: &Field, expected: impl fmt::Display) -> Self {
        Self::new(format!(
            "has type {}, and the code expects {expected}",
            field.type_name()
        ))
    }

    fn within(mut self, name: &str) -> Self {
        if let Self::Field { path, .. } = &mut self {
            path.push(name.to_owned());
        }
        self
    }
}

impl<'c> Contract<'c> {
    fn table(
        &self,
        pack: &Pack,
        Declaration {
            name,
            heading: key,
            lines,
        }: &Declaration<'c>,
    ) -> Result<Node> {
        let bound = match pack.table(name) {
            Err(Error::UnknownTable { .. }) => Err(Misfit::new(MISSING)),
            Err(error) => return Err(error),
            Ok(table)
                if !table
                    .key_fields()
                    .iter()
                    .map(Field::name)
                    .eq(key.iter().map(|it| &**it)) =>
            {
                Err(Misfit::new(format!(
                    "is no longer keyed by {}",
                    key.join(", ")
                )))
            }
            Ok(table) => self.members(table.root(), &Vec::from_iter(table.fields()), lines),
        };
        bound.map_err(|misfit| match misfit.within(name) {
            Misfit::Field { mut path, problem } => {
                path.reverse();
                Error::Misfit {
                    field: path.join("."),
                    problem,
                }
            }
            Misfit::Contract => Error::UnknownContract,
        })
    }

    fn members(&self, parent: &Field, fields: &[&Field], lines: &[Line<'c>]) -> Bound {
        let member = |line: &Words<'c>| {
            let field = fields
                .iter()
                .find(|field| field.name() == line[0])
                .ok_or_else(|| Misfit::new(MISSING));
            field
                .and_then(|field| self.field(field, &mut &line[1..]))
                .map_err(|misfit| misfit.within(&line[0]))
        };
        Ok(Node::new(
            parent,
            lines
                .iter()
                .map(|line| member(line))
                .collect::<Bound<Vec<_>>>()?,
        ))
    }

    /// Binds `field` to the type at the start of `words`, and consumes that type's words.
    fn field(&self, field: &Field, words: &mut &Words<'c>) -> Bound {
        let mut type_word = take(words)?;
        let allows_null = type_word == "optional";
        if allows_null {
            type_word = take(words)?;
        }
        // These types are followed by the name of a table or of a declaration.
        let type_name = match type_word {
            "ref" | "struct" | "enum" | "union" => take(words)?,
            _ => "",
        };
        let verdict = match parse_type(type_word, type_name) {
            Some(expected) => check_readable(field, expected, allows_null),
            None => Err(Mismatch::Type),
        };
        if verdict == Err(Mismatch::Type) {
            return Err(Misfit::expected(field, describe_type(type_word, type_name)));
        }

        let node = match field.kind() {
            FieldKind::List { element, .. } => Node::new(field, [self.field(element, words)?]),
            FieldKind::Map { key, value } => {
                let key = self
                    .field(key, words)
                    .map_err(|misfit| misfit.within(key.name()))?;
                let value = self
                    .field(value, words)
                    .map_err(|misfit| misfit.within(value.name()))?;
                let entry = Node::new(field.element().unwrap_or(field), [key, value]);
                Node::new(field, [entry])
            }
            FieldKind::Struct { fields, .. } => {
                let declaration = self.declared(type_name)?;
                self.members(field, &Vec::from_iter(fields), &declaration.lines)?
            }
            FieldKind::Enum { .. } => choice(field, self.declared(type_name)?)?,
            FieldKind::Union { .. } => self.union(field, self.declared(type_name)?)?,
            _ => Node::new(field, []),
        };
        // A mismatch within the field says more than an unexpected null, so it is reported first.
        if verdict.is_err() {
            return Err(Misfit::expected(field, "no null"));
        }
        Ok(node)
    }

    fn union(&self, field: &Field, known: &Declaration<'c>) -> Bound {
        let FieldKind::Union {
            fields, variants, ..
        } = field.kind()
        else {
            return Err(Misfit::expected(field, "a union"));
        };
        let tag = take(&mut &known.heading[..])?;
        let (true, FieldKind::Enum { values, .. }) = (fields[0].name() == tag, fields[0].kind())
        else {
            return Err(Misfit::new(MISSING).within(tag));
        };
        let mut children = vec![choice(&fields[0], known).map_err(|misfit| misfit.within(tag))?];
        for line in &known.lines {
            let variant = values
                .iter()
                .zip(variants)
                .find(|(value, _)| value.name == line[0]);
            let own = variant
                .iter()
                .flat_map(|(_, it)| &it.fields)
                .map(|&position| &fields[usize::from(position)]);
            children.push(self.members(
                field,
                &Vec::from_iter(own),
                &self.declared(take(&mut &line[1..])?)?.lines,
            )?);
        }
        Ok(Node::new(field, children))
    }

    fn declared(&self, name: &str) -> Bound<&Declaration<'c>> {
        self.types.get(name).ok_or(Misfit::Contract)
    }
}

fn take<'w>(words: &mut &'w Words<'_>) -> Bound<&'w str> {
    let (first, rest) = words.split_first().ok_or(Misfit::Contract)?;
    *words = rest;
    Ok(first)
}

/// Each line of `known` starts with a value's name.
fn choice(field: &Field, known: &Declaration<'_>) -> Bound {
    let FieldKind::Enum { values, .. } = field.kind() else {
        return Err(Misfit::expected(field, "an enum"));
    };
    let mut choices = Vec::new();
    for (place, line) in known.lines.iter().enumerate() {
        let found = values.iter().find(|it| it.name == line[0]);
        let variant = found.ok_or_else(|| Misfit::new(format!("has no value `{}`", line[0])))?;
        choices.push((ordinal::from_i64(variant.number), place));
    }
    choices.sort_unstable();
    Ok(Node {
        choices: choices.into(),
        ..Node::new(field, [])
    })
}

/// The type that a contract's word stands for. `type_name` is the table of a ref.
fn parse_type<'w>(type_word: &str, type_name: &'w str) -> Option<Expected<'w>> {
    let expected = match type_word {
        "bool" => Expected::Bool,
        "f32" => Expected::F32,
        "f64" => Expected::F64,
        "i64!" => Expected::BigInt(IntType::I64),
        "u64!" => Expected::BigInt(IntType::U64),
        "string" => Expected::String,
        "text" => Expected::Text,
        "json" => Expected::Json,
        "ref" => Expected::Ref(type_name),
        "enum" => Expected::Enum,
        "struct" => Expected::Struct,
        "union" => Expected::Union,
        "list" => Expected::List,
        "map" => Expected::Map,
        _ => {
            let int = IntType::ALL
                .iter()
                .find(|int| int.to_string() == type_word)?;
            Expected::Int(*int)
        }
    };
    Some(expected)
}

/// A contract's type as an error message names it.
fn describe_type(type_word: &str, type_name: &str) -> String {
    match type_word {
        "ref" => format!("ref<{type_name}>"),
        "enum" => "an enum".to_owned(),
        "list" | "map" | "struct" | "union" => format!("a {type_word}"),
        _ => type_word.trim_end_matches('!').to_owned(),
    }
}
