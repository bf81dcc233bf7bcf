//! What generated code expects of a pack, as a text that the reader checks. It is the same in every language.

use lorepack::typed::support::{CONTRACT_HEADING, contract_word as word};

use crate::Model;
use crate::model::{Field, Type};

/// It starts and ends with a line break, and needs no escapes in a string literal.
///
/// With `has_bigints`, the language reads a 64-bit integer as another type than a narrower one.
pub(crate) fn contract(model: &Model, has_bigints: bool) -> String {
    let of = |ty: &Type| spelt(ty, has_bigints);
    let fields = |fields: &[Field]| {
        Vec::from_iter(
            fields
                .iter()
                .map(|it| format!("{} {}", word(&it.name), of(&it.ty))),
        )
    };
    let mut text = format!("\n{CONTRACT_HEADING}\n");
    let mut declare = |heading: String, lines: Vec<String>| {
        text.extend(
            [heading + "\n"]
                .into_iter()
                .chain(lines.iter().map(|line| format!("  {line}\n"))),
        );
    };
    for (name, table) in &model.tables {
        let key = Vec::from_iter(table.key.iter().map(|field| word(&field.name)));
        declare(
            format!("table {} {}", word(name), key.join(" ")),
            fields(&table.fields),
        );
    }
    for (name, members) in &model.structs {
        declare(format!("struct {}", word(name)), fields(members));
    }
    for (name, values) in &model.enums {
        declare(
            format!("enum {}", word(name)),
            values.iter().map(|value| word(&value.name)).collect(),
        );
    }
    for (name, union) in &model.unions {
        let variants = union
            .variants
            .iter()
            .map(|(name, held)| format!("{} {}", word(name), word(held)));
        declare(
            format!("union {} {}", word(name), word(&union.tag.name)),
            variants.collect(),
        );
    }
    text
}

fn spelt(ty: &Type, has_bigints: bool) -> String {
    let of = |ty| spelt(ty, has_bigints);
    match ty {
        Type::Bool => "bool".to_owned(),
        Type::Int(int) if has_bigints && int.bits() == 64 => format!("{int}!"),
        Type::Int(int) => int.to_string(),
        Type::F32 => "f32".to_owned(),
        Type::F64 => "f64".to_owned(),
        Type::String => "string".to_owned(),
        Type::Text => "text".to_owned(),
        Type::Json => "json".to_owned(),
        Type::Enum(name) => format!("enum {}", word(name)),
        Type::Struct(name) => format!("struct {}", word(name)),
        Type::Union(name) => format!("union {}", word(name)),
        Type::Ref(name) => format!("ref {}", word(name)),
        Type::List(element) => format!("list {}", of(element)),
        Type::Map(entry) => format!("map {} {}", of(&entry[0]), of(&entry[1])),
        Type::Optional(inner) => format!("optional {}", of(inner)),
    }
}
