//! Prepared equality and range lookups on an indexed number, giving the matching rows in any order.

use std::collections::BTreeSet;

use lorepack::{Pack, Rows};
use rand::seq::SliceRandom;
use tempfile::TempDir;

use crate::inputs::{AREA, Encounter, POKEMON, pack_of_encounters, random};
use crate::peers::sqlite;
use crate::race::{OURS, Race};
use crate::report::print_races;
use crate::{Report, Result};

/// A range covers this many consecutive areas.
const AREAS: u32 = 5;
const EQUALITY: &str = "SELECT id FROM encounter WHERE pokemon = ?1";

pub fn run(rows: &[Encounter], report: &mut Report) -> Result<()> {
    let folder = TempDir::new()?;
    pack_of_encounters(rows)?.write(&folder)?;
    let pack = Pack::open(&folder)?;
    let table = pack.table("encounter")?;
    let path = folder.path().join("rows.sqlite");
    let database = sqlite::finish(sqlite::create(path, |database| {
        sqlite::fill_with_encounters(database, rows)
    })?)?;
    database.execute_batch("BEGIN")?;

    let sorted = |mut keys: Vec<u32>| {
        keys.sort_unstable();
        Ok(keys)
    };
    let our_keys = |found: Rows<'_>| {
        sorted(
            found
                .positions()
                .iter()
                .map(|&row| rows[row as usize][0])
                .collect(),
        )
    };
    let values_of = |column: usize| {
        let mut values = Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|row| row[column])));
        values.shuffle(&mut random());
        values
    };
    let pokemon = values_of(POKEMON);
    let areas = values_of(AREA);

    let filter = table.prepare("pokemon = ?1")?;
    let mut statement = database.prepare(EQUALITY)?;
    let equality = Race::new(&pokemon)
        .enter_as(
            OURS,
            |&value| Ok(table.filter(&filter).bind(value).unordered().rows()?),
            our_keys,
        )?
        .enter_as(
            sqlite::NAME,
            |value| sqlite::ids(&mut statement, [value]),
            sorted,
        )?;

    let id = table.number::<u32>("id")?;
    let mut statement = database.prepare(EQUALITY)?;
    let read_keys = |&value: &u32| {
        let found = table.filter(&filter).bind(value).unordered().rows()?;
        let mut keys = Vec::with_capacity(found.len());
        for record in found {
            keys.push(record?.number(&id));
        }
        Ok(keys)
    };
    let with_keys = Race::new(&pokemon)
        .enter_as(OURS, read_keys, sorted)?
        .enter_as(
            sqlite::NAME,
            |value| sqlite::ids(&mut statement, [value]),
            sorted,
        )?;

    let filter = table.prepare("area >= ?1 and area < ?2")?;
    let mut statement =
        database.prepare("SELECT id FROM encounter WHERE area >= ?1 AND area < ?2")?;
    let range = Race::new(&areas)
        .enter_as(
            OURS,
            |&from| {
                Ok(table
                    .filter(&filter)
                    .bind(from)
                    .bind(from + AREAS)
                    .unordered()
                    .rows()?)
            },
            our_keys,
        )?
        .enter_as(
            sqlite::NAME,
            |from| sqlite::ids(&mut statement, [*from, from + AREAS]),
            sorted,
        )?;

    let mut races = Vec::new();
    for (name, race) in [
        ("Equality", equality),
        ("Equality, reading each key", with_keys),
        ("Range", range),
    ] {
        let mean_hits = race.answers().iter().map(Vec::len).sum::<usize>() / race.answers().len();
        let times = race.run()?;
        report.keep(name, &times);
        races.push((format!("{name} ({mean_hits} hits)"), times));
    }
    print_races(&format!("Prepared lookups in {} rows", rows.len()), &races);
    Ok(())
}
