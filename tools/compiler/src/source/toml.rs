//! TOML, in which the manifest is written.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::SyntaxError;
use crate::files::Place;
use crate::node::{Member, Node, Raw};

/// Parses `text`, whose first byte is at `start`. Members keep their written order.
pub(crate) fn parse(text: &str, start: Place) -> Result<Node, SyntaxError> {
    match DeTable::parse(text) {
        Ok(table) => Ok(Node { place: start, raw: convert_table(table.into_inner(), start) }),
        Err(error) => {
            let place = start.plus(error.span().map_or(0, |span| span.start));
            Err(SyntaxError(place, format!("not valid TOML: {}", error.message())))
        }
    }
}

fn convert_table(table: DeTable<'_>, start: Place) -> Raw {
    let members = table.into_iter().map(|(name, value)| Member {
        name_place: start.plus(name.span().start),
        name: name.into_inner().into(),
        value: convert(value, start),
    });
    let mut members: Box<[Member]> = members.collect();
    members.sort_by_key(|member| member.name_place);
    Raw::Object(members)
}

fn convert(value: Spanned<DeValue<'_>>, start: Place) -> Node {
    let place = start.plus(value.span().start);
    let raw = match value.into_inner() {
        DeValue::Boolean(value) => Raw::Bool(value),
        DeValue::String(text) => Raw::String(text.into()),
        DeValue::Datetime(moment) => Raw::String(moment.to_string().into()),
        DeValue::Float(number) => Raw::Number(number.as_str().into()),
        DeValue::Integer(number) => {
            let decimal = i128::from_str_radix(number.as_str(), number.radix());
            Raw::Number(decimal.map_or_else(|_| number.to_string(), |decimal| decimal.to_string()).into())
        }
        DeValue::Array(elements) => Raw::Array(elements.into_iter().map(|it| convert(it, start)).collect()),
        DeValue::Table(table) => convert_table(table, start),
    };
    Node { place, raw }
}
