//! Helpers that the writer's tests share.

#![allow(dead_code, unused_imports, reason = "each test program uses a part")]

mod forging;
mod questions;
mod sample;

pub use forging::{block_offset, body_len, find, read_u32, reseal, with_unknown_blocks};
pub use questions::{all_answers, query_answers, search_answers};
pub use sample::{pack_with, schema};

use lorepack::{Pack, Query, Search};
use lorepack_writer::{Builder, Field, PackFiles, Schema, Table, Value};

/// Declares fields from their names and types.
pub fn fields(declarations: &[(&str, &str)]) -> Vec<Field> {
    declarations
        .iter()
        .map(|(name, ty)| Field::new(name, ty.parse().unwrap()))
        .collect()
}

/// Inserts a record, given its values in the order of the table's fields.
#[track_caller]
pub fn insert<const N: usize>(builder: &mut Builder, table: &str, values: [Value; N]) {
    builder.insert(table, Value::List(values.into())).unwrap();
}

/// A pack whose table `entry` has a record for each of `texts`, in the field `text`.
pub fn files_of(language: &str, texts: &[&str]) -> PackFiles {
    let table = Table::new("entry", [], fields(&[("text", "text")]));
    let mut builder = Builder::new(Schema::new("names", language).table(table)).unwrap();
    for &text in texts {
        insert(&mut builder, "entry", [text.into()]);
    }
    builder.finish().unwrap()
}

/// Opens a data file with one language file.
pub fn open(data: &[u8], texts: &[u8]) -> lorepack::Result<Pack> {
    Pack::from_bytes(data.to_vec())?.with_language_bytes(texts.to_vec())
}

pub fn open_french(files: &PackFiles) -> Pack {
    open(&files.data, files.language("fr").unwrap()).unwrap()
}

/// Checks the whole of the data file and of the current language's file.
pub fn verify(pack: &Pack) -> lorepack::Result<()> {
    pack.verify_data()?;
    pack.verify_language()
}

/// The rows that a query finds, in order.
#[track_caller]
pub fn positions(query: &Query) -> Vec<u32> {
    query.rows().unwrap().positions().to_vec()
}

/// Each hit's text, with its highlights in brackets.
#[track_caller]
pub fn highlighted(search: Search) -> Vec<String> {
    let mut texts = Vec::new();
    for hit in search.hits().unwrap() {
        let mut text = String::new();
        for (piece, is_match) in hit.pieces() {
            if is_match {
                text += &format!("⟦{piece}⟧");
            } else {
                text += piece;
            }
        }
        texts.push(text);
    }
    texts
}

/// The messages of a schema's problems.
pub fn problems(schema: &Schema) -> Vec<String> {
    schema.problems().iter().map(ToString::to_string).collect()
}

/// How many random cases a test tries. `LOREPACK_SEEDS` overrides the test's default.
pub fn case_count(default: usize) -> usize {
    match std::env::var("LOREPACK_SEEDS") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => default,
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
