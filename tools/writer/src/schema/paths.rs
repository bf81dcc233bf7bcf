//! Resolves the dotted paths of `search` and of backrefs, such as `drops.item.name`.

use lorepack_format::MAX_DEPTH;
use lorepack_format::names::MAP_ENTRY;
use lorepack_suggest::suggest;

use super::{Field, Schema, Table, Type};

/// The field that one name in a path stands for.
pub(crate) struct PathStep {
    pub field: Field,
    /// The position of the field's node among the children of its parent node.
    pub position: usize,
}

/// Resolves each name in `path`, starting from `table` and going through lists, structs, unions,
/// maps and refs. The result has at least one step. An error is a message for the schema's author.
pub(crate) fn resolve_path(
    schema: &Schema,
    table: &Table,
    path: &str,
) -> Result<Vec<PathStep>, String> {
    if path.split('.').count() > MAX_DEPTH {
        return Err(format!("a path can have {MAX_DEPTH} steps at most"));
    }
    let mut steps: Vec<PathStep> = Vec::new();
    for name in path.split('.') {
        let scope = match steps.last() {
            None => Scope::new(&table.name, table.fields.clone()),
            Some(PathStep { field, .. }) => {
                let Some(scope) = Scope::inside(schema, field.ty.innermost()) else {
                    return Err(format!(
                        "`{}` has type {}, which has no field `{name}`",
                        field.name, field.ty
                    ));
                };
                scope
            }
        };
        steps.push(scope.find(name)?);
    }
    Ok(steps)
}

/// Splits a backref's path, such as `monster.drops.item`, into the table that it starts from and
/// the path within that table. Returns `None` if it does not start with a table's name and a dot.
pub(crate) fn split_backref<'a>(schema: &'a Schema, path: &'a str) -> Option<(&'a Table, &'a str)> {
    let (table_name, field_path) = path.split_once('.')?;
    Some((schema.find_table(table_name)?, field_path))
}

/// The fields that the next name in a path can stand for.
struct Scope {
    /// The name of the table or type that has the fields, for messages.
    owner: String,
    fields: Vec<Field>,
    /// The position of the first field's node. It is 1 in a union, whose tag comes first.
    first_position: usize,
}

impl Scope {
    fn new(owner: &str, fields: Vec<Field>) -> Self {
        Self {
            owner: owner.to_owned(),
            fields,
            first_position: 0,
        }
    }

    /// The scope after a field of type `ty`, or `None` if that type has no fields.
    fn inside(schema: &Schema, ty: &Type) -> Option<Self> {
        match ty {
            Type::Ref(name) => {
                let table = schema.find_table(name)?;
                Some(Self::new(name, table.fields.clone()))
            }
            Type::Map(key, value) => {
                let fields = map_entry_fields(key, value);
                Some(Self::new(&ty.to_string(), fields.into()))
            }
            Type::Named(name) => {
                if let Some(structure) = schema.find_struct(name) {
                    return Some(Self::new(name, structure.fields.clone()));
                }
                let (fields, _) = schema.find_union(name)?.merge_variants(schema);
                Some(Self {
                    owner: name.clone(),
                    fields,
                    first_position: 1,
                })
            }
            _ => None,
        }
    }

    fn find(&self, name: &str) -> Result<PathStep, String> {
        let Some(index) = self.fields.iter().position(|field| field.name == name) else {
            return Err(no_field_message(&self.owner, &self.fields, name));
        };
        let field = &self.fields[index];

        // The variants of a union can give one name different types. Such a path is ambiguous.
        let later_fields = &self.fields[index + 1..];
        if let Some(other) = later_fields.iter().find(|other| other.name == name)
            && other.ty != field.ty
        {
            return Err(format!(
                "in `{}`, `{name}` has the types {} and {}, expected one",
                self.owner, field.ty, other.ty
            ));
        }
        Ok(PathStep {
            field: field.clone(),
            position: self.first_position + index,
        })
    }
}

/// A map is stored as a list of structs that have these two fields.
pub(crate) fn map_entry_fields(key: &Type, value: &Type) -> [Field; 2] {
    [
        Field::new(MAP_ENTRY[0], key.clone()),
        Field::new(MAP_ENTRY[1], value.clone()),
    ]
}

pub(super) fn no_field_message(owner: &str, fields: &[Field], name: &str) -> String {
    let suggestion = suggest(name, fields.iter().map(|field| field.name.as_str()));
    format!("`{owner}` has no field `{name}`; {suggestion}")
}
