use lorepack::Pack;
use lorepack_writer::{Builder, Schema, Table, Value};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Corpus, fields, random};
use crate::Result;

const ITEMS: u32 = 12_000;
const MONSTERS: usize = 3_000;
const ACHIEVEMENTS: usize = 1_500;
const LONGEST_NAME: usize = 40;

/// A game whose monsters drop items and whose achievements reward them, with its texts drawn from a
/// corpus. A record's key is its position.
pub struct Game {
    pub items: Vec<String>,
    pub monsters: Vec<Monster>,
    pub achievements: Vec<Achievement>,
}

pub struct Monster {
    pub name: String,
    pub drops: Vec<u32>,
}

pub struct Achievement {
    pub name: String,
    pub description: String,
    pub objectives: Vec<String>,
    pub rewards: Vec<u32>,
}

impl Game {
    pub fn new(corpus: &Corpus) -> Self {
        let is_name = |text: &&String| text.chars().count() <= LONGEST_NAME;
        let names: Vec<&String> = corpus.texts.iter().filter(is_name).collect();
        let mut name_random = random();
        let mut draw_name = || match names.choose(&mut name_random) {
            Some(name) => name.to_string(),
            None => "?".to_owned(),
        };
        let mut item_random = random();

        let mut achievements = Vec::new();
        for number in 0..ACHIEVEMENTS {
            let objective_count = 1 + number % 7;
            achievements.push(Achievement {
                name: draw_name(),
                description: corpus.texts[number * corpus.texts.len() / ACHIEVEMENTS].clone(),
                objectives: (0..objective_count).map(|_| draw_name()).collect(),
                rewards: draw_items(4, &mut item_random),
            });
        }
        let mut monsters = Vec::new();
        for _ in 0..MONSTERS {
            monsters.push(Monster {
                name: draw_name(),
                drops: draw_items(12, &mut item_random),
            });
        }
        let items = (0..ITEMS).map(|_| draw_name()).collect();
        Self {
            items,
            monsters,
            achievements,
        }
    }

    pub fn pack(&self) -> Result<Pack> {
        let mut builder = Builder::new(schema()?)?;
        for name in &self.items {
            builder.insert("item", vec![name.clone()].into())?;
        }
        for monster in &self.monsters {
            let values = vec![monster.name.clone().into(), monster.drops.clone().into()];
            builder.insert("monster", Value::List(values))?;
        }
        for achievement in &self.achievements {
            let values = vec![
                achievement.name.clone().into(),
                achievement.description.clone().into(),
                achievement.objectives.clone().into(),
                achievement.rewards.clone().into(),
            ];
            builder.insert("achievement", Value::List(values))?;
        }
        let files = builder.finish()?;
        let languages = files.languages.into_iter().map(|(_, bytes)| bytes);
        Ok(Pack::from_files(files.data, languages)?)
    }
}

/// Draws the keys of up to `most` items.
fn draw_items(most: u32, random: &mut impl Rng) -> Vec<u32> {
    let count = random.random_range(0..=most);
    (0..count).map(|_| random.random_range(0..ITEMS)).collect()
}

fn schema() -> Result<Schema> {
    let item = fields(&[("name", "text")])?;
    let monster = fields(&[("name", "text"), ("drops", "list<ref<item>>")])?;
    let achievement = fields(&[
        ("name", "text"),
        ("description", "text"),
        ("objectives", "list<text>"),
        ("rewards", "list<ref<item>>"),
    ])?;
    Ok(Schema::new("game", "fr")
        .table(Table::new("item", [], item))
        .table(Table::new("monster", [], monster).search(["name", "drops.name"]))
        .table(Table::new("achievement", [], achievement)))
}
