//! The achievement and bestiary searches of Dofus, on its own files.

use std::fs;
use std::path::{Path, PathBuf};

use lorepack_format::fold::Markup;
use lorepack_testdata::dofus::D2o;
use tempfile::TempDir;

use super::size::{joined, sizes};
use super::substring::by_class;
use crate::inputs::classes;
use crate::inputs::dofus::{Dofus, drafted_pack, paths_in};
use crate::peers::dofus::{DECODING, Decoding, SEARCH_TABLE, SearchTable};
use crate::race::{OURS, Race};
use crate::report::print_table;
use crate::{Report, Result};

const ACHIEVEMENTS: &str = "rewardIds.itemsReward.item.name ~ ?1";
const BESTIARY: &str = "name ~ ?1 or drops.item.name ~ ?1";

pub fn run(folder: Option<&Path>, report: &mut Report) -> Result<()> {
    let Some(folder) = folder else {
        eprintln!("Left out: extension needs --dofus");
        return Ok(());
    };
    let inputs = Dofus::read(folder)?;
    let scratch = TempDir::new()?;
    let markup = Markup::default();
    let pack = inputs.pack(scratch.path())?;
    let decoding = Decoding::new(&inputs);
    let search_table = SearchTable::new(&inputs);

    for (name, table, filter, paths) in [
        (
            "Dofus's achievements",
            "achievement",
            ACHIEVEMENTS,
            &["rewardIds.itemsReward.item.name"][..],
        ),
        (
            "Dofus's bestiary",
            "monster",
            BESTIARY,
            &["name", "drops.item.name"],
        ),
    ] {
        let table = pack.table(table)?;
        let filter = table.prepare(filter)?;
        let key = table.number::<i32>("key")?;
        // Needles are drawn from the names that the search looks through, so that each finds
        // something.
        let mut names = Vec::new();
        for record in table.iter() {
            let record = record?;
            for path in paths {
                let selected = serde_json::to_value(record.select(&table.path(path)?)?)?;
                let values = match selected.as_array() {
                    Some(values) => values.as_slice(),
                    None => std::slice::from_ref(&selected),
                };
                for text in values.iter().filter_map(|value| value.as_str()) {
                    names.push(markup.fold(text));
                }
            }
        }
        names.sort_unstable();
        names.dedup();
        let mut classes = classes(&names);
        classes.retain(|class| class.is_long);

        let mean = by_class(
            &format!("{name}, by hits among its {} names", names.len()),
            &classes,
            |needles| {
                let race = Race::new(needles).enter(OURS, |typed| {
                    table
                        .filter(&filter)
                        .bind(typed)
                        .rows()?
                        .map(|record| Ok(record?.number(&key)))
                        .collect()
                })?;
                if table.name() == "achievement" {
                    return race
                        .enter(DECODING, |typed| Ok(decoding.achievements(typed)))?
                        .run();
                }
                let race = race.enter(DECODING, |typed| Ok(decoding.bestiary(typed)))?;
                race.enter(SEARCH_TABLE, |typed| Ok(search_table.bestiary(typed)))?
                    .run()
            },
        )?;
        report.keep(name, &mean);
    }
    print_sizes(folder)
}

fn print_sizes(folder: &Path) -> Result<()> {
    let is_table = |path: &Path| {
        path.extension()
            .is_some_and(|extension| extension == "d2o" || extension == "d2os")
    };
    let mut rows = Vec::new();
    for version in paths_in(folder, Path::is_dir)? {
        let name = version.file_name().unwrap_or_default().to_string_lossy();
        let files = paths_in(&version, is_table)?;
        rows.push(line_of_sizes(
            format!("{name}, {} files", files.len()),
            &files,
        )?);
        if let Some(monsters) = files
            .into_iter()
            .find(|file| file.ends_with("Monsters.d2o"))
        {
            rows.push(line_of_sizes(format!("{name}, Monsters"), &[monsters])?);
        }
    }
    let header = [
        "",
        "The files",
        "Their search tables",
        "A pack",
        "The files, zstd -19",
        "A pack, zstd -19",
    ];
    print_table(
        "Dofus's files and a pack of all that they hold, in MB",
        &header,
        rows,
    );
    Ok(())
}

fn line_of_sizes(name: String, paths: &[PathBuf]) -> Result<Vec<String>> {
    let files = paths
        .iter()
        .map(fs::read)
        .collect::<std::io::Result<Vec<_>>>()?;
    let search_tables: usize = files
        .iter()
        .map(|file| D2o::open(file).search_table_len)
        .sum();
    let [files_raw, files_compressed] = sizes(&files.concat())?;
    let [pack_raw, pack_compressed] = sizes(&joined(drafted_pack(paths)?))?;
    let mut cells = vec![name];
    for bytes in [
        files_raw,
        search_tables as f64,
        pack_raw,
        files_compressed,
        pack_compressed,
    ] {
        cells.push(format!("{:.2}", bytes / 1e6));
    }
    Ok(cells)
}
