//! Opening and one substring search, with none of the files in the system's cache.

use std::fs::{self, File};
use std::path::Path;
use std::time::Instant;

use lorepack::Pack;
use rustix::fs::{Advice, fadvise};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::positions;
use crate::inputs::{Corpus, classes};
use crate::peers::{sqlite, tantivy};
use crate::race::{OURS, Times, percentile};
use crate::report::{figure, print_table};
use crate::{Report, Result};

const NEEDLES_PER_CLASS: usize = 4;

/// Opens the files in a folder, and returns all the hits of a needle.
type Contender = fn(&Path, &str) -> Result<Vec<u32>>;

const CONTENDERS: [(&str, Contender); 3] = [
    (OURS, |folder, needle| {
        let pack = Pack::open(folder)?;
        let table = pack.table("entry")?;
        positions(table.filter("text ~ ?1").bind(needle).rows()?)
    }),
    (tantivy::POSTINGS, |folder, needle| {
        tantivy::Texts::open(folder)?.all_hits(needle, 2)
    }),
    (sqlite::NAME, |folder, needle| {
        sqlite::Texts::open(folder)?.all_hits(needle)
    }),
];

pub fn run(corpus: &Corpus, report: &mut Report) -> Result<()> {
    sqlite::Texts::create(corpus)?;
    tantivy::Texts::create(corpus)?;
    // The system keeps the pages of a file that is mapped, as the corpus's own pack is.
    let copy = TempDir::new()?;
    copy_folder(corpus.folder.path(), copy.path())?;

    // For each contender, the time and the bytes of each search.
    let mut samples = CONTENDERS.map(|_| (Vec::new(), Vec::new()));
    for class in classes(&corpus.folded) {
        let step = class.needles.len().div_ceil(NEEDLES_PER_CLASS);
        for needle in class.needles.iter().step_by(step) {
            let mut answers = Vec::new();
            for ((_, search), (times, sizes)) in CONTENDERS.iter().zip(&mut samples) {
                evict_folder(copy.path())?;
                let bytes_before = bytes_read_from_disk()?;
                let started = Instant::now();
                answers.push(search(copy.path(), needle)?);
                times.push(started.elapsed().as_secs_f64() * 1e6);
                sizes.push((bytes_read_from_disk()? - bytes_before) as f64);
            }
            if answers.iter().any(|answer| *answer != answers[0]) {
                return Err(format!("the contenders disagree on {needle:?}").into());
            }
        }
    }

    let mut medians = Times(Vec::new());
    let mut lines = Vec::new();
    for ((name, _), (times, sizes)) in CONTENDERS.iter().zip(&samples) {
        let size = percentile(sizes, 50);
        if size == 0.0 {
            println!(
                "\nA cold cache was not measured, since the temporary folder is not on a disk."
            );
            return Ok(());
        }
        let median = percentile(times, 50);
        medians.0.push((name, median));
        let figures = [median / 1e3, percentile(times, 100) / 1e3, size / 1e6];
        lines.push(
            [name.to_string()]
                .into_iter()
                .chain(figures.map(figure))
                .collect(),
        );
    }
    let header = ["", "Median, ms", "Slowest, ms", "Median MB read"];
    print_table("Open and search, from a cold cache", &header, lines);
    report.keep("First query from a cold disk", &medians);
    Ok(())
}

fn copy_folder(source: &Path, destination: &Path) -> Result<()> {
    for entry in WalkDir::new(source).min_depth(1) {
        let entry = entry?;
        let copy = destination.join(entry.path().strip_prefix(source)?);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else {
            fs::copy(entry.path(), &copy)?;
            // A page that has not been written to the disk cannot be evicted.
            File::open(copy)?.sync_all()?;
        }
    }
    Ok(())
}

fn evict_folder(folder: &Path) -> Result<()> {
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let file = File::open(entry.path())?;
            fadvise(file, 0, None, Advice::DontNeed)?;
        }
    }
    Ok(())
}

/// How many bytes this process has had fetched from storage, as Linux counts them.
fn bytes_read_from_disk() -> Result<u64> {
    let counters = fs::read_to_string("/proc/self/io")?;
    let mut lines = counters.lines();
    let count = lines.find_map(|line| line.strip_prefix("read_bytes: "));
    Ok(count.ok_or("the system does not count reads")?.parse()?)
}
