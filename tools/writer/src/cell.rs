//! Values once they are checked against their types, in one form however they were given.

use lorepack_format::{Kind, NodeDef, Variant, ordinal};
use lorepack_suggest::suggest;
use serde_json::value::RawValue;

use crate::layout::{TableLayout, written_kind};
use crate::{Schema, Value};

/// A checked value. Cells of one type sort as their values do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cell {
    Null,
    /// A number, bool or enum. A ref holds its target's key until it is linked, and then its row.
    Ordinal(u64),
    String(Box<str>),
    /// By language, empty where that language has none.
    Text(Box<[Box<str>]>),
    /// A list's elements, or a struct's fields.
    Parts(Box<[Cell]>),
}

impl Cell {
    pub fn parts(&self) -> &[Self] {
        if let Self::Parts(parts) = self {
            parts
        } else {
            &[]
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Self] {
        if let Self::Parts(parts) = self {
            parts
        } else {
            &mut []
        }
    }

    /// A field of a struct, which is null if the struct is.
    pub fn field(&self, position: usize) -> &Self {
        self.parts().get(position).unwrap_or(&Self::Null)
    }

    pub fn ordinal(&self) -> Option<u64> {
        if let Self::Ordinal(ordinal) = self {
            Some(*ordinal)
        } else {
            None
        }
    }

    /// One field of a key, as it was written.
    pub fn to_key_value(&self, kind: &Kind) -> Value {
        match (self, kind) {
            (Self::Ordinal(ordinal), Kind::Int(int)) => {
                Value::Int(i128::from(*ordinal) - int.bias())
            }
            (Self::Ordinal(number), Kind::Enum { values }) => {
                let found = values.binary_search_by_key(&ordinal::to_i64(*number), |it| it.number);
                found
                    .ok()
                    .map(|position| values[position].name.as_str())
                    .into()
            }
            (Self::String(string), _) => Value::from(&**string),
            _ => Value::Null,
        }
    }
}

/// A value that does not fit its type.
pub(crate) struct Mismatch {
    /// The way to it from the record, such as `.drops[2].item`.
    pub path: String,
    pub found: String,
    pub expected: String,
}

impl Mismatch {
    fn new(found: impl ToString, expected: impl Into<String>) -> Self {
        Self {
            path: String::new(),
            found: found.to_string(),
            expected: expected.into(),
        }
    }

    fn within(self, step: std::fmt::Arguments<'_>) -> Self {
        Self {
            path: format!("{step}{}", self.path),
            ..self
        }
    }
}

/// Turns values into cells.
pub(crate) struct Checker<'a> {
    pub schema: &'a Schema,
    pub tables: &'a [TableLayout],
    /// The default language's fallback chain. Every other chain ends with it.
    pub last_resort: &'a [usize],
}

impl Checker<'_> {
    pub fn check(&self, node: &NodeDef, value: Value) -> Result<Cell, Mismatch> {
        let kind = written_kind(self.tables, &node.kind);
        match (kind, value) {
            (_, Value::Null) if node.optional => Ok(Cell::Null),
            (Kind::String, Value::String(string)) => Ok(Cell::String(string.into())),
            (Kind::Text { .. }, Value::Text(translations)) => self.text(node, translations),
            (Kind::Text { .. }, Value::String(text)) => {
                self.text(node, vec![(self.schema.default_language.clone(), text)])
            }
            (Kind::List { .. }, Value::Null) => Ok(Cell::Parts(Box::default())),
            (Kind::Json, Value::String(text)) => json(&text),
            (Kind::List { is_map: false, .. }, Value::List(elements)) => {
                self.elements(node, elements).map(Cell::Parts)
            }
            (Kind::List { is_map: true, .. }, Value::List(entries)) => self.map(node, entries),
            (Kind::Struct, given @ (Value::Record(_) | Value::List(_))) => {
                self.structure(node, given)
            }
            (Kind::Union { variants }, given @ (Value::Record(_) | Value::List(_))) => {
                self.union(node, variants, given)
            }
            (_, value) => {
                let ordinal = to_ordinal(kind, &value);
                ordinal
                    .map(Cell::Ordinal)
                    .ok_or_else(|| Mismatch::new(&value, expectation(kind, &value)))
            }
        }
    }

    fn elements(&self, list: &NodeDef, elements: Vec<Value>) -> Result<Box<[Cell]>, Mismatch> {
        let check = |(index, element)| {
            self.check(&list.children[0], element)
                .map_err(|it| it.within(format_args!("[{index}]")))
        };
        elements.into_iter().enumerate().map(check).collect()
    }

    fn map(&self, node: &NodeDef, entries: Vec<Value>) -> Result<Cell, Mismatch> {
        let mut entries = self.elements(node, entries)?;
        entries.sort_unstable_by(|a, b| a.field(0).cmp(b.field(0)));
        if let Some(pair) = entries
            .windows(2)
            .find(|pair| pair[0].field(0) == pair[1].field(0))
        {
            let key = pair[0].field(0).to_key_value(written_kind(
                self.tables,
                &node.children[0].children[0].kind,
            ));
            return Err(Mismatch::new(
                format!("the key {key} twice"),
                "each key once",
            ));
        }
        Ok(Cell::Parts(entries))
    }

    fn structure(&self, node: &NodeDef, given: Value) -> Result<Cell, Mismatch> {
        let fields = node.children.iter().filter(|field| !is_backref(field));
        let mut values = in_field_order(&node.type_name, fields, given)?.into_iter();
        // Collecting results would grow the vector and shrink it again, for every record.
        let mut parts = Vec::with_capacity(node.children.len());
        for field in &node.children {
            parts.push(
                self.field(
                    field,
                    if is_backref(field) {
                        None
                    } else {
                        values.next()
                    }
                    .into(),
                )?,
            );
        }
        Ok(Cell::Parts(parts.into()))
    }

    fn union(&self, node: &NodeDef, variants: &[Variant], given: Value) -> Result<Cell, Mismatch> {
        let tag = &node.children[0];
        let written = match &given {
            Value::Record(named) => named
                .iter()
                .find(|(name, _)| *name == tag.name)
                .map(|(_, value)| value),
            Value::List(values) => values.first(),
            _ => None,
        };
        let number = self
            .field(tag, written.cloned().into())?
            .ordinal()
            .expect("a tag is never null");
        let Variant { structure, fields } = &variants[ordinal::to_i64(number) as usize];
        let positions = [0]
            .into_iter()
            .chain(fields.iter().map(|&position| usize::from(position)));
        let values = in_field_order(
            structure,
            positions.clone().map(|position| &node.children[position]),
            given,
        )?;
        let mut parts = vec![Cell::Null; node.children.len()];
        for (position, value) in positions.zip(values) {
            parts[position] = self.field(&node.children[position], value)?;
        }
        Ok(Cell::Parts(parts.into()))
    }

    fn field(&self, field: &NodeDef, value: Value) -> Result<Cell, Mismatch> {
        self.check(field, value)
            .map_err(|it| it.within(format_args!(".{}", field.name)))
    }

    fn text(&self, node: &NodeDef, translations: Vec<(String, String)>) -> Result<Cell, Mismatch> {
        let languages = &self.schema.languages;
        let mut texts: Box<[Box<str>]> = vec![Box::default(); languages.len()].into();
        for (tag, text) in translations {
            let Some(language) = self.schema.language_position(&tag) else {
                let advice = suggest(&tag, languages.iter().map(|language| language.tag.as_str()));
                return Err(Mismatch::new(
                    format!("`{tag}`"),
                    format!("one of the pack's languages; {advice}"),
                ));
            };
            if !std::mem::replace(&mut texts[language], text.into()).is_empty() {
                return Err(Mismatch::new(format!("two texts in `{tag}`"), "one"));
            }
        }
        if !node.optional
            && self
                .last_resort
                .iter()
                .all(|&language| texts[language].is_empty())
        {
            return Err(Mismatch::new(
                "none",
                format!("a text in `{}`", self.schema.default_language),
            ));
        }
        Ok(Cell::Text(texts))
    }
}

fn json(text: &str) -> Result<Cell, Mismatch> {
    let json: &RawValue =
        serde_json::from_str(text).map_err(|error| Mismatch::new(error, "JSON"))?;
    // Valid JSON has these only between its tokens. Without them, a record always prints on one line.
    Ok(Cell::String(
        json.get().replace(['\n', '\r', '\t'], "").into(),
    ))
}

fn is_backref(field: &NodeDef) -> bool {
    matches!(
        field.kind,
        Kind::List {
            backref: Some(_),
            ..
        }
    )
}

/// A value for each of the `fields` of `owner`, from a record or a list.
fn in_field_order<'a>(
    owner: &str,
    fields: impl Iterator<Item = &'a NodeDef> + Clone,
    given: Value,
) -> Result<Vec<Value>, Mismatch> {
    let (names, count) = (
        fields.clone().map(|field| field.name.as_str()),
        fields.count(),
    );
    let named = match given {
        Value::List(values) if values.len() == count => return Ok(values),
        Value::Record(named) => named,
        other => {
            return Err(Mismatch::new(
                other,
                format!("a record, or a list of its {count} fields"),
            ));
        }
    };
    let mut values = vec![None; count];
    for (name, value) in named {
        let Some(position) = names.clone().position(|field| field == name) else {
            return Err(Mismatch::new(
                format!("`{name}`"),
                format!("a field of {owner}; {}", suggest(&name, names)),
            ));
        };
        if values[position].replace(value).is_some() {
            return Err(Mismatch::new(format!("`{name}` twice"), "each field once"));
        }
    }
    Ok(values.into_iter().map(Value::from).collect())
}

fn to_ordinal(kind: &Kind, value: &Value) -> Option<u64> {
    let single = |number: f32| number.is_finite().then(|| ordinal::from_f32(number));
    let double = |number: f64| number.is_finite().then(|| ordinal::from_f64(number));
    match (kind, value) {
        (Kind::Bool, Value::Bool(value)) => Some(u64::from(*value)),
        (Kind::Int(int), Value::Int(value)) => int
            .range()
            .contains(value)
            .then(|| (value + int.bias()) as u64),
        (Kind::F32, Value::Int(value)) => single(*value as f32),
        (Kind::F32, Value::Float(value)) => single(*value as f32),
        (Kind::F64, Value::Int(value)) => double(*value as f64),
        (Kind::F64, Value::Float(value)) => double(*value),
        (Kind::Enum { values }, Value::String(name)) => values
            .iter()
            .find(|it| it.name == *name)
            .map(|variant| ordinal::from_i64(variant.number)),
        (Kind::Enum { values }, Value::Int(number)) => {
            let found = values.binary_search_by_key(number, |it| it.number.into());
            found
                .ok()
                .map(|position| ordinal::from_i64(values[position].number))
        }
        _ => None,
    }
}

fn expectation(kind: &Kind, found: &Value) -> String {
    match kind {
        Kind::Bool => "true or false".to_owned(),
        Kind::Int(int) => format!(
            "an integer from {} to {}",
            int.range().start(),
            int.range().end()
        ),
        Kind::F32 | Kind::F64 => "a finite number".to_owned(),
        Kind::String => "a string".to_owned(),
        Kind::Text { .. } => "a text".to_owned(),
        Kind::Enum { values } => {
            let typed = if let Value::String(typed) = found {
                typed
            } else {
                ""
            };
            format!(
                "a value of the enum; {}",
                suggest(typed, values.iter().map(|it| it.name.as_str()))
            )
        }
        Kind::List { .. } => "a list".to_owned(),
        Kind::Json => "JSON text".to_owned(),
        _ => "a record, or a list of its fields".to_owned(),
    }
}
