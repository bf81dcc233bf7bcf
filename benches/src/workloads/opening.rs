//! Opening, one substring search and closing, with the files in the system's cache.

use lorepack::Pack;
use tempfile::TempDir;

use super::positions;
use super::substring::by_class;
use crate::inputs::{Corpus, classes, pack_of_texts};
use crate::peers::{sqlite, tantivy};
use crate::race::{OURS, Race, Times, used};
use crate::report::print_races;
use crate::{Report, Result};

pub fn run(corpus: &Corpus, report: &mut Report) -> Result<()> {
    // Only the peers' files are needed here, because each timed search opens them again.
    sqlite::Texts::create(corpus)?;
    tantivy::Texts::create(corpus)?;

    let classes = classes(&corpus.folded);
    let mean = by_class("Open, search and close", &classes, |needles| {
        open_and_search(corpus, needles)
    })?;
    report.keep("Open and first query", &mean);

    let times = open_only(corpus)?;
    print_races("Open and close", &[(corpus.name.clone(), times)]);
    Ok(())
}

fn open_and_search(corpus: &Corpus, needles: &[String]) -> Result<Times> {
    let mut race = Race::new(needles);
    race.enter(OURS, |needle| {
        let pack = Pack::open(&corpus.folder)?;
        let table = pack.table("entry")?;
        let hits = table.filter("text ~ ?1").bind(needle).rows()?;
        positions(hits)
    })?;
    for gram_count in tantivy::GRAM_COUNTS {
        race.enter(tantivy::POSTINGS, move |needle| {
            tantivy::Texts::open(corpus.folder.path())?.all_hits(needle, gram_count)
        })?;
    }
    race.enter(sqlite::NAME, |needle| {
        sqlite::Texts::open(corpus.folder.path())?.all_hits(needle)
    })?;
    race.run()
}

/// Opens the corpus's pack and one ten times its size, to show whether the size matters.
fn open_only(corpus: &Corpus) -> Result<Times> {
    let larger = TempDir::new()?;
    pack_of_texts(&corpus.tenfold(), true)?.write(&larger)?;

    let mut race = Race::new(&[()]);
    race.enter(OURS, |()| used(Pack::open(&corpus.folder)?))?;
    race.enter("ten times the texts", |()| used(Pack::open(&larger)?))?;
    race.run()
}
