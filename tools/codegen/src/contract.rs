//! What generated code expects of a pack, as a text that the reader checks. It is the same in every
//! language.

use lorepack::typed::support::{CONTRACT_HEADING, contract_word as word};

use crate::Model;
use crate::model::{Field, Type};

/// The contract's text. It starts and ends with a line break, and needs no escapes in a string
/// literal.
///
/// `has_bigints` says that the language reads a 64-bit integer as another type than a narrower one.
pub(crate) fn contract(model: &Model, has_bigints: bool) -> String {
    let mut text = format!("\n{CONTRACT_HEADING}\n");
    for (name, table) in &model.tables {
        let key: Vec<String> = table.key.iter().map(|field| word(&field.name)).collect();
        text += &format!("table {} {}\n", word(name), key.join(" "));
        text += &field_lines(&table.fields, has_bigints);
    }
    for (name, fields) in &model.structs {
        text += &format!("struct {}\n", word(name));
        text += &field_lines(fields, has_bigints);
    }
    for (name, values) in &model.enums {
        text += &format!("enum {}\n", word(name));
        for value in values {
            text += &format!("  {}\n", word(&value.name));
        }
    }
    for (name, union) in &model.unions {
        text += &format!("union {} {}\n", word(name), word(&union.tag.name));
        for variant in &union.variants {
            text += &format!("  {} {}\n", word(&variant.name), word(&variant.structure));
        }
    }
    text
}

fn field_lines(fields: &[Field], has_bigints: bool) -> String {
    let mut lines = String::new();
    for field in fields {
        let type_words = type_words(&field.ty, has_bigints);
        lines += &format!("  {} {type_words}\n", word(&field.name));
    }
    lines
}

fn type_words(ty: &Type, has_bigints: bool) -> String {
    let words_of = |ty| type_words(ty, has_bigints);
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
        Type::List(element) => format!("list {}", words_of(element)),
        Type::Map(entry) => format!("map {} {}", words_of(&entry[0]), words_of(&entry[1])),
        Type::Optional(inner) => format!("optional {}", words_of(inner)),
    }
}
