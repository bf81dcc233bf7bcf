//! Opening, one substring search and closing, with the files in the system's cache.

use lorepack::Pack;
use tempfile::TempDir;

use super::positions;
use super::substring::by_class;
use crate::inputs::{Corpus, classes, pack_of_texts};
use crate::peers::{sqlite, tantivy};
use crate::race::{OURS, Race, used};
use crate::report::print_races;
use crate::{Report, Result};

pub fn run(corpus: &Corpus, report: &mut Report) -> Result<()> {
    drop((
        sqlite::Texts::create(corpus)?,
        tantivy::Texts::create(corpus)?,
    ));
    let ours = |typed: &String| {
        positions(
            Pack::open(&corpus.folder)?
                .table("entry")?
                .filter("text ~ ?1")
                .bind(typed)
                .rows()?,
        )
    };
    let mean = by_class(
        "Open, search and close",
        &classes(&corpus.folded),
        |needles| {
            let mut race = Race::new(needles).enter(OURS, ours)?;
            for count in tantivy::GRAM_COUNTS {
                race = race.enter(tantivy::POSTINGS, move |typed| {
                    tantivy::Texts::open(corpus)?.all_hits(typed, count)
                })?;
            }
            race.enter(sqlite::NAME, |typed| {
                sqlite::Texts::open(corpus)?.all_hits(typed)
            })?
            .run()
        },
    )?;
    report.keep("Open and first query", &mean);

    let tenfold = TempDir::new()?;
    pack_of_texts(&corpus.tenfold(), true)?.write(&tenfold)?;
    let times = Race::new(&[()])
        .enter(OURS, |()| used(Pack::open(&corpus.folder)?))?
        .enter("ten times the texts", |()| used(Pack::open(&tenfold)?))?
        .run()?;
    print_races("Open and close", &[(corpus.name.clone(), times)]);
    Ok(())
}
