//! Real Dofus files, which are Ankama's and not in this repository. `DOFUS_FILES` names a folder
//! that has a folder of them for each version of the game.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use lorepack::{Pack, Scalar, Table};
use lorepack_testdata::dofus::{Block, D2o, Layout, Type, Value, d2i};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

#[derive(Debug, Default)]
struct Tally {
    files: usize,
    records: usize,
    blocks: usize,
    junk_blocks: usize,
    values: usize,
    stale_entries: usize,
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    BTreeSet::from_iter(
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    )
    .into_iter()
}

#[test]
#[ignore = "needs DOFUS_FILES"]
fn a_draft_keeps_every_value_and_finds_what_ankamas_search_tables_do() {
    let mut compared = 0;
    for version in
        entries(Path::new(&env::var("DOFUS_FILES").unwrap())).filter(|path| path.is_dir())
    {
        let is_table = |path: &PathBuf| {
            path.extension()
                .is_some_and(|it| it == "d2o" || it == "d2os")
        };
        let (paths, folder) = (
            Vec::from_iter(entries(&version).filter(is_table)),
            TempDir::new().unwrap(),
        );
        for path in &paths {
            fs::copy(path, folder.path().join(path.file_name().unwrap())).unwrap();
        }
        let files = Vec::from_iter(paths.iter().map(|path| D2o::open(&fs::read(path).unwrap())));
        fs::write(folder.path().join("i18n_fr.d2i"), made_up_texts(&files)).unwrap();
        let draft = lorepack_compiler::draft(&folder).unwrap();
        assert_eq!(
            (draft.tables, draft.omissions),
            (paths.len() + 1, Vec::new())
        );
        fs::write(folder.path().join("lorepack.toml"), draft.manifest).unwrap();
        let built = lorepack_compiler::compile(&folder).unwrap().pack;
        let pack = Pack::from_files(
            built.data,
            built.languages.into_iter().map(|(_, bytes)| bytes),
        )
        .unwrap();

        let mut tally = Tally::default();
        for (path, file) in paths.iter().zip(files) {
            let table = pack
                .table(path.file_stem().unwrap().to_str().unwrap())
                .unwrap();
            let records: BTreeMap<i32, Value> = file
                .index
                .iter()
                .map(|&(key, at)| (key, file.record(at)))
                .collect();
            assert_eq!(table.len(), records.len());
            let first_class = if let Some(Value::Object(class, _)) = records.values().next() {
                *class
            } else {
                0
            };
            for (key, record) in &records {
                let packed = json!(table.get(*key).unwrap().unwrap());
                assert!(
                    holds(&packed, record, &Type::Object(first_class), &file),
                    "{} {key}: {packed}",
                    table.name()
                );
            }
            file.blocks
                .iter()
                .for_each(|block| compare(table, &file, block, &records, &mut tally));
            (tally.files, tally.records) = (tally.files + 1, tally.records + records.len());
        }
        println!("{}: {tally:?}", version.display());
        assert!(
            tally.junk_blocks * 20 <= tally.blocks && tally.stale_entries * 1000 <= tally.values,
            "too much was excused"
        );
        compared += tally.values;
    }
    assert!(compared > 0, "no file has a search table");
}

/// A text for each id that the records have.
fn made_up_texts(files: &[D2o]) -> Vec<u8> {
    fn gather(value: &Value, ty: &Type, file: &D2o, texts: &mut BTreeMap<i32, String>) {
        match (value, ty) {
            (Value::Int(id), Type::Text) => drop(texts.insert(*id as i32, format!("texte {id}"))),
            (Value::Vector(elements), Type::Vector(ty)) => {
                elements.iter().for_each(|it| gather(it, ty, file, texts))
            }
            (Value::Object(class, values), _) => {
                file.class(*class)
                    .fields
                    .iter()
                    .zip(values)
                    .for_each(|((_, ty), it)| gather(it, ty, file, texts));
            }
            _ => {}
        }
    }
    let mut texts = BTreeMap::new();
    for file in files {
        file.index
            .iter()
            .for_each(|(_, at)| gather(&file.record(*at), &Type::Object(1), file, &mut texts));
    }
    d2i(
        Layout::Newer,
        &Vec::from_iter(texts.iter().map(|(id, text)| (*id, text.as_str()))),
        &[],
    )
}

/// What those texts make of the ids in a field of type `ty`, if it has that type.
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
        (Value::Object(id, values), _) => {
            let own = packed
                .as_object()
                .into_iter()
                .chain(packed["subclass"].as_object())
                .flatten();
            let (class, own): (_, BTreeMap<&str, &Json>) = (
                file.class(*id),
                own.map(|(name, it)| (&**name, it)).collect(),
            );
            let has = |((name, ty), value): (&(String, Type), &Value)| {
                let has_texts =
                    texts_of(value, ty).is_none_or(|texts| own.values().any(|it| **it == texts));
                has_texts
                    && own
                        .get(&**name)
                        .is_some_and(|it| holds(it, value, ty, file))
            };
            let is_of_class = own
                .get("class")
                .map_or(*ty == Type::Object(*id), |name| **name == *class.name);
            is_of_class && class.fields.iter().zip(values).all(has)
        }
        (Value::Vector(elements), Type::Vector(ty)) => packed.as_array().is_some_and(|packed| {
            packed.len() == elements.len()
                && packed
                    .iter()
                    .zip(elements)
                    .all(|(packed, it)| holds(packed, it, ty, file))
        }),
        _ => *packed == as_json(value),
    }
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

fn compare(
    table: Table<'_>,
    file: &D2o,
    block: &Block,
    records: &BTreeMap<i32, Value>,
    tally: &mut Tally,
) {
    let steps: Vec<&str> = block.name.split('.').collect();
    let mut holders = BTreeSet::new();
    for (key, record) in records {
        if !each_at(record, &steps, file, &mut |value| {
            holders.extend([(as_json(value).to_string(), *key)])
        }) {
            tally.junk_blocks += 1;
            return;
        }
    }
    let path = if table.field(steps[0]).is_ok() {
        block.name.clone()
    } else {
        format!("subclass.{}", block.name)
    };
    let key_field = &table.key_fields()[0];
    for (value, keys) in file.groups(block) {
        let parameter = match as_json(&value) {
            Json::Null => Scalar::Null,
            _ => match &value {
                Value::Int(number) => (*number).into(),
                Value::Number(number) => (*number).into(),
                Value::String(string) => string.as_str().into(),
                other => (*other == Value::Bool(true)).into(),
            },
        };
        let rows = table
            .filter(format!("{path} = ?1").as_str())
            .bind(parameter)
            .rows()
            .unwrap();
        let found: Vec<i32> = rows
            .map(|record| record.unwrap().get(key_field).unwrap())
            .collect();
        let spelling = as_json(&value).to_string();
        let (listed, stale): (Vec<i32>, Vec<i32>) =
            keys.partition(|key| holders.contains(&(spelling.clone(), *key)));
        assert_eq!(found, listed, "{}: {path} = {value:?}", table.name());
        (tally.values, tally.stale_entries) = (tally.values + 1, tally.stale_entries + stale.len());
    }
    tally.blocks += 1;
}

/// Visits the scalars at a path. It gives false if that ends at an object or at vectors of vectors,
/// whose block is junk.
fn each_at(value: &Value, steps: &[&str], file: &D2o, visit: &mut impl FnMut(&Value)) -> bool {
    let (Value::Object(class, values), [step, rest @ ..]) = (value, steps) else {
        return true;
    };
    let Some(((_, ty), value)) = file
        .class(*class)
        .fields
        .iter()
        .zip(values)
        .find(|((name, _), _)| name == step)
    else {
        return true;
    };
    let (ty, values) = if let Type::Vector(ty) = ty {
        (&**ty, value.parts())
    } else {
        (ty, std::slice::from_ref(value))
    };
    if rest.is_empty() {
        values.iter().for_each(visit);
        return !matches!(ty, Type::Vector(_) | Type::Object(_));
    }
    values.iter().all(|value| each_at(value, rest, file, visit))
}
