//! Values as the page shows them. Numbers are sent as text, which JavaScript cannot round.

use lorepack::{Record, Result, Selection, Value};
use serde_json::{Value as Json, json};

/// Describes values, within limits that keep a page quick.
pub(super) struct Describer {
    max_elements: usize,
    max_characters: usize,
    /// A budget that all the lists of one value share, since the lengths of nested lists multiply.
    elements_left: usize,
}

impl Describer {
    /// For a cell of a table.
    pub fn brief() -> Self {
        Self {
            max_elements: 3,
            max_characters: 160,
            elements_left: 12,
        }
    }

    /// For a field of a record.
    pub fn full(max_elements: usize) -> Self {
        Self {
            max_elements,
            max_characters: usize::MAX,
            elements_left: 10 * max_elements,
        }
    }

    pub fn value(&mut self, value: Value<'_>) -> Result<Json> {
        match value {
            Value::Null => Ok(Json::Null),
            Value::Ref(target) => link(target),
            Value::Struct(record) => self.structure(record),
            Value::List(list) => self.list(list.len(), list.iter(), Self::value),
            Value::Map(map) => self.list(map.len(), map.iter(), Self::map_entry),
            scalar => Ok(self.scalar(&scalar)),
        }
    }

    fn scalar(&self, value: &Value<'_>) -> Json {
        let (kind, mut text) = plain(value);
        if let Some((end, _)) = text.char_indices().nth(self.max_characters) {
            text.replace_range(end.., "…");
        }
        let is_fallback = matches!(value, Value::Text(translation) if translation.is_fallback);
        json!({ "kind": kind, "text": text, "isFallback": is_fallback })
    }

    fn map_entry(&mut self, (key, value): (Value<'_>, Value<'_>)) -> Result<Json> {
        let key = self.value(key)?;
        let value = self.value(value)?;
        Ok(json!({ "kind": "struct", "fields": [["key", key], ["value", value]] }))
    }

    fn structure(&mut self, record: Record<'_>) -> Result<Json> {
        let mut fields = Vec::new();
        for entry in record.entries() {
            let (field, value) = entry?;
            fields.push(json!([field.name(), self.value(value)?]));
        }
        Ok(json!({ "kind": "struct", "fields": fields }))
    }

    fn list<T>(
        &mut self,
        count: usize,
        elements: impl Iterator<Item = Result<T>>,
        describe: impl Fn(&mut Self, T) -> Result<Json>,
    ) -> Result<Json> {
        let mut items = Vec::new();
        for element in elements.take(self.max_elements) {
            if self.elements_left == 0 {
                break;
            }
            self.elements_left -= 1;
            items.push(describe(self, element?)?);
        }
        Ok(json!({ "kind": "list", "count": count, "items": items }))
    }
}

/// What a link to a table's record needs.
pub(super) fn link(record: Record<'_>) -> Result<Json> {
    let table = record.table();
    let key = key_texts(record)?;
    let mut label = Json::Null;
    if let Some(path) = table.and_then(|table| table.label())
        && let Selection::One(value) = record.select(&path)?
    {
        label = Describer::brief().value(value)?;
    }
    let table_name = table.map(|table| table.name());
    Ok(json!({ "kind": "ref", "table": table_name, "key": key, "label": label }))
}

/// The values of a record's key, as text.
pub(crate) fn key_texts(record: Record<'_>) -> Result<Vec<String>> {
    let mut key = Vec::new();
    for part in record.key() {
        let (_, text) = plain(&part?);
        key.push(text);
    }
    Ok(key)
}

/// The kind and the text of a value that has no parts.
pub(super) fn plain(value: &Value<'_>) -> (&'static str, String) {
    match value {
        Value::Bool(truth) => ("bool", truth.to_string()),
        Value::Int(number) => ("number", number.to_string()),
        Value::F32(number) => ("number", float_text(number)),
        Value::F64(number) => ("number", float_text(number)),
        Value::String(text) => ("string", (*text).to_owned()),
        Value::Text(text) => ("text", text.text.to_owned()),
        Value::Enum(variant) => ("enum", variant.name.clone()),
        Value::Json(text) => ("json", (*text).to_owned()),
        _ => ("json", "(of a type from a later lorepack)".to_owned()),
    }
}

/// A float's shortest digits. Unlike `Display`, `Debug` writes an extreme one with an exponent.
fn float_text(number: impl std::fmt::Debug) -> String {
    format!("{number:?}").trim_end_matches(".0").to_owned()
}
