//! Real Dofus files, which are Ankama's and not in this repository. `DOFUS_FILES` names a folder that has a folder of
//! them for each version of the game.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use lorepack::{Pack, Scalar, Table};
use lorepack_testdata::dofus::{Block, D2o, Type, Value};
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
    BTreeSet::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())).into_iter()
}

#[test]
#[ignore = "needs DOFUS_FILES"]
fn a_draft_keeps_every_value_and_finds_what_ankamas_search_tables_do() {
    let mut compared = 0;
    for version in entries(Path::new(&env::var("DOFUS_FILES").unwrap())).filter(|path| path.is_dir()) {
        let is_table = |path: &PathBuf| path.extension().is_some_and(|it| it == "d2o" || it == "d2os");
        let (paths, folder) = (Vec::from_iter(entries(&version).filter(is_table)), TempDir::new().unwrap());
        for path in &paths {
            fs::copy(path, folder.path().join(path.file_name().unwrap())).unwrap();
        }
        let draft = lorepack_compiler::draft(&folder).unwrap();
        assert_eq!((draft.tables, draft.omissions), (paths.len(), Vec::new()));
        fs::write(folder.path().join("lorepack.toml"), draft.manifest).unwrap();
        let pack = Pack::from_bytes(lorepack_compiler::compile(&folder).unwrap().pack.data).unwrap();

        let mut tally = Tally::default();
        for path in paths {
            let table = pack.table(path.file_stem().unwrap().to_str().unwrap()).unwrap();
            let file = D2o::open(&fs::read(path).unwrap());
            let records: BTreeMap<i32, Value> = file.index.iter().map(|&(key, at)| (key, file.record(at))).collect();
            assert_eq!(table.len(), records.len());
            for (key, record) in &records {
                let packed = json!(table.get(*key).unwrap().unwrap());
                assert!(holds(&packed, record, &file), "{} {key}: {packed}", table.name());
            }
            file.blocks.iter().for_each(|block| compare(table, &file, block, &records, &mut tally));
            (tally.files, tally.records) = (tally.files + 1, tally.records + records.len());
        }
        println!("{}: {tally:?}", version.display());
        compared += tally.values;
    }
    assert!(compared > 0, "no file has a search table");
}

/// Whether `packed` has all that `value` has.
fn holds(packed: &Json, value: &Value, file: &D2o) -> bool {
    match value {
        Value::Object(class, values) => {
            let (class, subclass) = (file.class(*class), &packed["subclass"]);
            let is_of_class = packed.get("class").or(subclass.get("class")).is_none_or(|name| *name == *class.name);
            let has =
                |((name, _), value)| packed.get(name).or(subclass.get(name)).is_some_and(|it| holds(it, value, file));
            is_of_class && class.fields.iter().map(|(name, ty)| (name, ty)).zip(values).all(has)
        }
        Value::Vector(elements) => packed.as_array().is_some_and(|packed| {
            packed.len() == elements.len() && packed.iter().zip(elements).all(|(packed, it)| holds(packed, it, file))
        }),
        scalar => *packed == as_json(scalar),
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

fn compare(table: Table<'_>, file: &D2o, block: &Block, records: &BTreeMap<i32, Value>, tally: &mut Tally) {
    let steps: Vec<&str> = block.name.split('.').collect();
    let mut holders = BTreeSet::new();
    for (key, record) in records {
        if !each_at(record, &steps, file, &mut |value| holders.extend([(as_json(value).to_string(), *key)])) {
            tally.junk_blocks += 1;
            return;
        }
    }
    let path = if table.field(steps[0]).is_ok() { block.name.clone() } else { format!("subclass.{}", block.name) };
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
        let rows = table.filter(format!("{path} = ?1").as_str()).bind(parameter).rows().unwrap();
        let found: Vec<i32> = rows.map(|record| record.unwrap().get(key_field).unwrap()).collect();
        let spelling = as_json(&value).to_string();
        let (listed, stale): (Vec<i32>, Vec<i32>) = keys.partition(|key| holders.contains(&(spelling.clone(), *key)));
        assert_eq!(found, listed, "{}: {path} = {value:?}", table.name());
        (tally.values, tally.stale_entries) = (tally.values + 1, tally.stale_entries + stale.len());
    }
    tally.blocks += 1;
}

/// Visits the scalars at a path. It gives false if that ends at an object or at vectors of vectors, whose block is junk.
fn each_at(value: &Value, steps: &[&str], file: &D2o, visit: &mut impl FnMut(&Value)) -> bool {
    let (Value::Object(class, values), [step, rest @ ..]) = (value, steps) else { return true };
    let Some(((_, ty), value)) = file.class(*class).fields.iter().zip(values).find(|((name, _), _)| name == step)
    else {
        return true;
    };
    let (ty, values) =
        if let Type::Vector(ty) = ty { (&**ty, value.parts()) } else { (ty, std::slice::from_ref(value)) };
    if rest.is_empty() {
        values.iter().for_each(visit);
        return !matches!(ty, Type::Vector(_) | Type::Object(_));
    }
    values.iter().all(|value| each_at(value, rest, file, visit))
}
