//! Values as the page shows them. Numbers are sent as text, which JavaScript cannot round.

use lorepack::{Record, Result, Selection, Value};
use serde_json::{Value as Json, json};

/// Describes values, within limits that keep a page quick.
pub(super) struct Describer {
    most_elements: usize,
    most_characters: usize,
    /// Lists within lists multiply, so they also share this.
    elements_left: usize,
}

impl Describer {
    /// For a cell of a table.
    pub fn brief() -> Self {
        Self {
            most_elements: 3,
            most_characters: 160,
            elements_left: 12,
        }
    }

    /// For a field of a record.
    pub fn full(most_elements: usize) -> Self {
        Self {
            most_elements,
            most_characters: usize::MAX,
            elements_left: 10 * most_elements,
        }
    }

    pub fn value(&mut self, value: Value<'_>) -> Result<Json> {
        Ok(match value {
            Value::Null => Json::Null,
            Value::Ref(target) => link(target)?,
            Value::Struct(record) => json!({ "kind": "struct", "fields": self.fields(record)? }),
            Value::List(list) => self.list(list.len(), list.iter(), Self::value)?,
            Value::Map(map) => self.list(map.len(), map.iter(), |this, (key, value)| {
                Ok(json!({ "kind": "struct", "fields": [["key", this.value(key)?], ["value", this.value(value)?]] }))
            })?,
            value => {
                let (kind, mut text) = plain(&value);
                if let Some((end, _)) = text.char_indices().nth(self.most_characters) {
                    text.replace_range(end.., "…");
                }
                json!({ "kind": kind, "text": text, "isFallback": matches!(value, Value::Text(it) if it.is_fallback) })
            }
        })
    }

    fn fields(&mut self, record: Record<'_>) -> Result<Json> {
        record
            .entries()
            .map(|entry| entry.and_then(|(field, it)| Ok(json!([field.name(), self.value(it)?]))))
            .collect()
    }

    fn list<T>(
        &mut self,
        count: usize,
        elements: impl Iterator<Item = Result<T>>,
        describe: impl Fn(&mut Self, T) -> Result<Json>,
    ) -> Result<Json> {
        let mut items = Vec::new();
        for element in elements.take(self.most_elements) {
            let Some(left) = self.elements_left.checked_sub(1) else {
                break;
            };
            self.elements_left = left;
            items.push(describe(self, element?)?);
        }
        Ok(json!({ "kind": "list", "count": count, "items": items }))
    }
}

/// What a link to a table's record needs.
pub(super) fn link(record: Record<'_>) -> Result<Json> {
    let (table, key) = (
        record.table(),
        record
            .key()
            .map(|part| Ok(plain(&part?).1))
            .collect::<Result<Vec<_>>>()?,
    );
    let label = match table
        .and_then(|table| table.label())
        .map(|path| record.select(&path))
        .transpose()?
    {
        Some(Selection::One(value)) => Describer::brief().value(value)?,
        _ => Json::Null,
    };
    Ok(
        json!({ "kind": "ref", "table": table.map(|table| table.name()), "key": key, "label": label }),
    )
}

/// The kind and the text of a value that has no parts.
pub(super) fn plain(value: &Value<'_>) -> (&'static str, String) {
    match value {
        Value::Bool(truth) => ("bool", truth.to_string()),
        Value::Int(number) => ("number", number.to_string()),
        Value::F32(number) => (
            "number",
            format!("{number:?}").trim_end_matches(".0").to_owned(),
        ),
        Value::F64(number) => (
            "number",
            format!("{number:?}").trim_end_matches(".0").to_owned(),
        ),
        Value::String(text) => ("string", (*text).to_owned()),
        Value::Text(text) => ("text", text.text.to_owned()),
        Value::Enum(variant) => ("enum", variant.name.clone()),
        Value::Json(text) => ("json", (*text).to_owned()),
        _ => ("json", "(of a type from a later lorepack)".to_owned()),
    }
}
