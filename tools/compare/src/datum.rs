//! Values apart from their packs' encodings, so that those of two packs can be compared.

use std::borrow::Cow;
use std::fmt;

use lorepack::{Field, FieldKind, List, Record, Result, Value};
use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

/// A value, in all the languages that are compared. It serializes as a record's values do, but for a text, which is an
/// object by language. It prints as JSON too, but for a name, which needs no quotes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Datum<'p> {
    /// No value, or one of a type from a later version of lorepack.
    Null,
    /// A `bool`.
    Bool(bool),
    /// An integer, or a ref's integer key.
    Int(i128),
    /// A float. An `f32` is the `f64` that has the same shortest digits.
    Float(Float),
    /// A `string`, a text in one language, or a ref's string key.
    String(&'p str),
    /// An enum's value, or a name from the schema.
    Name(Cow<'p, str>),
    /// JSON text.
    Json(&'p str),
    /// A text that some language has: each language's tag, and its string or null.
    Text(Vec<(&'p str, Datum<'p>)>),
    /// A list.
    List(Vec<Datum<'p>>),
    /// A map's keys and values.
    Map(Vec<(Datum<'p>, Datum<'p>)>),
    /// A record or a struct, without its backrefs.
    Struct(Vec<(&'p str, Datum<'p>)>),
    /// A union's tag, and its variant's fields.
    Union(Vec<(&'p str, Datum<'p>)>),
}

/// A float that can be ordered and hashed, by its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Float(u64);

impl Float {
    /// Its value.
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// Reads the same value from a pack in each of its languages.
pub(crate) struct Reader<'a, 'p> {
    pub languages: &'a [&'p str],
}

impl<'p> Reader<'_, 'p> {
    /// `records` has one for each language, or only one if it holds no text.
    pub fn record(&self, records: &[Record<'p>]) -> Result<Vec<(&'p str, Datum<'p>)>> {
        let mut fields = Vec::new();
        for entry in records[0].entries() {
            let (field, value) = entry?;
            if !matches!(
                field.kind(),
                FieldKind::List {
                    backref: Some(_),
                    ..
                }
            ) {
                let values = [Ok(value)]
                    .into_iter()
                    .chain(records[1..].iter().map(|record| record.get(field)));
                fields.push((
                    field.name(),
                    self.value(field, values.collect::<Result<_>>()?)?,
                ));
            }
        }
        Ok(fields)
    }

    fn value(&self, field: &'p Field, values: Vec<Value<'p>>) -> Result<Datum<'p>> {
        Ok(match (field.kind(), &values[0]) {
            (FieldKind::Text, _) => {
                let texts = self
                    .languages
                    .iter()
                    .zip(&values)
                    .map(|(tag, text)| Ok((*tag, Datum::of(text)?)));
                let texts: Vec<_> = texts.collect::<Result<_>>()?;
                if texts.iter().all(|(_, text)| *text == Datum::Null) {
                    Datum::Null
                } else {
                    Datum::Text(texts)
                }
            }
            (kind, Value::Struct(_)) => {
                let fields = self.record(&all_as(field, values)?)?;
                if matches!(kind, FieldKind::Union { .. }) {
                    Datum::Union(fields)
                } else {
                    Datum::Struct(fields)
                }
            }
            (_, Value::List(_)) => Datum::List(self.elements(field, values)?),
            (_, Value::Map(_)) => {
                let pair = |entry| match entry {
                    Datum::Struct(mut parts) => parts
                        .pop()
                        .zip(parts.pop())
                        .map(|(value, key)| (key.1, value.1)),
                    _ => None,
                };
                Datum::Map(
                    self.elements(field, values)?
                        .into_iter()
                        .filter_map(pair)
                        .collect(),
                )
            }
            (_, scalar) => Datum::of(scalar)?,
        })
    }

    fn elements(&self, field: &'p Field, values: Vec<Value<'p>>) -> Result<Vec<Datum<'p>>> {
        let (lists, element): (Vec<List<'p>>, _) =
            (all_as(field, values)?, field.element().unwrap_or(field));
        let at = |index| {
            lists
                .iter()
                .map(|list| Ok(list.get(index)?.unwrap_or(Value::Null)))
                .collect::<Result<_>>()
        };
        (0..lists[0].len())
            .map(|index| self.value(element, at(index)?))
            .collect()
    }
}

fn all_as<'p, T: lorepack::FromValue<'p>>(field: &Field, values: Vec<Value<'p>>) -> Result<Vec<T>> {
    values
        .into_iter()
        .map(|value| T::from_value(value, field))
        .collect()
}

impl<'p> Datum<'p> {
    /// A value that has no parts.
    fn of(value: &Value<'p>) -> Result<Self> {
        Ok(match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(number) => Self::Int(*number),
            Value::F32(number) => Self::Float(Float(
                number
                    .to_string()
                    .parse()
                    .unwrap_or(f64::from(*number))
                    .to_bits(),
            )),
            Value::F64(number) => Self::Float(Float(number.to_bits())),
            Value::String(string) => Self::String(string),
            Value::Text(text) => Self::String(text.text),
            Value::Enum(variant) => Self::name(variant.name.as_str()),
            Value::Ref(target) => Self::key_of(target)?,
            Value::Json(text) => Self::Json(text),
            _ => Self::Null,
        })
    }

    pub(crate) fn key_of(record: &Record<'p>) -> Result<Self> {
        let mut parts: Vec<Self> = record
            .key()
            .map(|part| Self::of(&part?))
            .collect::<Result<_>>()?;
        Ok(if parts.len() == 1 {
            parts.remove(0)
        } else {
            Self::List(parts)
        })
    }

    pub(crate) fn name(name: impl Into<Cow<'p, str>>) -> Self {
        Self::Name(name.into())
    }

    pub(crate) fn one_or_many(&self) -> &[Self] {
        if let Self::List(parts) = self {
            parts
        } else {
            std::slice::from_ref(self)
        }
    }
}

impl Serialize for Datum<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Bool(value) => value.serialize(serializer),
            Self::Int(number) => number.serialize(serializer),
            Self::Float(float) => float.get().serialize(serializer),
            Self::String(string) => string.serialize(serializer),
            Self::Name(name) => name.serialize(serializer),
            Self::Json(text) => serde_json::from_str::<&RawValue>(text)
                .map_err(S::Error::custom)?
                .serialize(serializer),
            Self::List(elements) => elements.serialize(serializer),
            Self::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
            }
            Self::Text(fields) | Self::Struct(fields) | Self::Union(fields) => {
                serializer.collect_map(fields.iter().map(|(name, value)| (name, value)))
            }
        }
    }
}

/// With `#`, a string that is one word has no quotes either.
impl fmt::Display for Datum<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_word = |text: &str| {
            !text.is_empty()
                && text
                    .chars()
                    .all(|it| it.is_alphanumeric() || "-_./".contains(it))
        };
        match self {
            Self::Name(name) => f.write_str(name),
            Self::String(word) if f.alternate() && is_word(word) => f.write_str(word),
            // A forged pack can hold JSON that is not valid.
            _ => f.write_str(
                &serde_json::to_string(self).unwrap_or_else(|error| format!("({error})")),
            ),
        }
    }
}
