//! The game in SQLite, with a trigram index for each table that has texts, and join tables that
//! lead back from items.

use std::path::Path;

use lorepack_format::fold::Markup;
use rusqlite::Connection;

use super::sqlite::{create, finish, index_trigrams, insert};
use crate::Result;
use crate::inputs::Game;

pub const BESTIARY: &str = "
    SELECT rowid FROM monster_search WHERE monster_search MATCH ?1
    UNION SELECT monster FROM item_search CROSS JOIN dropped ON item = item_search.rowid WHERE item_search MATCH ?1
    ORDER BY 1";

pub const ACHIEVEMENTS: &str = "
    SELECT rowid FROM achievement_search WHERE achievement_search MATCH ?1
    UNION SELECT achievement FROM item_search CROSS JOIN reward ON item = item_search.rowid WHERE item_search MATCH ?1
    ORDER BY 1";

pub fn database(path: &Path, game: &Game) -> Result<Connection> {
    let markup = Markup::default();
    let fill = |database: &Connection| {
        database.execute_batch(
            "CREATE TABLE item (id INTEGER PRIMARY KEY, folded TEXT);
             CREATE TABLE monster (id INTEGER PRIMARY KEY, folded TEXT);
             CREATE TABLE achievement (id INTEGER PRIMARY KEY, folded TEXT);
             CREATE TABLE dropped (item INTEGER, monster INTEGER, PRIMARY KEY (item, monster) ON CONFLICT IGNORE) WITHOUT ROWID;
             CREATE TABLE reward (item INTEGER, achievement INTEGER, PRIMARY KEY (item, achievement) ON CONFLICT IGNORE) WITHOUT ROWID;",
        )?;
        insert(
            database,
            "item",
            (0_u32..).zip(game.items.iter().map(|name| markup.fold(name))),
        )?;
        for (id, monster) in (0_u32..).zip(&game.monsters) {
            insert(database, "monster", [(id, markup.fold(&monster.name))])?;
            insert(
                database,
                "dropped",
                monster.drops.iter().map(|item| (item, id)),
            )?;
        }
        for (id, achievement) in (0_u32..).zip(&game.achievements) {
            // One document for all its own texts saves SQLite a search and a join. No needle has a
            // line break.
            let texts = [&achievement.name, &achievement.description]
                .into_iter()
                .chain(&achievement.objectives);
            let folded: Vec<String> = texts.map(|text| markup.fold(text)).collect();
            insert(database, "achievement", [(id, folded.join("\n"))])?;
            insert(
                database,
                "reward",
                achievement.rewards.iter().map(|item| (item, id)),
            )?;
        }
        for table in ["item", "monster", "achievement"] {
            index_trigrams(database, table, "folded")?;
        }
        Ok(())
    };
    finish(create(path, fill)?)
}
