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
// Positions in `COLUMNS`.
pub const KEY: usize = 0;
pub const AREA: usize = 2;
pub const POKEMON: usize = 4;
pub const MIN_LEVEL: usize = 5;
pub const MAX_LEVEL: usize = 6;

/// The rows of PokeAPI's table of encounters in key order. Without a `file`, about as many rows are
/// generated. The rows are repeated `copies` times, each time with higher keys.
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
    let highest_key = rows.last().map_or(0, |last| last[KEY]);
    let mut repeated = Vec::new();
    for copy in 0..copies {
        for mut row in rows.iter().copied() {
            row[KEY] += copy * highest_key;
            repeated.push(row);
        }
    }
    Ok(repeated)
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
    let mut rows = Vec::new();
    for number in 0..117_000 {
        // About one key in twenty is followed by a gap.
        id += 1 + u32::from(random.random_ratio(1, 20));
        let version = random.random_range(1..=40);
        let area = 1 + number / 100;
        let slot = random.random_range(1..=3800);
        let pokemon = random.random_range(1..=1000);
        let min_level: u32 = random.random_range(1..=70);
        let spread: u32 = random.random_range(1..=10);
        let max_level = min_level + spread;
        rows.push([id, version, area, slot, pokemon, min_level, max_level]);
    }
    rows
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
