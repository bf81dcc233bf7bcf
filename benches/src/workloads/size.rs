//! The bytes on disk, and in a download.

use std::fs;

use lorepack_writer::PackFiles;
use rusqlite::Connection;
use tempfile::TempDir;

use crate::Result;
use crate::inputs::{Corpus, Encounter, pack_of_encounters, pack_of_texts};
use crate::peers::sqlite;
use crate::report::{figure, print_table};

const ZSTD_LEVEL: i32 = 19;

pub fn run(corpus: &Corpus, rows: &[Encounter]) -> Result<()> {
    let text_database = database(|connection| sqlite::fill_with_texts(connection, corpus))?;
    let encounter_database = database(|connection| sqlite::fill_with_encounters(connection, rows))?;
    let texts = sizes(&text_database)?;
    let encounters = sizes(&encounter_database)?;
    // Each line has a name, its sizes, and the sizes in SQLite that it is compared with.
    let lines = [
        (
            "Texts: a pack",
            sizes(&joined(pack_of_texts(&corpus.texts, true)?))?,
            texts,
        ),
        (
            "Texts: a pack with no index",
            sizes(&joined(pack_of_texts(&corpus.texts, false)?))?,
            texts,
        ),
        (
            "Texts: alone, one a line",
            sizes(corpus.texts.join("\n").as_bytes())?,
            texts,
        ),
        ("Texts: SQLite", texts, texts),
        (
            "Encounters: a pack",
            sizes(&joined(pack_of_encounters(rows)?))?,
            encounters,
        ),
        ("Encounters: SQLite", encounters, encounters),
    ];
    let line = |(name, ours, sqlite): (&str, [f64; 2], [f64; 2])| {
        let mut cells = vec![name.to_owned()];
        for (our_size, sqlite_size) in ours.into_iter().zip(sqlite) {
            cells.push(format!("{:.2}", our_size / 1e6));
            cells.push(figure(our_size / sqlite_size) + "×");
        }
        cells
    };
    print_table(
        "Size, in MB",
        &["", "Raw", "Of SQLite's", "With zstd -19", "Of SQLite's"],
        lines.map(line),
    );
    Ok(())
}

/// The bytes of a finished database that `fill` has filled.
fn database(fill: impl FnOnce(&Connection) -> Result<()>) -> Result<Vec<u8>> {
    let folder = TempDir::new()?;
    let path = folder.path().join("size.sqlite");
    sqlite::finish(sqlite::create(&path, fill)?)?;
    Ok(fs::read(path)?)
}

/// The bytes of all of a pack's files, one after another.
pub fn joined(files: PackFiles) -> Vec<u8> {
    files
        .languages
        .into_iter()
        .flat_map(|(_, bytes)| bytes)
        .chain(files.data)
        .collect()
}

/// The raw size and the compressed size, in bytes.
pub fn sizes(bytes: &[u8]) -> Result<[f64; 2]> {
    Ok([
        bytes.len() as f64,
        zstd::bulk::compress(bytes, ZSTD_LEVEL)?.len() as f64,
    ])
}
