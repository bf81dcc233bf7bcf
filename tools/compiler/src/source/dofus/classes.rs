//! The class definitions of a `.d2o` file.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::cursor::{Cursor, Outcome};
use crate::node::quoted;
use crate::source::{SyntaxError, limits};

/// Every object repeats its class's names in memory.
const MAX_NAME_LEN: usize = 200;
/// In all the classes of a file, each of which counts as one too.
const MAX_FIELDS: usize = 2000;
/// Of objects and vectors.
pub(super) const MAX_DEPTH: usize = 64;

/// By id.
pub(crate) type Classes = BTreeMap<i32, Class>;

/// A subclass lists all its fields, and nothing tells whose subclass it is.
pub(crate) struct Class {
    pub name: String,
    pub fields: Vec<(String, Declared)>,
}

/// The type of a field.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Declared {
    Int,
    Bool,
    String,
    Number,
    /// The id of a text in the `.d2i` files.
    Text,
    Uint,
    Vector(Box<Declared>),
    /// Of the class with this id, or of a subclass, or null.
    Object(i32),
}

impl Declared {
    fn read(cursor: &mut Cursor<'_>, depth: usize) -> Outcome<Self> {
        let at = *cursor;
        Ok(match cursor.int()? {
            -1 => Self::Int,
            -2 => Self::Bool,
            -3 => Self::String,
            -4 => Self::Number,
            -5 => Self::Text,
            -6 => Self::Uint,
            -99 if depth == MAX_DEPTH => return Err(too_deep(at)),
            -99 => {
                let _actionscript_name = cursor.string()?;
                Self::Vector(Box::new(Self::read(cursor, depth + 1)?))
            }
            id @ 1.. => Self::Object(id),
            code => {
                return Err(at.refusal(format!(
                    "found {code} for a type, expected -1 to -6, -99 or a class"
                )));
            }
        })
    }

    /// What is inside all its vectors.
    pub fn innermost(&self) -> &Self {
        if let Self::Vector(element) = self {
            element.innermost()
        } else {
            self
        }
    }
}

pub(super) fn too_deep(at: Cursor<'_>) -> SyntaxError {
    limits::past(at.place, MAX_DEPTH, "levels of nesting")
}

pub(super) fn read(cursor: &mut Cursor<'_>) -> Outcome<Classes> {
    let (mut classes, mut class_names) = (Classes::new(), HashSet::default());
    let mut field_count = 0;
    for _ in 0..cursor.count("the number of classes")? {
        let (at, id, name) = (*cursor, cursor.int()?, new_name(cursor, &mut class_names)?);
        let (_package, count, mut names) = (
            cursor.string()?,
            cursor.count("the number of fields")?,
            HashSet::default(),
        );
        field_count += 1 + count;
        if field_count > MAX_FIELDS {
            return Err(limits::past(at.place, MAX_FIELDS, "classes and fields"));
        }
        let fields =
            (0..count).map(|_| Ok((new_name(cursor, &mut names)?, Declared::read(cursor, 0)?)));
        if classes
            .insert(
                id,
                Class {
                    name,
                    fields: fields.collect::<Outcome<_>>()?,
                },
            )
            .is_some()
        {
            return Err(at.refusal(format!("found the class id {id} again")));
        }
    }
    Ok(classes)
}

fn new_name<'a>(cursor: &mut Cursor<'a>, taken: &mut HashSet<&'a str>) -> Outcome<String> {
    match (*cursor, cursor.string()?) {
        (at, name) if name.len() > MAX_NAME_LEN => {
            Err(limits::past(at.place, MAX_NAME_LEN, "bytes in a name"))
        }
        (at, name) if name.starts_with('$') => {
            Err(at.refusal(format!("the name {} starts with `$`", quoted(name))))
        }
        (at, name) if !taken.insert(name) => {
            Err(at.refusal(format!("found the name {} again", quoted(name))))
        }
        (_, name) => Ok(name.to_owned()),
    }
}
