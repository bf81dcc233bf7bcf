//! Prepared equality and range lookups on an indexed number, giving the matching rows in any order.

use std::collections::BTreeSet;

use lorepack::{Pack, Rows, Table};
use rand::seq::SliceRandom;
use rusqlite::Connection;
use tempfile::TempDir;

use crate::inputs::{AREA, Encounter, KEY, POKEMON, pack_of_encounters, random};
use crate::peers::sqlite;
use crate::race::{OURS, Race, Times};
use crate::report::print_races;
use crate::{Report, Result};

/// A range covers this many consecutive areas.
const AREAS_PER_RANGE: u32 = 5;
const EQUALITY_FILTER: &str = "pokemon = ?1";
const EQUALITY_SQL: &str = "SELECT id FROM encounter WHERE pokemon = ?1";
const RANGE_FILTER: &str = "area >= ?1 and area < ?2";
const RANGE_SQL: &str = "SELECT id FROM encounter WHERE area >= ?1 AND area < ?2";

pub fn run(rows: &[Encounter], report: &mut Report) -> Result<()> {
    let folder = TempDir::new()?;
    pack_of_encounters(rows)?.write(&folder)?;
    let pack = Pack::open(&folder)?;

    let path = folder.path().join("rows.sqlite");
    let database = sqlite::create(path, |database| {
        sqlite::fill_with_encounters(database, rows)
    })?;
    let database = sqlite::finish(database)?;
    // Within one transaction, a statement takes no lock and checks no schema.
    database.execute_batch("BEGIN")?;

    let lookups = Lookups {
        rows,
        table: pack.table("encounter")?,
        database,
    };
    let outcomes = [
        ("Equality", lookups.equality()?),
        ("Equality, reading each key", lookups.equality_with_keys()?),
        ("Range", lookups.range()?),
    ];
    let mut races = Vec::new();
    for (name, Outcome { mean_hits, times }) in outcomes {
        report.keep(name, &times);
        races.push((format!("{name} ({mean_hits} hits)"), times));
    }
    print_races(&format!("Prepared lookups in {} rows", rows.len()), &races);
    Ok(())
}

/// The same rows in memory, in a pack and in SQLite.
struct Lookups<'a> {
    rows: &'a [Encounter],
    table: Table<'a>,
    database: Connection,
}

struct Outcome {
    mean_hits: usize,
    times: Times,
}

impl Lookups<'_> {
    fn equality(&self) -> Result<Outcome> {
        let table = self.table;
        let filter = table.prepare(EQUALITY_FILTER)?;
        let mut statement = self.database.prepare(EQUALITY_SQL)?;
        let ours = |&value: &u32| Ok(table.filter(&filter).bind(value).unordered().rows()?);
        let theirs = |value: &u32| sqlite::ids(&mut statement, [value]);

        let values = self.distinct_values(POKEMON);
        let mut race = Race::new(&values);
        race.enter_as(OURS, ours, |hits| self.sorted_keys(hits))?;
        race.enter_as(sqlite::NAME, theirs, sorted)?;
        run_race(race)
    }

    /// Like `equality`, but lorepack's time includes reading each hit's key from the pack.
    fn equality_with_keys(&self) -> Result<Outcome> {
        let table = self.table;
        let filter = table.prepare(EQUALITY_FILTER)?;
        let id = table.number::<u32>("id")?;
        let mut statement = self.database.prepare(EQUALITY_SQL)?;
        let ours = |&value: &u32| {
            let hits = table.filter(&filter).bind(value).unordered().rows()?;
            let mut keys = Vec::with_capacity(hits.len());
            for record in hits {
                keys.push(record?.number(&id));
            }
            Ok(keys)
        };
        let theirs = |value: &u32| sqlite::ids(&mut statement, [value]);

        let values = self.distinct_values(POKEMON);
        let mut race = Race::new(&values);
        race.enter_as(OURS, ours, sorted)?;
        race.enter_as(sqlite::NAME, theirs, sorted)?;
        run_race(race)
    }

    fn range(&self) -> Result<Outcome> {
        let table = self.table;
        let filter = table.prepare(RANGE_FILTER)?;
        let mut statement = self.database.prepare(RANGE_SQL)?;
        let ours = |&start: &u32| {
            let end = start + AREAS_PER_RANGE;
            let query = table.filter(&filter).bind(start).bind(end);
            Ok(query.unordered().rows()?)
        };
        let theirs = |&start: &u32| sqlite::ids(&mut statement, [start, start + AREAS_PER_RANGE]);

        let starts = self.distinct_values(AREA);
        let mut race = Race::new(&starts);
        race.enter_as(OURS, ours, |hits| self.sorted_keys(hits))?;
        race.enter_as(sqlite::NAME, theirs, sorted)?;
        run_race(race)
    }

    /// The distinct values of a column, in random order.
    fn distinct_values(&self, column: usize) -> Vec<u32> {
        let distinct: BTreeSet<u32> = self.rows.iter().map(|row| row[column]).collect();
        let mut values = Vec::from_iter(distinct);
        values.shuffle(&mut random());
        values
    }

    /// Turns lorepack's hits into keys, so that they can be compared with SQLite's.
    fn sorted_keys(&self, hits: Rows<'_>) -> Result<Vec<u32>> {
        let mut keys = Vec::new();
        for &position in hits.positions() {
            keys.push(self.rows[position as usize][KEY]);
        }
        sorted(keys)
    }
}

fn sorted(mut keys: Vec<u32>) -> Result<Vec<u32>> {
    keys.sort_unstable();
    Ok(keys)
}

fn run_race(race: Race<'_, u32, Vec<u32>>) -> Result<Outcome> {
    let total_hits: usize = race.answers().iter().map(Vec::len).sum();
    let mean_hits = total_hits / race.answers().len();
    let times = race.run()?;
    Ok(Outcome { mean_hits, times })
}
