//! TOML, for the manifest and for sources.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::SyntaxError;
use crate::files::Place;
use crate::node::{Member, Node, Raw};

/// Parses `text`, whose first byte is at `start`. Members keep their written order.
pub(crate) fn parse(text: &str, start: Place) -> Result<Node, SyntaxError> {
    match DeTable::parse(text) {
        Ok(table) => Ok(Node { place: start, raw: convert_table(table.into_inner(), text, start) }),
        Err(error) => {
            let place = start.plus(error.span().map_or(0, |span| span.start));
            Err(SyntaxError(place, format!("not valid TOML: {}", error.message())))
        }
    }
}

fn convert_table(table: DeTable<'_>, text: &str, start: Place) -> Raw {
    let members = table.into_iter().map(|(name, value)| Member {
        name_place: start.plus(name.span().start),
        name: name.into_inner().into(),
        value: convert(value, text, start),
    });
    let mut members: Box<[Member]> = members.collect();
    members.sort_by_key(|member| member.name_place);
    Raw::Object(members)
}

fn convert(value: Spanned<DeValue<'_>>, text: &str, start: Place) -> Node {
    let (place, span) = (start.plus(value.span().start), value.span());
    let raw = match value.into_inner() {
        DeValue::Boolean(value) => Raw::bool(value),
        // A line break in a string must not depend on how the file was saved. One that is written as escapes does not.
        DeValue::String(string) if text[span].contains("\r\n") => Raw::String(string.replace("\r\n", "\n").into()),
        DeValue::String(string) => Raw::String(string.into()),
        DeValue::Datetime(moment) => Raw::String(moment.to_string().into()),
        DeValue::Float(number) => Raw::Number(number.as_str().into()),
        DeValue::Integer(number) => {
            let decimal = i128::from_str_radix(number.as_str(), number.radix());
            Raw::Number(decimal.map_or_else(|_| number.to_string(), |decimal| decimal.to_string()).into())
        }
        DeValue::Array(elements) => Raw::Array(elements.into_iter().map(|it| convert(it, text, start)).collect()),
        DeValue::Table(table) => convert_table(table, text, start),
    };
    Node { place, raw }
}
