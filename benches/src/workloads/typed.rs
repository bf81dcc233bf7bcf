//! Reading through generated types, beside the same reads through handles.

mod data {
    include!(concat!(env!("OUT_DIR"), "/data.rs"));
}

use data::{Item, Tables};
use lorepack::{EnumValue, List, Record};
use rand::seq::SliceRandom;
use tempfile::TempDir;

use crate::Result;
use crate::inputs::random;
use crate::race::{Race, Times};
use crate::report::print_races;

const ITEMS: u32 = 20_000;
const GENERATED: &str = "generated types";
const HANDLES: &str = "handles";

/// One item, as each contender holds it.
type ItemPair<'p> = (Item<'p>, Record<'p>);

pub fn run() -> Result<()> {
    let folder = TempDir::new()?;
    lorepack_testdata::write_game(folder.path(), 1, ITEMS)?;
    lorepack_compiler::compile(&folder)?.pack.write(&folder)?;
    let game = Tables::open(&folder)?;

    let mut keys = Vec::new();
    for item in game.item().iter() {
        keys.push(item?.id());
    }
    keys.shuffle(&mut random());
    let mut items = Vec::new();
    for &key in &keys {
        let item = game.item().require(key)?;
        items.push((item, Record::from(item)));
    }

    let races = [
        ("Get by key, and read two numbers", get(&game, &keys)?),
        ("Add up a number in all the items", sum_levels(&game)?),
        ("Read a text", read_text(&game, &items)?),
        ("Read an enum", read_enum(&game, &items)?),
        (
            "Follow a monster's drops to their levels",
            follow_drops(&game)?,
        ),
    ];
    let races = races.map(|(name, times)| (name.to_owned(), times));
    print_races(&format!("Typed reads, among {ITEMS} items"), &races);
    Ok(())
}

fn get(game: &Tables, keys: &[u32]) -> Result<Times> {
    let items = game.item();
    let untyped_items = items.untyped();
    let level = untyped_items.number::<u16>("level")?;
    let price = untyped_items.number::<Option<u32>>("price")?;

    let mut race = Race::new(keys);
    race.enter(GENERATED, |&key| {
        let item = items.get(key)?;
        Ok(item.map(|item| (item.level(), item.price())))
    })?;
    race.enter(HANDLES, |&key| {
        let item = untyped_items.get(key)?;
        Ok(item.map(|item| (item.number(&level), item.number(&price))))
    })?;
    race.run()
}

fn sum_levels(game: &Tables) -> Result<Times> {
    let items = game.item();
    let untyped_items = items.untyped();
    let level = untyped_items.number::<u16>("level")?;

    let mut race = Race::<_, u64>::new(&[()]);
    race.enter(GENERATED, |()| {
        let levels = items.iter().map(|item| Ok(u64::from(item?.level())));
        levels.sum()
    })?;
    race.enter(HANDLES, |()| {
        let records = untyped_items.iter();
        let levels = records.map(|item| Ok(u64::from(item?.number(&level))));
        levels.sum()
    })?;
    race.run()
}

fn read_text(game: &Tables, items: &[ItemPair<'_>]) -> Result<Times> {
    let name = game.item().untyped().field("name")?;

    let mut race = Race::new(items);
    race.enter(GENERATED, |(item, _)| Ok(item.name()?))?;
    race.enter(HANDLES, |(_, record)| Ok(record.get(&name)?))?;
    race.run()
}

fn read_enum(game: &Tables, items: &[ItemPair<'_>]) -> Result<Times> {
    let rarity = game.item().untyped().field("rarity")?;

    let mut race = Race::new(items);
    race.enter(GENERATED, |(item, _)| Ok(item.rarity() as i64))?;
    race.enter(HANDLES, |(_, record)| {
        let value: &EnumValue = record.get(&rarity)?;
        Ok(value.number)
    })?;
    race.run()
}

/// Adds up the levels of the items that each monster drops.
fn follow_drops(game: &Tables) -> Result<Times> {
    let untyped_monsters = game.monster().untyped();
    let drops = untyped_monsters.field("drops")?;
    let dropped_item = untyped_monsters.field("drops.item")?;
    let level = game.item().untyped().number::<u16>("level")?;
    let mut monsters = Vec::new();
    for monster in game.monster().iter() {
        let monster = monster?;
        monsters.push((monster, Record::from(monster)));
    }

    let mut race = Race::<_, u64>::new(&monsters);
    race.enter(GENERATED, |(monster, _)| {
        let list = monster.drops()?.into_iter();
        let levels = list.map(|drop| Ok(u64::from(drop?.item()?.level())));
        levels.sum()
    })?;
    race.enter(HANDLES, |(_, record)| {
        let level_of = |drop: Record<'_>| {
            let item: Record<'_> = drop.get(&dropped_item)?;
            Ok(u64::from(item.number(&level)))
        };
        let list: List<'_> = record.get(&drops)?;
        list.iter().map(|drop| level_of(drop?)).sum()
    })?;
    race.run()
}
