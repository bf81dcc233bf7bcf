//! Getting a record by its key and reading two of its fields, for every key in random order.

use std::collections::HashMap;
use std::fmt::Debug;

use lorepack::{Pack, Scalar};
use lorepack_format::fold::fold;
use lorepack_writer::{Builder, Schema, Table, Value};
use rand::seq::SliceRandom;
use rusqlite::ToSql;
use tempfile::TempDir;

use crate::inputs::{AREA, COLUMNS, Corpus, Encounter, KEY, POKEMON, fields, random};
use crate::peers::archive::Archive;
use crate::peers::sqlite;
use crate::race::{OURS, Race, Times};
use crate::report::print_races;
use crate::{Report, Result};

/// About as many keys as a large inventory has.
const BATCH_LEN: usize = 256;

/// The numbers that follow a key. The archive keeps them as narrow as their values allow.
type Others = [u16; COLUMNS.len() - 1];

/// How a key is declared in a pack and in SQLite.
struct KeyType {
    ours: &'static str,
    sql: &'static str,
    sql_table_option: &'static str,
}

const NUMBER_KEY: KeyType = KeyType {
    ours: "u32",
    sql: "INTEGER PRIMARY KEY",
    sql_table_option: "",
};
const STRING_KEY: KeyType = KeyType {
    ours: "string",
    sql: "TEXT PRIMARY KEY",
    sql_table_option: "WITHOUT ROWID",
};

pub fn run(rows: &[Encounter], corpus: &Corpus, report: &mut Report) -> Result<()> {
    let others: Vec<Others> = rows
        .iter()
        .map(|row| std::array::from_fn(|column| row[column + 1] as u16))
        .collect();
    let dense: Vec<u32> = rows.iter().map(|row| row[KEY]).collect();
    let sparse = rand::seq::index::sample(&mut random(), u32::MAX as usize, rows.len());
    let sparse: Vec<u32> = sparse.into_iter().map(|key| key as u32).collect();
    let mut slugs = Vec::new();
    for (id, text) in dense.iter().zip(corpus.texts.iter().cycle()) {
        let words = fold(text).replace(' ', "-");
        slugs.push(format!("{words:.16}-{id}"));
    }

    let kinds = [
        ("dense", by_number(&dense, &others)?),
        ("sparse", by_number(&sparse, &others)?),
        ("string", by_string(&slugs, &others)?),
    ];
    let mut races = Vec::new();
    let mut batch_races = Vec::new();
    for (kind, outcome) in kinds {
        races.push((format!("Get by {kind} key"), outcome.one_by_one));
        batch_races.push((format!("Get a batch by {kind} key"), outcome.in_batches));
    }
    let title = format!("Get by key and read two fields, in {} rows", rows.len());
    print_races(&title, &races);
    print_races(
        &format!("The same, for a batch of {BATCH_LEN}"),
        &batch_races,
    );
    for (name, times) in races.iter().chain(&batch_races) {
        report.keep(name, times);
    }
    Ok(())
}

struct Outcome {
    one_by_one: Times,
    in_batches: Times,
}

fn by_number(keys: &[u32], others: &[Others]) -> Result<Outcome> {
    let folder = TempDir::new()?;
    let map: HashMap<u32, Others> = keys.iter().copied().zip(others.iter().copied()).collect();
    let archive = Archive::create(&folder.path().join("rows.rkyv"), &map)?;
    let map = archive.get();
    let get = |key: &u32| {
        map.get(&(*key).into())
            .map(|row| [row[AREA - 1].into(), row[POKEMON - 1].into()])
    };
    time_gets(&folder, keys, others, &NUMBER_KEY, |key| (*key).into(), get)
}

fn by_string(keys: &[String], others: &[Others]) -> Result<Outcome> {
    let folder = TempDir::new()?;
    let map: HashMap<String, Others> = keys.iter().cloned().zip(others.iter().copied()).collect();
    let archive = Archive::create(&folder.path().join("rows.rkyv"), &map)?;
    let map = archive.get();
    let get = |key: &String| {
        map.get(key.as_str())
            .map(|row| [row[AREA - 1].into(), row[POKEMON - 1].into()])
    };
    time_gets(&folder, keys, others, &STRING_KEY, |key| key.into(), get)
}

/// Builds the pack and the database in `folder`, and races them against `from_archive`.
fn time_gets<K: Clone + Debug + Into<Value> + ToSql>(
    folder: &TempDir,
    keys: &[K],
    others: &[Others],
    key_type: &KeyType,
    as_key: impl Fn(&K) -> Scalar<'_>,
    from_archive: impl Fn(&K) -> Option<[u16; 2]>,
) -> Result<Outcome> {
    let declared = COLUMNS.map(|name| (name, if name == "id" { key_type.ours } else { "u16" }));
    let schema = Schema::new("keys", "fr").table(Table::new("row", ["id"], fields(&declared)?));
    let mut builder = Builder::new(schema)?;
    for (key, others) in keys.iter().zip(others) {
        let mut values: Vec<Value> = vec![key.clone().into()];
        values.extend(others.map(Value::from));
        builder.insert("row", Value::List(values))?;
    }
    builder.finish()?.write(folder)?;
    let pack = Pack::open(folder)?;
    let table = pack.table("row")?;
    let area = table.number::<u16>("area")?;
    let pokemon = table.number::<u16>("pokemon")?;

    let database = sqlite::create(folder.path().join("rows.sqlite"), |database| {
        database.execute_batch(&format!(
            "CREATE TABLE row (id {}, {}) {}",
            key_type.sql,
            COLUMNS[1..].join(", "),
            key_type.sql_table_option
        ))?;
        let rows = keys
            .iter()
            .zip(others)
            .map(|(key, &[a, b, c, d, e, f])| (key, a, b, c, d, e, f));
        sqlite::insert(database, "row", rows)
    })?;
    let database = sqlite::finish(database)?;
    // Within one transaction, a statement takes no lock and checks no schema.
    database.execute_batch("BEGIN")?;
    let mut statement = database.prepare("SELECT area, pokemon FROM row WHERE id = ?1")?;

    let mut shuffled = keys.to_vec();
    shuffled.shuffle(&mut random());
    let mut race = Race::new(&shuffled);
    race.enter(OURS, |key| {
        let row = table.get(as_key(key))?;
        Ok(row.map(|row| [row.number(&area), row.number(&pokemon)]))
    })?;
    race.enter("rkyv", |key| Ok(from_archive(key)))?;
    race.enter(sqlite::NAME, |key| {
        let numbers = statement.query_row([key], |row| Ok([row.get(0)?, row.get(1)?]))?;
        Ok(Some(numbers))
    })?;
    let one_by_one = race.run()?;

    let batches: Vec<&[K]> = shuffled.chunks(BATCH_LEN).collect();
    let mut race = Race::new(&batches);
    race.enter(OURS, |batch| {
        let mut sum = 0;
        for row in table.get_many(batch.iter().map(&as_key))? {
            if let Some(row) = row? {
                sum += u32::from(row.number(&area)) + u32::from(row.number(&pokemon));
            }
        }
        Ok(sum)
    })?;
    race.enter("rkyv", |batch| {
        let mut sum = 0;
        for [area, pokemon] in batch.iter().filter_map(&from_archive) {
            sum += u32::from(area) + u32::from(pokemon);
        }
        Ok(sum)
    })?;
    Ok(Outcome {
        one_by_one,
        in_batches: race.run()?,
    })
}
