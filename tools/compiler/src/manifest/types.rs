//! `[enums]` and `[unions]`.

use lorepack_writer::{Enum, EnumValue, Type, Union};

use super::FieldSpec;
use super::settings::{Settings, string};
use crate::node::{Member, Node, Raw};
use crate::report::Report;

pub(super) fn read_enum(Member { name, value, .. }: &Member, report: &mut Report) -> Enum {
    let mut values = Vec::new();
    let mut add = |node: &Node, variant: Option<(&str, i64)>, expected: &str| match variant {
        Some((name, number)) => values.push(EnumValue {
            name: name.to_owned(),
            number,
        }),
        None => report.error(
            node.place,
            format!("{name}: found {node}, expected {expected}"),
        ),
    };
    match &value.raw {
        Raw::Array(names) => names
            .iter()
            .zip(0..)
            .for_each(|(it, at)| add(it, string(it).zip(Some(at)), "a name")),
        Raw::Object(members) => {
            for Member { name, value, .. } in members {
                add(
                    value,
                    Some(&**name).zip(value.text().and_then(|number| number.parse().ok())),
                    "an integer",
                );
            }
        }
        _ => add(value, None, "a list of names, or a table of name = number"),
    }
    Enum {
        name: name.to_string(),
        values,
    }
}

/// A union, and its tag as a field.
pub(super) fn read_union(
    Member { name, value, .. }: &Member,
    report: &mut Report,
) -> (Union, FieldSpec) {
    Settings::read(value, name, report, |settings| {
        settings.require("tag");
        let tag = settings.string("tag").unwrap_or_else(|| "tag".to_owned());
        let mut variants = Vec::new();
        for Member { name, value, .. } in settings.members("variants") {
            match string(value) {
                Some(structure) => variants.push((name.to_string(), structure.to_owned())),
                None => settings.error(
                    value.place,
                    format!("found {value} for `{name}`, expected a struct's name"),
                ),
            }
        }
        let union = Union {
            name: name.to_string(),
            tag,
            variants,
        };
        let tag = FieldSpec::plain(&union.tag, settings.place, Type::Named(union.tags().name));
        (
            union,
            FieldSpec {
                from: settings.string("from").map(|path| vec![path]),
                ..tag
            },
        )
    })
}
