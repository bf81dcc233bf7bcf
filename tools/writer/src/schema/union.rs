use std::collections::HashMap;

use lorepack_format::{EnumValue, Variant};

use super::{Enum, Field, Schema};

/// A type whose values are one of several structs, told apart by a tag.
#[derive(Clone, Debug)]
pub struct Union {
    /// The type's name.
    pub name: String,
    /// The name of the field that says which variant a value is.
    pub tag: String,
    /// Each variant's name, and the name of its struct.
    pub variants: Vec<(String, String)>,
}

impl Union {
    /// The type of its tag: the variants' names, numbered by position.
    pub fn tags(&self) -> Enum {
        let mut values = Vec::new();
        for (position, (name, _)) in self.variants.iter().enumerate() {
            values.push(EnumValue {
                name: name.clone(),
                number: position as i64,
            });
        }
        Enum {
            name: format!("{}.{}", self.name, self.tag),
            values,
        }
    }

    /// Merges the fields of all variants into one list, and returns it with the positions of each
    /// variant's fields. Positions count from 1, because the tag comes first.
    ///
    /// Variants share a field whose name and type agree, so that one index serves them all. A
    /// shared field is indexed if any variant asks for that.
    pub(crate) fn merge_variants(&self, schema: &Schema) -> (Vec<Field>, Vec<Variant>) {
        let mut merged: Vec<Field> = Vec::new();
        let mut index_by_name_and_type = HashMap::new();
        let mut variants = Vec::new();
        for (_, struct_name) in &self.variants {
            // Paths are resolved while the schema is checked, when the struct may not exist.
            let fields = match schema.find_struct(struct_name) {
                Some(structure) => structure.fields.as_slice(),
                None => &[],
            };
            let mut positions = Vec::new();
            for field in fields {
                let name_and_type = (&field.name, field.ty.to_string());
                let index = *index_by_name_and_type
                    .entry(name_and_type)
                    .or_insert(merged.len());
                if index == merged.len() {
                    merged.push(field.clone());
                }
                merged[index].indexed |= field.indexed;
                positions.push((index + 1) as u16);
            }
            variants.push(Variant {
                structure: struct_name.clone(),
                fields: positions,
            });
        }
        (merged, variants)
    }
}
