use std::collections::HashMap;

use lorepack_format::{EnumValue, Variant};

use super::{Enum, Field, Schema};

/// A choice of structs, as a type.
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
        let values = self
            .variants
            .iter()
            .zip(0..)
            .map(|((name, _), number)| EnumValue {
                name: name.clone(),
                number,
            });
        Enum {
            name: format!("{}.{}", self.name, self.tag),
            values: values.collect(),
        }
    }

    /// The fields that follow its tag, and those that each variant has. Variants share a field whose name and type
    /// agree, so that one index serves them all.
    pub(crate) fn merge(&self, schema: &Schema) -> (Vec<Field>, Vec<Variant>) {
        let (mut merged, mut positions) = (Vec::<Field>::new(), HashMap::new());
        let mut place = |field: &Field| {
            let position = *positions
                .entry((field.name.clone(), field.ty.to_string()))
                .or_insert_with(|| {
                    merged.push(field.clone());
                    merged.len()
                });
            merged[position - 1].indexed |= field.indexed;
            position as u16
        };
        let variants = self.variants.iter().map(|(_, structure)| Variant {
            structure: structure.clone(),
            fields: schema
                .find_struct(structure)
                .iter()
                .flat_map(|it| &it.fields)
                .map(&mut place)
                .collect(),
        });
        let variants = variants.collect();
        (merged, variants)
    }
}
