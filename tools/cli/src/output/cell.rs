//! One value in a table or in CSV.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use lorepack::{Formatted, Selection, Value};

use super::json::to_json;
use super::printable;
use crate::failure::Failure;

const HIGHLIGHT: Style = AnsiColor::Yellow.on_default().bold();

#[derive(Clone)]
pub enum Cell {
    Null,
    Number(String),
    Text(String),
    /// A text in pieces, each with whether it is highlighted.
    Highlighted(Vec<(String, bool)>),
}

/// A piece of a cell that has one style, and is safe to show in a terminal.
pub(super) struct Span<'a> {
    pub text: Cow<'a, str>,
    pub style: Style,
}

impl<'a> Span<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>, style: Style) -> Self {
        Self {
            text: text.into(),
            style,
        }
    }
}

impl Cell {
    pub fn number(number: impl ToString) -> Self {
        Self::Number(number.to_string())
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn text_or_null(text: Option<&str>) -> Self {
        text.map_or(Self::Null, Self::text)
    }

    /// Shows scalars as they are, and lists and structs as JSON.
    pub fn from_selection(value: &Selection<'_>) -> Result<Self, Failure> {
        Self::from_formatted(Formatted {
            value,
            arguments: None,
        })
    }

    /// Likewise, with each text formatted if there are arguments.
    pub fn from_formatted(selection: Formatted<'_, Selection<'_>>) -> Result<Self, Failure> {
        match (selection.value, selection.arguments) {
            (Selection::One(Value::Text(text)), Some(arguments)) => {
                Ok(Self::Text(text.format(arguments)?))
            }
            (
                Selection::One(Value::Struct(_) | Value::List(_) | Value::Map(_))
                | Selection::Many(_),
                _,
            ) => Ok(Self::Text(to_json(&selection)?)),
            (Selection::One(value), _) => Self::from_value(value),
        }
    }

    fn from_value(value: &Value<'_>) -> Result<Self, Failure> {
        Ok(match value {
            Value::Null | Value::Unknown => Self::Null,
            Value::Int(_) | Value::F32(_) | Value::F64(_) => Self::Number(to_json(value)?),
            Value::String(string) => Self::text(*string),
            Value::Text(text) => Self::text(text.text),
            Value::Enum(variant) => Self::text(&variant.name),
            // A ref is shown as its target's key.
            Value::Ref(target) => match target.key().next() {
                Some(key) => Self::from_value(&key?)?,
                None => Self::Null,
            },
            _ => Self::Text(to_json(value)?),
        })
    }

    /// The same cell, aligned as text even if it is a number.
    pub fn into_text(self) -> Self {
        match self {
            Self::Number(number) => Self::Text(number),
            other => other,
        }
    }

    /// What a table shows. Without colour, highlights go between brackets.
    pub(super) fn spans(&self, has_colour: bool) -> Vec<Span<'_>> {
        let plain = Style::new();
        match self {
            Self::Null => vec![Span::new("null", plain.dimmed())],
            Self::Number(text) | Self::Text(text) => vec![Span::new(printable(text), plain)],
            Self::Highlighted(pieces) => {
                let mut spans = Vec::new();
                for (piece, is_highlighted) in pieces {
                    let text = printable(piece);
                    if !is_highlighted {
                        spans.push(Span::new(text, plain));
                    } else if has_colour {
                        spans.push(Span::new(text, HIGHLIGHT));
                    } else {
                        spans.push(Span::new(format!("[{text}]"), plain));
                    }
                }
                spans
            }
        }
    }

    pub(super) fn to_csv_field(&self, is_for_terminal: bool) -> String {
        let mut text = match self {
            Self::Null => return String::new(),
            Self::Number(number) => return number.clone(),
            Self::Text(text) => text.clone(),
            Self::Highlighted(pieces) => pieces.iter().map(|(piece, _)| piece.as_str()).collect(),
        };
        if is_for_terminal {
            text = printable(&text).into_owned();
        }
        // A leading apostrophe is a spreadsheet's own mark for plain text.
        if looks_like_formula(&text) {
            text.insert(0, '\'');
        }
        text
    }
}

/// Whether a spreadsheet might run `text` as a formula.
fn looks_like_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}
