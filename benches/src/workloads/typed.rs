//! Reading through generated types, beside the same reads through handles.

mod data {
    include!(concat!(env!("OUT_DIR"), "/data.rs"));
}

use lorepack::{EnumValue, List, Record};
use rand::seq::SliceRandom;
use tempfile::TempDir;

use crate::Result;
use crate::inputs::random;
use crate::race::Race;
use crate::report::print_races;

const ITEMS: u32 = 20_000;
const TYPED: &str = "generated types";
const HANDLES: &str = "handles";

pub fn run() -> Result<()> {
    let folder = TempDir::new()?;
    lorepack_testdata::write_game(folder.path(), 1, ITEMS)?;
    lorepack_compiler::compile(&folder)?.pack.write(&folder)?;
    let game = data::Tables::open(&folder)?;
    let (items, monsters) = (game.item(), game.monster());
    let (plain_items, plain_monsters) = (items.untyped(), monsters.untyped());
    let (level, price) = (
        plain_items.number::<u16>("level")?,
        plain_items.number::<Option<u32>>("price")?,
    );
    let (name, rarity) = (plain_items.field("name")?, plain_items.field("rarity")?);
    let (drops, item) = (
        plain_monsters.field("drops")?,
        plain_monsters.field("drops.item")?,
    );

    let mut keys = items
        .iter()
        .map(|item| Ok(item?.id()))
        .collect::<Result<Vec<_>>>()?;
    keys.shuffle(&mut random());
    let records = keys
        .iter()
        .map(|&key| Ok(items.require(key).map(|it| (it, Record::from(it)))?))
        .collect::<Result<Vec<_>>>()?;
    let droppers = monsters
        .iter()
        .map(|it| Ok(it.map(|it| (it, Record::from(it)))?))
        .collect::<Result<Vec<_>>>()?;

    let races = [
        (
            "Get by key, and read two numbers",
            Race::new(&keys)
                .enter(TYPED, |key| {
                    Ok(items.get(*key)?.map(|it| (it.level(), it.price())))
                })?
                .enter(HANDLES, |key| {
                    Ok(plain_items
                        .get(*key)?
                        .map(|it| (it.number(&level), it.number(&price))))
                })?
                .run()?,
        ),
        (
            "Add up a number in all the items",
            Race::new(&[()])
                .enter(TYPED, |()| {
                    items
                        .iter()
                        .map(|it| Ok(u64::from(it?.level())))
                        .sum::<Result<u64>>()
                })?
                .enter(HANDLES, |()| {
                    plain_items
                        .iter()
                        .map(|it| Ok(u64::from(it?.number(&level))))
                        .sum()
                })?
                .run()?,
        ),
        (
            "Read a text",
            Race::new(&records)
                .enter(TYPED, |(it, _)| Ok(it.name()?))?
                .enter(HANDLES, |(_, it)| Ok(it.get(&name)?))?
                .run()?,
        ),
        (
            "Read an enum",
            Race::new(&records)
                .enter(TYPED, |(it, _)| Ok(it.rarity() as i64))?
                .enter(HANDLES, |(_, it)| Ok(it.get::<&EnumValue>(&rarity)?.number))?
                .run()?,
        ),
        (
            "Follow a monster's drops to their levels",
            Race::new(&droppers)
                .enter(TYPED, |(it, _)| {
                    it.drops()?
                        .into_iter()
                        .map(|drop| Ok(u64::from(drop?.item()?.level())))
                        .sum::<Result<u64>>()
                })?
                .enter(HANDLES, |(_, it)| {
                    let level_of = |drop: Record<'_>| {
                        Ok(u64::from(drop.get::<Record<'_>>(&item)?.number(&level)))
                    };
                    it.get::<List<'_>>(&drops)?
                        .iter()
                        .map(|drop| level_of(drop?))
                        .sum()
                })?
                .run()?,
        ),
    ];
    print_races(
        &format!("Typed reads, among {ITEMS} items"),
        &races.map(|(name, times)| (name.to_owned(), times)),
    );
    Ok(())
}
