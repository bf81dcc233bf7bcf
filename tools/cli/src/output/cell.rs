//! One value in a table or in CSV.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use lorepack::{Selection, Value};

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

impl Cell {
    pub fn number(number: impl ToString) -> Self {
        Self::Number(number.to_string())
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// Scalars as they are, and lists and structs as JSON.
    pub fn of(selection: &Selection<'_>) -> Result<Self, Failure> {
        let Selection::One(value) = selection else {
            return to_json(selection).map(Self::Text);
        };
        Ok(match value {
            Value::Null | Value::Unknown => Self::Null,
            Value::Int(_) | Value::F32(_) | Value::F64(_) => Self::Number(to_json(value)?),
            Value::String(text) | Value::Text(lorepack::Text { text, .. }) => Self::text(*text),
            Value::Enum(variant) => Self::text(&variant.name),
            Value::Ref(target) => Self::of(&Selection::One(
                target.key().next().transpose()?.unwrap_or(Value::Null),
            ))?,
            _ => Self::Text(to_json(value)?),
        })
    }

    /// The same cell, aligned as text.
    pub fn into_text(self) -> Self {
        if let Self::Number(number) = self {
            Self::Text(number)
        } else {
            self
        }
    }

    /// What a table shows. Without colour, highlights go between brackets.
    pub(super) fn spans(&self, has_colour: bool) -> Vec<(Cow<'_, str>, Style)> {
        match self {
            Self::Null => vec![("null".into(), Style::new().dimmed())],
            Self::Number(text) | Self::Text(text) => vec![(printable(text), Style::new())],
            Self::Highlighted(pieces) => (pieces.iter())
                .map(|(piece, is_highlighted)| match is_highlighted {
                    true if has_colour => (printable(piece), HIGHLIGHT),
                    true => (format!("[{}]", printable(piece)).into(), Style::new()),
                    false => (printable(piece), Style::new()),
                })
                .collect(),
        }
    }

    pub(super) fn for_csv(&self, is_for_terminal: bool) -> String {
        let text = match self {
            Self::Null => return String::new(),
            Self::Number(number) => return number.clone(),
            Self::Text(text) => text.clone(),
            Self::Highlighted(pieces) => pieces.iter().map(|(piece, _)| piece.as_str()).collect(),
        };
        let text = if is_for_terminal {
            printable(&text).into_owned()
        } else {
            text
        };
        // A spreadsheet would run these as formulas. The apostrophe is its own mark for plain text.
        let is_formula =
            text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{text}") } else { text }
    }
}
