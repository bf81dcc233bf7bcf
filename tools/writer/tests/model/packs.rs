//! Builds a random game into packs.

use lorepack::Pack;
use lorepack_format::{File, FileKind};
use lorepack_writer::{Builder, Field, PackFiles, Schema, Struct, Table, Type, Value};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::Random;
use crate::games::{FieldType, Game, ModelField, Role, VARIANTS, table_name};

/// Which of a pack's fields have an index.
#[derive(Clone, Copy, Debug)]
pub enum Indexes {
    All,
    None,
    Some,
}

/// Builds the game once for each choice of indexes. All these packs must give the same answers.
pub fn with_and_without_indexes(
    game: &Game,
    language: usize,
    random: &mut Random,
) -> Vec<(Indexes, Pack)> {
    let mut packs = Vec::new();
    for indexes in [Indexes::All, Indexes::None, Indexes::Some] {
        let files = build(game, indexes, random);
        let texts = files.language(game.languages[language]).unwrap().to_vec();
        let pack = Pack::from_bytes(files.data).unwrap();
        let pack = pack.with_language_bytes(texts).unwrap();
        pack.verify_data().unwrap();
        pack.verify_language().unwrap();
        packs.push((indexes, pack));
    }
    packs
}

/// The game's file for one language.
pub fn language_file(game: &Game, language: usize, random: &mut Random) -> File {
    let tag = game.languages[language];
    let bytes = build(game, Indexes::None, random)
        .language(tag)
        .unwrap()
        .to_vec();
    File::open(tag.to_owned(), bytes, FileKind::Language).unwrap()
}

fn build(game: &Game, indexes: Indexes, random: &mut Random) -> PackFiles {
    let mut builder = Builder::new(declare_schema(game, indexes, random)).unwrap();
    for table in &game.tables {
        let mut rows: Vec<&Value> = table.rows.iter().collect();
        // The builder must sort records by key. A table without a key keeps their order.
        if table.key_len > 0 {
            rows.shuffle(random);
        }
        for row in rows {
            let record = game.builder_record(&table.fields, row);
            builder.insert(&table.name, record).unwrap();
        }
    }
    builder.finish().unwrap()
}

fn declare_schema(game: &Game, indexes: Indexes, random: &mut Random) -> Schema {
    let [first, second, third] = game.languages;
    let mut schema = Schema::new("model", first)
        .language(second)
        .language_with_fallback(third, second)
        .numeric_sort(game.numeric_sort)
        .enumeration("level", VARIANTS.into_iter().rev());
    for table in &game.tables {
        let fields = declare_fields(&table.fields, indexes, &mut schema, random);
        let key = table.key_fields().iter().map(|field| field.name.as_str());
        let search_paths = table.search_paths.iter().map(|path| path.join("."));
        let mut declared = Table::new(&table.name, key, fields);
        declared.search = Some(search_paths.collect());
        schema.tables.push(declared);
    }
    schema
}

fn declare_fields(
    fields: &[ModelField],
    indexes: Indexes,
    schema: &mut Schema,
    random: &mut Random,
) -> Vec<Field> {
    let mut declared_fields = Vec::new();
    for field in fields {
        let mut declared = match &field.ty {
            FieldType::Backref { table, path } => {
                let source = format!("{}.{}", table_name(*table), path.join("."));
                Field::backref(&field.name, &source)
            }
            ty => Field::new(&field.name, declare_type(ty, indexes, schema, random)),
        };
        declared = match &field.role {
            Role::Plain => declared,
            Role::AliasOf(text) => declared.alias_of(text),
            Role::ReadingOf(text) => declared.reading_of(text),
        };
        declared.indexed = match indexes {
            Indexes::All => true,
            Indexes::None => false,
            Indexes::Some => random.random_bool(0.6),
        };
        declared_fields.push(declared);
    }
    declared_fields
}

/// Returns the writer's form of a type, and adds any structs in it to `schema`.
fn declare_type(
    ty: &FieldType,
    indexes: Indexes,
    schema: &mut Schema,
    random: &mut Random,
) -> Type {
    match ty {
        FieldType::Scalar(scalar) => scalar.clone(),
        FieldType::Enum => Type::Named("level".to_owned()),
        FieldType::Ref(table) | FieldType::Backref { table, .. } => Type::Ref(table_name(*table)),
        FieldType::List(element) => {
            Type::List(Box::new(declare_type(element, indexes, schema, random)))
        }
        FieldType::Optional(inner) => {
            Type::Optional(Box::new(declare_type(inner, indexes, schema, random)))
        }
        FieldType::Struct(fields) => {
            let fields = declare_fields(fields, indexes, schema, random);
            let name = format!("s{}", schema.structs.len());
            schema.structs.push(Struct {
                name: name.clone(),
                fields,
            });
            Type::Named(name)
        }
    }
}
