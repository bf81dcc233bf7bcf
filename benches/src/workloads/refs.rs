//! Searches that go through refs: achievements by their texts and rewards, and monsters by their
//! names and drops.

use lorepack_format::fold::{Markup, fold};

use super::positions;
use super::substring::by_class;
use crate::inputs::{Corpus, Game, classes};
use crate::peers::{sqlite, sqlite_game};
use crate::race::{OURS, Race};
use crate::{Report, Result};

const ACHIEVEMENTS: &str = "name ~ ?1 or description ~ ?1 or objectives ~ ?1 or rewards.name ~ ?1";
const BESTIARY: &str = "name ~ ?1 or drops.name ~ ?1";

pub fn run(corpus: &Corpus, report: &mut Report) -> Result<()> {
    let game = Game::new(corpus);
    let pack = game.pack()?;
    let database = sqlite_game::database(&corpus.folder.path().join("game.sqlite"), &game)?;
    database.execute_batch("BEGIN")?;
    let markup = Markup::default();
    let item_names: Vec<String> = game.items.iter().map(|name| markup.fold(name)).collect();
    let mut classes = classes(&item_names);
    classes.retain(|class| class.is_long);

    for (name, table, filter, sql) in [
        (
            "Achievements through refs",
            "achievement",
            ACHIEVEMENTS,
            sqlite_game::ACHIEVEMENTS,
        ),
        (
            "Bestiary through refs",
            "monster",
            BESTIARY,
            sqlite_game::BESTIARY,
        ),
    ] {
        let table = pack.table(table)?;
        let filter = table.prepare(filter)?;
        let mean = by_class(
            &format!("{name}, by hits among the items"),
            &classes,
            |needles| {
                let mut statement = database.prepare(sql)?;
                Race::new(needles)
                    .enter_as(
                        OURS,
                        |typed| Ok(table.filter(&filter).bind(typed).rows()?),
                        positions,
                    )?
                    .enter(sqlite::NAME, |typed| {
                        sqlite::ids(&mut statement, [sqlite::phrase(&fold(typed))])
                    })?
                    .run()
            },
        )?;
        report.keep(name, &mean);
    }
    Ok(())
}
