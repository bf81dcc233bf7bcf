//! Follows the dotted paths of `search` and of backrefs.

use lorepack_format::MAX_DEPTH;
use lorepack_format::names::MAP_ENTRY;
use lorepack_suggest::suggest;

use super::{Field, Schema, Table, Type};

/// The fields that `path` names in turn, through lists, structs, unions, maps and refs.
pub(super) fn follow(schema: &Schema, table: &Table, path: &str) -> Result<Vec<Field>, String> {
    if path.split('.').count() > MAX_DEPTH {
        return Err(format!("a path can have {MAX_DEPTH} steps at most"));
    }
    let mut passed: Vec<Field> = Vec::new();
    for name in path.split('.') {
        let (owner, fields) = match passed.last() {
            None => (table.name.clone(), table.fields.clone()),
            Some(field) => fields_of(schema, field.ty.innermost()).ok_or_else(|| {
                format!(
                    "`{}` has type {}, which has no field `{name}`",
                    field.name, field.ty
                )
            })?,
        };
        match fields
            .iter()
            .filter(|field| field.name == name)
            .collect::<Vec<_>>()[..]
        {
            [] => return Err(no_field(&owner, &fields, name)),
            [first, second, ..] if first.ty != second.ty => {
                let (first, second) = (&first.ty, &second.ty);
                return Err(format!(
                    "in `{owner}`, `{name}` has the types {first} and {second}, expected one"
                ));
            }
            [field, ..] => passed.push(field.clone()),
        }
    }
    Ok(passed)
}

/// What has the fields that a path can name after a `ty`, and those fields.
fn fields_of(schema: &Schema, ty: &Type) -> Option<(String, Vec<Field>)> {
    match ty {
        Type::Ref(name) => Some((
            name.clone(),
            schema.tables[schema.table_position(name)?].fields.clone(),
        )),
        Type::Map(key, value) => Some((ty.to_string(), entry_fields(key, value).into())),
        Type::Named(name) => {
            let structure = schema.find_struct(name).map(|it| it.fields.clone());
            Some((
                name.clone(),
                structure.or_else(|| Some(schema.find_union(name)?.merge(schema).0))?,
            ))
        }
        _ => None,
    }
}

pub(crate) fn entry_fields(key: &Type, value: &Type) -> [Field; 2] {
    [
        Field::new(MAP_ENTRY[0], key.clone()),
        Field::new(MAP_ENTRY[1], value.clone()),
    ]
}

pub(super) fn no_field(owner: &str, fields: &[Field], name: &str) -> String {
    format!(
        "`{owner}` has no field `{name}`; {}",
        suggest(name, fields.iter().map(|field| field.name.as_str()))
    )
}
