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
    let items = game.item();
    let monsters = game.monster();
    let plain_items = items.untyped();
    let plain_monsters = monsters.untyped();
    let level = plain_items.number::<u16>("level")?;
    let price = plain_items.number::<Option<u32>>("price")?;
    let name = plain_items.field("name")?;
    let rarity = plain_items.field("rarity")?;
    let drops = plain_monsters.field("drops")?;
    let dropped_item = plain_monsters.field("drops.item")?;

    let mut keys = items
        .iter()
        .map(|item| Ok(item?.id()))
        .collect::<Result<Vec<_>>>()?;
    keys.shuffle(&mut random());
    let mut records = Vec::new();
    for &key in &keys {
        let item = items.require(key)?;
        records.push((item, Record::from(item)));
    }
    let mut droppers = Vec::new();
    for monster in monsters.iter() {
        let monster = monster?;
        droppers.push((monster, Record::from(monster)));
    }

    let races = [
        (
            "Get by key, and read two numbers",
            Race::new(&keys)
                .enter(TYPED, |key| {
                    Ok(items.get(*key)?.map(|item| (item.level(), item.price())))
                })?
                .enter(HANDLES, |key| {
                    Ok(plain_items
                        .get(*key)?
                        .map(|item| (item.number(&level), item.number(&price))))
                })?
                .run()?,
        ),
        (
            "Add up a number in all the items",
            Race::new(&[()])
                .enter(TYPED, |()| {
                    items
                        .iter()
                        .map(|item| Ok(u64::from(item?.level())))
                        .sum::<Result<u64>>()
                })?
                .enter(HANDLES, |()| {
                    plain_items
                        .iter()
                        .map(|item| Ok(u64::from(item?.number(&level))))
                        .sum()
                })?
                .run()?,
        ),
        (
            "Read a text",
            Race::new(&records)
                .enter(TYPED, |(item, _)| Ok(item.name()?))?
                .enter(HANDLES, |(_, item)| Ok(item.get(&name)?))?
                .run()?,
        ),
        (
            "Read an enum",
            Race::new(&records)
                .enter(TYPED, |(item, _)| Ok(item.rarity() as i64))?
                .enter(HANDLES, |(_, item)| {
                    Ok(item.get::<&EnumValue>(&rarity)?.number)
                })?
                .run()?,
        ),
        (
            "Follow a monster's drops to their levels",
            Race::new(&droppers)
                .enter(TYPED, |(monster, _)| {
                    monster
                        .drops()?
                        .into_iter()
                        .map(|drop| Ok(u64::from(drop?.item()?.level())))
                        .sum::<Result<u64>>()
                })?
                .enter(HANDLES, |(_, monster)| {
                    let level_of = |drop: Record<'_>| {
                        Ok(u64::from(
                            drop.get::<Record<'_>>(&dropped_item)?.number(&level),
                        ))
                    };
                    monster
                        .get::<List<'_>>(&drops)?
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
