//! Records and values for serde: a record is a map of its fields, a ref its target's key, an enum
//! its name. A `json` value is passed on as it is stored, digit for digit, which only `serde_json`
//! understands.

use serde::ser::{Error as _, Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::value::RawValue;

use crate::{Argument, List, Map, Record, Selection, Value};

/// A value that serializes with each of its texts formatted, if there are arguments.
#[doc(hidden)]
pub struct Formatted<'a, T> {
    pub value: &'a T,
    pub arguments: Option<&'a [(&'a str, Argument<'a>)]>,
}

impl<T> Formatted<'_, T> {
    /// A part of the value, with the same arguments.
    fn part<'b, U>(&'b self, value: &'b U) -> Formatted<'b, U> {
        Formatted {
            value,
            arguments: self.arguments,
        }
    }
}

macro_rules! serialize_without_arguments {
    ($($name:ident),*) => {$(
        impl Serialize for $name<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Formatted { value: self, arguments: None }.serialize(serializer)
            }
        }
    )*};
}

serialize_without_arguments!(Value, Record, List, Map, Selection);

impl Serialize for Formatted<'_, Value<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Null | Value::Unknown => serializer.serialize_none(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Int(value) => match u64::try_from(*value) {
                Ok(value) => serializer.serialize_u64(value),
                Err(_) => serializer.serialize_i64(*value as i64),
            },
            Value::F32(value) => serializer.serialize_f32(*value),
            Value::F64(value) => serializer.serialize_f64(*value),
            Value::String(string) => serializer.serialize_str(string),
            Value::Text(text) => match self.arguments {
                Some(arguments) => {
                    serializer.serialize_str(&text.format(arguments).map_err(S::Error::custom)?)
                }
                None => serializer.serialize_str(text.text),
            },
            Value::Enum(variant) => serializer.serialize_str(&variant.name),
            Value::Ref(target) => {
                // The target of a ref has a key of one field.
                let key = target.key().next().transpose().map_err(S::Error::custom)?;
                key.serialize(serializer)
            }
            Value::Struct(record) => self.part(record).serialize(serializer),
            Value::List(list) => self.part(list).serialize(serializer),
            Value::Map(map) => self.part(map).serialize(serializer),
            Value::Json(text) => {
                let json: &RawValue = serde_json::from_str(text).map_err(S::Error::custom)?;
                json.serialize(serializer)
            }
        }
    }
}

impl Serialize for Formatted<'_, Record<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.value.entries();
        let mut map = serializer.serialize_map(Some(entries.len()))?;
        for entry in entries {
            let (field, value) = entry.map_err(S::Error::custom)?;
            map.serialize_entry(field.name(), &self.part(&value))?;
        }
        map.end()
    }
}

impl Serialize for Formatted<'_, List<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sequence = serializer.serialize_seq(Some(self.value.len()))?;
        for element in self.value.iter::<Value<'_>>() {
            sequence.serialize_element(&self.part(&element.map_err(S::Error::custom)?))?;
        }
        sequence.end()
    }
}

impl Serialize for Formatted<'_, Map<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.value.len()))?;
        for entry in self.value.iter::<Value<'_>, Value<'_>>() {
            let (key, value) = entry.map_err(S::Error::custom)?;
            map.serialize_entry(&key, &self.part(&value))?;
        }
        map.end()
    }
}

impl Serialize for Formatted<'_, Selection<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Selection::One(value) => self.part(value).serialize(serializer),
            Selection::Many(values) => {
                serializer.collect_seq(values.iter().map(|value| self.part(value)))
            }
        }
    }
}
