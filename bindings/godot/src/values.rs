//! Turns the reader's values into Godot's.

use std::sync::Arc;

use godot::prelude::*;
use lorepack::{Pack, Record, Tally, Value};

use crate::failure::Result;
use crate::record::LoreRecord;

/// Godot's UTF-8 decoder stops at a NUL and drops a leading byte order mark, so a text with either
/// goes in as characters. Godot's strings cannot hold a NUL, which becomes U+FFFD.
pub fn string(text: &str) -> GString {
    if !text.contains('\0') && !text.starts_with('\u{feff}') {
        return GString::from(text);
    }
    let characters: Vec<char> = text.replace('\0', "\u{fffd}").chars().collect();
    GString::from(characters.as_slice())
}

pub fn string_array(texts: &[String]) -> PackedStringArray {
    texts.iter().map(|text| string(text)).collect()
}

pub fn variant(pack: &Arc<Pack>, value: Value<'_>) -> Result<Variant> {
    Ok(match value {
        Value::Bool(flag) => flag.to_variant(),
        // A large u64 keeps its bits and becomes negative, as it does in Godot's own classes.
        Value::Int(integer) => (integer as i64).to_variant(),
        Value::F32(float) => float.to_variant(),
        Value::F64(float) => float.to_variant(),
        Value::String(text) | Value::Json(text) => string(text).to_variant(),
        Value::Text(text) => string(text.text).to_variant(),
        Value::Enum(value) => string(&value.name).to_variant(),
        Value::Ref(record) | Value::Struct(record) => LoreRecord::new(pack, record).to_variant(),
        Value::List(list) => {
            let mut array = VarArray::new();
            for element in list.iter::<Value>() {
                array.push(&variant(pack, element?)?);
            }
            array.to_variant()
        }
        Value::Map(map) => {
            let mut dictionary = VarDictionary::new();
            for entry in map.iter::<Value, Value>() {
                let (entry_key, value) = entry?;
                // Godot compares objects by identity, so a record could never be looked up.
                let entry_key = match entry_key {
                    Value::Ref(target) => key(pack, target)?,
                    other => variant(pack, other)?,
                };
                dictionary.set(&entry_key, &variant(pack, value)?);
            }
            dictionary.to_variant()
        }
        // Null, or a type from a later version of lorepack.
        _ => Variant::nil(),
    })
}

/// A record's key as `get_record` takes it: one value, or an array if it has several fields.
pub fn key(pack: &Arc<Pack>, record: Record<'_>) -> Result<Variant> {
    let mut parts = VarArray::new();
    for part in record.key() {
        parts.push(&variant(pack, part?)?);
    }
    Ok(match parts.len() {
        0 => Variant::nil(),
        1 => parts.at(0),
        _ => parts.to_variant(),
    })
}

/// An array of `{ table, value, count }`.
pub fn tallies(pack: &Arc<Pack>, tallies: Vec<Tally<'_>>) -> Result<Array<VarDictionary>> {
    let mut array = Array::new();
    for tally in tallies {
        let mut entry = VarDictionary::new();
        entry.set("table", &string(tally.table.name()));
        entry.set("value", &variant(pack, tally.value)?);
        entry.set("count", tally.count as i64);
        array.push(&entry);
    }
    Ok(array)
}
