//! Generates a game of any size.
//!
//! The order in which random numbers are drawn decides the files, so changing it changes the
//! inputs of tests and benchmarks.

use std::path::Path;
use std::{fs, io};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::prose::{self, Prose, Script};

const LANGUAGES: [&str; 3] = ["fr", "en", "ja"];

/// Writes a game with the sample's manifest into `folder`: `item_count` items, a seventh as many
/// monsters, and a fifteenth as many achievements.
pub fn write_game(folder: &Path, seed: u64, item_count: u32) -> io::Result<()> {
    let item_count = item_count.max(1);
    let mut generator = Generator {
        random: ChaCha8Rng::seed_from_u64(seed),
        prose: [Script::French, Script::English, Script::Japanese]
            .map(|script| Prose::new(seed, script)),
        item_count,
        monster_count: item_count.div_ceil(7),
        achievement_count: item_count.div_ceil(15).min(u16::MAX.into()),
        trophy_count: item_count.div_ceil(100).min(u16::MAX.into()),
    };
    let files = [
        (
            "lorepack.toml",
            include_str!("../game/lorepack.toml").to_owned(),
        ),
        (
            "affinities.tsv",
            include_str!("../game/affinities.tsv").to_owned(),
        ),
        ("items.csv", generator.items()),
        ("monsters.json", generator.monsters()),
        ("achievements.jsonl", generator.achievements()),
        ("objectives.csv", generator.objectives()),
        ("titles.csv", generator.titles()),
        ("ornaments.csv", generator.ornaments()),
        ("ornament_names.csv", generator.ornament_names()),
    ];
    fs::create_dir_all(folder)?;
    for (name, content) in files {
        fs::write(folder.join(name), content)?;
    }
    Ok(())
}

struct Generator {
    random: ChaCha8Rng,
    /// A source of text for each of [`LANGUAGES`].
    prose: [Prose; 3],
    item_count: u32,
    monster_count: u32,
    achievement_count: u32,
    /// The number of titles, which is also the number of ornaments.
    trophy_count: u32,
}

/// Writes a header and the rows numbered from 1 to `count`. Made-up text has no commas, quotes or
/// line breaks, so cells need no quoting.
fn csv(header: &str, count: u32, mut row: impl FnMut(u32) -> String) -> String {
    let mut file = format!("{header}\n");
    for number in 1..=count {
        file += &row(number);
        file.push('\n');
    }
    file
}

impl Generator {
    fn names(&mut self) -> [String; 3] {
        self.prose.each_mut().map(Prose::name)
    }

    fn name_object(&mut self) -> Value {
        LANGUAGES.into_iter().zip(self.names()).collect()
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        prose::pick(choices, &mut self.random)
    }

    /// Makes a list of between 0 and `max` elements.
    fn list<T>(&mut self, max: u32, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let len = self.random.random_range(0..=max);
        (0..len).map(|_| element(self)).collect()
    }

    /// Draws a number from 1 to `max`.
    fn up_to(&mut self, max: u32) -> u32 {
        self.random.random_range(1..=max)
    }

    fn items(&mut self) -> String {
        let header = "id,name_fr,name_en,name_ja,kind,level,rarity,price,description_fr,description_en,description_ja";
        csv(header, self.item_count, |id| {
            // The manifest wants names to be unique.
            let names = self.names().map(|name| format!("{name} {id}")).join(",");
            let kind = self.pick(&[
                "resource", "resource", "weapon", "armour", "potion", "quest",
            ]);
            let rarity = self.pick(&["", "", "", "common", "rare", "rare", "epic"]);
            let price = if kind == "quest" {
                String::new()
            } else {
                self.up_to(10_000).to_string()
            };
            let descriptions = self.prose.each_mut().map(Prose::description).join(",");
            let level = self.up_to(200);
            format!("{id},{names},{kind},{level},{rarity},{price},{descriptions}")
        })
    }

    fn monsters(&mut self) -> String {
        let mut monsters = Vec::new();
        for number in 1..=self.monster_count {
            let drops = self.list(8, Self::monster_drop);
            monsters.push(json!({
                "slug": format!("monster-{number}"),
                "name": self.name_object(),
                "level": self.up_to(200),
                "element": self.pick(&["wood", "fire", "water"]),
                "boss": self.up_to(20) == 1,
                "drops": drops,
            }));
        }
        format!("{:#}\n", Value::Array(monsters))
    }

    fn monster_drop(&mut self) -> Value {
        let chance = f64::from(self.up_to(1000)) / 10.0;
        json!({
            "item": self.up_to(self.item_count),
            "chance": chance,
            "quest_only": self.up_to(6) == 1,
        })
    }

    fn achievements(&mut self) -> String {
        let mut lines = String::new();
        for id in 1..=self.achievement_count {
            let rewards = json!({
                "experience": self.up_to(20_000),
                "items": self.list(3, Self::item_and_quantity),
                "titles": self.list(1, Self::trophy_id),
                "ornaments": self.list(1, Self::trophy_id),
            });
            let achievement = json!({
                "id": id,
                "name": self.name_object(),
                "points": self.up_to(50),
                "rewards": rewards,
            });
            lines += &format!("{achievement}\n");
        }
        lines
    }

    fn item_and_quantity(&mut self) -> [u32; 2] {
        [self.up_to(self.item_count), self.up_to(10)]
    }

    fn trophy_id(&mut self) -> u32 {
        self.up_to(self.trophy_count)
    }

    fn objectives(&mut self) -> String {
        let header = "achievement,step,monster,count,text_fr,text_en,text_ja";
        csv(header, 2 * self.achievement_count, |step| {
            let achievement = self.up_to(self.achievement_count);
            let monster = self.up_to(self.monster_count);
            let count = self.up_to(50);
            let texts = self.names().join(",");
            format!("{achievement},{step},monster-{monster},{count},{texts}")
        })
    }

    fn titles(&mut self) -> String {
        csv("id,fr,en,ja", self.trophy_count, |id| {
            format!("{id},{}", self.names().join(","))
        })
    }

    fn ornaments(&mut self) -> String {
        csv("id,colour", self.trophy_count, |id| {
            format!("{id},#{:06x}", self.up_to(0xff_ffff))
        })
    }

    fn ornament_names(&mut self) -> String {
        csv("ornament,language,name", self.trophy_count, |id| {
            let rows = LANGUAGES
                .into_iter()
                .zip(self.names())
                .map(|(tag, name)| format!("{id},{tag},{name}"));
            rows.collect::<Vec<_>>().join("\n")
        })
    }
}
