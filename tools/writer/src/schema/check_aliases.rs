//! Checks that each alias field stands for a text beside it.

use super::paths::no_field_message;
use super::{Alias, Field, Schema, SchemaProblem, Struct, Subject, Type, Union};

pub(super) fn alias_problems(schema: &Schema) -> Vec<SchemaProblem> {
    let mut problems = Vec::new();
    for structure in &schema.structs {
        for (field, message) in wrong_aliases(&structure.name, &structure.fields) {
            let subject = Subject::struct_field(&structure.name, field);
            problems.push(SchemaProblem::new(&subject, message));
        }
    }
    for table in &schema.tables {
        for (field, message) in wrong_aliases(&table.name, &table.fields) {
            let subject = Subject::table_field(table, field);
            problems.push(SchemaProblem::new(&subject, message));
        }
    }
    // Variants would seem to disagree wherever one of them has a mistake of its own.
    if !problems.is_empty() {
        return problems;
    }
    for union in &schema.unions {
        if let Err(message) = validate_union(schema, union) {
            let subject = Subject::Union(union.name.clone());
            problems.push(SchemaProblem::new(&subject, message));
        }
    }
    problems
}

/// The faulty alias fields among the `fields` of the table or struct `owner`, each with a message.
fn wrong_aliases<'f>(owner: &str, fields: &'f [Field]) -> Vec<(&'f Field, String)> {
    let mut wrong = Vec::new();
    for (position, field) in fields.iter().enumerate() {
        if let Some(alias) = &field.alias
            && let Err(message) = validate_alias(owner, fields, position, alias)
        {
            wrong.push((field, message));
        }
    }
    wrong
}

/// Checks the field at `position`, which has the setting `alias`.
fn validate_alias(
    owner: &str,
    fields: &[Field],
    position: usize,
    alias: &Alias,
) -> Result<(), String> {
    let ty = &fields[position].ty;
    if !ty.is_optional() || *ty.required() != Type::Text {
        return Err(format!(
            "found the type {ty}, expected text?, which holds any number of aliases or readings"
        ));
    }

    let name = &alias.text;
    let Some(text) = find_field(fields, name) else {
        return Err(no_field_message(owner, fields, name));
    };
    if text.alias.is_some() {
        return Err(format!(
            "`{name}` holds aliases itself, expected the text that they stand for"
        ));
    }
    if *text.ty.required() != Type::Text {
        return Err(format!(
            "`{name}` has type {}, expected text or text?",
            text.ty
        ));
    }
    if alias.is_reading
        && let Some(first) = find_reading(&fields[..position], name)
    {
        return Err(format!(
            "`{name}` already sorts by the reading `{}`; use `alias_of` for this field",
            first.name
        ));
    }
    Ok(())
}

/// Variants share the fields whose names and types agree. A shared field is stored once, so it can
/// stand for one text only, and a shared text can sort by one field only.
fn validate_union(schema: &Schema, union: &Union) -> Result<(), String> {
    let mut variants = Vec::new();
    for (_, struct_name) in &union.variants {
        variants.extend(schema.find_struct(struct_name));
    }
    for variant in &variants {
        for field in &variant.fields {
            let Some(alias) = &field.alias else {
                continue;
            };
            for other in &variants {
                validate_shared_alias(variant, field, alias, other)?;
            }
        }
    }
    Ok(())
}

/// Checks that the variant `other` agrees with `variant` about the alias field `field`.
fn validate_shared_alias(
    variant: &Struct,
    field: &Field,
    alias: &Alias,
    other: &Struct,
) -> Result<(), String> {
    let both = format!("`{}` and `{}`", variant.name, other.name);
    let text_type = find_field(&variant.fields, &alias.text).map(|text| &text.ty);
    let other_text_type = find_field(&other.fields, &alias.text).map(|text| &text.ty);
    let shares_text = text_type == other_text_type;

    if let Some(same_name) = find_field(&other.fields, &field.name)
        && (same_name.alias != field.alias || !shares_text)
    {
        return Err(format!(
            "{both} both have `{}`, so it needs the same `alias_of` or `reading_of` in both, and \
             `{}` needs the same type",
            field.name, alias.text
        ));
    }
    if alias.is_reading
        && shares_text
        && let Some(reading) = find_reading(&other.fields, &alias.text)
        && reading.name != field.name
    {
        return Err(format!(
            "{both} share `{}`, but call its reading `{}` and `{}`; give the two one name",
            alias.text, field.name, reading.name
        ));
    }
    Ok(())
}

fn find_field<'f>(fields: &'f [Field], name: &str) -> Option<&'f Field> {
    fields.iter().find(|field| field.name == name)
}

fn find_reading<'f>(fields: &'f [Field], text: &str) -> Option<&'f Field> {
    fields.iter().find(|field| match &field.alias {
        Some(alias) => alias.is_reading && alias.text == text,
        None => false,
    })
}
