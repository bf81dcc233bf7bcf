use std::path::Path;

use lorepack_writer::{Builder, PackFiles, Schema, Table};
use rand::Rng;

use super::{fields, random};
use crate::Result;

/// A row of numbers, of which the first is its key.
pub type Encounter = [u32; COLUMNS.len()];

pub const COLUMNS: [&str; 7] = [
    "id",
    "version",
    "area",
    "slot",
    "pokemon",
    "min_level",
    "max_level",
];
pub const AREA: usize = 2;
pub const POKEMON: usize = 4;

/// The rows of PokeAPI's table of encounters in key order, or without its `file`, as many made up.
/// `copies` of them follow one another, under rising keys.
pub fn encounters(file: Option<&Path>, copies: u32) -> Result<Vec<Encounter>> {
    let mut rows: Vec<Encounter> = match file {
        Some(file) => read(file).map_err(|error| {
            format!(
                "{}: expected a header, and rows of seven numbers: {error}",
                file.display()
            )
        })?,
        None => generated(),
    };
    rows.sort_unstable();
    let span = rows.last().map_or(0, |last| last[0]);
    let shifted = |copy: u32, mut row: Encounter| {
        row[0] += copy * span;
        row
    };
    Ok((0..copies)
        .flat_map(|copy| rows.iter().map(move |row| shifted(copy, *row)))
        .collect())
}

fn read(file: &Path) -> Result<Vec<Encounter>> {
    let rows: Vec<Encounter> = csv::Reader::from_path(file)?
        .deserialize()
        .collect::<csv::Result<_>>()?;
    if rows.is_empty() {
        Err("there is no row".into())
    } else {
        Ok(rows)
    }
}

fn generated() -> Vec<Encounter> {
    let mut random = random();
    let mut id = 0;
    let row = |number: u32| {
        id += 1 + u32::from(random.random_ratio(1, 20));
        let [version, slot, pokemon, level, spread] =
            [40, 3800, 1000, 70, 10].map(|most| random.random_range(1..=most));
        [
            id,
            version,
            1 + number / 100,
            slot,
            pokemon,
            level,
            level + spread,
        ]
    };
    (0..117_000).map(row).collect()
}

/// A pack with one table, `encounter`, in which every field is indexed.
pub fn pack_of_encounters(rows: &[Encounter]) -> Result<PackFiles> {
    let table = Table::new(
        "encounter",
        ["id"],
        fields(&COLUMNS.map(|name| (name, "u32")))?,
    );
    let mut builder = Builder::new(Schema::new("encounters", "fr").table(table))?;
    for row in rows {
        builder.insert("encounter", row.to_vec().into())?;
    }
    Ok(builder.finish()?)
}
