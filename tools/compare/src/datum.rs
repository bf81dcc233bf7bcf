//! Values apart from their packs' encodings, so that those of two packs can be compared.

use std::borrow::Cow;
use std::fmt;

use lorepack::{Field, FieldKind, List, Record, Result, Value};
use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::plural::Plural;

/// A value, in all the languages that are compared. It serializes as a record's values do, but for
/// a text, which is an object by language. It prints as JSON too, but for a name, which needs no
/// quotes.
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
    /// A plural entry in one language. It serializes as it reads without arguments.
    Plural(Plural<'p>),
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
pub(crate) struct DatumReader<'a, 'p> {
    pub languages: &'a [&'p str],
}

impl<'p> DatumReader<'_, 'p> {
    /// Reads a record's fields, without its backrefs. `records` has the record in each language, or
    /// only once if it holds no text.
    pub fn record(&self, records: &[Record<'p>]) -> Result<Vec<(&'p str, Datum<'p>)>> {
        let mut fields = Vec::new();
        for entry in records[0].entries() {
            let (field, first) = entry?;
            if let FieldKind::List {
                backref: Some(_), ..
            } = field.kind()
            {
                continue;
            }
            let mut values = Vec::with_capacity(records.len());
            values.push(first);
            for record in &records[1..] {
                values.push(record.get(field)?);
            }
            fields.push((field.name(), self.value(field, values)?));
        }
        Ok(fields)
    }

    /// Merges `values`, which has the value of `field` in each language.
    fn value(&self, field: &'p Field, values: Vec<Value<'p>>) -> Result<Datum<'p>> {
        let datum = match (field.kind(), &values[0]) {
            (FieldKind::Text, _) => self.text(&values)?,
            (FieldKind::Union { .. }, Value::Struct(_)) => {
                Datum::Union(self.record(&convert_all(field, values)?)?)
            }
            (_, Value::Struct(_)) => Datum::Struct(self.record(&convert_all(field, values)?)?),
            (_, Value::List(_)) => Datum::List(self.elements(field, values)?),
            (_, Value::Map(_)) => {
                let entries = self.elements(field, values)?;
                Datum::Map(entries.into_iter().filter_map(key_and_value).collect())
            }
            (_, scalar) => Datum::of(scalar)?,
        };
        Ok(datum)
    }

    /// A text is null only if it is null in every language.
    fn text(&self, values: &[Value<'p>]) -> Result<Datum<'p>> {
        let mut texts = Vec::new();
        for (tag, value) in self.languages.iter().zip(values) {
            texts.push((*tag, Datum::of(value)?));
        }
        if texts.iter().all(|(_, text)| *text == Datum::Null) {
            return Ok(Datum::Null);
        }
        Ok(Datum::Text(texts))
    }

    /// The elements of a list or the entries of a map, which `values` has in each language.
    fn elements(&self, field: &'p Field, values: Vec<Value<'p>>) -> Result<Vec<Datum<'p>>> {
        let lists: Vec<List<'p>> = convert_all(field, values)?;
        let element_field = field.element().unwrap_or(field);
        let mut elements = Vec::new();
        for index in 0..lists[0].len() {
            let mut translations = Vec::with_capacity(lists.len());
            for list in &lists {
                translations.push(list.get(index)?.unwrap_or(Value::Null));
            }
            elements.push(self.value(element_field, translations)?);
        }
        Ok(elements)
    }
}

/// Takes a map's entry apart. It is read as a struct of a key and a value.
fn key_and_value(entry: Datum<'_>) -> Option<(Datum<'_>, Datum<'_>)> {
    let Datum::Struct(mut members) = entry else {
        return None;
    };
    let (_, value) = members.pop()?;
    let (_, key) = members.pop()?;
    Some((key, value))
}

fn convert_all<'p, T: lorepack::FromValue<'p>>(
    field: &Field,
    values: Vec<Value<'p>>,
) -> Result<Vec<T>> {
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
            Value::F32(number) => {
                // Going through its digits makes the `f32` 0.1 equal to the `f64` 0.1.
                let widened = number.to_string().parse().unwrap_or(f64::from(*number));
                Self::Float(Float(widened.to_bits()))
            }
            Value::F64(number) => Self::Float(Float(number.to_bits())),
            Value::String(string) => Self::String(string),
            Value::Text(text) => match text.plural_forms()? {
                forms if forms.is_empty() => Self::String(text.text),
                forms => Self::Plural(Plural {
                    text: text.text,
                    forms,
                    rule: text.catalog_rule()?,
                }),
            },
            Value::Enum(variant) => Self::name(variant.name.as_str()),
            Value::Ref(target) => Self::key_of(target)?,
            Value::Json(text) => Self::Json(text),
            _ => Self::Null,
        })
    }

    /// A record's key: its one value, or a list if it has several fields.
    pub(crate) fn key_of(record: &Record<'p>) -> Result<Self> {
        let mut parts = Vec::new();
        for part in record.key() {
            parts.push(Self::of(&part?)?);
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        Ok(Self::List(parts))
    }

    pub(crate) fn name(name: impl Into<Cow<'p, str>>) -> Self {
        Self::Name(name.into())
    }

    /// The values of a key that [`key_of`](Self::key_of) made.
    pub(crate) fn key_parts(&self) -> &[Self] {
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
            Self::String(string) | Self::Plural(Plural { text: string, .. }) => {
                string.serialize(serializer)
            }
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
        match self {
            Self::Name(name) => f.write_str(name),
            Self::String(word) if f.alternate() && is_word(word) => f.write_str(word),
            _ => match serde_json::to_string(self) {
                Ok(json) => f.write_str(&json),
                // A forged pack can hold JSON that is not valid.
                Err(error) => write!(f, "({error})"),
            },
        }
    }
}

fn is_word(text: &str) -> bool {
    let is_word_char = |character: char| character.is_alphanumeric() || "-_./".contains(character);
    !text.is_empty() && text.chars().all(is_word_char)
}
