//! Building in memory from records in memory, and the same with ten times the data.

use crate::inputs::{Corpus, Encounter, encounters, pack_of_encounters, pack_of_texts};
use crate::peers::sqlite::{self, IN_MEMORY};
use crate::race::{OURS, Race, Times, used};
use crate::report::print_races;
use crate::{Options, Report, Result};

const TENFOLD: &str = "ten times the data";

pub fn run(
    corpus: &Corpus,
    rows: &[Encounter],
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let texts = build_texts(corpus)?;
    let more_rows = encounters(options.encounters.as_deref(), 10)?;
    let numbers = build_encounters(rows, &more_rows)?;
    let races = [
        ("Build texts, on all cores".to_owned(), texts),
        ("Build encounters, on all cores".to_owned(), numbers),
    ];
    print_races("Build", &races);
    for (name, times) in &races {
        // The summary compares only lorepack and SQLite, which are the first two contenders.
        report.keep(name, &Times(times.0[..2].to_vec()));
    }
    Ok(())
}

fn build_texts(corpus: &Corpus) -> Result<Times> {
    let more_texts = corpus.tenfold();
    let mut race = Race::new(&[()]);
    race.enter(OURS, |()| used(pack_of_texts(&corpus.texts, true)?))?;
    race.enter(sqlite::NAME, |()| {
        let database = sqlite::create(IN_MEMORY, |database| {
            sqlite::fill_with_texts(database, corpus)
        })?;
        used(database)
    })?;
    race.enter(TENFOLD, |()| used(pack_of_texts(&more_texts, true)?))?;
    race.run()
}

fn build_encounters(rows: &[Encounter], more_rows: &[Encounter]) -> Result<Times> {
    let mut race = Race::new(&[()]);
    race.enter(OURS, |()| used(pack_of_encounters(rows)?))?;
    race.enter(sqlite::NAME, |()| {
        let database = sqlite::create(IN_MEMORY, |database| {
            sqlite::fill_with_encounters(database, rows)
        })?;
        used(database)
    })?;
    race.enter(TENFOLD, |()| used(pack_of_encounters(more_rows)?))?;
    race.run()
}
