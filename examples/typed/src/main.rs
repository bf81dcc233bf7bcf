//! The sample game through generated types: `cargo run -p typed-example`.

use typed_example::data::{Drop, Item, Monster, Rarity, Tables};

fn main() -> lorepack::Result<()> {
    let game = Tables::open(concat!(env!("OUT_DIR"), "/pack"))?.with_language("en")?;

    let boar = game.monster().require("sap-boar")?;
    println!(
        "{}, level {}, {:?}",
        boar.name()?,
        boar.level(),
        boar.element()
    );
    for drop in boar.drops()? {
        let drop = drop?;
        println!(
            "  drops {} {}% of the time",
            drop.item()?.name()?,
            drop.chance()
        );
    }

    let is_precious = Item::RARITY
        .ge(Rarity::Rare)
        .and(Item::NAME.contains("amber"));
    let hoarders = game
        .monster()
        .filter(Monster::DROPS.then(Drop::ITEM).any(is_precious));
    for monster in hoarders.sort(Monster::NAME).rows()? {
        println!("{} has precious amber", monster?.name()?);
    }

    for hit in game.achievement().search("amber").limit(3).hits()? {
        println!(
            "{} ({} points): {}",
            hit.record.name()?,
            hit.record.points(),
            hit.text
        );
    }
    Ok(())
}
