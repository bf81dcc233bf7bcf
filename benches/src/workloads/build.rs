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
    let (more_texts, more_rows) = (
        corpus.tenfold(),
        encounters(options.encounters.as_deref(), 10)?,
    );
    let texts = Race::new(&[()])
        .enter(OURS, |()| used(pack_of_texts(&corpus.texts, true)?))?
        .enter(sqlite::NAME, |()| {
            used(sqlite::create(IN_MEMORY, |it| {
                sqlite::fill_with_texts(it, corpus)
            })?)
        })?
        .enter(TENFOLD, |()| used(pack_of_texts(&more_texts, true)?))?
        .run()?;
    let numbers = Race::new(&[()])
        .enter(OURS, |()| used(pack_of_encounters(rows)?))?
        .enter(sqlite::NAME, |()| {
            used(sqlite::create(IN_MEMORY, |it| {
                sqlite::fill_with_encounters(it, rows)
            })?)
        })?
        .enter(TENFOLD, |()| used(pack_of_encounters(&more_rows)?))?
        .run()?;
    let races = [
        ("Build texts, on all cores".to_owned(), texts),
        ("Build encounters, on all cores".to_owned(), numbers),
    ];
    print_races("Build", &races);
    races
        .iter()
        .for_each(|(name, times)| report.keep(name, &Times(times.0[..2].to_vec())));
    Ok(())
}
