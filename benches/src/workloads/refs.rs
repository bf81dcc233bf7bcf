//! Searches that go through refs: achievements by their texts and rewards, and monsters by their
//! names and drops.

use lorepack::Pack;
use lorepack_format::fold::{Markup, fold_query};
use rusqlite::Connection;

use super::positions;
use super::substring::by_class;
use crate::inputs::{Corpus, Game, classes};
use crate::peers::{sqlite, sqlite_game};
use crate::race::{OURS, Race, Times};
use crate::{Report, Result};

/// One search, as lorepack and SQLite are asked for it.
struct Search {
    name: &'static str,
    table: &'static str,
    filter: &'static str,
    sql: &'static str,
}

const SEARCHES: [Search; 2] = [
    Search {
        name: "Achievements through refs",
        table: "achievement",
        filter: "name ~ ?1 or description ~ ?1 or objectives ~ ?1 or rewards.name ~ ?1",
        sql: sqlite_game::ACHIEVEMENTS,
    },
    Search {
        name: "Bestiary through refs",
        table: "monster",
        filter: "name ~ ?1 or drops.name ~ ?1",
        sql: sqlite_game::BESTIARY,
    },
];

pub fn run(corpus: &Corpus, report: &mut Report) -> Result<()> {
    let game = Game::new(corpus);
    let pack = game.pack()?;
    let database = sqlite_game::database(&corpus.folder.path().join("game.sqlite"), &game)?;
    // Within one transaction, a statement takes no lock and checks no schema.
    database.execute_batch("BEGIN")?;

    let markup = Markup::default();
    let item_names: Vec<String> = game.items.iter().map(|name| markup.fold(name)).collect();
    let mut classes = classes(&item_names);
    // The SQL only uses trigram indexes, which cannot find a shorter needle.
    classes.retain(|class| class.is_long);

    for search in &SEARCHES {
        let title = format!("{}, by hits among the items", search.name);
        let mean = by_class(&title, &classes, |needles| {
            time_search(search, &pack, &database, needles)
        })?;
        report.keep(search.name, &mean);
    }
    Ok(())
}

fn time_search(
    search: &Search,
    pack: &Pack,
    database: &Connection,
    needles: &[String],
) -> Result<Times> {
    let table = pack.table(search.table)?;
    let filter = table.prepare(search.filter)?;
    let mut statement = database.prepare(search.sql)?;
    let ours = |needle: &String| Ok(table.filter(&filter).bind(needle).rows()?);

    let mut race = Race::new(needles);
    race.enter_as(OURS, ours, positions)?;
    race.enter(sqlite::NAME, |needle| {
        let phrase = sqlite::phrase(&fold_query(needle));
        sqlite::ids(&mut statement, [phrase])
    })?;
    race.run()
}
