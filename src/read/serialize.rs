//! Records and values for serde: a record is a map of its fields, a ref its target's key, an enum
//! its name. A `json` value is passed on as it is stored, digit for digit, which only `serde_json`
//! understands.

use serde::ser::{Error as _, Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::value::RawValue;

use crate::{List, Map, Record, Selection, Text, Value};

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null | Self::Unknown => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(value) => match u64::try_from(*value) {
                Ok(value) => serializer.serialize_u64(value),
                Err(_) => serializer.serialize_i64(*value as i64),
            },
            Self::F32(value) => serializer.serialize_f32(*value),
            Self::F64(value) => serializer.serialize_f64(*value),
            Self::String(text) | Self::Text(Text { text, .. }) => serializer.serialize_str(text),
            Self::Enum(variant) => serializer.serialize_str(&variant.name),
            Self::Ref(target) => {
                // The target of a ref has a key of one field.
                let key = target.key().next().transpose().map_err(S::Error::custom)?;
                key.serialize(serializer)
            }
            Self::Struct(record) => record.serialize(serializer),
            Self::List(list) => list.serialize(serializer),
            Self::Map(map) => map.serialize(serializer),
            Self::Json(text) => {
                let json: &RawValue = serde_json::from_str(text).map_err(S::Error::custom)?;
                json.serialize(serializer)
            }
        }
    }
}

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.entries();
        let mut map = serializer.serialize_map(Some(entries.len()))?;
        for entry in entries {
            let (field, value) = entry.map_err(S::Error::custom)?;
            map.serialize_entry(field.name(), &value)?;
        }
        map.end()
    }
}

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sequence = serializer.serialize_seq(Some(self.len()))?;
        for element in self.iter::<Value<'_>>() {
            sequence.serialize_element(&element.map_err(S::Error::custom)?)?;
        }
        sequence.end()
    }
}

impl Serialize for Map<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.len()))?;
        for entry in self.iter::<Value<'_>, Value<'_>>() {
            let (key, value) = entry.map_err(S::Error::custom)?;
            map.serialize_entry(&key, &value)?;
        }
        map.end()
    }
}

impl Serialize for Selection<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::One(value) => value.serialize(serializer),
            Self::Many(values) => values.serialize(serializer),
        }
    }
}
