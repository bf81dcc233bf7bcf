//! Real Dofus files, which are Ankama's and not in this repository. `DOFUS_FILES` names a folder
//! that has a folder of them for each version of the game.

mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use lorepack::{Pack, Scalar, Table};
use lorepack_testdata::dofus::{Block, D2o, Layout, Type, Value, d2i};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// How much of one version was compared.
#[derive(Debug, Default)]
struct Coverage {
    files: usize,
    records: usize,
    blocks: usize,
    /// Search blocks whose path does not end at scalars, so that they cannot be compared.
    junk_blocks: usize,
    values: usize,
    /// Entries of search blocks that list a record for a value that it does not have.
    stale_entries: usize,
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn is_table(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "d2o" || extension == "d2os")
}

#[test]
#[ignore = "needs DOFUS_FILES"]
fn a_draft_keeps_every_value_and_finds_what_ankamas_search_tables_do() {
    let root = env::var("DOFUS_FILES").unwrap();
    let mut compared = 0;
    for version in sorted_entries(Path::new(&root)) {
        if !version.is_dir() {
            continue;
        }
        let coverage = check_version(&version);
        println!("{}: {coverage:?}", version.display());
        assert!(
            coverage.junk_blocks * 20 <= coverage.blocks,
            "too many blocks were skipped"
        );
        assert!(
            coverage.stale_entries * 1000 <= coverage.values,
            "too many entries were stale"
        );
        compared += coverage.values;
    }
    assert!(compared > 0, "no file has a search table");
}

/// Builds a pack from one version's tables, and compares it with what a second reader finds.
fn check_version(version: &Path) -> Coverage {
    let mut paths = sorted_entries(version);
    paths.retain(|path| is_table(path));
    let mut files = Vec::new();
    for path in &paths {
        files.push(D2o::open(&fs::read(path).unwrap()));
    }
    let pack = draft_and_build(&paths, &made_up_texts(&files));

    let mut coverage = Coverage::default();
    for (path, file) in paths.iter().zip(&files) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        check_table(pack.table(name).unwrap(), file, &mut coverage);
    }
    coverage
}

fn draft_and_build(tables: &[PathBuf], texts: &[u8]) -> Pack {
    let folder = TempDir::new().unwrap();
    for path in tables {
        fs::copy(path, folder.path().join(path.file_name().unwrap())).unwrap();
    }
    fs::write(folder.path().join("i18n_fr.d2i"), texts).unwrap();

    let draft = lorepack_compiler::draft(&folder).unwrap();
    // The texts become one more table.
    assert_eq!(draft.tables, tables.len() + 1);
    assert!(draft.omissions.is_empty(), "{:?}", draft.omissions);
    fs::write(folder.path().join("lorepack.toml"), draft.manifest).unwrap();
    common::open(lorepack_compiler::compile(&folder).unwrap().pack)
}

fn check_table(table: Table<'_>, file: &D2o, coverage: &mut Coverage) {
    let mut records = BTreeMap::new();
    for &(key, offset) in &file.index {
        records.insert(key, file.record(offset));
    }
    assert_eq!(table.len(), records.len());

    let first_class = match records.values().next() {
        Some(Value::Object(class, _)) => *class,
        _ => 0,
    };
    for (key, record) in &records {
        let packed = json!(table.get(*key).unwrap().unwrap());
        let is_kept = holds(&packed, record, &Type::Object(first_class), file);
        assert!(is_kept, "{} {key}: {packed}", table.name());
    }
    for block in &file.blocks {
        check_search_block(table, file, block, &records, coverage);
    }
    coverage.files += 1;
    coverage.records += records.len();
}

/// A d2i with a text for each id that the records have.
fn made_up_texts(files: &[D2o]) -> Vec<u8> {
    let mut texts = BTreeMap::new();
    for file in files {
        for &(_, offset) in &file.index {
            add_texts(&file.record(offset), &Type::Object(1), file, &mut texts);
        }
    }
    let entries: Vec<_> = texts
        .iter()
        .map(|(id, text)| (*id, text.as_str()))
        .collect();
    d2i(Layout::Newer, &entries, &[])
}

/// Makes up a text for each id within `value`.
fn add_texts(value: &Value, ty: &Type, file: &D2o, texts: &mut BTreeMap<i32, String>) {
    match (value, ty) {
        (Value::Int(id), Type::Text) => {
            texts.insert(*id as i32, format!("texte {id}"));
        }
        (Value::Vector(elements), Type::Vector(element_type)) => {
            for element in elements {
                add_texts(element, element_type, file, texts);
            }
        }
        (Value::Object(class, values), _) => {
            for ((_, field_type), value) in file.class(*class).fields.iter().zip(values) {
                add_texts(value, field_type, file, texts);
            }
        }
        _ => {}
    }
}

/// The made-up texts for a value that is a text's id or a vector of them, and otherwise `None`.
fn texts_of(value: &Value, ty: &Type) -> Option<Json> {
    match (value, ty) {
        (Value::Int(id), Type::Text) => Some(json!(format!("texte {id}"))),
        (Value::Vector(ids), Type::Vector(ty)) if !ids.is_empty() => {
            ids.iter().map(|id| texts_of(id, ty)).collect()
        }
        _ => None,
    }
}

/// Whether `packed` has all that `value` has.
fn holds(packed: &Json, value: &Value, ty: &Type, file: &D2o) -> bool {
    match (value, ty) {
        (Value::Object(class_id, values), _) => holds_object(packed, *class_id, values, ty, file),
        (Value::Vector(elements), Type::Vector(element_type)) => {
            let Some(packed) = packed.as_array() else {
                return false;
            };
            let mut pairs = packed.iter().zip(elements);
            packed.len() == elements.len()
                && pairs.all(|(packed, element)| holds(packed, element, element_type, file))
        }
        _ => *packed == as_json(value),
    }
}

/// Whether `packed` has an object's class, the values of its fields, and their texts.
fn holds_object(packed: &Json, class_id: i32, values: &[Value], ty: &Type, file: &D2o) -> bool {
    // A draft puts the fields that only some classes have under `subclass`.
    let mut members: BTreeMap<&str, &Json> = BTreeMap::new();
    for part in [packed, &packed["subclass"]] {
        if let Some(object) = part.as_object() {
            for (name, member) in object {
                members.insert(name, member);
            }
        }
    }

    let class = file.class(class_id);
    let is_of_class = match members.get("class") {
        Some(name) => name.as_str() == Some(&class.name),
        None => *ty == Type::Object(class_id),
    };
    if !is_of_class {
        return false;
    }
    for ((name, field_type), value) in class.fields.iter().zip(values) {
        let Some(member) = members.get(name.as_str()) else {
            return false;
        };
        if !holds(member, value, field_type, file) {
            return false;
        }
        if let Some(texts) = texts_of(value, field_type)
            && !members.values().any(|member| **member == texts)
        {
            return false;
        }
    }
    true
}

fn as_json(scalar: &Value) -> Json {
    match scalar {
        Value::Int(number) => json!(number),
        Value::Bool(bit) => json!(bit),
        Value::Number(number) => json!(number),
        Value::String(string) if string != "null" => json!(string),
        _ => Json::Null,
    }
}

/// Checks that filters find the records that a block of Ankama's search table lists for its values.
fn check_search_block(
    table: Table<'_>,
    file: &D2o,
    block: &Block,
    records: &BTreeMap<i32, Value>,
    coverage: &mut Coverage,
) {
    let steps: Vec<&str> = block.name.split('.').collect();
    // Each value at the block's path, as JSON, with the key of a record that really has it.
    let mut actual_entries = BTreeSet::new();
    for (key, record) in records {
        let mut scalars = Vec::new();
        if !collect_scalars(record, &steps, file, &mut scalars) {
            coverage.junk_blocks += 1;
            return;
        }
        for scalar in scalars {
            actual_entries.insert((as_json(scalar).to_string(), *key));
        }
    }
    let path = if table.field(steps[0]).is_ok() {
        block.name.clone()
    } else {
        format!("subclass.{}", block.name)
    };
    let key_field = &table.key_fields()[0];
    for (value, keys) in file.groups(block) {
        let rows = table
            .filter(format!("{path} = ?1").as_str())
            .bind(as_parameter(&value))
            .rows()
            .unwrap();
        let found: Vec<i32> = rows
            .map(|record| record.unwrap().get(key_field).unwrap())
            .collect();
        let spelling = as_json(&value).to_string();
        let (listed, stale): (Vec<i32>, Vec<i32>) =
            keys.partition(|key| actual_entries.contains(&(spelling.clone(), *key)));
        assert_eq!(found, listed, "{}: {path} = {value:?}", table.name());
        coverage.values += 1;
        coverage.stale_entries += stale.len();
    }
    coverage.blocks += 1;
}

/// A value as the parameter of a filter.
fn as_parameter(value: &Value) -> Scalar<'_> {
    if as_json(value).is_null() {
        return Scalar::Null;
    }
    match value {
        Value::Int(number) => (*number).into(),
        Value::Number(number) => (*number).into(),
        Value::String(string) => string.as_str().into(),
        other => (*other == Value::Bool(true)).into(),
    }
}

/// Adds the values at a path to `scalars`. Returns false if the path ends at objects or at vectors
/// of vectors, whose search block is junk.
fn collect_scalars<'a>(
    value: &'a Value,
    steps: &[&str],
    file: &D2o,
    scalars: &mut Vec<&'a Value>,
) -> bool {
    let Value::Object(class, values) = value else {
        return true;
    };
    let [step, later_steps @ ..] = steps else {
        return true;
    };
    let fields = &file.class(*class).fields;
    let Some(position) = fields.iter().position(|(name, _)| name == step) else {
        return true;
    };
    let (_, field_type) = &fields[position];
    let field_value = &values[position];
    let (element_type, elements) = match field_type {
        Type::Vector(element_type) => (element_type.as_ref(), field_value.parts()),
        _ => (field_type, std::slice::from_ref(field_value)),
    };
    if later_steps.is_empty() {
        scalars.extend(elements);
        return !matches!(element_type, Type::Vector(_) | Type::Object(_));
    }
    for element in elements {
        if !collect_scalars(element, later_steps, file, scalars) {
            return false;
        }
    }
    true
}
