//! A pack's types, as a generator for any language needs them. Names are as the manifest has them.

use std::collections::BTreeMap;

use lorepack::{EnumValue, FieldKind, IntType, Pack};

/// All that code is generated from. Nothing in it depends on records, languages or indexes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The pack's name.
    pub(crate) name: String,
    /// By name.
    pub(crate) tables: BTreeMap<String, Table>,
    /// The fields of each struct that a table uses.
    pub(crate) structs: BTreeMap<String, Vec<Field>>,
    /// The values of each enum that a table uses, by rising number. A union's tag is one.
    pub(crate) enums: BTreeMap<String, Vec<EnumValue>>,
    /// Each union that a table uses.
    pub(crate) unions: BTreeMap<String, Union>,
}

/// A table.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    /// The fields of its key. If it is keyed by position, that is `$row`, which is not among its fields.
    pub key: Vec<Field>,
    /// Its fields, backrefs too.
    pub fields: Vec<Field>,
}

/// One of several structs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Union {
    /// The field that tells which, an enum.
    pub tag: Field,
    /// Each variant's name, and that of its struct.
    pub variants: Vec<(String, String)>,
}

/// A field of a table or a struct.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// That type as a manifest writes it.
    pub written: String,
}

/// What a field holds. A `String` in it is the name of a table, a struct, an enum or a union.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Bool,
    Int(IntType),
    F32,
    F64,
    String,
    Text,
    Json,
    Enum(String),
    Struct(String),
    Union(String),
    Ref(String),
    List(Box<Type>),
    Map(Box<[Type; 2]>),
    Optional(Box<Type>),
}

impl Type {
    /// Whether its values lie within their record, so that reading one cannot fail.
    pub fn is_inline(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.is_inline(),
            Self::String
            | Self::Text
            | Self::Json
            | Self::Ref(_)
            | Self::List(_)
            | Self::Map(_) => false,
            _ => true,
        }
    }
}

impl Model {
    /// Describes `pack`. A field of a type from a later version of lorepack is left out.
    pub fn new(pack: &Pack) -> lorepack::Result<Self> {
        let mut model = Self {
            name: pack.name().to_owned(),
            ..Self::default()
        };
        for table in pack.tables() {
            let table = table?;
            let (key, fields) = (
                model.fields(table.key_fields()),
                model.fields(table.fields()),
            );
            model
                .tables
                .insert(table.name().to_owned(), Table { key, fields });
        }
        Ok(model)
    }

    /// The number of tables.
    pub fn table_count(&self) -> usize {
        self.tables.len()
    }

    /// The type in which a key of type `ty` is given: for a ref, that of its target's key.
    pub(crate) fn key_type<'m>(&'m self, ty: &'m Type) -> &'m Type {
        let target = |ty: &&'m Type| {
            if let Type::Ref(table) = ty {
                Some(&self.tables.get(table)?.key.first()?.ty)
            } else {
                None
            }
        };
        std::iter::successors(Some(ty), target)
            .take(1 + self.tables.len())
            .last()
            .unwrap_or(ty)
    }

    /// What filters name as a union's own fields: its tag, and those on whose type its variants agree.
    pub(crate) fn filtered_fields<'m>(&'m self, union: &'m Union) -> Vec<&'m Field> {
        let all: Vec<&Field> = union
            .variants
            .iter()
            .flat_map(|(_, structure)| &self.structs[structure])
            .collect();
        let is_first_and_agreed = |(position, field): &(usize, &&Field)| {
            let mut namesakes = all
                .iter()
                .enumerate()
                .filter(|(_, other)| other.name == field.name);
            namesakes
                .all(|(other_position, other)| other_position >= *position && other.ty == field.ty)
        };
        [&union.tag]
            .into_iter()
            .chain(
                all.iter()
                    .enumerate()
                    .filter(is_first_and_agreed)
                    .map(|it| *it.1),
            )
            .collect()
    }

    fn fields<'f>(&mut self, fields: impl IntoIterator<Item = &'f lorepack::Field>) -> Vec<Field> {
        fields
            .into_iter()
            .filter_map(|field| self.field(field))
            .collect()
    }

    fn field(&mut self, field: &lorepack::Field) -> Option<Field> {
        Some(Field {
            name: field.name().to_owned(),
            ty: self.type_of(field)?,
            written: field.type_name(),
        })
    }

    fn type_of(&mut self, field: &lorepack::Field) -> Option<Type> {
        let ty = match field.kind() {
            FieldKind::Bool => Type::Bool,
            FieldKind::Int(int) => Type::Int(int),
            FieldKind::F32 => Type::F32,
            FieldKind::F64 => Type::F64,
            FieldKind::String => Type::String,
            FieldKind::Text => Type::Text,
            FieldKind::Json => Type::Json,
            FieldKind::Ref { table } => Type::Ref(table.to_owned()),
            FieldKind::List { element, .. } => Type::List(Box::new(self.type_of(element)?)),
            FieldKind::Map { key, value } => {
                Type::Map(Box::new([self.type_of(key)?, self.type_of(value)?]))
            }
            FieldKind::Enum { name, values } => {
                self.enums.insert(name.to_owned(), values.to_vec());
                Type::Enum(name.to_owned())
            }
            FieldKind::Struct { name, fields } => {
                self.add_struct(name, fields);
                Type::Struct(name.to_owned())
            }
            FieldKind::Union {
                name,
                fields,
                variants,
            } => {
                let FieldKind::Enum { values, .. } = fields[0].kind() else {
                    return None;
                };
                for variant in variants {
                    self.add_struct(
                        &variant.structure,
                        variant.fields.iter().map(|&it| &fields[usize::from(it)]),
                    );
                }
                let variants = values
                    .iter()
                    .zip(variants)
                    .map(|(it, held)| (it.name.clone(), held.structure.clone()));
                let union = Union {
                    tag: self.field(&fields[0])?,
                    variants: variants.collect(),
                };
                self.unions.insert(name.to_owned(), union);
                Type::Union(name.to_owned())
            }
            _ => return None,
        };
        Some(if field.is_optional() {
            Type::Optional(Box::new(ty))
        } else {
            ty
        })
    }

    fn add_struct<'f>(
        &mut self,
        name: &str,
        fields: impl IntoIterator<Item = &'f lorepack::Field>,
    ) {
        if !self.structs.contains_key(name) {
            let fields = self.fields(fields);
            self.structs.insert(name.to_owned(), fields);
        }
    }
}

/// The numbers of an enum's values, and then a free one for those that a newer pack adds.
pub(crate) fn numbers_with_unknown(values: &[EnumValue]) -> Vec<i64> {
    let mut numbers: Vec<i64> = values.iter().map(|value| value.number).collect();
    let after_last = numbers.last().map_or(Some(0), |last| last.checked_add(1));
    numbers.extend(
        after_last.or_else(|| (i64::MIN..).find(|number| numbers.binary_search(number).is_err())),
    );
    numbers
}
