use std::fmt;
use std::str::FromStr;

use lorepack_format::{IntType, MAX_DEPTH};

/// A field's type. It parses from and prints as the manifest's notation, such as
/// `list<ref<item>?>`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// `bool`.
    Bool,
    /// `u8` to `u64`, and `i8` to `i64`.
    Int(IntType),
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// `string`: the same in every language.
    String,
    /// `text`: translated.
    Text,
    /// `json`: any value, kept but not searchable.
    Json,
    /// An enum, a struct or a union.
    Named(String),
    /// `ref<table>`.
    Ref(String),
    /// `list<T>`.
    List(Box<Type>),
    /// `map<K, V>`.
    Map(Box<Type>, Box<Type>),
    /// `T?`.
    Optional(Box<Type>),
}

impl Type {
    /// The types that are written as one word.
    pub fn primitives() -> impl Iterator<Item = Self> {
        let non_integers = [
            Self::Bool,
            Self::F32,
            Self::F64,
            Self::String,
            Self::Text,
            Self::Json,
        ];
        non_integers.into_iter().chain(IntType::ALL.map(Self::Int))
    }

    /// Whether it allows null.
    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    /// Whether it is an integer or a float that cannot be null.
    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Int(_) | Self::F32 | Self::F64)
    }

    /// The type without its `?`.
    pub fn required(&self) -> &Self {
        match self {
            Self::Optional(inner) => inner.required(),
            _ => self,
        }
    }

    /// The type inside all its lists and `?`s: `u8` for `list<u8?>?`. A map is not looked into.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Optional(inner) | Self::List(inner) => inner.innermost(),
            _ => self,
        }
    }

    /// Parses a type that is nested in `depth` lists and maps. An error says what was expected.
    fn parse(text: &str, depth: usize) -> Result<Self, &'static str> {
        if depth > MAX_DEPTH {
            return Err("lists nested less deeply");
        }
        let text = text.trim();
        if let Some(inner) = text.strip_suffix('?')
            && !inner.trim_end().ends_with('?')
        {
            let inner = Self::parse(inner, depth)?;
            return Ok(Self::Optional(Box::new(inner)));
        }
        match split_generic(text) {
            Some(("list", element)) => {
                let element = Self::parse(element, depth + 1)?;
                Ok(Self::List(Box::new(element)))
            }
            Some(("ref", table)) if is_type_name(table) => Ok(Self::Ref(table.to_owned())),
            Some(("map", arguments)) => {
                let Some((key, value)) = arguments.split_once(',') else {
                    return Err("two types, as in map<string, u32>");
                };
                let key = Self::parse(key, depth + 1)?;
                let value = Self::parse(value, depth + 1)?;
                Ok(Self::Map(Box::new(key), Box::new(value)))
            }
            None if is_type_name(text) => Ok(Self::from_name(text)),
            _ => Err("a type such as u32, text?, ref<item> or list<string>"),
        }
    }

    /// The primitive with this name, or else the declared type.
    fn from_name(name: &str) -> Self {
        for primitive in Self::primitives() {
            if primitive.to_string() == name {
                return primitive;
            }
        }
        Self::Named(name.to_owned())
    }
}

/// Splits `name<arguments>` into its two parts.
fn split_generic(text: &str) -> Option<(&str, &str)> {
    let (name, arguments) = text.strip_suffix('>')?.split_once('<')?;
    Some((name.trim(), arguments.trim()))
}

/// Whether a table, enum or struct with this name can be written in a type and in a path.
pub(super) fn is_type_name(name: &str) -> bool {
    let is_reserved = |character: char| {
        "<>[]?,.".contains(character) || character.is_whitespace() || character.is_control()
    };
    !name.is_empty() && !name.contains(is_reserved)
}

/// Text that is not a type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found {found:?}, expected {expected}")]
#[non_exhaustive]
pub struct TypeError {
    /// The text.
    pub found: String,
    /// What was expected in its place.
    pub expected: &'static str,
}

impl FromStr for Type {
    type Err = TypeError;

    fn from_str(text: &str) -> Result<Self, TypeError> {
        Self::parse(text, 0).map_err(|expected| TypeError {
            found: text.to_owned(),
            expected,
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Int(int) => int.fmt(f),
            Self::F32 => f.write_str("f32"),
            Self::F64 => f.write_str("f64"),
            Self::String => f.write_str("string"),
            Self::Text => f.write_str("text"),
            Self::Named(name) => f.write_str(name),
            Self::Ref(table) => write!(f, "ref<{table}>"),
            Self::List(element) => write!(f, "list<{element}>"),
            Self::Map(key, value) => write!(f, "map<{key}, {value}>"),
            Self::Json => f.write_str("json"),
            Self::Optional(inner) => write!(f, "{inner}?"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_print_as_they_parse() {
        for text in [
            "u64",
            "i8?",
            "text",
            "rarity",
            "ref<item>?",
            "list<list<ref<item>?>>?",
            "map<u8, map<e, json?>>",
        ] {
            assert_eq!(text.parse::<Type>().unwrap().to_string(), text);
        }
        assert_eq!(
            " list < u8 ? > ".parse::<Type>().unwrap().to_string(),
            "list<u8?>"
        );
    }

    #[test]
    fn broken_types_are_refused() {
        let deep = format!("{}u8{}", "list<".repeat(100_000), ">".repeat(100_000));
        for text in [
            "",
            "u8??",
            "list<",
            "list<>",
            "ref<list<u8>>",
            "set<u8>",
            "map<u8>",
            "two words",
            &deep,
        ] {
            assert!(text.parse::<Type>().is_err(), "{text}");
        }
    }
}
