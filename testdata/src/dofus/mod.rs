//! Writes small files in the formats of Dofus 2, and reads real ones as the game does. This shares
//! no code with the compiler's parsers, so that tests can compare the two.
//!
//! The writer and the reader trust their input, and panic if it is wrong.

mod read;
mod samples;
mod write;

pub use read::{Block, D2o};
pub use samples::{french, items};
pub use write::{Layout, d2i, d2o, signed};

/// The class id of a missing object.
const NULL: i32 = i32::from_be_bytes([0xaa; 4]);
/// The type code of a vector.
const VECTOR: i32 = -99;
/// The scalar types, whose codes are -1, -2 and so on.
const SCALARS: [Type; 6] = [
    Type::Int,
    Type::Bool,
    Type::String,
    Type::Number,
    Type::Text,
    Type::Uint,
];

/// A class's id is its position among those of its file, from 1.
#[derive(Clone, Debug)]
pub struct Class {
    /// Its name.
    pub name: String,
    /// Its fields' names and types.
    pub fields: Vec<(String, Type)>,
}

impl Class {
    /// A class with these fields.
    pub fn new(name: &str, fields: &[(&str, Type)]) -> Self {
        Self {
            name: name.to_owned(),
            fields: fields
                .iter()
                .map(|(name, ty)| (name.to_string(), ty.clone()))
                .collect(),
        }
    }
}

/// The type of a field.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "they are the format's own names")]
pub enum Type {
    Int,
    Bool,
    String,
    Number,
    Text,
    Uint,
    Vector(Box<Type>),
    Object(i32),
}

impl Type {
    /// A vector of these.
    pub fn vector(self) -> Self {
        Self::Vector(Box::new(self))
    }
}

/// The value of a field.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "they are the format's own names")]
pub enum Value {
    /// Also a uint, or a text's id.
    Int(i64),
    Bool(bool),
    String(String),
    Number(f64),
    Vector(Vec<Value>),
    /// Its class's id, and its fields.
    Object(i32, Vec<Value>),
    Null,
}

impl Value {
    /// A vector's elements, or an object's fields.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Vector(parts) | Self::Object(_, parts) => parts,
            _ => &[],
        }
    }
}
