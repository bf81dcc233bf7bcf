use std::fmt;

/// A record, or the value of one of its fields. The schema says how it is read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    Null,
    /// For a `bool`.
    Bool(bool),
    /// For any number, an enum's number, or a ref's integer key.
    Int(i128),
    /// For an `f32` or an `f64`.
    Float(f64),
    /// For a `string`, an enum's name, a ref's string key, JSON text, or a `text` in the default language alone.
    String(String),
    /// For a `text`: pairs of a language's tag and the text in it. Other languages fall back.
    Text(Vec<(String, String)>),
    /// For a list. A record or a struct can also be given this way, with its fields in order and no backrefs.
    List(Vec<Value>),
    /// For a record or a struct, by field name; for a union, with its tag among them. Optional fields and lists can be
    /// left out.
    Record(Vec<(String, Value)>),
}

impl Value {
    /// A record or a struct, from its fields.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Record(
            fields
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        )
    }

    /// A map, from pairs of a key and its value, in any order.
    pub fn map(entries: impl IntoIterator<Item = (impl Into<Self>, impl Into<Self>)>) -> Self {
        Self::List(
            entries
                .into_iter()
                .map(|(key, value)| Self::List(vec![key.into(), value.into()]))
                .collect(),
        )
    }

    /// A text, from pairs of a language's tag and the text in it.
    pub fn text<'a>(translations: impl IntoIterator<Item = (&'a str, impl Into<String>)>) -> Self {
        Self::Text(
            translations
                .into_iter()
                .map(|(tag, text)| (tag.to_owned(), text.into()))
                .collect(),
        )
    }
}

/// Scalars in full and containers by kind, for messages.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::String(value) => write!(f, "{value:?}"),
            Self::Text(_) => f.write_str("a text"),
            Self::List(elements) => write!(f, "a list of {}", elements.len()),
            Self::Record(_) => f.write_str("a record"),
        }
    }
}

macro_rules! from {
    ($variant:ident: $($source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from!(Bool: bool);
from!(Int: u8, u16, u32, u64, i8, i16, i32, i64);
from!(Float: f32, f64);
from!(String: &str, String);

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(elements: Vec<T>) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }
}
